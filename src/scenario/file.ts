import { LIMITS } from '../engine/limits.ts';
import type { Scenario } from '../engine/scenario.ts';
import { isRecord, limitPassedBy, parseScenario } from '../engine/scenario-schema.ts';

export type FailureKind = 'cut-off' | 'corrupt' | 'newer-format' | 'too-large';

/** Why a link or a scenario file cannot be opened. The message quotes no value from it. */
export interface OpenFailure {
  readonly ok: false;
  readonly kind: FailureKind;
  readonly message: string;
}

export type Opened = { readonly ok: true; readonly scenario: Scenario } | OpenFailure;

export const failure = (kind: FailureKind, message: string): OpenFailure => ({ ok: false, kind, message });

export const SIZE_LIMIT_TEXT = `${LIMITS.inputSize / 1024 / 1024} MiB`;

export { sizeOf } from '../engine/scenario-schema.ts';

/** Checks data from outside, and gives the scenario in it. */
export function openScenario(data: unknown): Opened {
  if (isRecord(data) && typeof data.version === 'number' && data.version > 1) {
    return failure('newer-format', `This scenario has format ${data.version}, which needs a newer whyenv.`);
  }
  const parsed = parseScenario(data);
  if ('fault' in parsed) return failure('corrupt', `This is not a whyenv scenario: ${parsed.fault}.`);
  const limit = limitPassedBy(parsed.output.files);
  if (limit) return failure('too-large', `This scenario is past the input limit of ${limit}.`);
  return { ok: true, scenario: parsed.output };
}

/** Reads a saved scenario. It never throws. */
export function parseScenarioFile(json: string): Opened {
  let data: unknown;
  try {
    data = JSON.parse(json.replace(/^\uFEFF/, ''));
  } catch {
    // The parser's own message quotes the text, which may be secret.
    return failure('corrupt', 'This is not a whyenv scenario: it is not valid JSON.');
  }
  return openScenario(data);
}

/** The text of a scenario file: the JSON that a link holds, laid out for reading. */
export const formatScenarioFile = (scenario: Scenario): string => `${JSON.stringify(scenario, null, 2)}\n`;
