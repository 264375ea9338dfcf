import type { Files } from '../scenario.ts';
import { folderOf, isWithin, joinPath } from './paths.ts';
import { byText } from './prose.ts';

export interface ScenarioFile {
  /** The path as the scenario spells it, which is the `file` of an origin. */
  readonly name: string;
  readonly text: string;
}

/** A scenario's files as a file system. Its paths are those of `joinPath`, so the top folder is the empty text. */
export class FileSet {
  /** By path, in the scenario's order. */
  readonly files = new Map<string, ScenarioFile>();
  readonly folders = new Set(['']);
  #sorted: readonly string[] | undefined;

  constructor(files: Files) {
    for (const [name, text] of Object.entries(files)) {
      const path = joinPath('', name);
      // Two spellings of one path are two files all the same.
      this.files.set(this.files.has(path) ? `./${name}` : path, { name, text });
      for (let above = folderOf(path); !this.folders.has(above); above = folderOf(above)) this.folders.add(above);
    }
  }

  /** The paths of the files in a folder and in all folders below it, sorted. */
  below(folder: string): readonly string[] {
    this.#sorted ??= [...this.files.keys()].sort(byText);
    const sorted = this.#sorted;
    if (folder === '') return sorted.filter((path) => isWithin(path, ''));
    // `0` is the character after `/`.
    return sorted.slice(firstFrom(sorted, `${folder}/`), firstFrom(sorted, `${folder}0`));
  }
}

function firstFrom(sorted: readonly string[], text: string): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? '') < text) low = middle + 1;
    else high = middle;
  }
  return low;
}
