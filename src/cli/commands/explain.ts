import type { DeployedRelease } from '../../engine/gitops-report.ts';
import { hidesContainers } from '../../engine/model/caveat.ts';
import { counted } from '../../engine/model/prose.ts';
import { caveatsAbout } from '../../engine/query/caveats.ts';
import { deployedBy } from '../../engine/query/deployed-by.ts';
import { findingsAboutVariable } from '../../engine/query/findings-about.ts';
import { type HintKind, whyNot } from '../../engine/query/why-not.ts';
import type { Container, Row } from '../../engine/report.ts';
import type { Invocation } from '../arguments.ts';
import { accountLines, whyNotLines } from '../output/account.ts';
import { byBuild, namesOf, silentLines, skippedLines } from '../output/builds.ts';
import { caveatLines, untold } from '../output/caveats.ts';
import { findingLine, heading, paragraphs } from '../output/pieces.ts';
import { findingsById, printable, printableReleases, withoutContainers, withRows } from '../output/printable.ts';
import { chainLines, lackLines, releaseChain, releaseHeading, unrenderedLines } from '../output/releases.ts';
import { type Line, type Outcome, styled } from '../output/terminal.ts';
import { trailLines } from '../output/trail.ts';
import { openSessions, type Session, type Sessions } from '../session.ts';

/** Why-not is asked of at most this many containers of a build, unless the user asks for all. */
const MOST_ASKED = 20;
/** The hints that hold for nearly every container that lacks a name. */
const COMMON_HINTS: ReadonlySet<HintKind> = new Set([
  'image',
  'other-container',
  'not-rendered',
  'not-provided',
  'env-key',
]);

const rowIn = (container: Container, name: string): Row | undefined =>
  container.ownEnv.find((row) => row.name === name) ??
  (container.linkRows?.some((row) => row.name === name) === false
    ? undefined
    : container.env.find((row) => row.name === name));

const isOffered = (container: Container, name: string): boolean =>
  rowIn(container, name) !== undefined || container.unset.some((row) => row.name === name);

/** The releases without a chart whose values name the variable, with just those values. */
function releasesNaming({ releases }: Session, name: string): DeployedRelease[] {
  return releases
    .map((release) => ({ ...release, values: release.values.filter(({ variable }) => variable === name) }))
    .filter(({ values }) => values.length > 0);
}

const isSetIn = (session: Session, name: string): boolean =>
  session.containers.some((container) => rowIn(container, name)) || releasesNaming(session, name).length > 0;

/** Of many containers that lack a name, those of which there is more to say than that others have it. */
const worthAsking = ({ report, containers }: Session, name: string): Container[] =>
  containers
    .slice(0, MOST_ASKED)
    .filter((container) => whyNot(report, container, name).hints.some(({ kind }) => !COMMON_HINTS.has(kind)));

function containersToShow(session: Session, { subject: name, flags }: Invocation): readonly Container[] {
  const { containers } = session;
  if (flags.all || flags.container !== undefined) return containers;
  const concerned = containers.filter((container) => isOffered(container, name));
  if (concerned.length > 0 || isSetIn(session, name)) return concerned;
  const telling = worthAsking(session, name);
  return telling.length > 0 ? telling : containers.slice(0, 1);
}

function containerBlocks(session: Session, invocation: Invocation, shown: readonly Container[]): Line[][] {
  const { input, report } = session;
  const { subject: name, flags } = invocation;
  const having = shown.flatMap((container) => {
    const row = rowIn(container, name);
    return row ? [withRows(container, [row])] : [];
  });
  const rows = new Map(
    printable(session, invocation, { containers: having }).containers.map(({ id, env }) => [id, env[0]]),
  );
  const byId = findingsById(report.findings);
  const general = report.findings.filter(({ containers, severity }) => !containers && severity !== 'error');
  return shown.map((container): Line[] => {
    const row = rows.get(container.id);
    const own = byId.get(container.id) ?? [];
    const answer = row ? undefined : whyNot(report, container, name);
    const about = findingsAboutVariable({ findings: [...own, ...general] }, container, name).filter(
      (finding) => !answer?.hints.some(({ text }) => text.startsWith(finding.summary)),
    );
    const findings = [...new Set([...own.filter(({ severity }) => severity === 'error'), ...about])];
    const told = [...findings, ...(answer?.hints ?? container.openSources)];
    const caveats = untold(caveatsAbout(container, name), told).filter((caveat) => !hidesContainers(caveat));
    return [
      heading(input, container),
      ...(row ? accountLines(input, row, trailLines(input, report, container, row.winner, flags.all === true)) : []),
      ...(answer ? whyNotLines(input, answer) : []),
      ...chainLines(input, deployedBy(report, container)),
      ...findings.map((finding) => ['  ', ...findingLine(input, finding)]),
      ...caveatLines(input, caveats, '  '),
    ];
  });
}

