import type { Finding } from '../model/finding.ts';
import type { Container, KustomizeSummary } from '../report.ts';
import type { Build } from './build.ts';

export function summarizeBuild(
  build: Build,
  _containers: readonly Container[],
): { summary: KustomizeSummary; findings: readonly Finding[] } {
  return { summary: { ...build.summary, references: [] }, findings: build.envNotes.map(({ finding }) => finding) };
}
