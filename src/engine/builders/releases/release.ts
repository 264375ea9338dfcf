import type { DeployedRelease } from '../../gitops-report.ts';
import type { BuildContext } from '../builder.ts';
import type { ChartRequest } from '../chart-renderer.ts';
import type { FoundChart } from './remote-chart.ts';
import { valuesTable } from './values-table.ts';

/** A release for the report. One that is not rendered lists its merged values instead. */
export function describeRelease(
  ids: Pick<DeployedRelease, 'id' | 'deployer' | 'rendered'>,
  { name: chart, version, repository, at, source, pull }: FoundChart,
  { name, namespace, values }: Pick<ChartRequest, 'name' | 'namespace' | 'values'>,
  context: BuildContext,
): DeployedRelease {
  const table = valuesTable(ids.rendered ? [] : values, context);
  return { ...at, ...ids, name, namespace, chart, version, repository, source, pull, ...table };
}
