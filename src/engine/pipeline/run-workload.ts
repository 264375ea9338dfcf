import { applyLimitRanges } from '../admission/limit-range.ts';
import { checkEnvOnly, firstError } from '../api-server/accept.ts';
import { firstPod } from '../controllers/first-pod.ts';
import { diagnose } from '../findings/diagnose.ts';
import { type EnvByImage, runPod, type Started } from '../kubelet/run-pod.ts';
import { derived } from '../model/caches.ts';
import type { Cluster } from '../model/cluster.ts';
import { flatMap } from '../model/lists.ts';
import type { Pod, Workload } from '../model/pod.ts';
import type { Container } from '../report.ts';
import type { CheckedSettings } from '../scenario.ts';
import { SYSTEMS } from '../systems/index.ts';
import type { System } from '../systems/system.ts';

export function isSwitchedOn({ id, activation, releases }: System, settings: CheckedSettings): boolean {
  if (activation === 'webhook') return settings.webhooks?.includes(id) === true;
  return activation === 'always' || (releases !== undefined && settings[releases.setting] !== undefined);
}

const switchedOn = derived((settings: CheckedSettings) => SYSTEMS.filter((system) => isSwitchedOn(system, settings)));

/** The controllers to which an operator hands a pod template. With any other, it creates the Pod itself. */
const TEMPLATED = new Set(['Deployment', 'StatefulSet', 'DaemonSet', 'CronJob']);

/** An operator's pod template meets the API server only now, with whatever the custom resource put into it. */
function validated(pod: Pod, settings: CheckedSettings): Pod {
  const { system, controller, name } = pod.workload;
  if (!system || pod.refusal) return pod;
  const findings = TEMPLATED.has(controller)
    ? checkEnvOnly(pod.spec, ['spec', 'template', 'spec'], `${controller} "${name}"`, settings)
    : checkEnvOnly(pod.spec, ['spec'], `Pod "${pod.name.text}"`, settings);
  return { ...pod, refusal: firstError(findings), findings: [...pod.findings, ...findings] };
}

/** Takes a workload's first pod through admission and the kubelet. */
export function runWorkload(workload: Workload, podId: string, cluster: Cluster, envByImage: EnvByImage): Started[] {
  const systems = switchedOn(cluster.settings);
  const first = validated(firstPod(workload, cluster.settings), cluster.settings);
  const created = cluster.list('LimitRange', first.namespace).length > 0 ? applyLimitRanges(first, cluster) : first;
  const pod = systems.reduce((admitted, system) => system.admit?.(admitted, cluster) ?? admitted, created);
  return runPod(pod, podId, cluster, envByImage, diagnose).map((started) => {
    const { spec, findings, container } = started;
    const outcome = {
      spec,
      pod,
      cluster,
      get container(): Container {
        return container();
      },
    };
    const more = flatMap(systems, (system) => system.diagnose?.(outcome) ?? []);
    return more.length > 0 ? { ...started, findings: [...findings, ...more] } : started;
  });
}
