import { LIMITS } from '../../limits.ts';
import { joinPath } from '../../model/paths.ts';
import type { BuildContext } from '../builder.ts';
import type { ChartDependency, RenderedChart, Subchart } from '../chart-renderer.ts';
import { startsWith } from '../helm/values/paths.ts';
import { type AskedChart, chartsOf, type FoundChart, findRemoteChart } from './remote-chart.ts';

export interface RemoteDependency extends FoundChart {
  /** The name of the chart that depends on it. */
  readonly parent: string;
  /** The keys of the release's values that lead to its own. */
  readonly keys: readonly string[];
}

/** What `helm dependency build` would put into a chart, as far as the files have it. */
export interface Dependencies {
  readonly subcharts: readonly Subchart[];
  /** Those of a Helm repository, with or without a stand-in. */
  readonly remote: readonly RemoteDependency[];
  /** The folders that `file://` addresses name, whether or not they are there. */
  readonly local: readonly string[];
}

export const NO_DEPENDENCIES: Dependencies = { subcharts: [], remote: [], local: [] };

const LOCAL = 'file://';

const askedBy = ({ name, version, repository, at }: ChartDependency): AskedChart => ({
  name,
  version: version || undefined,
  repository,
  at,
  isDependency: true,
});

/** Flux and Argo CD fetch what a chart's `charts` folder lacks, and a packaged chart has it already. */
export function dependenciesOf(chart: string, context: BuildContext): Dependencies {
  const subcharts: Subchart[] = [];
  const remote: RemoteDependency[] = [];
  const local: string[] = [];
  const infoOf = (folder: string) => chartsOf(context).find((each) => each.folder === folder);
  const pending = [{ info: infoOf(chart), path: '', keys: [] as string[], above: [chart] }];
  for (const { info, path, keys, above } of pending) {
    for (const dependency of info?.absent ?? []) {
      const { name, alias, repository } = dependency;
      if (!info || !repository || pending.length > LIMITS.kustomizeNesting) continue;
      const inner = { path: joinPath(path, `charts/${name}`), keys: [...keys, alias || name] };
      let folder: string | undefined;
      if (repository.startsWith(LOCAL)) {
        folder = joinPath(info.folder, repository.slice(LOCAL.length));
        local.push(folder);
      } else {
        const found = findRemoteChart(`The chart ${info.name}`, askedBy(dependency), context);
        remote.push({ ...found, parent: info.name, keys: inner.keys });
        folder = found.source && joinPath('', found.source.folder);
      }
      if (folder === undefined || above.includes(folder) || subcharts.some((each) => each.path === inner.path))
        continue;
      if (!context.files.files.has(joinPath(folder, 'Chart.yaml'))) continue;
      subcharts.push({ path: inner.path, folder });
      pending.push({ ...inner, info: infoOf(folder), above: [...above, folder] });
    }
  }
  return { subcharts, remote, local };
}

/** Without the remote charts that a release switches off, which cannot change it. */
export const inUse = (dependencies: Dependencies, chart: RenderedChart | undefined): Dependencies => ({
  ...dependencies,
  remote: dependencies.remote.filter(({ keys }) => !chart?.switchedOff.some((off) => startsWith(keys, off))),
});

/** A chart's folder and those of the dependencies that lie elsewhere. */
export const foldersOf = (chart: string, { subcharts, local }: Dependencies): string[] => [
  ...new Set([chart, ...local, ...subcharts.map(({ folder }) => folder)]),
];
