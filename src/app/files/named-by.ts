import type { BuildInput } from '../../engine/builders/builder.ts';
import { folderOf } from '../../engine/model/paths.ts';

/** Tells the paths that builds read: those that they name, and all in a folder that counts whole. */
export function namedBy(inputs: readonly BuildInput[]): (path: string) => boolean {
  const files = new Set(inputs.map(({ path }) => path));
  const folders = new Set(inputs.filter(({ role }) => role === 'folder').map(({ path }) => path));
  const isInFolder = (path: string): boolean =>
    path !== '' && (folders.has(folderOf(path)) || isInFolder(folderOf(path)));
  return (path) => files.has(path) || isInFolder(path);
}
