import { kubernetesReleases } from '../../../api-server/releases.ts';
import { CONTAINER_LISTS } from '../../../api-server/validate-pod.ts';
import { isLive } from '../../../controllers/first-pod.ts';
import { stringNode, withEntry } from '../../../model/build.ts';
import type { ApiObject, Cluster } from '../../../model/cluster.ts';
import { itemsAt, type Scalar, textAt } from '../../../model/node.ts';
import { headOriginOf } from '../../../model/origin.ts';
import type { Pod } from '../../../model/pod.ts';
import { isAtLeast } from '../../../model/release.ts';
import { concat, unknown, type Value } from '../../../model/value.ts';
import { fieldEntry, literal, nameOf, withItems } from '../../entries.ts';
import { notInjected } from '../../webhooks/findings.ts';
import { annotationOf, says } from '../../webhooks/opentelemetry/annotations.ts';
import { ATTRIBUTES } from '../../webhooks/opentelemetry/names.ts';
import type { Built } from '../operator-env.ts';
import { CONTAINER, collectorEnv } from './container.ts';
import { COLLECTOR } from './names.ts';

export const INJECT = 'sidecar.opentelemetry.io/inject';
const FIRST_WITH_NATIVE_SIDECARS = '1.29';

export const isSidecar = ({ node }: ApiObject): boolean => textAt(node, 'spec', 'mode') === 'sidecar';

function attributesOf(pod: Pod | undefined): Value {
  if (!pod) return unknown('attributes of the pod');
  const { controller, name } = pod.workload;
  const [deployment, replicaSet] = [controller === 'Deployment', controller === 'ReplicaSet'];
  const replicaSetName = replicaSet ? name : concat(`${name}-`, unknown('pod template hash'));
  return concat(
    deployment ? concat(`k8s.deployment.name=${name},k8s.deployment.uid=`, unknown('deployment UID'), ',') : '',
    `k8s.namespace.name=${pod.namespace},k8s.node.name=$(${ATTRIBUTES}_NODE_NAME),`,
    `k8s.pod.name=$(${ATTRIBUTES}_POD_NAME),k8s.pod.uid=$(${ATTRIBUTES}_POD_UID)`,
    deployment || replicaSet
      ? concat(',k8s.replicaset.name=', replicaSetName, ',k8s.replicaset.uid=', unknown('replicaset UID'))
      : '',
  );
}

/** The collector's container in a pod of another workload or, without `pod`, in any. */
export function sidecarOf(collector: ApiObject, pod: Pod | undefined, cluster: Cluster): Built {
  const env = collectorEnv(collector, cluster, true);
  const config = literal('OTEL_CONFIG', unknown('spec.config, as the operator writes it'));
  env.override([config]);
  if (env.find(ATTRIBUTES)) return env.build();
  return env
    .override([
      fieldEntry(`${ATTRIBUTES}_POD_NAME`, 'metadata.name'),
      fieldEntry(`${ATTRIBUTES}_POD_UID`, 'metadata.uid'),
      fieldEntry(`${ATTRIBUTES}_NODE_NAME`, 'spec.nodeName'),
      literal(ATTRIBUTES, attributesOf(pod)),
    ])
    .build();
}

function collectorsFor(annotation: Scalar, pod: Pod, cluster: Cluster): ApiObject[] {
  if (says(annotation, 'true')) return cluster.list(COLLECTOR, pod.namespace).filter(isSidecar);
  const [name = '', namespace = pod.namespace] = annotation.text.split('/').reverse();
  return cluster.list(COLLECTOR, namespace).filter((each) => each.name === name && isSidecar(each));
}

/** Adds the collector to a pod whose annotation, or whose Namespace's, asks for it. */
export function admit(pod: Pod, cluster: Cluster): Pod {
  const annotation = annotationOf(pod, cluster.get('Namespace', '', pod.namespace), INJECT);
  const hasOne = CONTAINER_LISTS.some((list) => itemsAt(pod.spec, list).some((each) => nameOf(each) === CONTAINER));
  if (!annotation || says(annotation, 'false') || hasOne || isLive(pod.workload)) return pod;
  const [collector, second] = collectorsFor(annotation, pod, cluster);
  if (!collector || second) {
    const cause = second
      ? 'the namespace has several collectors in sidecar mode'
      : 'the files have no such collector in sidecar mode';
    const summary = `The OpenTelemetry webhook adds no collector to this pod, as ${cause}.`;
    const remedy = 'Name one with mode: sidecar in the annotation.';
    return { ...pod, findings: [...pod.findings, notInjected({ at: headOriginOf(annotation), summary, remedy })] };
  }
  const { container, findings } = sidecarOf(collector, pod, cluster);
  const isNative = isAtLeast(kubernetesReleases.chosen(cluster.settings), FIRST_WITH_NATIVE_SIDECARS);
  const [inits, regular] = isNative
    ? [[withEntry(container, 'restartPolicy', stringNode('Always'))], []]
    : [[], [container]];
  const initContainers = [
    ...itemsAt(pod.spec, 'initContainers'),
    ...itemsAt(collector.node, 'spec', 'initContainers'),
    ...inits,
  ];
  const spec = withItems(withItems(pod.spec, 'initContainers', initContainers), 'containers', [
    ...itemsAt(pod.spec, 'containers'),
    ...regular,
  ]);
  const note = {
    container: CONTAINER,
    title: 'Added by a webhook',
    text: `The OpenTelemetry operator adds it, from the collector ${collector.name}.`,
  };
  return { ...pod, spec, notes: [...pod.notes, note], findings: [...pod.findings, ...findings] };
}
