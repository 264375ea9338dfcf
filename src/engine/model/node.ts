import type { Derivation } from './derivation.ts';
import type { Span } from './origin.ts';
import { partsOf, type Value } from './value.ts';

/** Who put a node there, if not the object's own file: a patch, an overlay, an operator. Each is a table column. */
export interface Writer {
  /** Unique among the writers of one container. */
  readonly id: string;
  /** The candidate's `layer`. Without it the kubelet's own name is used: `env` or `envFrom`. */
  readonly layer?: string;
  /** The column's heading and second line. */
  readonly title: string;
  readonly detail?: string;
  /** Orders the columns of one kubelet layer, weakest first. The object's own text has rank 0. */
  readonly rank: number;
  /** A sentence on why this writer's values win where they do. */
  readonly wins?: string;
}

/** How a node came to have no effect: a later value took its place, it was taken out, or it was never applied. */
export type Loss = 'shadowed' | 'removed' | 'ignored';

/** A node that used to stand somewhere, or that someone tried to put there. */
export interface Past {
  readonly node: Node;
  readonly loss: Loss;
  /** A sentence for the user. */
  readonly reason: string;
  /** The text that is to blame, such as the patch's line. */
  readonly cause?: Span;
  /** The key that it had, for a node that left a map. */
  readonly key?: string;
}

/** The object that holds a candidate's value. */
export interface Holder {
  readonly kind: 'ConfigMap' | 'Secret' | 'Service';
  readonly namespace: string;
  readonly name: string;
  readonly key?: string;
}

interface NodeBase extends Span {
  readonly writer?: Writer;
  /** What this node displaced whole. A merged or edited copy keeps the `replaces` of its original instead. */
  readonly replaces?: Past;
  /** Set on a node that was read from a template's output. */
  readonly derivation?: Derivation;
}

export type ScalarValue = string | number | boolean | null;

export interface Scalar extends NodeBase {
  readonly type: 'scalar';
  /** Typed by the rules of the program that read it. */
  readonly value: ScalarValue;
  /** The text before typing, without quotes and escapes: `0x1F` where `value` is 31. */
  readonly text: string;
  readonly style: 'plain' | 'single' | 'double' | 'block';
  /** The value where part of it is unknown. `value` then holds what `manifests` shows. */
  readonly parts?: Value;
  /** True for text that was copied out of a Secret. */
  readonly secret?: boolean;
  /** What is not known and may put another value here. It marks each row that this value has a part in. */
  readonly mayBeOverriddenBy?: readonly string[];
}

export interface MapNode extends NodeBase {
  readonly type: 'map';
  readonly entries: ReadonlyMap<string, Node>;
  /** Entries that are gone or never arrived; each has its `key`. */
  readonly lost?: readonly Past[];
}

export interface ListNode extends NodeBase {
  readonly type: 'list';
  readonly items: readonly Node[];
  /** Items that are gone or never arrived. */
  readonly lost?: readonly Past[];
}

/** A YAML or JSON value that remembers where it came from. Nodes are never changed; a stage makes edited copies. */
export type Node = Scalar | MapNode | ListNode;

const NO_ITEMS: readonly Node[] = [];
const NO_ENTRIES: ReadonlyMap<string, Node> = new Map();

export const isNull = (node: Node | undefined): boolean => node?.type === 'scalar' && node.value === null;

type Path = readonly string[];

function follow(node: Node | undefined, path: Path): Node | undefined {
  let current = node;
  for (let step = 0; step < path.length; step += 1) {
    if (current?.type !== 'map') return undefined;
    current = current.entries.get(path[step] as string);
  }
  return current?.type === 'scalar' && current.value === null ? undefined : current;
}

/** The node at a path of keys. As in Kubernetes, a null counts as absent. */
export const at = (node: Node | undefined, ...path: Path): Node | undefined => follow(node, path);

export function mapAt(node: Node | undefined, ...path: Path): MapNode | undefined {
  const found = follow(node, path);
  return found?.type === 'map' ? found : undefined;
}

export function listAt(node: Node | undefined, ...path: Path): ListNode | undefined {
  const found = follow(node, path);
  return found?.type === 'list' ? found : undefined;
}

export function scalarAt(node: Node | undefined, ...path: Path): Scalar | undefined {
  const found = follow(node, path);
  return found?.type === 'scalar' ? found : undefined;
}

/** A scalar's text. A number or boolean gives the text as written, which is what quoting it would give. */
export function textAt(node: Node | undefined, ...path: Path): string | undefined {
  const found = follow(node, path);
  return found?.type === 'scalar' ? textOf(found) : undefined;
}

export function booleanAt(node: Node | undefined, ...path: Path): boolean | undefined {
  const found = follow(node, path);
  return found?.type === 'scalar' && typeof found.value === 'boolean' ? found.value : undefined;
}

export function numberAt(node: Node | undefined, ...path: Path): number | undefined {
  const found = follow(node, path);
  return found?.type === 'scalar' && typeof found.value === 'number' ? found.value : undefined;
}

export function itemsAt(node: Node | undefined, ...path: Path): readonly Node[] {
  const found = follow(node, path);
  return found?.type === 'list' ? found.items : NO_ITEMS;
}

/** The items of a list that are maps. */
export function mapsAt(node: Node | undefined, ...path: Path): MapNode[] {
  const found = follow(node, path);
  return found?.type === 'list' ? found.items.filter((item) => item.type === 'map') : [];
}

export function entriesAt(node: Node | undefined, ...path: Path): ReadonlyMap<string, Node> {
  const found = follow(node, path);
  return found?.type === 'map' ? found.entries : NO_ENTRIES;
}

export function textOf(scalar: Scalar): string {
  if (typeof scalar.value === 'string') return scalar.value;
  return scalar.value === null ? '' : scalar.text;
}

/** A scalar's text with its unknown parts. */
export const contentOf = (scalar: Scalar): Value => scalar.parts ?? textOf(scalar);

/** The labels of the unknown parts in a node and below it. */
export function unknownsIn(node: Node): string[] {
  if (node.type !== 'scalar')
    return [...(node.type === 'list' ? node.items : node.entries.values())].flatMap(unknownsIn);
  return node.parts ? partsOf(node.parts).flatMap((part) => (typeof part === 'string' ? [] : part.unknown)) : [];
}

export type Json = ScalarValue | Json[] | { [key: string]: Json };

export function toJson(node: Node): Json {
  if (node.type === 'scalar') return node.value;
  if (node.type === 'list') return node.items.map(toJson);
  // fromEntries defines its keys, so `__proto__` stays an ordinary one.
  return Object.fromEntries(Array.from(node.entries, ([key, child]) => [key, toJson(child)]));
}
