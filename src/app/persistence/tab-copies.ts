import type { Files, Scenario } from '../../engine/scenario.ts';
import { newId } from '../navigation/visit.ts';
import { deleteValues, namesUnder, readValues, writeValues } from './database.ts';
import { readSession, updateSession } from './tab-session.ts';

/** All of a visit's text. It is stored encrypted, under a key that ends with the tab. */
export interface TabCopy {
  readonly scenario: Scenario;
  /** A part of its own, since it is large and seldom changes. */
  readonly spare: Files;
}

export type Part = keyof TabCopy;

// Released versions have written under these names, so they are fixed.
const COPIES = 'v1/tab/';
const SEEN = 'v1/tab-seen/';

/** No page can tell a closed tab from one that sleeps, so copies are cleared away once their tab is this long unseen. */
const FORGOTTEN_MS = 30 * 24 * 3600 * 1000;

const nameOf = (tab: string, visit: string, part: Part): string => `${COPIES}${tab}/${visit}/${part}`;

/** Settles once a duplicated tab has copies of its own. */
let ready: Promise<unknown> | undefined;

export function writeSealed(visit: string, part: Part, bytes: Uint8Array): Promise<void> {
  const { id } = updateSession();
  return writeValues([
    [nameOf(id, visit, part), bytes],
    [SEEN + id, Date.now()],
  ]);
}

export async function readTabCopy(visit: string): Promise<TabCopy | undefined> {
  await ready;
  const tab = readSession();
  if (!tab) return undefined;
  const [scenario, spare] = await readValues<Uint8Array>([
    nameOf(tab.id, visit, 'scenario'),
    nameOf(tab.id, visit, 'spare'),
  ]);
  if (!scenario) return undefined;
  try {
    const { unseal } = await import('./seal.ts');
    return { scenario: unseal(scenario, tab.key) as Scenario, spare: spare ? (unseal(spare, tab.key) as Files) : {} };
  } catch {
    return undefined;
  }
}

export async function deleteTabCopies(visits: readonly string[]): Promise<void> {
  const tab = readSession();
  if (tab) await deleteValues(visits.flatMap((id) => [nameOf(tab.id, id, 'scenario'), nameOf(tab.id, id, 'spare')]));
}

async function duplicate(from: string, to: string): Promise<void> {
  const names = await namesUnder(`${COPIES}${from}/`);
  const values = await readValues<Uint8Array>(names);
  await writeValues(names.map((name, index) => [name.replace(from, to), values[index]]));
}

async function noteSeen(): Promise<void> {
  const tab = readSession();
  if (tab) await writeValues([[SEEN + tab.id, Date.now()]]);
}

async function clearForgotten(): Promise<void> {
  const names = await namesUnder(SEEN);
  const times = await readValues<number>(names);
  for (const name of names.filter((_, index) => Date.now() - (times[index] ?? 0) > FORGOTTEN_MS))
    await deleteValues([name, ...(await namesUnder(`${COPIES}${name.slice(SEEN.length)}/`))]);
}

/** Takes over the copies of the page before this one. Faults are passed over here, since the next save reports them. */
export function resumeTab(): void {
  const found = readSession();
  if (found?.inUse) ready = duplicate(found.id, updateSession({ id: newId() }).id).catch(() => undefined);
  const setInUse = (inUse: boolean): void => void (readSession() && updateSession({ inUse }));
  setInUse(true);
  addEventListener('pageshow', () => setInUse(true));
  addEventListener('pagehide', () => setInUse(false));
  document.addEventListener('visibilitychange', () => noteSeen().catch(() => undefined));
  Promise.resolve(ready)
    .then(noteSeen)
    .then(clearForgotten)
    .catch(() => undefined);
}
