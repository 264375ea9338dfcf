import { TEMPLATE_PATHS } from '../../api-server/validate-workload.ts';
import type { ApiObject, Cluster } from '../../model/cluster.ts';
import { at, booleanAt, entriesAt, itemsAt, type Node, textAt } from '../../model/node.ts';
import { NAME_LABEL, selectsNamespace } from '../../model/selector.ts';
import type { Plan, Takeover } from './plan.ts';

export const EXTERNAL_SECRET = 'ExternalSecret.external-secrets.io';
export const CLUSTER_EXTERNAL_SECRET = 'ClusterExternalSecret.external-secrets.io';

const TARGET_IS_IMMUTABLE: Takeover = {
  action: 'leaves',
  reason: 'with an immutable target it writes no data into a Secret that exists',
  remedy: 'Take the Secret out of the files, and delete it from the cluster.',
};

/** `spec` is that of an ExternalSecret named `ownName`. */
function plansOfSpec(owner: ApiObject, spec: Node | undefined, namespace: string, ownName: string): Plan[] {
  const target = at(spec, 'target');
  const kind = textAt(target, 'manifest', 'kind') ?? 'Secret';
  const policy = textAt(target, 'creationPolicy') ?? '';
  if (policy === 'None' || (kind !== 'Secret' && kind !== 'ConfigMap')) return [];
  const template = at(target, 'template');
  const templated = entriesAt(template, 'data');
  const hasTemplateFrom = itemsAt(template, 'templateFrom').length > 0;
  // A target with a `manifest` takes another path, on which any template displaces the fetched keys, and those displace all others.
  const isGeneric = at(target, 'manifest') !== undefined;
  const keepsFetched = isGeneric
    ? !template
    : textAt(template, 'mergePolicy') === 'Merge' || (templated.size === 0 && !hasTemplateFrom);
  const merges = policy.endsWith('Merge') && !(isGeneric && keepsFetched);
  const items = itemsAt(spec, 'data');
  const fetched = items.map((item) => [textAt(item, 'secretKey') ?? '', at(item, 'secretKey')] as const);
  const hasDataFrom = keepsFetched && itemsAt(spec, 'dataFrom').length > 0;
  // `template.data` beats both `templateFrom` and the fetched keys.
  const literals = [...templated].flatMap(([key, node]) =>
    !isGeneric && node.type === 'scalar' && !node.parts && !node.text.includes('{{') ? [[key, node.text] as const] : [],
  );
  const plan: Plan = {
    owner,
    kind,
    namespace,
    name: textAt(target, 'name') || ownName,
    keys: new Map([...(keepsFetched ? fetched : []), ...templated].filter(([key]) => key)),
    literals: new Map(literals),
    sourceOf(key) {
      const text = templated.get(key);
      const used = items.filter((item) => {
        const name = textAt(item, 'secretKey') ?? '';
        return text ? textAt(text)?.includes(name) : name === key;
      });
      const bulk = text || key === '' ? [at(spec, 'dataFrom'), at(template, 'templateFrom')] : [];
      return [at(spec, 'secretStoreRef'), text, ...used, ...bulk];
    },
    takeOver: () =>
      !isGeneric && booleanAt(target, 'immutable') ? TARGET_IS_IMMUTABLE : { action: merges ? 'merges' : 'replaces' },
    more: hasDataFrom ? 'dataFrom' : hasTemplateFrom ? 'templateFrom' : undefined,
    mayOverwriteAny: hasDataFrom || hasTemplateFrom,
    merges,
    onlyMerges: policy === 'Merge',
  };
  return [plan];
}

export const planExternalSecret = (owner: ApiObject): Plan[] =>
  plansOfSpec(owner, at(owner.node, 'spec'), owner.namespace, owner.name);

/** The namespaces in which something could read a Secret. */
const namespacesOf = (cluster: Cluster): string[] => [
  cluster.settings.namespace,
  ...cluster.list('Namespace').map(({ name }) => name),
  ...[...TEMPLATE_PATHS.keys()].flatMap((type) => cluster.list(type).map(({ namespace }) => namespace)),
];

const readsOnlyName = (selector: Node): boolean =>
  [
    ...entriesAt(selector, 'matchLabels').keys(),
    ...itemsAt(selector, 'matchExpressions').map((each) => textAt(each, 'key')),
  ].every((key) => key === NAME_LABEL);

/** It makes an ExternalSecret in each namespace that it names or selects, unless one of that name is there. */
export function planClusterExternalSecret(owner: ApiObject, cluster: Cluster): Plan[] {
  const spec = at(owner.node, 'spec');
  const name = textAt(spec, 'externalSecretName') || owner.name;
  const named = itemsAt(spec, 'namespaces').flatMap((each) => textAt(each) ?? []);
  const selectors = [at(spec, 'namespaceSelector') ?? [], itemsAt(spec, 'namespaceSelectors')].flat();
  return [...new Set([...named, ...(selectors.length > 0 ? namespacesOf(cluster) : [])])].flatMap((namespace) => {
    if (cluster.get(EXTERNAL_SECRET, namespace, name)) return [];
    const object = cluster.get('Namespace', '', namespace)?.node;
    const decidable = object || cluster.settings.complete ? selectors : selectors.filter(readsOnlyName);
    const plans = plansOfSpec(owner, at(spec, 'externalSecretSpec'), namespace, name);
    if (named.includes(namespace) || decidable.some((selector) => selectsNamespace(selector, namespace, object)))
      return plans;
    const doubt = `${owner.kind} ${owner.name} makes it only if it selects Namespace ${namespace}, whose labels are not provided.`;
    return decidable.length < selectors.length ? plans.map((plan) => ({ ...plan, doubt })) : [];
  });
}
