import { isNull, type Node, type Past, textAt } from './node.ts';

/** A place in an object: what stands there now, and all that stood there before, newest first. */
export interface Traced {
  readonly node?: Node;
  readonly past: readonly Past[];
}

const NO_PAST: readonly Past[] = [];

function displacedBy(node: Node | undefined): readonly Past[] {
  if (!node?.replaces) return NO_PAST;
  const chain: Past[] = [];
  for (let past: Past | undefined = node.replaces; past; past = past.node.replaces) chain.push(past);
  return chain;
}

/** A loss, followed by all that the lost node had displaced in its time. */
const withAncestors = (past: Past): Past[] => [past, ...displacedBy(past.node)];

export const trace = (node: Node | undefined): Traced => ({ node, past: displacedBy(node) });

const hasLosses = ({ node, past }: Traced): boolean =>
  past.length > 0 || (node !== undefined && node.type !== 'scalar' && node.lost !== undefined);

/** Steps down one level. A child of a node that was lost is lost with it, for the same reason. */
function descend(
  place: Traced,
  childOf: (node: Node) => Node | undefined,
  isLostChild: (past: Past) => boolean,
): Traced {
  const child = place.node && childOf(place.node);
  if (!hasLosses(place)) return { node: isNull(child) ? undefined : child, past: displacedBy(child) };
  const lostFrom = (parent: Node | undefined): readonly Past[] =>
    parent && parent.type !== 'scalar' && parent.lost
      ? parent.lost.filter(isLostChild).reverse().flatMap(withAncestors)
      : NO_PAST;
  const past = [...displacedBy(child), ...lostFrom(place.node)];
  for (const earlier of place.past) {
    const earlierChild = childOf(earlier.node);
    if (earlierChild) past.push(...withAncestors({ ...earlier, node: earlierChild }));
    past.push(...lostFrom(earlier.node));
  }
  return { node: isNull(child) ? undefined : child, past };
}

/** Follows keys of maps. */
export function into(place: Traced, ...path: readonly string[]): Traced {
  return path.reduce(
    (parent, key) =>
      descend(
        parent,
        (node) => (node.type === 'map' ? node.entries.get(key) : undefined),
        (past) => past.key === key,
      ),
    place,
  );
}

/** Follows a list to its item of a name, such as one container. */
export function intoNamed(place: Traced, name: string): Traced {
  const hasName = (node: Node): boolean => textAt(node, 'name') === name;
  return descend(
    place,
    (node) => (node.type === 'list' ? node.items.find(hasName) : undefined),
    (past) => hasName(past.node),
  );
}

/**
 * Every child that the map or list at a place once had and has no longer, newest first.
 * Those of a map have their `key`. What a present child `replaces` is not included.
 */
export function formerChildren(place: Traced): Past[] {
  if (!hasLosses(place)) return [];
  const { node, past } = place;
  const lostFrom = (parent: Node | undefined): Past[] =>
    parent && parent.type !== 'scalar' ? (parent.lost ?? []).toReversed() : [];
  const former = lostFrom(node);
  for (const earlier of past) {
    if (earlier.node.type === 'list') {
      for (const item of earlier.node.items.toReversed()) former.push({ ...earlier, node: item });
    } else if (earlier.node.type === 'map') {
      for (const [key, child] of earlier.node.entries) former.push({ ...earlier, node: child, key });
    }
    for (const lost of lostFrom(earlier.node)) former.push(lost);
  }
  return former.flatMap((child) => withAncestors(child).map((each) => ({ ...each, key: child.key })));
}
