import type { Caches } from '../model/caches.ts';
import { type ApiObject, typeOf } from '../model/cluster.ts';
import type { Finding } from '../model/finding.ts';
import type { Manifest } from '../model/manifest.ts';
import { at, textAt } from '../model/node.ts';
import { originOf } from '../model/origin.ts';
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

/** Helm, Flux and Argo CD put a LimitRange before any Pod, whatever the order of the files. */
const isAppliedInOrder = ({ serverSide, isSentByHelm, defaultNamespace }: Manifest): boolean =>
  !serverSide && !isSentByHelm && defaultNamespace === undefined;

/**
 * Tells each Pod which LimitRanges come too late for it. `created` has the keys in their order. Without `complete`,
 * one in another file is taken for something that the cluster had before.
 */
function markLaterLimitRanges(
  objects: Map<unknown, ApiObject>,
  created: ReadonlySet<unknown>,
  { complete }: CheckedSettings,
): void {
  const laterByNamespace = new Map<string, ApiObject[]>();
  for (const key of [...created].reverse()) {
    const object = objects.get(key);
    if (!object || object.group || object.refusal) continue;
    const later = laterByNamespace.get(object.namespace);
    if (object.kind === 'LimitRange' && !later?.push(object)) laterByNamespace.set(object.namespace, [object]);
    if (object.kind !== 'Pod' || !later) continue;
    const file = originOf(object.node)?.file;
    const names = later.filter(({ node }) => complete || originOf(node)?.file === file).map(({ name }) => name);
    if (names.length > 0) objects.set(key, { ...object, laterLimitRanges: names });
  }
}

/** One client-side `kubectl apply` of all manifests, in order. The first `present` stand for what the cluster already holds. */
export function applyAll(
  manifests: readonly Manifest[],
  known: CustomTypes,
  settings: CheckedSettings,
  caches: Caches,
  present = 0,
): Applied {
  const customTypes = withDefinitions(known, manifests);
  const objects = new Map<unknown, ApiObject>();
  const addressHolders = new Map<string, ApiObject>();
  const created = new Set<unknown>();
  const findings: Finding[] = [];
  const all = manifests.map((manifest) => accept(manifest, customTypes, settings, caches));
  const heldBackBy = holdingBack(
    manifests,
    all.map(({ object }) => object),
  );
  let held: ReadonlySet<ApiObject> | undefined;
  all.forEach((accepted, index) => {
    if (index === present) held = new Set(objects.values());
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
    if (!earlier || earlier.refusal) {
      objects.set(key, object);
      if (isAppliedInOrder(manifests[index] as Manifest)) created.add(key);
    } else if (!object.refusal) {
      const isServerSide = (settings.serverSideApply ?? manifests[index]?.serverSide) === true;
      const outcome = reapply(earlier, object, isServerSide, held?.has(earlier) === true);
      objects.set(key, outcome.object);
      findings.push(...outcome.findings);
    }
  });
  if (all.some(({ type }) => type === 'LimitRange')) markLaterLimitRanges(objects, created, settings);
  return { objects: [...objects.values()], findings };
}
