import { listed } from '../../engine/model/prose.ts';
import type { Scenario } from '../../engine/scenario.ts';
import { forgetRecordOf, saveSoon } from '../persistence/autosave.ts';
import { rememberKeep, usualKeep } from '../persistence/keep-preference.ts';
import { restoreRecord, restoreVisit, visitFor } from '../persistence/restore.ts';
import { type About, listSaved } from '../persistence/storage.ts';
import { readSession } from '../persistence/tab-session.ts';
import { NO_FILES } from '../state/files.ts';
import { useWorkbench } from '../state/workbench.ts';
import { EXAMPLE } from '../workbench/example.ts';
import { useEngine } from '../worker/client.ts';
import { GALLERY, handoverToken, readFragment } from './address.ts';
import { type Keep, newId, sameInput, useVisit, type Visit, type Work } from './visit.ts';

/** Every visit since the page was loaded. */
const held = new Map<string, Work>();
let lastOwn: string | undefined;
/** Counts navigations, so that a slow one does not land on top of a later one. */
let turn = 0;

const newWork = (origin: Visit['origin'], scenario: Scenario, original?: Scenario): Work => ({
  visit: { id: newId(), origin, keep: usualKeep(), original },
  scenario,
  spare: NO_FILES,
});

function show(work: Work): void {
  const { visit, scenario, spare } = work;
  const isShown = useVisit.getState().visit?.id === visit.id;
  if (visit.origin === 'own') lastOwn = visit.id;
  held.set(visit.id, work);
  useVisit.setState({ visit, gallery: false, problem: undefined });
  if (!isShown) useWorkbench.getState().load(scenario, spare);
}

const recall = async (id: string | undefined): Promise<Work | undefined> =>
  id === undefined ? undefined : (held.get(id) ?? restoreVisit(id));

async function recallRecord(about: About | undefined): Promise<Work | undefined> {
  const id = about && visitFor(about);
  return id === undefined || !about ? undefined : ((await recall(id)) ?? restoreRecord(about.id, id));
}

async function ownWork(id?: string): Promise<Work> {
  const known = (await recall(id)) ?? (await recall(lastOwn ?? readSession()?.lastOwn));
  const found = known ?? (await recallRecord((await listSaved()).find(({ origin }) => origin === 'own')));
  return found ?? newWork('own', EXAMPLE, EXAMPLE);
}

/** What an entry of the history stands for, or why it cannot be opened. */
async function find(fragment: string, id: string | undefined): Promise<Work | string> {
  if (fragment === '') return ownWork(id);
  const earlier = await recall(id);
  if (earlier?.visit.original) return earlier;
  const content = await readFragment(fragment);
  if (!content.ok) return content.message;
  const { scenario, lesson } = content;
  if (handoverToken(fragment)) return newWork('own', scenario);
  const origin = lesson ? 'lesson' : 'link';
  const work = earlier ?? newWork(origin, scenario);
  return { ...work, visit: { ...work.visit, origin, lesson, original: scenario } };
}

async function follow(): Promise<void> {
  const mine = ++turn;
  const fragment = location.hash;
  if (fragment === GALLERY) return useVisit.setState({ gallery: true, problem: undefined });
  const found = await find(fragment, history.state?.visit);
  const fallback = typeof found === 'string' && !useVisit.getState().visit ? await ownWork() : undefined;
  if (mine !== turn) return;
  if (typeof found === 'string') {
    if (fallback) show(fallback);
    return useVisit.setState({ gallery: false, problem: found });
  }
  history.replaceState({ visit: found.visit.id }, '', handoverToken(fragment) ? location.pathname : undefined);
  show(found);
}

/** Goes to an address of the app as a new entry of the history. An empty fragment is the reader's own work. */
export function goTo(fragment: string, visitId?: string): void {
  history.pushState({ visit: visitId }, '', location.pathname + fragment);
  void follow();
}

function goToWork(work: Work): void {
  held.set(work.visit.id, work);
  goTo('', work.visit.id);
}

/** Opens a scenario: a scenario file's, unless it is the reader's own. What was open stays saved, and Back returns to it. */
export const startWork = (scenario: Scenario, origin: 'own' | 'file' = 'file'): void =>
  goToWork(newWork(origin, scenario));

export async function openSaved(about: About): Promise<void> {
  const work = await recallRecord(about);
  if (work) goToWork(work);
  else useVisit.setState({ problem: 'That work has been deleted in another tab.' });
}

/** The first workloads of the scenario, where its report is in and has any. */
function workloadsOf(scenario: Scenario): string | undefined {
  const { screen, resolved } = useEngine.getState();
  const containers = sameInput(scenario, resolved) ? (screen?.overview.containers ?? []) : [];
  return listed([...new Set(containers.map(({ workload }) => workload))], 3) || undefined;
}

function remember(): void {
  const { visit } = useVisit.getState();
  if (!visit) return;
  const { scenario, spare } = useWorkbench.getState();
  const work = { visit, scenario, spare, title: workloadsOf(scenario) ?? held.get(visit.id)?.title };
  held.set(visit.id, work);
  saveSoon(work);
}

export function setKeep(keep: Keep): void {
  const { visit } = useVisit.getState();
  if (!visit) return;
  rememberKeep(keep);
  useVisit.setState({ visit: { ...visit, keep } });
  remember();
  if (keep === 'nothing') void forgetRecordOf(visit.id);
}

/** Opens what the address names, and follows it from then on. */
export function startNavigation(): void {
  useWorkbench.subscribe((now, before) => {
    if (now.scenario !== before.scenario || now.loads !== before.loads) remember();
  });
  useEngine.subscribe((now, before) => {
    const title = held.get(useVisit.getState().visit?.id ?? '')?.title;
    if (now.revision !== before.revision && (workloadsOf(useWorkbench.getState().scenario) ?? title) !== title)
      remember();
  });
  const { title } = document;
  useVisit.subscribe(({ gallery, visit }) => {
    const page = gallery ? 'Lessons' : visit?.lesson?.title;
    document.title = page ? `${page} · whyenv` : title;
  });
  // A changed fragment fires this too.
  addEventListener('popstate', follow);
  void follow();
}
