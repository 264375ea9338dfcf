import { withEntry } from '../model/build.ts';
import { type ApiObject, typeOf } from '../model/cluster.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import { at, itemsAt, listAt, type MapNode, type Node, type Past, textAt, toJson } from '../model/node.ts';
import { headOriginOf, placeText } from '../model/origin.ts';
import { CONTAINER_LISTS } from './validate-pod.ts';
import { TEMPLATE_PATHS } from './validate-workload.ts';

export const misapplied = defineRule(
  'duplicate-env-update',
  'warning',
  'An update touches a name that `env` has twice, so the live object does not get what the file says.',
  'Keep one entry for the name, apply twice, and check the live object.',
);

function byName(entries: readonly Node[]): Map<string, Node[]> {
  const groups = new Map<string, Node[]>();
  for (const entry of entries) {
    const name = textAt(entry, 'name') ?? '';
    if (!groups.get(name)?.push(entry)) groups.set(name, [entry]);
  }
  return groups;
}

const isSame = (a: Node | undefined, b: Node | undefined): boolean =>
  JSON.stringify(a && toJson(a)) === JSON.stringify(b && toJson(b));

/**
 * The entry of one name that holds after a patch from `before` to `after`, and why it is not the last of `after`.
 * A patch finds entries by name: a deletion hits all of them, and a change only the first.
 */
function outcomeOf(
  name: string,
  before: readonly Node[],
  after: readonly Node[],
): { holds?: Node; reason: string } | undefined {
  if (before.length > after.length)
    return {
      reason: `The earlier definition has ${name} more than once, and kubectl apply removes all when one is taken out.`,
    };
  const holds = before.length === 1 ? after[0] : before.at(-1);
  if (!holds || isSame(holds, after.at(-1))) return undefined;
  return {
    holds,
    reason: `kubectl apply cannot add or change a later entry of ${name} in an object that has the name already.`,
  };
}

function patchContainer(earlier: Node | undefined, container: MapNode, findings: Finding[]): MapNode {
  const env = listAt(container, 'env');
  const before = byName(itemsAt(earlier, 'env'));
  const lost: Past[] = [];
  const replacements = new Map<Node | undefined, Node>();
  for (const [name, after] of byName(env?.items ?? [])) {
    const { holds, reason } = outcomeOf(name, before.get(name) ?? [], after) ?? {};
    if (!reason) continue;
    const cause = before.get(name)?.at(-1);
    if (holds) replacements.set(after[0], holds);
    for (const node of after)
      if (node !== holds) lost.push({ node, loss: holds ? 'ignored' : 'removed', reason, cause });
    findings.push(
      misapplied({
        at: headOriginOf(after.at(-1)),
        summary: `After this update ${name} ${holds ? `has the value of ${placeText(headOriginOf(holds))}` : 'is not set'}. ${reason}`,
        remedy: 'Keep one entry, and apply twice.',
        variable: name,
      }),
    );
  }
  if (!env || lost.length === 0) return container;
  const gone = new Set(lost.map(({ node }) => node));
  const items = env.items.flatMap((entry) => replacements.get(entry) ?? (gone.has(entry) ? [] : entry));
  return withEntry(container, 'env', { ...env, items, lost: [...(env.lost ?? []), ...lost] });
}

/** A workload after a client-side patch from `earlier` to `later`, which goes wrong where `env` has a name twice. */
export function patchDuplicates(earlier: ApiObject, later: ApiObject): { node: MapNode; findings: Finding[] } {
  const template = TEMPLATE_PATHS.get(typeOf(later));
  const findings: Finding[] = [];
  let { node } = later;
  for (const path of template ? CONTAINER_LISTS.map((list) => [...template, 'spec', list]) : []) {
    const list = listAt(node, ...path);
    const known = byName(itemsAt(at(earlier.node, ...path)));
    const items = list?.items.map((container) =>
      container.type === 'map'
        ? patchContainer(known.get(textAt(container, 'name') ?? '')?.[0], container, findings)
        : container,
    );
    if (list && items && findings.length > 0) node = withEntry(node, path, { ...list, items });
  }
  return { node, findings };
}
