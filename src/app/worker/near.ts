import type { DeployedRelease, Deployer } from '../../engine/gitops-report.ts';
import type { Finding } from '../../engine/model/finding.ts';
import { type Origin, placeOf } from '../../engine/model/origin.ts';
import { chainTo, deployedBy } from '../../engine/query/deployed-by.ts';
import { isSameLine } from '../ui/places.ts';
import type { TaskContext } from './protocol.ts';
import { findingsFor } from './table-lines.ts';

function deploymentOf({ report, container, release }: TaskContext): { chain: Deployer[]; release?: DeployedRelease } {
  if (!container) return { chain: chainTo(report, release?.deployer), release };
  const chain = deployedBy(report, container);
  return {
    chain,
    release: report.gitops?.releases.find(
      ({ deployer, dependencyOf }) => deployer === chain.at(-1)?.id && !dependencyOf,
    ),
  };
}

const isInChart = (file: string | undefined, release: DeployedRelease | undefined): boolean =>
  release?.source !== undefined && file?.startsWith(`${release.source.folder}/`) === true;

/** Where the reader wrote what is on screen. A chart's template is the same for all its releases, and so tells little. */
export function placeOfChosen(context: TaskContext): Origin | undefined {
  const { container } = context;
  const { release } = deploymentOf(context);
  return placeOf((isInChart(container?.file, release) ? release : container) ?? release ?? {});
}

/**
 * The findings to show above the table. One about no container stands above every table, but in a whole cluster only
 * where it is in a file that leads to this one.
 */
export function findingsNear(context: TaskContext): Finding[] {
  const { report, container } = context;
  const findings = findingsFor(report, container?.id);
  const { chain, release } = deploymentOf(context);
  if (chain.length === 0) return findings;
  const candidates = [...(container?.ownEnv ?? []), ...(release?.values ?? [])].flatMap(({ winner, shadowed }) => [
    winner,
    ...shadowed,
  ]);
  const files = new Set([container, release, ...chain, ...candidates].map((each) => each?.file));
  const deployers = report.gitops?.deployers.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0)) ?? [];
  // One file may hold many deployers, and a line belongs to the last one that begins above it.
  function isAnothers({ file, line = 0 }: Finding): boolean {
    const owner = deployers.findLast((each) => each.file === file && (each.line ?? 0) <= line);
    return owner !== undefined && !chain.some((link) => isSameLine(link, owner));
  }
  return findings.filter(
    (finding) =>
      finding.containers ||
      finding.file === undefined ||
      (files.has(finding.file) && !isAnothers(finding)) ||
      isInChart(finding.file, release),
  );
}
