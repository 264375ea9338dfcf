import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';

/** As `relative`, which is slow for the thousands of paths that plainly lie below a folder. */
function wayFrom(folder: string, path: string): string {
  const rest = path.startsWith(folder + sep) && isAbsolute(folder) ? path.slice(folder.length + 1) : '';
  return rest && !/(?:^|[\\/])\.{0,2}(?:[\\/]|$)/.test(rest) ? rest : relative(folder, path);
}

export const isInside = (folder: string, path: string): boolean => {
  const way = wayFrom(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
};

/** A path as a scenario with this top knows it. */
export const nameFrom = (top: string, path: string): string => wayFrom(top, path).replaceAll(sep, '/') || '.';

/** The current folder where it holds all of the folders, and otherwise the deepest one that does. */
export function topOf(folders: readonly string[]): string {
  if (folders.every((folder) => isInside('.', folder))) return resolve('.');
  let top = folders[0] ?? '.';
  for (const folder of folders) while (!isInside(top, folder) && top !== dirname(top)) top = dirname(top);
  return top;
}
