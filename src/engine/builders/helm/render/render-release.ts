import { LIMITS } from '../../../limits.ts';
import type { Caveat } from '../../../model/caveat.ts';
import type { Finding } from '../../../model/finding.ts';
import type { Manifest } from '../../../model/manifest.ts';
import { at } from '../../../model/node.ts';
import { headOriginOf, originOf, placeOf, type SourceText } from '../../../model/origin.ts';
import type { Releases } from '../../../model/release.ts';
import { TemplateError } from '../../../template/error.ts';
import type { BuildContext } from '../../builder.ts';
import type { ChartRequest } from '../../chart-renderer.ts';
import { isInRange, placedCharts } from '../chart/dependencies.ts';
import { globMatcher } from '../chart/glob.ts';
import { type Chart, type ChartFiles, countCharts, loadChart, tooManyCharts } from '../chart/load.ts';
import { type Dependency, fieldText, invalidChart } from '../chart/metadata.ts';
import { checkSchemas } from '../chart/schema.ts';
import { HelmFailure } from '../failure.ts';
import { absentDependencies, dependencyLack, type Lack, staleCaveats, valuesLack } from '../findings/missing.ts';
import { templateFinding } from '../findings/template-error.ts';
import { helm4, helmReleases } from '../releases.ts';
import { sourceAt } from '../sources.ts';
import { type ReleaseValues, releaseValues } from '../values/release-values.ts';
import { apiCaveats } from './asked-apis.ts';
import { apiVersionsOf, type Cluster, kubeVersionOf } from './capabilities.ts';
import { guessCaveats } from './guesses.ts';
import { found, type Lookup, lookupCaveats, lookupDatum } from './lookup.ts';
import { type ChartObject, readOutput } from './read-output.ts';
import { type Run, runTemplates } from './run-templates.ts';

/** What only the `helm` command asks of a render. */
export interface Request extends ChartRequest {
  /** True where a values file that is absent makes Helm fail. */
  readonly needsFiles?: boolean;
  /** Keeps the objects of some templates alone, by their paths in the chart. */
  readonly showOnly?: readonly string[];
}

const RELEASE_NAME = /^[a-z\d](?:[-a-z\d]*[a-z\d])?(?:\.[a-z\d](?:[-a-z\d]*[a-z\d])?)*$/;
const LONGEST_NAME = 53;

/** One run of `helm template`, as far as it got. */
export class Render {
  readonly request: Request;
  readonly releases: Releases;
  readonly findings: Finding[] = [];
  readonly lacks: Lack[] = [];
  guesses: readonly Caveat[] = [];
  /** All that it took from outside the chart's folder, by which a later run knows that it would end the same. */
  readonly filesRead = new Map<string, SourceText | undefined>();
  readonly lookups = new Map<string, Lookup>();
  chart: Chart | undefined;
  release: ReleaseValues | undefined;
  run: Run | undefined;
  manifests: readonly Manifest[] = [];
  failed = false;

  constructor(request: Request, releases: Releases) {
    this.request = request;
    this.releases = releases;
  }

  get caveats(): Caveat[] {
    const caveats = this.lacks.map(({ caveat }) => caveat);
    if (!this.failed) return [...caveats, ...this.guesses];
    const { file, line } = this.findings.find(({ severity }) => severity === 'error') ?? {};
    return [
      ...caveats,
      { file, line, message: `Helm cannot render the release ${this.request.name}, so its objects are not known.` },
    ];
  }
}

/** A render whose templates all ran. */
export interface Rendered extends Render {
  readonly release: ReleaseValues;
  readonly run: Run;
}

export const isComplete = (render: Render): render is Rendered => !render.failed && !!render.release && !!render.run;

export const usesServerSide = ({ request, releases }: Render): boolean => request.serverSideApply ?? helm4.in(releases);

