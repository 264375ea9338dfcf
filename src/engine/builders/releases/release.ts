import type { DeployedRelease } from '../../gitops-report.ts';
import { joinPath } from '../../model/paths.ts';
import type { BuildContext } from '../builder.ts';
import type { ChartRequest, ValuesLayer } from '../chart-renderer.ts';
import type { Dependencies } from './dependencies.ts';
import type { FoundChart } from './remote-chart.ts';
import { valuesTable } from './values-table.ts';

type Ids = Pick<DeployedRelease, 'id' | 'deployer' | 'rendered'>;
type Request = Pick<ChartRequest, 'name' | 'namespace' | 'values' | 'chartValuesFiles'>;

function entryOf(
  ids: Ids,
  { name: chart, version, repository, at, source, pull }: FoundChart,
  { name, namespace, values }: Request,
  context: BuildContext,
): DeployedRelease {
  const table = valuesTable(ids.rendered ? [] : values, context);
  return { ...at, ...ids, name, namespace, chart, version, repository, source, pull, ...table };
}

/**
 * A release for the report, and after it each dependency that the files lack or have in another version. What is not
 * rendered lists its merged values instead.
 */
export function describeRelease(
  ids: Ids,
  chart: FoundChart,
  { remote }: Dependencies,
  request: Request,
  context: BuildContext,
): DeployedRelease[] {
  const own = chart.source ? (request.chartValuesFiles ?? [joinPath(chart.source.folder, 'values.yaml')]) : [];
  const values = [...own.map((path): ValuesLayer => ({ kind: 'file', path })), ...request.values];
  const lacking = remote.filter(({ caveats }) => caveats.length > 0);
  const dependencies = lacking.map((dependency): DeployedRelease => {
    const prefix = `${dependency.keys.join('.')}.`;
    const id = `${ids.id}/${dependency.keys.join('/')}`;
    const rendered = ids.rendered && dependency.source !== undefined;
    const entry = entryOf({ ...ids, id, rendered }, dependency, { ...request, values }, context);
    const rows = entry.values.filter(({ name }) => name.startsWith(prefix) || name.startsWith('global.'));
    return { ...entry, dependencyOf: ids.id, values: rows };
  });
  // The values of a chart of the repository are the user's own, and a library chart reads them all.
  const isWrapper = lacking.length > 0 && !chart.source?.isStandIn;
  return [entryOf(ids, chart, isWrapper ? { ...request, values } : request, context), ...dependencies];
}
