import { hidesContainers } from '../../engine/model/caveat.ts';
import { counted } from '../../engine/model/prose.ts';
import { caveatsAbout } from '../../engine/query/caveats.ts';
import { findingsAboutVariable } from '../../engine/query/findings-about.ts';
import { whyNot } from '../../engine/query/why-not.ts';
import type { Container } from '../../engine/report.ts';
import type { Invocation } from '../arguments.ts';
import { accountLines, whyNotLines } from '../output/account.ts';
import { caveatLines, untold } from '../output/caveats.ts';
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
  const general = report.findings.filter(({ containers: ids }) => !ids);
  const fileErrors = general.filter(({ severity }) => severity === 'error');
  const lines = shown.flatMap((container, index): Line[] => {
    const row = rows.get(container.id);
    const own = byId.get(container.id) ?? [];
    const answer = row ? undefined : whyNot(report, container, name);
    const about = findingsAboutVariable({ findings: [...own, ...general] }, container, name).filter(
      (finding) => !fileErrors.includes(finding) && !answer?.hints.some(({ text }) => text.startsWith(finding.summary)),
    );
    const findings = [...new Set([...own.filter(({ severity }) => severity === 'error'), ...about])];
    const told = [...findings, ...(answer?.hints ?? container.openSources)];
    const caveats = untold(caveatsAbout(container, name), told).filter((caveat) => !hidesContainers(caveat));
    return [
      ...(index > 0 ? [''] : []),
      heading(input, container),
      ...(row ? accountLines(input, row) : []),
      ...(answer ? whyNotLines(input, answer) : []),
      ...findings.map((finding) => ['  ', ...findingLine(input, finding)]),
      ...caveatLines(input, caveats, '  '),
    ];
  });
  const listed = new Set(shown);
  const rest = containers.filter((container) => !listed.has(container));
  const open = rest.filter((container) => caveatsAbout(container, name).length > 0).length;
  const doubt =
    open > 0
      ? `, as far as is known: in ${open === rest.length ? (open === 1 ? 'it' : 'each') : open}, something unknown may set it`
      : '';
  if (rest.length > 0)
    lines.push(
      '',
      `It is not set in ${counted(rest.length, 'other container')}${doubt}. --container or --all says why.`,
    );
  const hiding = report.caveats.filter((caveat) =>
    flags.container === undefined ? hidesContainers(caveat) : !caveat.containers,
  );
  const closing = [
    ...fileErrors.map((finding) => findingLine(input, finding)),
    ...caveatLines(input, untold(hiding, fileErrors)),
  ];
  return { lines: [...lines, ...(closing.length > 0 ? ['', ...closing] : [])] };
}
