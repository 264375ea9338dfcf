import { CONTAINER_LISTS } from '../api-server/validate-pod.ts';
import type { Cluster } from '../model/cluster.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import { at, itemsAt, type Node, scalarAt, textAt } from '../model/node.ts';
import { headOriginOf } from '../model/origin.ts';
import type { Pod } from '../model/pod.ts';
import type { ContainerContext } from './context.ts';
import { dataOf } from './data.ts';
import { Expander } from './expand.ts';
import { meaningOf } from './meaning.ts';
import { type DataKind, lookUp } from './references.ts';

const missingVolume = defineRule(
  'missing-volume',
  'error',
  'A mounted volume needs a ConfigMap, Secret or key that does not exist.',
  'Create the object or the key, correct the name, or set `optional: true` on the volume.',
);

const emptySubPath = defineRule(
  'sub-path-variable',
  'error',
  'A mount’s `subPathExpr` names a variable that is unset or empty. Only a warning without `complete`.',
  'Give the variable a value in the container’s `env`.',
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
  if (volumes.length === 0) return [];
  const mounted = mountedVolumes(pod);
  return volumes
    .filter((volume) => mounted.has(textAt(volume, 'name')))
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

/** A mount's `subPathExpr` is expanded against the final variables, and each that it names must have a value. */
export function subPathFaults(context: ContainerContext): Finding[] {
  return itemsAt(context.spec, 'volumeMounts').flatMap((mount) => {
    const node = scalarAt(mount, 'subPathExpr');
    if (!node) return [];
    const { steps = [] } = new Expander((name) => meaningOf(context, name)).expand(node.text);
    const { name, outcome, reason } = steps.find((step) => step.outcome === 'literal' || step.value === '') ?? {};
    if (name === undefined) return [];
    return emptySubPath({
      at: headOriginOf(node),
      // An object that is not provided, a webhook or a controller may yet set it.
      severity: context.cluster.settings.complete ? undefined : 'warning',
      summary: `subPathExpr needs a value for ${name}, or the container cannot be created. ${outcome === 'literal' ? reason : 'It is empty.'}`,
      remedy: `Set ${name} in env.`,
      realError: `missing value for ${name}`,
    });
  });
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
