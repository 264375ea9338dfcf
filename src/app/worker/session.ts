import { EMPTY_REPORT } from '../../engine/pipeline/engine.ts';
import type { Container, Report } from '../../engine/report.ts';
import { resolve } from '../../engine/resolve.ts';
import type { Scenario } from '../../engine/scenario.ts';
import { sizeOf, textOf } from '../state/files.ts';
import { counterpart } from './counterpart.ts';
import type { ContainerSummary, Overview, Reply, TaskContext, Update } from './protocol.ts';
import { findingsFor, tableOf } from './table-lines.ts';

/** An edit that changes the size by no more than this many characters counts as typing. */
const TYPED = 120;
/** More would push the table out of sight. */
const FINDINGS_ON_SCREEN = { withTable: 2, alone: 20 } as const;

function summarise({ containers, findings }: Report): ContainerSummary[] {
  const problems = new Map<string, number>();
  for (const finding of findings) {
    if (finding.severity === 'info') continue;
    for (const id of finding.containers ?? []) problems.set(id, (problems.get(id) ?? 0) + 1);
  }
  return containers.map(({ id, namespace, kind, workload, variant, container, role, status, counts }) => {
    const names = { id, namespace, kind, workload, variant, container };
    return { ...names, role, status, conflicts: counts.conflicts, problems: problems.get(id) ?? 0 };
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
  summaries.find(({ role }) => role === 'regular') ??
  summaries[0];

const fileErrors = (report: Report): number =>
  findingsFor(report, undefined).filter(({ severity }) => severity === 'error').length;

function buildsOf({ builds, build, failed, helm }: Report): Omit<Overview, 'containers' | 'systems' | 'findings'> {
  const releases = helm?.releases ?? [];
  const layers = releases[0]?.layers ?? [];
  return {
    builds,
    build,
    failed,
    valuesSources: layers.filter(({ kind }) => kind === 'file' || kind === 'flag').length,
    missingCharts: releases.flatMap(({ missing }) => missing),
    chartlessValues: build.builder === 'plain' ? (helm?.unusedValues ?? []) : [],
  };
}

/** The worker's state: the scenario, its report, and what the page has been sent of it. */
export class Session {
  #scenario: Scenario = { files: {} };
  #report: Report = EMPTY_REPORT;
  #summaries: readonly ContainerSummary[] = [];
  /** The container on screen, and the number of errors about files in the last report that had it. */
  #shown?: { readonly container: Container; readonly fileErrors: number };

  get context(): TaskContext {
    return { scenario: this.#scenario, report: this.#report, container: this.#shown?.container };
  }

  update({ files: sent, settings, view, redacted, resolve: changed, loaded, query }: Update): Reply {
    const before = this.#scenario;
    const files = sent
      ? Object.fromEntries(sent.map(([path, text]) => [path, text ?? textOf(before.files, path) ?? '']))
      : before.files;
    this.#scenario = { files, settings, view, redacted };
    const lastBuild = this.#report.build.id;
    const containers = changed ? this.#resolve() : undefined;
    if (loaded) this.#shown = undefined;
    const typed = !changed || (sent !== undefined && Math.abs(sizeOf(files) - sizeOf(before.files)) <= TYPED);
    const isNew = !loaded && view?.file !== undefined && textOf(before.files, view.file) === undefined;
    const wanted = view?.container ?? (isNew ? this.#firstIn(view.file) : undefined);
    const { build, failed } = this.#report;
    // A chart fails as a whole, also on a flag or a values file that was not typed.
    const brokeChart = failed && build.builder === 'helm' && build.id === lastBuild;
    const stale = this.#choose(wanted, brokeChart || (typed && view?.container === before.view?.container));

    const { systems, kustomize, findings: all } = this.#report;
    const container = this.#shown?.container;
    const findings = findingsFor(this.#report, container?.id);
    const counts = { error: 0, warning: 0, info: 0 };
    for (const { severity } of all) counts[severity] += 1;
    const table = container && { ...tableOf(container, findings, query, view?.row), stale };
    return {
      overview: {
        containers,
        chosen: container?.id,
        systems,
        ...buildsOf(this.#report),
        kustomize: kustomize && {
          roots: kustomize.roots,
          folders: kustomize.folders,
          root: kustomize.root,
          failed: kustomize.failed,
          missing: kustomize.missing,
          bareKeys: kustomize.bareKeys,
          references: kustomize.references.length,
        },
        findings: counts,
      },
      table,
      findings: {
        total: findings.length,
        start: 0,
        items: findings.slice(0, FINDINGS_ON_SCREEN[table ? 'withTable' : 'alone']),
      },
    };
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
