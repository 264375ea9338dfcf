/** Deep equality of plain data and Maps. What a build left untouched is the same object, and ends the descent at once. */
export function isSame(first: unknown, second: unknown): boolean {
  const seen = new Map<object, object>();
  const pending: [unknown, unknown][] = [[first, second]];
  for (let pair = pending.pop(); pair; pair = pending.pop()) {
    const [a, b] = pair;
    if (Object.is(a, b)) continue;
    if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return false;
    if (seen.get(a) === b) continue;
    seen.set(a, b);
    const [left = [], right = []] = [a, b].map((each): [unknown, unknown][] =>
      each instanceof Map ? [...each] : Object.entries(each),
    );
    if (left.length !== right.length || left.some(([key], index) => key !== right[index]?.[0])) return false;
    for (const [index, [, value]] of left.entries())
      if (value !== right[index]?.[1]) pending.push([value, right[index]?.[1]]);
  }
  return true;
}
