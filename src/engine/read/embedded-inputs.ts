import { contentOf, type Node, type Scalar } from '../model/node.ts';
import { concatAll, partsOf, type Value, valueText } from '../model/value.ts';

const LABEL = /(‹[^‹›]*›)/;

/** A piece of a string's `valueText`, with the unknown parts back in place of their labels. */
export function withUnknownsOf(outer: Scalar, text: string): Value {
  const unknowns = partsOf(contentOf(outer)).filter((part) => typeof part !== 'string');
  if (unknowns.length === 0) return text;
  return concatAll(text.split(LABEL).map((piece) => [unknowns.find((part) => valueText([part]) === piece) ?? piece]));
}

/** The lines on which a node stands, less their indentation. */
function linesAround({ source, start, end }: Node): string[] {
  const text = source?.text ?? '';
  const lineEnd = text.indexOf('\n', Math.max(start, end - 1));
  const lines = text.slice(start > 0 ? text.lastIndexOf('\n', start - 1) + 1 : 0, lineEnd < 0 ? undefined : lineEnd);
  return lines.split('\n').map((line) => line.trim());
}

/**
 * Hands on what is known of a string to the YAML that it holds: that it is secret, its unknown parts, and its inputs.
 * An input goes to each value that holds its text and whose line is not the template's own.
 */
export function withInputsOf(outer: Scalar): (node: Node) => Node {
  const { derivation } = outer;
  const template = derivation?.whole ? undefined : derivation?.template;
  const written = new Set(template ? linesAround({ ...outer, ...template, type: 'scalar' }) : []);
  const inputs = derivation?.whole ? [] : (derivation?.inputs ?? []).filter((input) => input.type === 'scalar');
  const isAllSecret = outer.secret && (template && 'type' in template ? (template as Scalar).secret : true);
  const scalar = (node: Scalar): Scalar => {
    const isOwn = inputs.length === 0 || linesAround(node).every((line) => written.has(line));
    const held = isOwn ? [] : inputs.filter(({ text }) => text.trim() && node.text.includes(text.trim()));
    // An operator may have changed the text beyond recognition.
    const own = held.length > 0 || isOwn || !template || !('type' in template) ? held : inputs;
    const parts = withUnknownsOf(outer, node.text);
    const isSecret = isAllSecret || own.some(({ secret }) => secret);
    if (own.length === 0 && typeof parts === 'string' && !isSecret) return node;
    return {
      ...node,
      ...(typeof parts !== 'string' && { parts }),
      ...(isSecret && { secret: true }),
      ...(own.length > 0 && { derivation: { template: node, inputs: own, missing: [], conditions: [] } }),
    };
  };
  const within = (node: Node): Node => {
    if (node.type === 'scalar') return scalar(node);
    if (node.type === 'list') return { ...node, items: node.items.map(within) };
    return { ...node, entries: new Map(Array.from(node.entries, ([key, child]) => [key, within(child)])) };
  };
  return within;
}
