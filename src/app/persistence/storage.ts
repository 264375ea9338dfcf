import type { Scenario } from '../../engine/scenario.ts';
import type { Visit } from '../navigation/visit.ts';
import { deleteValues, namesUnder, readValues, writeValues } from './database.ts';

/** What the list of saved work shows. It is kept apart from the scenario, which may be many megabytes. */
export interface About {
  readonly id: string;
  readonly origin: Visit['origin'];
  /** The lesson's title, or the first workloads, or else the first paths. */
  readonly title: string;
  /** The first paths. Older records have them as their title. */
  readonly paths?: string;
  /** When files or settings last changed. A tab tells by it that another has written here. */
  readonly savedAt: number;
  readonly keepSecrets: boolean;
  /** Whether it holds placeholders. Older records do not say. */
  readonly redacted?: boolean;
}

/** Work that outlasts its tab. */
export interface Saved {
  readonly about: About;
  readonly scenario: Scenario;
}

// Released versions have written under these names, so they are fixed.
const ABOUT = 'v1/about/';
const SCENARIO = 'v1/scenario/';

export const readAbout = async (id: string): Promise<About | undefined> => (await readValues<About>([ABOUT + id]))[0];

export async function readSaved(id: string): Promise<Saved | undefined> {
  const [about, scenario] = await readValues<unknown>([ABOUT + id, SCENARIO + id]);
  return about && scenario ? ({ about, scenario } as Saved) : undefined;
}

/** Newest first. */
export async function listSaved(): Promise<About[]> {
  const all = await readValues<About>(await namesUnder(ABOUT));
  return all.filter((about) => about !== undefined).sort((a, b) => b.savedAt - a.savedAt);
}

export const writeSaved = ({ about, scenario }: Saved): Promise<void> =>
  writeValues([
    [ABOUT + about.id, about],
    [SCENARIO + about.id, scenario],
  ]);

export const deleteSaved = (ids: readonly string[]): Promise<void> =>
  deleteValues(ids.flatMap((id) => [ABOUT + id, SCENARIO + id]));
