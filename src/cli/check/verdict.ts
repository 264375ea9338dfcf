import { resolve } from 'node:path';
import type { Caveat } from '../../engine/model/caveat.ts';
import { isLiveFile } from '../../engine/model/live.ts';
import { type BuildFinding, byUrgency } from '../../engine/query/check-builds.ts';
import { findingsBetween } from '../../engine/query/diff/findings.ts';
import { findRenames } from '../../engine/query/diff/renames.ts';
import { noContainersFinding } from '../../engine/query/emptiness.ts';
import { idleFinding, type Silencer, silences } from '../../engine/query/silence.ts';
import type { Invocation } from '../arguments.ts';
import type { Inspection } from './inspect.ts';

/** What `check` reports, once comments, the config and the flags have had their say. */
export interface Verdict extends Pick<Inspection, 'containers' | 'builds' | 'files' | 'helmArgs'> {
  readonly findings: readonly BuildFinding[];
  readonly caveats: readonly Caveat[];
  /** By a comment, an ignored path or a rule that is off. */
  readonly silenced: readonly BuildFinding[];
  /** With `--since`, what the revision has too. */
  readonly old?: { readonly findings: readonly BuildFinding[]; readonly caveats: readonly Caveat[] };
}

type Sorted = Pick<Verdict, 'findings' | 'silenced'>;

function sortOut(inspection: Inspection, { flags, config, isIgnored }: Invocation, more: BuildFinding[] = []): Sorted {
  const { silencers, failed } = inspection;
  const used = new Set<Silencer>();
  const isCommented = (finding: BuildFinding): boolean => {
    const comments = silencers.filter((silencer) => silences(silencer, finding));
    for (const comment of comments) used.add(comment);
    return comments.length > 0;
  };
  // A fault in an ignored base still breaks the overlay that uses it.
  const isInIgnored = ({ file, severity, builds = [] }: BuildFinding): boolean =>
    file !== undefined &&
    !isLiveFile(file) &&
    isIgnored?.(resolve(file)) === true &&
    !(severity === 'error' && builds.some((id) => failed.includes(id)));
  const [findings, silenced]: [BuildFinding[], BuildFinding[]] = [[], []];
  const place = (finding: BuildFinding): void => {
    const level = flags.ignore?.includes(finding.rule) ? 'off' : (config?.rules.get(finding.rule) ?? finding.severity);
    if (isCommented(finding) || level === 'off' || isInIgnored(finding)) silenced.push(finding);
    else findings.push({ ...finding, severity: level });
  };
  for (const finding of [...inspection.findings, ...more]) place(finding);
  for (const silencer of silencers) if (!used.has(silencer)) place(idleFinding(silencer));
  return { findings: findings.sort(byUrgency), silenced };
}

/** `earlier` is the same input in the revision of `--since`. */
export function verdictOn(inspection: Inspection, invocation: Invocation, earlier?: Inspection): Verdict {
  const { containers, builds, files, helmArgs, failed } = inspection;
  const isSaid =
    failed.length > 0 ||
    inspection.findings.some(({ rule, severity }) => rule === 'no-containers' || severity === 'error');
  const isError = invocation.flags['fail-on-empty'] === true;
  const nothing = noContainersFinding('The input', inspection.caveats.length === 0, isError);
  const sorted = sortOut(inspection, invocation, containers === 0 && !isSaid ? [nothing] : []);

  const renames = earlier && findRenames(earlier.files, files);
  const before = earlier && { findings: sortOut(earlier, invocation).findings, failed: false };
  const added =
    renames && findingsBetween({ before, after: { findings: sorted.findings, failed: false } }, renames).new;
  const findings: readonly BuildFinding[] = added ?? sorted.findings;
  const keyOf = ({ file, line, message }: Caveat): string => `${file}:${line}\n${message}`;
  const fresh = new Set(findings.map(keyOf));
  const known = new Set(earlier?.caveats.map(({ message }) => message));
  const unsaid = failed.filter(
    (id) => !findings.some((finding) => finding.severity === 'error' && finding.builds?.includes(id)),
  );
  const caveats = [
    ...unsaid.map((id) => ({ message: `The build ${id} fails, so its containers are not checked.` })),
    ...inspection.caveats,
  ];
  const old = earlier && {
    findings: sorted.findings.filter((finding) => !fresh.has(keyOf(finding))),
    caveats: caveats.filter(({ message }) => known.has(message)),
  };
  return { containers, builds, files, helmArgs, findings, caveats, silenced: sorted.silenced, old };
}
