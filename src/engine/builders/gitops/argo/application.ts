import { defineRule } from '../../../model/finding.ts';
import type { Manifest } from '../../../model/manifest.ts';
import { at, itemsAt, type MapNode, mapAt, mapsAt, type Node, scalarAt, textAt } from '../../../model/node.ts';
import { headOriginOf, placeText } from '../../../model/origin.ts';
import { baseName, joinPath, shownFolder } from '../../../model/paths.ts';
import { listed } from '../../../model/prose.ts';
import { buildFolder } from '../../kustomize/api.ts';
import { shownUrl } from '../../releases/remote-chart.ts';
import { absentChart, localChart, ociChart, remoteChart } from '../charts/choose.ts';
import { keyOf, place } from '../objects.ts';
import { isOwnUrl, leaveOutRepository, ownTree } from '../own-files.ts';
import type { Step } from '../step.ts';
import type { Tree } from '../tree.ts';
import { deployDirectory } from './directory.ts';
import { deployHelm } from './helm.ts';
import { deployKustomize } from './kustomize.ts';
import { withOverrides } from './overrides.ts';

const madeTwice = defineRule(
  'argo-repeated-object',
  'info',
  'An Application makes an object twice, and takes the last whole.',
  'Keep one of the two, since nothing of the first is merged into the last.',
);

const TOOLS = ['kustomize', 'helm', 'directory', 'plugin'];

/** Argo CD drops a block in which nothing is set, but for `plugin`, which then means any that fits. */
function isBlank(node: Node | undefined): boolean {
  if (!node || node.type === 'scalar') return !node?.value;
  return node.type === 'list' ? node.items.length === 0 : [...node.entries.values()].every(isBlank);
}

function namedTool(step: Step, source: Node): string | undefined {
  const named = TOOLS.filter((tool) => (tool === 'plugin' ? at(source, tool) : !isBlank(at(source, tool))));
  const realError = `multiple application sources defined: ${named.map((tool) => tool.replace(/./, (first) => first.toUpperCase())).join(',')}`;
  if (named.length > 1)
    step.fail(at(source, named[1] ?? ''), `A source has one tool, and this has ${listed(named)}.`, {
      remedy: 'Keep one block.',
      realError,
    });
  return named[0];
}

/** A folder that kustomize can build by itself stays a build of its own, for the user to choose. */
function leaveOutPlugin(step: Step, source: MapNode, tree: Tree, folder: string): Manifest[] {
  const alone = tree.hasKustomization(folder) ? buildFolder(tree.context, folder) : undefined;
  tree.watch([...(alone?.pathsTried ?? [])]);
  const isBuild = alone?.failed === false;
  if (!isBuild) tree.use([{ path: folder, role: 'build' }]);
  const name = textAt(source, 'plugin', 'name');
  const hint = isBuild ? ` Choose the build ${shownFolder(folder)} to see what kustomize alone makes of it.` : '';
  const message = `whyenv runs no plugin, so what ${step.who} deploys with ${name ? `the plugin ${name}` : 'one'} is not shown.${hint}`;
  return step.leaveOut(at(source, 'plugin'), message) ?? [];
}

function deployFolder(step: Step, written: MapNode, path: Node): readonly Manifest[] {
  const tree = ownTree(step, scalarAt(written, 'targetRevision'));
  const folder = tree.locate(textAt(path) ?? '');
  if (textAt(path)?.startsWith('/'))
    step.fail(path, 'path has to be relative to the top of the repository.', { realError: 'app path is absolute' });
  if (at(written, 'plugin') && !tree.hasFolder(folder)) return leaveOutPlugin(step, written, tree, folder);
  if (!at(written, 'plugin'))
    tree.use([
      { path: folder, role: 'build' },
      { path: folder, role: 'search', endings: ['.jsonnet'] },
    ]);
  if (!tree.hasFolder(folder))
    return step.lack(path, `the folder ${folder}`, `${textAt(path)}: app path does not exist`) ?? [];
  const source = withOverrides(step, written, tree, folder);
  const tool =
    namedTool(step, source) ??
    (tree.hasKustomization(folder) ? 'kustomize' : tree.file(joinPath(folder, 'Chart.yaml')) ? 'helm' : 'directory');
  if (tool === 'helm') return deployHelm(step, source, localChart(step, tree, folder, path));
  if (tool === 'kustomize') return deployKustomize(step, source, tree, folder);
  if (tool === 'directory') return deployDirectory(step, tree, folder, at(source, 'directory'), path);
  return leaveOutPlugin(step, source, tree, folder);
}

