import { isUtf8 } from 'node:buffer';
import { join, sep } from 'node:path';
import { LIMITS } from '../../engine/limits.ts';
import { byText } from '../../engine/model/prose.ts';
import { isSkippedFolder, matters, mayMatter } from '../../intake/choose.ts';
import { tell } from '../output/terminal.ts';
import { type Disk, type Entry, statOf } from './disk.ts';
import { cannotRead, decode, readBytes, shortPath, type Texts } from './reader.ts';

function entriesOf(disk: Disk, folder: string): Entry[] {
  try {
    return disk.entries(folder).sort((a, b) => byText(a.name, b.name));
  } catch (error) {
    throw cannotRead(shortPath(folder), error);
  }
}

/** Links to folders are not followed. */
function* pathsIn(disk: Disk, folder: string): Generator<string> {
  for (const { name, isFolder } of entriesOf(disk, folder)) {
    if (!isFolder) yield join(folder, name);
    else if (!isSkippedFolder(name)) yield* pathsIn(disk, join(folder, name));
  }
}

/** The files in and below a folder that `isWanted` takes. */
function* filesIn(disk: Disk, folder: string, isWanted: (path: string) => boolean): Generator<string> {
  const paths = [...pathsIn(disk, folder)].filter((path) => isWanted(path.replaceAll(sep, '/')));
  disk.prefetch?.(paths);
  for (const path of paths) {
    const stats = statOf(disk, path);
    if (stats?.kind !== 'file') continue;
    if (stats.size <= LIMITS.inputSize) yield path;
    else tell(`${shortPath(path)} is left out: it is past the input limit of ${LIMITS.inputSize / 2 ** 20} MiB.`);
  }
}

/** Reads the files of a folder that can bear on an environment by themselves. */
export function readFolder(folder: string, texts: Texts): void {
  for (const path of filesIn(texts.disk, folder, mayMatter)) {
    const bytes = readBytes(texts.disk, path);
    // Without its NULs, a manifest in UTF-16 is still known for one, even where it lacks its byte order mark.
    if (matters(path.replaceAll(sep, '/'), bytes.toString('latin1').replaceAll('\0', '')))
      texts.add(path, decode(shortPath(path), bytes));
  }
}

/** Reads every text file of a folder. */
export function readWholeFolder(folder: string, texts: Texts): void {
  for (const path of filesIn(texts.disk, folder, () => true)) {
    const bytes = readBytes(texts.disk, path);
    if (isUtf8(bytes) && !bytes.includes(0)) texts.add(path, bytes.toString('utf8'));
  }
}
