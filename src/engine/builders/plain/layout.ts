import type { FileSet, ScenarioFile } from '../../model/file-set.ts';
import { isLiveFile } from '../../model/live.ts';
import type { Manifest } from '../../model/manifest.ts';
import { folderOf, isWithin, joinPath, shownFolder } from '../../model/paths.ts';
import { byText } from '../../model/prose.ts';
import type { Build } from '../../report.ts';
import type { BuildContext } from '../builder.ts';
import { definitionsOf } from './definitions.ts';
import { environmentsIn } from './environments.ts';
import { readPlainFiles } from './read-files.ts';
import { commonFolder, type Defined, labelFiles } from './variants.ts';

/** What a pipeline keeps for itself says nothing of the cluster that a build goes to. */
const OF_PIPELINE = /(?:^|\/)\.(?:github|gitlab|circleci)\//;

/** The files that belong to no other builder, and the deployments that they make up. */
export class Layout {
  /** Empty where these files are all that there is and make one deployment, or only stand for a cluster's objects. */
  readonly builds: Build[] = [];
  /** The objects of a live cluster. They stand beside every build, wherever another builder's folders are. */
  readonly live: readonly ScenarioFile[];
  readonly #written: readonly ScenarioFile[];
  readonly #context: BuildContext;
  readonly #loose: readonly (readonly [path: string, file: ScenarioFile])[];
  readonly #defined: Defined;
  readonly #labels: ReadonlyMap<string, readonly string[]>;
  readonly #labelsOfBuild = new Map<string, readonly string[]>();

  constructor(context: BuildContext) {
    const { files, builders, settings } = context;
    const owners = Array.from(builders.values(), (builder) => builder.owns(context));
    this.#context = context;
    const written = [...files.files].filter(([path]) => !isLiveFile(path));
    this.live = [...files.files.values()].filter(({ name }) => isLiveFile(name));
    this.#written = written.map(([, file]) => file);
    this.#loose = written.filter(([path]) => !owners.some((owns) => owns(path)));
    const paths = this.#loose.map(([path]) => path);
    const isAlone = paths.length === written.length;
    const mayDiffer = new Set(paths.map((path) => `${folderOf(path)} ${environmentsIn(path)}`)).size > 1;
    const read = (file: ScenarioFile): readonly Manifest[] => readPlainFiles([file], context, true).manifests;
    this.#defined = new Map(
      (isAlone && !mayDiffer ? [] : this.#loose)
        .map(([path, file]) => [path, definitionsOf(read(file), settings.namespace)] as const)
        .filter(([, definitions]) => definitions.length > 0),
    );
    this.#labels = labelFiles(this.#defined, settings.complete);
    this.#addVariants();
    const running = [...this.#defined.keys()].filter((path) => this.#programsIn(path).length > 0);
    if (!isAlone && this.builds.length === 0 && running.length > 0) this.#add([], running);
  }

  /** The workloads that someone wrote in a file. */
  #programsIn(path: string): string[] {
    return (this.#defined.get(path) ?? []).flatMap(({ program, isFromCluster }) =>
      program && !isFromCluster ? program : [],
    );
  }

