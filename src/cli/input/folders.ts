import { readdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import { isSkippedFolder, matters, mayMatter } from '../../app/files/choose.ts';
import { LIMITS } from '../../engine/limits.ts';
import { byText } from '../../engine/model/prose.ts';
import { tell } from '../output/terminal.ts';
import { KUSTOMIZATION_NAMES, type KustomizationReader, statOf } from './kustomizations.ts';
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

/** Reads the files of a folder that can bear on an environment, as the app does. Links to folders are not followed. */
export function readFolder(folder: string, texts: Texts, kustomizations: KustomizationReader): void {
  for (const { name, isFolder } of entriesOf(folder)) {
    const path = join(folder, name);
    const slashed = path.replaceAll(sep, '/');
    if (isFolder && !isSkippedFolder(name)) readFolder(path, texts, kustomizations);
    const stats = !isFolder && mayMatter(slashed) ? statOf(path) : undefined;
    if (!stats?.isFile()) continue;
    if (stats.size > LIMITS.inputSize) {
      tell(`${shortPath(path)} is left out: it is past the input limit of ${LIMITS.inputSize / 2 ** 20} MiB.`);
    } else if (KUSTOMIZATION_NAMES.includes(name)) kustomizations.read(folder);
    else {
      const bytes = readBytes(path);
      // Without its NULs, a manifest in UTF-16 is still known for one, and so is refused and not passed over.
      if (matters(slashed, bytes.toString('latin1').replaceAll('\0', '')))
        texts.add(path, decode(shortPath(path), bytes));
    }
  }
}
