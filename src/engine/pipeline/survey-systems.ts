import type { Cluster } from '../model/cluster.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import { SYSTEMS } from '../systems/index.ts';
import { recall } from './remember.ts';
import { isSwitchedOn } from './run-workload.ts';

const switchedOff = defineRule(
  'webhook-off',
  'info',
  'The files ask for an admission webhook that is switched off.',
  'If the cluster runs it, switch it on with `--webhook`, or under `settings` in `.whyenv.yaml`.',
);

/** Which systems the files involve or the settings switch on, and what to say about those choices. */
export function surveySystems(cluster: Cluster): { systems: string[]; findings: Finding[] } {
  const systems: string[] = [];
  const findings: Finding[] = [];
  for (const system of SYSTEMS) {
    const isOn = isSwitchedOn(system, cluster.settings);
    const isInvolved = recall(surveySystems, system, cluster, [], (seen) => system.involved(seen));
    if (isInvolved || (isOn && system.activation !== 'always')) systems.push(system.id);
    if (isInvolved && !isOn && system.activation === 'webhook') {
      const summary = `The files ask for ${system.title}, which is switched off here. ${system.about}`;
      findings.push(
        switchedOff({ at: undefined, summary, remedy: `If the cluster runs it, switch on the webhook ${system.id}.` }),
      );
    }
  }
  return { systems, findings };
}
