import { isUtf8 } from 'node:buffer';
import { realpathSync } from 'node:fs';
import { dirname, join, parse, relative, resolve, sep } from 'node:path';
import type { BuildInput } from '../../engine/builders/builder.ts';
import { BUILDERS } from '../../engine/builders/index.ts';
import { defaultEngine } from '../../engine/resolve.ts';
import { tell } from '../output/terminal.ts';
import { readWholeFolder } from './folders.ts';
import { isInside, statOf } from './paths.ts';
import { readBytes, shortPath, type Texts } from './reader.ts';

export const MARKERS = BUILDERS.flatMap(({ markers = [] }) => markers);

/** The files that make a folder a build, such as its kustomization. */
export const markersIn = (folder: string): string[] =>
  MARKERS.map((name) => join(folder, name)).filter((path) => statOf(path)?.isFile());

/** True for a folder that links back to one above it, and so has no end. */
function isLoop(folder: string): boolean {
  const real = realpathSync(folder);
  if (real === folder) return false;
  for (let above = dirname(folder); above !== dirname(above); above = dirname(above))
    if (realpathSync(above) === real) return true;
  return false;
}

function readInput(path: string, role: BuildInput['role'], confinedTo: string | undefined, texts: Texts): void {
  const stats = statOf(path);
  if (role === 'build' || role === 'folder') {
    if (!stats?.isDirectory() || isLoop(path)) return;
    if (role === 'folder') readWholeFolder(path, texts);
    else for (const marker of markersIn(path)) texts.read(marker, 'kustomize');
  } else if (!stats?.isFile() || (confinedTo !== undefined && !isInside(confinedTo, path))) {
    // The build says what is wrong with it.
  } else if (confinedTo !== undefined && !isInside(realpathSync(confinedTo), realpathSync(path))) {
    tell(`${shortPath(path)} is left out: it links to a file outside its kustomization, which kustomize refuses.`);
  } else if (role === 'data' || role === 'secret') {
    const bytes = readBytes(path);
    if (!isUtf8(bytes))
      tell(`${shortPath(path)} is binary and is read as text, so the hash in its generator’s name is not kustomize’s.`);
    texts.add(path, bytes.toString('utf8'));
  } else texts.read(path, 'kustomize');
}

/** Asks the builders what the files that were read name, reads that from disk, and asks again until nothing is new. */
export function readBuildInputs(texts: Texts): void {
  const { root } = parse(resolve('.'));
  const tried = new Set<string>();
  for (let known = 0; texts.byPath.size > known; ) {
    known = texts.byPath.size;
    const files = Array.from(texts.byPath, ([path, text]) => [relative(root, path).replaceAll(sep, '/'), text]);
    const scenario = { files: Object.fromEntries(files), settings: { complete: true } };
    for (const { path, role, confinedTo } of defaultEngine.listInputs(scenario)) {
      if (tried.has(`${role} ${path}`)) continue;
      tried.add(`${role} ${path}`);
      readInput(join(root, path), role, confinedTo === undefined ? undefined : join(root, confinedTo), texts);
    }
  }
}
