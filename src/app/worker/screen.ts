import type { DeployedRelease } from '../../engine/gitops-report.ts';
import { hidesContainers } from '../../engine/model/caveat.ts';
import type { Report } from '../../engine/report.ts';
import { findingsNear, placeOfChosen } from './near.ts';
import type { Overview, Reply, Slice, TableQuery, TaskContext } from './protocol.ts';
import { findingsFor, tableOf, valuesTableOf } from './table-lines.ts';

/** More would push the table out of sight. */
const FINDINGS_ON_SCREEN = { withTable: 2, alone: 20 } as const;
const CAVEATS_SENT = 20;

const firstOf = <Item>(all: readonly Item[], most: number): Slice<Item> => ({
  total: all.length,
  start: 0,
  items: all.slice(0, most),
});

export const unrenderedOf = ({ gitops }: Report): DeployedRelease[] =>
  gitops?.releases.filter(({ rendered }) => !rendered) ?? [];

function buildsOf({
  builds,
  build,
  failed,
  helm,
  gitops,
}: Report): Pick<
  Overview,
  'builds' | 'build' | 'failed' | 'valuesSources' | `${'missing' | 'remote'}Charts` | 'chartlessValues'
> {
  const releases = helm?.releases ?? [];
  const layers = releases[0]?.layers ?? [];
  const missing = releases
    .flatMap((each) => each.missing)
    .filter(({ parent }) => parent !== undefined || build.builder === 'helm');
  const remote = gitops?.releases.filter(({ source }) => !source || source.isStandIn) ?? [];
  return {
    builds,
    build,
    failed,
    valuesSources: layers.filter(({ kind }) => kind === 'file' || kind === 'flag').length,
    missingCharts: [...new Map(missing.map((chart) => [`${chart.parent} ${chart.name}`, chart])).values()],
    remoteCharts: [...new Set(remote.map(({ chart }) => chart))],
    chartlessValues: build.builder === 'helm' && !build.settings.helmArgs ? (helm?.unusedValues ?? []) : [],
  };
}

/** What the page draws of a report, but for the list of containers. */
export function screenOf(context: TaskContext, query: TableQuery, stale: boolean): Reply {
  const { scenario, report, container, release } = context;
  const { systems, kustomize, gitops } = report;
  const row = scenario.view?.row;
  const counts = { error: 0, warning: 0, info: 0 };
  for (const { severity } of report.findings) counts[severity] += 1;
  const findings = stale ? findingsFor(report, container?.id) : findingsNear(context);
  const chosen = container?.id ?? release?.id;
  const caveats = chosen ? (container?.caveats ?? []) : report.caveats;
  return {
    overview: {
      chosen,
      place: placeOfChosen(context),
      systems,
      ...buildsOf(report),
      kustomize: kustomize && {
        roots: kustomize.roots,
        folders: kustomize.folders,
        root: kustomize.root,
        failed: kustomize.failed,
        missing: kustomize.missing,
        bareKeys: kustomize.bareKeys,
        references: kustomize.references.length,
      },
      findings: counts,
      caveats: report.caveats.length,
      mayLackContainers: report.caveats.some(hidesContainers),
      unrendered: gitops && unrenderedOf(report).length,
    },
    table: container && { ...tableOf(report, container, query, row), stale },
    values: release && valuesTableOf(report, release, query, row),
    findings: firstOf(findings, FINDINGS_ON_SCREEN[chosen ? 'withTable' : 'alone']),
    caveats: firstOf(caveats, CAVEATS_SENT),
  };
}
