import { dataOf } from '../kubelet/data.ts';
import { stringNode } from '../model/build.ts';
import type { ApiObject, Cluster } from '../model/cluster.ts';
import { fingerprintOf } from '../model/fingerprint.ts';
import { at, entriesAt, itemsAt, type Node, type Scalar, textAt, toJson } from '../model/node.ts';
import { unknown } from '../model/value.ts';
import { madeSecret } from './made.ts';
import type { Made, System } from './system.ts';

/** The Secret that an object asks for. */
interface Plan {
  readonly name: string | undefined;
  /** Each with the text that names it. */
  readonly keys: Iterable<readonly [string, Node | undefined]>;
  /** The fields that decide a key's value or, for the empty key, the further keys. */
  sourceOf(key: string): readonly (Node | undefined)[];
  /** What may bring further keys. */
  readonly more?: string;
  /** True where the keys go into a Secret that something else makes. */
  readonly merges?: boolean;
}

function externalSecret({ node, name }: ApiObject): Plan {
  const target = at(node, 'spec', 'target');
  const templated = entriesAt(target, 'template', 'data');
  const hasTemplateFrom = itemsAt(target, 'template', 'templateFrom').length > 0;
  // A template's keys replace the fetched ones.
  const keepsFetched =
    textAt(target, 'template', 'mergePolicy') === 'Merge' || (templated.size === 0 && !hasTemplateFrom);
  const fetched = itemsAt(node, 'spec', 'data').map(
    (item) => [textAt(item, 'secretKey') ?? '', at(item, 'secretKey')] as const,
  );
  const hasDataFrom = keepsFetched && itemsAt(node, 'spec', 'dataFrom').length > 0;
  const policy = textAt(target, 'creationPolicy') ?? '';
  return {
    name: policy === 'None' ? undefined : textAt(target, 'name') || name,
    keys: [...(keepsFetched ? fetched : []), ...templated],
    sourceOf(key) {
      const template = templated.get(key);
      const items = itemsAt(node, 'spec', 'data').filter((item) => {
        const name = textAt(item, 'secretKey') ?? '';
        return template ? textAt(template)?.includes(name) : name === key;
      });
      const bulk = template || key === '' ? [at(node, 'spec', 'dataFrom'), at(target, 'template', 'templateFrom')] : [];
      return [at(node, 'spec', 'secretStoreRef'), template, ...items, ...bulk];
    },
    more: hasDataFrom ? 'dataFrom' : hasTemplateFrom ? 'templateFrom' : undefined,
    merges: policy.endsWith('Merge'),
  };
}

const sealedSecret = ({ node, name }: ApiObject): Plan => ({
  name,
  keys: [...entriesAt(node, 'spec', 'encryptedData'), ...entriesAt(node, 'spec', 'template', 'data')],
  sourceOf: (key) => [at(node, 'spec', 'encryptedData', key), at(node, 'spec', 'template', 'data', key)],
});

const certificate = ({ node }: ApiObject): Plan => ({
  name: textAt(node, 'spec', 'secretName'),
  keys: ['tls.crt', 'tls.key'].map((key) => [key, at(node, 'spec', 'secretName')]),
  sourceOf: () => [at(node, 'spec')],
  more: 'issuer',
});

const PLANNERS = new Map([
  ['SealedSecret.bitnami.com', sealedSecret],
  ['Certificate.cert-manager.io', certificate],
  ['ExternalSecret.external-secrets.io', externalSecret],
]);

function secretOf(
  owner: ApiObject,
  name: string,
  { keys, more, merges, sourceOf }: Plan,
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
  for (const [type, planOf] of PLANNERS) {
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
  types: [...PLANNERS.keys()],
  involved: (cluster) => [...PLANNERS.keys()].some((type) => cluster.list(type).length > 0),
  control,
};
