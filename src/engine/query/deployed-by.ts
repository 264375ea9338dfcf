import type { Deployer } from '../gitops-report.ts';
import type { Container, Report } from '../report.ts';

/** The chain of builds from the entry folder down to the deployer of this `id`. */
export function chainTo(report: Pick<Report, 'gitops'>, id: string | undefined): Deployer[] {
  const link = report.gitops?.deployers.find((deployer) => deployer.id === id);
  return link ? [...chainTo(report, link.parent), link] : [];
}

/** The chain of builds that leads to a container, outermost first. It is empty outside Flux and Argo CD. */
export function deployedBy(report: Pick<Report, 'gitops'>, { id }: Pick<Container, 'id'>): Deployer[] {
  return chainTo(report, report.gitops?.deployers.find(({ containers }) => containers.includes(id))?.id);
}
