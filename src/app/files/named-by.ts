import { type BuildInput, isSearchedFor } from '../../engine/builders/builder.ts';
import { baseName, folderOf, isWithin } from '../../engine/model/paths.ts';

/** Hidden files and env files may hold a person's own secrets, so they join only where a build names them. */
const PRIVATE = /^\.|\.env\b/;

/**
 * Tells the paths that builds read: those that they name or search for, and all in a folder that counts whole. A folder that is
 * built and has none of the `taken` files holds something else, and would seem not to exist.
 */
export function namedBy(inputs: readonly BuildInput[], taken: readonly string[]): (path: string) => boolean {
  const pathsOf = (wanted: BuildInput['role']): string[] =>
    inputs.filter(({ role }) => role === wanted).map(({ path }) => path);
  const files = new Set(inputs.map(({ path }) => path));
  const folders = new Set(pathsOf('folder'));
  const unseen = new Set(pathsOf('build').filter((folder) => !taken.some((path) => isWithin(path, folder))));
  const isInFolder = (path: string): boolean =>
    path !== '' && (folders.has(folderOf(path)) || isInFolder(folderOf(path)));
  const searches = inputs.filter(({ role }) => role === 'search');
  return (path) =>
    files.has(path) ||
    isInFolder(path) ||
    searches.some((input) => isSearchedFor(path, input)) ||
    (unseen.has(folderOf(path)) && !PRIVATE.test(baseName(path)));
}
