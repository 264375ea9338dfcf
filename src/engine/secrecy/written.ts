import type { Scalar } from '../model/node.ts';
import { type Hit, moved } from './hit.ts';

const CHARACTERS = {
  double: /\\(?:x[\da-f]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|x[\dA-Fa-f]{2}|.)|\S/gs,
  single: /''|\S/g,
  plain: /\S/g,
  block: /\S/g,
} as const;

/** How many characters that are not white space a piece of written text stands for. */
function widthOf(written: string): number {
  if (written[0] !== '\\' || written.length === 1) return 1;
  if (written.length === 2) return Number(!/[\sntrvf_LP]/.test(written.slice(1)));
  return String.fromCodePoint(Math.min(Number.parseInt(written.slice(2), 16), 0x10ffff)).trim().length;
}

/** Takes hits in a scalar's text to where they are written, through quotes, escapes, folding and indentation. */
export function whereWritten(scalar: Scalar, hits: readonly Hit[]): readonly Hit[] {
  const { source, start, end, style, text } = scalar;
  if (hits.length === 0 || !source) return [];
  const from = style === 'block' ? source.text.indexOf('\n', start) + 1 : start + Number(style !== 'plain');
  const written = source.text.slice(from, end);
  if (written.startsWith(text) && !text.includes('\n') && !/['\\]/.test(text)) return moved(hits, from);

  // White space is all that YAML adds or takes away, so the other characters pair up in order.
  const [starts, ends] = [new Int32Array(text.length + 1).fill(end), new Int32Array(text.length + 1).fill(end)];
  let at = 0;
  for (const { 0: piece, index } of written.matchAll(CHARACTERS[style])) {
    for (let width = widthOf(piece); width > 0; width -= 1) {
      while (/\s/.test(text[at] ?? '')) at += 1;
      if (at < text.length) [starts[at], ends[at + 1]] = [from + index, from + index + piece.length];
      at += 1;
    }
  }
  const isLiteral = source.text[start] === '|';
  const endOf = (offset: number): number => ends[text.slice(0, offset).trimEnd().length] ?? end;
  return hits.map((hit) => ({
    ...hit,
    start: starts[hit.start] ?? from,
    end: ends[hit.end] ?? end,
    breaksAt: isLiteral ? endOf(hit.breaksAt ?? hit.end) : style === 'block' ? endOf(text.length) : end,
  }));
}
