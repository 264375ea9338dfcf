import { derived } from '../model/caches.ts';
import type { Node } from '../model/node.ts';
import type { Datum } from './datum.ts';
import { isTrue } from './derive.ts';
import type { Budget } from './rendered-text.ts';
import {
  type Branch,
  type Command,
  type Lookup,
  nodeText,
  type Operand,
  operandsOf,
  type Pipeline,
} from './syntax/tree.ts';

/** What a path of keys leads to, without counting as a use of it. */
export function peek({ base, fields }: Lookup, slots: readonly Datum[], dot: Datum | undefined): Datum | undefined {
  let value = !base ? dot : base.type === 'variable' ? slots[base.slot] : undefined;
  for (const field of fields) value = value?.kind === 'map' ? value.value.get(field) : undefined;
  return value;
}

/** Whether a pipeline is one call of `and` or `or`, and nothing else. */
function isLogical({ commands: [command, piped], variables }: Pipeline): boolean {
  const name = command?.head.type === 'identifier' ? command.head.name : '';
  return !piped && variables.length === 0 && (name === 'and' || name === 'or');
}

/** The operands of each `or` whose truth is all that the test takes from it. */
function alternativesIn(pipeline: Pipeline): (readonly Operand[])[] {
  if (!isLogical(pipeline)) return [];
  const { head, args } = pipeline.commands[0] as Command;
  const inner = args.flatMap((each) => (each.type === 'pipeline' ? alternativesIn(each) : []));
  return nodeText(head) === 'or' ? [args, ...inner] : inner;
}

/**
 * For each `or`, the paths that the test reads nowhere else. A branch inside a value has none, or that value would pass
 * for one that nothing can change.
 */
const pathsOf = derived(({ pipeline, body }: Branch): Lookup[][] => {
  if (!body.statements.some((each) => each.type === 'text' && /\n *[\w-].*:/.test(each.text))) return [];
  const counts = new Map<string, number>();
  for (const text of Array.from(operandsOf(pipeline), nodeText)) counts.set(text, (counts.get(text) ?? 0) + 1);
  return alternativesIn(pipeline).map((operands) =>
    operands.filter((each) => each.type === 'lookup').filter((each) => counts.get(nodeText(each)) === 1),
  );
});

/** In `if or .a .b` with both true, an edit of either leaves the lines where they are, so neither is their condition. */
export function spareValues(
  branch: Branch,
  slots: readonly Datum[],
  dot: Datum,
  budget: Budget,
): ReadonlySet<Node> | undefined {
  if (branch.type !== 'if' || branch.otherwise || !isLogical(branch.pipeline)) return undefined;
  const spare = new Set<Node>();
  for (const paths of pathsOf(branch)) {
    const nodes = new Set<Node>();
    for (const path of paths) {
      budget.spend((1 + path.fields.length) / 8);
      const value = peek(path, slots, dot);
      if (value?.node && !value.when && !value.unknown && isTrue(value)) nodes.add(value.node);
    }
    if (nodes.size > 1) for (const node of nodes) spare.add(node);
  }
  return spare;
}
