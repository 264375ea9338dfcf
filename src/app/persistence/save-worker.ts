import type { Files, Scenario } from '../../engine/scenario.ts';
import { sameInput } from '../navigation/visit.ts';
import { sizeOf } from '../state/files.ts';
import { Connection } from '../worker/connection.ts';
import type { Withheld } from './tasks.ts';

/** How long a task may take: milliseconds, and more for each character and each file. */
const PATIENCE = { base: 30_000, perCharacter: 0.02, perFile: 200 } as const;

/** A worker of its own, so that saving a large input never holds up the table. */
let connection: Connection | undefined;
let last: { readonly from: Scenario; readonly result: Withheld } | undefined;

function discardWorker(): void {
  connection?.close();
  connection = undefined;
}

/** Rejects where the worker crashes or is stuck. */
async function run(name: keyof typeof import('./tasks.ts'), args: unknown, files: Files = {}): Promise<unknown> {
  connection ??= new Connection(discardWorker);
  const { base, perCharacter, perFile } = PATIENCE;
  const timer = setTimeout(discardWorker, base + perCharacter * sizeOf(files) + perFile * Object.keys(files).length);
  try {
    return await connection.call((api) => api.runTask('persistence', name, args));
  } finally {
    clearTimeout(timer);
  }
}

export const sealInWorker = (value: unknown, key: string): Promise<Uint8Array> =>
  run('sealed', { value, key }) as Promise<Uint8Array>;

export async function withholdInWorker(scenario: Scenario, isLesson: boolean): Promise<Withheld> {
  if (last && sameInput(scenario, last.from) && scenario.view?.compare === last.from.view?.compare) {
    const compare = last.result.scenario.view?.compare;
    const view = { ...scenario.view, ...(compare && { compare }) };
    return { ...last.result, scenario: { ...last.result.scenario, view } };
  }
  const result = (await run('withheld', { scenario, isLesson }, scenario.files)) as Withheld;
  last = { from: scenario, result };
  return result;
}
