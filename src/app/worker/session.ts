import type { DeployedRelease } from '../../engine/gitops-report.ts';
import { EMPTY_REPORT } from '../../engine/pipeline/engine.ts';
import type { Container, Report } from '../../engine/report.ts';
import { resolve } from '../../engine/resolve.ts';
import type { Scenario } from '../../engine/scenario.ts';
import { sizeOf, textOf } from '../state/files.ts';
import { counterpart } from './counterpart.ts';
import type { ContainerSummary, Reply, TaskContext, Update } from './protocol.ts';
import { screenOf, unrenderedOf } from './screen.ts';
import { findingsFor } from './table-lines.ts';

/** An edit that changes the size by no more than this many characters counts as typing. */
const TYPED = 120;

function summarise({ containers, findings }: Report): ContainerSummary[] {
  const problems = new Map<string, number>();
  for (const finding of findings) {
    if (finding.severity === 'info') continue;
    for (const id of finding.containers ?? []) problems.set(id, (problems.get(id) ?? 0) + 1);
  }
  return containers.map(({ id, namespace, kind, workload, variant, container, role, status, counts, layers }) => {
    const names = { id, namespace, kind, workload, variant, container };
    const hasOwnVariables = layers.some(({ layer }) => !['runtime', 'image', 'service'].includes(layer));
    return { ...names, hasOwnVariables, role, status, conflicts: counts.conflicts, problems: problems.get(id) ?? 0 };
  });
}

const sameSummary = (a: ContainerSummary, b: ContainerSummary | undefined): boolean =>
  a.id === b?.id &&
  a.role === b.role &&
  a.status === b.status &&
  a.conflicts === b.conflicts &&
  a.problems === b.problems;

const mostTelling = (summaries: readonly ContainerSummary[]): ContainerSummary | undefined =>
  summaries.find(({ status }) => status !== 'starts') ??
  summaries.find(({ problems }) => problems > 0) ??
  summaries.find(({ conflicts }) => conflicts > 0) ??
  summaries.find(({ role, hasOwnVariables }) => role === 'regular' && hasOwnVariables) ??
  summaries.find(({ role }) => role === 'regular') ??
  summaries[0];

const fileErrors = (report: Report): number =>
  findingsFor(report, undefined).filter(({ severity }) => severity === 'error').length;

/** The worker's state: the scenario, its report, and what the page has been sent of it. */
export class Session {
  #scenario: Scenario = { files: {} };
  #report: Report = EMPTY_REPORT;
  #summaries: readonly ContainerSummary[] = [];
  /** The container on screen, and the number of errors about files in the last report that had it. */
  #shown?: { readonly container: Container; readonly fileErrors: number };
  /** The release whose values are on screen instead. */
  #release?: DeployedRelease;

  get context(): TaskContext {
    return {
      scenario: this.#scenario,
      report: this.#report,
      container: this.#shown?.container,
      release: this.#release,
    };
  }

  update({ files: sent, settings, view, redacted, resolve: changed, loaded, query }: Update): Reply {
    const before = this.#scenario;
    const files = sent
      ? Object.fromEntries(sent.map(([path, text]) => [path, text ?? textOf(before.files, path) ?? '']))
      : before.files;
    this.#scenario = { files, settings, view, redacted };
    const lastBuild = this.#report.build.id;
    const containers = changed ? this.#resolve() : undefined;
    if (loaded) {
      this.#shown = undefined;
      this.#release = undefined;
    }
    const typed = !changed || (sent !== undefined && Math.abs(sizeOf(files) - sizeOf(before.files)) <= TYPED);
    const isNew = !loaded && view?.file !== undefined && textOf(before.files, view.file) === undefined;
    const wanted = view?.container ?? (isNew ? this.#firstIn(view.file) : undefined);
    const { build, failed } = this.#report;
    // A chart fails as a whole, also on a flag or a values file that was not typed.
    const brokeChart = failed && build.builder === 'helm' && build.id === lastBuild;
    const stale =
      !this.#chooseRelease(wanted) &&
      this.#choose(wanted, brokeChart || (typed && view?.container === before.view?.container));
    if (!this.#shown && !this.#release) {
      const releases = unrenderedOf(this.#report);
      this.#release = releases.find(({ values }) => values.some(({ conflict }) => conflict)) ?? releases[0];
    }
    const screen = screenOf(this.context, query, stale);
    return { ...screen, overview: { ...screen.overview, containers } };
  }

  /** Returns the container summaries, unless they are as they were. */
  #resolve(): readonly ContainerSummary[] | undefined {
    const before = this.#summaries;
    this.#report = resolve(this.#scenario);
    this.#summaries = summarise(this.#report);
    const same =
      before.length === this.#summaries.length && before.every((a, at) => sameSummary(a, this.#summaries[at]));
    return same ? undefined : this.#summaries;
  }

  /** Chooses a release that is not rendered: the one that is asked for, or else the one on screen. */
  #chooseRelease(wanted: string | undefined): boolean {
    const { containers } = this.#report;
    const releases = unrenderedOf(this.#report);
    const byId = (id: string | undefined): DeployedRelease | undefined => releases.find((each) => each.id === id);
    const last = this.#release;
    const kept = containers.some(({ id }) => id === wanted) ? undefined : byId(last?.id);
    this.#release = byId(wanted) ?? kept;
    if (this.#release) this.#shown = undefined;
    else if (last) {
      // Its chart has arrived, so one of its containers takes its place.
      const own = this.#report.gitops?.deployers.find(({ id }) => id === last.deployer)?.containers ?? [];
      const id = mostTelling(this.#summaries.filter((each) => own.includes(each.id)))?.id;
      const container = containers.find((each) => each.id === id);
      this.#shown = container && { container, fileErrors: fileErrors(this.#report) };
    }
    return this.#release !== undefined;
  }

  /** Chooses the container to show. Returns true where typing broke its document, so that its last table is kept. */
  #choose(wanted: string | undefined, typed: boolean): boolean {
    const byId = (id: string | undefined): Container | undefined =>
      this.#report.containers.find((each) => each.id === id);
    const errors = fileErrors(this.#report);
    const kept = byId(wanted) ?? byId(this.#shown?.container.id);
    if (!kept && typed && this.#shown && errors > this.#shown.fileErrors) return true;
    const renamed = typed ? this.#renamed() : undefined;
    const other =
      kept || renamed || !this.#shown ? undefined : counterpart(this.#shown.container, this.#report.containers);
    const container = kept ?? renamed ?? other ?? byId(mostTelling(this.#summaries)?.id);
    this.#shown = container && { container, fileErrors: errors };
    return false;
  }

  /** The container to show of a file that was just added. A renamed file keeps the one on screen. */
  #firstIn(file: string | undefined): string | undefined {
    const ids = new Set(this.#report.containers.filter((each) => each.file === file).map(({ id }) => id));
    const shown = this.#shown?.container.id ?? '';
    return ids.has(shown) ? shown : mostTelling(this.#summaries.filter(({ id }) => ids.has(id)))?.id;
  }

  /** The container that stands where the one on screen did, as when its name is being typed. */
  #renamed(): Container | undefined {
    const last = this.#shown?.container;
    return last && this.#report.containers.find(({ file, line }) => file === last.file && line === last.line);
  }
}
