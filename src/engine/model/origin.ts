import { derived } from './caches.ts';
import type { Scalar } from './node.ts';

/** A range of text in one of the scenario's files. Lines and columns count from 1; the end is exclusive. */
export interface Origin {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
  /** The template that `helm template` names in the document's `# Source:` comment. */
  readonly helmSource?: string;
}

/** A piece of a file that was read on its own: a YAML document, an env file, a patch inside a string. */
export interface SourceText {
  readonly file: string;
  /** With LF line ends and no byte order mark. */
  readonly text: string;
  /** The line of the file on which `text` begins. */
  readonly firstLine: number;
  /** Columns that the file has in front of each line of `text`, as in a block scalar. */
  readonly indent?: number;
  /** Set where `text` does not stand in the file line by line; every range in it then points here. */
  readonly within?: Origin;
  /** The string that holds `text`, where that is secret, partly unknown or made from other values. */
  readonly holder?: Scalar;
  readonly helmSource?: string;
}

/** Offsets into a source. What a program made up has no source. */
export interface Span {
  readonly source?: SourceText;
  readonly start: number;
  readonly end: number;
  /** For the value of a map entry, where its key begins. */
  readonly keyStart?: number;
}

/** The offset at which each line begins. */
export const lineStartsOf = derived(({ text }: SourceText): readonly number[] => {
  const starts = [0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return starts;
});

function lineIndexAt(starts: readonly number[], offset: number): number {
  let low = 0;
  let high = starts.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The origin of `source.text.slice(start, end)`, less the line breaks at its end. */
export function originIn(source: SourceText, start: number, end: number): Origin {
  if (source.within) return source.within;
  const { file, text, firstLine, indent = 0, helmSource } = source;
  // The reader ends the last line where the file does not, so the position after that break is not in the file.
  const last = text.endsWith('\n') ? text.length - 1 : text.length;
  const from = Math.max(0, Math.min(start, last));
  let to = Math.max(from, Math.min(end, last));
  while (to > from && text[to - 1] === '\n') to -= 1;
  const starts = lineStartsOf(source);
  const first = lineIndexAt(starts, from);
  const final = first + 1 < starts.length && to < (starts[first + 1] ?? 0) ? first : lineIndexAt(starts, to);
  const line = firstLine + first;
  const column = from - (starts[first] ?? 0) + 1 + indent;
  const endLine = firstLine + final;
  const endColumn = to - (starts[final] ?? 0) + 1 + indent;
  return helmSource
    ? { file, line, column, endLine, endColumn, helmSource }
    : { file, line, column, endLine, endColumn };
}

/** Where a node is written. */
export function originOf(span: Span | undefined): Origin | undefined {
  return span?.source && originIn(span.source, span.start, span.end);
}

/** Where a map entry is written, from its key to the end of its value. */
export function entryOriginOf(span: Span | undefined): Origin | undefined {
  return span?.source && originIn(span.source, span.keyStart ?? span.start, span.end);
}

/** The first line of an entry, for pointing at a map or list without marking all of it. */
export function headOriginOf(span: Span | undefined): Origin | undefined {
  if (!span?.source) return undefined;
  const start = span.keyStart ?? span.start;
  const lineEnd = span.source.text.indexOf('\n', start);
  return originIn(span.source, start, lineEnd < 0 ? span.end : Math.min(span.end, lineEnd));
}

/** The origin of anything that carries an origin's fields among others, such as a candidate or a finding. */
export function placeOf(located: Partial<Origin>): Origin | undefined {
  const { file, line, column = 1, endLine = line, endColumn = column } = located;
  if (file === undefined || line === undefined || endLine === undefined) return undefined;
  return { file, line, column, endLine, endColumn };
}

/** `file:line`, or nothing where no file is behind it. */
export function placeText(located: Partial<Origin> | undefined): string {
  return located?.file === undefined ? '' : `${located.file}:${located.line}`;
}