function releaseBlocks(session: Session, invocation: Invocation): Line[][] {
  const { input, report } = session;
  const { subject: name, flags } = invocation;
  const naming = releasesNaming(session, name);
  const silent =
    flags.container === undefined ? [] : session.releases.filter(({ id }) => !naming.some((each) => each.id === id));
  return printableReleases(session, invocation, [...naming, ...silent.map((each) => ({ ...each, values: [] }))]).map(
    (release) => [
      releaseHeading(input, release),
      ...release.values.flatMap((row) => accountLines(input, row)),
      ...(release.values.length === 0
        ? [[styled('yellow', `  Its values do not name ${name}. The chart may still set it.`)]]
        : []),
      ...releaseChain(input, report, release),
      ...lackLines(report, release),
    ],
  );
}

function restLines({ containers }: Session, shown: readonly Container[], name: string): Line[] {
  const listed = new Set(shown);
  const rest = containers.filter((container) => !listed.has(container));
  if (rest.length === 0) return [];
  const open = rest.filter((container) => caveatsAbout(container, name).length > 0).length;
  const where = open < rest.length ? open : open === 1 ? 'it' : 'each';
  const doubt = open > 0 ? `, as far as is known: in ${where}, something unknown may set it` : '';
  const noun = shown.length > 0 ? 'other container' : 'container';
  return [`It is not set in ${counted(rest.length, noun)}${doubt}. --container or --all says why.`];
}

/** The errors that belong to no container, and what may hide containers. */
function closingLines(session: Session, { subject: name, flags }: Invocation): Line[] {
  const { input, report, releases } = session;
  const isChosen = flags.container !== undefined;
  const errors = report.findings.filter(({ containers, severity }) => !containers && severity === 'error');
  const hiding = report.caveats.filter((caveat) => (isChosen ? !caveat.containers : hidesContainers(caveat)));
  const isAllShown = isChosen || releasesNaming(session, name).length === releases.length;
  return [
    ...errors.map((finding) => findingLine(input, finding)),
    ...caveatLines(input, untold(hiding, [...errors, ...releases.filter(({ source }) => !source)])),
    ...(isAllShown ? [] : unrenderedLines(input, releases)),
  ];
}

function answerOf(session: Session, invocation: Invocation): Iterable<Line> {
  const { containers, releases } = session;
  if (containers.length + releases.length === 0) return withoutContainers(session).lines;
  const name = invocation.subject;
  const shown = containersToShow(session, invocation);
  const blocks = [...containerBlocks(session, invocation, shown), ...releaseBlocks(session, invocation)];
  return paragraphs([
    ...(blocks.length > 0 ? blocks : [[`No container is known, and no release’s values name ${name}.`]]),
    restLines(session, shown, name),
    closingLines(session, invocation),
  ]);
}

function notSetLines(sessions: readonly Session[], name: string): Line[] {
  const isOpen = ({ containers }: Session): boolean => containers.some((each) => caveatsAbout(each, name).length > 0);
  return silentLines(sessions, (builds) => `It is not set in ${builds}`, isOpen);
}

function elsewhereLines(others: readonly Session[], name: string): Line[] {
  const having = others.filter((each) => isSetIn(each, name));
  if (having.length === 0) return notSetLines(others, name);
  return [
    [
      styled(
        'yellow',
        `${name} is set in ${counted(having.length, 'other build')}: ${namesOf(having)}. --all-builds shows where.`,
      ),
    ],
  ];
}

function buildsToShow(sessions: Sessions['asked'], { subject: name, flags }: Invocation): readonly Session[] {
  if (flags.all || flags.container !== undefined || !flags['all-builds']) return sessions;
  const concerned = sessions.filter(
    (each) => isSetIn(each, name) || each.containers.some((one) => isOffered(one, name)),
  );
  if (concerned.length > 0) return concerned;
  const telling = sessions.filter((each) => worthAsking(each, name).length > 0);
  return telling.length > 0 ? telling : [sessions.find(({ containers }) => containers.length > 0) ?? sessions[0]];
}

export async function run(invocation: Invocation): Promise<Outcome> {
  const { asked, isSeveral, others } = await openSessions(invocation);
  const [first] = asked;
  const name = invocation.subject;
  const isEmpty = asked.every(({ containers }) => containers.length === 0);
  const failed = isEmpty && asked.some((each) => withoutContainers(each).failed);
  if (!isSeveral) {
    const rest = isSetIn(first, name) ? undefined : others(name);
    const elsewhere = rest ? [...elsewhereLines(rest.searched, name), ...skippedLines(rest)] : [];
    return { lines: paragraphs([answerOf(first, invocation), elsewhere]), failed };
  }
  const shown = buildsToShow(asked, invocation);
  const rest = asked.filter((each) => !shown.includes(each));
  return { lines: paragraphs([byBuild(shown, (each) => answerOf(each, invocation)), notSetLines(rest, name)]), failed };
}
