import type { Scenario } from '../../engine/scenario.ts';
import { sameInput } from '../navigation/visit.ts';
import { sizeOf } from '../state/files.ts';
import { Connection } from '../worker/connection.ts';

/** How long redaction may take: milliseconds, and more for each character. */
const PATIENCE = { base: 30_000, perCharacter: 0.02 } as const;

/** A worker of its own, so that saving a large input never holds up the table. */
let connection: Connection | undefined;
let last: { readonly from: Scenario; readonly redacted: Scenario } | undefined;

function discardWorker(): void {
  connection?.close();
  connection = undefined;
}

/** The scenario with its secret values replaced. Rejects where the worker crashes or is stuck. */
export async function redactInWorker(scenario: Scenario): Promise<Scenario> {
  if (last && sameInput(scenario, last.from) && scenario.view?.compare === last.from.view?.compare) {
    const compare = last.redacted.view?.compare;
    return { ...last.redacted, view: { ...scenario.view, ...(compare && { compare }) } };
  }
  connection ??= new Connection(discardWorker);
  const timer = setTimeout(discardWorker, PATIENCE.base + PATIENCE.perCharacter * sizeOf(scenario.files));
  try {
    const redacted = (await connection.call((api) =>
      api.runTask('persistence', 'withoutSecrets', scenario),
    )) as Scenario;
    last = { from: scenario, redacted };
    return redacted;
  } finally {
    clearTimeout(timer);
  }
}
