import type { Value } from '../../model/value.ts';

/** What stands in a real value for one unknown part. Undefined where the text around it does not tell. */
export type Filling = readonly [label: string, text: string | undefined];

/** Undefined where `text` cannot be this value. Otherwise what each of its unknown parts is. */
export function matchValue(value: Value, text: string): Filling[] | undefined {
  if (typeof value === 'string') return value === text ? [] : undefined;
  // The known texts, with the labels of the unknown parts between each two of them.
  const known = [''];
  const gaps: string[][] = [];
  for (const part of value) {
    if (typeof part === 'string') known[gaps.length] += part;
    else if (gaps.length > 0 && known.at(-1) === '') gaps.at(-1)?.push(part.unknown);
    else {
      gaps.push([part.unknown]);
      known.push('');
    }
  }
  const [head = '', tail = ''] = [known[0], known.at(-1)];
  if (gaps.length === 0) return head === text ? [] : undefined;
  if (head.length + tail.length > text.length || !text.startsWith(head) || !text.endsWith(tail)) return undefined;

  const middle = text.slice(head.length, text.length - tail.length);
  const inner = known.slice(1, -1);
  const earliest: number[] = [];
  let from = 0;
  for (const piece of inner) {
    const found = middle.indexOf(piece, from);
    if (found < 0) return undefined;
    earliest.push(found);
    from = found + piece.length;
  }
  // A piece has one possible place only where searching from the right finds the same.
  const isFixed: boolean[] = [];
  let until = middle.length;
  for (const [index, piece] of [...inner.entries()].reverse()) {
    until = middle.lastIndexOf(piece, until - piece.length);
    isFixed[index] = until === earliest[index];
  }
  return gaps.flatMap((labels, index) => {
    const start = index === 0 ? 0 : (earliest[index - 1] ?? 0) + (inner[index - 1]?.length ?? 0);
    const isClear = labels.length === 1 && isFixed[index - 1] !== false && isFixed[index] !== false;
    return labels.map((label): Filling => [label, isClear ? middle.slice(start, earliest[index]) : undefined]);
  });
}
