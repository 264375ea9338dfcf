import { misapplied } from '../../api-server/patch-duplicates.ts';
import type { Finding } from '../../model/finding.ts';
import type { Container, Report } from '../../report.ts';
import { withoutHash } from '../compare/unknowns.ts';
import type { Both } from './builds.ts';

/** The same for a finding whose lines have moved, whose file is renamed or whose object has a new hash. */
function keyOf({ rule, variable, file = '', summary }: Finding, renames: ReadonlyMap<string, string>): string {
  const text = withoutHash(summary).replace(/(?<!\S)\S+:\d+\b|\blines? \d+/g, '');
  return [rule, variable, renames.get(file) ?? file, text].join('\n');
}

function onlyIn(
  findings: readonly Finding[],
  others: readonly Finding[],
  renames: ReadonlyMap<string, string>,
): Finding[] {
  const counts = new Map<string, number>();
  for (const other of others) counts.set(keyOf(other, renames), (counts.get(keyOf(other, renames)) ?? 0) + 1);
  return findings.flatMap(({ fixes: _, ...finding }) => {
    const key = keyOf(finding, renames);
    const left = counts.get(key) ?? 0;
    counts.set(key, left - 1);
    return left > 0 ? [] : [finding];
  });
}

/** Mending a duplicate in `env` changes nothing in the files, and takes the variable out of the live object. */
function lostByPatch({ rule, variable, containers = [] }: Finding, after: readonly Container[]): Finding[] {
  if (rule !== 'duplicate-env') return [];
  const container = after.find(({ id }) => containers.includes(id));
  const winner = container?.ownEnv.find(({ name }) => name === variable)?.winner;
  if (winner?.layer !== 'env') return [];
  return [
    misapplied({
      at: winner.via,
      summary: `This edit takes out a duplicate of ${variable}. Over the earlier revision, a client-side apply removes all of its entries.`,
      remedy: 'Apply twice, and check the live object.',
      variable,
      containers,
    }),
  ];
}

/** The findings that only one of two reports has. A build that fails hides its findings, and mends none. */
export function findingsBetween(
  { before, after }: Partial<Both<Pick<Report, 'findings' | 'failed'> & Partial<Pick<Report, 'containers'>>>>,
  renames: ReadonlyMap<string, string>,
): { new: Finding[]; mended: Finding[] } {
  const [was, is] = [before?.findings ?? [], after?.findings ?? []];
  const mended = after?.failed ? [] : onlyIn(was, is, renames);
  const lost = mended.flatMap((finding) => lostByPatch(finding, after?.containers ?? []));
  return { new: [...onlyIn(is, was, renames), ...lost], mended };
}
