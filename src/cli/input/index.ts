import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { FETCHED_CHARTS } from '../../engine/builders/releases/remote-chart.ts';
import { HELM_ARGS } from '../../engine/model/helm-summary.ts';
import type { Scenario, Settings } from '../../engine/scenario.ts';
import type { Invocation } from '../arguments.ts';
import { type Flags, UsageError } from '../usage.ts';
import { readBuildInputs } from './build-inputs.ts';
import { chooseBuilds, rootFolders } from './choices.ts';
import { type Disk, ignoring, REAL_DISK, statOf } from './disk.ts';
import { flagForChart, pathsOfFlags } from './helm-args.ts';
import { markersIn } from './markers.ts';
import {
  type Named,
  onlyChart,
  type PathOptions,
  readKustomization,
  readPaths,
  withReleaseName,
} from './named-paths.ts';
import { isInside, nameFrom, topOf } from './paths.ts';
import { isRemoteChart, pullNamedChart } from './pull/named.ts';
import { STDIN, Texts } from './reader.ts';
import { deployersIn, readRepository } from './repository.ts';
import { savedScenario, withFlags } from './saved.ts';
import { imagePairs, settingsFrom } from './settings.ts';
import { kindOf, Streams } from './streams.ts';

export interface Input {
  /** Its settings make the first of `choices`. */
  readonly scenario: Scenario;
  /** The settings that choose each build that the paths stand for. Empty where any among the files may be meant. */
  readonly choices: readonly Settings[];
  /** False where `choices` were found in a folder, so that the user has not asked for each. */
  readonly areNamed: boolean;
  /** False for a saved scenario, whose files are only what someone put in it. */
  readonly isFromDisk: boolean;
  /** The config's name for the one build that it stands for. */
  readonly name?: string;
  /** True where `--pull` has fetched all that it can. */
  readonly isPulled?: boolean;
  /** The folders' other YAML files, named as the scenario's are. */
  readonly passedOver?: ReadonlyMap<string, Buffer>;
  /** A file of the scenario as the shell knows it. One in a packaged chart has the archive for its folder. */
  pathOf(file: string): string;
}

/** For reading one side of a comparison. */
export interface ReadOptions extends PathOptions {
  readonly disk?: Disk;
  /** The folder from which files are named. Default: the current one, or the deepest that holds them all. */
  readonly top?: string;
}

export type Request = Pick<Invocation, 'paths' | 'flags' | 'isIgnored'>;

/** Reads the files that flags name. Gives each one's absolute path, or its name where it is a stream. */
async function readFlagFiles(
  flags: Flags,
  texts: Texts,
  streams: Streams,
  { top = '.', mayBeEmpty }: ReadOptions,
): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  for (const given of new Set([...pathsOfFlags(flags), ...imagePairs(flags).map(([, path]) => path)])) {
    const path = resolve(given);
    if (/^\w+:\/\//.test(given)) throw new UsageError('whyenv fetches no values file. Download it, and give its path.');
    // A revision holds nothing from outside its repository, so such a file is the same on both sides.
    const disk = isInside(top, path) ? texts.disk : REAL_DISK;
    const isAbsent = mayBeEmpty && given !== STDIN && !statOf(disk, path) && statOf(REAL_DISK, path);
    const kind = isAbsent ? undefined : kindOf(disk, given);
    if (kind === 'folder') throw new UsageError(`${given} is a folder, and a file is needed there.`);
    if (kind === 'file') texts.add(path, new Texts(disk).read(path));
    found.set(given, kind === 'stream' ? await streams.read(given) : path);
  }
  return found;
}

/** The folder that `--kustomize-root` names, where it is a kustomization. It may also name another kind of build. */
function readKustomizeRoot({ paths, flags }: Request, texts: Texts): string | undefined {
  const root = rootFolders(paths, flags).find((folder) => markersIn(texts.disk, folder).length > 0);
  if (root !== undefined) readKustomization(root, texts);
  return root;
}

/** Settles which charts helm's flags are for. */
function chooseCharts(flag: string, named: Named, { flags }: Request, texts: Texts, { mayBeEmpty }: ReadOptions): void {
  if (flags['kustomize-root'] !== undefined) throw new UsageError(`${flag} does not go with --kustomize-root.`);
  const chart = named.charts.length === 0 && named.folders.length > 0 ? onlyChart(flag, texts) : undefined;
  if (chart) named.charts.push(chart);
  if (named.charts.length > 0 || (mayBeEmpty && named.kustomizations.length === 0)) return;
  const hint = flag === '-f' ? ' Give manifests as paths, without a flag.' : '';
  throw new UsageError(`${flag} is for a Helm chart, and none of the paths is one.${hint}`);
}

/** Moves a chart from outside a repository into it, so that the repository's top stays the scenario's. */
function moveInto(top: string, chart: string, texts: Texts): void {
  let folder = join(top, FETCHED_CHARTS, basename(chart));
  while (texts.mounts.has(folder)) folder += '_';
  const moved = (path: string): string => join(folder, relative(chart, path));
  texts.mounts.set(folder, chart);
  for (const byPath of [texts.byPath, texts.mounts]) {
    for (const [path, value] of [...byPath].filter(([each]) => isInside(chart, each))) {
      byPath.delete(path);
      byPath.set(moved(path), value);
    }
  }
}

