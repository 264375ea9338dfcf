import { isWithin, joinPath, shownFolder } from '../../model/paths.ts';
import type { Build } from '../../report.ts';
import type { BuildContext, BuildInput } from '../builder.ts';
import type { ChartRenderer } from '../chart-renderer.ts';
import { parseHelmArgs } from './args/parse-args.ts';
import { DEFAULT_NAME, filesSetBy, includesCrds, layersOf } from './args/request.ts';
import { askForChart, buildRelease, chartOf, looseValues } from './build.ts';
import { chartsAmong } from './chart/find.ts';
import { chartFolders } from './chart/load.ts';
import { detection, isValuesFile } from './detect.ts';
import { chartInputs } from './inputs.ts';
import { helmReleases } from './releases.ts';
import { renderChart } from './render/render-chart.ts';

function buildOf(path: string, helmArgs: readonly string[]): Build {
  const folder = shownFolder(path);
  return { id: folder, builder: detection.id, folder, settings: { helmArgs } };
}

const VALUES_ALONE: Build = { id: '.', builder: detection.id, folder: '.', settings: {} };

/** Secrets and ConfigMaps often come along with values, and make no container by themselves. */
const holdsOnlyData = (text: string): boolean =>
  /^kind:/m.test(text) && !/^kind:(?! *(?:Secret|ConfigMap|Namespace)\s*$)/m.test(text);

/** The files that the flags of a line name. */
function namedFiles(args: readonly string[]): BuildInput[] {
  const layers = layersOf(args, parseHelmArgs(args));
  const values = layers.flatMap((layer) =>
    layer.kind === 'file' && !/^-$|:\/\//.test(layer.path) ? [layer.path] : [],
  );
  return [
    ...values.map((path): BuildInput => ({ path, role: 'values' })),
    ...filesSetBy(layers).map((path): BuildInput => ({ path, role: 'data' })),
  ];
}

function inputs({ settings: { helmArgs }, folder }: Build, context: BuildContext): BuildInput[] {
  if (!helmArgs) return looseValues(context).map((name) => ({ path: joinPath('', name), role: 'values' }));
  const line = parseHelmArgs(helmArgs);
  const named = namedFiles(helmArgs);
  if (!line.chart) return named;
  const chart = chartOf(line, context) ?? joinPath('', folder);
  return [
    ...chartInputs(
      chart,
      context,
      includesCrds(line),
      named.map(({ path }) => path),
    ),
    ...named,
  ];
}

export const builder: ChartRenderer = {
  ...detection,
  programs: [
    {
      id: 'helm',
      title: 'Helm',
      about: 'Templates turn layers of values into the manifests first.',
      releases: helmReleases,
    },
  ],
  find(context) {
    const charts = chartsAmong(context);
    const installable = charts.filter(({ isLibrary }) => !isLibrary);
    // A folder whose name begins with a dash would be taken for a flag.
    const builds = (installable.length > 0 ? installable : charts.slice(0, 1)).map(({ folder }) =>
      buildOf(folder, [DEFAULT_NAME, shownFolder(folder).replace(/^-/, './-')]),
    );
    const texts = [...context.files.files].filter(([, { text }]) => text.trim() !== '');
    const others = texts.filter(([path, { text }]) => charts.length > 0 || !isValuesFile(path, text));
    const areValues = others.length < texts.length && others.every(([, { text }]) => holdsOnlyData(text));
    return areValues ? [VALUES_ALONE] : builds;
  },
  chosen(context) {
    const args = context.settings.helmArgs;
    if (!args?.length) return undefined;
    const line = parseHelmArgs(args);
    return buildOf(
      chartOf(line, context) ?? joinPath('', line.chart?.text.replace(/^\w+:\/\/([^/@]*@)?|\?.*/g, '') ?? ''),
      args,
    );
  },
  inputs,
  owns(context) {
    const charts = chartFolders(context);
    const named = new Set(namedFiles(context.settings.helmArgs ?? []).map(({ path }) => path));
    const isInChart = (path: string, text: string, chart: string): boolean =>
      // A chart in the top folder may have the cluster's objects beside it.
      chart === ''
        ? /^(?:templates|charts|crds|ci|files|tests?|unittests)\/|^Chart\./.test(path) ||
          !/^"?[ \t]*"?kind"?:/m.test(text)
        : isWithin(path, chart);
    return (path) => {
      const text = context.files.files.get(path)?.text ?? '';
      return named.has(path) || charts.some((chart) => isInChart(path, text, chart)) || isValuesFile(path, text);
    };
  },
  build: ({ settings: { helmArgs } }, context, present) =>
    helmArgs ? buildRelease(helmArgs, context, present) : askForChart(context),
  charts: chartsAmong,
  chartInputs: (folder, context) => chartInputs(folder, context, true),
  render: (request, context) => renderChart(request, context, `${request.chart} ${request.namespace} ${request.name}`),
};
