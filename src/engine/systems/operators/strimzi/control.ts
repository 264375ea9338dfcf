import type { ApiObject, Cluster } from '../../../model/cluster.ts';
import type { Finding } from '../../../model/finding.ts';
import { at, textAt } from '../../../model/node.ts';
import type { Workload } from '../../../model/pod.ts';
import type { Made } from '../../system.ts';
import { caveatAt, leftOut, titleOf } from '../pods.ts';
import { bridgeOf, connectJmxSecret, connectOf } from './clients.ts';
import { componentsOf } from './components.ts';
import { jmxSecret, type StrimziPod, strimziWorkload } from './containers.ts';
import { BRIDGE, CONNECT, KAFKA, MIRROR_MAKER, NODE_POOL } from './names.ts';
import { clusterLabelOf, nodeOf } from './nodes.ts';

function deploy(owner: ApiObject, pod: StrimziPod, cluster: Cluster): Workload {
  const text = `Strimzi 1.0 no longer serves ${owner.version}. Releases before it may set more variables, and reserve their names.`;
  const older = owner.version === 'v1' ? [] : [caveatAt(at(owner.node, 'apiVersion'), text)];
  return strimziWorkload(owner, cluster, { ...pod, caveats: [...(pod.caveats ?? []), ...older] });
}

function unlistedPods(owner: ApiObject): Finding[] {
  return ['zookeeper', 'jmxTrans', 'build'].flatMap((key) => {
    const section = at(owner.node, 'spec', key);
    return section
      ? leftOut(section, `The ${key} pods of ${titleOf(owner)} are not modelled, so their containers are left out.`)
      : [];
  });
}

export function control(cluster: Cluster): Made {
  const kafkas = cluster.list(KAFKA);
  const connects = [...cluster.list(CONNECT), ...cluster.list(MIRROR_MAKER)];
  const pools = cluster
    .list(NODE_POOL)
    .map((pool) => ({ pool, kafka: cluster.get(KAFKA, pool.namespace, textAt(clusterLabelOf(pool)) ?? '') }));
  const pooled = new Set(pools.map(({ kafka }) => kafka));
  return {
    workloads: [
      ...pools.map(({ pool, kafka }) => deploy(pool, nodeOf(kafka, pool), cluster)),
      ...kafkas.flatMap((kafka) =>
        [...(pooled.has(kafka) ? [] : [nodeOf(kafka, undefined)]), ...componentsOf(kafka)].map((pod) =>
          deploy(kafka, pod, cluster),
        ),
      ),
      ...connects.map((owner) => deploy(owner, connectOf(owner), cluster)),
      ...cluster.list(BRIDGE).map((owner) => deploy(owner, bridgeOf(owner), cluster)),
    ],
    objects: [
      ...kafkas.flatMap((kafka) => jmxSecret(kafka, at(kafka.node, 'spec', 'kafka'), `${kafka.name}-kafka-jmx`)),
      ...connects.flatMap((owner) => jmxSecret(owner, at(owner.node, 'spec'), connectJmxSecret(owner))),
    ],
    findings: [...kafkas, ...connects].flatMap(unlistedPods),
  };
}
