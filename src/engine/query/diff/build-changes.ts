import { hidesContainers } from '../../model/caveat.ts';
import { baseName } from '../../model/paths.ts';
import { listed } from '../../model/prose.ts';
import { sameValue } from '../../model/value.ts';
import type { Container, Report, Row } from '../../report.ts';
import { ContainerComparer } from '../compare/containers.ts';
import type { ContainerComparison, VariableChange, WordChange } from '../compare/types.ts';
import { withoutHash } from '../compare/unknowns.ts';
import { pairContainers } from '../pair-containers.ts';
import type { Both } from './builds.ts';
import { rowNamed, type Tracer } from './causes.ts';
import { valuesOf } from './masking.ts';
import { restartsPods } from './restarts.ts';
import type { Untraced } from './trial.ts';
import type { Change, ContainerChange, EditedLine, Revision } from './types.ts';

const cluesOf = (name: string, ...rows: readonly (Row | undefined)[]): string[] => [
  name,
  ...rows
    .flatMap((row) => [
      row?.winner.holder && withoutHash(row.winner.holder.name),
      row?.winner.file && baseName(row.winner.file),
    ])
    .filter((clue) => clue !== undefined),
];

const isSameRow = (a: Row | undefined, b: Row | undefined): boolean =>
  a && b ? sameValue(a.value, b.value) && a.winner.fingerprint === b.winner.fingerprint : a === b;

function hidesMore({ caveats }: Report, other: Report): boolean {
  const known = new Set(other.caveats.map(({ file, message }) => `${file}\n${message}`));
  return caveats.some((caveat) => hidesContainers(caveat) && !known.has(`${caveat.file}\n${caveat.message}`));
}

/** What happens to the containers of one build. */
export class BuildChanges {
  readonly changes: Change[] = [];
  readonly arguments: Change[] = [];
  readonly containers: ContainerChange[] = [];
  /** Their `causes` are those of the entries above, and are still to be filled. */
  readonly untraced: Untraced[] = [];
  /** The ids, in either revision, of the containers that change. */
  readonly touched = new Set<string>();
  readonly #build: string;
  readonly #reports: Both<Report>;
  readonly #tracer: Tracer;
  readonly #includeSecrets: boolean;
  /** Whether a revision has a caveat of its own that may hide containers. */
  readonly #mayHide: Both<boolean>;

