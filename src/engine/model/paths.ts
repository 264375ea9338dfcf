/** Resolves `path` against a folder. The top folder is the empty text; a path above it begins with `..`. */
export function joinPath(folder: string, path: string): string {
  const steps: string[] = [];
  for (const step of (path.startsWith('/') ? path : `${folder}/${path}`).split('/')) {
    if (step === '..' && steps.length > 0 && steps.at(-1) !== '..') steps.pop();
    else if (step !== '' && step !== '.') steps.push(step);
  }
  return steps.join('/');
}

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const shownFolder = (folder: string): string => folder || '.';

/** True where `path` is the folder itself or lies below it. */
export const isWithin = (path: string, folder: string): boolean =>
  folder === '' ? !/^\.\.(\/|$)/.test(path) : path.startsWith(folder) && (path[folder.length] ?? '/') === '/';

export function relativePath(folder: string, path: string): string {
  if (isWithin(path, folder)) return path.slice((folder && folder.length + 1) || 0);
  return folder ? `../${relativePath(folderOf(folder), path)}` : path;
}
