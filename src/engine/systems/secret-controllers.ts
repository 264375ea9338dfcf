import { dataOf } from '../kubelet/data.ts';
import { stringNode } from '../model/build.ts';
import type { ApiObject, Cluster } from '../model/cluster.ts';
import { fingerprintOf } from '../model/fingerprint.ts';
import { type Scalar, toJson } from '../model/node.ts';
import { SECRET_PLANNERS, type SecretPlan } from '../model/secret-plans.ts';
import { unknown } from '../model/value.ts';
import { madeSecret } from './made.ts';
import type { Made, System } from './system.ts';

function secretOf(
  owner: ApiObject,
  name: string,
  { keys, more, merges, sourceOf }: SecretPlan,
  base: ApiObject | undefined,
): ApiObject {
  const data = new Map<string, Scalar>();
  for (const [key, { value, node }] of base ? dataOf(base) : []) data.set(key, stringNode(value, node));
  for (const [key, from] of keys) if (key) data.set(key, stringNode(unknown(`key ${key} of Secret ${name}`), from));
  const fingerprints = new Map(base?.fingerprints);
  for (const key of ['', ...Array.from(keys, ([each]) => each)])
    fingerprints.set(key, fingerprintOf(sourceOf(key).map((field) => field && toJson(field))));
  const subject = `${owner.kind} ${owner.name}`;
  const inherited = merges && !base ? `${subject} merges into a Secret that is not provided.` : base?.moreKeys;
  const moreKeys = more ? `The ${more} of ${subject} may bring more keys.` : inherited;
  return { ...madeSecret(owner, owner.namespace, name, data), moreKeys, fingerprints };
}

function control(cluster: Cluster): Made {
  const secrets = new Map<string, ApiObject>();
  for (const [type, planOf] of SECRET_PLANNERS) {
    for (const owner of cluster.list(type)) {
      const plan = planOf(owner);
      const place = `${owner.namespace}/${plan.name}`;
      const given = secrets.get(place) ?? cluster.get('Secret', owner.namespace, plan.name ?? '');
      // A dump holds the Secret itself, which says more than the object that asked for it.
      const isFilled =
        given && (!plan.merges || (!plan.more && [...plan.keys].every(([key]) => dataOf(given).has(key))));
      if (plan.name && !isFilled) secrets.set(place, secretOf(owner, plan.name, plan, given));
    }
  }
  return { overwrites: [...secrets.values()] };
}

export const secretControllers: System = {
  id: 'secret-controllers',
  title: 'Secret controllers',
  about: 'An ExternalSecret, a SealedSecret or a Certificate makes a Secret, whose values are unknown.',
  evidence: { readFrom: 'external-secrets 2.9.0, sealed-secrets 0.36.6 and cert-manager 1.21.1' },
  activation: 'always',
  types: [...SECRET_PLANNERS.keys()],
  involved: (cluster) => [...SECRET_PLANNERS.keys()].some((type) => cluster.list(type).length > 0),
  control,
};
