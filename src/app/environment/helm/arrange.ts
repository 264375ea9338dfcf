import { parseHelmArgs } from '../../../engine/builders/helm/args/parse-args.ts';
import { isWithin, joinPath } from '../../../engine/model/paths.ts';
import { type Files, type Scenario, withBuild } from '../../../engine/scenario.ts';
import { textOf } from '../../state/files.ts';
import { useWorkbench } from '../../state/workbench.ts';
import { isExample } from '../../workbench/example.ts';
import { useEngine } from '../../worker/client.ts';
import type { Overview } from '../../worker/protocol.ts';
import { chartsAmong, mayBeValues, nameOf } from './chart-files.ts';
import { valuesFilesIn, withChart, withValuesFiles } from './edit-args.ts';
import { fitted } from './fit-paths.ts';

/** The files that have just been dropped or pasted. */
export interface Arrival {
  readonly paths: readonly string[];
  /** Those that came by themselves and not in a folder, in their order. */
  readonly single: readonly string[];
}

export function firstValuesFile(paths: readonly string[]): string | undefined {
  const values = chartsAmong(paths).map((chart) => joinPath(chart, 'values.yaml'));
  return values.find((path) => paths.includes(path));
}

const overview = (): Overview | undefined => useEngine.getState().screen?.overview;

/** Whether these files are charts that releases ask for, or one chart that the open files lack or are values of. */
export function awaitsChart(opened: Files): boolean {
  const { files, settings } = useWorkbench.getState().scenario;
  const paths = Object.keys(opened);
  const charts = chartsAmong(paths);
  const isAskedFor = charts.some((each) => overview()?.remoteCharts.includes(nameOf(opened, each) ?? ''));
  if (isAskedFor && paths.every((path) => charts.some((each) => isWithin(path, each)))) return true;
  const [chart, another] = charts;
  if (chart === undefined || another !== undefined || isExample(files)) return false;
  if (overview()?.missingCharts.some(({ name }) => name === nameOf(opened, chart))) return true;
  const written = Object.entries(files).filter(([, text]) => /\S/.test(text));
  return (written.length > 0 || !!settings?.helmArgs) && written.every(([path, text]) => mayBeValues(path, text));
}

/** Where these files are one chart that an open one depends on and lacks, the folder that it belongs in. */
export function placeOfDependency(opened: Files): string | undefined {
  const paths = Object.keys(opened);
  const [chart] = chartsAmong(paths);
  if (chart === undefined || chart.includes('/') || !paths.every((path) => isWithin(path, chart))) return undefined;
  const parent = overview()?.missingCharts.find(({ name }) => name === nameOf(opened, chart))?.parent;
  return parent === undefined ? undefined : `${joinPath(parent, 'charts')}/`;
}

/** The name for pasted values, where the command names just one file that is not there. */
export function lackingValuesFile({ files, settings }: Scenario, text: string): string | undefined {
  const paths = valuesFilesIn(settings?.helmArgs ?? []).map((path) => joinPath('', path));
  const [only, another] = paths.filter((path) => textOf(files, path) === undefined);
  return only !== undefined && another === undefined && isWithin(only, '') && mayBeValues(only, text)
    ? only
    : undefined;
}

/** Builds the chart that has arrived, and passes it the values files that came singly or were waiting for it. */
export function arranged(scenario: Scenario, { paths, single }: Arrival): Scenario {
  const { files, settings = {} } = scenario;
  const all = chartsAmong(Object.keys(files));
  const arrived = chartsAmong(paths).filter((chart) => all.includes(chart));
  const isFirst = paths.length === Object.keys(files).length && !settings.helmArgs;
  const shown = isFirst ? undefined : overview()?.build;
  // Flux, Argo CD and kustomize find a chart by themselves.
  if (shown && shown.builder !== 'helm' && shown.builder !== 'plain') return scenario;

  const before = settings.helmArgs ?? shown?.settings.helmArgs;
  let args = before && fitted(before, files, useWorkbench.getState().spare);
  const [chart, another] = arrived;
  if (chart !== undefined && (another === undefined || (!args && single.length > 0))) {
    const last = joinPath('', parseHelmArgs(args ?? []).chart?.text ?? '');
    // Another version of the chart, or the chart that was missing, is built with the same values.
    const isSuccessor = !all.includes(last) || nameOf(files, last) === nameOf(files, chart);
    args = withChart(args && isSuccessor ? args : [], chart);
  }
  if (!args) return scenario;

  const isFirstChart = arrived.length === all.length;
  const waiting = isFirstChart ? Object.keys(files).filter((path) => !path.includes('/') && !paths.includes(path)) : [];
  const given = valuesFilesIn(args);
  const added = [...waiting, ...single].filter(
    (path) => mayBeValues(path, textOf(files, path) ?? '') && !given.some((each) => joinPath('', each) === path),
  );
  if (added.length === 0 && isFirst) return scenario;
  // A file of that name is the base, wherever it stood in the drop.
  added.sort((a, b) => Number(b === 'values.yaml') - Number(a === 'values.yaml'));
  const helmArgs = added.length > 0 ? withValuesFiles(args, [...given, ...added]) : args;
  return { ...scenario, settings: withBuild(settings, { settings: { helmArgs } }) };
}
