import type { SecretRange } from '../../engine/model/secrecy.ts';
import { byPlace } from '../../engine/secrecy/places.ts';

/** Gives the offset of a line and column in a text as it is saved. Columns do not count a byte order mark. */
function offsetsIn(text: string): (line: number, column: number) => number {
  const starts = [Number(text.startsWith('\uFEFF'))];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
    const opensDocument = text[at + 1] === '\uFEFF' && text.startsWith('---', starts.at(-1));
    starts.push(at + 1 + Number(opensDocument));
  }
  return (line, column) => (starts[line - 1] ?? text.length) + column - 1;
}

/** A text with something else in place of each range. Every other line stays at its number. */
export function replaceRanges(
  text: string,
  ranges: readonly SecretRange[],
  write: (range: SecretRange, written: string) => string,
  isOneLine = false,
): string {
  const offsetOf = isOneLine ? (_: number, column: number): number => column - 1 : offsetsIn(text);
  const endOf = (range: SecretRange): number => offsetOf(range.endLine, range.endColumn);
  const sorted = ranges.toSorted((a, b) => byPlace(a, b) || endOf(b) - endOf(a));
  let [result, done] = ['', 0];
  /** Line breaks that were taken out of a value, and the offset at which they go back in. */
  let owed: { at: number; breaks: string } | undefined;
  const copyUpTo = (end: number): void => {
    if (owed && owed.at <= end) {
      const at = Math.max(owed.at, done);
      // What follows on the last line, such as the rest of a flow map, has to stay indented.
      const isLineEnd = /^[ \t]*(?:\r?\n|$)/.test(text.slice(at, at + 256));
      const indent = isLineEnd ? '' : (/^ */.exec(text.slice(text.lastIndexOf('\n', at - 1) + 1, at))?.[0] ?? '');
      result += text.slice(done, at) + owed.breaks + indent;
      [done, owed] = [at, undefined];
    }
    result += text.slice(done, end);
    done = end;
  };
  for (const range of sorted) {
    const [start, end] = [offsetOf(range.line, range.column), endOf(range)];
    if (end <= done) continue;
    // A range that begins inside the last one only makes that longer.
    const isOwn = start >= done;
    if (isOwn) copyUpTo(start);
    const written = text.slice(done, end);
    result += isOwn ? write(range, written) : '';
    done = end;
    const breaks = range.form === 'file' || isOneLine ? '' : (written.match(/\r?\n/g)?.join('') ?? '');
    const at = range.breaksAt ? offsetOf(range.breaksAt.line, range.breaksAt.column) : end;
    if (breaks) owed = { at: Math.max(at, owed?.at ?? 0), breaks: (owed?.breaks ?? '') + breaks };
  }
  copyUpTo(text.length);
  return result;
}
