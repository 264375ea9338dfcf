import type { Finding } from '../../engine/model/finding.ts';
import { counted } from '../../engine/model/prose.ts';
import { caveatsAmong } from '../../engine/query/caveats.ts';
import type { Container } from '../../engine/report.ts';
import { type ExportFormat, exportTable } from '../../scenario/export/index.ts';
import type { Invocation } from '../arguments.ts';
import { caveatLines, untold } from '../output/caveats.ts';
import { streamedJson } from '../output/json.ts';
import { findingLine } from '../output/pieces.ts';
import { tableLines } from '../output/table.ts';
import { escaped, type Line, type Outcome, tell } from '../output/terminal.ts';
import {
  findingsAbout,
  findingsById,
  onlyContainer,
  openSession,
  printable,
  type Session,
  withoutContainers,
  withPaths,
  withRows,
} from '../session.ts';

function* tables(session: Session, invocation: Invocation, findings: readonly Finding[]): Generator<Line> {
  const { input } = session;
  const isUnfolded = invocation.flags.all === true;
  const byId = findingsById(findings);
  const folded = (container: Container): Container => {
    const own = new Set(container.ownEnv.map(({ name }) => name));
    const links = new Set(
      byId.get(container.id)?.flatMap(({ variable }) => (variable && !own.has(variable) ? [variable] : [])),
    );
    const named = links.size > 0 ? container.env.filter(({ name }) => links.has(name)) : [];
    return withRows(container, [...container.ownEnv, ...named]);
  };
  const { containers } = printable(session, invocation, {
    containers: isUnfolded ? session.containers : session.containers.map(folded),
  });
  for (const [index, container] of containers.entries()) {
    if (index > 0) yield '';
    yield* tableLines(input, container, byId.get(container.id) ?? [], isUnfolded);
  }
  const listed = findings.filter(({ severity }) => isUnfolded || severity !== 'info');
  const told = [...listed, ...containers.flatMap(({ openSources }) => openSources)];
  const caveats = untold(caveatsAmong(session.report, session.containers), told);
  if (findings.length + caveats.length > 0) yield '';
  for (const finding of listed) yield findingLine(input, finding);
  yield* caveatLines(input, caveats);
  if (listed.length < findings.length) yield `${counted(findings.length - listed.length, 'note')}, which --all lists.`;
}

function exported(session: Session, { flags, format }: Invocation, findings: readonly Finding[]): Line[] {
  const options = { includeSecrets: flags['show-secrets'], ownOnly: flags['own-only'] };
  const text = exportTable(session.input.scenario, onlyContainer(session), format as ExportFormat, options);
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  if (errors > 0) tell(`The input has ${counted(errors, 'error')}, which whyenv check lists.`);
  // A file has to hold each value exactly; a terminal must not obey one.
  return [{ verbatim: process.stdout.isTTY ? text.replace(/[^\n]+/g, escaped) : text }];
}

export async function run(invocation: Invocation): Promise<Outcome> {
  const session = await openSession(invocation);
  const { input, report, containers } = session;
  const findings = findingsAbout(report, containers);
  const empty = containers.length === 0 ? withoutContainers(session) : undefined;
  if (invocation.format === 'table') return empty ?? { lines: tables(session, invocation, findings) };
  // Standard output may be sourced or saved as the file, so the reason goes to standard error.
  if (empty?.failed && invocation.format !== 'json') return { lines: [], errors: empty.lines, failed: true };
  if (invocation.format !== 'json') return { lines: exported(session, invocation, findings) };
  const shown = printable(session, invocation, {
    containers,
    findings,
    manifests: report.manifests,
    objects: report.objects,
  });
  return {
    lines: streamedJson(shown, (field) => (field === 'manifests' ? undefined : withPaths(input))),
    failed: empty?.failed,
  };
}
