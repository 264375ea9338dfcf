import { type Finding, listRules, type Severity } from '../../engine/model/finding.ts';
import { counted } from '../../engine/model/prose.ts';
import { byUrgency, type Checked, checkBuilds } from '../../engine/query/check-builds.ts';
import { defaultEngine } from '../../engine/resolve.ts';
import { type Invocation, suggestion } from '../arguments.ts';
import { chosenBuilds } from '../input/choices.ts';
import { type Input, readInput } from '../input/index.ts';
import { caveatLines, untold } from '../output/caveats.ts';
import { json } from '../output/json.ts';
import { findingLine } from '../output/pieces.ts';
import { toSarif } from '../output/sarif.ts';
import type { Line, Outcome } from '../output/terminal.ts';
import { tellUnread } from '../session.ts';
import { UsageError } from '../usage.ts';

const SEVERITIES: readonly Severity[] = ['error', 'warning', 'info'];
const NOUNS: Readonly<Record<Severity, string>> = { error: 'error', warning: 'warning', info: 'note' };

/** The other commands read past a prompt or a fence. kubectl does not. */
const asApplied = (finding: Finding): Finding =>
  finding.rule === 'text-set-aside' ? { ...finding, severity: 'error' } : finding;

/** To the engine, a file that a kustomization names may only be left out of a paste. On disk it was looked for. */
function asOnDisk(finding: Finding): Finding {
  if (finding.rule !== 'kustomize-needs-file') return finding;
  const remedy = 'whyenv looked for it and found nothing to read, so kustomize build fails.';
  return { ...finding, severity: 'error', remedy, message: `${finding.summary} ${remedy}` };
}

/** Checks each build that was named or, where none was, each that the files hold. */
function checkInput(input: Input): Checked {
  const { scenario, isFromDisk } = input;
  const builds = chosenBuilds(input);
  const checked = checkBuilds(defaultEngine.resolveAll(scenario, builds.length > 0 ? builds : undefined));
  const findings = checked.findings.map(asApplied).map((finding) => (isFromDisk ? asOnDisk(finding) : finding));
  return { ...checked, findings: findings.sort(byUrgency) };
}

function summaryOf({ findings, caveats, containers, builds }: Checked): string {
  const counts = SEVERITIES.flatMap((severity) => {
    const { length } = findings.filter((finding) => finding.severity === severity);
    return length > 0 ? [counted(length, NOUNS[severity])] : [];
  });
  const noun = builds.every(({ builder }) => builder === 'kustomize') ? 'kustomize roots' : 'builds';
  const roots = builds.length > 1 ? ` of ${builds.length} ${noun}` : '';
  const checked = `Checked ${counted(containers, 'container')}${roots}`;
  if (caveats.length === 0) return `${checked}: ${counts.join(', ') || 'no findings'}.`;
  const lack = `Not all could be checked: ${counted(caveats.length, 'caveat')}.`;
  return counts.length > 0 ? `${checked}: ${counts.join(', ')}. ${lack}` : `${checked}. ${lack}`;
}

function linesOf(input: Input, checked: Checked, format: string | undefined): Line[] {
  const { findings, caveats } = checked;
  if (format === 'sarif') return [json(toSarif(input, findings, caveats))];
  if (format !== 'json') {
    const lines = findings.map((finding) => findingLine(input, finding));
    return [...lines, ...caveatLines(input, untold(caveats, findings)), summaryOf(checked)];
  }
  // The text of a fix may be a secret's.
  return [
    json({
      findings: findings.map(({ fixes, ...finding }) => ({
        ...finding,
        file: finding.file && input.pathOf(finding.file),
      })),
      caveats: caveats.map((caveat) => ({ ...caveat, file: caveat.file && input.pathOf(caveat.file) })),
    }),
  ];
}

export async function run(invocation: Invocation): Promise<Outcome> {
  const { ignore = [], 'fail-on': failOn = 'error' } = invocation.flags;
  const threshold = SEVERITIES.indexOf(failOn as Severity);
  if (threshold < 0) throw new UsageError(`--fail-on must be one of ${SEVERITIES.join(', ')}.`);
  const rules = listRules().map(({ name }) => name);
  const stray = ignore.find((rule) => !rules.includes(rule));
  if (stray !== undefined) throw new UsageError(`There is no rule ${stray}.${suggestion(stray, rules)}`);

  const input = await readInput(invocation);
  const checked = checkInput(input);
  tellUnread(
    invocation,
    input,
    checked.builds.map(({ kustomize }) => kustomize),
  );
  const findings = checked.findings.filter(({ rule }) => !ignore.includes(rule));
  return {
    lines: linesOf(input, { ...checked, findings }, invocation.format),
    failed: findings.some(({ severity }) => SEVERITIES.indexOf(severity) <= threshold),
  };
}
