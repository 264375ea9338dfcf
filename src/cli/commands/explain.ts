import { counted } from '../../engine/model/prose.ts';
import { whyNot } from '../../engine/query/why-not.ts';
import type { Container } from '../../engine/report.ts';
import type { Invocation } from '../arguments.ts';
import { accountLines, whyNotLines } from '../output/account.ts';
import { findingLine, heading } from '../output/pieces.ts';
import type { Line, Outcome } from '../output/terminal.ts';
import { findingsById, openSession, printable, type Session, withoutContainers, withRows } from '../session.ts';

/** Why-not is asked of at most this many containers, unless the user asks for all. */
const MOST_ASKED = 20;

/** Of many containers that lack a name, those of which there is more to say than that others have it. */
function worthAsking({ report }: Session, containers: readonly Container[], name: string): Container[] {
  const asked = containers.slice(0, MOST_ASKED);
  const telling = asked.filter((container) =>
    whyNot(report, container, name).hints.some(({ kind }) => kind !== 'image' && kind !== 'other-container'),
  );
  return telling.length > 0 ? telling : asked.slice(0, 1);
}

export async function run(invocation: Invocation): Promise<Outcome> {
  const session = await openSession(invocation);
  const { input, report, containers } = session;
  const { subject: name, flags } = invocation;
  if (containers.length === 0) return withoutContainers(session);

  const isNamed = (row: { name: string }): boolean => row.name === name;
  const having = containers.flatMap((container) => {
    const row = container.ownEnv.find(isNamed) ?? container.env.find(isNamed);
    return row ? [withRows(container, [row])] : [];
  });
  const rows = new Map(
    printable(session, invocation, { containers: having }).containers.map(({ id, env }) => [id, env[0]]),
  );
  const concerned = containers.filter(({ id, unset }) => rows.has(id) || unset.some(isNamed));
  const isEvery = flags.all || flags.container !== undefined;
  const shown = isEvery ? containers : concerned.length > 0 ? concerned : worthAsking(session, containers, name);

  const byId = findingsById(report.findings);
  const lines = shown.flatMap((container, index): Line[] => {
    const row = rows.get(container.id);
    const findings = (byId.get(container.id) ?? []).filter(
      ({ variable, severity }) => (row && variable === name) || severity === 'error',
    );
    return [
      ...(index > 0 ? [''] : []),
      heading(input, container),
      ...(row ? accountLines(input, row) : whyNotLines(input, whyNot(report, container, name))),
      ...findings.map((finding) => ['  ', ...findingLine(input, finding)]),
    ];
  });
  const rest = containers.length - shown.length;
  if (rest > 0) lines.push('', `It is not set in ${counted(rest, 'other container')}. --container or --all says why.`);
  const fileErrors = report.findings.filter(({ severity, containers: ids }) => severity === 'error' && !ids);
  return {
    lines: [
      ...lines,
      ...(fileErrors.length > 0 ? [''] : []),
      ...fileErrors.map((finding) => findingLine(input, finding)),
    ],
  };
}
