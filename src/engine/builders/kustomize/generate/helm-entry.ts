import { at, type MapNode, mapAt, mapsAt, type Node, type Scalar, scalarAt } from '../../../model/node.ts';
import { headOriginOf } from '../../../model/origin.ts';
import { folderOf, joinPath } from '../../../model/paths.ts';
import type { AskedChart } from '../../releases/remote-chart.ts';
import { rawAt } from '../core/resources.ts';
import { scalarsAt } from '../load/kustomization.ts';

/** One item of `helmCharts`, or of `helmChartInflationGenerator`, which has other names for the same fields. */
export interface ChartEntry {
  readonly node: MapNode;
  readonly name: string;
  readonly version: string;
  readonly repository: string;
  /** Where kustomize looks for the chart, and pulls it to. */
  readonly folder: string;
  readonly valuesFile?: Scalar;
  readonly inline?: MapNode;
  readonly mode: string;
  readonly additionalFiles: readonly Scalar[];
}

export function chartEntryOf(node: MapNode, folder: string, chartHome: string): ChartEntry {
  const either = (field: string, old: string): string => (at(node, field) ? field : old);
  const name = rawAt(node, either('name', 'chartName'));
  const version = rawAt(node, either('version', 'chartVersion'));
  const repository = rawAt(node, either('repo', 'chartRepoUrl'));
  const home = joinPath(folder, rawAt(node, 'chartHome') || chartHome || 'charts');
  const valuesFile = scalarAt(node, either('valuesFile', 'values'));
  return {
    node,
    name,
    version,
    repository,
    folder: joinPath(home, version && repository ? `${name}-${version}/${name}` : name),
    valuesFile: valuesFile?.text ? valuesFile : undefined,
    inline: mapAt(node, either('valuesInline', 'valuesLocal')),
    mode: rawAt(node, 'valuesMerge') || 'override',
    additionalFiles: scalarsAt(node, 'additionalValuesFiles'),
  };
}

export const chartEntriesOf = (kustomization: Node | undefined, folder: string): ChartEntry[] =>
  ['helmCharts', 'helmChartInflationGenerator']
    .flatMap((field) => mapsAt(kustomization, field))
    .map((node) => chartEntryOf(node, folder, rawAt(kustomization, 'helmGlobals', 'chartHome')));

/** What kustomize pulls where the chart is not in its folder. Nothing for an entry without a repository. */
export const remoteChartOf = ({ node, name, version, repository, folder }: ChartEntry): AskedChart | undefined =>
  repository
    ? {
        name,
        version: version || undefined,
        repository,
        home: folderOf(folder),
        at: headOriginOf(at(node, 'name') ?? node),
      }
    : undefined;
