import type { ScenarioFile } from '../../model/file-set.ts';
import { folderOf, isWithin, joinPath } from '../../model/paths.ts';
import type { BuildContext, BuildInput, InputRole } from '../builder.ts';
import {
  buildFolder,
  inputsOfFolders,
  KUSTOMIZATION_NAMES,
  type KustomizeOptions,
  type KustomizeResult,
} from '../kustomize/api.ts';
import { type AskedChart, FETCHED_CHARTS, standInFor } from '../releases/remote-chart.ts';
import { pathIn } from './repository.ts';
import type { Step, Surroundings } from './step.ts';

const aboutPaths = (paths: readonly string[]) => (now: Surroundings) => {
  const { files, folders } = now.context.files;
  return paths.map((path) => files.get(path)?.text ?? folders.has(path));
};
const aboutListing = (folder: string) => (now: Surroundings) => now.context.files.below(folder);
const aboutContent = (folder: string) => (now: Surroundings) => {
  const { files } = now.context;
  return files.below(folder).flatMap((path) => [path, files.files.get(path)?.text]);
};

const aboutStandIn = (asked: AskedChart) => (now: Surroundings) => {
  const chart = standInFor(asked, now.context);
  return [chart?.folder, chart?.version];
};

/** The files that a source gives a step: the scenario's own, or copies of some of them at other paths. */
export class Tree {
  readonly context: BuildContext;
  readonly #step: Step;
  readonly #isCopy: boolean;

  /** The step must have noted by itself what a `copy` was made from. */
  constructor(step: Step, copy?: BuildContext) {
    this.context = copy ?? step.context;
    this.#step = step;
    this.#isCopy = copy !== undefined;
  }

  /** Where a path is that starts at the top of the source. */
  locate(written: string): string {
    const path = joinPath('', written);
    return this.#isCopy ? path : pathIn(this.#step.repository, path);
  }

  watch(paths: readonly string[]): void {
    if (!this.#isCopy) this.#step.askFiles(aboutPaths(paths));
  }

  /** Notes that every file below a folder counts. */
  watchFolder(folder: string): void {
    if (!this.#isCopy) this.#step.askFiles(aboutContent(folder));
  }

  /** Notes that it counts which chart stands in for a remote one. */
  watchStandIn(asked: AskedChart): void {
    if (!this.#isCopy) this.#step.askFiles(aboutStandIn(asked));
  }

  use(inputs: readonly BuildInput[]): void {
    const used = this.#step.outcome.inputs;
    for (const input of inputs) {
      const original = this.#isCopy ? this.context.files.files.get(input.path) : undefined;
      if (!this.#isCopy) used.push(input);
      if (!original) continue;
      const path = joinPath('', original.name);
      used.push({ path, role: input.role });
      if (input.role === 'config') used.push({ path: folderOf(path), role: 'build' });
    }
  }

  /** With a `role`, the file counts as an input of the build. */
  file(path: string, role?: InputRole): ScenarioFile | undefined {
    this.watch([path]);
    if (role) this.use([{ path, role }]);
    return this.context.files.files.get(path);
  }

  hasFolder(path: string): boolean {
    this.watch([path]);
    return this.context.files.folders.has(path);
  }

  hasKustomization(folder: string): boolean {
    return KUSTOMIZATION_NAMES.some((name) => this.file(joinPath(folder, name)));
  }

  /** The paths of all files below a folder, in the order in which Go walks them. */
  list(folder: string): string[] {
    const paths = this.#isCopy ? this.context.files.below(folder) : this.#step.askFiles(aboutListing(folder));
    const keys = paths.flatMap((path) => (isWithin(path, FETCHED_CHARTS) ? [] : path.replaceAll('/', '\0')));
    return keys.sort().map((key) => key.replaceAll('\0', '/'));
  }

  /** Lists a folder, and asks for those of its files that would not be read for their content alone. */
  search(folder: string, endings: readonly string[]): string[] {
    this.use([{ path: folder, role: 'search', endings }]);
    return this.list(folder);
  }

  /** Runs kustomize. `added` are the files and folders that `options.edit` names. */
  kustomize(folder: string, options: KustomizeOptions, added: readonly string[] = []): KustomizeResult {
    const { files } = this.context.files;
    const folders = [...(this.hasKustomization(folder) ? [folder] : []), ...added.filter((path) => !files.has(path))];
    const inputs = inputsOfFolders(this.context, folders);
    const result = buildFolder(this.context, folder, options);
    this.use([
      ...[folder, ...folders].map((path) => ({ path, role: 'build' as const })),
      ...added.filter((path) => files.has(path)).map((path) => ({ path, role: 'manifest' as const })),
      ...inputs,
    ]);
    for (const { path, role } of inputs) if (role === 'folder') this.watchFolder(path);
    for (const asked of result.remoteCharts) this.watchStandIn(asked);
    this.watch([...new Set([...result.pathsTried, ...inputs.map(({ path }) => path)])]);
    return result;
  }
}
