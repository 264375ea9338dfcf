import { mapNode } from '../../../model/build.ts';
import { derived } from '../../../model/caches.ts';
import type { MissingKey } from '../../../model/derivation.ts';
import { isNull, type MapNode, type Node } from '../../../model/node.ts';
import type { ChartRequest } from '../../chart-renderer.ts';
import { type Installed, install, placedCharts } from '../chart/dependencies.ts';
import type { Chart } from '../chart/load.ts';
import { coalesce } from './coalesce.ts';
import { defaultLayers, isUsers, type Layer, type LayerContext, usersValues } from './layers.ts';
import { mergeValues } from './merge.ts';
import { childAt, type Step, walk } from './paths.ts';

/** A release before its templates run. */
export interface ReleaseValues {
  readonly installed: Installed;
  /** Weakest first. A subchart that is there under two aliases has a layer for each. */
  readonly layers: readonly Layer[];
  /** `.Values`. */
  readonly values: MapNode;
}

/** Only the nulls of a map, with the maps that lead to them. */
function nullsIn(map: MapNode): MapNode {
  const entries = [...map.entries].flatMap(([key, child]): [string, Node][] => {
    const kept = child.type === 'map' ? nullsIn(child) : child;
    return (kept.type === 'map' ? kept.entries.size > 0 : isNull(kept)) ? [[key, kept]] : [];
  });
  return { ...map, entries: new Map(entries) };
}

export function releaseValues(chart: Chart, request: ChartRequest, context: LayerContext): ReleaseValues {
  const users = usersValues(request.values, context);
  const defaults = new Map<Chart, Layer[]>();
  const addDefaults = (each: Chart, depth: number): void => {
    defaults.set(each, defaultLayers(each, depth, context, depth === 0 ? request.chartValuesFiles : undefined));
    for (const subchart of each.subcharts) addDefaults(subchart, depth + 1);
  };
  addDefaults(chart, 0);
  const defaultsOf = (each: Chart): MapNode =>
    (defaults.get(each) ?? []).map(({ values }) => values).reduce(mergeValues, mapNode([]));
  const given = request.repeatsDefaults ? mergeValues(nullsIn(defaultsOf(chart)), users.values) : users.values;
  const installed = install(chart, defaultsOf, given, context.releases);
  const layers = placedCharts(installed)
    .flatMap(({ installed: each, prefix }) => (defaults.get(each.chart) ?? []).map((layer) => ({ ...layer, prefix })))
    .sort((a, b) => a.writer.rank - b.writer.rank);
  return {
    installed,
    layers: [...layers, ...users.layers],
    values: coalesce(installed, given, context.releases),
  };
}

export const isFromUser = ({ layers }: ReleaseValues, node: Node): boolean =>
  layers.some((layer) => isUsers(layer) && layer.writer.id === node.writer?.id);

const pathsIn = derived(({ values }: ReleaseValues): ReadonlyMap<Node, readonly Step[]> => {
  const paths = new Map<Node, readonly Step[]>();
  walk(
    values,
    (node, path) => path.length < (paths.get(node)?.length ?? Number.POSITIVE_INFINITY) && paths.set(node, path),
  );
  return paths;
});

/** Where a node of `.Values` stands. Of the copies of a global, it gives the outermost. */
export const pathOf = (release: ReleaseValues, node: Node): readonly Step[] | undefined => pathsIn(release).get(node);

export function pathOfMissing(release: ReleaseValues, { parent, key }: MissingKey): readonly Step[] | undefined {
  const path = pathOf(release, parent);
  return path && [...path, key];
}

/** What a layer says at a path of the release's values. */
export const nodeIn = ({ prefix, values }: Layer, path: readonly Step[]): Node | undefined =>
  prefix.every((key, index) => path[index] === key) ? childAt(values, path.slice(prefix.length)) : undefined;

/** The strongest text for a path, also where that is a null which Helm has dropped. */
export const writtenAt = ({ layers }: ReleaseValues, path: readonly Step[]): Node | undefined =>
  layers.map((layer) => nodeIn(layer, path)).findLast((node) => node !== undefined);
