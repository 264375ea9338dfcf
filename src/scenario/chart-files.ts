import { baseName, folderOf, isWithin, joinPath } from '../engine/model/paths.ts';
import { defaultEngine } from '../engine/resolve.ts';
import { type Scenario, withBuild } from '../engine/scenario.ts';
import { outcomeOf } from './outcome.ts';
import { sideSettings } from './redact.ts';

function answerOf(scenario: Scenario): string {
  const { containers, findings, failed } = defaultEngine.resolve(scenario);
  const problems = findings.flatMap(({ severity, rule }) => (severity === 'info' ? [] : [rule]));
  return JSON.stringify([failed, problems, containers.map((each) => outcomeOf(each, false))]);
}

/** Leaves out the charts that are not rendered, and of the others the READMEs, tests and values files that no render reads. */
export function withoutUnreadChartFiles(scenario: Scenario): Scenario {
  const paths = Object.keys(scenario.files).map((file) => joinPath('', file));
  const charts = paths.filter((path) => baseName(path) === 'Chart.yaml').map(folderOf);
  if (charts.length === 0) return scenario;
  const { build, helm } = defaultEngine.resolve(scenario);
  const settings = build.builder === 'helm' ? withBuild(scenario.settings ?? {}, build) : scenario.settings;
  const { left, right } = scenario.view?.compare ?? {};
  const chosen = { ...scenario, settings };
  const sides = [settings, ...[left, right].flatMap((side) => (side ? [sideSettings(chosen, side)] : []))];

  const unused = new Set(helm?.unusedValues);
  const needed = new Set(Object.values(scenario.settings?.images ?? {}));
  for (const each of sides) {
    const side = { files: scenario.files, settings: each };
    const report = defaultEngine.resolve(side);
    for (const { path } of defaultEngine.listInputs(side, report.build)) needed.add(path);
    // Objects that the cluster holds, and Dockerfiles, may stand in a chart's folder.
    const sources = report.containers.flatMap(({ ownEnv }) => ownEnv.flatMap((row) => [row.winner, ...row.shadowed]));
    for (const { file } of sources) needed.add(file ?? '');
  }
  const isUnread = ([file, text]: readonly [string, string]): boolean => {
    const path = joinPath('', file);
    if (needed.has(path) || needed.has(file)) return false;
    const isBesideTopChart = (chart: string): boolean =>
      chart === '' && /^"?[ \t]*"?kind"?:/m.test(text) && !/^(?:charts|crds|ci|tests)\/|\.md$/.test(path);
    const isValues = unused.has(file) || (/values[^/]*\.(?:ya?ml|json)$/.test(path) && !/\bkind"?:/.test(text));
    return isValues || charts.some((chart) => isWithin(path, chart) && !isBesideTopChart(chart));
  };
  const files = Object.fromEntries(Object.entries(scenario.files).filter((entry) => !isUnread(entry)));
  if (Object.keys(files).length === paths.length) return scenario;
  if (sides.some((each) => answerOf({ files, settings: each }) !== answerOf({ files: scenario.files, settings: each })))
    return scenario;
  const { file, ...view } = scenario.view ?? {};
  return { ...chosen, files, ...(file !== undefined && !Object.hasOwn(files, file) && { view }) };
}
