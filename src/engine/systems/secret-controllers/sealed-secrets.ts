import type { ApiObject } from '../../model/cluster.ts';
import { at, booleanAt, entriesAt, itemsAt, textAt } from '../../model/node.ts';
import type { Plan, Takeover } from './plan.ts';

const PREFIX = 'sealedsecrets.bitnami.com';

/** The annotations count on the Secret that exists, and not on the SealedSecret. */
function takeOver(owner: ApiObject, { node, name }: ApiObject): Takeover {
  const says = (word: string): boolean => textAt(node, 'metadata', 'annotations', `${PREFIX}/${word}`) === 'true';
  const isOwned = itemsAt(node, 'metadata', 'ownerReferences').some(
    (each) =>
      booleanAt(each, 'controller') && textAt(each, 'kind') === owner.kind && textAt(each, 'name') === owner.name,
  );
  if (says('patch')) return { action: 'merges' };
  if (says('managed') || isOwned) return { action: 'replaces' };
  return {
    action: 'leaves',
    reason: 'its controller leaves alone a Secret that it does not manage',
    remedy: `Annotate the Secret with ${PREFIX}/managed: "true", or with ${PREFIX}/patch: "true" to keep its other keys.`,
    realError: `failed update: Resource "${name}" already exists and is not managed by SealedSecret`,
  };
}

export function planSealedSecret(owner: ApiObject): Plan[] {
  const { node, namespace, name } = owner;
  const plan: Plan = {
    owner,
    kind: 'Secret',
    namespace,
    name,
    keys: new Map([...entriesAt(node, 'spec', 'encryptedData'), ...entriesAt(node, 'spec', 'template', 'data')]),
    sourceOf: (key) => [at(node, 'spec', 'encryptedData', key), at(node, 'spec', 'template', 'data', key)],
    takeOver: (given) => takeOver(owner, given),
  };
  return [plan];
}