  constructor(build: string, reports: Both<Report>, tracer: Tracer, includeSecrets: boolean) {
    this.#build = build;
    this.#reports = reports;
    this.#tracer = tracer;
    this.#includeSecrets = includeSecrets;
    this.#mayHide = {
      before: hidesMore(reports.before, reports.after),
      after: hidesMore(reports.after, reports.before),
    };
    const comparer = new ContainerComparer(reports.before, reports.after);
    for (const [before, after] of pairContainers(reports.before, reports.after)) {
      if (before && after) this.#addPair(comparer.compare([before, after]), { before, after });
      else if (after ?? before) this.#addWhole(after ? 'after' : 'before', (after ?? before) as Container);
    }
  }

  /** The traced lines or, without any, a list that a trial fills. */
  #causes(traced: readonly EditedLine[], clues: readonly string[], holdsIn: Untraced['holdsIn']): EditedLine[] {
    const causes = this.#tracer.telling(traced);
    if (causes.length === 0) this.untraced.push({ causes, clues, holdsIn });
    return causes;
  }

  /** Asks about the container that stands for a later one in a trial's report. */
  #asking(now: Container, holds: (twin: Container) => boolean): Untraced['holdsIn'] {
    return (report) => {
      const twin =
        report.containers.find(({ id }) => id === now.id) ??
        pairContainers(this.#reports.after, report, now.id)[0]?.[1];
      return twin && holds(twin);
    };
  }

  #addWhole(side: Revision, container: Container): void {
    const { id, status, workload, file = workload } = container;
    const [change, isNew] = side === 'after' ? (['added', true] as const) : (['removed', false] as const);
    const names = { build: this.#build, container: id };
    const holdsIn = ({ containers }: Report): boolean => containers.some((each) => each.id === id) === isNew;
    const deployer = this.#reports[side].gitops?.deployers.find(({ containers }) => containers.includes(id));
    const counterpart = this.#reports[isNew ? 'before' : 'after'].gitops?.deployers.find(
      (each) => each.id === deployer?.id,
    );
    // A chart's container comes and goes with its release.
    const written = this.#tracer.at(side, container);
    const traced = written.length > 0 || counterpart ? written : this.#tracer.at(side, deployer);
    const causes = this.#causes(traced, [workload, baseName(file)], holdsIn);
    const fault = isNew && status !== 'starts' ? ` It will not start: ${this.#errorOf(container)}` : '';
    const isUnsure = this.#mayHide[isNew ? 'before' : 'after'];
    const failed = counterpart?.state === 'failed' ? counterpart : undefined;
    const message = failed
      ? `is not known ${isNew ? 'before' : 'after'} the edit, where ${failed.kind} ${failed.name} fails.`
      : isUnsure
        ? `is known only ${side} the edit, and may be in the part of the other revision that is not known.`
        : `is ${isNew ? 'new' : 'gone'}.`;
    this.containers.push({ ...names, change, [side]: status, message: message + fault, causes });
    this.touched.add(id);
    for (const row of failed ? [] : container.ownEnv) {
      if (row.link || row.winner.layer === 'runtime') continue;
      const own = this.#tracer.telling(this.#tracer.at(side, row.winner));
      const values = valuesOf(isNew ? undefined : row, isNew ? row : undefined, this.#includeSecrets);
      this.changes.push({
        ...names,
        name: row.name,
        change,
        ...values,
        causes: own.length > 0 ? own : causes,
        ...(isUnsure && { dependsOn: ['what the other revision lacks'] }),
      });
    }
  }

  #errorOf({ id, status }: Container): string {
    const { findings } = this.#reports.after;
    const error = findings.find(({ severity, containers }) => severity === 'error' && containers?.includes(id));
    return error?.summary ?? `It is ${status}.`;
  }

  #variable(
    pair: Both<Container>,
    { name, change, left, right, link, dependsOn }: VariableChange,
  ): Omit<Change, 'build' | 'container'> {
    const holdsIn = this.#asking(pair.after, (twin) => isSameRow(rowNamed(twin, name), right));
    const causes = this.#causes(this.#tracer.ofVariable(pair, name), cluesOf(name, left, right), holdsIn);
    return { name, change, ...valuesOf(left, right, this.#includeSecrets), causes, ...(link && { link }), dependsOn };
  }

  #word(pair: Both<Container>, { field, index, left, right }: WordChange): Omit<Change, 'build' | 'container'> {
    const { value } = right ?? left ?? { value: '' };
    const holdsIn = this.#asking(
      pair.after,
      ({ words }) => words.some((word) => sameValue(word.value, value)) === (right !== undefined),
    );
    return {
      name: `${field}[${index}]`,
      change: left && right ? 'changed' : right ? 'added' : 'removed',
      ...valuesOf(left, right, this.#includeSecrets),
      causes: this.#causes(this.#tracer.between(pair, { before: left, after: right }), [field], holdsIn),
    };
  }

  #status(
    { before, after }: Both<Container>,
    traced: readonly EditedLine[],
  ): Omit<ContainerChange, 'build' | 'container'> {
    const verb = before.status === 'starts' ? 'will no longer start' : 'still will not start';
    return {
      change: 'status',
      before: before.status,
      after: after.status,
      message: after.status === 'starts' ? 'will start again.' : `${verb}: ${this.#errorOf(after)}`,
      causes: this.#causes(
        traced,
        [],
        this.#asking(after, ({ status }) => status === after.status),
      ),
    };
  }

  #unknownSources(
    pair: Both<Container>,
    { left, right }: ContainerComparison['ownUnknowns'],
  ): Omit<ContainerChange, 'build' | 'container'> {
    const [was, is] = [listed(left), listed(right)];
    const reads =
      withoutHash(was) === withoutHash(is)
        ? `reads ${is}, which now comes from elsewhere`
        : [is && `now reads ${is}`, was && `no longer reads ${was}`].filter(Boolean).join(' and ');
    const linesOf = (side: Revision, sources: readonly string[]): EditedLine[] =>
      pair[side].openSources.flatMap((open) => (sources.includes(open.source) ? this.#tracer.under(side, open) : []));
    const summed = ({ openSources }: Container): string =>
      withoutHash(openSources.map(({ source, fingerprint }) => source + fingerprint).join());
    const holdsIn = this.#asking(pair.after, (twin) => summed(twin) === summed(pair.after));
    return {
      change: 'unknown-sources',
      message: `${reads}. The keys there are not known, so any variable may change.`,
      causes: this.#causes([...linesOf('before', left), ...linesOf('after', right)], [], holdsIn),
    };
  }

  #addPair({ variables, words, ownUnknowns, differs }: ContainerComparison, pair: Both<Container>): void {
    if (!differs && variables.length === 0) return;
    const { before, after } = pair;
    const names = { build: this.#build, container: after.id };
    const restarts = differs ? restartsPods(this.#reports.before, before, this.#reports.after, after) : undefined;
    if (differs) this.touched.add(before.id).add(after.id);
    const changes = variables.map((each) => ({ ...names, ...this.#variable(pair, each), restarts }));
    this.changes.push(...changes);
    this.arguments.push(...words.map((each) => ({ ...names, ...this.#word(pair, each), restarts })));
    if (before.status !== after.status) {
      const side = after.status === 'starts' ? 'before' : 'after';
      const errors = this.#reports[side].findings.filter(
        ({ severity, containers }) => severity === 'error' && containers?.includes(pair[side].id),
      );
      const traced = errors.flatMap((error) => [
        ...this.#tracer.at(side, error),
        ...(changes.find(({ name }) => name === error.variable)?.causes ?? []),
      ]);
      this.containers.push({ ...names, ...this.#status(pair, traced), restarts });
    } else if (ownUnknowns.left.length + ownUnknowns.right.length > 0) {
      this.containers.push({ ...names, ...this.#unknownSources(pair, ownUnknowns), restarts });
    }
  }
}
