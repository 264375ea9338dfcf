import { isInRange } from '../../../engine/builders/helm/chart/dependencies.ts';
import { readMetadata } from '../../../engine/builders/helm/chart/metadata.ts';
import { pullOf } from '../../../engine/builders/releases/remote-chart.ts';
import type { DeployedRelease } from '../../../engine/gitops-report.ts';
import type { MissingChart } from '../../../engine/model/helm-summary.ts';
import { joinPath } from '../../../engine/model/paths.ts';
import type { Report } from '../../../engine/report.ts';
import type { Files } from '../../../engine/scenario.ts';

/** A chart that a build lacks. One with neither `args` nor `path` cannot be had. */
export interface Wanted {
  readonly name: string;
  /** For helm. The engine has checked that none of the files' text in them can pass for a flag. */
  readonly args?: readonly string[];
  /** For a `file://` dependency: its folder, from that of `parent`. */
  readonly path?: string;
  /** The chart whose dependency it is. */
  readonly parent?: string;
}

/** As for `helm dependency build`, a lock file settles a range. */
function lockedVersion({ name, version = '', parent = '' }: MissingChart, files: Files): string {
  const locked = ['Chart.lock', 'requirements.lock'].flatMap((lock) => {
    const file = joinPath(parent, lock);
    return Object.hasOwn(files, file) ? readMetadata({ file, text: files[file] ?? '', firstLine: 1 }).dependencies : [];
  });
  return locked.find((each) => each.name === name && isInRange(version, each.version))?.version ?? version;
}

function wantedChart(chart: MissingChart, files: Files): Wanted {
  const { name, parent, repository = '' } = chart;
  if (repository.startsWith('file://')) return { name, parent, path: repository.slice('file://'.length) };
  const version = lockedVersion(chart, files) || undefined;
  // A saved helm command has the name that `helm repo add` gave, and a dependency has it after `@` or `alias:`.
  const alias = (parent === undefined ? /^(\w[\w-]*)$/ : /^(?:@|alias:)(\w[\w-]*)$/).exec(repository)?.[1];
  const pull = pullOf({ name, version, repository: alias ? `oci://${alias}` : repository, at: undefined });
  return { name, parent, args: alias ? pull?.args.with(1, `${alias}/${name}`) : pull?.args };
}

const lacksChart = ({ source, version, repository }: DeployedRelease): boolean =>
  source
    ? source.isStandIn && version !== undefined && version !== source.version && !isInRange(version, source.version)
    : repository !== undefined;

/** The charts and dependencies that a report lacks, or has only in another version. */
export function wantedBy({ helm, gitops }: Report, files: Files): Wanted[] {
  return [
    ...(gitops?.releases ?? []).filter(lacksChart).map(({ chart, pull }) => ({ name: chart, args: pull?.args })),
    ...(helm?.releases ?? []).flatMap(({ missing }) => missing.map((chart) => wantedChart(chart, files))),
  ];
}
