import { isNull, type ListNode, type MapNode, type Node, type Past } from '../../../model/node.ts';
import { displacing, pastOf, withItems } from '../core/edit.ts';
import { rawAt } from '../core/resources.ts';
import { markLifts, noteIgnored } from './patch-traps.ts';

import { directiveOf, merge, type Site } from './strategic-merge.ts';

/** The items of a merged list, and those that it no longer has. */
interface Outcome {
  readonly items: Node[];
  readonly lost: Past[];
}

type KeyOf = (item: Node) => string;

function firstByKey(items: readonly Node[], keyOf: KeyOf): Map<string, Node> {
  const first = new Map<string, Node>();
  for (const item of items) if (!first.has(keyOf(item))) first.set(keyOf(item), item);
  return first;
}

/** A patch's entry less the keys that it only repeats, so that an entry which it only names stays the object's own. */
export function withoutKeys({ schema }: Site, old: Node, patch: MapNode): MapNode {
  const isRepeated = (key: string): boolean =>
    Boolean(schema?.keys?.includes(key)) && rawAt(old, key) === rawAt(patch, key);
  return { ...patch, entries: new Map([...patch.entries].filter(([key]) => !isRepeated(key))) };
}

function mergeItem(site: Site, old: Node | undefined, patch: Node | undefined): Node | undefined {
  if (old?.type === 'scalar') return old;
  const isMerged = old && patch?.type === 'map' && directiveOf(patch) !== 'replace';
  return merge(site, old, isMerged ? withoutKeys(site, old, patch) : patch);
}

export const deletion = ({ step }: Site, item: Node, cause: Node | undefined): Past =>
  pastOf(step, item, 'removed', 'deletes this entry', cause);

/** kustomize's two passes: merge the first entries of each key, then let each of the object's entries overwrite. */
function byOneKey(site: Site, olds: readonly Node[], patches: readonly Node[], keyOf: KeyOf): Outcome {
  const { step } = site;
  const [firstOld, firstPatch] = [firstByKey(olds, keyOf), firstByKey(patches, keyOf)];
  const isNew = olds === patches;
  const lost: Past[] = [];
  const result = new Map<string, Node>();
  const inPlace = new Map<Node | undefined, Node>();
  const deleted = new Set<string>();
  const ignore = (item: Node, why: string): void => {
    lost.push(pastOf(step, item, 'ignored', `has this entry, but ${why}`, item));
    noteIgnored(site, item, why);
  };
  // An entry without its key makes kustomize delete every entry of the object that has one.
  let keyless: Node | undefined;
  for (const key of new Set([...firstPatch.keys(), ...firstOld.keys()])) {
    const [old, patch] = [keyless ? undefined : firstOld.get(key), keyless && isNew ? undefined : firstPatch.get(key)];
    if (key === '') keyless = patch ?? old;
    const merged = key === '' ? undefined : mergeItem(site, isNew ? undefined : old, patch);
    if (merged) result.set(key, merged);
    else if (patch) deleted.add(key);
    if (patch && old && !isNew && directiveOf(patch) === 'replace')
      ignore(patch, '$patch: replace inside an entry only moves it');
    else if (merged) inPlace.set(old, merged);
  }
  for (const item of isNew ? [] : patches) {
    if (firstPatch.get(keyOf(item)) !== item) ignore(item, 'only the first entry of a name in a patch counts');
  }
  if (keyless) noteIgnored(site, keyless, `it has no ${site.schema?.keys?.[0]}, so kustomize empties the list`);
  const seen = new Set<string>();
  for (const item of olds) {
    const key = keyOf(item);
    const earlier = result.get(key);
    if (key === '') {
      result.clear();
      result.set(key, item);
    } else if (keyless || deleted.has(key)) {
      if (!inPlace.has(item) || firstOld.has('')) lost.push(deletion(site, item, keyless ?? firstPatch.get(key)));
    } else if (earlier && seen.has(key)) {
      const patch = firstPatch.get(key);
      if (patch?.type === 'map' && patch.entries.size > 1 && !isNew)
        noteIgnored(site, patch, 'the object has this name twice, and its last entry wins');
      lost.push(pastOf(step, earlier, 'shadowed', 'collapses the entries of this name into the last one', item));
      result.set(key, item);
    } else result.set(key, inPlace.get(item) ?? item);
    seen.add(key);
  }
  return { items: [...result.values()], lost };
}

/** Lists such as `ports`, where some entry has the second key: new entries come first, and the rest keep their order. */
function byTwoKeys(
  site: Site,
  olds: readonly Node[],
  patches: readonly Node[],
  [first = '', second = '']: readonly string[],
): Outcome {
  const all = [...patches, ...olds];
  site.step.run.spend(all.length ** 2);
  const has = (item: Node, main: string, other: string): boolean =>
    rawAt(item, first) === main && (!other || rawAt(item, second) === other);
  const current: (Node | undefined)[] = [...olds];
  const done = new Set<string>();
  let items: Node[] = [];
  for (const item of all) {
    const main = rawAt(item, first);
    const twin = all.find((each) => has(each, main, '') && rawAt(each, second));
    const other = rawAt(item, second) || rawAt(twin, second);
    if (done.has(`${main}/${other}`)) continue;
    done.add(`${main}/${other}`);
    const index = olds.findIndex((each) => has(each, main, other));
    const patch = patches.find((each) => has(each, main, other));
    const merged = mergeItem(site, olds === patches ? undefined : olds[index], patch);
    if (merged) items.push(merged);
    if (merged && index >= 0 && directiveOf(patch) !== 'replace') current[index] = merged;
    if (!merged && other) for (const [at, each] of olds.entries()) if (has(each, main, other)) current[at] = undefined;
  }
  for (const item of current) {
    if (item) items = [...items.filter((each) => !has(each, rawAt(item, first), rawAt(item, second))), item];
  }
  return { items, lost: [] };
}

function mergeItems(site: Site, olds: readonly Node[], patches: readonly Node[]): Outcome {
  const keys = site.schema?.keys ?? [];
  const [first, second] = keys;
  const keyOf: KeyOf = (item) => (first ? rawAt(item, first) : rawAt(item));
  site.step.run.spend(patches.length > 0 ? olds.length : 0);

  if (second && [...olds, ...patches].some((item) => rawAt(item, second))) return byTwoKeys(site, olds, patches, keys);
  return byOneKey(site, olds, patches, keyOf);
}

/** Merges a list that has merge keys. Without a patch, its repeated entries still collapse. */
export function mergeKeyedList(site: Site, old: ListNode | undefined, patch?: ListNode): Node | undefined {
  const written = patch?.items.filter((item) => !isNull(item)) ?? [];
  const marked = !(old || site.isNew)
    ? undefined
    : written.find((item) => item.type === 'map' && item.entries.has('$patch'));
  const directive = marked?.type === 'map' && marked.entries.size === 1 ? directiveOf(marked) : undefined;
  if (directive === 'delete') return undefined;
  const patches = directive ? written.filter((item) => rawAt(item, '$patch') !== directive) : written;
  if (patch && (!old || directive === 'replace')) {
    const list = withItems(patch, mergeItems(site, patches, patches).items);
    return old ? displacing(site.step, old, list, marked ?? patch) : list;
  }
  if (!old) return undefined;
  const { items, lost } = mergeItems(site, old.items, patches);
  return withItems(
    old,
    site.field === 'env' && patches.length > 0 ? markLifts(old.items, patches, items) : items,
    lost,
  );
}
