import { KINDS } from './kinds.ts';
import { keyOf, type LiveObject } from './objects.ts';

/** The key of what makes an object. For a Deployment's pod it is the Deployment, and not its ReplicaSet. */
export function ownerOf({ metadata }: LiveObject): string | undefined {
  const owner = metadata.ownerReferences?.find(({ controller }) => controller);
  if (!owner) return undefined;
  const hash = owner.kind === 'ReplicaSet' && metadata.labels?.['pod-template-hash'];
  return hash && owner.name.endsWith(`-${hash}`)
    ? keyOf('Deployment', { ...metadata, name: owner.name.slice(0, -hash.length - 1) })
    : keyOf(owner.kind, { ...metadata, name: owner.name });
}

export const isWorkload = ({ kind }: LiveObject): boolean =>
  KINDS.some((each) => each.kind === kind && each.role === 'workload');

/**
 * Leaves out the workloads that only repeat another: those that a listed one makes, and a controller's ReplicaSets.
 * Of the pods of any other controller, one of each revision stays.
 */
export function withoutRepeats(workloads: readonly LiveObject[]): LiveObject[] {
  const isOwnedSet = (object: LiveObject): boolean => object.kind === 'ReplicaSet' && ownerOf(object) !== undefined;
  const candidates = workloads.filter((object) => !isOwnedSet(object));
  const listed = new Set(candidates.map(({ kind, metadata }) => keyOf(kind, metadata)));
  const seen = new Set<string>();
  return candidates.filter((object) => {
    const owner = ownerOf(object);
    if (owner === undefined) return true;
    const key = `${owner} ${object.metadata.labels?.['pod-template-hash']}`;
    const isRepeat = listed.has(owner) || (/\/(?:Deployment|ReplicaSet|DaemonSet)\//.test(owner) && seen.has(key));
    seen.add(key);
    return !isRepeat;
  });
}
