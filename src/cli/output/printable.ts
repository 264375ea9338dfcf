import type { DeployedRelease } from '../../engine/gitops-report.ts';
import { bodyOf } from '../../engine/model/container.ts';
import type { Finding } from '../../engine/model/finding.ts';
import type { Container, Report } from '../../engine/report.ts';
import { withBuild } from '../../engine/scenario.ts';
import { maskContainer, maskReport } from '../../scenario/mask.ts';
import type { Invocation } from '../arguments.ts';
import type { Input } from '../input/index.ts';
import type { Session } from '../session.ts';
import { caveatLines, untold } from './caveats.ts';
import { findingLine, withFetchedChartsIn } from './pieces.ts';
import type { Outcome } from './terminal.ts';

/** Which of several builds was taken has been said on standard error, with the flags that choose. */
export const isNews = ({ rule }: Finding): boolean => rule !== 'several-builds' && rule !== 'kustomize-several-roots';

/** What to print where there is no container: the findings that say why. */
export function withoutContainers({ input, report }: Session): Outcome {
  const lines = [
    ...report.findings.filter(isNews).map((finding) => findingLine(input, finding)),
    ...caveatLines(input, untold(report.caveats, report.findings)),
    report.failed
      ? 'The build fails, so its containers are not known.'
      : `The input has no container${report.caveats.length > 0 ? ' that whyenv can tell' : ''}.`,
  ];
  return { lines, failed: report.findings.some(({ severity }) => severity === 'error') };
}

/** The findings about some containers, and those about no container. */
export function findingsAbout({ findings }: Report, containers: readonly Container[]): Finding[] {
  const ids = new Set(containers.map(({ id }) => id));
  return findings.filter((finding) => finding.containers?.some((id) => ids.has(id)) ?? true);
}

export function findingsById(findings: readonly Finding[]): ReadonlyMap<string, readonly Finding[]> {
  const byId = new Map<string, Finding[]>();
  for (const finding of findings) {
    for (const id of finding.containers ?? []) if (!byId.get(id)?.push(finding)) byId.set(id, [finding]);
  }
  return byId;
}

/** A container with other rows for its `env`, whose own list would hold every link of its namespace. */
export const withRows = (container: Container, env: Container['env']): Container => bodyOf(container, { env });

/** The part of a report that is about to be printed, masked unless the user asks for secrets. */
export function printable({ input, report }: Session, { flags }: Invocation, part: Partial<Report>): Report {
  const { systems, kustomize, builds, build, failed, caveats, secretNames } = report;
  const shown = {
    containers: [],
    findings: [],
    manifests: [],
    systems,
    builds,
    build,
    failed,
    caveats,
    kustomize,
    ...(secretNames && { secretNames }),
    ...part,
  };
  if (flags['show-secrets']) return shown;
  // What is secret in the manifests is decided for each build, and this need not be the one that the input chooses.
  return maskReport(shown, { ...input.scenario, settings: withBuild(input.scenario.settings ?? {}, build) });
}

/** One container, masked likewise. */
export const printableContainer = ({ report }: Session, { flags }: Invocation, container: Container): Container =>
  flags['show-secrets'] ? container : maskContainer(container, report.secretNames);

/** Releases that are not rendered, masked likewise. */
export function printableReleases(
  session: Session,
  invocation: Invocation,
  releases = session.releases,
): readonly DeployedRelease[] {
  if (releases.length === 0) return [];
  return printable(session, invocation, { gitops: { deployers: [], releases } }).gitops?.releases ?? [];
}

/** For `JSON.stringify`: gives each `file` as the shell knows it. */
export function withPaths(input: Input): (key: string, value: unknown) => unknown {
  const { scenario, pathOf } = input;
  const paths = new Map(Object.keys(scenario.files).map((file) => [file, pathOf(file)]));
  return (key, value) =>
    key === 'file' && typeof value === 'string' ? (paths.get(value) ?? value) : withFetchedChartsIn(input, key, value);
}
