import { create } from 'zustand';
import type { Scenario } from '../../engine/scenario.ts';
import { sizeOf, textOf } from '../state/files.ts';
import { useTableQuery } from '../state/table-query.ts';
import { useWorkbench } from '../state/workbench.ts';
import { EXAMPLE } from '../workbench/example.ts';
import { Connection } from './connection.ts';
import { EXAMPLE_SCREEN } from './example-screen.ts';
import type { Overview, Screen, TableQuery, TaskContext, Update } from './protocol.ts';

interface EngineState {
  readonly screen?: Screen;
  /** The scenario that `screen` was made from. */
  readonly resolved?: Scenario;
  /** The workbench's `loads` when `screen` was asked for. */
  readonly loads?: number;
  /** Grows with each new report or chosen container, which is when a task's answer may change. */
  readonly revision: number;
  /** When the work under way began, once it has lasted long enough to be worth showing. */
  readonly busySince?: number;
  /** Why there is no report for the scenario. */
  readonly failure?: string;
}

export const useEngine = create<EngineState>(() => ({ revision: 0 }));

/** The containers, systems and kustomize build of the current report. Undefined before the first. */
export const useOverview = (): Overview | undefined => useEngine((state) => state.screen?.overview);

interface Request {
  readonly scenario: Scenario;
  readonly loads: number;
  readonly query: TableQuery;
}

const TICK_MS = 200;
/** The seconds that work may take, with and without a newer edit waiting. Many small files are many builds. */
const PATIENCE = {
  superseded: { base: 3, perMegabyte: 4, perFile: 0.03 },
  alone: { base: 20, perMegabyte: 10, perFile: 0.1 },
} as const;

let connection: Connection | undefined;
/** What the worker was last sent. */
let sent: Request | undefined;
let running: Promise<void> | undefined;
let failedOn: Scenario | undefined;
/** The scenario that the reader asked for again, which only they may stop. */
let retried: Scenario | undefined;

function wanted(): Request {
  const { scenario, loads } = useWorkbench.getState();
  return { scenario, loads, query: useTableQuery.getState() };
}

const sameInput = (a: Scenario, b: Scenario | undefined): boolean => a.files === b?.files && a.settings === b.settings;

function updateFor({ scenario, loads, query }: Request): Update {
  const had = sent?.scenario.files ?? {};
  const files =
    scenario.files === had
      ? undefined
      : Object.entries(scenario.files).map(
          ([path, text]) => [path, textOf(had, path) === text ? undefined : text] as const,
        );
  return { ...scenario, files, query, resolve: !sameInput(scenario, sent?.scenario), loaded: loads !== sent?.loads };
}

function discardWorker(): void {
  connection?.close();
  connection = undefined;
  sent = undefined;
}

/** Ends the worker. The text lives in the page, and the next edit gives it to a new worker. */
export function stopEngine(failure: string): void {
  failedOn = sent?.scenario;
  discardWorker();
  useEngine.setState({ failure, screen: undefined, resolved: undefined });
}

export function retryEngine(): void {
  retried = failedOn;
  failedOn = undefined;
  pump();
}

function handleCrash(reason: string): void {
  // A crash between requests says nothing against the scenario, so it gets a new worker at once.
  if (running) stopEngine(reason);
  else {
    discardWorker();
    pump();
  }
}

/** Shows progress, and ends work that is stuck or that the reader has moved on from. Returns how to stop watching. */
function watch({ scenario, loads }: Request): () => void {
  const began = Date.now();
  let ticks = 0;
  const timer = setInterval(() => {
    // Ticks are counted, not the clock read, so that a computer that slept does not find its worker stuck.
    ticks += 1;
    const next = wanted();
    const { revision, resolved } = useEngine.getState();
    // The example's table is whole while the engine is still on its way.
    if (revision > 0 || resolved !== next.scenario) useEngine.setState({ busySince: began });
    const size = sizeOf(scenario.files);
    const superseded = !sameInput(scenario, next.scenario);
    const { base, perMegabyte, perFile } = PATIENCE[superseded ? 'superseded' : 'alone'];
    const seconds = Math.round(base + (perMegabyte * size) / 1e6 + perFile * Object.keys(scenario.files).length);
    const overdue = ticks * TICK_MS > seconds * 1000;
    // A new worker starts with empty caches, so an ordinary edit is better off waiting.
    const abandoned = size > 1e5 && (next.loads !== loads || sizeOf(next.scenario.files) < size / 2);
    if (superseded && (overdue || abandoned)) discardWorker();
    else if (overdue && !sameInput(scenario, retried))
      stopEngine(`The engine gave no answer in ${seconds} seconds and was stopped.`);
  }, TICK_MS);
  return () => clearInterval(timer);
}

