import { isUtf8 } from 'node:buffer';
import { join, parse, resolve } from 'node:path';
import type { BuildInput } from '../../engine/builders/builder.ts';
import { defaultEngine } from '../../engine/resolve.ts';
import type { Settings } from '../../engine/scenario.ts';
import { tell } from '../output/terminal.ts';
import { statOf } from './disk.ts';
import { filesIn, isLoop, readWholeFolder } from './folders.ts';
import { markersIn } from './markers.ts';
import { isInside } from './paths.ts';
import { readBytes, shortPath, type Texts, textOfBytes } from './reader.ts';

async function readInput(
  path: string,
  { role, endings = [] }: BuildInput,
  confinedTo: string | undefined,
  texts: Texts,
): Promise<void> {
  const { disk } = texts;
  const kind = statOf(disk, path)?.kind;
  if (role === 'search') {
    const isWanted = (each: string): boolean =>
      endings.some((ending) => each.endsWith(ending)) && !disk.isIgnored?.(each);
    for (const file of kind === 'folder' ? filesIn(disk, path, isWanted) : []) {
      const text = texts.byPath.has(file) ? undefined : textOfBytes(readBytes(disk, file));
      if (text !== undefined) texts.add(file, text);
    }
  } else if (role === 'build' || role === 'folder') {
    if (kind !== 'folder' || isLoop(disk, path)) return;
    if (role === 'folder') await readWholeFolder(path, texts);
    else for (const marker of markersIn(disk, path)) texts.read(marker, 'kustomize');
  } else if (texts.byPath.has(path) || kind !== 'file' || (confinedTo !== undefined && !isInside(confinedTo, path))) {
    // It has been read, or the build says what is wrong with it.
  } else if (confinedTo !== undefined && !isInside(disk.realPath(confinedTo), disk.realPath(path))) {
    tell(`${shortPath(path)} is left out: it links to a file outside its kustomization, which kustomize refuses.`);
  } else if (role === 'data' || role === 'secret') {
    const bytes = readBytes(disk, path);
    if (!isUtf8(bytes))
      tell(`${shortPath(path)} is binary and is read as text, so the hash in its generator’s name is not kustomize’s.`);
    texts.add(path, bytes.toString('utf8'));
  } else texts.read(path, 'kustomize');
}

const keyOf = ({ role, path, endings }: BuildInput): string => `${role} ${endings} ${path}`;

/**
 * Asks the builders what the files that were read name, reads that from disk, and asks again until nothing is new.
 * Flux and Argo CD name paths from a repository's top, and what they read depends on the settings.
 */
export async function readBuildInputs(
  texts: Texts,
  top = parse(resolve('.')).root,
  settings: Settings = { complete: true },
): Promise<void> {
  const tried = new Set<string>();
  for (let known = 0; texts.byPath.size > known; ) {
    known = texts.byPath.size;
    const scenario = { files: texts.filesFrom(top), settings };
    const inputs = defaultEngine.listInputs(scenario).filter((input) => !tried.has(keyOf(input)));
    texts.disk.prefetch?.(inputs.map(({ path }) => join(top, path)));
    for (const input of inputs) {
      const { path, confinedTo } = input;
      tried.add(keyOf(input));
      await readInput(join(top, path), input, confinedTo === undefined ? undefined : join(top, confinedTo), texts);
    }
  }
}
