import { create } from 'zustand';
import type { Scenario } from '../../engine/scenario.ts';
import { sameInput, type Work } from '../navigation/visit.ts';
import { sizeOf } from '../state/files.ts';
import { disown, lastRecorded, saveForTab, saveForTabAtOnce, saveRecord } from './save.ts';
import { deleteSaved, readAbout } from './storage.ts';
import { deleteTabCopies, resumeTab } from './tab-copies.ts';
import { dropNotes, noteOn, readSession } from './tab-session.ts';

export type SaveStatus = 'saving' | 'saved' | 'failed';

/** By visit. A visit with nothing of the reader's in it has none. */
export const useSaveStatus = create<Readonly<Record<string, SaveStatus | undefined>>>(() => ({}));

/**
 * The pause that a save waits for: milliseconds, and more for each character. Saving a large input takes seconds of
 * a core, which the page and the engine need while the reader is at work. After `overdue` it waits no longer.
 */
const DELAY = { base: 250, perCharacter: 0.002, most: 5000, overdue: 30_000 } as const;

/** By visit: the newest work, until it is saved. */
const waiting = new Map<string, Work>();
/** Scenarios that the app itself can make again, such as a lesson's twist. */
const disposable = new WeakMap<Scenario['files'], Scenario>();
let timer: ReturnType<typeof setTimeout> | undefined;
let waitingSince: number | undefined;
let queue = Promise.resolve();
let cipher: typeof import('./seal.ts') | undefined;

export const markDisposable = (scenario: Scenario): void => void disposable.set(scenario.files, scenario);

async function saveWaiting(): Promise<void> {
  for (const [id, work] of waiting) {
    const status = await saveForTab(work)
      .then(() => saveRecord(work))
      .then(
        (): SaveStatus => 'saved',
        (): SaveStatus => 'failed',
      );
    if (waiting.get(id) !== work) continue;
    waiting.delete(id);
    useSaveStatus.setState({ [id]: status });
  }
}

/** Resolves once all that was edited so far is in storage, or has failed to get there. */
export function saveNow(): Promise<void> {
  clearTimeout(timer);
  waitingSince = undefined;
  queue = queue.then(saveWaiting);
  return queue;
}

export function saveSoon(work: Work): void {
  const { visit, scenario, spare, title } = work;
  const last = lastRecorded(visit.id);
  const status = useSaveStatus.getState()[visit.id];
  const isUntouched = sameInput(scenario, visit.original) || sameInput(scenario, disposable.get(scenario.files));
  const size = sizeOf(scenario.files);
  if (status === undefined && (isUntouched || (size === 0 && !scenario.settings?.helmArgs))) return;
  const isSame = visit.keep === last?.visit.keep && sameInput(scenario, last.scenario) && spare === last.spare;
  if (isSame && scenario === last.scenario && title === last.title && !waiting.has(visit.id)) return;
  waiting.set(visit.id, work);
  if (!isSame && status !== 'saving') useSaveStatus.setState({ [visit.id]: 'saving' });
  if (!cipher)
    import('./seal.ts').then(
      (loaded) => (cipher = loaded),
      () => undefined,
    );
  waitingSince ??= Date.now();
  if (Date.now() - waitingSince > DELAY.overdue) return;
  clearTimeout(timer);
  timer = setTimeout(saveNow, Math.min(DELAY.most, DELAY.base + DELAY.perCharacter * size));
}

/** The page may be gone before a worker answers. A fault shows in the save that follows. */
function saveBeforeLeaving(): void {
  for (const work of waiting.values()) if (cipher) saveForTabAtOnce(work, cipher.seal).catch(() => undefined);
  void saveNow();
}

/** Saves at once when the tab is hidden or reloaded, and has the browser ask before it closes over unsaved edits. */
export function guardUnsavedWork(): void {
  resumeTab();
  document.addEventListener('visibilitychange', saveBeforeLeaving);
  addEventListener('beforeunload', (event) => {
    saveBeforeLeaving();
    if (Object.values(useSaveStatus.getState()).some((status) => status === 'saving' || status === 'failed'))
      event.preventDefault();
  });
}

/** Deletes records, and this tab's copies of them. Work that is still open stays on screen, and its next edit is saved. */
export async function forgetSaved(ids: readonly string[]): Promise<void> {
  await saveNow();
  const visits = Object.entries(readSession()?.visits ?? {}).flatMap(([id, { record }]) =>
    record && ids.includes(record.id) ? id : [],
  );
  await Promise.all([deleteSaved(ids), deleteTabCopies(visits)]);
  dropNotes(visits);
  for (const id of visits) {
    disown(id);
    useSaveStatus.setState({ [id]: undefined });
  }
}

/** Deletes what would outlast the tab of a visit, unless another tab has since made that record its own. */
export async function forgetRecordOf(visitId: string): Promise<void> {
  await saveNow();
  const { record } = noteOn(visitId) ?? {};
  if (record && (await readAbout(record.id))?.savedAt === record.savedAt) await deleteSaved([record.id]);
}
