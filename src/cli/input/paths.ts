import { type Stats, statSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';

export const isInside = (folder: string, path: string): boolean => {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
};

/** Any string that a build names is tried as a path, so every failure only means that it is none. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}
