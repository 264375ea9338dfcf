import type { Caches } from '../../../model/caches.ts';
import type { Manifest } from '../../../model/manifest.ts';
import type { Node } from '../../../model/node.ts';

/** Deep equality of plain data and Maps. What a build left untouched is the same object, and ends the descent at once. */
function isSame(first: unknown, second: unknown): boolean {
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

/** A base's object is built once for each overlay and each time that one includes it. */
const MOST_KEPT = 8;

/**
 * An earlier manifest wherever this build made an equal one, history included. `first` is the node that it began as.
 * Later stages cache by identity, so an edit then costs them only the objects that it changed.
 */
export function reused(first: Node, id: string, manifest: Manifest, caches: Caches): Manifest {
  return caches.recent<{ id: string; manifest: Manifest }>(reused, first, MOST_KEPT).get(
    (earlier) => earlier.id === id && isSame(earlier.manifest, manifest),
    () => ({ id, manifest }),
  ).manifest;
}
