import { nearMiss } from '../api-server/decode.ts';
import { objectNode, stringNode } from '../model/build.ts';
import { derived } from '../model/caches.ts';
import type { ApiObject, Cluster } from '../model/cluster.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import { holdsEvery } from '../model/live.ts';
import { at, booleanAt, type Node, textAt } from '../model/node.ts';
import { headOriginOf, placeText } from '../model/origin.ts';
import { unknown } from '../model/value.ts';
import type { ContainerContext } from './context.ts';
import { dataOf, formerDataOf } from './data.ts';

const missingObject = defineRule(
  'missing-object',
  'error',
  'A ConfigMap or Secret that a container needs does not exist.',
  'Create the object in the pod’s namespace, correct the name, or set `optional: true`.',
);
const missingKey = defineRule(
  'missing-key',
  'error',
  'A ConfigMap or Secret lacks the key that `env` asks for.',
  'Correct the key’s name, add the key to the object, or set `optional: true`.',
);
const notProvided = defineRule(
  'not-provided',
  'warning',
  'A ConfigMap or Secret is not among the files, so its values are unknown.',
  'Correct the name, or add the object to the files. `--from-cluster` reads it from a live cluster.',
);

export type DataKind = 'ConfigMap' | 'Secret';

export interface Lookup {
  readonly kind: DataKind;
  readonly name: string;
  /** `ConfigMap api`. */
  readonly source: string;
  readonly isOptional: boolean;
  /** `refused`: the files hold it, as `object`, and the API server does not. */
  readonly state: 'found' | 'refused' | 'missing' | 'not-provided';
  readonly object?: ApiObject;
}

const ROOT_CERTIFICATE: ApiObject = {
  group: '',
  version: 'v1',
  kind: 'ConfigMap',
  name: 'kube-root-ca.crt',
  namespace: '',
  madeBy: 'the controller manager',
  node: objectNode({ data: objectNode({ 'ca.crt': stringNode(unknown('the cluster’s CA certificate')) }) }),
};

/** `reference` is a map with the object's name under `nameKey`, and perhaps `optional`. */
export function lookUp(
  { cluster, pod }: Pick<ContainerContext, 'cluster' | 'pod'>,
  kind: DataKind,
  reference: Node,
  nameKey = 'name',
): Lookup {
  const name = textAt(reference, nameKey) ?? '';
  const isBuiltIn = kind === ROOT_CERTIFICATE.kind && name === ROOT_CERTIFICATE.name;
  const found = cluster.get(kind, pod.namespace, name) ?? (isBuiltIn ? ROOT_CERTIFICATE : undefined);
  const object = found ?? cluster.refused(kind, pod.namespace, name);
  const absent = !object && holdsEvery(cluster, kind, pod.namespace) ? 'missing' : 'not-provided';
  const state = found ? 'found' : object ? 'refused' : absent;
  return {
    kind,
    name,
    source: `${kind} ${name}`,
    isOptional: booleanAt(reference, 'optional') === true,
    state,
    object,
  };
}

/** For a reference that a build took out, and so never renamed. */
export function lookUpFormer(context: ContainerContext, kind: DataKind, reference: Node): Lookup {
  const lookup = lookUp(context, kind, reference);
  const object = lookup.object ? undefined : context.cluster.formerlyNamed(kind, context.pod.namespace, lookup.name);
  return object ? { ...lookup, state: 'found', object } : lookup;
}

const byName = derived((objects: readonly ApiObject[]) => new Map(objects.map((object) => [object.name, object])));

function nearestObject({ kind, name }: Lookup, namespace: string, cluster: Cluster): string {
  const renamed = cluster.formerlyNamed(kind, namespace, name);
  if (renamed) return ` The build names it ${renamed.name}, and left this reference as it was.`;
  const namesake = byName(cluster.list(kind)).get(name);
  if (namesake)
    return ` One of that name is in namespace ${namesake.namespace}, but references do not cross namespaces.`;
  const otherKind = kind === 'Secret' ? 'ConfigMap' : 'Secret';
  return cluster.get(otherKind, namespace, name) ? ` The files have a ${otherKind} of that name.` : '';
}

/** What to say of a reference whose object the cluster may not have. An error blocks the container. */
export function absenceFinding(
  { cluster, pod }: Pick<ContainerContext, 'cluster' | 'pod'>,
  lookup: Lookup,
  reference: Node,
): Finding | undefined {
  const { kind, name, source, state, isOptional, object } = lookup;
  // The API server has refused a reference without a name.
  if (state === 'found' || name === '' || (isOptional && state !== 'not-provided')) return undefined;
  const place = headOriginOf(at(reference, 'name') ?? at(reference, 'secretName') ?? reference);
  const realError = `${kind.toLowerCase()} "${pod.host?.objectName(name) ?? name}" not found`;
  if (object?.refusal) {
    const summary = `${source} never reaches the cluster, so the container cannot be created.`;
    return missingObject({ at: place, summary, remedy: `Mend the error at ${placeText(object.refusal)}.`, realError });
  }
  const hint = nearestObject(lookup, pod.namespace, cluster);
  if (state === 'missing') {
    const summary = `Namespace ${pod.namespace} has no ${source}, so the container cannot be created.${hint}`;
    return missingObject({ at: place, summary, remedy: 'Create it, or set optional: true.', realError });
  }
  return notProvided({
    at: place,
    severity: isOptional ? 'info' : undefined,
    summary: `${source} is not provided, so its values are unknown.${hint}`,
    remedy: `Add the output of \`kubectl get ${kind.toLowerCase()} ${name} -n ${pod.namespace} -o yaml\`.`,
  });
}

export function missingKeyFinding(
  { pod }: ContainerContext,
  object: ApiObject,
  reference: Node,
  variable: string,
): Finding {
  const { kind, name } = object;
  const key = textAt(reference, 'key') ?? '';
  const meant = nearMiss(key, dataOf(object).keys());
  const lost = formerDataOf(object).get(key)?.[0]?.past.reason;
  return missingKey({
    at: headOriginOf(at(reference, 'key')),
    summary: `${kind} ${name} has no key ${key}, so the container cannot be created.${lost ? ` ${lost}` : ''}`,
    remedy: meant ? `Did you mean ${meant}?` : 'Add the key, or set optional: true.',
    realError: `couldn't find key ${key} in ${kind} ${pod.namespace}/${pod.host?.objectName(name) ?? name}`,
    variable,
  });
}
