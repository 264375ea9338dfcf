import { baseName, folderOf, isWithin } from '../../model/paths.ts';
import { byText } from '../../model/prose.ts';
import type { Definition } from './definitions.ts';
import { environmentsIn } from './environments.ts';

/** What each file defines, by path. */
export type Defined = ReadonlyMap<string, readonly Definition[]>;

/** A file, or a folder, at the level where two paths part. */
function branchOf(path: string, other: string): string {
  const [steps, others] = [path.split('/'), other.split('/')];
  return steps.slice(0, steps.findIndex((step, index) => step !== others[index]) + 1).join('/');
}

function* pathAndFolders(path: string): Generator<string> {
  for (let above = path; above !== ''; above = folderOf(above)) yield above;
}

/** The pairs of files that define one object, each with its neighbour by path. */
function rivalsIn(defined: Defined): [string, string][] {
  const last = new Map<string, string>();
  const pairs = new Map<string, [string, string]>();
  for (const path of [...defined.keys()].sort(byText)) {
    for (const { key } of defined.get(path) ?? []) {
      const earlier = last.get(key) ?? path;
      if (earlier !== path) pairs.set(`${earlier}\n${path}`, [earlier, path]);
      last.set(key, path);
    }
  }
  return [...pairs.values()];
}

interface Contents {
  readonly keys: Set<string>;
  readonly programs: Set<string>;
}

function contentsOf(defined: Defined): ReadonlyMap<string, Contents> {
  const contents = new Map<string, Contents>();
  for (const [path, definitions] of defined) {
    for (const branch of pathAndFolders(path)) {
      const held = contents.get(branch) ?? { keys: new Set(), programs: new Set() };
      contents.set(branch, held);
      for (const { key, program } of definitions) {
        held.keys.add(key);
        if (program) held.programs.add(program);
      }
    }
  }
  return contents;
}

const runSameProgram = (a: Contents, b: Contents): boolean => [...a.programs].some((each) => b.programs.has(each));

/** One ConfigMap in two folders is a duplicate. A folder that repeats all of another is a second version of it. */
function repeats(part: Contents, whole: Contents): boolean {
  const isEnough = part.programs.size === 0 && (part.keys.size > 1 || whole.keys.size === 1);
  return isEnough && [...part.keys].every((key) => whole.keys.has(key));
}

/**
 * Tells apart files that are alternatives, as those for staging and for production are, by giving each the labels of
 * the deployments that it belongs to. A file without labels belongs to all. Files are alternatives only where they
 * define the same object, and then either by the environments in their paths or, unless `byNameOnly`, by what they hold.
 */
export function labelFiles(defined: Defined, byNameOnly: boolean): ReadonlyMap<string, readonly string[]> {
  const rivals = rivalsIn(defined);
  if (rivals.length === 0) return new Map();
  const contents = contentsOf(defined);
  const environments = new Set<string>();
  const branches = new Map<string, string>();
  for (const pair of rivals) {
    const sides = [pair, pair.toReversed()].map(([path = '', other = '']) => {
      const branch = branchOf(path, other);
      const environment = environmentsIn(path).find((each) => !environmentsIn(other).includes(each));
      return { branch, environment, isFile: branch === path, held: contents.get(branch) as Contents };
    });
    const [a, b] = sides as [(typeof sides)[number], (typeof sides)[number]];
    const areApart =
      a.isFile && b.isFile
        ? (a.environment ?? b.environment) && runSameProgram(a.held, b.held)
        : runSameProgram(a.held, b.held) || repeats(a.held, b.held) || repeats(b.held, a.held);
    if (!(a.environment && b.environment) && (byNameOnly || !areApart)) continue;
    for (const { branch, environment, isFile } of sides) {
      if (environment) environments.add(environment);
      else branches.set(branch, isFile ? 'default' : baseName(branch));
    }
  }
  const contested = new Set(rivals.flat());
  return new Map(
    Array.from(defined, ([path, definitions]) => {
      // What was read from a cluster may be named for an environment, and serves whichever build is asked for.
      if (!contested.has(path) && definitions.every(({ isFromCluster }) => isFromCluster)) return [path, []];
      const environment = environmentsIn(path).find((each) => environments.has(each));
      const names = Array.from(pathAndFolders(path), (branch) => branches.get(branch)).reverse();
      return [path, [...new Set([...names, environment])].filter((each) => each !== undefined)];
    }),
  );
}

/** The deepest folder that holds all of the paths. */
export function commonFolder(paths: readonly string[]): string {
  let folder = folderOf(paths[0] ?? '');
  for (const path of paths) while (folder && !isWithin(path, folder)) folder = folderOf(folder);
  return folder;
}
