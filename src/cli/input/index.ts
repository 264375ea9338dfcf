import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { Files, Scenario } from '../../engine/scenario.ts';
import { parseScenarioFile } from '../../scenario/file.ts';
import type { Invocation } from '../arguments.ts';
import { UsageError } from '../usage.ts';
import { MARKERS, markersIn, readBuildInputs } from './build-inputs.ts';
import { type Disk, REAL_DISK, type Stat, statOf } from './disk.ts';
import { readFolder } from './folders.ts';
import { isInside } from './paths.ts';
import { cannotRead, decode, readStream, STDIN, Texts } from './reader.ts';
import { imagePairs, settingsFrom } from './settings.ts';

export interface Input {
  readonly scenario: Scenario;
  /** The kustomize roots that were named, as the scenario knows them. */
  readonly roots: readonly string[];
  /** False for a saved scenario, whose files are only what someone put in it. */
  readonly isFromDisk: boolean;
  /** A file of the scenario as the shell knows it. */
  pathOf(file: string): string;
}

/** For reading one side of a comparison. */
export interface ReadOptions {
  readonly disk?: Disk;
  /** The folder from which files are named. Default: the current one, or the deepest that holds them all. */
  readonly top?: string;
  /** A path that is absent, or holds nothing, is no error. */
  readonly mayBeEmpty?: boolean;
  /** A folder is searched for builds even where it is one itself. */
  readonly isEveryBuild?: boolean;
}

/** What came from standard input or a pipe has no path, so it gets a name at the top of the scenario. */
type Streams = Map<string, string>;

function kindOf(disk: Disk, path: string): Stat['kind'] {
  if (path === STDIN) return 'stream';
  try {
    return disk.stat(resolve(path)).kind;
  } catch (error) {
    throw cannotRead(path, error);
  }
}

async function readNamedStream(path: string, streams: Streams): Promise<string> {
  const name = path === STDIN ? 'stdin.yaml' : `pipe-${basename(path)}.yaml`;
  const title = path === STDIN ? 'standard input' : path;
  if (streams.has(name)) throw new UsageError(`${title} can be read only once.`);
  const text = decode(title, await readStream(path));
  // An empty pipe is nearly always a command that failed, and must not pass for a clean result.
  if (text.trim() === '') throw new UsageError(`Nothing came from ${title}.`);
  streams.set(name, text);
  return name;
}

/** The current folder where it holds all of the paths, and otherwise the deepest folder that does. */
function topOf(paths: readonly string[]): string {
  if (paths.every((path) => isInside('.', path))) return resolve('.');
  let top = dirname(paths[0] ?? '.');
  for (const path of paths) while (!isInside(top, path) && top !== dirname(top)) top = dirname(top);
  return top;
}

function savedScenario(files: Files): Scenario | undefined {
  const [[name, text] = ['', ''], other] = Object.entries(files);
  const isSaved =
    name.endsWith('.whyenv.json') || (/^\s*\{/.test(text) && /"files"\s*:\s*\{/.test(text) && !/"kind"\s*:/.test(text));
  if (other || !isSaved) return undefined;
  const opened = parseScenarioFile(text);
  if (!opened.ok) throw new UsageError(`${name}: ${opened.message}`);
  return opened.scenario;
}

/** Reads the paths and the settings of a command into a scenario. */
export async function readInput({ paths, flags }: Invocation, options: ReadOptions = {}): Promise<Input> {
  const { disk = REAL_DISK, mayBeEmpty, isEveryBuild } = options;
  const [settings, images] = [settingsFrom(flags), imagePairs(flags)];
  const texts = new Texts(disk);
  const streams: Streams = new Map();
  const readRoot = (folder: string): void => {
    for (const marker of markersIn(disk, folder)) texts.read(marker, 'kustomize');
  };
  let roots: string[] = [];
  for (const path of paths) {
    if (mayBeEmpty && path !== STDIN && !statOf(disk, resolve(path))) continue;
    const kind = kindOf(disk, path);
    const folder =
      kind === 'folder' ? resolve(path) : MARKERS.includes(basename(path)) ? resolve(path, '..') : undefined;
    if (kind === 'stream') await readNamedStream(path, streams);
    else if (folder === undefined) texts.read(resolve(path));
    else if (!isEveryBuild && markersIn(disk, folder).length > 0) {
      readRoot(folder);
      roots.push(folder);
    } else {
      readFolder(folder, texts);
      if (!mayBeEmpty && ![...texts.byPath.keys()].some((file) => isInside(folder, file)))
        throw new UsageError(`${path} holds no manifest or kustomization.`);
    }
  }

  const wanted = flags['kustomize-root'];
  const saved = savedScenario(Object.fromEntries([...texts.byPath, ...streams]));
  if (saved) {
    const named = {
      ...(wanted !== undefined && { kustomizeRoot: wanted }),
      ...(images.length > 0 && { images: Object.fromEntries(images) }),
    };
    return {
      scenario: { ...saved, settings: { ...saved.settings, ...settings, ...named } },
      roots: [],
      isFromDisk: false,
      pathOf: (file) => file,
    };
  }
  if (wanted !== undefined) {
    const root = [...paths, '.']
      .map((path) => resolve(path, wanted))
      .find((folder) => markersIn(disk, folder).length > 0);
    if (root === undefined) throw new UsageError(`--kustomize-root: ${wanted} holds no kustomization.`);
    readRoot(root);
    roots = [root];
  }
  readBuildInputs(texts);
  const imageFiles: [string, string][] = [];
  for (const [image, path] of images) {
    const isStream = kindOf(disk, path) === 'stream';
    if (!isStream) texts.read(resolve(path));
    imageFiles.push([image, isStream ? await readNamedStream(path, streams) : resolve(path)]);
  }

  const common = options.top ?? topOf([...texts.byPath.keys()]);
  // Piped text is put at the top, where it would count for nothing if that were a kustomization's folder.
  const top = streams.size > 0 && roots.includes(common) ? dirname(common) : common;
  const nameOf = (path: string): string => (streams.has(path) ? path : relative(top, path).replaceAll(sep, '/') || '.');
  const files = new Map([...texts.byPath].map(([path, text]) => [nameOf(path), text]));
  for (const [name, text] of streams) {
    if (files.has(name)) throw new UsageError(`A file is named ${name}, which is the name that piped input gets.`);
    files.set(name, text);
  }
  const names = [...new Set(roots.map(nameOf))];
  const isShownWhole = common !== resolve('.') && paths.some(isAbsolute);
  const shown = (path: string): string => (isShownWhole ? path : relative('.', path) || '.');
  return {
    scenario: {
      files: Object.fromEntries(files),
      settings: {
        ...settings,
        ...(names[0] !== undefined && { kustomizeRoot: names[0] }),
        ...(images.length > 0 && {
          images: Object.fromEntries(imageFiles.map(([image, path]) => [image, nameOf(path)])),
        }),
      },
    },
    roots: names,
    isFromDisk: texts.byPath.size > 0,
    pathOf: (file) => (streams.has(file) ? file : shown(join(top, file))),
  };
}
