import type { DeployedRelease, ValuesRow } from '../../gitops-report.ts';
import { placeOf } from '../../model/origin.ts';
import type { Report } from '../../report.ts';
import { type Hint, MOST_OF_A_KIND } from './hint.ts';

export interface UnrenderedValue {
  readonly release: DeployedRelease;
  readonly row: ValuesRow;
}

/** The values of releases without their chart that may set a variable of this name. */
export const unrenderedValues = ({ gitops }: Pick<Report, 'gitops'>, name: string): UnrenderedValue[] =>
  (gitops?.releases ?? []).flatMap((release) =>
    release.values.flatMap((row) => (row.variable === name ? [{ release, row }] : [])),
  );

export function releaseHints({ report, name }: { readonly report: Report; readonly name: string }): Hint[] {
  return unrenderedValues(report, name)
    .slice(0, MOST_OF_A_KIND)
    .map(({ release: { name: release, namespace, chart, pull }, row }) => {
      const remedy = pull ? ` Fetch the chart to see: ${pull.command}` : '';
      const text = `Release ${namespace}/${release} has it in its values, as ${row.name}. Its chart ${chart} is not rendered, so its containers are not shown.${remedy}`;
      return { ...placeOf(row.winner), kind: 'not-rendered', text };
    });
}
