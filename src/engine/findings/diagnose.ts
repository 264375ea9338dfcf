import type { Run } from '../kubelet/run.ts';
import type { WordAt } from '../kubelet/run-container.ts';
import type { Finding } from '../model/finding.ts';

export function diagnose(_run: Run, _words: readonly WordAt[]): Finding[] {
  return [];
}
