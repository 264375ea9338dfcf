import { kubernetesReleases } from '../api-server/releases.ts';
import { CONTAINER_LISTS } from '../api-server/validate-pod.ts';
import { listNode, objectNode, stringNode, withEntry } from '../model/build.ts';
import { isDumped } from '../model/manifest.ts';
import {
  at,
  booleanAt,
  entriesAt,
  listAt,
  type MapNode,
  mapAt,
  type Node,
  numberAt,
  type Scalar,
  scalarAt,
  textAt,
} from '../model/node.ts';
import type { Pod, Workload } from '../model/pod.ts';
import type { Releases } from '../model/release.ts';
import { unknown } from '../model/value.ts';

const indexLabels = kubernetesReleases.change(
  '1.28',
  'Pods of a StatefulSet or an indexed Job carry their index as a label.',
);

const COMPLETION_INDEX = 'batch.kubernetes.io/job-completion-index';

const unknownNode = (label: string): Scalar => stringNode(unknown(label));

function scalarsOf(map: Node | undefined): Map<string, Scalar> {
  const scalars = new Map<string, Scalar>();
  entriesAt(map).forEach((node, key) => {
    if (node.type === 'scalar') scalars.set(key, node);
  });
  return scalars;
}

/** A copy of a pod spec with `edit` applied to each container and init container. */
export function editContainers(spec: MapNode, edit: (container: MapNode) => MapNode): MapNode {
  return CONTAINER_LISTS.reduce((edited, key) => {
    const list = listAt(spec, key);
    const items = list?.items.map((item) => (item.type === 'map' ? edit(item) : item));
    return list && items ? withEntry(edited, key, { ...list, items }) : edited;
  }, spec);
}

function withCompletionIndex(container: MapNode, mode: Scalar): MapNode {
  const name = 'JOB_COMPLETION_INDEX';
  const env = listAt(container, 'env') ?? listNode([]);
  if (env.items.some((entry) => textAt(entry, 'name') === name)) return container;
  const wins = 'The Job controller adds it as the last entry of env.';
  const writer = { id: 'job', title: 'Job controller', detail: 'env', rank: Number.MAX_SAFE_INTEGER, wins };
  const entry = { ...objectNode({ name, value: '0' }, mode), writer, label: 'the Job controller, for the first pod' };
  return withEntry(container, 'env', { ...env, items: [...env.items, entry] });
}

/** True for a Pod that `kubectl get` printed, whose name, address and node are then facts. */
export const isLive = ({ controller, template }: Workload): boolean => controller === 'Pod' && isDumped(template);

/** The first pod that a workload's controller makes: index 0 where pods have an index. */
export function firstPod(workload: Workload, releases: Releases): Pod {
  const { owner, template, controller } = workload;
  const labels = scalarsOf(at(template, 'metadata', 'labels'));
  const annotations = scalarsOf(at(template, 'metadata', 'annotations'));
  const ownName = stringNode(workload.name, at(owner.node, 'metadata', 'name'));
  const live = isLive(workload);
  let spec = mapAt(template, 'spec') ?? objectNode({});
  let name = unknownNode('pod name');

  if (controller === 'Pod' && owner.name && !owner.fragment) name = ownName;
  if (controller === 'Deployment') labels.set('pod-template-hash', unknownNode('pod template hash'));
  if (controller === 'DaemonSet')
    labels.set(
      'pod-template-generation',
      stringNode(textAt(owner.node, 'metadata', 'annotations', 'deprecated.daemonset.template.generation') ?? '1'),
    );
  if (controller === 'DaemonSet' || controller === 'StatefulSet')
    labels.set('controller-revision-hash', unknownNode('revision hash'));
  if (controller === 'StatefulSet') {
    const index = String(numberAt(owner.node, 'spec', 'ordinals', 'start') ?? 0);
    name = stringNode(`${workload.name}-${index}`, ownName);
    spec = withEntry(spec, 'hostname', name);
    // The controller overwrites the template's own subdomain, with nothing if it has no serviceName.
    if (owner.kind === controller)
      spec = withEntry(spec, 'subdomain', scalarAt(owner.node, 'spec', 'serviceName') ?? stringNode(''));
    labels.set('statefulset.kubernetes.io/pod-name', name);
    if (indexLabels.in(releases)) labels.set('apps.kubernetes.io/pod-index', stringNode(index));
  }
  if (controller === 'Job' || controller === 'CronJob') {
    const job = controller === 'Job' ? at(owner.node, 'spec') : at(owner.node, 'spec', 'jobTemplate', 'spec');
    const jobName = controller === 'Job' && owner.name ? ownName : unknownNode('Job name');
    for (const prefix of booleanAt(job, 'manualSelector') ? [] : ['', 'batch.kubernetes.io/']) {
      if (!labels.has(`${prefix}job-name`)) labels.set(`${prefix}job-name`, jobName);
      if (!labels.has(`${prefix}controller-uid`)) labels.set(`${prefix}controller-uid`, unknownNode('Job UID'));
    }
    const mode = scalarAt(job, 'completionMode');
    if (mode?.value === 'Indexed') {
      annotations.set(COMPLETION_INDEX, stringNode('0', mode));
      if (at(job, 'backoffLimitPerIndex'))
        annotations.set('batch.kubernetes.io/job-index-failure-count', stringNode('0', mode));
      if (indexLabels.in(releases)) labels.set(COMPLETION_INDEX, stringNode('0', mode));
      spec = editContainers(spec, (container) => withCompletionIndex(container, mode));
      if (!jobName.parts) spec = withEntry(spec, 'hostname', stringNode(`${workload.name}-0`, ownName));
    }
  }
  return {
    workload,
    namespace: workload.namespace,
    name,
    uid: (live && scalarAt(template, 'metadata', 'uid')) || unknownNode('pod UID'),
    labels,
    annotations,
    spec,
    status: live ? mapAt(template, 'status') : undefined,
    refusal: workload.refusal,
    notes: workload.notes ?? [],
    findings: [],
  };
}
