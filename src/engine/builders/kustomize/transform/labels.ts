import { mapNode } from '../../../model/build.ts';
import { at, booleanAt, entriesAt, type Node } from '../../../model/node.ts';
import { byText } from '../../../model/prose.ts';
import { OWN_LABELS } from '../core/default-fields.ts';
import { withChild } from '../core/edit.ts';
import { editFields, type FieldEdit, type FieldSpec, mergeSpecs, specsAt, specsFor } from '../core/field-specs.ts';
import type { Level } from '../core/level.ts';
import { rawAt } from '../core/resources.ts';
import { fail } from '../core/run.ts';
import { type BuiltScalar, freshString, inPlaceOf } from '../core/scalars.ts';
import { oneMerge } from '../load/merge-keys.ts';

/** Writes labels or annotations. The fields to which one step adds a key hold one node from then on. */
export function setPairs({ run, gathered }: Level, pairs: Node | undefined, specs: readonly FieldSpec[]): void {
  for (const [key, written] of [...entriesAt(pairs)].sort(([a], [b]) => byText(a, b))) {
    const step = run.quietStep(written);
    const value = freshString(rawAt(written), written);
    const added: BuiltScalar = oneMerge.in(run.settings) ? { ...value, share: `${step.writer.rank}` } : value;
    const set: FieldEdit = (map = mapNode([])) => {
      if (map.type === 'scalar' && map.value === null) return map;
      if (map.type !== 'map') fail(map, `kustomize cannot add ${key} here, since this is no map.`);
      const old = map.entries.get(key);
      return withChild(
        step,
        map,
        key,
        old?.type === 'scalar' ? inPlaceOf(run, old, { ...value, style: old.style }) : added,
      );
    };
    for (const resource of gathered.resources.all) {
      const node = specsFor(specs, resource.id).reduce(
        (object, spec) => editFields(step, object, spec, set, true),
        resource.node,
      );
      gathered.resources.update(resource, node);
    }
  }
}

/** One item of `labels`. */
export function setLabels(level: Level, item: Node): void {
  const { labels, commonLabels, templateLabels } = level.gathered.fields;
  const lists = booleanAt(item, 'includeSelectors')
    ? [labels, commonLabels]
    : [labels, booleanAt(item, 'includeTemplates') ? templateLabels : [], OWN_LABELS];
  setPairs(level, at(item, 'pairs'), lists.reduce(mergeSpecs, specsAt(item, 'fields')));
}
