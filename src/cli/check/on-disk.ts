import { dirname, relative, resolve, sep } from 'node:path';
import type { Finding } from '../../engine/model/finding.ts';
import type { Invocation } from '../arguments.ts';
import { isInside } from '../input/paths.ts';

/**
 * To the engine, a file that a kustomization names may only be left out of a paste. On disk it was looked for.
 * A remote chart or base, in turn, is no fault of a repository, and its caveat stays.
 */
export function asOnDisk(finding: Finding): Finding {
  if (finding.rule === 'kustomize-partial') return { ...finding, severity: 'info' };
  if (finding.rule !== 'kustomize-needs-file') return finding;
  const remedy = 'whyenv looked for it and found nothing to read, so kustomize build fails.';
  return { ...finding, severity: 'error', remedy, message: `${finding.summary} ${remedy}` };
}

/**
 * A healthy repository holds charts whose dependencies are fetched at deployment, and templates of other programs.
 * Where a search came upon one, and nobody asked for it, it is a note with its caveat. `file` is as the shell knows it.
 */
export function asFound(finding: Finding, { paths, flags }: Invocation): Finding {
  const { rule, file, summary } = finding;
  if (file === undefined || (rule !== 'helm-missing-dependency' && rule !== 'unrendered-template')) return finding;
  const folder = dirname(resolve(file));
  const given = paths.map((path) => resolve(path));
  const top = given.findLast((path) => isInside(path, folder));
  if (top === undefined || given.includes(folder) || given.includes(resolve(file))) return finding;
  const isExpected =
    rule === 'unrendered-template'
      ? relative(top, folder).split(sep).includes('templates')
      : !flags.pull && / from \S+, which /.test(summary);
  return isExpected ? { ...finding, severity: 'info' } : finding;
}
