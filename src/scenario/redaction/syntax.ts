import { isAlias, isMap, isScalar, type ParsedNode, parseDocument } from 'yaml';
import { LIMITS } from '../../engine/limits.ts';

// The engine's nodes hold what a program reads. These hold all that is written: both of two equal keys, and what a
// `<<` merge hides.

export interface Leaf {
  readonly type: 'leaf';
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly tag?: string;
}

export interface Pairs {
  readonly type: 'pairs';
  readonly pairs: readonly (readonly [key: string, value: Tree])[];
}

export type Tree = Leaf | Pairs | { readonly type: 'items'; readonly items: readonly Tree[] };

export interface Syntax {
  readonly root?: Tree;
  /** Every value, in the order of the text. An alias shares the leaves of its anchor. */
  readonly leaves: readonly Leaf[];
}

class Unreadable extends Error {
  readonly at: number;

  constructor(node: ParsedNode) {
    super();
    this.at = node.range[0];
  }
}

/** A document's tree, or the offset at which it stops making sense. */
function parse(text: string): Syntax | number {
  const { contents, errors } = parseDocument(text, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false });
  if (errors[0]) return errors[0].pos[0];
  const leaves: Leaf[] = [];
  const anchors = new Map<string, Tree>();
  const build = (node: ParsedNode, depth: number, isKey = false): Tree => {
    const anchored = isAlias(node) && anchors.get(node.source);
    if (anchored) return anchored;
    if (isAlias(node) || depth > LIMITS.nesting || (isKey && !isScalar(node))) throw new Unreadable(node);
    let tree: Tree;
    if (isScalar(node)) {
      // YAML takes a stray word and the list items below it for one value.
      if (node.type === 'PLAIN' && /^\S+\n *(?:- |["'])/.test(text.slice(node.range[0], node.range[1])))
        throw new Unreadable(node);
      tree = { type: 'leaf', text: node.source, start: node.range[0], end: node.range[1], tag: node.tag };
      if (!isKey) leaves.push(tree);
    } else if (isMap(node)) {
      const pairs = node.items.map(({ key, value }) => {
        const name = build(key, depth + 1, true);
        // `{PASSWORD=x}` and `{PASSWORD:x}` are keys without a value, and a stray word joins the key below it.
        if (name.type !== 'leaf' || !value || text.slice(name.start, name.end).includes('\n'))
          throw new Unreadable(key);
        return [name.text, build(value, depth + 1)] as const;
      });
      tree = { type: 'pairs', pairs };
    } else tree = { type: 'items', items: node.items.map((item) => build(item, depth + 1)) };
    if (node.anchor) anchors.set(node.anchor, tree);
    return tree;
  };
  try {
    return { root: contents ? build(contents, 0) : undefined, leaves };
  } catch (error) {
    if (error instanceof Unreadable) return error.at;
    throw error;
  }
}

let earlier = new Map<string, Syntax | number>();
let current = new Map<string, Syntax | number>();

function parseOnce(text: string): Syntax | number {
  const parsed = current.get(text) ?? earlier.get(text) ?? parse(text);
  current.set(text, parsed);
  return parsed;
}

/** The tree of one YAML or JSON document, or undefined where it is broken. */
export function readSyntax(text: string): Syntax | undefined {
  const parsed = parseOnce(text);
  return typeof parsed === 'number' ? undefined : parsed;
}

/** The offset at which a document is broken, if it is. */
export function firstErrorIn(text: string): number | undefined {
  const parsed = parseOnce(text);
  return typeof parsed === 'number' ? parsed : undefined;
}

/** Lets go of the trees that were not read since the last call. Saving after an edit then parses one document. */
export function forgetUnusedSyntax(): void {
  earlier = current;
  current = new Map();
}

export const itemsOf = (tree: Tree): readonly Tree[] => (tree.type === 'items' ? tree.items : [tree]);

/** Every value that a map has under a key, through merges too. */
export function valuesAt(tree: Tree, key: string): Tree[] {
  const values: Tree[] = [];
  const maps = new Set([tree]);
  for (const map of maps) {
    for (const [name, value] of map.type === 'pairs' ? map.pairs : []) {
      if (name === key) values.push(value);
      if (name === '<<') for (const merged of itemsOf(value)) maps.add(merged);
    }
  }
  return values;
}

/** The strings under a key, whether it holds one or a list. */
export const textsAt = (tree: Tree, key: string): string[] =>
  valuesAt(tree, key)
    .flatMap(itemsOf)
    .flatMap((item) => (item.type === 'leaf' ? [item.text] : []));
