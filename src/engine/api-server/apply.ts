import type { Caches } from '../model/caches.ts';
import { type ApiObject, typeOf } from '../model/cluster.ts';
import type { Finding } from '../model/finding.ts';
import type { Manifest } from '../model/manifest.ts';
import { at, textAt } from '../model/node.ts';
import type { CheckedSettings } from '../scenario.ts';
import { accept, type CustomTypes } from './accept.ts';
import { holdingBack } from './flux-apply.ts';
import { reapply } from './reapply.ts';
import { Validator } from './validator.ts';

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

/** Refuses a Service whose address another one has. Files that are not complete may come from two clusters. */
function withFreeAddress(object: ApiObject, holders: Map<string, ApiObject>, settings: CheckedSettings): ApiObject {
  const isAllocated = settings.complete && !object.refusal && typeOf(object) === 'Service';
  const address = isAllocated ? textAt(object.node, 'spec', 'clusterIP') : undefined;
  if (!address || address === 'None') return object;
  const holder = holders.get(address) ?? object;
  holders.set(address, holder);
  if (holder.namespace === object.namespace && holder.name === object.name) return object;
  const check = new Validator(`Service "${object.name}"`, settings);
  const complaint = `Invalid value: ["${address}"]: failed to allocate IP ${address}: provided IP is already allocated`;
  check.fail(at(object.node, 'spec', 'clusterIP'), 'spec.clusterIPs', complaint, {
    summary: `Service ${holder.name} has this clusterIP already.`,
  });
  return { ...object, refusal: check.findings[0] };
}

/** One client-side `kubectl apply` of all manifests, in order. */
export function applyAll(
  manifests: readonly Manifest[],
  known: CustomTypes,
  settings: CheckedSettings,
  caches: Caches,
): Applied {
  const customTypes = withDefinitions(known, manifests);
  const objects = new Map<unknown, ApiObject>();
  const addressHolders = new Map<string, ApiObject>();
  const findings: Finding[] = [];
  const all = manifests.map((manifest) => accept(manifest, customTypes, settings, caches));
  const heldBackBy = holdingBack(
    manifests,
    all.map(({ object }) => object),
  );
  for (const [index, accepted] of all.entries()) {
    const refusal = accepted.object.refusal ? undefined : heldBackBy(manifests[index] as Manifest);
    const object = withFreeAddress(
      refusal ? { ...accepted.object, refusal } : accepted.object,
      addressHolders,
      settings,
    );
    if (object.refusal && object !== accepted.object) findings.push(object.refusal);
    for (const finding of accepted.findings) findings.push(finding);
    const { key } = accepted;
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
