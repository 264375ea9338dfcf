import type { Manifest } from '../../../model/manifest.ts';
import { unknownsIn } from '../../../model/node.ts';
import { listed } from '../../../model/prose.ts';
import type { Container } from '../../../report.ts';
import type { BuildSummary } from '../../builder.ts';
import type { ChartRequest, RenderedChart, ValuesLayer } from '../../chart-renderer.ts';
import { type Dependencies, dependenciesOf, foldersOf, inUse, NO_DEPENDENCIES } from '../../releases/dependencies.ts';
import { describeRelease } from '../../releases/release.ts';
import { rendererOf } from '../../releases/remote-chart.ts';
import { deployerFilesOf } from '../deployer-files.ts';
import type { Step, Surroundings } from '../step.ts';
import type { Tree } from '../tree.ts';
import type { ChartChoice } from './choose.ts';

export type ReleaseRequest = Omit<ChartRequest, 'chart' | 'present' | 'at' | 'subcharts'>;

const aboutSurvey = (now: Surroundings): boolean[] => [now.isSurvey];
const aboutPresent = (now: Surroundings): readonly Manifest[] => now.present;

/** Notes all that a chart is made of. */
function readChart(tree: Tree, chart: string): Dependencies {
  const dependencies = dependenciesOf(chart, tree.context);
  for (const asked of dependencies.remote) tree.watchStandIn(asked);
  for (const folder of foldersOf(chart, dependencies)) {
    tree.use([
      { path: folder, role: 'folder' },
      ...(rendererOf(tree.context)?.chartInputs(folder, tree.context) ?? []),
    ]);
    tree.watchFolder(folder);
  }
  return dependencies;
}

/** Renders a chart of the files. A survey does so only where a template may hold a deployer. */
function render(step: Step, tree: Tree, request: Omit<ChartRequest, 'present'>): RenderedChart | undefined {
  const folders = [request.chart, ...(request.subcharts ?? []).map(({ folder }) => folder)];
  if (!folders.some(deployerFilesOf(tree.context.files).isBelow) && step.askFiles(aboutSurvey)[0]) return undefined;
  // Argo CD runs `helm template`, whose `lookup` finds nothing.
  return rendererOf(tree.context)?.render(
    { ...request, present: step.subject.kind === 'HelmRelease' ? step.askFiles(aboutPresent) : [] },
    tree.context,
  );
}

const unknownsOf = (layer: ValuesLayer): string[] =>
  layer.kind === 'file' ? [] : unknownsIn(layer.kind === 'flag' ? layer.from : layer.values);

const summarizerOf =
  (chart: RenderedChart) =>
  (containers: readonly Container[]): BuildSummary => {
    const { findings, release } = chart.summarize(containers);
    return { findings, report: { helm: { releases: [release] } } };
  };

/** Lists a release, and renders it where the files have its chart. */
export function deployRelease(step: Step, choice: ChartChoice, request: ReleaseRequest): readonly Manifest[] {
  const { name, version, at, source, found } = choice;
  const { outcome, subject } = step;
  outcome.detail ??= ['chart', name, version ?? source?.version].filter(Boolean).join(' ');
  const listedDependencies = found ? readChart(found.tree, found.folder) : NO_DEPENDENCIES;
  const { subcharts } = listedDependencies;
  const chart = found && render(step, found.tree, { ...request, chart: found.folder, subcharts, at });
  const dependencies = inUse(listedDependencies, chart);
  for (const { findings, caveats } of [choice, ...dependencies.remote]) {
    outcome.findings.push(...findings);
    outcome.caveats.push(...caveats);
  }
  const absent = dependencies.remote.flatMap((each) => (each.source ? [] : `the chart ${each.name}`));
  const id = outcome.releases.length > 0 ? `${subject.id}#${outcome.releases.length + 1}` : subject.id;
  const ids = { id, deployer: subject.id, rendered: chart ? !chart.failed : found !== undefined };
  outcome.releases.push(...describeRelease(ids, choice, dependencies, request, found?.tree.context ?? step.context));
  if (!ids.rendered || absent.length > 0) outcome.state = 'partial';
  if (!chart) return [];
  // A chart may well refuse values of which a part is unknown, and take the real ones.
  const missing = chart.failed ? [...absent, ...outcome.missing, ...request.values.flatMap(unknownsOf)] : [];
  if (missing.length > 0) {
    const cause = chart.findings.find(({ severity }) => severity === 'error')?.summary ?? '';
    const message = `The chart of ${step.who} cannot be rendered without ${listed([...new Set(missing)])}. ${cause}`;
    outcome.caveats.push({ ...at, message: message.trim(), containers: [] });
    return [];
  }
  return step.absorb({ ...chart, summarize: summarizerOf(chart) }, 'helm');
}
