import { withEntry } from '../../../model/build.ts';
import { at } from '../../../model/node.ts';
import { byText } from '../../../model/prose.ts';
import { keepsText } from '../core/dialect.ts';
import { hashOf } from '../core/hash.ts';
import type { Level } from '../core/level.ts';
import { type Resource, rawAt } from '../core/resources.ts';
import { fail } from '../core/run.ts';
import { checkTypes, renamed } from '../core/scalars.ts';
import { scalarsAt } from '../load/kustomization.ts';
import { rememberId } from '../transform/names.ts';
import { followRenames } from './name-references.ts';
import { dropLocal, printedForm } from './output.ts';
import { replaceVars } from './vars.ts';

const FIRST =
  'Namespace ResourceQuota StorageClass CustomResourceDefinition ServiceAccount PodSecurityPolicy Role ClusterRole RoleBinding ClusterRoleBinding ConfigMap Secret Endpoints Service LimitRange PriorityClass PersistentVolume PersistentVolumeClaim Deployment StatefulSet CronJob PodDisruptionBudget';
const LAST = 'MutatingWebhookConfiguration ValidatingWebhookConfiguration';

function sorted({ kustomization }: Level, resources: readonly Resource[]): readonly Resource[] {
  const options = at(kustomization, 'sortOptions');
  const legacy = at(options, 'legacySortOptions');
  const order = options ? rawAt(options, 'order') : 'legacy';
  if (order === 'fifo' && !legacy) return resources;
  if (order !== 'legacy') fail(options, 'order is legacy or, without legacySortOptions, fifo.');
  const kinds = (field: string, usual: string): string[] =>
    legacy ? scalarsAt(legacy, field).map(({ text }) => text) : usual.split(' ');
  const ranks = new Map([
    ...kinds('orderFirst', FIRST).map((kind, index, { length }) => [kind, index - length] as const),
    ...kinds('orderLast', LAST).map((kind, index) => [kind, index + 1] as const),
  ]);
  return resources
    .map((resource) => {
      const { group, version, kind, name } = resource.id;
      const place = `${rawAt(resource.node, 'metadata', 'namespace') || '~X'}|${name}`;
      return { resource, rank: ranks.get(kind) ?? 0, type: `${group || '~G'}_${version || '~V'}_${kind}`, place };
    })
    .sort((a, b) => a.rank - b.rank || byText(a.type, b.type) || byText(a.place, b.place))
    .map(({ resource }) => resource);
}

/** The steps that only the top kustomization takes: hashes, name references, vars and the order of the output. */
export function finish(level: Level): readonly Resource[] {
  const { run, gathered } = level;
  const { resources } = gathered;
  for (const resource of resources.all) {
    if (!resource.needsHash) continue;
    const { node, id, renamedAt } = resource;
    const name = renamed(run, at(node, 'metadata', 'name'), `${id.name}-${hashOf(resource, run.settings)}`);
    rememberId(level, resource);
    resources.update(resource, withEntry(resource.node, ['metadata', 'name'], name));
    resource.renamedAt = renamedAt;
  }
  followRenames(level);
  replaceVars(level);
  if (!keepsText.in(run.settings)) return sorted(level, [...resources.all]);
  dropLocal(resources);
  for (const resource of resources.all) {
    const { node, id, renamedAt } = resource;
    if (!id.kind || !(id.name || id.kind.endsWith('List')))
      fail(renamedAt ?? node, 'An object is left without its kind or its name.');
    resources.update(resource, printedForm(level, resource));
  }
  for (const resource of resources.all) {
    resources.checkUnique(resource, resource.renamedAt ?? resource.node);
    if (run.mayClash) checkTypes(resource.node);
  }
  return sorted(level, [...resources.all]);
}
