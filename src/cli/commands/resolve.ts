import { counted } from '../../engine/model/prose.ts';
import { caveatsAmong } from '../../engine/query/caveats.ts';
import type { Container } from '../../engine/report.ts';
import { type ExportFormat, exportTable } from '../../scenario/export/index.ts';
import type { Invocation } from '../arguments.ts';
import { byBuild, namesOf } from '../output/builds.ts';
import { caveatLines, untold } from '../output/caveats.ts';
import { findingLine } from '../output/pieces.ts';
import {
  findingsAbout,
  findingsById,
  isNews,
  printableContainer,
  printableReleases,
  withoutContainers,
  withRows,
} from '../output/printable.ts';
import { releaseLines } from '../output/releases.ts';
import { reportsJson } from '../output/report-json.ts';
import { tableLines } from '../output/table.ts';
import { escaped, type Line, type Outcome, tell } from '../output/terminal.ts';
import { onlyContainer, openSessions, type Session } from '../session.ts';
import { UsageError } from '../usage.ts';

function* tables(session: Session, invocation: Invocation): Generator<Line> {
  const { input, report } = session;
  const findings = findingsAbout(report, session.containers).filter(isNews);
  const isUnfolded = invocation.flags.all === true;
  const byId = findingsById(findings);
  const folded = (container: Container): Container => {
    const links = new Set(byId.get(container.id)?.flatMap(({ variable }) => variable ?? []));
    if (links.size > 0) for (const { name } of container.ownEnv) links.delete(name);
    const named = links.size > 0 ? container.env.filter(({ name }) => links.has(name)) : [];
    return withRows(container, [...container.ownEnv, ...named]);
  };
  const { containers } = session;
  for (const [index, container] of containers.entries()) {
    if (index > 0) yield '';
    const shown = printableContainer(session, invocation, isUnfolded ? container : folded(container));
    yield* tableLines(input, shown, byId.get(container.id) ?? [], isUnfolded);
  }
  const releases = printableReleases(session, invocation);
  for (const [index, release] of releases.entries()) {
    if (index + containers.length > 0) yield '';
    yield* releaseLines(input, report, release);
  }
  const listed = findings.filter(({ severity }) => isUnfolded || severity !== 'info');
  const told = [
    ...listed,
    ...containers.flatMap(({ openSources }) => openSources),
    ...releases.filter(({ source }) => !source),
  ];
  const caveats = untold(caveatsAmong(session.report, session.containers), told);
  if (findings.length + caveats.length > 0) yield '';
  for (const finding of listed) yield findingLine(input, finding);
  yield* caveatLines(input, caveats);
  if (listed.length < findings.length) yield `${counted(findings.length - listed.length, 'note')}, which --all lists.`;
}

function exported(session: Session, { flags, format }: Invocation): Line[] {
  const findings = findingsAbout(session.report, session.containers);
  const options = { includeSecrets: flags['show-secrets'], ownOnly: flags['own-only'] };
  const text = exportTable(session.input.scenario, onlyContainer(session), format as ExportFormat, options);
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  if (errors > 0) tell(`The input has ${counted(errors, 'error')}, which whyenv check lists.`);
  // A file has to hold each value exactly; a terminal must not obey one.
  return [{ verbatim: process.stdout.isTTY ? text.replace(/[^\n]+/g, escaped) : text }];
}

export async function run(invocation: Invocation): Promise<Outcome> {
  const { format } = invocation;
  const { asked, isSeveral } = await openSessions(invocation);
  const [first, second] = asked;
  const isEmpty = asked.every(({ containers }) => containers.length === 0);
  const failed = isEmpty
    ? asked.some((each) => withoutContainers(each).failed)
    : asked.some(({ report }) => report.failed);
  if (format === 'json' || format === 'compact') return { lines: reportsJson(asked, invocation, isSeveral), failed };
  if (format === 'table') {
    const linesOf = (session: Session): Iterable<Line> =>
      session.containers.length + session.releases.length > 0
        ? tables(session, invocation)
        : withoutContainers(session).lines;
    return { lines: isSeveral ? byBuild(asked, linesOf) : linesOf(first), failed };
  }
  if (second)
    throw new UsageError(`--format ${format} is for one container of one build. Name one of ${namesOf(asked)}.`);
  // Standard output may be sourced or saved as the file, so the reason goes to standard error.
  if (failed) return { lines: [], errors: withoutContainers(first).lines, failed };
  return { lines: exported(first, invocation) };
}
