import type { Scenario } from '../../engine/scenario.ts';
import { adoptSaved, saveSoon } from '../persistence/autosave.ts';
import { listSaved, readSaved } from '../persistence/storage.ts';
import { useWorkbench } from '../state/workbench.ts';
import { EXAMPLE } from '../workbench/example.ts';
import { GALLERY, handoverToken, readFragment } from './address.ts';
import { newId, useVisit, type Visit } from './visit.ts';

interface Held {
  readonly visit: Visit;
  readonly scenario: Scenario;
}

/** Every visit of this tab, with its secret values. They last until the page is closed. */
const held = new Map<string, Held>();
let lastOwn: string | undefined;
/** Counts navigations, so that a slow one does not land on top of a later one. */
let turn = 0;

function show({ visit, scenario }: Held): void {
  const isShown = useVisit.getState().visit?.id === visit.id;
  if (visit.origin === 'own') lastOwn = visit.id;
  useVisit.setState({ visit, gallery: false, problem: undefined });
  if (!isShown) useWorkbench.getState().load(scenario);
}

async function recall(id: string | undefined): Promise<Held | undefined> {
  if (id === undefined || held.has(id)) return held.get(id ?? '');
  const saved = await readSaved(id);
  if (!saved) return undefined;
  adoptSaved(saved);
  return { visit: { id, origin: saved.about.origin, keepSecrets: saved.about.keepSecrets }, scenario: saved.scenario };
}

async function ownWork(id?: string): Promise<Held> {
  const known = (await recall(id)) ?? (await recall(lastOwn));
  const found = known ?? (await recall((await listSaved()).find(({ origin }) => origin === 'own')?.id));
  return found ?? { visit: { id: newId(), origin: 'own', original: EXAMPLE }, scenario: EXAMPLE };
}

/** What an entry of the history stands for, or why it cannot be opened. */
async function find(fragment: string, id: string | undefined): Promise<Held | string> {
  if (fragment === '') return ownWork(id);
  const earlier = await recall(id);
  if (earlier?.visit.original) return earlier;
  const content = await readFragment(fragment);
  if (!content.ok) return content.message;
  const { scenario, lesson } = content;
  if (handoverToken(fragment)) return { visit: { id: newId(), origin: 'own' }, scenario };
  const visit: Visit = {
    id: newId(),
    ...earlier?.visit,
    origin: lesson ? 'lesson' : 'link',
    lesson,
    original: scenario,
  };
  return { visit, scenario: earlier?.scenario ?? scenario };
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

/** Opens a scenario as the reader's own work. What was open stays saved, and Back returns to it. */
export function startWork(scenario: Scenario): void {
  const id = newId();
  held.set(id, { visit: { id, origin: 'own' }, scenario });
  goTo('', id);
}

function remember(): void {
  const { visit } = useVisit.getState();
  if (!visit) return;
  const { scenario } = useWorkbench.getState();
  held.set(visit.id, { visit, scenario });
  saveSoon(visit, scenario);
}

export function setKeepSecrets(keepSecrets: boolean): void {
  const { visit } = useVisit.getState();
  if (visit) useVisit.setState({ visit: { ...visit, keepSecrets } });
  remember();
}

/** Opens what the address names, and follows it from then on. */
export function startNavigation(): void {
  useWorkbench.subscribe((now, before) => {
    if (now.scenario !== before.scenario || now.loads !== before.loads) remember();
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
