import { stringNode } from '../../../model/build.ts';
import { type MapNode, type Node, type Scalar, textAt } from '../../../model/node.ts';
import { formatFloat } from '../../../template/go/numbers.ts';

/** A name made fit for DNS. */
export const normalizedName = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[^-a-z0-9.]/gu, '-')
    .slice(0, 253)
    .replace(/^[-.]+|[-.]+$/g, '');

/** Go's `%v` for what JSON has read, whose numbers are all floats. */
function printed(scalar: Scalar): Scalar {
  const { value } = scalar;
  if (typeof value === 'string') return scalar;
  const text = typeof value === 'number' ? formatFloat(value) : String(value ?? '<nil>');
  return { ...scalar, ...stringNode(text, scalar) };
}

/** The leaves of a node as text, by dotted names in which a list item has its index. */
export function* flattened(node: Node, prefix = ''): Generator<[string, Scalar]> {
  if (node.type === 'scalar') return yield [prefix, printed(node)];
  for (const [key, child] of node.type === 'map' ? node.entries : node.items.entries())
    yield* flattened(child, prefix ? `${prefix}.${key}` : String(key));
}

/** `strong` over `weak`, with maps merged. As in mergo, an empty string or a null of `strong` counts unless `fills`. */
export function merged(weak: MapNode, strong: MapNode, fills = false): MapNode {
  const entries = new Map(weak.entries);
  for (const [key, child] of strong.entries) {
    const below = entries.get(key);
    if (child.type === 'map' && below?.type === 'map') entries.set(key, merged(below, child, fills));
    else if (
      !fills ||
      !below ||
      (child.type === 'list' ? child.items.length > 0 : child.type === 'map' || textAt(child))
    )
      entries.set(key, child);
  }
  return { ...strong, entries };
}
