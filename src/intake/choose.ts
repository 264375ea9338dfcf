import { isKustomizationName } from '../engine/builders/kustomize/detect.ts';
import { joinPath } from '../engine/model/paths.ts';
import { isDockerfileName } from '../engine/runtime/names.ts';

const SKIPPED_FOLDERS = new Set(['.git', '.hg', '.svn', 'node_modules', '.terraform', '.venv']);

export const isSkippedFolder = (name: string): boolean => SKIPPED_FOLDERS.has(name);

/** By its name alone, whether a folder's file is worth reading. */
export const mayMatter = (path: string): boolean =>
  /\.(?:ya?ml|json)$/i.test(path) || isKustomizationName(path) || isDockerfileName(path);

/** Whether a file that was read is a manifest, a kustomization, a Dockerfile or an image's config. */
export function matters(path: string, text: string): boolean {
  if (isKustomizationName(path) || isDockerfileName(path) || /"Env"\s*:/.test(text)) return true;
  return /\bapiVersion["']?\s*:/.test(text) && /\bkind["']?\s*:/.test(text);
}

/**
 * Every path that a kustomization or a built-in plugin's config may name: env files, patches, a generator's files.
 * It takes each word and each whole value for one, so it also works on YAML that does not parse.
 */
export function pathsNamedIn(path: string, text: string): string[] {
  if (!isKustomizationName(path) && !/\bapiVersion["']?\s*:\s*["']?builtin\b/.test(text)) return [];
  const folder = path.slice(0, path.lastIndexOf('/') + 1);
  const words = text.split(/[\s"'=,[\]{}]+/);
  const values = text.split(/[\r\n"'=,[\]{}]|: | #|(?<!\S)- /).map((value) => value.trim());
  return [...words, ...values].map((name) => joinPath('', folder + name));
}
