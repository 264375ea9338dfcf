import type { Origin } from '../model/origin.ts';

const startsBefore = (a: Origin, line: number, column: number): boolean =>
  a.line < line || (a.line === line && a.column < column);

export const overlaps = (a: Origin, b: Origin): boolean =>
  startsBefore(a, b.endLine, b.endColumn) && startsBefore(b, a.endLine, a.endColumn);

export const byPlace = (a: Origin, b: Origin): number => a.line - b.line || a.column - b.column;

export const wholeLines = (origin: Origin): Origin => ({ ...origin, column: 1, endColumn: Number.MAX_SAFE_INTEGER });

const NONE: readonly never[] = [];
/** Ranges hardly overlap one another, so none that reaches a place begins more than this many before it. */
const LOOK_BACK = 3;

/** Those of a file's ranges, which are in the order of its text, that overlap a place. */
export function rangesAt<Range extends Origin>(sorted: readonly Range[] | undefined, place: Origin): readonly Range[] {
  if (!sorted) return NONE;
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (startsBefore(sorted[middle] as Range, place.line, place.column)) low = middle + 1;
    else high = middle;
  }
  let found: Range[] | undefined;
  for (let at = Math.max(0, low - LOOK_BACK); at < sorted.length; at += 1) {
    const range = sorted[at] as Range;
    if (!startsBefore(range, place.endLine, place.endColumn)) break;
    if (!overlaps(range, place)) continue;
    found ??= [];
    found.push(range);
  }
  return found ?? NONE;
}

export function byFile<Range extends Origin>(ranges: Iterable<Range>): Map<string, Range[]> {
  const groups = new Map<string, Range[]>();
  for (const range of ranges) if (!groups.get(range.file)?.push(range)) groups.set(range.file, [range]);
  for (const group of groups.values()) group.sort(byPlace);
  return groups;
}
