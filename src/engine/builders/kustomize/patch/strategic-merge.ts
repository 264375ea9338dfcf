import { withEntry } from '../../../model/build.ts';
import { isNull, type ListNode, type MapNode, type Node, type Past, type Scalar } from '../../../model/node.ts';
import { byText } from '../../../model/prose.ts';
import { keepsText } from '../core/dialect.ts';
import { displacing, pastOf, withEntries } from '../core/edit.ts';
import { kustomizeReleases } from '../core/releases.ts';
import { rawAt } from '../core/resources.ts';
import type { Schema } from '../core/run.ts';
import { fail, type Step } from '../core/run.ts';
import { inPlaceOf, isText, looksTyped, tagOf, typed } from '../core/scalars.ts';
import type { Aliased } from '../load/load.ts';
import { mergeKeyedList } from './keyed-list.ts';
import { replacedWhole } from './patch-traps.ts';

const nullSurvives = kustomizeReleases.change('5.0.0', 'A written null survives a patch of its object.');
const nullStaysNull = kustomizeReleases.change(
  '5.4.0',
  'A written null survives any number of patches. Before, the second made it a string.',
);

/** A place in the object that is being patched. */
export interface Site {
  readonly step: Step;
  readonly schema: Schema | undefined;
  /** The key under which it stands, or under which its list does. */
  readonly field: string;
  /** True below a node that only the patch has. kustomize merges such a part with itself. */
  readonly isNew?: boolean;
}

export function directiveOf(patch: Node | undefined): string | undefined {
  const written = patch?.type === 'map' ? patch.entries.get('$patch') : undefined;
  if (written && !/^(delete|replace|merge)$/.test(rawAt(written))) fail(written, '$patch is delete, replace or merge.');
  return written && rawAt(written);
}

/** A merge puts quotes round each plain string that kubectl would read as something else. */
const guarded = (scalar: Scalar): Scalar =>
  scalar.style === 'plain' && looksTyped(scalar.text) && isText(scalar)
    ? { ...scalar, value: scalar.text, style: 'double' }
    : scalar;

function mergeScalar({ step }: Site, old: Scalar, patch: Scalar): Scalar {
  if (!keepsText.in(step.run.settings)) return displacing(step, old, patch, patch);
  const value = typed(step.run, { ...patch, style: old.style }, tagOf(patch));
  return inPlaceOf(step.run, old, isNull(old) ? value : displacing(step, old, value, patch));
}

function mergeEntries({ step, schema }: Site, old: MapNode, patch: MapNode | undefined): MapNode {
  let entries: Map<string, Node> | undefined;
  const lost: Past[] = [];
  const isNew = old === patch;
  const patched = [...(patch?.entries.keys() ?? [])];
  const untouched = [...old.entries.keys()].filter((key) => !patch?.entries.has(key));
  // Of two fields that share a node, the later in kustomize's order decides.
  for (const key of [...untouched, ...patched.sort(byText)]) {
    const [child, change] = [old.entries.get(key), patch?.entries.get(key)];
    const merged = merge({ step, schema: schema?.field(key), field: key, isNew }, isNew ? undefined : child, change);
    if (merged === child) continue;
    entries ??= new Map(old.entries);
    if (merged) entries.set(key, merged);
    else entries.delete(key);
    if (!merged && child && !isNull(child) && !isNew)
      lost.push(
        pastOf(
          step,
          child,
          'removed',
          change ? `removes ${key}` : `drops ${key}, as this release does with any alias`,
          change ?? step.run.at,
          key,
        ),
      );
  }
  if (!entries) return old;
  return isNew ? { ...old, entries } : withEntries(step, old, entries, lost);
}

function mergeMap(site: Site, old: MapNode | undefined, written: MapNode): Node | undefined {
  const directive = directiveOf(written);
  if (directive === 'delete') return undefined;
  const patch = directive ? withEntry(written, '$patch', undefined) : written;
  if (old && directive !== 'replace') return mergeEntries(site, old, patch);
  const made = mergeEntries(site, patch, patch);
  return old ? displacing(site.step, old, made, written.entries.get('$patch') ?? written) : made;
}

function mergeList(site: Site, old: ListNode | undefined, patch: ListNode): Node | undefined {
  if (site.schema?.keys) return mergeKeyedList(site, old, patch);
  return old ? replacedWhole(site.step, old, patch, site.field, patch) : patch;
}

/** kustomize walks what the patch does not name too: blanks go, and repeated entries of a keyed list collapse. */
function tidy(site: Site, old: Aliased): Node | undefined {
  if (old.isAlias) return undefined;
  const { step, schema } = site;
  const { settings } = step.run;

  if (old.type === 'scalar') {
    if (!isNull(old) || tagOf(old) !== 'null') return guarded(old);
    if (!old.text || !nullSurvives.in(settings)) return undefined;
    return nullStaysNull.in(settings) ? old : typed(step.run, old, 'any');
  }
  // The nodes that a merge without a patch leaves as they are, with the schema under which it does.
  const settled = step.run.caches.weak<Node, Schema | undefined>(nullStaysNull.in(settings) ? nullStaysNull : merge);
  if (settled.has(old) && settled.get(old) === schema) return old;
  const tidied =
    old.type === 'map' ? mergeEntries(site, old, undefined) : schema?.keys ? mergeKeyedList(site, old) : old;
  if (tidied === old) settled.set(old, schema);
  return tidied;
}

/** Merges a patch, whose nodes are already credited to the step, into a node. Undefined means that the node goes. */
export function merge(site: Site, old: Node | undefined, patch: Node | undefined): Node | undefined {
  if (!patch) return old && tidy(site, old);
  site.step.run.spend(50);
  if (isNull(patch)) return undefined;
  if (patch.type === 'scalar' && (!old || old.type === 'scalar'))
    return old ? mergeScalar(site, old, patch) : guarded(patch);
  const present = isNull(old) ? undefined : old;
  if (patch.type === 'map' && (!present || present.type === 'map')) return mergeMap(site, present, patch);
  if (patch.type === 'list' && (!present || present.type === 'list')) return mergeList(site, present, patch);

  return fail(patch, `The patch has a ${patch.type} for ${site.field}, where the object has a ${old?.type}.`);
}
