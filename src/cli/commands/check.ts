import { type Finding, listRules, type Severity } from '../../engine/model/finding.ts';
import { byText, counted } from '../../engine/model/prose.ts';
import type { Report } from '../../engine/report.ts';
import { resolve } from '../../engine/resolve.ts';
import { type Invocation, suggestion } from '../arguments.ts';
import { type Input, readInput } from '../input/index.ts';
import { json } from '../output/json.ts';
import { findingLine } from '../output/pieces.ts';
import { toSarif } from '../output/sarif.ts';
import type { Line, Outcome } from '../output/terminal.ts';
import { tellUnread } from '../session.ts';
import { UsageError } from '../usage.ts';

const SEVERITIES: readonly Severity[] = ['error', 'warning', 'info'];
const NOUNS: Readonly<Record<Severity, string>> = { error: 'error', warning: 'warning', info: 'note' };

interface Checked {
  readonly findings: readonly Finding[];
  readonly containers: number;
  readonly builds: readonly Report['kustomize'][];
}

/** To the engine, a file that a kustomization names may only be left out of a paste. On disk it was looked for. */
function asOnDisk(finding: Finding): Finding {
  if (finding.rule !== 'kustomize-needs-file') return finding;
  const remedy = 'whyenv looked for it and found nothing to read, so kustomize build fails.';
  return { ...finding, severity: 'error', remedy, message: `${finding.summary} ${remedy}` };
}

/** Resolves each kustomize root that was named or, where none was, each that the files hold. */
function checkEveryRoot({ scenario, roots, isFromDisk }: Input): Checked {
  const first = resolve(scenario);
  const all = scenario.settings?.kustomizeRoot === undefined ? (first.kustomize?.roots ?? []) : roots;
  const findings = new Map<string, Finding>();
  const builds: Report['kustomize'][] = [];
  let containers = 0;
  for (const kustomizeRoot of all.length > 1 ? all : [undefined]) {
    const report =
      kustomizeRoot === undefined ? first : resolve({ ...scenario, settings: { ...scenario.settings, kustomizeRoot } });
    builds.push(report.kustomize);
    containers += report.containers.length;
    for (const finding of isFromDisk ? report.findings.map(asOnDisk) : report.findings) {
      // Overlays share their base, and its faults with it.
      const key = JSON.stringify([finding.file, finding.line, finding.column, finding.rule, finding.message]);
      const ids = findings.get(key)?.containers;
      findings.set(
        key,
        ids ? { ...finding, containers: [...new Set([...ids, ...(finding.containers ?? [])])] } : finding,
      );
    }
  }
  const sorted = [...findings.values()].sort(
    (a, b) =>
      SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
      byText(a.file ?? '', b.file ?? '') ||
      (a.line ?? 0) - (b.line ?? 0),
  );
  return { findings: sorted, containers, builds };
}

function summaryOf({ findings, containers, builds }: Checked): string {
  const counts = SEVERITIES.flatMap((severity) => {
    const { length } = findings.filter((finding) => finding.severity === severity);
    return length > 0 ? [counted(length, NOUNS[severity])] : [];
  });
  const roots = builds.length > 1 ? ` of ${builds.length} kustomize roots` : '';
  return `Checked ${counted(containers, 'container')}${roots}: ${counts.join(', ') || 'no findings'}.`;
}

function linesOf(input: Input, checked: Checked, format: string | undefined): Line[] {
  const { findings } = checked;
  if (format === 'sarif') return [json(toSarif(input, findings))];
  if (format !== 'json') return [...findings.map((finding) => findingLine(input, finding)), summaryOf(checked)];
  // The text of a fix may be a secret's.
  return [
    json({
      findings: findings.map(({ fixes, ...finding }) => ({
        ...finding,
        file: finding.file && input.pathOf(finding.file),
      })),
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
  const checked = checkEveryRoot(input);
  tellUnread(invocation, input, checked.builds);
  const findings = checked.findings.filter(({ rule }) => !ignore.includes(rule));
  return {
    lines: linesOf(input, { ...checked, findings }, invocation.format),
    failed: findings.some(({ severity }) => SEVERITIES.indexOf(severity) <= threshold),
  };
}
