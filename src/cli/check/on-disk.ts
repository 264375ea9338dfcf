import type { Finding } from '../../engine/model/finding.ts';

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
