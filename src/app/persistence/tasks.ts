import type { Scenario } from '../../engine/scenario.ts';
import { withRedactedMark } from '../state/redacted-mark.ts';
import { EXAMPLE, isExample } from '../workbench/example.ts';
import { loadBuilders } from '../worker/builders.ts';
import type { TaskContext } from '../worker/protocol.ts';
import { seal } from './seal.ts';

// These take their input as arguments, since the reader may have moved on to another scenario by now.

export const sealed = (_: TaskContext, { value, key }: { value: unknown; key: string }): Uint8Array => seal(value, key);

export interface Withheld {
  readonly scenario: Scenario;
  /** How many values were replaced. */
  readonly count: number;
}

export async function withheld(
  _: TaskContext,
  { scenario, isLesson }: { scenario: Scenario; isLesson: boolean },
): Promise<Withheld> {
  await loadBuilders(scenario);
  const written = isExample(scenario.files) && !isLesson ? [EXAMPLE] : undefined;
  const keep =
    isLesson || written ? (await import('../../lessons/made-up-values.ts')).madeUpValues(scenario, written) : [];
  const { scenario: kept, items } = (await import('../../scenario/redact.ts')).withholdSecrets(scenario, { keep });
  return { scenario: withRedactedMark(kept), count: items.filter(({ hidden }) => hidden).length };
}
