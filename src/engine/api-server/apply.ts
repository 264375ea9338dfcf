import { type ApiObject, typeOf } from '../model/cluster.ts';
import type { Finding } from '../model/finding.ts';
import type { Manifest } from '../model/manifest.ts';
import { textAt } from '../model/node.ts';
import type { CheckedSettings } from '../scenario.ts';
import { accept, type CustomTypes } from './accept.ts';
import { reapply } from './reapply.ts';
import { keyOf } from './store.ts';

export interface Applied {
  /** One for each name: the one that the cluster holds or, where it holds none, the last that it refused. */
  readonly objects: readonly ApiObject[];
  readonly findings: readonly Finding[];
}

function withDefinitions(known: CustomTypes, manifests: readonly Manifest[]): CustomTypes {
  const types = new Map(known);
  for (const { node } of manifests) {
    if (textAt(node, 'kind') !== 'CustomResourceDefinition') continue;
    const type = `${textAt(node, 'spec', 'names', 'kind')}.${textAt(node, 'spec', 'group')}`;
    types.set(type, textAt(node, 'spec', 'scope') === 'Cluster');
  }
  return types;
}

/** One client-side `kubectl apply` of all manifests, in order. */
export function applyAll(manifests: readonly Manifest[], known: CustomTypes, settings: CheckedSettings): Applied {
  const customTypes = withDefinitions(known, manifests);
  const objects = new Map<unknown, ApiObject>();
  const findings: Finding[] = [];
  for (const manifest of manifests) {
    const accepted = accept(manifest, customTypes, settings);
    const { object } = accepted;
    for (const finding of accepted.findings) findings.push(finding);
    const key = object.name && !object.fragment ? keyOf(typeOf(object), object.namespace, object.name) : object;
    const earlier = objects.get(key);
    if (!earlier || earlier.refusal) objects.set(key, object);
    else if (!object.refusal) {
      const outcome = reapply(earlier, object);
      objects.set(key, outcome.object);
      if (outcome.finding) findings.push(outcome.finding);
    }
  }
  return { objects: [...objects.values()], findings };
}
