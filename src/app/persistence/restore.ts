import { newId, type Work } from '../navigation/visit.ts';
import { NO_FILES } from '../state/files.ts';
import { withRedactedMark } from '../state/redacted-mark.ts';
import { useSaveStatus } from './autosave.ts';
import { usualKeep } from './keep-preference.ts';
import { adopt } from './save.ts';
import { type About, readSaved } from './storage.ts';
import { readTabCopy } from './tab-copies.ts';
import { noteOn, noteVisit, readSession } from './tab-session.ts';

function resumed(work: Work, hasTabCopy: boolean): Work {
  adopt(work, hasTabCopy);
  useSaveStatus.setState({ [work.visit.id]: 'saved' });
  return work;
}

/** A lasting record, as the start of the visit `id`. */
export async function restoreRecord(recordId: string, id: string): Promise<Work | undefined> {
  const saved = await readSaved(recordId);
  if (!saved) return undefined;
  const { origin, keepSecrets, savedAt, title } = saved.about;
  const visit = { id, origin, keep: keepSecrets ? 'everything' : usualKeep() } as const;
  try {
    noteVisit(visit, { record: { id: recordId, savedAt }, isAhead: false, withheld: 0 });
  } catch {
    // The work still opens. Its first save tells the reader that storage is blocked.
  }
  // Older versions could lose the mark while placeholders stayed in the settings.
  return resumed({ visit, scenario: withRedactedMark(saved.scenario), spare: NO_FILES, title }, false);
}

/** A visit as it was before the page was loaded: whole from the tab's copy, or else from its lasting record. */
export async function restoreVisit(id: string): Promise<Work | undefined> {
  const note = noteOn(id);
  const copy = note && (await readTabCopy(id));
  if (!copy) return restoreRecord(note?.record?.id ?? id, id);
  return resumed({ visit: { id, origin: note.origin, keep: note.keep }, ...copy }, true);
}

/** The visit to open a record as: the one of this tab that wrote it last, which has its secret values, or a new one. */
export function visitFor({ id, savedAt }: About): string {
  const notes = readSession()?.visits ?? {};
  const own = Object.entries(notes).find(([, { record }]) => record?.id === id && record.savedAt === savedAt);
  return own?.[0] ?? (Object.hasOwn(notes, id) ? newId() : id);
}
