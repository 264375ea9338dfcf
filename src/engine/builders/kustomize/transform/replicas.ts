import { plainNode } from '../../../model/build.ts';
import { at, type Node, numberAt } from '../../../model/node.ts';
import { editFields, type FieldEdit, type FieldSpec } from '../core/field-specs.ts';
import type { Level } from '../core/level.ts';
import { allIds, hasGvk, rawAt } from '../core/resources.ts';
import { failAsAbsent } from '../core/run.ts';
import { typed } from '../core/scalars.ts';

/** One item of `replicas`. */
export function setReplicas({ run, gathered }: Level, item: Node, specs: readonly FieldSpec[]): void {
  const step = run.quietStep(item);
  const name = rawAt(item, 'name');
  const count = plainNode(numberAt(item, 'count') ?? 0, at(item, 'count'));
  const set: FieldEdit = (old) =>
    old?.type === 'scalar' ? typed(run, { ...count, style: old.style }, 'integer') : count;
  let isFound = false;
  for (const spec of specs) {
    const named = gathered.resources.find(name, (resource) =>
      allIds(resource).some((id) => id.name === name && hasGvk(id, spec)),
    );
    for (const resource of named) gathered.resources.update(resource, editFields(step, resource.node, spec, set, true));
    isFound ||= named.length > 0;
  }
  if (!isFound) failAsAbsent(item, `No Deployment, StatefulSet or ReplicaSet is or was named ${name}.`);
}