async function send(request: Request): Promise<void> {
  const update = updateFor(request);
  connection ??= new Connection(handleCrash);
  const used = connection;
  sent = request;
  const unwatch = watch(request);
  try {
    const reply = await used.call((api) => api.update(update));
    const { screen, revision } = useEngine.getState();
    const containers = reply.overview.containers ?? screen?.overview.containers ?? [];
    const moved = reply.overview.chosen !== screen?.overview.chosen;
    if (moved && useWorkbench.getState().filledUnknowns.size > 0) useWorkbench.getState().setFilledUnknowns(new Map());
    failedOn = undefined;
    useEngine.setState({
      screen: { ...reply, overview: { ...reply.overview, containers } },
      resolved: request.scenario,
      loads: request.loads,
      revision: revision + Number(update.resolve || moved),
      failure: undefined,
    });
  } catch (error) {
    if (connection === used) stopEngine(`The engine crashed: ${error instanceof Error ? error.message : error}.`);
  } finally {
    unwatch();
  }
}

/** Draws a first visit's table without the engine, whose download then does not hold it up. */
async function showExample(request: Request, screen: Screen): Promise<void> {
  // Not before `running` is set, since a listener may edit the view.
  queueMicrotask(() => useEngine.setState({ screen, resolved: request.scenario, loads: request.loads }));
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  await send(wanted());
}

/** Keeps one request in flight. Edits made meanwhile are never queued: only the newest state is sent next. */
function pump(): void {
  if (running) return;
  const request = wanted();
  const answered = request.scenario === sent?.scenario && request.query === sent.query;
  if (answered || sameInput(request.scenario, failedOn) || request.loads === 0) {
    if (useEngine.getState().busySince) useEngine.setState({ busySince: undefined });
    return;
  }
  const isFirstVisit = request.scenario === EXAMPLE && !connection && !useEngine.getState().failure;
  running = (isFirstVisit && EXAMPLE_SCREEN ? showExample(request, EXAMPLE_SCREEN) : send(request)).then(() => {
    running = undefined;
    pump();
  });
}

useWorkbench.subscribe(pump);
useTableQuery.subscribe(pump);
pump();

type ArgsOf<Task> = Task extends (context: TaskContext, args: infer Args) => unknown ? Args : never;
type ResultOf<Task> = Task extends (...args: never[]) => infer Result ? Awaited<Result> : never;

/** The exports of a `tasks.ts`, as the page calls them. */
export type Tasks<Module> = {
  readonly [Name in keyof Module]: (
    ...args: undefined extends ArgsOf<Module[Name]> ? [args?: ArgsOf<Module[Name]>] : [args: ArgsOf<Module[Name]>]
  ) => Promise<ResultOf<Module[Name]>>;
};

async function runTask(area: string, name: string, args: unknown): Promise<unknown> {
  while (running) await running;
  if (!connection) throw new Error(useEngine.getState().failure ?? 'No scenario is open.');
  return connection.call((api) => api.runTask(area, name, args));
}

/**
 * Runs the exports of `src/app/<area>/tasks.ts` in the worker, against the newest scenario and its report:
 * `tasksOf<typeof import('./tasks.ts')>('sharing').link({ redact: true })`.
 */
export const tasksOf = <Module>(area: string): Tasks<Module> =>
  new Proxy({}, { get: (_, name: string) => (args: unknown) => runTask(area, name, args) }) as Tasks<Module>;
