import { LIMITS } from '../../engine/limits.ts';
import { byText, counted, listed } from '../../engine/model/prose.ts';
import type { Files } from '../../engine/scenario.ts';
import { isSkippedFolder, matters, mayMatter, pathsNamedIn } from '../../intake/choose.ts';

/** What a file picker or a drop gives. */
export type Picked = File | FileSystemEntry;

export interface Opened {
  readonly files: Files;
  /** Absent where only single files were given. The folder's name where it was alone, which the paths then lack. */
  readonly folder?: string;
  /** What was left out, in words. Empty where nothing was. */
  readonly skipped: string;
}

interface Found {
  readonly path: string;
  open(): Promise<File>;
}

const AT_ONCE = 32;
const SIZE_LIMIT = `the limit of ${LIMITS.inputSize / 2 ** 20} MB`;

async function* walk(source: Picked): AsyncGenerator<Found> {
  if (source instanceof File) {
    const path = source.webkitRelativePath || source.name;
    if (!path.split('/').slice(1, -1).some(isSkippedFolder)) yield { path, open: async () => source };
  } else if (source.isFile) {
    const open = (): Promise<File> =>
      new Promise((resolve, reject) => (source as FileSystemFileEntry).file(resolve, reject));
    yield { path: source.fullPath.slice(1), open };
  } else if (!isSkippedFolder(source.name)) {
    const reader = (source as FileSystemDirectoryEntry).createReader();
    const next = (): Promise<FileSystemEntry[]> =>
      new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    for (let entries = await next(); entries.length > 0; entries = await next()) {
      for (const entry of entries) yield* walk(entry);
    }
  }
}

/** Reads the files that were given singly, and those of a folder's that can bear on an environment. Throws past a limit. */
export async function readSources(sources: readonly Picked[], onProgress: (count: number) => void): Promise<Opened> {
  const found: Found[] = [];
  for (const source of sources) for await (const each of walk(source)) found.push(each);

  const kept = new Map<string, string>();
  const unreadable = new Map<string, string>();
  let size = 0;

  async function read({ path, open }: Found, keep: typeof matters): Promise<void> {
    const file = await open();
    if (file.size > LIMITS.inputSize) return void unreadable.set(path, `past ${SIZE_LIMIT}`);
    // A byte order mark is part of what kustomize hashes, so it stays.
    const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(await file.arrayBuffer());
    if (text.includes('\0')) return void unreadable.set(path, 'binary or UTF-16, not UTF-8');
    if (!keep(path, text)) return;
    kept.set(path, text);
    size += text.length;
    if (size > LIMITS.inputSize) throw new Error(`Together the files are past ${SIZE_LIMIT}.`);
    if (kept.size > LIMITS.files) throw new Error(`There are more than the limit of ${counted(LIMITS.files, 'file')}.`);
  }

  async function readAll(wanted: (path: string) => boolean, keep: typeof matters): Promise<void> {
    const queue = found.filter(({ path }) => !kept.has(path) && !unreadable.has(path) && wanted(path));
    for (let at = 0; at < queue.length; at += AT_ONCE) {
      await Promise.all(queue.slice(at, at + AT_ONCE).map((each) => read(each, keep)));
      onProgress(kept.size);
    }
  }

  await readAll(
    (path) => !path.includes('/'),
    () => true,
  );
  await readAll(mayMatter, matters);
  const named = new Set([...kept].flatMap(([path, text]) => pathsNamedIn(path, text)));
  await readAll(
    (path) => named.has(path),
    () => true,
  );

  const refused = listed(
    [...unreadable].map(([path, reason]) => `${path} (${reason})`),
    3,
  );
  if (kept.size === 0)
    throw new Error(refused ? `Could not read ${refused}.` : 'The folder holds no manifest or kustomization.');
  const unrelated = found.length - kept.size - unreadable.size;
  const skipped = [unrelated > 0 && counted(unrelated, 'unrelated file'), refused].filter(Boolean).join(' and ');

  const tops = new Set(found.map(({ path }) => path.slice(0, path.indexOf('/') + 1)));
  const [top = ''] = tops.size === 1 ? tops : [];
  const paths = [...kept.keys()].sort(byText);
  return {
    files: Object.fromEntries(paths.map((path) => [path.slice(top.length), kept.get(path) ?? ''])),
    folder: [...tops].some(Boolean) ? top.slice(0, -1) : undefined,
    skipped: skipped && `skipped ${skipped}`,
  };
}
