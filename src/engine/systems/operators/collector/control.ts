import { objectNode } from '../../../model/build.ts';
import type { ApiObject, Cluster } from '../../../model/cluster.ts';
import type { Finding } from '../../../model/finding.ts';
import { at, booleanAt, mapsAt, textAt } from '../../../model/node.ts';
import type { Workload } from '../../../model/pod.ts';
import type { Made } from '../../system.ts';
import { podMetadataIn } from '../../webhooks/webhook.ts';
import { asWritten } from '../operator-env.ts';
import { leftOut, scratchVolumes, titleOf, workloadOf } from '../pods.ts';
import { collectorEnv, OPERATOR, proxyCaveat } from './container.ts';
import { COLLECTOR } from './names.ts';
import { INJECT, isSidecar, sidecarOf } from './sidecar.ts';

const CONTROLLERS = new Map([
  ['daemonset', 'DaemonSet'],
  ['statefulset', 'StatefulSet'],
]);
const ORDER =
  'spec.env comes first, so its $(VAR) cannot see the operator’s entries. Those are added where env lacks their names.';

function deployed(owner: ApiObject, cluster: Cluster): Workload {
  const spec = at(owner.node, 'spec');
  const name = `${owner.name}-collector`;
  return workloadOf(OPERATOR, owner, cluster, {
    controller: CONTROLLERS.get(textAt(spec, 'mode') ?? '') ?? 'Deployment',
    name,
    containers: [collectorEnv(owner, cluster, false).build(), ...mapsAt(spec, 'additionalContainers').map(asWritten)],
    initContainers: mapsAt(spec, 'initContainers').map(asWritten),
    metadata: [at(owner.node, 'metadata'), objectNode({ annotations: at(spec, 'podAnnotations') })],
    fields: {
      serviceAccountName: textAt(spec, 'serviceAccount') || name,
      hostNetwork: at(spec, 'hostNetwork'),
      volumes: scratchVolumes(spec),
    },
    order: ORDER,
    caveats: proxyCaveat(owner, cluster),
  });
}

/** Shows a sidecar that no pod among the files asks for. */
function standIn(owner: ApiObject, cluster: Cluster): Workload {
  const text = `This container goes into each pod with the annotation ${INJECT}. None of those is among the files.`;
  return workloadOf(OPERATOR, owner, cluster, {
    variant: 'sidecar',
    controller: owner.kind,
    name: owner.name,
    containers: [sidecarOf(owner, undefined, cluster)],
    order: ORDER,
    notes: [{ title: 'A sidecar', text }],
    caveats: proxyCaveat(owner, cluster),
  });
}

/** What the pods among the files ask for, each as `namespace/name` or `namespace/true`. */
function requestsIn(cluster: Cluster): Set<string> {
  return new Set(
    podMetadataIn(cluster).map(({ namespace, metadata }) => {
      const value = textAt(metadata, 'annotations', INJECT) ?? '';
      return value.includes('/') ? value : `${namespace}/${value.toLowerCase()}`;
    }),
  );
}

function targetAllocator(owner: ApiObject): Finding[] {
  const section = at(owner.node, 'spec', 'targetAllocator');
  const summary = `The target allocator of ${titleOf(owner)} is not modelled, so its container is left out.`;
  return booleanAt(section, 'enabled') ? [leftOut(section, summary)] : [];
}

export function control(cluster: Cluster): Made {
  const collectors = cluster.list(COLLECTOR);
  const asked = collectors.some(isSidecar) ? requestsIn(cluster) : undefined;
  return {
    workloads: collectors.flatMap((owner) => {
      if (!isSidecar(owner)) return deployed(owner, cluster);
      return [owner.name, 'true'].some((value) => asked?.has(`${owner.namespace}/${value}`))
        ? []
        : standIn(owner, cluster);
    }),
    findings: collectors.flatMap(targetAllocator),
  };
}
