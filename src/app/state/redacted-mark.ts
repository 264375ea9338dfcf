import type { Scenario } from '../../engine/scenario.ts';

/** The start of a placeholder, plain or in base64. */
const PLACEHOLDER_START = /REDACTED-\d|UkVEQUNURUQt|eyJyZWRhY3RlZCI6IlJFREFDVEVE/;

/** The scenario, marked `redacted` exactly if it holds placeholders. */
export function withRedactedMark({ redacted, ...scenario }: Scenario): Scenario {
  const texts = [JSON.stringify([scenario.settings, scenario.view]), ...Object.values(scenario.files)];
  return texts.some((text) => PLACEHOLDER_START.test(text)) ? { ...scenario, redacted: true } : scenario;
}
