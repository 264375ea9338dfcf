import type { Node } from '../model/node.ts';
import type { Datum } from './datum.ts';
import { isTrue } from './derive.ts';
import { type Branch, type Lookup, nodeText, type Operand, operandsOf, type Pipeline } from './syntax/tree.ts';

/** What a path of keys leads to, without counting as a use of it. */
export function peek({ base, fields }: Lookup, slots: readonly Datum[], dot: Datum | undefined): Datum | undefined {
  let value = !base ? dot : base.type === 'variable' ? slots[base.slot] : undefined;
  for (const field of fields) value = value?.kind === 'map' ? value.value.get(field) : undefined;
  return value;
}

/** The operands of each `or` whose truth is all that the test takes from it. */
function alternativesIn({ commands: [command, piped], variables }: Pipeline): (readonly Operand[])[] {
  const name = command?.head.type === 'identifier' ? command.head.name : '';
  if (!command || piped || variables.length > 0 || (name !== 'and' && name !== 'or')) return [];
  const inner = command.args.flatMap((each) => (each.type === 'pipeline' ? alternativesIn(each) : []));
  return name === 'or' ? [command.args, ...inner] : inner;
}

/**
 * In `if or .a .b` with both true, an edit of either leaves the lines where they are, so neither is their condition.
 * A branch inside a value keeps its conditions, or that value would pass for one that nothing can change.
 */
export function spareValues(branch: Branch, slots: readonly Datum[], dot: Datum): ReadonlySet<Node> | undefined {
  const { type, pipeline, body, otherwise } = branch;
  const groups = type === 'if' && !otherwise ? alternativesIn(pipeline) : [];
  if (groups.length === 0 || !body.statements.some((each) => each.type === 'text' && /\n *[\w-].*:/.test(each.text)))
    return undefined;
  const texts = Array.from(operandsOf(pipeline), nodeText);
  const trueNode = (operand: Operand): Node | [] => {
    const isOnce = texts.indexOf(nodeText(operand)) === texts.lastIndexOf(nodeText(operand));
    const value = isOnce && operand.type === 'lookup' ? peek(operand, slots, dot) : undefined;
    return (value && !value.when && !value.unknown && isTrue(value) && value.node) || [];
  };
  const sets = groups.map((operands) => new Set(operands.flatMap(trueNode)));
  return new Set(sets.flatMap((nodes) => (nodes.size > 1 ? [...nodes] : [])));
}
