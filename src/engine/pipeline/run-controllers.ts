import { Store } from '../api-server/store.ts';
import { workloadsOf } from '../controllers/workloads.ts';
import { type ApiObject, type Cluster, typeOf } from '../model/cluster.ts';
import type { Finding } from '../model/finding.ts';
import type { Workload } from '../model/pod.ts';
import { SYSTEMS } from '../systems/index.ts';
import type { Made } from '../systems/system.ts';
import { compareReleases } from './other-releases.ts';
import { recall } from './remember.ts';
import { isSwitchedOn } from './run-workload.ts';
import { additionsOf } from './workload-set.ts';

/** The custom resources of the modelled systems, each with whether it is cluster-wide. */
export const SYSTEM_TYPES: ReadonlyMap<string, boolean> = new Map(
  SYSTEMS.flatMap(({ types = [], clusterWideTypes = [] }) => [
    ...types.map((type) => [type, false] as const),
    ...clusterWideTypes.map((type) => [type, true] as const),
  ]),
);

export interface Controlled {
  /** With what the controllers made. */
  readonly cluster: Cluster;
  readonly made: readonly ApiObject[];
  /** In the order of the objects that ask for them. */
  readonly workloads: readonly Workload[];
  readonly findings: readonly Finding[];
}

/** Lets each system's controller act in turn, and then finds the workloads of all other objects. */
export function runControllers(objects: readonly ApiObject[], stored: Cluster): Controlled {
  let cluster = stored;
  let made: ApiObject[] = [];
  let findings: Finding[] = [];
  const madeFor = new Map<ApiObject, Workload[]>();
  for (const system of SYSTEMS) {
    if (!system.control || !isSwitchedOn(system, cluster.settings)) continue;
    const result = recall<Made>(runControllers, system, cluster, [], (seen) => system.control?.(seen) ?? {});
    const compared = recall(compareReleases, system, cluster, [result], (seen) =>
      compareReleases(system, seen, result.workloads?.length ?? 0),
    );
    const added = additionsOf(result, cluster);
    if (added.length > 0) cluster = new Store(added, cluster, cluster);
    made = made.concat(added);
    findings = findings.concat(result.findings ?? [], compared);
    for (const workload of result.workloads ?? []) {
      if (!madeFor.get(workload.owner)?.push(workload)) madeFor.set(workload.owner, [workload]);
    }
  }
  const workloads: Workload[] = [];
  for (const object of objects) {
    const found = SYSTEM_TYPES.has(typeOf(object)) ? undefined : workloadsOf(object, cluster);
    for (const workload of madeFor.get(object) ?? found?.workloads ?? []) workloads.push(workload);
    for (const finding of found?.findings ?? []) findings.push(finding);
    madeFor.delete(object);
  }
  return { cluster, made, workloads: workloads.concat(...madeFor.values()), findings };
}
