import type { Cluster } from '../../../model/cluster.ts';
import type { Finding } from '../../../model/finding.ts';
import { at, textAt } from '../../../model/node.ts';
import type { Workload } from '../../../model/pod.ts';
import type { Made } from '../../system.ts';
import { embedded } from '../embedded.ts';
import { withinLimit } from '../pods.ts';
import { PIPELINE, PIPELINE_RUN, TASK, TASK_RUN } from './names.ts';
import { type Defaults, podOf } from './pod.ts';
import { runOfTask, runOfTaskRun, runsOfPipeline } from './runs.ts';

/** Knative has a ConfigMap of the same name. */
const NAMESPACES = ['tekton-pipelines', 'openshift-pipelines'];

function defaultsOf(cluster: Cluster): Defaults | undefined {
  const [found] = NAMESPACES.flatMap((namespace) => cluster.get('ConfigMap', namespace, 'config-defaults') ?? []);
  return (
    found && {
      podTemplate: embedded(at(found.node, 'data', 'default-pod-template'), cluster),
      forbidden: (textAt(found.node, 'data', 'default-forbidden-env') ?? '')
        .split(',')
        .map((name) => name.trim())
        .filter(Boolean),
    }
  );
}

function* podsOf(cluster: Cluster, findings: Finding[]): Generator<Workload> {
  const defaults = defaultsOf(cluster);
  for (const [type, runsOf] of [
    [TASK, runOfTask],
    [TASK_RUN, runOfTaskRun],
    [PIPELINE, runsOfPipeline],
    [PIPELINE_RUN, runsOfPipeline],
  ] as const) {
    for (const owner of cluster.list(type))
      for (const run of runsOf(owner, cluster, findings)) yield podOf(run, defaults, cluster);
  }
}

export function control(cluster: Cluster): Made {
  const findings: Finding[] = [];
  return { workloads: withinLimit(podsOf(cluster, findings), findings), findings };
}
