import { subscriptOf } from '../../api-server/validate-env.ts';
import { CONTAINER_LISTS } from '../../api-server/validate-pod.ts';
import { stringNode, withEntry } from '../../model/build.ts';
import { at, booleanAt, itemsAt, type MapNode, mapsAt, type Node, type Scalar, textAt } from '../../model/node.ts';
import type { Pod } from '../../model/pod.ts';
import { unknown } from '../../model/value.ts';
import { withItems } from '../entries.ts';
import { OWN_PREFIX } from './prefix.ts';
import { vclusterReleases } from './releases.ts';

vclusterReleases.change(
  '0.21.0',
  'Most labels keep their keys on the host. fieldRef gives the virtual pod’s label in every release.',
);

const AUTOSCALER = 'cluster-autoscaler.kubernetes.io/';
const FIELD_PATH = ['valueFrom', 'fieldRef', 'fieldPath'];

/** The fields that the copy keeps in annotations, because its own are the host's. */
const REDIRECTED = new Map([
  ['metadata.name', `${OWN_PREFIX}name`],
  ['metadata.namespace', `${OWN_PREFIX}namespace`],
  ['metadata.uid', `${OWN_PREFIX}uid`],
  ['spec.serviceAccountName', `${OWN_PREFIX}service-account-name`],
]);

const carries = (pod: Pod, key: string | undefined): boolean => Boolean(key && pod.annotations.get(key)?.text);

/** The annotations of the pod's copy on the host. */
export function hostAnnotations(pod: Pod): Map<string, Scalar> {
  const { spec, workload } = pod;
  const annotations = new Map(pod.annotations);
  for (const container of CONTAINER_LISTS.flatMap((list) => itemsAt(spec, list))) {
    for (const entry of itemsAt(container, 'env')) {
      const { map, key = '' } = subscriptOf(textAt(entry, ...FIELD_PATH) ?? '') ?? {};
      if (map !== 'annotations' || !key.startsWith(OWN_PREFIX)) continue;
      if (!annotations.has(key) || /\/(object|managed)-/.test(key)) {
        annotations.set(key, stringNode(unknown(`vcluster’s annotation ${key}`)));
      }
    }
  }
  const account = textAt(spec, 'serviceAccountName') || textAt(spec, 'serviceAccount') || 'default';
  const virtual = [pod.name, stringNode(pod.namespace), pod.uid, stringNode(account, at(spec, 'serviceAccountName'))];
  for (const [index, key] of [...REDIRECTED.values()].entries()) {
    if (!carries(pod, key)) annotations.set(key, virtual[index] as Scalar);
  }
  if (!annotations.has(`${AUTOSCALER}safe-to-evict`)) {
    const owner = mapsAt(workload.template, 'metadata', 'ownerReferences').find((each) =>
      booleanAt(each, 'controller'),
    );
    const controller = workload.controller === 'Pod' ? textAt(owner, 'kind') : workload.controller;
    annotations.set(`${AUTOSCALER}safe-to-evict`, stringNode(String(controller !== undefined)));
    if (controller === 'DaemonSet') annotations.set(`${AUTOSCALER}daemonset-pod`, stringNode('true'));
  }
  return annotations;
}

/** The redirection shows only where the pod brings such an annotation itself, so other entries stay as written. */
export function withRedirectedFields(container: MapNode, pod: Pod): MapNode {
  const redirect = (entry: Node): Node => {
    const key = REDIRECTED.get(textAt(entry, ...FIELD_PATH) ?? '');
    if (entry.type !== 'map' || !carries(pod, key)) return entry;
    return withEntry(entry, FIELD_PATH, stringNode(`metadata.annotations['${key}']`, at(entry, ...FIELD_PATH)));
  };
  return withItems(container, 'env', itemsAt(container, 'env').map(redirect));
}

/** The copy has another name, so vcluster sets its host name from the virtual one. */
export function withHostname(spec: MapNode, { name }: Pod): MapNode {
  if (textAt(spec, 'hostname') || name.parts) return spec;
  return withEntry(spec, 'hostname', stringNode(name.text.slice(0, 63).replaceAll('.', '-').replace(/-$/, ''), name));
}
