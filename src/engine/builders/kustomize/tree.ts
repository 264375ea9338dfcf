import type { ScenarioFile } from '../../model/file-set.ts';
import { folderOf, joinPath } from '../../model/paths.ts';
import type { Files } from '../../scenario.ts';

/** True for what kustomize would download or clone. */
export const isRemote = (path: string): boolean =>
  /^([a-z][a-z\d+]*:(\/\/|:)|gh:|[\w.-]+@[\w.-]+[:/]|(github|gitlab)\.com[:/]|bitbucket\.org[:/])/i.test(path);

/** The scenario's files as a file system. */
export class Tree {
  readonly files = new Map<string, ScenarioFile>();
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
