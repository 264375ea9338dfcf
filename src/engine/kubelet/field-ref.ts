import { kubernetesReleases } from '../api-server/releases.ts';
import { subscriptOf } from '../api-server/validate-env.ts';
import { at, contentOf, itemsAt, type Node, type Scalar, scalarAt, textAt } from '../model/node.ts';
import { hasUnknownController, type Pod } from '../model/pod.ts';
import type { Releases } from '../model/release.ts';
import { unknown, type Value } from '../model/value.ts';

const topologyLabels = kubernetesReleases.change(
  '1.35',
  'A pod gets its node’s topology.kubernetes.io zone and region labels.',
);

/** A value from the downward API. */
export interface Reading {
  readonly value: Value;
  /** The text that holds it, where the files do. */
  readonly node?: Node;
  readonly remark?: string;
}

const UNKNOWN_LABELS = new Map([
  ['spec.nodeName', 'node name'],
  ['spec.host', 'node name'],
  ['status.hostIP', 'node IP'],
  ['status.hostIPs', 'node IPs'],
  ['status.podIP', 'pod IP'],
  ['status.podIPs', 'pod IPs'],
]);

const read = (node: Scalar): Reading => ({ value: contentOf(node), node });

function readSubscript(pod: Pod, map: 'labels' | 'annotations', key: string, releases: Releases): Reading {
  const noun = map.slice(0, -1);
  const node = pod[map].get(key);
  if (
    map === 'labels' &&
    /^topology\.kubernetes\.io\/(zone|region)$/.test(key) &&
    topologyLabels.in(releases) &&
    !pod.status
  ) {
    return { value: unknown(`${key} of the node`) };
  }
  if (node) return read(node);
  if (map === 'annotations' && key === 'kubernetes.io/config.source') return { value: 'api' };
  if (map === 'annotations' && key === 'kubernetes.io/config.seen')
    return { value: unknown('when the kubelet first saw the pod') };
  const { owner, controller } = pod.workload;
  if (controller === 'Pod' && !pod.status && key === 'kubectl.kubernetes.io/last-applied-configuration') {
    return { value: unknown('the manifest, if kubectl apply made the Pod') };
  }
  if (owner.fragment || hasUnknownController(pod.workload)) return { value: unknown(`${noun} ${key}`) };
  const isOnOwner = controller !== 'Pod' && at(owner.node, 'metadata', map, key) !== undefined;
  const hint = isOnOwner ? ` The ${owner.kind} has it, but only those of its pod template reach the pod.` : '';
  return { value: '', remark: `The pod has no ${noun} ${key}, which gives an empty value.${hint}` };
}

function readLive({ status }: Pod, field: string): Reading | undefined {
  const node = at(status, field);
  if (node?.type !== 'list') return node?.type === 'scalar' ? read(node) : undefined;
  return {
    value: itemsAt(node)
      .map((item) => textAt(item, 'ip'))
      .join(','),
    node,
  };
}

/** The value of a `fieldRef`. */
export function readField(pod: Pod, path: string, releases: Releases): Reading {
  const subscript = subscriptOf(path);
  if (subscript) return readSubscript(pod, subscript.map, subscript.key, releases);
  if (path === 'metadata.name') return read(pod.name);
  if (path === 'metadata.uid') return read(pod.uid);
  if (path === 'metadata.namespace') {
    const node = scalarAt(pod.workload.owner.node, 'metadata', 'namespace');
    return { value: pod.namespace, node: node?.value === pod.namespace ? node : undefined };
  }
  if (path === 'spec.serviceAccountName') {
    const node = ['serviceAccountName', 'serviceAccount']
      .map((key) => scalarAt(pod.spec, key))
      .find((each) => each?.value);
    const { fragment = 'pod spec' } = pod.workload.owner;
    return node ? read(node) : { value: fragment === 'pod spec' ? 'default' : unknown('service account of the pod') };
  }
  const label = UNKNOWN_LABELS.get(path);
  const nodeName = label === 'node name' ? scalarAt(pod.spec, 'nodeName') : undefined;
  if (nodeName?.value) return read(nodeName);
  const live = label && path.startsWith('status.') ? readLive(pod, path.slice('status.'.length)) : undefined;
  return live ?? { value: unknown(label ?? path) };
}
