import { Store } from '../api-server/store.ts';
import { CONTAINER_LISTS } from '../api-server/validate-pod.ts';
import type { EnvByImage, Started } from '../kubelet/run-pod.ts';
import { LIMITS } from '../limits.ts';
import type { ApiObject, Cluster } from '../model/cluster.ts';
import type { Finding } from '../model/finding.ts';
import { itemsAt, textAt } from '../model/node.ts';
import type { Workload } from '../model/pod.ts';
import { readImages } from '../runtime/images.ts';
import type { Files } from '../scenario.ts';
import { Memory } from './remember.ts';
import type { Controlled } from './run-controllers.ts';
import { runWorkload } from './run-workload.ts';
import { expandedSize, tooManyCandidates, tooMuchExpansion } from './size-limits.ts';
import { podIds } from './workload-set.ts';

export interface Pods {
  readonly started: readonly Started[];
  readonly findings: readonly Finding[];
}

const imagesByWorkload = new WeakMap<Workload, readonly string[]>();

function imagesOf(workload: Workload): readonly string[] {
  const images =
    imagesByWorkload.get(workload) ??
    CONTAINER_LISTS.flatMap((list) => itemsAt(workload.template, 'spec', list)).flatMap(
      (each) => textAt(each, 'image') ?? [],
    );
  imagesByWorkload.set(workload, images);
  return images;
}

let lastEnvByImage: EnvByImage = new Map();

/** The map of the last run where it holds the same, so that pods can tell by identity. */
function interned(envByImage: EnvByImage): EnvByImage {
  const isSame =
    envByImage.size === lastEnvByImage.size &&
    [...envByImage].every(([image, env]) => lastEnvByImage.get(image) === env);
  if (!isSame) lastEnvByImage = envByImage;
  return lastEnvByImage;
}

const memory = new Memory<Workload, { readonly containers: readonly Started[]; readonly expanded: number }>();

/** Runs the first pod of each workload. One whose inputs have not changed keeps its last result. */
export function runPods({ workloads, cluster }: Controlled, objects: readonly ApiObject[], files: Files): Pods {
  const refusal = tooManyCandidates(workloads, cluster);
  if (refusal) return { started: [], findings: [refusal] };
  const images = readImages(files, cluster.settings, [...new Set(workloads.flatMap(imagesOf))]);
  const envByImage = interned(images.envByImage);
  // A rejected pod is shown as it would be with the faults mended, and one syntax error refuses many objects.
  const mended: Cluster = new Store(
    objects.filter(({ refusal }) => refusal),
    cluster.settings,
    cluster,
    true,
  );
  const started: Started[] = [];
  let expanded = 0;
  for (const [workload, podId] of podIds(workloads)) {
    const pod = memory.recall(workload, workload.refusal ? mended : cluster, [podId, envByImage], (seen) => {
      const containers = runWorkload(workload, podId, seen, envByImage);
      return { containers, expanded: expandedSize(containers) };
    });
    for (const container of pod.containers) started.push(container);
    expanded += pod.expanded;
    if (expanded > LIMITS.expandedInput) return { started, findings: [...images.findings, tooMuchExpansion(workload)] };
  }
  return { started, findings: images.findings };
}