  #addVariants(): void {
    const groups = new Map<string, { labels: readonly string[]; paths: string[] }>();
    const wider = new Set<string>();
    for (const [path, labels] of this.#labels) {
      const key = labels.toSorted().join('/');
      if (labels.length > 0 && !groups.get(key)?.paths.push(path)) groups.set(key, { labels, paths: [path] });
      for (const label of labels)
        wider.add(
          labels
            .toSorted()
            .filter((each) => each !== label)
            .join('/'),
        );
    }
    // What `prod` holds beside `prod/eu` and `prod/us` is a part of both, and no build.
    for (const [key, { labels, paths }] of groups) if (!wider.has(key)) this.#add(labels, paths);
    this.builds.sort((a, b) => byText(a.id, b.id));
  }

  /** A build is named for its folder or its one file where that tells it from the others, and else for its labels. */
  #add(labels: readonly string[], paths: readonly string[]): void {
    const folder = commonFolder(paths);
    const isOwn = (path: string): boolean => !isWithin(path, folder) || this.#belongs(path, labels);
    const byPlace = folder && [...this.#labels.keys()].every(isOwn) ? folder : paths.length === 1 && paths[0];
    const byLabels = `${folder || 'plain files'}${labels.length > 0 ? ` (${labels.join(', ')})` : ''}`;
    const id = byPlace && !this.#labelsOfBuild.has(byPlace) ? byPlace : byLabels;
    this.#labelsOfBuild.set(id, labels);
    this.builds.push({ id, builder: 'plain', folder: shownFolder(folder), settings: { kustomizeRoot: id } });
  }

  #belongs(path: string, labels: readonly string[]): boolean {
    return this.#labels.get(path)?.every((label) => labels.includes(label)) ?? true;
  }

  /** For the one build that plain workloads make beside another builder's: the files of other folders only stand beside it. */
  #isOutside({ id, folder }: Build): ((file: ScenarioFile) => boolean) | undefined {
    if (this.#labelsOfBuild.get(id)?.length !== 0) return undefined;
    return ({ name }) => !isWithin(joinPath('', name), joinPath('', folder));
  }

  #filesWith(labels: readonly string[]): ScenarioFile[] {
    return this.#loose.flatMap(([path, file]) => (this.#belongs(path, labels) ? file : []));
  }

  /** The build of this id, or the only one of an environment such as `staging`. */
  named(name: string): Build | undefined {
    const label = (!name.includes('/') && environmentsIn(name)[0]) || name;
    const [only, other] = this.builds.filter(({ id }) => this.#labelsOfBuild.get(id)?.includes(label));
    const isFolder = this.#context.files.folders.has(name);
    return this.builds.find(({ id }) => id === name) ?? (other || isFolder ? undefined : only);
  }

  /** The files of one of `builds`. Any other plain build has all files. */
  filesOf(build: Build): readonly ScenarioFile[] {
    const [labels, isOutside] = [this.#labelsOfBuild.get(build.id), this.#isOutside(build)];
    return labels ? this.#filesWith(labels).filter((file) => !isOutside?.(file)) : this.#written;
  }

  /** The files that stand for what the cluster of a build already holds: those of no environment, or of its own. */
  beside(build: Build): ScenarioFile[] {
    return this.#beside(build).filter(({ name }) => !OF_PIPELINE.test(name) || OF_PIPELINE.test(`${build.folder}/`));
  }

  #beside(build: Build): ScenarioFile[] {
    if (build.builder !== 'plain') return this.#filesWith(environmentsIn(build.id).slice(0, 1));
    const isOutside = this.#isOutside(build);
    return isOutside ? this.#filesWith([]).filter(isOutside) : [];
  }

  /**
   * The files beside a build that are another way to deploy the same, such as a rendered copy for a release. They
   * define one of its workloads, or stand in a folder below the top with a file that does.
   */
  copiesOf(built: readonly Manifest[]): ReadonlySet<ScenarioFile> {
    if (this.builds.length === 0) return new Set();
    const programs = new Set(definitionsOf(built, this.#context.settings.namespace).map(({ program }) => program));
    const copies = [...this.#defined.keys()].filter((path) =>
      this.#programsIn(path).some((each) => programs.has(each)),
    );
    const places = new Set(copies.map((path) => folderOf(path) || path));
    return new Set(this.#loose.flatMap(([path, file]) => (places.has(folderOf(path) || path) ? file : [])));
  }
}

/** Worked out once for all the builds of one scenario. */
export function layoutOf(context: BuildContext): Layout {
  const layouts = context.caches.weak<FileSet, Layout>(Layout);
  const layout = layouts.get(context.files) ?? new Layout(context);
  layouts.set(context.files, layout);
  return layout;
}
