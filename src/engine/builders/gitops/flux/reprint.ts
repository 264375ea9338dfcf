import type { Node } from '../../../model/node.ts';
import { concatAll, partsOf, type Unknown, type Value } from '../../../model/value.ts';
import { kubectlDialect } from '../../../read/dialect.ts';
import { readDocuments } from '../../../read/documents.ts';
import { withContent } from '../composed.ts';

/** Where a string stands in its object. */
export type Position = 'value' | 'item' | 'key';

/** What Go's YAML printer escapes, and so puts in double quotes. */
const UNPRINTABLE = /[^\n\x20-\x7e\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/;
const NEEDS_QUOTES = /^(?:[ #,[\]{}&*!|>'"%@`]|[-?:](?: |$)|---|\.\.\.)|: | #|[: ]$/;
/** Private-use characters, between which a number stands for an unknown part while YAML reads the text. */
const STAND_IN = /\uE000(\d+)\uE001/;

/** True where the string is printed as a literal block, in which nothing that is substituted means anything to YAML. */
export const isBlock = (text: string): boolean =>
  text.includes('\n') && !UNPRINTABLE.test(text) && !/ (?:\n|$)/.test(text);

/** A string that holds a `$`, as Flux prints it: without quotes wherever YAML allows that. */
export function printed(text: string): string {
  if (text.includes('\n') || UNPRINTABLE.test(text)) return JSON.stringify(text);
  return NEEDS_QUOTES.test(text) ? `'${text.replaceAll("'", "''")}'` : text;
}

function restored(node: Node, unknowns: readonly Unknown[]): Node {
  if (node.type === 'list') return { ...node, items: node.items.map((item) => restored(item, unknowns)) };
  if (node.type === 'map')
    return { ...node, entries: new Map(Array.from(node.entries, ([key, child]) => [key, restored(child, unknowns)])) };
  const pieces = node.text.split(STAND_IN);
  if (pieces.length === 1) return node;
  const parts = pieces.map((piece, index) => (index % 2 === 0 ? piece : [unknowns[Number(piece)] ?? piece]));
  return withContent(node, concatAll(parts));
}

/** What YAML makes of the text after substitution, or nothing where it breaks the object. Its nodes have no place yet. */
export function reread(value: Value, position: Position): Node | undefined {
  const unknowns: Unknown[] = [];
  const text = partsOf(value)
    .map((part) => (typeof part === 'string' ? part : `\uE000${unknowns.push(part) - 1}\uE001`))
    .join('');
  const line = { value: `a: ${text}`, item: `a:\n- ${text}`, key: `${text}: a` }[position];
  const [document] = readDocuments('', `${line}\nz: z\n`, kubectlDialect);
  const root = document?.root;
  if (document?.problem || root?.type !== 'map' || root.entries.size !== 2) return undefined;
  const [key = '', child] = [...root.entries][0] ?? [];
  if (position === 'key') return child?.type === 'scalar' ? restored(withContent(child, key), unknowns) : undefined;
  const node = position === 'item' && child?.type === 'list' ? child.items[0] : child;
  return node && (unknowns.length > 0 ? restored(node, unknowns) : node);
}
