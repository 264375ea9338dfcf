import { resolve as absolute } from 'node:path';
import type { Finding } from '../engine/model/finding.ts';
import { listed } from '../engine/model/prose.ts';
import type { Container, Report } from '../engine/report.ts';
import { resolve } from '../engine/resolve.ts';
import { maskReport } from '../scenario/mask.ts';
import { isUnread } from '../scenario/unread.ts';
import type { Invocation } from './arguments.ts';
import { chosenBuilds } from './input/choices.ts';
import { type Input, readInput } from './input/index.ts';
import { caveatLines, untold } from './output/caveats.ts';
import { findingLine } from './output/pieces.ts';
import { type Outcome, tell } from './output/terminal.ts';
import { UsageError } from './usage.ts';

export interface Session {
  readonly input: Input;
  readonly report: Report;
  /** Those that `--container` chooses, or else all. */
  readonly containers: readonly Container[];
}

const MOST_LISTED = 8;

const idsOf = (containers: readonly Container[]): string =>
  listed(
    containers.map(({ id }) => id),
    MOST_LISTED,
  );

function choose({ containers }: Report, wanted: string | undefined): readonly Container[] {
  if (wanted === undefined || containers.length === 0) return containers;
  const chosen = containers.filter(({ id }) => `/${id}/`.toLowerCase().includes(`/${wanted.toLowerCase()}/`));
  // A container is often named as its workload is, and then its own name is what is meant.
  const byOwnName = chosen.filter(({ container }) => container === wanted);
  if (chosen.length > 0) return byOwnName.length > 0 ? byOwnName : chosen;
  throw new UsageError(`No container is named ${wanted}. The input has ${idsOf(containers)}.`);
}

/** Says which of the files that were named none of these builds reads, since they then count for nothing. */
export function tellUnread({ paths }: Invocation, input: Input, builds: readonly Report['kustomize'][]): void {
  const named = new Set(paths.map((path) => absolute(path)));
  const unread = Object.keys(input.scenario.files).filter(
    (file) => named.has(absolute(input.pathOf(file))) && builds.every((build) => isUnread(build, file)),
  );
  if (unread.length === 0) return;
  const names = listed(unread.map(input.pathOf), MOST_LISTED);
  tell(
    `The build does not read ${names}. Give what the cluster holds from outside the kustomization’s folder, or as -.`,
  );
}

/** Reads and resolves the input of a command that looks at one build. */
export async function openSession(invocation: Invocation): Promise<Session> {
  const input = await readInput(invocation);
  if (input.areNamed && input.choices.length > 1) {
    const names = chosenBuilds(input).map(({ folder }) => input.pathOf(folder));
    throw new UsageError(`${listed(names)} are each a build, and this command takes one.`);
  }
  const report = resolve(input.scenario);
  tellUnread(invocation, input, [report.kustomize]);
  const { root = '', roots = [] } = report.kustomize ?? {};
  if (roots.length > 1 && input.scenario.settings?.kustomizeRoot === undefined) {
    const others = listed(roots.filter((each) => each !== root).map(input.pathOf), MOST_LISTED);
    tell(`Built ${input.pathOf(root)}. --kustomize-root chooses another: ${others}.`);
  }
  return { input, report, containers: choose(report, invocation.flags.container) };
}

export function onlyContainer({ containers }: Session): Container {
  const [only, other] = containers;
  if (!only) throw new UsageError('The input has no container.');
  if (other) throw new UsageError(`Choose one container with --container: ${idsOf(containers)}.`);
  return only;
}

/** What to print where there is no container: the findings that say why. */
export function withoutContainers({ input, report }: Session): Outcome {
  const lines = [
    ...report.findings.map((finding) => findingLine(input, finding)),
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
export function withRows(container: Container, env: Container['env']): Container {
  const keys = (Object.keys(container) as (keyof Container)[]).filter((key) => key !== 'env');
  return { ...Object.fromEntries(keys.map((key) => [key, container[key]])), env } as Container;
}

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
  return flags['show-secrets'] ? shown : maskReport(shown, input.scenario);
}

/** For `JSON.stringify`: gives each `file` as the shell knows it. */
export function withPaths({ scenario, pathOf }: Input): (key: string, value: unknown) => unknown {
  const paths = new Map(Object.keys(scenario.files).map((file) => [file, pathOf(file)]));
  return (key, value) => (key === 'file' && typeof value === 'string' ? (paths.get(value) ?? value) : value);
}