/** A chart that stands in for a dependency gets its alias and its condition, whatever its version. */
function withSupplied(chart: Chart, { subcharts }: Request): Chart {
  if (!subcharts?.length) return chart;
  const dependencies = chart.metadata.dependencies.map((each) =>
    subcharts.some(({ path }) => path === `charts/${each.name}`) ? { ...each, version: '>=0.0.0-0' } : each,
  );
  return { ...chart, metadata: { ...chart.metadata, dependencies } };
}

const lacking = (chart: Chart, { subcharts }: Request): Dependency[] =>
  absentDependencies(chart).filter(({ repository }) => !subcharts || /^$|^file:/.test(repository));

function checkRequest({ request, releases }: Render, chart: Chart, { settings }: BuildContext): Cluster {
  const { node, isLibrary, name } = chart.metadata;
  const refuse = (place: ChartRequest['at'], summary: string, realError: string, remedy?: string): never => {
    throw new HelmFailure(invalidChart({ at: place, summary, realError, remedy }));
  };
  if (isLibrary)
    refuse(headOriginOf(at(node, 'type')), `${name} is a library chart.`, 'library charts are not installable');
  if (request.name.length > LONGEST_NAME || !RELEASE_NAME.test(request.name)) {
    const remedy = `Use at most ${LONGEST_NAME} small letters, digits, dashes and dots.`;
    refuse(request.at, `Helm refuses ${request.name} as the name of a release.`, 'invalid release name', remedy);
  }
  const fromSettings = settings.kubernetes && `${settings.kubernetes}.0.0`.split('.', 3).join('.');
  const kube = kubeVersionOf(request.kubeVersion ?? fromSettings, releases);
  if (!kube) return refuse(request.at, `${request.kubeVersion} is no release of Kubernetes.`, 'invalid kube version');
  const wanted = fieldText(node, 'kubeVersion');
  if (wanted && !isInRange(wanted, kube.numbers)) {
    const realError = `chart requires kubeVersion: ${wanted} which is incompatible with Kubernetes ${kube.version}`;
    refuse(
      headOriginOf(at(node, 'kubeVersion')),
      `${name} is not for this release of Kubernetes.`,
      realError,
      'Give yours with --kube-version.',
    );
  }
  const served = apiVersionsOf(kube, releases, request.hasCluster ? request.present : undefined);
  return { kube, apiVersions: [...served, ...(request.apiVersions ?? [])] };
}

function readValues(
  render: Render,
  chart: Chart,
  context: BuildContext,
  read: (path: string) => SourceText | undefined,
): ReleaseValues {
  const { request, releases, lacks } = render;
  const lack = (path: string, place: ChartRequest['at']): void => {
    // Helm reads these two from elsewhere.
    const isFile = path !== '-' && !/^\w+:\//.test(path);
    lacks.push(valuesLack(path, place, isFile && (request.needsFiles ?? context.settings.complete)));
  };
  const release = releaseValues(chart, request, {
    releases,
    caches: context.caches,
    read,
    lacks: (path, span) => lack(path, originOf(span)),
  });
  for (const { summary } of release.layers) {
    if (summary.isMissing) lack(summary.path ?? summary.title, placeOf(summary) ?? request.at);
  }
  for (const { installed } of placedCharts(release.installed).slice(1)) {
    const absent = lacking(installed.chart, request).filter((each) => installed.dependencies.includes(each));
    for (const dependency of absent) lacks.push(dependencyLack(dependency, installed.chart, false));
  }
  return release;
}

function runChart(render: Render, release: ReleaseValues, cluster: Cluster, { settings, caches }: BuildContext): Run {
  const { request, releases } = render;
  const integerWriters = new Set(
    release.layers.flatMap(({ assignments, writer }) => (assignments?.flag === '--set' ? [writer.id] : [])),
  );
  try {
    return runTemplates(release.installed, release.values, {
      name: request.name,
      namespace: request.namespace,
      isUpgrade: request.isUpgrade ?? false,
      cluster,
      releases,
      caches,
      isInteger: ({ writer }) => integerWriters.has(writer?.id ?? ''),
      lookup(query, from) {
        const objects = found(query, request.present, settings.namespace);
        const key = query.join('\n');
        if (!render.lookups.has(key)) render.lookups.set(key, { query, objects, from });
        return lookupDatum(query, objects, settings.namespace);
      },
    });
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    throw new HelmFailure(templateFinding(error, release, helmReleases.chosen(releases), request.at));
  }
}

