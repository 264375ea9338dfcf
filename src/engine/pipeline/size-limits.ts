import { CONTAINER_LISTS } from '../api-server/validate-pod.ts';
import type { Started } from '../kubelet/run-pod.ts';
import { LIMITS } from '../limits.ts';
import type { Cluster } from '../model/cluster.ts';
import { type Finding, inputLimit } from '../model/finding.ts';
import { entriesAt, itemsAt, type Node, textAt } from '../model/node.ts';
import { headOriginOf } from '../model/origin.ts';
import type { Workload } from '../model/pod.ts';
import { counted } from '../model/prose.ts';
import { sizeOf } from '../model/value.ts';

const remedy = 'Take one namespace or workload at a time.';

function keysOf(entry: Node, namespace: string, cluster: Cluster): number {
  const configMap = textAt(entry, 'configMapRef', 'name');
  const [kind, name] = configMap ? ['ConfigMap', configMap] : ['Secret', textAt(entry, 'secretRef', 'name') ?? ''];
  const object = cluster.get(kind, namespace, name) ?? cluster.refused(kind, namespace, name);
  return (
    entriesAt(object?.node, 'data').size +
    entriesAt(object?.node, 'stringData').size +
    entriesAt(object?.node, 'binaryData').size
  );
}

/** A small text can bring one large ConfigMap into thousands of containers. Counting first makes the refusal quick. */
export function tooManyCandidates(workloads: readonly Workload[], cluster: Cluster): Finding | undefined {
  let count = 0;
  for (const { template, namespace } of workloads) {
    for (const list of CONTAINER_LISTS) {
      for (const container of itemsAt(template, 'spec', list)) {
        count += itemsAt(container, 'env').length + 1;
        for (const entry of itemsAt(container, 'envFrom')) count += keysOf(entry, namespace, cluster);
        if (count <= LIMITS.candidates) continue;
        const summary = `With this container, env and envFrom pass the limit of ${counted(LIMITS.candidates, 'candidate')} in all.`;
        return inputLimit({ at: headOriginOf(container), summary, remedy });
      }
    }
  }
  return undefined;
}

/** The characters of all values that had a `$(VAR)`. */
export function expandedSize(started: readonly Started[]): number {
  let size = 0;
  for (const { container } of started) {
    for (const { value, steps } of container.words) if (steps.length > 0) size += sizeOf(value);
    for (const { winner, shadowed } of container.ownEnv) {
      if (winner.steps) size += sizeOf(winner.value);
      for (const { value, steps } of shadowed) if (steps) size += sizeOf(value);
    }
  }
  return size;
}

export function tooMuchExpansion({ template }: Workload): Finding {
  const summary = `With this pod, $(VAR) references pass the limit of ${LIMITS.expandedInput / 1024 / 1024} MiB in all. The pods after it are left out.`;
  return inputLimit({ at: headOriginOf(template), summary, remedy });
}
