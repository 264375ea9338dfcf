import type { Files } from '../scenario.ts';

export interface TreeFile {
  /** The path as the scenario spells it. */
  readonly name: string;
  readonly text: string;
}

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

/** True for what kustomize would download or clone. */
export const isRemote = (path: string): boolean =>
  /^([a-z][a-z\d+]*:(\/\/|:)|gh:|[\w.-]+@[\w.-]+[:/]|(github|gitlab)\.com[:/]|bitbucket\.org[:/])/i.test(path);

/** The scenario's files as a file system. */
export class Tree {
  readonly files = new Map<string, TreeFile>();
  /** The kustomization files of each folder that has any. */
  readonly kustomizations = new Map<string, string[]>();
  readonly folders = new Set(['']);

  constructor(files: Files, isKustomization: (path: string) => boolean) {
    for (const [name, text] of Object.entries(files)) {
      const path = joinPath('', name);
      const folder = folderOf(path);
      this.files.set(path, { name, text });
      if (isKustomization(name)) this.kustomizations.set(folder, [...(this.kustomizations.get(folder) ?? []), path]);
      for (let above = folder; !this.folders.has(above); above = folderOf(above)) this.folders.add(above);
    }
  }

  /** True where a kustomization stands in the file's folder or in one above it. */
  isClaimed(name: string): boolean {
    let folder = folderOf(joinPath('', name));
    while (folder && !this.kustomizations.has(folder)) folder = folderOf(folder);
    return this.kustomizations.has(folder);
  }
}
