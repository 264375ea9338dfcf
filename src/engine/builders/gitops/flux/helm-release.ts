import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { listNode, objectNode } from '../../../model/build.ts';
import { defineRule } from '../../../model/finding.ts';
import type { Manifest } from '../../../model/manifest.ts';
import { at, booleanAt, itemsAt, type MapNode, type Node, scalarAt, textAt } from '../../../model/node.ts';
import { headOriginOf } from '../../../model/origin.ts';
import { baseName, joinPath, relativePath } from '../../../model/paths.ts';
import { buildFolder } from '../../kustomize/api.ts';
import { absentChart, type ChartChoice, localChart, ociChart, remoteChart } from '../charts/choose.ts';
import { deployRelease } from '../charts/deploy.ts';
import { appended } from '../edit-kustomization.ts';
import type { Step } from '../step.ts';
import { treeOf } from './artifacts.ts';
import { begin, withCommonMetadata } from './common.ts';
import { editsAt } from './edits.ts';
import { fluxReleases } from './releases.ts';
import { type Source, sourceOf } from './sources.ts';
import { valuesLayers } from './values.ts';

const defaultsReplaced = defineRule(
  'flux-values-files-replace-defaults',
  'warning',
  '`valuesFiles` takes the place of the chart’s `values.yaml`, and does not list it.',
  'List `values.yaml` first in `valuesFiles`.',
);

const usesHelm4 = fluxReleases.change(
  '2.8.0',
  'A HelmRelease is installed with Helm 4, which applies on the server side and post-renders hooks too. Before, with Helm 3.',
);

const LONGEST_NAME = 53;

function releaseName({ spec, subject }: Step): string {
  const target = textAt(spec, 'targetNamespace');
  const name = textAt(spec, 'releaseName') || (target ? `${target}-${subject.name}` : subject.name);
  if (name.length <= LONGEST_NAME) return name;
  return `${name.slice(0, 40)}-${bytesToHex(sha256(utf8ToBytes(name))).slice(0, 12)}`;
}

function chartOfSource(step: Step, source: Source, path: string, place: Node): ChartChoice {
  const tree = treeOf(step, source);
  if (tree) return localChart(step, tree, tree.locate(path), place);
  return absentChart(baseName(joinPath('', path)) || source.name, place, source.url);
}

/** For the `spec` of a HelmChart, which `chart.spec` stands for. */
function chartOfSpec(step: Step, spec: Node, namespace: string): ChartChoice {
  const chart = scalarAt(spec, 'chart') ?? step.fail(spec, 'It names no chart.');
  const source = sourceOf(step, at(spec, 'sourceRef') ?? step.fail(spec, 'Its chart has no sourceRef.'), namespace);
  if (source.kind !== 'HelmRepository') return chartOfSource(step, source, chart.text, chart);
  return remoteChart(step, { name: chart.text, version: textAt(spec, 'version'), repository: source.url }, chart);
}

/** What an OCIRepository asks for. A digest beside a tag pins that tag, which says more about a chart at hand. */
function artifactOf(spec: Node): string {
  const [digest, semver, tag] = ['digest', 'semver', 'tag'].map((field) => textAt(spec, 'ref', field));
  return (digest ? (tag && /^v?\d/.test(tag) ? tag : digest) : semver || tag) || 'latest';
}

function chartOf(step: Step): { choice: ChartChoice; spec?: Node } {
  const [template, reference] = [at(step.spec, 'chart', 'spec'), at(step.spec, 'chartRef')];
  if (template && !reference) return { choice: chartOfSpec(step, template, step.subject.namespace), spec: template };
  if (template || !reference) step.fail(reference ?? step.spec, 'It needs either chart or chartRef.');
  const source = sourceOf(step, reference);
  const spec = at(source.node, 'spec');
  if (source.kind === 'ExternalArtifact') return { choice: chartOfSource(step, source, '', reference) };
  if (!spec) {
    step.leaveOut(
      reference,
      `${step.who} is not rendered, since ${source.kind} ${source.name}, which names its chart, is not among the files.`,
    );
    return { choice: absentChart(source.name, reference) };
  }
  if (source.kind === 'HelmChart') return { choice: chartOfSpec(step, spec, source.namespace), spec };
  return { choice: ociChart(step, source.url ?? '', artifactOf(spec), reference) };
}

