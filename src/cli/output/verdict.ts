import type { Finding, Severity } from '../../engine/model/finding.ts';
import { counted, listed } from '../../engine/model/prose.ts';
import type { BuildFinding } from '../../engine/query/check-builds.ts';
import type { Invocation } from '../arguments.ts';
import { SEVERITIES } from '../check/rules.ts';
import type { Verdict } from '../check/verdict.ts';
import { annotationOf } from './annotations.ts';
import { caveatLines, untold } from './caveats.ts';
import { findingLine, type Places } from './pieces.ts';
import { type Line, styled } from './terminal.ts';

const NOUNS: Readonly<Record<Severity, string>> = { error: 'error', warning: 'warning', info: 'note' };
/** More notes or caveats than this are counted, so that they bury no warning. */
const MOST_LISTED = 5;
const NEVER_COUNTED = new Set(['empty-file', 'no-containers']);

function summaryOf({ findings, caveats, containers, builds, silenced, old }: Verdict): string {
  const kind = old ? 'new ' : '';
  const counts = SEVERITIES.flatMap((severity) => {
    const { length } = findings.filter((finding) => finding.severity === severity);
    return length > 0 ? [counted(length, kind + NOUNS[severity])] : [];
  });
  const noun = builds.every(({ builder }) => builder === 'kustomize') ? 'kustomize roots' : 'builds';
  const checked = `Checked ${counted(containers, 'container')}${builds.length > 1 ? ` of ${builds.length} ${noun}` : ''}`;
  const found = counts.join(', ') || (caveats.length === 0 && `no ${kind}findings`);
  const leftOut = [
    ...(old?.findings.length ? [counted(old.findings.length, 'earlier finding')] : []),
    ...(silenced.length > 0 ? [counted(silenced.length, 'silenced finding')] : []),
  ];
  return [
    found ? `${checked}: ${found}.` : `${checked}.`,
    ...(leftOut.length > 0 ? [`Left out: ${listed(leftOut)}.`] : []),
    ...(caveats.length > 0 ? [`Not all could be checked: ${counted(caveats.length, 'caveat')}.`] : []),
  ].join(' ');
}

function countByRule(notes: readonly Finding[]): Line {
  const counts = new Map<string, number>();
  for (const { rule } of notes) counts.set(rule, (counts.get(rule) ?? 0) + 1);
  const parts = [...counts].sort(([, a], [, b]) => b - a).map(([rule, count]) => `${count} ${rule}`);
  return [styled('dim', `Notes, which --all lists: ${parts.join(', ')}.`)];
}

/** What `check` prints as text or, with the format `github`, for GitHub Actions. */
export function verdictLines(verdict: Verdict, { flags, format, config }: Invocation): Line[] {
  const { findings, caveats, silenced, old, helmArgs } = verdict;
  const places: Places = { pathOf: (file) => file, scenario: { files: {}, settings: { helmArgs } } };
  const notes = findings.filter(({ severity, rule }) => severity === 'info' && !NEVER_COUNTED.has(rule));
  const counting = new Set(flags.all || flags['fail-on'] === 'info' || notes.length <= MOST_LISTED ? [] : notes);
  const lineOf = (finding: BuildFinding): Line => {
    if (format === 'github') return annotationOf(places, finding);
    const named = finding.builds?.filter((id) => config?.builds.some(({ name }) => name === id)) ?? [];
    return [...findingLine(places, finding), named.length > 0 ? styled('dim', ` (in ${listed(named)})`) : ''];
  };
  const known = new Set(old?.caveats);
  const fresh = untold(
    caveats.filter((caveat) => !known.has(caveat)),
    [...findings, ...silenced],
  );
  return [
    ...findings.filter((finding) => !counting.has(finding)).map(lineOf),
    ...(counting.size > 0 ? [countByRule(notes)] : []),
    // A caveat begins with a file's name, which must not be taken for a workflow command.
    ...caveatLines(places, fresh, format === 'github' ? '- ' : '', flags.all ? fresh.length : MOST_LISTED),
    summaryOf(verdict),
  ];
}
