import { resolve as absolute } from 'node:path';
import type { DeployedRelease } from '../engine/gitops-report.ts';
import type { Finding } from '../engine/model/finding.ts';
import { listed } from '../engine/model/prose.ts';
import type { Build, Container, Report } from '../engine/report.ts';
import { defaultEngine, resolve } from '../engine/resolve.ts';
import { maskReport } from '../scenario/mask.ts';
import { isUnread } from '../scenario/unread.ts';
import type { Invocation } from './arguments.ts';
import { chosenBuilds } from './input/choices.ts';
import { type Input, readInput } from './input/index.ts';
import { caveatLines, untold } from './output/caveats.ts';
import { findingLine } from './output/pieces.ts';
import { type Outcome, tell } from './output/terminal.ts';
import { UsageError } from './usage.ts';

/** One build of a command's input. */
export interface Session {
  readonly input: Input;
  readonly report: Report;
  /** Those that `--container` chooses, or else all. */
  readonly containers: readonly Container[];
  /** The Helm releases that are not rendered, chosen likewise. */
  readonly releases: readonly DeployedRelease[];
}

/** The builds that a question is about. */
export interface Sessions {
  readonly asked: readonly [Session, ...Session[]];
  /** True where several were asked for, even if `--container` leaves one of them. */
  readonly isSeveral: boolean;
  /** Builds the rest of the input, for an answer that would otherwise be "not set". */
  others(): Session[];
}

const MOST_LISTED = 8;

const idsOf = (containers: readonly Container[]): string =>
  listed([...new Set(containers.map(({ id }) => id))], MOST_LISTED);

/** A build as the shell knows it. */
export const buildName = ({ pathOf }: Input, { id, folder }: Build): string =>
  id === folder || id.startsWith(`${folder}@`) ? pathOf(folder) + id.slice(folder.length) : id;

const holdsAny = ({ containers, releases }: Session): boolean => containers.length + releases.length > 0;

function sessionsOf(input: Input, reports: readonly Report[], wanted: string | undefined): Session[] {
  const fits = (id: string): boolean =>
    wanted === undefined || `/${id}/`.toLowerCase().includes(`/${wanted.toLowerCase()}/`);
  // A container is often named as its workload is, and then its own name is what is meant.
  const isOwnName = reports.some(({ containers }) => containers.some(({ container }) => container === wanted));
  return reports.map((report) => ({
    input,
    report,
    containers: report.containers.filter(({ id, container }) => (isOwnName ? container === wanted : fits(id))),
    releases: (report.gitops?.releases ?? []).filter(
      ({ rendered, namespace, name }) => !rendered && fits(`${namespace}/${name}`),
    ),
  }));
}

/** The sentence that says how to get at other builds. */
export function choosingOf(input: Input, builds: readonly Build[]): string {
  const names = listed(
    builds.map((build) => buildName(input, build)),
    MOST_LISTED,
  );
  const areRoots = builds.every(({ settings }) => settings.kustomizeRoot !== undefined);
  return `${areRoots ? '--kustomize-root' : 'Its path'} chooses another: ${names}.`;
}

function refuseContainer(wanted: string, sessions: readonly Session[], others: readonly Session[]): never {
  const [first] = others;
  if (first) {
    const builds = others.map(({ report }) => report.build);
    throw new UsageError(
      `No container is named ${wanted} in this build, but elsewhere one is. ${choosingOf(first.input, builds)}`,
    );
  }
  throw new UsageError(
    `No container is named ${wanted}. The input has ${idsOf(sessions.flatMap(({ report }) => report.containers))}.`,
  );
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

/** The builds that the paths hold, of which a command may be asking for just one. */
function buildsIn(input: Input, isEveryBuild: boolean): readonly Build[] {
  const chosen = isEveryBuild && !input.isFromDisk ? [] : chosenBuilds(input);
  return chosen.length > 0 ? chosen : defaultEngine.listBuilds(input.scenario);
}

/** Reads the input, and builds each root that was named, or with `--all-builds` all that the folders hold. */
export async function openSessions(invocation: Invocation, takesSeveral = true): Promise<Sessions> {
  const { container: wanted, 'all-builds': isEveryBuild = false, 'kustomize-root': root } = invocation.flags;
  if (isEveryBuild && root !== undefined) throw new UsageError('--all-builds does not go with --kustomize-root.');
  const input = await readInput(invocation, { isEveryBuild });
  const { scenario, choices, areNamed } = input;
  const isSeveral = isEveryBuild || (areNamed && choices.length > 1);
  if (isSeveral && !takesSeveral) {
    const names = chosenBuilds(input).map((build) => buildName(input, build));
    throw new UsageError(`${listed(names)} are each a build, and this command takes one.`);
  }
  const reports = isSeveral
    ? [...defaultEngine.resolveAll(scenario, buildsIn(input, isEveryBuild))]
    : [resolve(scenario)];
  tellUnread(
    invocation,
    input,
    reports.map(({ kustomize }) => kustomize),
  );

  const [{ build, builds }] = reports as [Report];
  const rest = isSeveral ? [] : (choices.length > 1 ? chosenBuilds(input) : builds).filter(({ id }) => id !== build.id);
  const isOpen = choices.length > 1 || chosenBuilds(input).length === 0;
  if (rest.length > 0 && isOpen) {
    const all = takesSeveral ? ` --all-builds takes all ${rest.length + 1}.` : '';
    tell(`Built ${buildName(input, build)}. ${choosingOf(input, rest)}${all}`);
  }
  const others = (): Session[] => {
    const sessions = sessionsOf(input, [...defaultEngine.resolveAll(scenario, rest)], wanted);
    return sessions.filter((each) => wanted === undefined || holdsAny(each) || each.report.failed);
  };
  const sessions = sessionsOf(input, reports, wanted);
  if (wanted !== undefined && !sessions.some(holdsAny)) {
    const elsewhere = others().filter(holdsAny);
    if (elsewhere.length > 0 || reports.some(({ containers }) => containers.length > 0))
      refuseContainer(wanted, sessions, elsewhere);
  }
  // A build that fails may have the container too.
  const chosen = wanted === undefined ? sessions : sessions.filter((each) => holdsAny(each) || each.report.failed);
  return { asked: (chosen.length > 0 ? chosen : sessions) as [Session, ...Session[]], isSeveral, others };
}

/** Reads and resolves the input of a command that looks at one build. */
export const openSession = async (invocation: Invocation): Promise<Session> =>
  (await openSessions(invocation, false)).asked[0];

export function onlyContainer({ containers, releases }: Session): Container {
  const [only, other] = containers;
  if (!only && releases[0])
    throw new UsageError(
      `Release ${releases[0].name} is not rendered, so its containers are not known. whyenv resolve says why.`,
    );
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
export function withPaths({ scenario, pathOf }: Input): (key: string, value: unknown) => unknown {
  const paths = new Map(Object.keys(scenario.files).map((file) => [file, pathOf(file)]));
  return (key, value) => (key === 'file' && typeof value === 'string' ? (paths.get(value) ?? value) : value);
}
