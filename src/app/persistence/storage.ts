import { createStore, delMany, getMany, keys, setMany, type UseStore } from 'idb-keyval';
import type { Scenario } from '../../engine/scenario.ts';
import type { Visit } from '../navigation/visit.ts';

/** What the list of saved work shows. It is kept apart from the scenario, which may be many megabytes. */
export interface About {
  readonly id: string;
  readonly origin: Visit['origin'];
  /** The lesson's title, or the first paths. */
  readonly title: string;
  /** When files or settings last changed. A tab tells by it that another has written here. */
  readonly savedAt: number;
  readonly keepSecrets: boolean;
}

export interface Saved {
  readonly about: About;
  readonly scenario: Scenario;
}

// Released versions have written under these names, so they are fixed.
const ABOUT = 'v1/about/';
const SCENARIO = 'v1/scenario/';

let opened: UseStore | undefined;

/** Opened on first use, so that an embed never creates the database. */
function store(): UseStore {
  opened ??= createStore('whyenv', 'work');
  return opened;
}

/** Storage that is blocked holds nothing. The first save then tells the reader. */
async function read<Value>(wanted: (all: string[]) => string[]): Promise<(Value | undefined)[]> {
  try {
    return await getMany<Value>(wanted(await keys<string>(store())), store());
  } catch {
    return [];
  }
}

export const readAbout = async (id: string): Promise<About | undefined> => (await read<About>(() => [ABOUT + id]))[0];

export async function readSaved(id: string): Promise<Saved | undefined> {
  const [about, scenario] = await read<unknown>(() => [ABOUT + id, SCENARIO + id]);
  return about && scenario ? ({ about, scenario } as Saved) : undefined;
}

/** Newest first. */
export async function listSaved(): Promise<About[]> {
  const all = await read<About>((names) => names.filter((name) => name.startsWith(ABOUT)));
  return all.filter((about) => about !== undefined).sort((a, b) => b.savedAt - a.savedAt);
}

export const writeSaved = ({ about, scenario }: Saved): Promise<void> =>
  setMany(
    [
      [ABOUT + about.id, about],
      [SCENARIO + about.id, scenario],
    ],
    store(),
  );

export const deleteSaved = (ids: readonly string[]): Promise<void> =>
  delMany(
    ids.flatMap((id) => [ABOUT + id, SCENARIO + id]),
    store(),
  );
