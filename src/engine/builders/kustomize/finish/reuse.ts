import type { Caches } from '../../../model/caches.ts';
import { isSame } from '../../../model/is-same.ts';
import type { Manifest } from '../../../model/manifest.ts';
import type { Node } from '../../../model/node.ts';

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
