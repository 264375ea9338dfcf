import type { Report, Row } from '../../engine/report.ts';
import { maskRow } from '../../scenario/mask.ts';
import type { Invocation } from '../arguments.ts';
import type { Session } from '../session.ts';
import { streamedJson } from './json.ts';
import { findingsAbout, printable, withPaths, withRows } from './printable.ts';
import type { Verbatim } from './terminal.ts';

/** A report whose containers have no `env`, but the position of their Service links in a list of its own. */
function compacted({ containers }: Session, shown: Report, isMasked: boolean): object {
  const positions = new Map<readonly Row[] | undefined, number>();
  for (const { linkRows } of containers) if (!positions.has(linkRows)) positions.set(linkRows, positions.size);
  return {
    ...shown,
    containers: shown.containers.map((container, index) => ({
      ...container,
      env: undefined,
      serviceLinks: positions.get(containers[index]?.linkRows),
    })),
    serviceLinks: Array.from(positions.keys(), (rows = []) => (isMasked ? rows.map(maskRow) : rows)),
  };
}

/** The library's report, for the chosen containers. */
function reportJson(session: Session, invocation: Invocation): Iterable<Verbatim> {
  const { input, report, containers } = session;
  const { manifests, objects, helm, gitops } = report;
  const isCompact = invocation.format === 'compact';
  const shown = printable(session, invocation, {
    containers: isCompact ? containers.map((container) => withRows(container, [])) : containers,
    findings: findingsAbout(report, containers),
    manifests,
    objects,
    helm,
    gitops,
  });
  const replacer = withPaths(input);
  return streamedJson(
    isCompact ? compacted(session, shown, !invocation.flags['show-secrets']) : shown,
    (field) => (field === 'manifests' ? undefined : replacer),
    isCompact,
  );
}

/** One report or, where several builds were asked for, `{ "reports": […] }`. */
export function* reportsJson(
  sessions: readonly Session[],
  invocation: Invocation,
  isSeveral: boolean,
): Generator<Verbatim> {
  if (isSeveral) yield { verbatim: '{"reports": [\n' };
  for (const [index, session] of sessions.entries()) {
    if (index > 0) yield { verbatim: ',\n' };
    yield* reportJson(session, invocation);
  }
  if (isSeveral) yield { verbatim: ']}\n' };
}
