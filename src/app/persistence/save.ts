import { create } from 'zustand';
import { listed } from '../../engine/model/prose.ts';
import { newId, sameInput, type Work } from '../navigation/visit.ts';
import { NO_FILES } from '../state/files.ts';
import { sealInWorker, withholdInWorker } from './save-worker.ts';
import { type About, readAbout, writeSaved } from './storage.ts';
import { type Part, writeSealed } from './tab-copies.ts';
import { noteOn, noteVisit, updateSession } from './tab-session.ts';

/** By visit: how many of its secret values end with the tab. */
export const useWithheld = create<Readonly<Record<string, number | undefined>>>(() => ({}));

/** By visit: what the tab's copy holds. */
const sealed = new Map<string, Work>();
/** By visit: the write that `saveForTabAtOnce` began. */
const hurried = new Map<string, Promise<unknown>>();
/** By visit: what the lasting record was made from. */
const recorded = new Map<string, Work>();

/** Notes that a visit begins from what is stored, so that it is written again only when it changes. */
export function adopt(work: Work, hasTabCopy: boolean): void {
  const { id } = work.visit;
  const note = noteOn(id);
  if (hasTabCopy) sealed.set(id, work);
  if (!note?.isAhead) recorded.set(id, work);
  useWithheld.setState({ [id]: note?.withheld });
}

export function disown(visitId: string): void {
  sealed.delete(visitId);
  useWithheld.setState({ [visitId]: undefined });
}

export const lastRecorded = (visitId: string): Work | undefined => recorded.get(visitId);

function changedParts(work: Work): Part[] {
  const last = sealed.get(work.visit.id) ?? { scenario: undefined, spare: NO_FILES };
  return (['scenario', 'spare'] as const).filter((part) => work[part] !== last[part]);
}

function noteEdits({ visit, scenario }: Work): void {
  if (!sameInput(scenario, recorded.get(visit.id)?.scenario)) noteVisit(visit, { isAhead: true });
}

/** Encrypts on the page, for when there is no time to wait for a worker. */
export async function saveForTabAtOnce(work: Work, seal: typeof import('./seal.ts').seal): Promise<void> {
  const { id } = work.visit;
  const parts = changedParts(work);
  noteEdits(work);
  sealed.set(id, work);
  const writes = parts.map(async (part) => writeSealed(id, part, seal(work[part], updateSession().key)));
  hurried.set(
    id,
    Promise.all(writes).catch(() => sealed.delete(id)),
  );
}

/** Writes all of the work to the tab's copy, unless something newer has got there first. */
export async function saveForTab(work: Work): Promise<void> {
  const { id } = work.visit;
  await hurried.get(id);
  const before = sealed.get(id);
  noteEdits(work);
  for (const part of changedParts(work)) {
    const bytes = await sealInWorker(work[part], updateSession().key);
    if (sealed.get(id) !== before) return;
    await writeSealed(id, part, bytes);
  }
  if (sealed.get(id) === before) sealed.set(id, work);
}

/** Writes what is to outlast the tab. */
export async function saveRecord(work: Work): Promise<void> {
  const { visit, scenario } = work;
  const last = recorded.get(visit.id);
  const finish = (record: About | undefined, withheld: number): void => {
    const known = record && { record: { id: record.id, savedAt: record.savedAt } };
    noteVisit(visit, { ...known, isAhead: !sameInput(scenario, sealed.get(visit.id)?.scenario), withheld });
    recorded.set(visit.id, work);
    useWithheld.setState({ [visit.id]: withheld });
  };
  if (visit.keep === 'nothing') return finish(undefined, 0);

  const keepSecrets = visit.keep === 'everything';
  const kept = keepSecrets ? { scenario, count: 0 } : await withholdInWorker(scenario, visit.origin === 'lesson');
  const isEdit = !sameInput(scenario, last?.scenario) || visit.keep !== last?.visit.keep;
  const { record } = noteOn(visit.id) ?? {};
  const now = record && (await readAbout(record.id));
  // Where another tab has saved over the same work, each keeps a record of its own.
  const isTaken = now !== undefined && now.savedAt !== record?.savedAt;
  if (!isEdit && (isTaken || !now)) return finish(undefined, kept.count);
  const paths = listed(Object.keys(scenario.files), 3);
  const about: About = {
    id: isTaken ? newId() : (record?.id ?? visit.id),
    origin: visit.origin,
    title: visit.lesson?.title ?? work.title ?? now?.title ?? paths,
    paths,
    savedAt: isEdit || !now ? Date.now() : now.savedAt,
    keepSecrets,
    redacted: kept.scenario.redacted,
  };
  await writeSaved({ about, scenario: kept.scenario });
  finish(about, kept.count);
}
