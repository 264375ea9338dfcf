import type { Files, Scenario } from '../../engine/scenario.ts';

export const NO_FILES: Files = {};

export const textOf = (files: Files, path: string | undefined): string | undefined =>
  path !== undefined && Object.hasOwn(files, path) ? files[path] : undefined;

/** The file in the editor: the view's, or else the first. */
export const openFileOf = ({ files, view }: Scenario): string | undefined =>
  textOf(files, view?.file) === undefined ? Object.keys(files)[0] : view?.file;

export const sizeOf = (files: Files): number => Object.values(files).reduce((sum, text) => sum + text.length, 0);

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** `stem.yaml`, or the first of `stem-2.yaml`, `stem-3.yaml`… that no file has. */
export function freePath(files: Files, stem: string): string {
  let path = `${stem}.yaml`;
  for (let number = 2; Object.hasOwn(files, path); number += 1) path = `${stem}-${number}.yaml`;
  return path;
}

export function sameFiles(a: Files, b: Files): boolean {
  const paths = Object.keys(a);
  return a === b || (paths.length === Object.keys(b).length && paths.every((path) => a[path] === textOf(b, path)));
}
