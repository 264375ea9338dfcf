import { listSystems } from '../catalog.ts';
import type { Finding } from '../model/finding.ts';
import type { Report } from '../report.ts';
import { resolve } from '../resolve.ts';
import type { Scenario, Settings, Side } from '../scenario.ts';
import { caveatsOfSides } from './compare/caveats.ts';
import { ContainerComparer } from './compare/containers.ts';
import { compareReleases } from './compare/releases.ts';
import { describeSettings } from './compare/settings.ts';
import type { ComparedSide, Comparison, ContainerComparison } from './compare/types.ts';
import { pairContainers } from './pair-containers.ts';

export type * from './compare/types.ts';

/** The scenario's settings with those of a side laid over them. */
export function settingsOf(scenario: Scenario, side: Side): Settings {
  const merged = Object.entries({ ...scenario.settings, ...side.settings });
  return Object.fromEntries(merged.filter(([, value]) => value !== null && value !== undefined));
}

/** The error for which a report has no container. */
export const failureOf = ({ containers, findings, failed }: Report): Finding | undefined =>
  failed || containers.length === 0 ? findings.find(({ severity }) => severity === 'error') : undefined;

const rankOf = ({ differs, isUncertain }: ContainerComparison): number => (isUncertain ? 1 : differs ? 0 : 2);

type ResolvedSide = Pick<ComparedSide, 'settings' | 'report'> & Pick<Side, 'container'>;

function compareReports(left: ResolvedSide, right: ResolvedSide): Comparison {
  const comparer = new ContainerComparer(left.report, right.report);
  const pairs = pairContainers(left.report, right.report, left.container, right.container);
  const containers = pairs.map((pair) => comparer.compare(pair));
  const { labels, boundaries } = describeSettings([left, right], listSystems());
  const namesTwo = left.container && right.container && left.container !== right.container;
  const sideOf = ({ settings, report, container }: ResolvedSide, own: string[], hand: string): ComparedSide => ({
    label: [...own, ...(namesTwo ? [container] : [])].join(', ') || hand,
    settings,
    report,
    failure: failureOf(report),
  });
  return {
    left: sideOf(left, labels[0], 'left'),
    right: sideOf(right, labels[1], 'right'),
    boundaries,
    releases: left.container || right.container ? [] : compareReleases(left.report, right.report),
    caveats: caveatsOfSides(left.report, right.report, containers),
    containers: containers.sort((a, b) => rankOf(a) - rankOf(b)),
  };
}

/**
 * Resolves a scenario once for each side. Where both sides name a container, those two are compared; where one does,
 * that container and its counterpart; otherwise every container and its counterpart.
 */
export function compare(scenario: Scenario, left: Side, right: Side): Comparison {
  const [before, after] = [settingsOf(scenario, left), settingsOf(scenario, right)];
  const report = resolve({ ...scenario, settings: before });
  const other = JSON.stringify(before) === JSON.stringify(after) ? report : resolve({ ...scenario, settings: after });
  return compareReports(
    { settings: before, report, container: left.container },
    { settings: after, report: other, container: right.container },
  );
}
