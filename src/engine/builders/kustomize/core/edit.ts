import { LIMITS } from '../../../limits.ts';
import { withLost } from '../../../model/build.ts';
import { at, type ListNode, type Loss, type MapNode, type Node, type Past } from '../../../model/node.ts';
import type { Span } from '../../../model/origin.ts';
import { refuse, type Step } from './run.ts';

/** Maps the children of a node. Where none changes, the result is the node itself. */
export function mapChildren<N extends Node>(node: N, change: (child: Node, key: string | number) => Node): N {
  if (node.type === 'scalar') return node;
  if (node.type === 'list') {
    const items = node.items.map(change);
    return items.every((item, index) => item === node.items[index]) ? node : { ...node, items };
  }
  let entries: Map<string, Node> | undefined;
  for (const [key, child] of node.entries) {
    const changed = change(child, key);
    if (changed === child) continue;
    entries ??= new Map(node.entries);
    entries.set(key, changed);
  }
  return entries ? { ...node, entries } : node;
}

export function checkDepth({ run }: Step, depth: number): void {
  if (depth > LIMITS.nesting) refuse(run.at, 'nesting', 'levels in one object');
}

/** A deep copy that is the step's own: credited to it, and without the history of the place that it came from. */
export function credited<N extends Node>(step: Step, node: N, depth = 0, secret?: boolean): N {
  step.run.spend(node.type === 'scalar' ? 20 + (node.text.length >> 3) : 30);
  checkDepth(step, depth);
  const copy = mapChildren(node, (child) => credited(step, child, depth + 1, secret));
  const clean = { ...copy, writer: step.writer, replaces: undefined, lost: undefined, share: undefined };
  return secret && node.type === 'scalar' ? { ...clean, secret } : clean;
}

/** What a step did to a node: `deed` finishes the sentence that begins with the step's name. */
export const pastOf = (step: Step, node: Node, loss: Loss, deed: string, cause?: Span, key?: string): Past => ({
  node,
  loss,
  reason: `${step.who} ${deed}.`,
  cause,
  key,
});

/** `next` in the place of `old`, which it remembers. */
export function displacing<N extends Node>(step: Step, old: Node, next: N, cause: Span, deed?: string): N {
  const isValue = old.type === 'scalar';
  const done = deed ?? (isValue ? 'sets another value' : `replaces the whole ${old.type}`);
  return { ...next, replaces: pastOf(step, old, isValue ? 'shadowed' : 'removed', done, cause) };
}

/** The text by which a step wrote a node or anything in it. */
function causeWithin(step: Step, node: Node): Span | undefined {
  if (node.writer === step.writer) return node.replaces?.cause ?? node;
  if (node.type !== 'map') return undefined;
  return [...node.entries.values()].map((child) => causeWithin(step, child)).find(Boolean);
}

const forgetting = (node: Node): Node => ({ ...mapChildren(node, forgetting), replaces: undefined });

/** A map with other entries. A `valueFrom` is one value however many of its fields change, so it remembers for them. */
export function withEntries(step: Step, map: MapNode, entries: Map<string, Node>, lost: readonly Past[] = []): MapNode {
  step.run.spend((entries.size + (map.lost?.length ?? 0)) >> 2);
  const [old, next] = [at(map, 'valueFrom'), entries.get('valueFrom')];
  const cause = old && next && next !== old && next.writer !== step.writer && causeWithin(step, next);
  if (cause) {
    const replaces = pastOf(step, old, 'shadowed', 'changes the reference', cause);
    entries.set('valueFrom', { ...forgetting(next), writer: step.writer, replaces });
  }
  return withLost({ ...map, entries }, lost);
}

export const withChild = (step: Step, map: MapNode, key: string, child: Node): MapNode =>
  map.entries.get(key) === child ? map : withEntries(step, map, new Map(map.entries).set(key, child));

export function withItems(list: ListNode, items: readonly Node[], lost: readonly Past[] = []): ListNode {
  const isSame = items.length === list.items.length && items.every((item, index) => item === list.items[index]);
  return withLost(isSame ? list : { ...list, items }, lost);
}
