import { create } from 'zustand';
import { listed } from '../../engine/model/prose.ts';
import type { Scenario } from '../../engine/scenario.ts';
import { newId, sameInput, useVisit, type Visit } from '../navigation/visit.ts';
import { sizeOf } from '../state/files.ts';
import { redactInWorker } from './redactor.ts';
import { type About, deleteSaved, readAbout, type Saved, writeSaved } from './storage.ts';

/** `redacted`: saved, less its secret values. */
export type SaveStatus = 'saving' | 'saved' | 'redacted' | 'failed';

/** By visit. A visit with nothing of the reader's in it has none. */
export const useSaveStatus = create<Readonly<Record<string, SaveStatus | undefined>>>(() => ({}));

/**
 * The pause that a save waits for: milliseconds, and more for each character. Redacting a large input takes seconds of
 * a core, which the page and the engine need while the reader is at work. After `overdue` it waits no longer.
 */
const DELAY = { base: 250, perCharacter: 0.002, most: 5000, overdue: 30_000 } as const;

/** By visit: its record in storage, and the scenario that went into it. */
const written = new Map<string, Saved>();
const waiting = new Map<string, readonly [Visit, Scenario]>();
/** Scenarios that the app itself can make again, such as a lesson's twist. */
const disposable = new WeakMap<Scenario['files'], Scenario>();
let timer: ReturnType<typeof setTimeout> | undefined;
let waitingSince: number | undefined;
let queue = Promise.resolve();

const statusOf = (stored: Scenario): SaveStatus => (stored.redacted ? 'redacted' : 'saved');

/** Notes that a visit begins from this record, so that it is written again only when it changes. */
export function adoptSaved(saved: Saved): void {
  written.set(saved.about.id, saved);
  useSaveStatus.setState({ [saved.about.id]: statusOf(saved.scenario) });
}

export const markDisposable = (scenario: Scenario): void => void disposable.set(scenario.files, scenario);

async function save(visit: Visit, scenario: Scenario): Promise<SaveStatus | undefined> {
  const keepSecrets = visit.keepSecrets === true;
  const stored = keepSecrets ? scenario : await redactInWorker(scenario);
  const last = written.get(visit.id);
  const isEdit = !last || !sameInput(scenario, last.scenario) || keepSecrets !== last.about.keepSecrets;
  const now = last && (await readAbout(last.about.id));
  // Where another tab has saved over the same work, each keeps a copy of its own.
  const isTaken = now !== undefined && now.savedAt !== last?.about.savedAt;
  if (!isEdit && (isTaken || !now)) return now && statusOf(stored);
  const about: About = {
    id: isTaken ? newId() : (last?.about.id ?? visit.id),
    origin: visit.origin,
    title: visit.lesson?.title ?? listed(Object.keys(scenario.files), 3),
    savedAt: isEdit ? Date.now() : last.about.savedAt,
    keepSecrets,
  };
  await writeSaved({ about, scenario: stored });
  written.set(visit.id, { about, scenario });
  if (isTaken && useVisit.getState().visit?.id === visit.id) history.replaceState({ visit: about.id }, '');
  return statusOf(stored);
}

async function saveWaiting(): Promise<void> {
  for (const [id, [visit, scenario]] of [...waiting]) {
    if (waiting.get(id)?.[1] === scenario) waiting.delete(id);
    const status = await save(visit, scenario).catch((): SaveStatus => 'failed');
    if (!waiting.has(id)) useSaveStatus.setState({ [id]: status });
  }
}

/** Resolves once all that was edited so far is in storage, or has failed to get there. */
export function saveNow(): Promise<void> {
  clearTimeout(timer);
  waitingSince = undefined;
  queue = queue.then(saveWaiting);
  return queue;
}

export function saveSoon(visit: Visit, scenario: Scenario): void {
  const last = written.get(visit.id);
  const status = useSaveStatus.getState()[visit.id];
  const isUntouched = sameInput(scenario, visit.original) || sameInput(scenario, disposable.get(scenario.files));
  const size = sizeOf(scenario.files);
  if (status === undefined && (isUntouched || size === 0)) return;
  const isSame = (visit.keepSecrets === true) === last?.about.keepSecrets && sameInput(scenario, last.scenario);
  if (isSame && scenario === last.scenario && status !== 'saving') return;
  waiting.set(visit.id, [visit, scenario]);
  if (!isSame && status !== 'saving') useSaveStatus.setState({ [visit.id]: 'saving' });
  waitingSince ??= Date.now();
  if (Date.now() - waitingSince > DELAY.overdue) return;
  clearTimeout(timer);
  timer = setTimeout(saveNow, Math.min(DELAY.most, DELAY.base + DELAY.perCharacter * size));
}

/** Saves at once when the tab is hidden, and has the browser ask before it closes over unsaved edits. */
export function guardUnsavedWork(): void {
  document.addEventListener('visibilitychange', saveNow);
  addEventListener('beforeunload', (event) => {
    if (!Object.values(useSaveStatus.getState()).some((status) => status === 'saving' || status === 'failed')) return;
    event.preventDefault();
    void saveNow();
  });
}

/** The visit of this tab that a record belongs to. Their ids differ once another tab has taken the first record. */
export const visitSavedAs = (id: string): string => [...written].find(([, { about }]) => about.id === id)?.[0] ?? id;

/** Deletes records. Work that is still open stays on screen, and is saved anew with its next edit. */
export async function forgetSaved(ids: readonly string[]): Promise<void> {
  await saveNow();
  await deleteSaved(ids);
  useSaveStatus.setState(Object.fromEntries(ids.map((id) => [visitSavedAs(id), undefined])));
}
