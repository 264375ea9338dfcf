import { hidesContainers } from '../../model/caveat.ts';
import type { Finding } from '../../model/finding.ts';
import { placeOf } from '../../model/origin.ts';
import { EMPTY_REPORT, type Engine } from '../../pipeline/engine.ts';
import type { Report } from '../../report.ts';
import { defaultEngine } from '../../resolve.ts';
import type { Scenario, Settings } from '../../scenario.ts';
import { withoutNames } from '../../secrecy/masked.ts';
import { withoutHash } from '../compare/unknowns.ts';
import { failureOf } from '../compare.ts';
import { BuildChanges } from './build-changes.ts';
import { type Both, type BuildPair, editsOf, planBuilds } from './builds.ts';
import { Tracer } from './causes.ts';
import { Edits } from './edits.ts';
import { findingsBetween } from './findings.ts';
import { IdleEdits } from './idle.ts';
import { looseValues } from './loose-values.ts';
import { Scope } from './scope.ts';
import { findByTrial, trialsFor } from './trial.ts';
import type { Diff, DiffCaveat, Revision } from './types.ts';
import { valuesChanges } from './values.ts';

export type * from './types.ts';

export interface DiffOptions {
  /** Leaves secret values in. Default: false. */
  readonly includeSecrets?: boolean;
  /** The settings that choose each build. Default: the one that the scenarios choose or, without one, every build. */
  readonly builds?: readonly Settings[];
  /** Narrows the answer to the builds in these folders, and to what the edits under these paths do in any other. */
  readonly paths?: readonly string[];
  readonly engine?: Engine;
}

/** Builds one revision's side of each pair, in their order. */
function reportsOf(engine: Engine, scenario: Scenario, pairs: readonly BuildPair[], side: Revision): Generator<Report> {
  return engine.resolveAll(
    scenario,
    pairs.flatMap((pair) => pair[side] ?? []),
  );
}

function caveatsOf(id: string, reports: Both<Report>, edits: Edits, touched: ReadonlySet<string>): DiffCaveat[] {
  return (['after', 'before'] as const).flatMap((side) => {
    const report = reports[side];
    const failure = report.failed ? failureOf(report) : undefined;
    const message = `The build ${id} fails ${side} the edit, so what changes in it is not known. ${failure?.summary}`;
    if (failure) return [{ ...placeOf(failure), message, side, isNear: true }];
    return report.caveats.flatMap((caveat) => {
      const isOnChange = caveat.containers?.some((each) => touched.has(each)) ?? true;
      const isNear = isOnChange || edits.touches(side, caveat.file);
      const { file, line } = caveat;
      const isEdited = file !== undefined && line !== undefined && edits.within(side, file, line, line).length > 0;
      return isOnChange || isEdited || hidesContainers(caveat) ? [{ ...caveat, side, isNear }] : [];
    });
  });
}

function once<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  const seen = new Set<string>();
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}

/** Overlays share their base, and its faults with it. */
const onceEach = (findings: readonly Finding[]): Finding[] =>
  once(findings, ({ file, line, message }) => `${file}:${line}\n${withoutHash(message)}`);

