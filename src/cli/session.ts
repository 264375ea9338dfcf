import { resolve as absolute } from 'node:path';
import type { DeployedRelease } from '../engine/gitops-report.ts';
import { counted, listed } from '../engine/model/prose.ts';
import type { Build, Container, Report } from '../engine/report.ts';
import { defaultEngine, resolve } from '../engine/resolve.ts';
import { withBuild } from '../engine/scenario.ts';
import { isUnread } from '../scenario/unread.ts';
import type { Invocation } from './arguments.ts';
import { buildsOf, type Target, targetsOf } from './check/targets.ts';
import { chosenBuilds } from './input/choices.ts';
import { type Input, readInput } from './input/index.ts';
import { worthSearching } from './input/search.ts';
import { tell } from './output/terminal.ts';
import { UsageError } from './usage.ts';

/** One build of a command's input. */
export interface Session {
  readonly input: Input;
  readonly report: Report;
  /** Those that `--container` chooses, or else all. */
  readonly containers: readonly Container[];
  /** The Helm releases that are not rendered, chosen likewise. */
  readonly releases: readonly DeployedRelease[];
}

/** The builds that a question is about. */
export interface Sessions {
  readonly asked: readonly [Session, ...Session[]];
  /** True where several were asked for, even if `--container` leaves one of them. */
  readonly isSeveral: boolean;
  /** Builds the rest of the input, for an answer that would otherwise deny `name`. */
  others(name: string): Others;
}

export interface Others {
  readonly searched: readonly Session[];
  /** How many builds were too much to search unasked. */
  readonly skipped: number;
}

const MOST_LISTED = 8;

const idsOf = (containers: readonly Container[]): string =>
  listed([...new Set(containers.map(({ id }) => id))], MOST_LISTED);

/** A build as the shell knows it. */
export const buildName = ({ pathOf, name }: Input, { id, folder }: Build): string =>
  name ?? (id === folder || id.startsWith(`${folder}@`) ? pathOf(folder) + id.slice(folder.length) : id);

const holdsAny = ({ containers, releases }: Session): boolean => containers.length + releases.length > 0;

type Built = Pick<Session, 'input' | 'report'>;

const builtFrom = (input: Input, reports: Iterable<Report>): Built[] =>
  Array.from(reports, (report) => ({ input, report }));

function sessionsOf(built: readonly Built[], wanted: string | undefined): Session[] {
  const fits = (id: string): boolean =>
    wanted === undefined || `/${id}/`.toLowerCase().includes(`/${wanted.toLowerCase()}/`);
  // A container is often named as its workload is, and then its own name is what is meant.
  const isOwnName = built.some(({ report }) => report.containers.some(({ container }) => container === wanted));
  return built.map(({ input, report }) => ({
    input,
    report,
    containers: report.containers.filter(({ id, container }) => (isOwnName ? container === wanted : fits(id))),
    releases: (report.gitops?.releases ?? []).filter(
      ({ rendered, namespace, name }) => !rendered && fits(`${namespace}/${name}`),
    ),
  }));
}

/** A build that fails may have the container too. */
const mayHold = (sessions: readonly Session[], wanted: string | undefined): Session[] =>
  sessions.filter((each) => wanted === undefined || holdsAny(each) || each.report.failed);

/** Makes the scenario choose the session's build, for a link or the app. */
function withOwnBuild(session: Session): Session {
  const { input, report } = session;
  const settings = withBuild(input.scenario.settings ?? {}, report.build);
  return { ...session, input: { ...input, scenario: { ...input.scenario, settings } } };
}

function tellLacking(sessions: readonly Session[]): void {
  const missing = sessions.flatMap(({ report }) => report.helm?.releases.flatMap((release) => release.missing) ?? []);
  const names = new Set(missing.flatMap(({ name, repository }) => (repository ? name : [])));
  if (names.size > 0) tell(`--pull fetches ${listed([...names])} with your helm.`);
}

/** The sentence that says how to get at other builds. */
function choosingOf(input: Input, builds: readonly Build[]): string {
  const names = listed(
    builds.map((build) => buildName(input, build)),
    MOST_LISTED,
  );
  const areRoots = builds.every(({ settings }) => settings.kustomizeRoot !== undefined);
  return `${areRoots ? '--kustomize-root chooses another' : 'To build another, name its path'}: ${names}.`;
}

function refuseContainer(
  wanted: string,
  sessions: readonly Session[],
  others: readonly Session[],
  skipped: number,
): never {
  const [first] = others;
  if (first) {
    const builds = others.map(({ report }) => report.build);
    throw new UsageError(
      `No container is named ${wanted} in this build, but elsewhere one is. ${choosingOf(first.input, builds)}`,
    );
  }
  const scope = sessions.length === 1 && (sessions[0]?.report.builds.length ?? 1) > 1 ? 'The build' : 'The input';
  const rest = skipped > 0 ? ` Not searched: ${counted(skipped, 'other build')}.` : '';
  throw new UsageError(
    `No container is named ${wanted}. ${scope} has ${idsOf(sessions.flatMap(({ report }) => report.containers))}.${rest}`,
  );
}

