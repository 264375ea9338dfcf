import { type ApiObject, type Cluster, typeOf } from '../model/cluster.ts';
import type { Workload } from '../model/pod.ts';
import type { Made } from '../systems/system.ts';

/** What a controller made, less the objects that the cluster has already and keeps. */
export function additionsOf({ objects = [], overwrites = [] }: Made, cluster: Cluster): ApiObject[] {
  return [...objects.filter((object) => !cluster.get(typeOf(object), object.namespace, object.name)), ...overwrites];
}

/** The front part of the ids of each workload's containers. A workload that shares all its names gets a number. */
export function podIds(workloads: readonly Workload[]): Map<Workload, string> {
  const uses = new Map<string, number>();
  return new Map(
    workloads.map((workload) => {
      const { namespace, owner, variant } = workload;
      const names = `${namespace}/${owner.kind}/${workload.workload}${variant ? `/${variant}` : ''}`;
      const use = (uses.get(names) ?? 0) + 1;
      uses.set(names, use);
      return [workload, use > 1 ? `${names}#${use}` : names];
    }),
  );
}
