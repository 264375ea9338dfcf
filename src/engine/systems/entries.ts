import { listNode, objectNode, stringNode, withEntry, withLost, writtenBy } from '../model/build.ts';
import type { EnvEntry } from '../model/env-entry.ts';
import { listAt, type MapNode, type Node, type Past, type Scalar, textAt, type Writer } from '../model/node.ts';
import type { Span } from '../model/origin.ts';
import type { Value } from '../model/value.ts';

/** Columns of systems stand to the right of those that a kustomize build makes. */
export const FIRST_RANK = 1_000_000;

export const nameOf = (entry: Node): string => textAt(entry, 'name') ?? '';

const isScalar = (value: Value | Scalar): value is Scalar => typeof value === 'object' && 'type' in value;

export const asScalar = (value: Value | Scalar, from?: Span): Scalar =>
  isScalar(value) ? value : stringNode(value, from);

/** An `env` entry. A scalar keeps its origin. */
export const literal = (name: string, value: Value | Scalar, from?: Span): EnvEntry =>
  objectNode({ name, value: asScalar(value, from) });

export const fieldEntry = (name: string, fieldPath: string): EnvEntry =>
  objectNode({ name, valueFrom: objectNode({ fieldRef: objectNode({ fieldPath }) }) });

/** `from` is the text to blame if the Secret is missing. */
export const secretEntry = (name: string, secret: string, key: string, from?: Span): EnvEntry =>
  objectNode({ name, valueFrom: objectNode({ secretKeyRef: objectNode({ name: secret, key }, from) }) });

/** Puts an entry in a writer's column. `label` is its source in words, unless it has one already. */
export const credited = (entry: EnvEntry, writer: Writer, label: string): EnvEntry => ({
  label,
  ...writtenBy(entry, writer),
});

export const ignored = (node: Node, reason: string, cause?: Span): Past => ({ node, loss: 'ignored', reason, cause });

/** `entry` in the place of `earlier`, which stays visible as shadowed. */
export const replacing = (entry: EnvEntry, earlier: Node, reason: string): EnvEntry => ({
  ...entry,
  replaces: { node: earlier, loss: 'shadowed', reason, cause: entry },
});

/** A container with other items in one of its lists. The list keeps its place in the file, and its history. */
export function withItems(
  container: MapNode,
  key: string,
  items: readonly Node[],
  lost: readonly Past[] = [],
): MapNode {
  return withEntry(container, key, withLost({ ...(listAt(container, key) ?? listNode([])), items }, lost));
}
