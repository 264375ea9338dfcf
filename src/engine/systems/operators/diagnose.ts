import { defineRule, type Finding } from '../../model/finding.ts';
import { placeOf } from '../../model/origin.ts';
import { beatenEnvFrom } from '../beaten-env-from.ts';
import { controllerFindings } from '../made.ts';
import type { Outcome } from '../system.ts';

const beatsEnvFrom = defineRule(
  'operator-beats-envfrom',
  'warning',
  'An entry that an operator writes into `env` hides a key of `envFrom`.',
  'Use another name or, unless the operator reserves this one, name it in `env`.',
);

/** What the operator `id` had to say when it made the container, and the keys that its entries hide. */
export function diagnose(id: string, outcome: Outcome): readonly Finding[] {
  const hidden = beatenEnvFrom(outcome.container, ({ layerId }) => layerId === `env:${id}`);
  return [
    ...controllerFindings(id, outcome),
    ...hidden.map(({ row: { name, winner }, loser }) =>
      beatsEnvFrom({
        at: placeOf(loser),
        summary: `${name} does not come from ${loser.source}. It is in env too, from ${winner.source}, and env beats envFrom.`,
        remedy: 'Use another name or, unless the operator reserves this one, name it in env.',
        variable: name,
      }),
    ),
  ];
}
