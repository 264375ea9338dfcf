import { isAbsolute, relative, sep } from 'node:path';

export const isInside = (folder: string, path: string): boolean => {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
};
