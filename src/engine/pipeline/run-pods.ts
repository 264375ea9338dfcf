import { Store } from '../api-server/store.ts';
import { ALL_CONTAINER_LISTS } from '../api-server/validate-pod.ts';
import type { EnvByImage, Started } from '../kubelet/run-pod.ts';
import { LIMITS } from '../limits.ts';
import { derived } from '../model/caches.ts';
import type { ApiObject, Cluster } from '../model/cluster.ts';
import type { Finding } from '../model/finding.ts';
import { flatMap } from '../model/lists.ts';
import { itemsAt, textAt } from '../model/node.ts';
import type { Workload } from '../model/pod.ts';
import { readImages } from '../runtime/images.ts';
import type { Files } from '../scenario.ts';
import { recall } from './remember.ts';
import type { Controlled } from './run-controllers.ts';
import { runWorkload } from './run-workload.ts';
import { tooManyCandidates, tooMuchExpansion } from './size-limits.ts';
import { podIds } from './workload-set.ts';

export interface Pods {
  readonly started: readonly Started[];
  readonly findings: readonly Finding[];
}

const imagesOf = derived(({ template }: Workload): readonly string[] =>
  flatMap(ALL_CONTAINER_LISTS, (list) => itemsAt(template, 'spec', list))
    .map((each) => textAt(each, 'image'))
    .filter((image) => image !== undefined),
);

/** The map of an earlier resolve where it holds the same, so that pods can tell by identity. */
const interned = (envByImage: EnvByImage, { caches, settings }: Cluster): EnvByImage =>
  caches.recent<EnvByImage>(interned, settings).get(
    (known) => known.size === envByImage.size && [...envByImage].every(([image, env]) => known.get(image) === env),
    () => envByImage,
  );

/** Runs the first pod of each workload. One whose inputs have not changed keeps its last result. */
export function runPods({ workloads, cluster }: Controlled, objects: readonly ApiObject[], files: Files): Pods {
  const refusal = tooManyCandidates(workloads, cluster);
  if (refusal) return { started: [], findings: [refusal] };
  const images = readImages(files, cluster.settings, [...new Set(flatMap(workloads, imagesOf))], cluster.caches);
  const envByImage = interned(images.envByImage, cluster);
  // A rejected pod is shown as it would be with the faults mended, and one syntax error refuses many objects.
  const mended: Cluster = new Store(
    objects.filter(({ refusal }) => refusal),
    cluster,
    cluster,
    true,
  );
  const started: Started[] = [];
  let expanded = 0;
  for (const [workload, podId] of podIds(workloads)) {
    const pod = recall(runPods, workload, workload.refusal ? mended : cluster, [podId, envByImage], (seen) =>
      runWorkload(workload, podId, seen, envByImage),
    );
    for (const container of pod) {
      started.push(container);
      expanded += container.expanded;
    }
    if (expanded > LIMITS.expandedInput) return { started, findings: [...images.findings, tooMuchExpansion(workload)] };
  }
  return { started, findings: images.findings };
}
