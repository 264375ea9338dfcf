import { isUtf8 } from 'node:buffer';
import { readdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import { LIMITS } from '../../engine/limits.ts';
import { byText } from '../../engine/model/prose.ts';
import { isSkippedFolder, matters, mayMatter } from '../../intake/choose.ts';
import { tell } from '../output/terminal.ts';
import { statOf } from './paths.ts';
import { cannotRead, decode, readBytes, shortPath, type Texts } from './reader.ts';

function entriesOf(folder: string): { name: string; isFolder: boolean }[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries
      .map((entry) => ({ name: entry.name, isFolder: entry.isDirectory() }))
      .sort((a, b) => byText(a.name, b.name));
  } catch (error) {
    throw cannotRead(shortPath(folder), error);
  }
}

/** The files in and below a folder that `isWanted` takes. Links to folders are not followed. */
function* filesIn(folder: string, isWanted: (path: string) => boolean): Generator<string> {
  for (const { name, isFolder } of entriesOf(folder)) {
    const path = join(folder, name);
    if (isFolder && !isSkippedFolder(name)) yield* filesIn(path, isWanted);
    const stats = !isFolder && isWanted(path.replaceAll(sep, '/')) ? statOf(path) : undefined;
    if (!stats?.isFile()) continue;
    if (stats.size <= LIMITS.inputSize) yield path;
    else tell(`${shortPath(path)} is left out: it is past the input limit of ${LIMITS.inputSize / 2 ** 20} MiB.`);
  }
}

/** Reads the files of a folder that can bear on an environment by themselves. */
export function readFolder(folder: string, texts: Texts): void {
  for (const path of filesIn(folder, mayMatter)) {
    const bytes = readBytes(path);
    // Without its NULs, a manifest in UTF-16 is still known for one, even where it lacks its byte order mark.
    if (matters(path.replaceAll(sep, '/'), bytes.toString('latin1').replaceAll('\0', '')))
      texts.add(path, decode(shortPath(path), bytes));
  }
}

/** Reads every text file of a folder. */
export function readWholeFolder(folder: string, texts: Texts): void {
  for (const path of filesIn(folder, () => true)) {
    const bytes = readBytes(path);
    if (isUtf8(bytes) && !bytes.includes(0)) texts.add(path, bytes.toString('utf8'));
  }
}
