import { TEMPLATE_PATHS } from '../../api-server/validate-workload.ts';
import { isLive } from '../../controllers/first-pod.ts';
import { pinInEnv, setInEnv } from '../../fixes/edits.ts';
import type { Cluster } from '../../model/cluster.ts';
import { defineRule, type Finding } from '../../model/finding.ts';
import { at, type Node, type Writer } from '../../model/node.ts';
import { placeOf } from '../../model/origin.ts';
import type { Pod } from '../../model/pod.ts';
import { beatenEnvFrom } from '../beaten-env-from.ts';
import { FIRST_RANK } from '../entries.ts';
import type { Outcome, System } from '../system.ts';

const beatsEnvFrom = defineRule(
  'webhook-beats-envfrom',
  'warning',
  'An admission webhook adds an `env` entry over a key of `envFrom`.',
);
export const notInjected = defineRule(
  'webhook-skips-pod',
  'warning',
  'A webhook that a pod asks for leaves it, or one container, as it is.',
);

/** A mutating admission webhook that edits `env`. */
export interface Preset extends Pick<System, 'id' | 'title' | 'about' | 'types' | 'involved'> {
  /** The release whose source was read. */
  readonly readFrom: string;
  /** The heading of its column. */
  readonly column: string;
  /** The variables to which it adds, where `env` has a literal value for them. */
  readonly extends?: readonly string[];
  /** Its entries belong to `writer`. */
  mutate(pod: Pod, cluster: Cluster, writer: Writer): Pod;
}

/** The `metadata` of each built-in pod template and each Namespace, which is where pods ask for a webhook. */
export function podMetadataIn(cluster: Cluster): { namespace: string; metadata: Node | undefined }[] {
  return [...TEMPLATE_PATHS, ['Namespace', []] as const].flatMap(([type, path]) =>
    cluster
      .list(type)
      .map(({ node, namespace, name }) => ({ namespace: namespace || name, metadata: at(node, ...path, 'metadata') })),
  );
}

function overriddenKeys({ container, spec, pod }: Outcome, preset: Preset): Finding[] {
  return beatenEnvFrom(container, ({ layer }) => layer === preset.id).map(({ row: { name }, loser, holder }) => {
    const isExtended = preset.extends?.includes(name);
    return beatsEnvFrom({
      at: placeOf(loser),
      summary: `${name} from ${loser.source} is shadowed${isExtended ? ', not merged' : ''}. The ${preset.column} webhook looks only at env and adds its own entry there, and env beats envFrom.`,
      remedy: isExtended
        ? `Only a literal env value is merged, so give env an entry ${name} with the value $(${name}).`
        : `Name ${name} in env to keep yours.`,
      variable: name,
      // An operator's pod has no text of its own to edit.
      fixes: pod.workload.system
        ? []
        : [isExtended ? setInEnv(spec, name, `$(${name})`, `Pass ${name} through env`) : pinInEnv(spec, name, holder)],
    });
  });
}

/** Makes a preset a system that the `webhooks` setting switches on. */
export function webhook(preset: Preset): System {
  const { id, title, about, types, involved, readFrom, column } = preset;
  const wins = `The ${column} webhook writes it into env. This rule was read from the source of ${readFrom}, not recorded.`;
  const writer: Writer = { id, layer: id, title: column, detail: 'webhook', rank: 2 * FIRST_RANK, wins };
  return {
    id,
    title,
    about,
    types,
    involved,
    evidence: { readFrom },
    activation: 'webhook',
    // A pod that was read from a cluster has been through admission.
    admit: (pod, cluster) => (isLive(pod.workload) ? pod : preset.mutate(pod, cluster, writer)),
    diagnose: (outcome) => overriddenKeys(outcome, preset),
  };
}
