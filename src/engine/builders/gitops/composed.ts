import type { Derivation } from '../../model/derivation.ts';
import { contentOf, type Node, type Past, type Scalar, type Writer } from '../../model/node.ts';
import { sameValue, type Value, valueText } from '../../model/value.ts';

/** `later`, with all of `past` behind what it has displaced already. */
export function withPast<N extends Node>(later: N, past: Past | undefined): N {
  if (!past) return later;
  const own = later.replaces;
  return { ...later, replaces: own ? { ...own, node: withPast(own.node, past) } : past };
}

/** The same place with another text. */
export function withContent(scalar: Scalar, value: Value): Scalar {
  const text = valueText(value);
  return { ...scalar, value: text, text, parts: typeof value === 'string' ? undefined : value };
}

const leavesOf = (node: Node): readonly Node[] => [
  ...(node.derivation?.whole ? [] : [node]),
  ...(node.derivation?.inputs ?? []),
];

/**
 * `result` was made from the text of `original` by putting `inputs` into it. Where one of them is the whole of it, it
 * takes that one's place, and its column is `writer`.
 */
export function composed(original: Scalar, result: Scalar, inputs: readonly Node[], writer?: Writer): Scalar {
  const [only, other] = new Set(inputs);
  const isWhole = !other && only?.type === 'scalar' && typeof result.value === 'string' && !original.parts;
  const whole = writer && isWhole && sameValue(contentOf(only), contentOf(result)) ? only : undefined;
  const derivation: Derivation = {
    template: original.derivation?.template ?? original,
    whole,
    inputs: [...new Set([...(original.derivation?.inputs ?? []), ...inputs.flatMap(leavesOf)])],
    missing: original.derivation?.missing ?? [],
    conditions: original.derivation?.conditions ?? [],
  };
  const isSecret = original.secret || inputs.some((input) => input.type === 'scalar' && input.secret);
  const { source, start, end, keyStart } = whole ?? original;
  const made = { ...result, source, start, end, keyStart, derivation, ...(isSecret && { secret: true }) };
  if (!whole) return { ...made, writer: original.writer, replaces: original.replaces };
  return withPast({ ...made, writer, replaces: whole.replaces }, original.replaces);
}
