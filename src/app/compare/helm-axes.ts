import { parseHelmArgs } from '../../engine/builders/helm/args/parse-args.ts';
import { baseName, isWithin, joinPath } from '../../engine/model/paths.ts';
import type { Build } from '../../engine/report.ts';
import type { Files, Side } from '../../engine/scenario.ts';
import { chartsAmong, mayBeValues, nameOf } from '../environment/helm/chart-files.ts';
import { type Args, valuesFilesIn, withChart, withoutFlags, withValuesFiles } from '../environment/helm/edit-args.ts';
import { textOf } from '../state/files.ts';
import type { Axis, Choice } from './axes.ts';

const MOST_FILES = 40;

const sideOf = (helmArgs: Args): Side => ({ settings: { helmArgs } });
const argsOf = ({ settings }: Side): Args | undefined =>
  Object.keys(settings ?? {}).join() === 'helmArgs' ? (settings?.helmArgs ?? undefined) : undefined;
const chartOf = (args: Args): string | undefined => parseHelmArgs(args).chart?.text;

/** The files that could be passed with `-f`: not a chart's own defaults, templates or subcharts. */
function valuesAmong(files: Files): string[] {
  const charts = chartsAmong(Object.keys(files));
  const isOfChart = (path: string): boolean =>
    charts.some((chart) =>
      ['values.yaml', 'values.schema.json', 'templates', 'charts', 'crds', 'files'].some((part) =>
        isWithin(path, joinPath(chart, part)),
      ),
    );
  return Object.keys(files)
    .filter(
      (path) => mayBeValues(path, files[path] ?? '') && !isOfChart(path) && !/(?:^|\/)\.|kustomization/.test(path),
    )
    .slice(0, MOST_FILES);
}

function valuesAxis(args: Args, files: Files): Axis[] {
  const given = valuesFilesIn(args).map((path) => joinPath('', path));
  const all = [...new Set([...given, ...valuesAmong(files)])];
  const others = all.filter((path) => !given.includes(path));
  const isUnique = (path: string): boolean => all.filter((each) => baseName(each) === baseName(path)).length === 1;
  const { sets } = parseHelmArgs(args);
  const labelOf = (paths: readonly string[], hasFlags: boolean): string =>
    [...paths.map((path) => (isUnique(path) ? baseName(path) : path)), ...(hasFlags ? ['--set flags'] : [])].join(
      ' + ',
    ) || 'the chart’s defaults';
  const lists = [
    // The last file is most often an environment's, and the others are shared.
    ...others.map((path) => [...given.slice(0, -1), path]),
    ...given.map((_, end) => given.slice(0, end)).reverse(),
    ...all.map((path) => [path]),
    ...others.map((path) => [...given, path]),
    [],
  ];
  const current = { label: labelOf(given, sets.length > 0), side: sideOf(args) };
  const rest: Choice[] = [
    ...lists.map((paths) => ({
      label: labelOf(paths, sets.length > 0),
      side: sideOf(withValuesFiles(args, paths)),
      needs: paths,
    })),
    ...(sets.length > 0
      ? [given, []].map((paths) => ({
          label: labelOf(paths, false),
          side: sideOf(withValuesFiles(withoutFlags(args, sets), paths)),
        }))
      : []),
  ];
  const choices = [current, ...rest].filter(
    ({ label }, at, list) => list.findIndex((each) => each.label === label) === at,
  );
  const [, other] = choices;
  if (!other) return [];
  const start =
    given.length + sets.length > 0
      ? { left: other.side, right: current.side }
      : { left: current.side, right: other.side };
  const holds = (side: Side): boolean => argsOf(side) !== undefined && chartOf(argsOf(side) ?? []) === chartOf(args);
  return [{ id: 'values', title: 'two sets of values', choices, start, holds }];
}

function versionAxis(args: Args, build: Build, files: Files): Axis[] {
  const own = joinPath('', build.folder);
  const versionOf = (chart: string): string =>
    /^version:\s*["']?([^\s"']+)/m.exec(textOf(files, joinPath(chart, 'Chart.yaml')) ?? '')?.[1] ?? '';
  const charts = chartsAmong(Object.keys(files))
    .filter((chart) => nameOf(files, chart) === nameOf(files, own))
    .sort((a, b) => versionOf(a).localeCompare(versionOf(b), 'en', { numeric: true }));
  const choices = charts.map((chart) => {
    const isAmbiguous = charts.some((other) => other !== chart && versionOf(other) === versionOf(chart));
    const label = `${nameOf(files, chart)} ${versionOf(chart)}${isAmbiguous ? ` in ${chart || 'the top folder'}` : ''}`;
    return { label, side: sideOf(chart === own ? args : withChart(args, chart || '.')) };
  });
  const at = Math.max(1, charts.indexOf(own));
  const [older, newer] = [choices[at - 1], choices[at]];
  if (!older || !newer) return [];
  const start = { left: older.side, right: newer.side };
  return [
    { id: 'versions', title: 'two versions of the chart', choices, start, holds: (side) => argsOf(side) !== undefined },
  ];
}

/** What the chart on screen can be compared by. `files` has those that no build reads yet too. */
export function helmAxesOf(build: Build, files: Files): Axis[] {
  const args = build.settings.helmArgs;
  return args ? [...versionAxis(args, build, files), ...valuesAxis(args, files)] : [];
}