/** What an edit of the files does to the environment of every container, build by build. */
export function diff(before: Scenario, after: Scenario, options: DiffOptions = {}): Diff {
  const { engine = defaultEngine, includeSecrets = false } = options;
  const edits = new Edits(before.files, after.files);
  const { pairs, unread } = planBuilds(engine, { before, after }, edits, options.builds ?? []);
  const isSameSettings = JSON.stringify(before.settings ?? {}) === JSON.stringify(after.settings ?? {});
  const scope = new Scope(options.paths ?? []);
  const inScope = pairs.filter(
    (pair) => scope.holds(pair) || pair.isSpread || pair.files.some((file) => scope.holdsFile(file)),
  );
  const affected = inScope.filter((pair) => pair.files.length > 0 || !pair.before || !pair.after || !isSameSettings);
  const built = {
    before: reportsOf(engine, before, affected, 'before'),
    after: reportsOf(engine, after, affected, 'after'),
  };
  const tracer = new Tracer(edits);
  const idle = new IdleEdits(edits, tracer);

  const secretNames: string[] = [];
  const parts = affected.map((pair) => {
    const reportOf = (side: Revision): Report => (pair[side] && built[side].next().value) ?? EMPTY_REPORT;
    const reports = { before: reportOf('before'), after: reportOf('after') };
    secretNames.push(...(reports.before.secretNames ?? []), ...(reports.after.secretNames ?? []));
    const failed = reports.before.failed || reports.after.failed;
    const sound = failed ? { before: EMPTY_REPORT, after: EMPTY_REPORT } : reports;
    const found = new BuildChanges(pair.id, sound, tracer, includeSecrets);
    // Where the settings differ too, an edit need not be the cause of anything.
    findByTrial(
      edits,
      editsOf(pair, edits),
      isSameSettings ? found.untraced : [],
      trialsFor(reports.after, pair.files.length),
      (undone) => {
        const [report] =
          pair.before && pair.after ? engine.resolveAll({ ...after, files: edits.without(undone) }, [pair.after]) : [];
        return report;
      },
    );
    const values = valuesChanges(pair.id, sound, tracer, includeSecrets);
    for (const { causes } of [...found.changes, ...found.arguments, ...values]) idle.markLive(causes);
    idle.addBuild(pair.id, sound);
    const { changes, containers, touched } = found;
    const findings = findingsBetween(reports, edits.renames);
    const caveats = caveatsOf(pair.id, reports, edits, touched);
    const whole = { changes, arguments: found.arguments, containers, values, findings };
    return { id: pair.id, failed, caveats, ...(scope.holds(pair) ? whole : scope.narrowed(whole, pair, reports)) };
  });
  for (const reports of Object.values(built)) reports.return(undefined);
  const isEveryBuild = !options.builds?.length && !engine.chosenBuild(after);
  const loose = isEveryBuild ? looseValues(engine, { before, after }, edits, pairs) : undefined;
  for (const file of unread) if (loose && !loose.has(file)) idle.addUnread(file);

  const hasChart = inScope.some((pair) => pair.after?.builder === 'helm');
  const caveats = [
    ...[...(loose?.values() ?? [])].filter(({ file }) => hasChart || scope.has(file)),
    ...parts.flatMap((part) => part.caveats),
  ].sort((a, b) => Number(b.isNear) - Number(a.isNear));
  const found: Diff = {
    changes: parts.flatMap((part) => part.changes),
    arguments: parts.flatMap((part) => part.arguments),
    containers: parts.flatMap((part) => part.containers),
    values: parts.flatMap((part) => part.values),
    idleEdits: idle
      .list()
      .filter(
        ({ file, misses }) =>
          scope.has(file) || misses.some(({ build }) => inScope.some((pair) => pair.id === build && scope.holds(pair))),
      ),
    findings: {
      new: onceEach(parts.flatMap(({ findings }) => findings.new)),
      mended: onceEach(parts.flatMap(({ findings }) => findings.mended)),
    },
    caveats: once(caveats, ({ message }) => withoutHash(message)),
    builds: {
      compared: affected.map(({ id }) => id),
      skipped: inScope.flatMap((pair) => (affected.includes(pair) ? [] : pair.id)),
      failed: parts.flatMap(({ id, failed }) => (failed ? id : [])),
    },
  };
  return includeSecrets ? found : withoutNames(found, secretNames);
}

/** Whether any container gets, or may get, something else. Idle edits and findings do not count. */
export const hasChanges = (found: Diff): boolean =>
  [found.changes, found.arguments, found.containers, found.values, found.builds.failed].some(
    ({ length }) => length > 0,
  );
