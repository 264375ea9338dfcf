import { ALL_CONTAINER_LISTS } from '../api-server/validate-pod.ts';
import { dataOf, formerDataOf } from '../kubelet/data.ts';
import { LIMITS } from '../limits.ts';
import { derived } from '../model/caches.ts';
import type { Cluster } from '../model/cluster.ts';
import { type Finding, inputLimit } from '../model/finding.ts';
import { flatMap } from '../model/lists.ts';
import { itemsAt, type Node, textAt } from '../model/node.ts';
import { headOriginOf } from '../model/origin.ts';
import type { Workload } from '../model/pod.ts';
import { counted } from '../model/prose.ts';

const remedy = 'Take one namespace or workload at a time.';

/** What a container asks for: the length of its `env`, and the kind and name of each `envFrom` source. */
interface Demand {
  readonly container: Node;
  readonly entries: number;
  readonly sources: readonly (readonly [string, string])[];
}

const demandsOf = derived((workload: Workload): readonly Demand[] =>
  flatMap(ALL_CONTAINER_LISTS, (list) => itemsAt(workload.template, 'spec', list)).map((container) => ({
    container,
    entries: itemsAt(container, 'env').length + 1,
    sources: itemsAt(container, 'envFrom').map((entry) => {
      const configMap = textAt(entry, 'configMapRef', 'name');
      return configMap
        ? (['ConfigMap', configMap] as const)
        : (['Secret', textAt(entry, 'secretRef', 'name') ?? ''] as const);
    }),
  })),
);

/** A small text can bring one large ConfigMap into thousands of containers. Counting first makes the refusal quick. */
export function tooManyCandidates(workloads: readonly Workload[], cluster: Cluster): Finding | undefined {
  let count = 0;
  for (const workload of workloads) {
    for (const { container, entries, sources } of demandsOf(workload)) {
      count += entries;
      for (const [kind, name] of sources) {
        const object = cluster.get(kind, workload.namespace, name) ?? cluster.refused(kind, workload.namespace, name);
        if (object) count += dataOf(object).size + formerDataOf(object).size;
      }
      if (count <= LIMITS.candidates) continue;
      const summary = `With this container, env and envFrom pass the limit of ${counted(LIMITS.candidates, 'candidate')} in all.`;
      return inputLimit({ at: headOriginOf(container), summary, remedy });
    }
  }
  return undefined;
}

export function tooMuchExpansion({ template }: Workload): Finding {
  const summary = `With this pod, $(VAR) references pass the limit of ${LIMITS.expandedInput / 1024 / 1024} MiB in all. The pods after it are left out.`;
  return inputLimit({ at: headOriginOf(template), summary, remedy });
}
