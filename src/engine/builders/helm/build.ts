import { defineRule, type Finding } from '../../model/finding.ts';
import type { HelmRelease, HelmSummary } from '../../model/helm-summary.ts';
import type { Manifest } from '../../model/manifest.ts';
import type { Origin } from '../../model/origin.ts';
import { isWithin, joinPath, relativePath } from '../../model/paths.ts';
import type { BuildContext, BuildResult } from '../builder.ts';
import { type HelmArgs, lastFlag, parseHelmArgs } from './args/parse-args.ts';
import { requestOf } from './args/request.ts';
import { chartsAmong, findChart } from './chart/find.ts';
import { chartFolders } from './chart/load.ts';
import { isValuesFile } from './detect.ts';
import { argumentFindings, chartLack, commandCaveats } from './findings/command.ts';
import { renderChart } from './render/render-chart.ts';
import { describeLayers } from './values/layers.ts';

const needsChart = defineRule(
  'helm-values-without-chart',
  'warning',
  'A values file is there without its chart.',
  'Add the chart’s folder or its `.tgz`. `helm pull` fetches one.',
);
export const notUsed = defineRule(
  'helm-values-not-used',
  'info',
  'A values file is among the files, and no `-f` names it.',
  'Give the file with `-f`, or list it under `values` of a named build in `.whyenv.yaml`.',
);

const topOf = (file: string): Origin => ({ file, line: 1, column: 1, endLine: 1, endColumn: 1 });

export const chartOf = (line: HelmArgs, context: BuildContext): string | undefined =>
  line.chart && findChart(line.chart.text, lastFlag(line, '--version')?.text, context);

/** The values files that are no chart's defaults and lie in no other chart than `folder`, by their names in the scenario. */
export function looseValues(context: BuildContext, folder?: string): string[] {
  const charts = chartFolders(context);
  return [...context.files.files].flatMap(([path, { name, text }]) => {
    const home = charts.findLast((each) => isWithin(path, each));
    const isCharts =
      home !== undefined &&
      (home !== folder || /^(?:values\.yaml$|(?:charts|templates|crds|files)\/)/.test(relativePath(home, path)));
    return !isCharts && isValuesFile(path, text) ? [name] : [];
  });
}

function unbuilt(findings: readonly Finding[], helm: HelmSummary, failed: boolean): BuildResult {
  const caveats = findings.map(({ file, line, summary }) => ({ file, line, message: summary }));
  return {
    manifests: [],
    findings,
    caveats,
    failed,
    systems: ['helm'],
    summarize: () => ({ findings: [], report: { helm } }),
  };
}

/** Values say nothing without the templates that read them. */
export function askForChart(context: BuildContext): BuildResult {
  const unusedValues = looseValues(context);
  const findings = unusedValues.map((file) =>
    needsChart({
      at: topOf(file),
      summary: `${file} looks like the values of a Helm chart, and only the chart says which variables they set.`,
      remedy: 'Add the chart’s folder or its .tgz: helm pull REPOSITORY/NAME fetches one.',
    }),
  );
  return unbuilt(findings, { releases: [], unusedValues }, false);
}

/** Does what one helm command line asks for. */
export function buildRelease(
  args: readonly string[],
  context: BuildContext,
  present: readonly Manifest[],
): BuildResult {
  const line = parseHelmArgs(args);
  const request = requestOf(args, line, context.settings);
  const chart = chartOf(line, context);
  const layers = describeLayers(request.values, (path) => context.files.files.has(path));
  const unusedValues = looseValues(context, chart).filter(
    (name) => !layers.some(({ path }) => path === joinPath('', name)),
  );
  if (chart === undefined || line.problems.length > 0) {
    const lack = line.problems.length === 0 && line.chart ? chartLack(args, line, line.chart) : undefined;
    const { name, namespace } = request;
    const missing = lack?.chart ? [lack.chart] : [];
    const release: HelmRelease = {
      name,
      namespace,
      failed: true,
      layers,
      missing,
      secretValues: [],
      containers: [],
      keys: [],
      skipped: [],
    };
    return unbuilt(lack ? [lack.finding] : argumentFindings(args, line), { releases: [release], unusedValues }, true);
  }
  const rendered = renderChart({ ...request, chart, present }, context, '');
  const outside = commandCaveats(
    args,
    line,
    chartsAmong(context).find(({ folder }) => folder === chart),
  );
  const unusedNotes = (request.values.length > 0 ? [] : unusedValues)
    .filter((name) => (chart === '' ? !name.includes('/') : !isWithin(joinPath('', name), chart)))
    .map((file) =>
      notUsed({
        at: topOf(file),
        summary: `The chart is rendered without ${file}.`,
        remedy: `To use it, add -f ${file}.`,
      }),
    );
  return {
    manifests: rendered.manifests,
    findings: [...rendered.findings, ...outside.findings, ...unusedNotes],
    caveats: [...rendered.caveats, ...outside.caveats],
    failed: rendered.failed,
    systems: ['helm'],
    summarize(containers) {
      const { findings, release } = rendered.summarize(containers);
      return { findings, report: { helm: { releases: [release], unusedValues } } };
    },
  };
}
