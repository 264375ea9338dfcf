import { plainNode } from '../../../model/build.ts';
import { derived } from '../../../model/caches.ts';
import { type ListNode, type MapNode, type Node, type Past, toJson } from '../../../model/node.ts';
import { timestamp } from '../core/dialect.ts';
import {
  checkDepth,
  credited,
  displacing,
  mapChildren,
  pastOf,
  withChild,
  withEntries,
  withItems,
} from '../core/edit.ts';
import { goJson } from '../core/hash.ts';
import { kustomizeReleases } from '../core/releases.ts';
import { rawAt } from '../core/resources.ts';
import { fail, failAsAbsent, type Step } from '../core/run.ts';
import { type BuiltScalar, checkTypes, looksTyped } from '../core/scalars.ts';
import { replacedWhole } from './patch-traps.ts';

const replacesFromEnd = kustomizeReleases.change('4.4.1', 'replace in a JSON patch takes a negative index.');

const NEEDS_QUOTES =
  /^$|^[\s#,[\]{}&*!|>'"%@`]|^[-?]( |$)|^(---|\.\.\.)|:( |$)| #|\s$|[\n\t]|^[-+]?\d[\d_]*(:[0-5]?\d)+$/;

const withRestyledChildren = derived((node: Node): Node => mapChildren(node, restyled));

/** A JSON patch takes the object through JSON and back: only strings that need quotes have them, and no node is shared. */
export function restyled<N extends Node>(node: N): N {
  if (node.type !== 'scalar') return withRestyledChildren(node) as N;
  const { value, style, tag, share }: BuiltScalar = node;
  const text = String(value);
  const isQuoted =
    typeof value === 'string' && (NEEDS_QUOTES.test(text) || looksTyped(text) || Boolean(timestamp(text)));
  if (text === node.text && isQuoted === (style !== 'plain') && !tag && !share) return node;
  return { ...node, text, style: isQuoted ? 'double' : 'plain', tag: undefined, share: undefined };
}

/** One operation of a JSON patch. */
class Operation {
  readonly #step: Step;
  readonly #node: Node;

  constructor(step: Step, node: Node) {
    this.#step = step;
    this.#node = node;
  }

  apply(object: MapNode): Node {
    const op = rawAt(this.#node, 'op');
    const path = this.#pointer('path');
    const written = this.#node.type === 'map' ? this.#node.entries.get('value') : undefined;
    const value = written ?? plainNode(null, this.#node);
    const own = (node: Node): Node => credited(this.#step, node, path.length);
    if (op === 'replace' && path.length === 0) return displacing(this.#step, object, own(value), this.#node);
    if (op === 'add' || op === 'replace') return this.#put(object, path, own(value), op === 'add');
    if (op === 'remove') return this.#remove(object, path, true);
    if (op === 'test') {
      if (goJson(toJson(this.#get(object, path))) === goJson(toJson(value))) return object;
      failAsAbsent(this.#node, `The test of ${rawAt(this.#node, 'path')} is false.`);
    }
    if (op !== 'move' && op !== 'copy') fail(this.#node, 'op is add, remove, replace, move, copy or test.');
    const from = this.#pointer('from');
    const taken = this.#get(object, from);
    if (op === 'copy') return this.#put(object, path, own(taken), true);
    const isReorder = from.slice(0, -1).join('/') === path.slice(0, -1).join('/') && /^-?\d*$/.test(path.at(-1) ?? '');
    return this.#put(this.#remove(object, from, !isReorder), path, isReorder ? taken : own(taken), true);
  }

  #pointer(field: 'path' | 'from'): string[] {
    const steps = rawAt(this.#node, field).split('/').slice(1);
    checkDepth(this.#step, steps.length);
    return steps.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  }

  #absent(key: string | undefined): never {
    const remedy = key === 'env' || key === 'envFrom' ? `Add ${key} as a list first.` : undefined;
    const what = /^-?\d+$/.test(key ?? '') ? `item ${key}` : (key ?? 'such field');
    return failAsAbsent(
      this.#node,
      `The object has no ${what} for ${rawAt(this.#node, 'op')} ${rawAt(this.#node, 'path')}.`,
      { remedy },
    );
  }

  #index(key: string, length: number): number {
    const index = /^[-+]?\d+$/.test(key) ? Number(key) : Number.NaN;
    return index >= -length && index < length ? (index + length) % length : this.#absent(key);
  }

  /** Edits the map or list that holds the end of a path. */
  #inParent(node: Node, path: readonly string[], edit: (parent: MapNode | ListNode, key: string) => Node): Node {
    const [key, ...rest] = path;
    if (node.type === 'scalar' || key === undefined) return this.#absent(key);
    if (rest.length === 0) return edit(node, key);
    if (node.type === 'map') {
      return withChild(this.#step, node, key, this.#inParent(node.entries.get(key) ?? this.#absent(key), rest, edit));
    }
    const index = this.#index(key, node.items.length);
    return this.#withItem(node, index, this.#inParent(node.items[index] as Node, rest, edit));
  }

  #loss(node: Node, deed: string, key?: string): Past {
    return pastOf(this.#step, node, 'removed', deed, this.#node, key);
  }

  #withItem(list: ListNode, index: number, item: Node): Node {
    this.#step.run.spend(list.items.length >> 4);
    return withItems(list, list.items.with(index, item));
  }

  #get(object: Node, path: readonly string[]): Node {
    let found: Node | undefined = object;
    if (path.length === 0) return object;
    this.#inParent(object, path, (parent, key) => {
      found = parent.type === 'map' ? parent.entries.get(key) : parent.items[this.#index(key, parent.items.length)];
      return parent;
    });
    return found ?? plainNode(null, this.#node);
  }

  #put(object: Node, path: readonly string[], value: Node, isAdd: boolean): Node {
    const step = this.#step;
    const over = (old: Node | undefined, key: string): Node => {
      if (!old) return value;
      if (isAdd && old.type === 'list') return replacedWhole(step, old, value, key, this.#node, 'json-add');
      if (path.at(-2) !== 'env') return displacing(step, old, value, this.#node);
      return { ...value, replaces: pastOf(step, old, 'shadowed', 'replaces this entry', this.#node) };
    };
    if (!isAdd && /^-\d/.test(path.at(-1) ?? '') && !replacesFromEnd.in(step.run.settings)) {
      fail(this.#node, `Before ${replacesFromEnd.from} replace takes no negative index.`);
    }
    return this.#inParent(object, path, (parent, key) => {
      if (parent.type === 'map') return withChild(step, parent, key, over(parent.entries.get(key), key));
      const { items } = parent;
      step.run.spend((items.length + (parent.lost?.length ?? 0)) >> 4);
      if (isAdd)
        return withItems(parent, items.toSpliced(this.#index(key === '-' ? '-1' : key, items.length + 1), 0, value));
      const index = this.#index(key, items.length);
      const old = items[index] as Node;
      if (rawAt(old, 'name') === rawAt(value, 'name')) return this.#withItem(parent, index, over(old, key));
      return withItems(parent, items.with(index, value), [
        this.#loss(old, 'puts an entry of another name in its place'),
      ]);
    });
  }

  #remove(object: Node, path: readonly string[], isLoss: boolean): Node {
    return this.#inParent(object, path, (parent, key) => {
      if (parent.type === 'list') {
        const index = this.#index(key, parent.items.length);
        this.#step.run.spend((parent.items.length + (parent.lost?.length ?? 0)) >> 4);
        const lost = isLoss ? [this.#loss(parent.items[index] as Node, 'removes this entry')] : [];
        return withItems(parent, parent.items.toSpliced(index, 1), lost);
      }
      const old = parent.entries.get(key) ?? this.#absent(key);
      const entries = new Map(parent.entries);
      entries.delete(key);
      return withEntries(this.#step, parent, entries, [this.#loss(old, `removes ${key}`, key)]);
    });
  }
}

/** RFC 6902 as kustomize has it: `replace` adds an absent key, and a negative index counts from the end. */
export function applyJsonPatch(step: Step, object: MapNode, operations: readonly Node[]): MapNode {
  if (step.run.mayClash) checkTypes(object);
  let patched = object;
  for (const node of operations) {
    step.run.spend(10);
    const result = new Operation(step, node).apply(patched);
    if (result.type !== 'map') fail(node, 'This leaves no object.');
    patched = result;
  }
  return restyled(patched);
}
