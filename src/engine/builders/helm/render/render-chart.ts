import { isSame } from '../../../model/is-same.ts';
import type { Node } from '../../../model/node.ts';
import type { BuildContext } from '../../builder.ts';
import type { RenderedChart } from '../../chart-renderer.ts';
import { switchedOff } from '../chart/dependencies.ts';
import { type ChartFiles, chartFiles } from '../chart/load.ts';
import { summarize } from '../explain/summarize.ts';
import { HelmFailure } from '../failure.ts';
import { KeptByName } from '../kept.ts';
import { sourceAt } from '../sources.ts';
import { childrenOf } from '../values/paths.ts';
import { found } from './lookup.ts';
import { Render, type Request, renderRelease } from './render-release.ts';

interface Kept {
  readonly render: Render;
  readonly result: RenderedChart;
  readonly files: ChartFiles;
  /** All of the request and the settings that is plain data. */
  readonly key: string;
}

class Renders extends KeptByName<Kept> {}

const sameItems = <Item>(a: readonly Item[], b: readonly Item[], areSame: (a: Item, b: Item) => boolean): boolean =>
  a.length === b.length && a.every((item, index) => areSame(item, b[index] as Item));

/** True for two nodes with the same content and history in the same places, as two builds of the same files give. */
function isSameNode(a: Node | undefined, b: Node | undefined): boolean {
  if (a === b || !a || !b) return a === b;
  if (a.type !== b.type || a.source !== b.source || a.start !== b.start || a.end !== b.end) return false;
  if (a.writer?.id !== b.writer?.id || !isSameNode(a.replaces?.node, b.replaces?.node)) return false;
  if (!sameItems(a.derivation?.inputs ?? [], b.derivation?.inputs ?? [], isSameNode)) return false;
  if (a.type === 'scalar' && b.type === 'scalar')
    return (
      Object.is(a.value, b.value) &&
      a.secret === b.secret &&
      isSame(a.parts, b.parts) &&
      isSame(a.mayBeOverriddenBy, b.mayBeOverriddenBy)
    );
  return sameItems([...childrenOf(a)], [...childrenOf(b)], (x, y) => x[0] === y[0] && isSameNode(x[1], y[1]));
}

const nodesOf = ({ values }: Request): Node[] =>
  values.flatMap((layer): Node[] => (layer.kind === 'file' ? [] : [layer.kind === 'flag' ? layer.from : layer.values]));

/** The definitions among them decide which API versions a cluster has. */
const definitionsIn = ({ present, hasCluster }: Request): Node[] =>
  hasCluster
    ? found(['apiextensions.k8s.io/v1', 'CustomResourceDefinition', '', ''], present, '').map(({ node }) => node)
    : [];

function stillHolds(
  { render, files: before }: Kept,
  request: Request,
  files: ChartFiles,
  context: BuildContext,
): boolean {
  return (
    before.size === files.size &&
    [...files].every(([path, source]) => before.get(path) === source) &&
    [...render.filesRead].every(([path, source]) => sourceAt(context, path) === source) &&
    sameItems(nodesOf(render.request), nodesOf(request), isSameNode) &&
    sameItems(definitionsIn(render.request), definitionsIn(request), isSameNode) &&
    [...render.lookups.values()].every(({ query, objects }) =>
      sameItems(objects, found(query, request.present, context.settings.namespace), (a, b) =>
        isSameNode(a.node, b.node),
      ),
    )
  );
}

function resultOf(render: Render): RenderedChart {
  const { manifests, findings, caveats, failed, release } = render;
  return {
    manifests,
    findings,
    caveats,
    failed,
    switchedOff: release ? switchedOff(release.installed, release.values) : [],
    summarize: (containers) => summarize(render, containers),
  };
}

/** Renders a chart, or gives the last result under `slot` where nothing that it read has changed. */
export function renderChart(asked: Request, context: BuildContext, slot: string): RenderedChart {
  const { helm, kubernetes, namespace, complete, serverSideApply = asked.serverSideApply } = context.settings;
  const request = { ...asked, serverSideApply };
  const releases = { helm: request.helm ?? helm };
  try {
    const files = chartFiles(request.chart, context, request.subcharts);
    const layers = request.values.map((layer) => ({ ...layer, from: undefined, values: undefined }));
    const key = JSON.stringify([
      { ...request, present: undefined, values: layers },
      releases,
      kubernetes,
      namespace,
      complete,
    ]);
    return context.caches.of(Renders).get(
      slot,
      (kept) => kept.key === key && stillHolds(kept, request, files, context),
      () => {
        const render = renderRelease(request, releases, files, context);
        return { render, result: resultOf(render), files, key };
      },
    ).result;
  } catch (error) {
    if (!(error instanceof HelmFailure)) throw error;
    return resultOf(Object.assign(new Render(request, releases), { failed: true, findings: error.findings }));
  }
}
