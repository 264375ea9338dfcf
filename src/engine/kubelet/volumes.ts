import { CONTAINER_LISTS } from '../api-server/validate-pod.ts';
import type { Cluster } from '../model/cluster.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import { at, itemsAt, type Node, textAt } from '../model/node.ts';
import { headOriginOf } from '../model/origin.ts';
import type { Pod } from '../model/pod.ts';
import { dataOf } from './data.ts';
import { type DataKind, lookUp } from './references.ts';

const missingVolume = defineRule(
  'missing-volume',
  'error',
  'A mounted volume needs a ConfigMap, Secret or key that does not exist.',
);

function* referencesOf(volume: Node): Generator<[DataKind, Node, string]> {
  for (const holder of [volume, ...itemsAt(volume, 'projected', 'sources')]) {
    const [configMap, secret] = [at(holder, 'configMap'), at(holder, 'secret')];
    if (configMap) yield ['ConfigMap', configMap, 'name'];
    if (secret) yield ['Secret', secret, holder === volume ? 'secretName' : 'name'];
  }
}

function faultOf(
  pod: Pod,
  cluster: Cluster,
  [kind, reference, nameKey]: [DataKind, Node, string],
): [string, string] | undefined {
  const { state, isOptional, object, name, source } = lookUp({ pod, cluster }, kind, reference, nameKey);
  if (isOptional || state === 'not-provided') return undefined;
  if (state !== 'found' || !object)
    return [source, `${kind.toLowerCase()} "${pod.host?.objectName(name) ?? name}" not found`];
  const absent = itemsAt(reference, 'items')
    .map((item) => textAt(item, 'key') ?? '')
    .find((key) => !dataOf(object).has(key) && !at(object.node, 'binaryData', key));
  if (absent === undefined || object.moreKeys) return undefined;
  return [
    `key ${absent} of ${source}`,
    `${kind === 'Secret' ? 'references non-existent secret' : 'configmap references non-existent config'} key: ${absent}`,
  ];
}

function mountedVolumes({ spec }: Pod): Set<string | undefined> {
  const containers = CONTAINER_LISTS.flatMap((list) => itemsAt(spec, list));
  return new Set(
    containers.flatMap((container) => itemsAt(container, 'volumeMounts')).map((mount) => textAt(mount, 'name')),
  );
}

/** The kubelet starts no container of a pod until it has set up every volume that one of them mounts. */
export function volumeFaults(pod: Pod, cluster: Cluster): Finding[] {
  const volumes = itemsAt(pod.spec, 'volumes');
  const mounted = volumes.length > 0 ? mountedVolumes(pod) : undefined;
  return volumes
    .filter((volume) => mounted?.has(textAt(volume, 'name')))
    .flatMap((volume) =>
      [...referencesOf(volume)].flatMap((reference) => {
        const [needed, error] = faultOf(pod, cluster, reference) ?? [];
        const name = textAt(volume, 'name');
        if (!needed) return [];
        return missingVolume({
          at: headOriginOf(reference[1]),
          summary: `Volume ${name} needs ${needed}, which the cluster does not have, so no container of the pod starts.`,
          remedy: 'Create it, or set optional: true.',
          realError: `MountVolume.SetUp failed for volume "${name}" : ${error}`,
        });
      }),
    );
}

/** The kubelet reads a `fileKeyRef` from the volume's folder, which it sets up only for a mount. */
export function unmountedFileFault(pod: Pod, reference: Node, variable: string): Finding | undefined {
  const name = textAt(reference, 'volumeName');
  if (pod.refusal || pod.workload.owner.fragment || mountedVolumes(pod).has(name)) return undefined;
  const summary = `${variable} is read from volume ${name}, which no container mounts, so the container cannot be created.`;
  return missingVolume({
    at: headOriginOf(reference),
    summary,
    remedy: 'Mount it in the init container that writes the file.',
    variable,
  });
}
