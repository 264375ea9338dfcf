import { pinInEnv, setInEnv } from '../../fixes/edits.ts';
import { defineRule, type Finding } from '../../model/finding.ts';
import { placeOf } from '../../model/origin.ts';
import { beatenEnvFrom } from '../beaten-env-from.ts';
import type { Outcome } from '../system.ts';
import type { Preset } from './webhook.ts';

const beatsEnvFrom = defineRule(
  'webhook-beats-envfrom',
  'warning',
  'An admission webhook adds an `env` entry over a key of `envFrom`.',
  'Name the variable in the container’s `env`.',
);
export const notInjected = defineRule(
  'webhook-skips-pod',
  'warning',
  'A webhook that a pod asks for leaves it, or one container, as it is.',
  'Correct the annotation, the label or the entry that the message names.',
);

/** The keys of `envFrom` that a webhook's entries hide. */
export function overriddenKeys({ container, spec, pod }: Outcome, preset: Preset): Finding[] {
  return beatenEnvFrom(container, ({ layer }) => layer === preset.id).map(({ row: { name }, loser, holder }) => {
    const isExtended = preset.extends?.(name);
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
