import type { Node } from '../../../model/node.ts';

export type Step = string | number;

/** As `--set` spells it: `podAnnotations.example\.org/team`, `extraEnv[0].value`. */
export const pathText = (path: readonly Step[]): string =>
  path
    .map((step, index) =>
      typeof step === 'number' ? `[${step}]` : `${index > 0 ? '.' : ''}${step.replaceAll('.', '\\.')}`,
    )
    .join('');

export const startsWith = (path: readonly Step[], prefix: readonly Step[]): boolean =>
  prefix.every((step, index) => path[index] === step);

export function childrenOf(node: Node): Iterable<readonly [Step, Node]> {
  if (node.type === 'scalar') return [];
  return node.type === 'map' ? node.entries : node.items.entries();
}

export const isLeaf = (node: Node): boolean =>
  node.type === 'scalar' || (node.type === 'map' ? node.entries.size : node.items.length) === 0;

/** Unlike `at`, it gives a null too. */
export function childAt(node: Node | undefined, path: readonly Step[]): Node | undefined {
  return path.reduce<Node | undefined>((parent, step) => {
    if (typeof step === 'number') return parent?.type === 'list' ? parent.items[step] : undefined;
    return parent?.type === 'map' ? parent.entries.get(step) : undefined;
  }, node);
}

/** Calls `visit` for a node and all below it, parents first. Where it returns false, the children are left out. */
export function walk(
  node: Node,
  visit: (node: Node, path: readonly Step[]) => unknown,
  path: readonly Step[] = [],
): void {
  if (visit(node, path) === false) return;
  for (const [step, child] of childrenOf(node)) walk(child, visit, [...path, step]);
}

/** Things by the text that they stand for, which all copies of a node share. */
export class ByPlace<Item> {
  readonly #bySource = new Map<unknown, Map<number, Item>>();

  /** A map begins where its first key does, and a flag's values may share one place with their parents. */
  static #keyOf = ({ start, type }: Node): number => start * 2 + Number(type !== 'scalar');

  get(node: Node): Item | undefined {
    return this.#bySource.get(node.source)?.get(ByPlace.#keyOf(node));
  }

  /** The first item for a place stays. */
  add(node: Node, item: Item): void {
    const items = this.#bySource.get(node.source) ?? new Map<number, Item>();
    this.#bySource.set(node.source, items);
    if (!items.has(ByPlace.#keyOf(node))) items.set(ByPlace.#keyOf(node), item);
  }
}