/** Says which of the files that were named none of these builds reads, since they then count for nothing. */
export function tellUnread({ paths }: Invocation, input: Input, builds: readonly Report['kustomize'][]): void {
  const named = new Set(paths.map((path) => absolute(path)));
  const unread = Object.keys(input.scenario.files).filter(
    (file) => named.has(absolute(input.pathOf(file))) && builds.every((build) => isUnread(build, file)),
  );
  if (unread.length === 0) return;
  const names = listed(unread.map(input.pathOf), MOST_LISTED);
  tell(
    `The build does not read ${names}. Give what the cluster holds from outside the kustomization’s folder, or as -.`,
  );
}

/** The builds that the paths hold, of which a command may be asking for just one. */
function buildsIn(input: Input, isEveryBuild: boolean): readonly Build[] {
  const chosen = isEveryBuild && !input.isFromDisk ? [] : chosenBuilds(input);
  return chosen.length > 0 ? chosen : defaultEngine.listBuilds(input.scenario);
}

/** As for `check`, the config's builds take the place of what their paths would give. */
async function openTargets(targets: readonly Target[], { flags }: Invocation): Promise<Sessions> {
  const built: Built[] = [];
  for (const target of targets) {
    const { invocation, named } = target;
    const input = { ...(await readInput(invocation, { isEveryBuild: !named, mayBeEmpty: !named })), name: named?.name };
    built.push(...builtFrom(input, defaultEngine.resolveAll(input.scenario, buildsOf(input, target))));
  }
  const sessions = sessionsOf(built, flags.container);
  if (flags.container !== undefined && !sessions.some(holdsAny)) refuseContainer(flags.container, sessions, [], 0);
  const asked = mayHold(sessions, flags.container) as [Session, ...Session[]];
  if (!flags.pull) tellLacking(asked);
  return { asked, isSeveral: true, others: () => ({ searched: [], skipped: 0 }) };
}

/** Reads the input, and builds each root that was named, or with `--all-builds` all that the folders hold. */
export async function openSessions(invocation: Invocation, takesSeveral = true): Promise<Sessions> {
  const { container: wanted, 'all-builds': isEveryBuild = false, 'kustomize-root': root } = invocation.flags;
  if (isEveryBuild && root !== undefined) throw new UsageError('--all-builds does not go with --kustomize-root.');
  const targets = isEveryBuild ? targetsOf(invocation) : [];
  if (targets.some(({ named }) => named)) return openTargets(targets, invocation);
  const input = await readInput(invocation, { isEveryBuild });
  const { scenario, choices, areNamed } = input;
  const isSeveral = isEveryBuild || (areNamed && choices.length > 1);
  if (isSeveral && !takesSeveral) {
    const names = chosenBuilds(input).map((build) => buildName(input, build));
    throw new UsageError(`${listed(names)} are each a build, and this command takes one.`);
  }
  const reports = isSeveral
    ? [...defaultEngine.resolveAll(scenario, buildsIn(input, isEveryBuild))]
    : [resolve(scenario)];
  tellUnread(
    invocation,
    input,
    reports.map(({ kustomize }) => kustomize),
  );

  const [{ build, builds }] = reports as [Report];
  const all = choices.length > 1 ? chosenBuilds(input) : builds;
  const isOpen = !isSeveral && (choices.length > 1 || chosenBuilds(input).length === 0);
  const besides = (taken: Build): Build[] => (isSeveral ? [] : all.filter(({ id }) => id !== taken.id));
  const othersOf = (taken: Build, name: string): Others => {
    const few = worthSearching(scenario.files, besides(taken), name);
    const searched = mayHold(sessionsOf(builtFrom(input, defaultEngine.resolveAll(scenario, few)), wanted), wanted);
    return { searched, skipped: besides(taken).length - few.length };
  };

  let sessions = sessionsOf(builtFrom(input, reports), wanted);
  if (wanted !== undefined && !sessions.some(holdsAny)) {
    const { searched, skipped } = othersOf(build, wanted.split('/').at(-1) ?? '');
    const elsewhere = searched.filter(holdsAny);
    if (isOpen && elsewhere.length === 1) sessions = elsewhere.map(withOwnBuild);
    else if (elsewhere.length > 0 || reports.some(({ containers }) => containers.length > 0))
      refuseContainer(wanted, sessions, elsewhere, skipped);
  }
  const chosen = mayHold(sessions, wanted);
  const asked = (chosen.length > 0 ? chosen : sessions) as [Session, ...Session[]];
  const taken = asked[0].report.build;
  if (isOpen && besides(taken).length > 0) {
    const every = takesSeveral ? ` --all-builds takes all ${besides(taken).length + 1}.` : '';
    tell(`Built ${buildName(input, taken)}. ${choosingOf(input, besides(taken))}${every}`);
  }
  if (!invocation.flags.pull) tellLacking(asked);
  return { asked, isSeveral, others: (name) => othersOf(taken, name) };
}

/** Reads and resolves the input of a command that looks at one build. */
export const openSession = async (invocation: Invocation): Promise<Session> =>
  (await openSessions(invocation, false)).asked[0];

export function onlyContainer({ containers, releases }: Session): Container {
  const [only, other] = containers;
  if (!only && releases[0])
    throw new UsageError(
      `Release ${releases[0].name} is not rendered, so its containers are not known. whyenv resolve says why.`,
    );
  if (!only) throw new UsageError('The input has no container.');
  if (other) throw new UsageError(`Choose one container with --container: ${idsOf(containers)}.`);
  return only;
}