function deploySource(step: Step, source: MapNode): readonly Manifest[] {
  const [chart, path, address] = ['chart', 'path', 'repoURL'].map((field) => scalarAt(source, field));
  const [url, version] = [address?.text ?? '', textAt(source, 'targetRevision')];
  if (chart?.text) {
    // A Helm repository without a scheme is an OCI registry.
    const repository = /^[a-z]+:\/\//.test(url) ? url : `oci://${url}`;
    return deployHelm(step, source, remoteChart(step, { name: chart.text, version, repository }, chart));
  }
  if (!path?.text) return [];
  const isHelm = !isBlank(at(source, 'helm'));
  if (url.startsWith('oci://')) {
    if (isHelm) return deployHelm(step, source, ociChart(step, url, version, address ?? path));
    return (
      step.leaveOut(
        address,
        `${step.who} reads ${shownUrl(url)}, whose content is not among the files, so what it deploys is not shown.`,
      ) ?? []
    );
  }
  if (isOwnUrl(step, url)) return deployFolder(step, source, path);
  leaveOutRepository(step, address ?? path, url);
  return isHelm
    ? deployHelm(step, source, absentChart(baseName(joinPath('', path.text)) || step.subject.name, path, url))
    : [];
}

/** Of an object that is made twice, the last is taken whole. */
function lastOfEach(step: Step, manifests: readonly Manifest[]): Manifest[] {
  const byKey = new Map<unknown, Manifest>();
  for (const manifest of manifests) {
    const object = place(manifest, '', undefined, step.context.settings.namespace);
    const key = object.name ? keyOf(object) : manifest;
    const earlier = byKey.get(key)?.node;
    byKey.set(key, manifest);
    if (!earlier || earlier === manifest.node) continue;
    const name = at(manifest.node, 'metadata', 'name');
    const subject = `${textAt(manifest.node, 'kind')} ${object.name}`;
    const reason = `${step.who} makes ${subject} again at ${placeText(headOriginOf(name))}, and takes the last whole.`;
    byKey.set(key, {
      ...manifest,
      node: { ...manifest.node, replaces: { node: earlier, loss: 'removed', reason, cause: name } },
    });
    step.say(madeTwice({ at: headOriginOf(at(earlier, 'metadata', 'name')), summary: reason }));
  }
  return [...byKey.values()];
}

/** Empty for the cluster that runs Argo CD. */
function clusterOf(destination: Node | undefined): string {
  const name = textAt(destination, 'name') || shownUrl(textAt(destination, 'server') ?? '');
  return /^(?:in-cluster|https:\/\/kubernetes\.default\.svc(?:\.cluster\.local)?(?::443)?\/?)$/.test(name) ? '' : name;
}

/** Argo CD: builds each source with its tool, and fills in missing namespaces. */
export function deployApplication(step: Step): readonly Manifest[] {
  const { spec, outcome } = step;
  outcome.systems.add('argo-cd');
  outcome.cluster = clusterOf(at(spec, 'destination')) || outcome.cluster;
  outcome.targetNamespace = textAt(spec, 'destination', 'namespace') || undefined;
  if (at(spec, 'sourceHydrator'))
    return (
      step.leaveOut(
        at(spec, 'sourceHydrator'),
        `sourceHydrator is not modelled, so what ${step.who} deploys is not shown.`,
      ) ?? []
    );
  const several = mapsAt(spec, 'sources');
  const sources =
    several.length > 0 ? several : [mapAt(spec, 'source') ?? step.fail(spec, 'It has neither source nor sources.')];
  const names = sources.flatMap((source) =>
    at(source, 'chart')
      ? `chart ${textAt(source, 'chart')} ${textAt(source, 'targetRevision') ?? ''}`.trim()
      : textAt(source, 'path') || [],
  );
  if (names.length === 0 && several.length === 0)
    step.fail(at(spec, 'source'), 'Its source has neither path nor chart.');
  outcome.detail = listed(names);
  const options = itemsAt(spec, 'syncPolicy', 'syncOptions').map((item) => textAt(item));
  const manifests = sources
    .flatMap((source) => deploySource(step, source))
    .filter(({ node }) => textAt(node, 'metadata', 'annotations', 'argocd.argoproj.io/hook') !== 'Skip')
    .map((manifest) => {
      const own = textAt(manifest.node, 'metadata', 'annotations', 'argocd.argoproj.io/sync-options') ?? '';
      const serverSide =
        own.includes('ServerSideApply=true') ||
        (options.includes('ServerSideApply=true') && !own.includes('ServerSideApply=false'));
      return {
        ...manifest,
        defaultNamespace: outcome.targetNamespace ?? manifest.defaultNamespace,
        serverSide,
        isSentByHelm: false,
      };
    });
  return lastOfEach(step, manifests);
}
