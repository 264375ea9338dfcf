import { diffArrays } from 'diff';
import { normalized } from '../../read/documents.ts';
import type { Files } from '../../scenario.ts';
import { findRenames } from './renames.ts';
import type { EditedLine, Revision } from './types.ts';

export const REVISIONS: readonly Revision[] = ['before', 'after'];

/** Past this many edited lines, all between a file's first and last edit counts as one. */
const MOST_EDITS = 2000;

/** Lines from `start` up to `end`, counted from 0. */
interface Stretch {
  readonly start: number;
  readonly end: number;
}

interface Version {
  /** Absent where the revision has no such file. */
  readonly path?: string;
  readonly lines: readonly string[];
}

export interface EditedFile extends Readonly<Record<Revision, Version>> {
  readonly edits: Edit[];
}

/** One line that replaces another, or one run of lines that replaces a run of another length. */
export interface Edit extends Readonly<Record<Revision, Stretch>> {
  readonly file: EditedFile;
}

function stretchesOf(before: readonly string[], after: readonly string[]): Record<Revision, Stretch>[] {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head += 1;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;
  const [old, now] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  const runs = (old.length > 0 && now.length > 0 && diffArrays(old, now, { maxEditLength: MOST_EDITS })) || [
    { added: false, removed: true, count: old.length },
    { added: true, removed: false, count: now.length },
  ];
  const found: Record<Revision, Stretch>[] = [];
  let [from, to, fromEnd, toEnd] = [head, head, head, head];
  for (const { added, removed, count } of [...runs, { added: false, removed: false, count: 0 }]) {
    if (removed) fromEnd += count;
    else if (added) toEnd += count;
    else {
      const isLineForLine = fromEnd - from === toEnd - to;
      if (!isLineForLine) found.push({ before: { start: from, end: fromEnd }, after: { start: to, end: toEnd } });
      for (; isLineForLine && from < fromEnd; from += 1, to += 1)
        found.push({ before: { start: from, end: from + 1 }, after: { start: to, end: to + 1 } });
      from = fromEnd += count;
      to = toEnd += count;
    }
  }
  return found;
}

const isBlank = (text: string): boolean => /^\s*(?:#|$)/.test(text);

/** The differences between two sets of files, line by line. Line ends and a byte order mark make none. */
export class Edits {
  readonly files: EditedFile[] = [];
  /** From the old path to the new. */
  readonly renames: ReadonlyMap<string, string>;
  readonly #texts: Readonly<Record<Revision, Files>>;
  readonly #byLine = { before: new Map<string, Map<number, Edit>>(), after: new Map<string, Map<number, Edit>>() };
  /** The edited lines of each revision, trimmed. */
  readonly #written = { before: new Set<string>(), after: new Set<string>() };
  readonly #lines = { before: new Map<string, readonly string[]>(), after: new Map<string, readonly string[]>() };

  constructor(before: Files, after: Files) {
    this.#texts = { before, after };
    this.renames = findRenames(before, after);
    const targets = new Set(this.renames.values());
    for (const [path, text] of Object.entries(before)) {
      const now = Object.hasOwn(after, path) ? path : this.renames.get(path);
      if (now !== path || after[path] !== text) this.#add(path, now);
    }
    for (const path of Object.keys(after))
      if (!Object.hasOwn(before, path) && !targets.has(path)) this.#add(undefined, path);
  }

  #add(old: string | undefined, now: string | undefined): void {
    const before = { path: old, lines: this.linesOf('before', old) };
    const after = { path: now, lines: this.linesOf('after', now) };
    const file: EditedFile = { before, after, edits: [] };
    this.files.push(file);
    for (const stretches of stretchesOf(before.lines, after.lines)) file.edits.push({ ...stretches, file });
    for (const side of REVISIONS) {
      const { path, lines } = file[side];
      const byLine = new Map<number, Edit>();
      for (const edit of file.edits) {
        for (let index = edit[side].start; index < edit[side].end; index += 1) {
          byLine.set(index + 1, edit);
          this.#written[side].add(lines[index]?.trim() ?? '');
        }
      }
      if (path !== undefined) this.#byLine[side].set(path, byLine);
    }
  }

  linesOf(side: Revision, path: string | undefined): readonly string[] {
    if (path === undefined || !Object.hasOwn(this.#texts[side], path)) return [];
    const lines = this.#lines[side].get(path) ?? normalized(this.#texts[side][path] ?? '').split('\n');
    this.#lines[side].set(path, lines);
    return lines;
  }

  touches(side: Revision, path: string | undefined): boolean {
    return path !== undefined && this.#byLine[side].has(path);
  }

  textOf({ side, file, line }: EditedLine): string {
    return this.linesOf(side, file)[line - 1] ?? '';
  }

  editOf({ side, file, line }: EditedLine): Edit | undefined {
    return this.#byLine[side].get(file)?.get(line);
  }

  /** Whether the other revision has this line too, at another place or depth. */
  isMoved(line: EditedLine): boolean {
    return this.#written[line.side === 'after' ? 'before' : 'after'].has(this.textOf(line).trim());
  }

  /** The edited ones among some lines of a file. */
  within(side: Revision, file: string, first: number, last: number): EditedLine[] {
    const edited = this.#byLine[side].get(file);
    const found: EditedLine[] = [];
    for (let line = first; edited && line <= last; line += 1) if (edited.has(line)) found.push({ side, file, line });
    return found;
  }

  /** What an edit wrote or, where it only took text out, that. Comments and empty lines are left out. */
  linesIn(edit: Edit): EditedLine[] {
    const [gone = [], written = []] = REVISIONS.map((side) =>
      this.within(side, edit.file[side].path ?? '', edit[side].start + 1, edit[side].end).filter(
        (line) => !isBlank(this.textOf(line)),
      ),
    );
    return written.length > 0 ? written : gone;
  }

  /** The later files, as they would be without these edits. */
  without(edits: readonly Edit[]): Files {
    const files = new Map(Object.entries(this.#texts.after));
    for (const file of new Set(edits.map((edit) => edit.file))) {
      let lines = file.after.lines;
      for (const { before, after } of edits
        .filter((edit) => edit.file === file)
        .sort((a, b) => b.after.start - a.after.start))
        lines = [
          ...lines.slice(0, after.start),
          ...file.before.lines.slice(before.start, before.end),
          ...lines.slice(after.end),
        ];
      const path = file.after.path ?? file.before.path ?? '';
      if (file.before.path === undefined) files.delete(path);
      else files.set(path, lines.join('\n'));
    }
    return Object.fromEntries(files);
  }
}
