import { isNull, type MapNode, type Node, type Past } from '../../../model/node.ts';

const isSameText = (a: Node, b: Node): boolean =>
  a.source === b.source && a.start === b.start && a.writer === b.writer && a.type === b.type;

function pastOf(weak: Node, strong: Node): Past {
  const by = strong.writer?.title ?? 'a later layer';
  const isList = weak.type === 'list' && strong.type === 'list';
  const reason = isNull(strong)
    ? `The null in ${by} takes it away.`
    : isList
      ? `The list in ${by} replaces this one whole: Helm merges maps, but never lists.`
      : `It is overridden by ${by}: of Helm’s values, the later layer wins.`;
  return { node: weak, loss: isNull(strong) || weak.type !== 'scalar' ? 'removed' : 'shadowed', reason, cause: strong };
}

/** All that a node has displaced, newest first. */
export function pastsOf(node: Node): Past[] {
  const pasts: Past[] = [];
  for (let past = node.replaces; past; past = past.node.replaces) pasts.push(past);
  return pasts;
}

/** `strong`, which also remembers that it beat `weak`, behind all that it has beaten already. */
export function overriding<N extends Node>(strong: N, weak: Node | undefined): N {
  if (!weak || weak === strong) return strong;
  const known = pastsOf(strong);
  // Helm lays a subchart's defaults and the globals under the same values more than once.
  const isNew = ({ node }: Past): boolean =>
    !isNull(node) && !isSameText(node, strong) && !known.some((past) => isSameText(past.node, node));
  const added = [pastOf(weak, strong), ...pastsOf(weak)].filter(isNew);
  if (added.length === 0) return strong;
  const replaces = [...known, ...added].reduceRight<Past | undefined>(
    (older, past) => ({ ...past, node: past.node.replaces === older ? past.node : { ...past.node, replaces: older } }),
    undefined,
  );
  return { ...strong, replaces };
}

/** Lays one layer of a user's values over another: maps merge, and all else, a list or a null too, is replaced whole. */
export function mergeValues(weak: MapNode, strong: MapNode): MapNode {
  if (weak.entries.size === 0 && !weak.replaces) return strong;
  const entries = new Map(weak.entries);
  for (const [key, child] of strong.entries) {
    const below = entries.get(key);
    const areMaps = child.type === 'map' && below?.type === 'map';
    entries.set(key, areMaps ? mergeValues(below, child) : overriding(child, below));
  }
  return { ...strong, entries, replaces: strong.replaces ?? weak.replaces };
}
