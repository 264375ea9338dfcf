import { join, sep } from 'node:path';
import type { Files } from '../../engine/scenario.ts';
import { type Allowance, unpackChart } from '../../intake/archive.ts';
import { unpackedFolder } from '../../intake/archive-names.ts';
import { UsageError } from '../usage.ts';
import { type Disk, statOf } from './disk.ts';
import { readBytes, shortPath, type Texts } from './reader.ts';

/** A packaged chart's files, by their paths in the chart. `title` is the archive's name in messages. */
export async function unpacked(title: string, bytes: Uint8Array, allowance: Allowance): Promise<Files> {
  const result = await unpackChart(title, bytes, allowance);
  if (!result.ok) throw new UsageError(result.message);
  const start = unpackedFolder(title).length + 1;
  return Object.fromEntries(Object.entries(result.files).map(([path, text]) => [path.slice(start), text]));
}

/** The folder beside an archive that its files are taken to be in. It is never one that the disk has. */
export function mountOf(disk: Disk, archive: string): string {
  const folder = unpackedFolder(archive);
  return statOf(disk, folder) ? `${folder}-packaged` : folder;
}

/** Reads a packaged chart, and gives its folder. */
export async function readArchive(path: string, texts: Texts): Promise<string> {
  const folder = mountOf(texts.disk, path);
  if (texts.mounts.has(folder)) return folder;
  const files = await unpacked(shortPath(path).replaceAll(sep, '/'), readBytes(texts.disk, path), texts.allowance);
  texts.mounts.set(folder, path);
  for (const [name, text] of Object.entries(files)) texts.add(join(folder, name), text);
  return folder;
}
