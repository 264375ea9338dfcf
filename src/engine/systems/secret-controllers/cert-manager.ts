import type { ApiObject } from '../../model/cluster.ts';
import { at, textAt } from '../../model/node.ts';
import type { Plan } from './plan.ts';

export function planCertificate(owner: ApiObject): Plan[] {
  const spec = at(owner.node, 'spec');
  const plan: Plan = {
    owner,
    kind: 'Secret',
    namespace: owner.namespace,
    name: textAt(spec, 'secretName') ?? '',
    keys: new Map(['tls.crt', 'tls.key'].map((key) => [key, at(spec, 'secretName')])),
    sourceOf: () => [spec],
    takeOver: () => ({ action: 'merges' }),
    more: 'issuer',
  };
  return [plan];
}
