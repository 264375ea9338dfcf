import { defineRule } from '../../../model/finding.ts';
import { at, booleanAt, scalarAt, textAt } from '../../../model/node.ts';
import { headOriginOf } from '../../../model/origin.ts';
import { joinPath, shownFolder } from '../../../model/paths.ts';
import type { ChartRequest } from '../../chart-renderer.ts';
import { dependenciesOf, foldersOf, inUse, NO_DEPENDENCIES } from '../../releases/dependencies.ts';
import { describeRelease } from '../../releases/release.ts';
import { type FoundChart, findRemoteChart, rendererOf, shownUrl } from '../../releases/remote-chart.ts';
import type { Level } from '../core/level.ts';
import { kustomizeReleases } from '../core/releases.ts';
import { makeResource, NO_NAMESPACE, type Resource, rawAt, titleOf } from '../core/resources.ts';
import { Failure, fail, type Run } from '../core/run.ts';
import { scalarsAt } from '../load/kustomization.ts';
import { firstDocument } from '../load/load.ts';
import { type ChartEntry, remoteChartOf } from './helm-entry.ts';
import { repeatsDefaults, valuesLayersOf } from './helm-values.ts';

const namespaceMissed = defineRule(
  'chart-ignores-namespace',
  'warning',
  'A chart’s object names no namespace, and kustomize does not write its own into a chart’s output.',
  'Set `metadata.namespace` on the object with a patch.',
);

export const chartsKeepNamespace = kustomizeReleases.change(
  '5.8.0',
  'namespace becomes a chart’s .Release.Namespace, and no longer edits the chart’s objects.',
);
const overlaysReachCharts = kustomizeReleases.change(
  '5.8.1',
  'The namespace of the nearest overlay reaches a chart in a base that has none.',
);

function releaseNamespaceOf(level: Level, { node }: ChartEntry): string {
  const { settings } = level.run;
  let namespace = rawAt(node, 'namespace');
  let above: Level | undefined = chartsKeepNamespace.in(settings) ? level : undefined;
  for (; above && !namespace; above = overlaysReachCharts.in(settings) ? above.parent : undefined)
    namespace = rawAt(above.kustomization, 'namespace');
  return namespace || 'default';
}

function requestOf(level: Level, entry: ChartEntry, chart: string | undefined): Omit<ChartRequest, 'chart'> {
  const { node } = entry;
  return {
    name: rawAt(node, 'releaseName') || rawAt(node, 'nameTemplate') || 'release-name',
    namespace: releaseNamespaceOf(level, entry),
    values: valuesLayersOf(level, entry, chart),
    repeatsDefaults: repeatsDefaults(entry),
    // `helm template` has no cluster to look anything up in.
    present: [],
    kubeVersion: rawAt(node, 'kubeVersion') || undefined,
    apiVersions: scalarsAt(node, 'apiVersions').map(({ text }) => text),
    includeCrds: booleanAt(node, 'includeCRDs'),
    skipHooks: booleanAt(node, 'skipHooks'),
    skipTests: booleanAt(node, 'skipTests'),
    serverSideApply: false,
    at: headOriginOf(node),
  };
}

/** The chart where kustomize looks for it or, in place of a pull, one of its name among the files. */
function findChart(run: Run, entry: ChartEntry): FoundChart {
  const { node, name, folder } = entry;
  const remote = remoteChartOf(entry);
  const file = run.fileAt(joinPath(folder, 'Chart.yaml'));
  if (remote && !file) {
    run.remoteCharts.push(remote);
    return findRemoteChart('This item of helmCharts', remote, run.context);
  }
  const version = file && textAt(firstDocument(run, file)?.root, 'version');
  const source = file && { folder: shownFolder(folder), version: version ?? '', isStandIn: false };
  const repository = remote?.repository && shownUrl(remote.repository);
  return { name, version: remote?.version, repository, at: headOriginOf(node), source, findings: [], caveats: [] };
}

/** One item of `helmCharts`, as with `--enable-helm`. */
export function inflateChart(level: Level, entry: ChartEntry): void {
  const { run, gathered } = level;
  const { node, name } = entry;
  const remedy = run.options.withoutHelm;
  if (remedy) fail(node, 'helmCharts is not switched on.', { remedy, realError: 'must specify --enable-helm' });
  if (!name) fail(node, 'This chart has no name.', { realError: 'chart name cannot be empty' });
  const helm = rendererOf(run.context);
  const chart = findChart(run, entry);
  const folder = chart.source && joinPath('', chart.source.folder);
  const request = requestOf(level, entry, folder);
  // kustomize fetches no dependency, but the chart that it pulls has them.
  const fetched = folder !== undefined && chart.source?.isStandIn ? dependenciesOf(folder, run.context) : undefined;
  const rendered =
    folder === undefined
      ? undefined
      : helm?.render({ ...request, chart: folder, subcharts: fetched?.subcharts }, run.context);
  const dependencies = inUse(fetched ?? NO_DEPENDENCIES, rendered);
  const ids = {
    id: `${shownFolder(level.folder)}#${run.releases.length + 1}`,
    deployer: '',
    rendered: rendered?.failed === false,
  };
  run.releases.push(...describeRelease(ids, chart, dependencies, request, run.context));
  run.remoteCharts.push(...(fetched?.remote ?? []));
  if (!helm || !rendered || folder === undefined) {
    const pull = chart.pull && `Fetch it: ${chart.pull.command}`;
    run.leaveOut(node, `Helm chart ${name}`, pull ?? `Put the chart in ${entry.folder}.`);
    return;
  }
  for (const { findings, caveats } of [chart, ...dependencies.remote]) {
    run.findings.push(...findings);
    run.caveats.push(...caveats);
  }
  for (const each of foldersOf(folder, dependencies))
    for (const { path } of helm.chartInputs(each, run.context)) run.noteRead(path);
  const absent = dependencies.remote.find(({ source }) => !source);
  if (absent && rendered.failed) {
    run.leaveOut(node, `Helm chart ${name}`, `Add the chart ${absent.name}, which it depends on.`);
    return;
  }
  run.charts.push(rendered);
  const failure = rendered.failed ? rendered.findings.find(({ severity }) => severity === 'error') : undefined;
  run.findings.push(...rendered.findings.filter((finding) => finding !== failure));
  run.caveats.push(...rendered.caveats);
  if (failure) throw new Failure(failure);
  for (const manifest of rendered.manifests) {
    const resource = { ...makeResource(run, manifest.node), isFromChart: true };
    gathered.resources.add(resource, at(manifest.node, 'metadata', 'name') ?? node);
  }
}

/** Says so where a workload of a chart is left without the namespace that the kustomization gives. */
export function noteMissedNamespace({ run, kustomization }: Level, { node, id }: Resource): void {
  if (id.namespace === NO_NAMESPACE || rawAt(node, 'metadata', 'namespace') || !at(node, 'spec', 'template')) return;
  const namespace = scalarAt(kustomization, 'namespace');
  run.findings.push(
    namespaceMissed({
      at: headOriginOf(namespace ?? node),
      severity: run.options.edit ? 'info' : undefined,
      summary: `This namespace does not reach ${titleOf(id)}: its template names none, and from kustomize ${chartsKeepNamespace.from} a chart’s objects are not edited. It lands in the namespace that it is applied to.`,
      remedy: 'Set metadata.namespace with a patch.',
    }),
  );
}