/** The files that take the place of the chart's `values.yaml`. */
function valuesFilesOf(step: Step, spec: Node | undefined, { found, source }: ChartChoice): string[] | undefined {
  // The API's beta versions also have valuesFile.
  const items = [...[at(spec, 'valuesFile') ?? []].flat(), ...itemsAt(spec, 'valuesFiles')];
  if (!found || items.length === 0) return undefined;
  const { tree, folder } = found;
  const isStandIn = source?.isStandIn;
  const paths = items.flatMap((item) => {
    const path = isStandIn ? joinPath(folder, `./${textAt(item)}`) : tree.locate(textAt(item) ?? '');
    if (tree.file(path, 'values')) return [path];
    if (booleanAt(spec, 'ignoreMissingValuesFiles')) return [];
    const remedy = `These paths start at the top of the ${isStandIn ? 'chart' : 'repository'}.`;
    if (step.context.settings.complete) step.fail(item, `The values file ${path} does not exist.`, { remedy });
    return [path];
  });
  const own = joinPath(folder, 'values.yaml');
  if (paths.length > 0 && !paths.includes(own) && tree.file(own)) {
    const summary = `valuesFiles replaces the chart’s ${baseName(own)}, so each default that these files do not repeat is gone.`;
    const remedy = `List ${isStandIn ? 'values.yaml' : `./${relativePath(tree.locate(''), own)}`} first.`;
    step.say(defaultsReplaced({ at: headOriginOf(at(spec, 'valuesFiles') ?? items[0]), summary, remedy }));
  }
  return paths;
}

function postRender(step: Step, manifests: readonly Manifest[], renderer: Node, namespace: string): Manifest[] {
  const edit = (): MapNode =>
    (['patches', 'images'] as const).reduce(
      (made, field) => appended(made, field, editsAt(renderer, field)),
      objectNode({ resources: listNode([]) }, renderer),
    );
  const context = { ...step.context, settings: { ...step.context.settings, namespace } };
  const result = buildFolder(context, '', { edit, objects: manifests.map(({ node }) => node) });
  const [first] = manifests;
  return step.absorb(result, 'kustomize').map((manifest) => ({ ...first, formerNames: undefined, ...manifest }));
}

/** helm-controller: finds the chart, merges the values, renders, and runs the post-renderers. */
export function deployHelmRelease(step: Step): readonly Manifest[] {
  const { spec, subject, context, outcome } = step;
  begin(step);
  const namespace = textAt(spec, 'targetNamespace') || subject.namespace;
  outcome.targetNamespace = namespace;
  const isHelm4 = usesHelm4.in(context.settings);
  const { choice, spec: chartSpec } = chartOf(step);
  const rendered = deployRelease(step, choice, {
    name: releaseName(step),
    namespace,
    values: valuesLayers(step),
    chartValuesFiles: valuesFilesOf(step, chartSpec, choice),
    helm: context.settings.helm ?? (isHelm4 ? undefined : '3.19.0'),
    hasCluster: true,
    looksUp: true,
    includeCrds: textAt(spec, 'install', 'crds') !== 'Skip' && !booleanAt(spec, 'install', 'skipCRDs'),
    skipHooks: booleanAt(spec, 'install', 'disableHooks'),
    skipTests: !booleanAt(spec, 'test', 'enable'),
    skipSchemaValidation: booleanAt(spec, 'install', 'disableSchemaValidation'),
    serverSideApply: isHelm4 && booleanAt(spec, 'install', 'serverSideApply') !== false,
  });
  const keepsHooksOut = !isHelm4 || textAt(spec, 'postRenderStrategy') === 'nohooks';
  const isKeptOut = ({ node }: Manifest): boolean =>
    keepsHooksOut && at(node, 'metadata', 'annotations', 'helm.sh/hook') !== undefined;
  const edited = itemsAt(spec, 'postRenderers')
    .flatMap((renderer) => at(renderer, 'kustomize') ?? [])
    .reduce(
      (manifests, renderer) => (manifests.length > 0 ? postRender(step, manifests, renderer, namespace) : manifests),
      rendered.filter((each) => !isKeptOut(each)),
    );
  return [
    ...edited.map((manifest) => ({ ...manifest, node: withCommonMetadata(step, manifest.node) })),
    ...rendered.filter(isKeptOut),
  ];
}
