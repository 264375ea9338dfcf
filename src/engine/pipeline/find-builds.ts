import type { BuildContext, Builder, BuildInput } from '../builders/builder.ts';
import { ALL_FILES } from '../builders/plain/index.ts';
import { isWithin, joinPath } from '../model/paths.ts';
import type { Build } from '../report.ts';

const byRank = ({ builders }: BuildContext): Builder[] => [...builders.values()].sort((a, b) => b.rank - a.rank);

export function builderOf({ builder }: Build, { builders }: BuildContext): Builder {
  const found = builders.get(builder);
  if (!found) throw new Error(`There is no builder ${builder}`);
  return found;
}

/** The folders that these builds take in as their parts. */
function includedBy(builds: readonly Build[], context: BuildContext): Set<string> {
  const inputs = builds.flatMap((build) => builderOf(build, context).inputs(build, context));
  return new Set(inputs.flatMap(({ path, role }) => (role === 'build' || role === 'folder' ? [path] : [])));
}

const ownsSubfolders = (folder: string, { builders, files }: BuildContext): boolean =>
  [...builders.values()].some(
    (builder) => builder.ownsSubfolders && builder.markers?.some((name) => files.files.has(`${folder}/${name}`)),
  );

/** The builds that no other includes, those of the builder of highest rank first. There is always one. */
export function findBuilds(context: BuildContext): readonly Build[] {
  const builds: Build[] = [];
  for (const builder of byRank(context)) {
    const found = builder.find(context);
    // Plain builds are made of the files that no other builder has, whatever folder they share with one.
    const others = found.length > 0 && builder.id !== ALL_FILES.builder ? builds : [];
    const taken = includedBy(others, context);
    for (const { folder } of others) taken.add(joinPath('', folder));
    // What lies inside a chart that is taken, such as the chart that tests it, is a part of that.
    const wholes = [...taken].filter((folder) => folder && ownsSubfolders(folder, context));
    const isTaken = (folder: string): boolean => taken.has(folder) || wholes.some((whole) => isWithin(folder, whole));
    for (const build of found) if (!isTaken(joinPath('', build.folder))) builds.push(build);
  }
  return builds.length > 1 || builds.some(({ builder }) => builder !== ALL_FILES.builder) ? builds : [ALL_FILES];
}

/** The build that the settings ask for. */
export function chosenBuild(context: BuildContext): Build | undefined {
  for (const builder of byRank(context)) {
    const build = builder.chosen(context);
    if (build) return build;
  }
  return undefined;
}

const keyOf = ({ role, path, endings = [] }: BuildInput): string => `${role} ${endings} ${path}`;
const byKey = (inputs: readonly BuildInput[]): Map<string, BuildInput> =>
  new Map(inputs.map((input) => [keyOf(input), input]));

interface Named {
  readonly keys: ReadonlySet<string>;
  readonly inputs: readonly BuildInput[];
}

function listNamed(context: BuildContext): Named {
  const inputs = byKey(
    byRank(context).flatMap(
      (builder) =>
        builder.allInputs?.(context) ?? builder.find(context).flatMap((each) => builder.inputs(each, context)),
    ),
  );
  return { keys: new Set(inputs.keys()), inputs: [...inputs.values()] };
}

/** What one build reads or, without one, all that the builders' files name. Each path and role stands once. */
export function inputsOf(context: BuildContext, build?: Build): readonly BuildInput[] {
  if (build) return [...byKey(builderOf(build, context).inputs(build, context)).values()];
  const { keys, inputs } = context.caches.recent<Named>(listNamed, context.files).get(
    () => true,
    () => listNamed(context),
  );
  const ofChosen = byRank(context).flatMap((builder) => {
    const chosen = builder.chosen(context);
    return chosen ? builder.inputs(chosen, context) : [];
  });
  return ofChosen.every((input) => keys.has(keyOf(input))) ? inputs : [...byKey([...ofChosen, ...inputs]).values()];
}
