import type { Node } from '../model/node.ts';
import type { SourceText, Span } from '../model/origin.ts';
import { concatAll, type Value } from '../model/value.ts';
import { type Decision, joinDecisions, type Trace } from './trace.ts';

/**
 * - `copy`: stands at `at` character for character, as a template's own text does.
 * - `value`: printed from `of` by the text at `at`.
 * - `layout`: quotes, indentation and punctuation that a function added.
 * - `key`: the key or the dash in front of the value `of`, in printed YAML or JSON.
 * - `skipped`: has no text, and marks where a branch that was not taken would have printed some.
 * - `skipped-lines`: the same, for a branch whose text would have been lines of its own.
 */
export type PieceRole = 'copy' | 'value' | 'layout' | 'key' | 'skipped' | 'skipped-lines';

/** A range of a traced text that has one origin. */
export interface Piece {
  readonly text: string;
  readonly role: PieceRole;
  readonly at: Span | undefined;
  readonly of: Trace | undefined;
  readonly when: Decision | undefined;
}

/** A string whose ranges have origins. The texts of the pieces add up to `text`. */
export interface TracedText {
  readonly text: string;
  readonly pieces: readonly Piece[];
}

export function piece(text: string, role: PieceRole, at?: Span, of?: Trace, when?: Decision): Piece {
  return { text, role, at, of, when };
}

/** The same piece, which `decision` also chose. */
export const chosenPiece = ({ text, role, at, of, when }: Piece, decision: Decision | undefined): Piece =>
  piece(text, role, at, of, joinDecisions(when, decision));

/** `push(...added)` is slower, and overflows the stack for a long text. */
export function append(pieces: Piece[], added: readonly Piece[]): void {
  for (let index = 0; index < added.length; index += 1) pieces.push(added[index] as Piece);
}

export function tracedText(pieces: readonly Piece[]): TracedText {
  let text = '';
  for (let index = 0; index < pieces.length; index += 1) text += (pieces[index] as Piece).text;
  return { text, pieces };
}

/** A file's own text, or a range of it. */
export function copiedText(source: SourceText, start = 0, end = source.text.length): TracedText {
  return tracedText([piece(source.text.slice(start, end), 'copy', { source, start, end })]);
}

/** Text with no origin. */
export const layoutText = (text: string): TracedText => ({ text, pieces: [piece(text, 'layout')] });

/** Text that was printed from a node, as for `${VAR}` at `at`. */
export function nodeText(text: string, node: Node, at?: Span): TracedText {
  return tracedText([piece(text, 'value', at, { node })]);
}

/** `standIn` takes the place of text that the files do not decide. */
export function unknownText(standIn: string, label: string, at?: Span): TracedText {
  return tracedText([piece(standIn, 'value', at, { unknown: label })]);
}

export const joinTexts = (texts: readonly TracedText[]): TracedText => tracedText(texts.flatMap((each) => each.pieces));

export function slicePiece(whole: Piece, start: number, end: number): Piece {
  if (start <= 0 && end >= whole.text.length) return whole;
  const from = Math.max(0, start);
  const text = whole.text.slice(from, end);
  const { role, at, of, when } = whole;
  if (role !== 'copy' || !at) return { text, role, at, of, when };
  return {
    text,
    role,
    at: { source: at.source, start: at.start + from, end: at.start + from + text.length },
    of,
    when,
  };
}

/** Finds the pieces of a text by offset. */
export class PieceIndex {
  readonly pieces: readonly Piece[];
  /** Where each piece begins, and then where the text ends. */
  readonly starts: number[];
  /** Most questions are about the same piece as the one before. */
  #last = 0;

  constructor(pieces: readonly Piece[]) {
    this.pieces = pieces;
    const starts = [0];
    let offset = 0;
    for (let index = 0; index < pieces.length; index += 1) {
      offset += (pieces[index] as Piece).text.length;
      starts.push(offset);
    }
    this.starts = starts;
  }

  /** The index of the piece that holds the character at `offset`, or of the last one. */
  indexAt(offset: number): number {
    const { starts } = this;
    if ((starts[this.#last] as number) <= offset && offset < (starts[this.#last + 1] as number)) return this.#last;
    let low = 0;
    let high = this.pieces.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] as number) <= offset) low = middle;
      else high = middle - 1;
    }
    this.#last = low;
    return low;
  }

  /** The pieces of a range, with the empty ones at both of its ends. */
  slice(start: number, end: number): Piece[] {
    const found: Piece[] = [];
    const { pieces, starts } = this;
    let index = this.indexAt(start);
    while (index > 0 && starts[index - 1] === start) index -= 1;
    for (; index < pieces.length && (starts[index] as number) <= end; index += 1) {
      const each = pieces[index] as Piece;
      const offset = starts[index] as number;
      const overlaps = start < end && offset < end && offset + each.text.length > start;
      if (overlaps || each.text === '') found.push(slicePiece(each, start - offset, end - offset));
    }
    return found;
  }
}

/** For many slices of one text, keep a `PieceIndex`. */
export function sliceText({ text, pieces }: TracedText, start: number, end = text.length): TracedText {
  return { text: text.slice(start, end), pieces: new PieceIndex(pieces).slice(start, end) };
}

/** The text of some pieces, with an unknown part for each stand-in. */
export function valueOfPieces(pieces: readonly Piece[]): Value {
  const parts = pieces.map(({ text, of }, index): Value => {
    if (!of?.unknown) return text;
    return text === '' || pieces[index - 1]?.of === of ? '' : [{ unknown: of.unknown }];
  });
  return concatAll(parts);
}
