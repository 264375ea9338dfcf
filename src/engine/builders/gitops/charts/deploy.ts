import type { Manifest } from '../../../model/manifest.ts';
import { contentOf, type Node } from '../../../model/node.ts';
import { listed } from '../../../model/prose.ts';
import { partsOf } from '../../../model/value.ts';
import type { Container } from '../../../report.ts';
import type { BuildSummary } from '../../builder.ts';
import type { ChartRequest, RenderedChart, ValuesLayer } from '../../chart-renderer.ts';
import { describeRelease } from '../../releases/release.ts';
import { rendererOf } from '../../releases/remote-chart.ts';
import { deployerFilesOf } from '../deployer-files.ts';
import type { Step, Surroundings } from '../step.ts';
import type { Tree } from '../tree.ts';
import type { ChartChoice } from './choose.ts';

export type ReleaseRequest = Omit<ChartRequest, 'chart' | 'present' | 'at'>;

const aboutSurvey = (now: Surroundings): boolean[] => [now.isSurvey];
const aboutPresent = (now: Surroundings): readonly Manifest[] => now.present;

/** Renders a chart of the files. A survey does so only where a template may hold a deployer. */
function render(step: Step, tree: Tree, request: Omit<ChartRequest, 'present'>): RenderedChart | undefined {
  const renderer = rendererOf(tree.context);
  const inputs = [
    { path: request.chart, role: 'folder' } as const,
    ...(renderer?.chartInputs(request.chart, tree.context) ?? []),
  ];
  tree.use(inputs);
  for (const folder of new Set(inputs.flatMap(({ path, role }) => (role === 'folder' ? [path] : []))))
    tree.watchFolder(folder);
  if (!deployerFilesOf(tree.context.files).isBelow(request.chart) && step.askFiles(aboutSurvey)[0]) return undefined;
  // Argo CD runs `helm template`, whose `lookup` finds nothing.
  return renderer?.render(
    { ...request, present: step.subject.kind === 'HelmRelease' ? step.askFiles(aboutPresent) : [] },
    tree.context,
  );
}

function unknownsIn(node: Node): string[] {
  if (node.type !== 'scalar')
    return (node.type === 'list' ? node.items : [...node.entries.values()]).flatMap(unknownsIn);
  return partsOf(contentOf(node)).flatMap((part) => (typeof part === 'string' ? [] : part.unknown));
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
  outcome.findings.push(...choice.findings);
  outcome.caveats.push(...choice.caveats);
  const chart = found && render(step, found.tree, { ...request, chart: found.folder, at });
  const id = outcome.releases.length > 0 ? `${subject.id}#${outcome.releases.length + 1}` : subject.id;
  const ids = { id, deployer: subject.id, rendered: chart ? !chart.failed : found !== undefined };
  outcome.releases.push(describeRelease(ids, choice, request, found?.tree.context ?? step.context));
  if (!ids.rendered) outcome.state = 'partial';
  if (!chart) return [];
  // A chart may well refuse values of which a part is unknown, and take the real ones.
  const missing = chart.failed ? [...outcome.missing, ...request.values.flatMap(unknownsOf)] : [];
  if (missing.length > 0) {
    const cause = chart.findings.find(({ severity }) => severity === 'error')?.summary ?? '';
    const message = `The chart of ${step.who} cannot be rendered without ${listed([...new Set(missing)])}. ${cause}`;
    outcome.caveats.push({ ...at, message: message.trim(), containers: [] });
    return [];
  }
  return step.absorb({ ...chart, summarize: summarizerOf(chart) }, 'helm');
}