function shownObjects(objects: readonly ChartObject[], { showOnly = [], at: place }: Request): readonly ChartObject[] {
  if (showOnly.length === 0) return objects;
  return showOnly.flatMap((pattern) => {
    const matches = globMatcher(pattern, false);
    const shown = objects.filter(({ template }) => matches?.(template.slice(template.indexOf('/') + 1)));
    if (shown.length > 0) return shown;
    const summary = `--show-only names ${pattern}, which prints nothing or does not exist.`;
    throw new HelmFailure(
      invalidChart({ at: place, summary, realError: `could not find template ${pattern} in chart` }),
    );
  });
}

function renderInto(render: Render, files: ChartFiles, context: BuildContext): void {
  const { request, releases, lacks } = render;
  const chart = withSupplied(loadChart(request.chart, files), request);
  render.chart = chart;
  if (countCharts(chart) > LIMITS.kustomizeNesting) throw tooManyCharts(headOriginOf(chart.metadata.node));
  for (const dependency of lacking(chart, request)) lacks.push(dependencyLack(dependency, chart, true));
  const read = (path: string): SourceText | undefined => render.filesRead.set(path, sourceAt(context, path)).get(path);
  render.release = readValues(render, chart, context, read);
  const { installed, values } = render.release;
  const cluster = checkRequest(render, chart, context);
  if (!request.skipSchemaValidation) render.findings.push(...checkSchemas(installed, values));
  render.run = runChart(render, render.release, cluster, context);
  render.guesses = [...staleCaveats(chart), ...guessCaveats(request.name, render.release, render.run)];
  const output = readOutput(render.run, render.release, request, releases);
  render.findings.push(...output.findings);
  // Helm stops at what it lacks. What the rest would give is still worth showing.
  const unsent = lacks.map(({ finding }) => finding).find(({ severity }) => severity === 'error');
  const mayBeChangedBy = lacks.some(({ chart }) => !chart)
    ? lacks.flatMap(({ name, chart }) => (chart ? [] : [name]))
    : undefined;
  const common = {
    defaultNamespace: request.namespace,
    serverSide: usesServerSide(render),
    isSentByHelm: request.hasCluster,
    unsent,
    mayBeChangedBy,
  };
  render.manifests = shownObjects(output.objects, request).map(({ node }) => ({ node, ...common }));
  if (!request.hasCluster && request.looksUp && render.run.askedApis.size > 0) {
    const served = apiVersionsOf(cluster.kube, releases, []);
    render.guesses = [...render.guesses, ...apiCaveats(render.run.askedApis, served, render.manifests)];
  }
  if (request.looksUp && !context.settings.complete)
    render.guesses = [
      ...render.guesses,
      ...lookupCaveats(render.lookups.values(), render.manifests, request.namespace),
    ];
}

/** Renders a release. It does not fail on bad input. */
export function renderRelease(request: Request, releases: Releases, files: ChartFiles, context: BuildContext): Render {
  const render = new Render(request, releases);
  try {
    renderInto(render, files, context);
  } catch (error) {
    if (!(error instanceof HelmFailure)) throw error;
    render.failed = true;
    // The secrets of the files behind a faulty one are still to be found.
    for (const layer of render.release ? [] : request.values)
      if (layer.kind === 'file') render.filesRead.set(layer.path, sourceAt(context, layer.path));
    // With a chart or a file absent, a template's failure is only the echo of that.
    const isEcho = render.release && render.lacks.some(({ finding }) => finding.severity === 'error');
    if (!isEcho) render.findings.push(...error.findings);
  }
  render.findings.push(...render.lacks.map(({ finding }) => finding));
  return render;
}
