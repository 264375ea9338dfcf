import type { DeployedRelease, Deployer } from '../../engine/gitops-report.ts';
import type { Finding } from '../../engine/model/finding.ts';
import { type Origin, placeOf } from '../../engine/model/origin.ts';
import { chainTo, deployedBy } from '../../engine/query/deployed-by.ts';
import type { TaskContext } from './protocol.ts';
import { findingsFor } from './table-lines.ts';

function deploymentOf({ report, container, release }: TaskContext): { chain: Deployer[]; release?: DeployedRelease } {
  if (!container) return { chain: chainTo(report, release?.deployer), release };
  const chain = deployedBy(report, container);
  return { chain, release: report.gitops?.releases.find(({ deployer }) => deployer === chain.at(-1)?.id) };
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
  return findings.filter(
    ({ containers, file }) => containers || file === undefined || files.has(file) || isInChart(file, release),
  );
}
