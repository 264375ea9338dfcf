import { basename, dirname, join, sep } from 'node:path';
import { LIMITS } from '../../engine/limits.ts';
import { byText } from '../../engine/model/prose.ts';
import { isArchiveName } from '../../intake/archive-names.ts';
import { isSkippedFolder, matters, mayMatter } from '../../intake/choose.ts';
import { tell } from '../output/terminal.ts';
import { readArchive } from './archives.ts';
import { type Disk, type Entry, statOf } from './disk.ts';
import { MARKERS } from './markers.ts';
import { cannotRead, decode, readBytes, shortPath, type Texts, textOfBytes } from './reader.ts';

function entriesOf(disk: Disk, folder: string): Entry[] {
  try {
    return disk.entries(folder).sort((a, b) => byText(a.name, b.name));
  } catch (error) {
    throw cannotRead(shortPath(folder), error);
  }
}

/** True for a folder that links back to one above it, and so has no end. */
export function isLoop(disk: Disk, folder: string): boolean {
  const real = disk.realPath(folder);
  if (real === folder) return false;
  for (let above = dirname(folder); above !== dirname(above); above = dirname(above))
    if (disk.realPath(above) === real) return true;
  return false;
}

/** Links to folders are followed only in a chart, as Helm follows them. */
function* pathsIn(disk: Disk, folder: string, isInChart: boolean): Generator<string> {
  for (const { name, isFolder } of entriesOf(disk, folder)) {
    const path = join(folder, name);
    const isLink = !isFolder && isInChart && statOf(disk, path)?.kind === 'folder';
    if (!isFolder && !isLink) yield path;
    else if (!isSkippedFolder(name) && !(isLink && isLoop(disk, path))) yield* pathsIn(disk, path, isInChart);
  }
}

/** The files in and below a folder that `isWanted` takes. */
export function* filesIn(
  disk: Disk,
  folder: string,
  isWanted: (path: string) => boolean,
  isInChart = false,
): Generator<string> {
  const paths = [...pathsIn(disk, folder, isInChart)].filter((path) => isWanted(path.replaceAll(sep, '/')));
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
  for (const path of filesIn(texts.disk, folder, (each) => mayMatter(each, MARKERS) && !texts.disk.isIgnored?.(each))) {
    const bytes = readBytes(texts.disk, path);
    // Without its NULs, a manifest in UTF-16 is still known for one, even where it lacks its byte order mark.
    const text = textOfBytes(bytes) ?? bytes.toString('latin1').replaceAll('\0', '');
    if (matters(path.replaceAll(sep, '/'), text, MARKERS)) texts.add(path, decode(shortPath(path), bytes));
    else if (/\.ya?ml$/i.test(path)) texts.passedOver.set(path, bytes);
  }
}

export const isChart = (disk: Disk, folder: string): boolean =>
  statOf(disk, join(folder, 'Chart.yaml'))?.kind === 'file';

/** Reads every text file of a folder, and unpacks the packaged dependencies of the charts in it. */
export async function readWholeFolder(folder: string, texts: Texts): Promise<void> {
  const { disk } = texts;
  for (const path of filesIn(disk, folder, (each) => !texts.byPath.has(each), isChart(disk, folder))) {
    const parent = dirname(path);
    if (!isArchiveName(path)) {
      const text = textOfBytes(readBytes(disk, path));
      if (text !== undefined) texts.add(path, text);
    } else if (basename(parent) === 'charts' && isChart(disk, dirname(parent))) await readArchive(path, texts);
  }
}
