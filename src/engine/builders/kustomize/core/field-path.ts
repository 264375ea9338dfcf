import { listNode, mapNode } from '../../../model/build.ts';
import { isNull, type ListNode, type Node, type Scalar } from '../../../model/node.ts';
import type { Span } from '../../../model/origin.ts';
import { checkDepth, mapChildren, withChild, withItems } from './edit.ts';
import { splitPath } from './field-specs.ts';
import { searcher } from './regex.ts';
import { rawAt } from './resources.ts';
import { fail, failAsAbsent, type Step } from './run.ts';
import { freshString, typed } from './scalars.ts';

/** Splits at dots, but not inside brackets. `[a.b]` is a key with a dot in it. */
export function splitFieldPath(path: string): string[] {
  const steps: string[] = [];
  let open: string[] | undefined;
  for (const step of splitPath(path, '.')) {
    if (open) open.push(step);
    else if (step.startsWith('[') && !step.endsWith(']')) open = [step];
    else steps.push(step);
    if (open && step.endsWith(']')) {
      const joined = open.join('.');
      steps.push(joined.includes('=') ? joined : joined.slice(1, -1));
      open = undefined;
    }
  }
  return open ? [...steps, open.join('.')] : steps;
}

const isIndex = (step: string): boolean => /^\d+$/.test(step);

/** The field and the value of `[name=X]`. */
export function filterOf(step: string, at: Span): [field: string, value: string] | undefined {
  if (!step.startsWith('[') || !step.endsWith(']')) return undefined;
  const equals = step.indexOf('=');
  if (equals < 0) fail(at, `${step} needs the form [field=value].`);
  return [step.slice(1, equals), step.slice(equals + 1, -1)];
}

/** The first exact match of a path, as the source of a replacement or a var is found. */
export function lookUp(object: Node, steps: readonly string[], at: Span): Node | undefined {
  let node: Node | undefined = object;
  for (const step of steps.map((each) => each.trim()).filter(Boolean)) {
    const filter = filterOf(step, at);
    if (step === '*') fail(at, '* works only in a target.');
    if (node?.type === 'map' && !filter && !isIndex(step)) node = node.entries.get(step);
    else if (node?.type !== 'list') return undefined;
    else if (filter) node = node.items.find((item) => rawAt(item, ...filter.slice(0, filter[0] ? 1 : 0)) === filter[1]);
    else node = step === '-' ? node.items.at(-1) : node.items[isIndex(step) ? Number(step) : -1];
  }
  return node;
}

/** The keys and indexes that lead to a field. */
export type Trail = readonly (string | number)[];

export interface PathEdit {
  readonly step: Step;
  /** The path as it is written. */
  readonly at: Scalar;
  readonly create: boolean;
  /** True where `[name=X]` is a pattern for every item, and not the first equal one. */
  readonly isPattern: boolean;
  /** True where an index into a list that is absent is an error, even if another item has one. */
  readonly needsList: boolean;
  /** Gives a field its new node. The field is undefined where it is created. */
  write(field: Node | undefined, trail: Trail): Node;
  /** Goes on into the text of a string. */
  enter?(field: Scalar, steps: readonly string[]): Node;
  /** Told the name of each item in which a pattern led to a field. */
  onMatch?(pattern: string, name: string): void;
}

/** A scalar as kustomize prints it, which is the text that a pattern is tried on. */
const printed = ({ text, style }: Scalar): string =>
  style === 'double' ? JSON.stringify(text) : style === 'single' ? `'${text}'` : text;

/** Writes to every field that a replacement's target path reaches, and counts them. */
export function editPath(root: Node, steps: readonly string[], edit: PathEdit): { node: Node; count: number } {
  const { step, at, create, isPattern } = edit;
  let count = 0;
  const mismatch = (part: string, node: Node): never =>
    fail(at, `This path has ${part} where the object has a ${node.type}.`);

  const inList = (list: ListNode, trail: Trail): Node => {
    const part = steps[trail.length] ?? '';
    const appended = (item: Node | undefined): Node =>
      withItems(list, [...list.items, walk(item, [...trail, list.items.length])]);
    const only = (isMeant: (item: Node, index: number) => boolean): Node =>
      mapChildren(list, (item, index) => (isMeant(item, Number(index)) ? walk(item, [...trail, index]) : item));
    step.run.spend(list.items.length);
    if (part === '*' && isPattern) return only(() => true);
    const filter = filterOf(part, at);
    if (!filter) {
      const index =
        part === '-' && !isPattern ? list.items.length - 1 : isIndex(part) ? Number(part) : mismatch(part, list);
      if (index < list.items.length || !isPattern) return only((_, each) => each === index);
      return create && index === list.items.length
        ? appended(undefined)
        : failAsAbsent(at, `The list has no item ${index}.`);
    }
    const [field, value] = filter;
    const nameOf = (item: Node): Node | undefined =>
      field ? (item.type === 'map' ? item.entries.get(field) : undefined) : item;
    const search = isPattern ? searcher(step.run, value, at) : undefined;
    const matches = (item: Node): boolean => {
      const name = nameOf(item);
      return name?.type === 'scalar' && (search ? search(printed(name)) : name.text === value);
    };
    const first = list.items.find(matches);
    const before = count;
    const result = mapChildren(list, (item, index) => {
      if (search ? !matches(item) : item !== first) return item;
      const earlier = count;
      const changed = walk(item, [...trail, index]);
      if (count > earlier) edit.onMatch?.(value, rawAt(nameOf(item)));
      return changed;
    });
    if (count > before || !create) return result;
    const name = typed(step.run, { ...freshString(value, at), style: 'plain', writer: step.writer }, 'any');
    const made = field ? { ...mapNode([[field, name]], at), writer: step.writer } : name;
    if (!matches(made)) fail(at, `create adds an item named ${value}, which this pattern does not match, without end.`);
    return appended(made);
  };

  const walk = (found: Node | undefined, trail: Trail): Node => {
    const part = steps[trail.length];
    if (part === undefined) {
      count += 1;
      return edit.write(found, trail);
    }
    const wantsList = isIndex(part) || part.startsWith('[');
    const node = found ?? (wantsList && (isPattern || !isIndex(part)) ? listNode([], at) : mapNode([], at));
    if (node.type === 'list') return inList(node, trail);
    if (isNull(node)) {
      // kustomize creates the field inside the null, where it is never printed.
      if (create) count += 1;
      else if (isPattern && isIndex(part)) failAsAbsent(at, `The list has no item ${part}.`);
      return node;
    }
    if (node.type === 'scalar') return edit.enter?.(node, steps.slice(trail.length)) ?? mismatch(part, node);
    if (wantsList || (part === '*' && isPattern)) mismatch(part, node);
    const child = node.entries.get(part);
    if (!child && !create && isPattern && isIndex(steps[trail.length + 1] ?? '') && edit.needsList)
      failAsAbsent(at, `The object has no ${part}.`);
    return child || create ? withChild(step, node, part, walk(child, [...trail, part])) : node;
  };

  checkDepth(step, steps.length);
  const node = walk(root, []);
  return { node, count };
}