function shownPaths(texts: Texts, streams: Streams, top: string, isShownWhole: boolean): Input['pathOf'] {
  const mounts = [...texts.mounts].sort(([a], [b]) => b.length - a.length);
  const known = new Map<string, string>();
  const pathOf = (file: string): string => {
    if (file === HELM_ARGS || streams.byName.has(file)) return file;
    const inScenario = join(top, file);
    const [folder, source] = mounts.find(([each]) => isInside(each, inScenario)) ?? [];
    const path = folder && source ? join(source, relative(folder, inScenario)) : inScenario;
    return isShownWhole || !isAbsolute(path) ? path : relative('.', path) || '.';
  };
  return (file) => {
    const path = known.get(file) ?? pathOf(file);
    known.set(file, path);
    return path;
  };
}

async function readFiles(given: Request, options: ReadOptions): Promise<Input> {
  const { disk = REAL_DISK, isEveryBuild } = options;
  const isRemote = (path: string): boolean => isRemoteChart(path, given.flags, disk);
  const request = withReleaseName(given, disk, isRemote);
  const { paths, flags } = request;
  const [settings, images] = [settingsFrom(flags), imagePairs(flags)];
  const [texts, streams] = [new Texts(ignoring(disk, given.isIgnored)), new Streams()];
  const local = { paths: paths.filter((path) => !isRemote(path)), flags };
  const named = await readPaths(local, texts, streams, { ...options, isEveryBuild });
  const remote = paths.filter(isRemote);
  if (remote.length === 0 && (flags.repo ?? flags['chart-version']) !== undefined)
    throw new UsageError('--repo and a chart’s version are for a chart that --pull fetches, and each path is on disk.');

  const saved = savedScenario(Object.fromEntries([...texts.byPath, ...streams.byName]));
  if (saved) {
    const scenario = withFlags(saved, flags, settings);
    return { scenario, choices: [], areNamed: false, isFromDisk: false, pathOf: (file) => file };
  }
  for (const reference of remote) named.charts.push(await pullNamedChart(reference, flags, texts));
  const chartFlag = flagForChart(flags);
  if (chartFlag) chooseCharts(chartFlag, named, request, texts, options);
  const root = readKustomizeRoot(request, texts);
  if (root) [named.kustomizations, named.charts] = [[root], []];

  // A chart that makes Applications is where a chain of builds begins.
  const isEntry =
    !chartFlag && paths.length === 1 && texts.mounts.size === 0 && deployersIn(texts, named.charts).length > 0;
  if (isEntry) named.folders.push(...named.charts.splice(0));
  // A kustomization may lead to a Flux object only through its bases.
  if (deployersIn(texts, named.folders).length === 0 || chartFlag) await readBuildInputs(texts);
  const folders = [...named.kustomizations, ...named.folders];
  const repository = chartFlag ? undefined : await readRepository(texts, folders, named.folders, settings, options.top);
  if (repository) {
    // Beside a repository, a chart stands in for the remote one of its name.
    for (const chart of named.charts.splice(0))
      if (!isInside(repository.top, chart)) moveInto(repository.top, chart, texts);
  }
  const flagFiles = await readFlagFiles(flags, texts, streams, options);

  const held = [...(repository ? [repository.top] : []), ...new Set([...texts.byPath.keys()].map(dirname))];
  const common =
    options.top ?? (repository && held.every((each) => isInside(repository.top, each)) ? repository.top : topOf(held));
  // Piped text is put at the top, where it would count for nothing if that were a kustomization's folder.
  const top = streams.byName.size > 0 && named.kustomizations.includes(common) ? dirname(common) : common;
  const files = texts.filesFrom(top);
  const clash = [...streams.byName.keys()].find((name) => Object.hasOwn(files, name));
  if (clash) throw new UsageError(`A file is named ${clash}, which is the name that piped input gets.`);
  const nameOf = (path: string): string => {
    const found = flagFiles.get(path) ?? path;
    return streams.byName.has(found) ? found : nameFrom(top, found);
  };

  const imageFiles = Object.fromEntries(images.map(([image, path]) => [image, nameOf(path)]));
  const scenario = {
    files: { ...files, ...Object.fromEntries(streams.byName) },
    settings: { ...settings, ...(images.length > 0 && { images: imageFiles }) },
  };
  const chosen = chooseBuilds(scenario, request, named, nameOf, repository?.isWiderThanAsked === true);
  return {
    ...chosen,
    scenario: { ...scenario, settings: { ...scenario.settings, ...chosen.choices[0] } },
    isFromDisk: texts.byPath.size > 0,
    passedOver: new Map(Array.from(texts.passedOver, ([path, bytes]) => [nameFrom(top, path), bytes])),
    pathOf: shownPaths(texts, streams, top, !isInside('.', common) && paths.some(isAbsolute)),
  };
}

/** Reads the paths and the settings of a command into a scenario. */
export async function readLocalInput(request: Request, options: ReadOptions = {}): Promise<Input> {
  const input = await readFiles(request, options);
  if (!request.flags.pull) return input;
  const { withPulledCharts } = await import('./pull/missing.ts');
  return withPulledCharts(input, options.disk ?? REAL_DISK, request.flags);
}

/** The same, with a live cluster's objects where the flags ask for them. */
export async function readInput(request: Request, options: ReadOptions = {}): Promise<Input> {
  if (!request.flags['from-cluster']) return readLocalInput(request, options);
  const { readLiveInput } = await import('../cluster/input.ts');
  return readLiveInput(request, (local) => readLocalInput(local, options));
}
