import { type ListNode, type MapNode, mapAt, type Node, type Past, type Scalar, type Writer } from './node.ts';
import type { Span } from './origin.ts';
import { type Value, valueText } from './value.ts';

const NOWHERE: Span = { start: 0, end: 0 };

/** A string node. `from` is the text that decided it, if any did. */
export function stringNode(value: Value, from: Span = NOWHERE): Scalar {
  const text = valueText(value);
  const { source, start, end, keyStart } = from;
  return typeof value === 'string'
    ? { type: 'scalar', source, start, end, keyStart, value: text, text, style: 'double' }
    : { type: 'scalar', source, start, end, keyStart, value: text, text, style: 'double', parts: value };
}

export function plainNode(value: number | boolean | null, { source, start, end, keyStart }: Span = NOWHERE): Scalar {
  return { type: 'scalar', source, start, end, keyStart, value, text: String(value), style: 'plain' };
}

/** The key of a map's entry as a string node, at the place where it is written. */
export function keyNode(key: string, { source, start, keyStart = start }: Span, style: Scalar['style']): Scalar {
  return { type: 'scalar', source, start: keyStart, end: keyStart + key.length, value: key, text: key, style };
}

export function listNode(items: readonly Node[], { source, start, end, keyStart }: Span = NOWHERE): ListNode {
  return { type: 'list', source, start, end, keyStart, items };
}

export function mapNode(entries: Iterable<readonly [string, Node]>, from: Span = NOWHERE): MapNode {
  const { source, start, end, keyStart } = from;
  return { type: 'map', source, start, end, keyStart, entries: new Map(entries) };
}

export type Field = Node | string | number | boolean | undefined;

/** A map from fields with fixed names. Plain values become nodes at `from`, and undefined ones are left out. */
export function objectNode(fields: Readonly<Record<string, Field>>, from: Span = NOWHERE): MapNode {
  const entries: [string, Node][] = [];
  for (const [key, field] of Object.entries(fields)) {
    if (typeof field === 'object') entries.push([key, field]);
    else if (typeof field === 'string') entries.push([key, stringNode(field, from)]);
    else if (field !== undefined) entries.push([key, plainNode(field, from)]);
  }
  return mapNode(entries, from);
}

/** A copy with the node at `path` set, or deleted where `child` is undefined. Missing maps on the way are made. */
export function withEntry(map: MapNode, path: string | readonly string[], child: Node | undefined): MapNode {
  const [key = '', ...rest] = typeof path === 'string' ? [path] : path;
  const entries = new Map(map.entries);
  if (rest.length > 0) entries.set(key, withEntry(mapAt(map, key) ?? mapNode([]), rest, child));
  else if (child) entries.set(key, child);
  else entries.delete(key);
  return { ...map, entries };
}

/** A copy that also remembers `lost`, so that the table can show what became of it. */
export function withLost<N extends MapNode | ListNode>(node: N, lost: readonly Past[]): N {
  return lost.length === 0 ? node : { ...node, lost: [...(node.lost ?? []), ...lost] };
}

/** A deep copy in which every node is credited to `writer`. */
export function writtenBy<N extends Node>(node: N, writer: Writer): N {
  // V8 is slow to add a field after a spread, so it comes first and is then set again.
  const own = Object.assign({ writer, ...node }, { writer });
  if (node.type === 'list') return Object.assign(own, { items: node.items.map((item) => writtenBy(item, writer)) });
  if (node.type === 'scalar') return own;
  const entries = new Map<string, Node>();
  node.entries.forEach((child, key) => void entries.set(key, writtenBy(child, writer)));
  return Object.assign(own, { entries });
}
