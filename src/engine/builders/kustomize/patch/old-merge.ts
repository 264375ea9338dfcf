import { mapNode, withEntry } from '../../../model/build.ts';
import { at, isNull, type ListNode, type MapNode, type Node, type Past } from '../../../model/node.ts';
import { displacing, mapChildren, pastOf, withEntries, withItems } from '../core/edit.ts';
import { rawAt } from '../core/resources.ts';
import { fail } from '../core/run.ts';
import { deletion, withoutKeys } from './keyed-list.ts';
import { markLifts, replacedWhole } from './patch-traps.ts';
import { directiveOf, type Site } from './strategic-merge.ts';

// Old releases use Kubernetes' own strategic merge, and a JSON merge patch for kinds that it does not know.

/** An untouched entry stays ahead of a patched one only if it stood ahead of it in the object. */
function zipped(before: readonly string[], patched: ReadonlySet<string>): string[] {
  const places = new Map(before.map((key, index) => [key, index]));
  const untouched = before.filter((key) => !patched.has(key)).reverse();
  const order: string[] = [];
  for (const key of patched) {
    while ((places.get(untouched.at(-1) ?? key) ?? 0) < (places.get(key) ?? 0)) order.push(untouched.pop() as string);
    order.push(key);
  }
  return [...order, ...untouched.reverse()];
}

function mergeKeyed(site: Site, old: ListNode, patch: ListNode, field: string | undefined): Node {
  const keyOf = (item: Node): string => (field ? rawAt(item, field) : rawAt(item));
  const groups = new Map<string, Node[]>();
  site.step.run.spend(old.items.length);
  for (const item of old.items) (groups.get(keyOf(item)) ?? groups.set(keyOf(item), []).get(keyOf(item)))?.push(item);
  const before = [...groups.keys()];
  const lost: Past[] = [];
  const entries = patch.items.filter((each) => directiveOf(each) !== 'replace');
  const keyless = [...old.items, ...entries].find((item) => !keyOf(item));
  if (keyless) fail(keyless, `This entry has no ${field}.`);
  for (const item of entries) {
    if (directiveOf(item) !== 'delete') continue;
    for (const each of groups.get(keyOf(item)) ?? []) lost.push(deletion(site, each, item));
    groups.delete(keyOf(item));
  }
  const patches = patch.items.filter((item) => !directiveOf(item));
  const replace = patch.items.find((item) => directiveOf(item) === 'replace');
  if (replace) return displacing(site.step, old, withItems(patch, patches), replace);
  for (const item of patches) {
    const [first, ...rest] = groups.get(keyOf(item)) ?? [];
    const merged =
      first?.type === 'map' && item.type === 'map'
        ? mergeMaps(site, first, withoutKeys(site, first, item))
        : (first ?? item);
    groups.set(keyOf(item), [merged, ...rest]);
  }
  const items = zipped(before, new Set(patches.map(keyOf))).flatMap((key) => groups.get(key) ?? []);
  return withItems(old, site.field === 'env' ? markLifts(old.items, patches, items) : items, lost);
}

function withoutNulls(node: Node): Node {
  const pruned = mapChildren(node, withoutNulls);
  return pruned.type === 'map'
    ? { ...pruned, entries: new Map([...pruned.entries].filter(([, child]) => !isNull(child))) }
    : pruned;
}

function mergeMaps({ step, schema }: Site, old: MapNode, patch: MapNode, isKnown = true): MapNode {
  const directive = isKnown ? directiveOf(patch) : undefined;
  if (directive)
    return displacing(step, old, directive === 'delete' ? mapNode([]) : withEntry(patch, '$patch', undefined), patch);
  const entries = new Map(old.entries);
  const lost: Past[] = [];
  step.run.spend(5 * patch.entries.size);
  for (const [field, written] of patch.entries) {
    const change = isKnown || written.type !== 'list' ? written : withoutNulls(written);
    const child = at(old, field);
    const site = { step, schema: schema?.field(field), field };
    const keys = site.schema?.keys;
    if (isNull(change)) {
      entries.delete(field);
      if (child) lost.push(pastOf(step, child, 'removed', `removes ${field}`, change, field));
    } else if (change.type === 'map' && (child?.type === 'map' || !isKnown)) {
      entries.set(field, mergeMaps(site, child?.type === 'map' ? child : mapNode([], change), change, isKnown));
    } else if (change.type === 'list' && child?.type === 'list') {
      entries.set(
        field,
        keys ? mergeKeyed(site, child, change, keys[0]) : replacedWhole(step, child, change, field, change),
      );
    } else entries.set(field, child ? displacing(step, child, change, change) : change);
  }
  return withEntries(step, old, entries, lost);
}

export const mergeAsKubectl = (site: Site, object: MapNode, patch: MapNode): MapNode =>
  mergeMaps(site, object, patch, site.schema !== undefined);
