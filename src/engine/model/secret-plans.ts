import type { ApiObject } from './cluster.ts';
import { at, entriesAt, itemsAt, type Node, textAt } from './node.ts';

type Owner = Pick<ApiObject, 'node' | 'name'>;

/** The Secret that an object asks for. */
export interface SecretPlan {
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

function externalSecret({ node, name }: Owner): SecretPlan {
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

const sealedSecret = ({ node, name }: Owner): SecretPlan => ({
  name,
  keys: [...entriesAt(node, 'spec', 'encryptedData'), ...entriesAt(node, 'spec', 'template', 'data')],
  sourceOf: (key) => [at(node, 'spec', 'encryptedData', key), at(node, 'spec', 'template', 'data', key)],
});

const certificate = ({ node }: Owner): SecretPlan => ({
  name: textAt(node, 'spec', 'secretName'),
  keys: ['tls.crt', 'tls.key'].map((key) => [key, at(node, 'spec', 'secretName')]),
  sourceOf: () => [at(node, 'spec')],
  more: 'issuer',
});

/** By the cluster type of the object that asks. */
export const SECRET_PLANNERS: ReadonlyMap<string, (owner: Owner) => SecretPlan> = new Map([
  ['SealedSecret.bitnami.com', sealedSecret],
  ['Certificate.cert-manager.io', certificate],
  ['ExternalSecret.external-secrets.io', externalSecret],
]);
