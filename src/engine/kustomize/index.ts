import type { Finding } from '../model/finding.ts';
import type { Manifest } from '../model/manifest.ts';
import type { Container, KustomizeSummary } from '../report.ts';
import type { CheckedSettings, Files } from '../scenario.ts';

export interface Build {
  readonly manifests: readonly Manifest[];
  readonly findings: readonly Finding[];
  readonly looseFiles: readonly string[];
  readonly summary: KustomizeSummary;
}

export function buildKustomize(_files: Files, _settings: CheckedSettings): Build | undefined {
  return undefined;
}

export function summarizeBuild(
  build: Build,
  _containers: readonly Container[],
): { summary: KustomizeSummary; findings: readonly Finding[] } {
  return { summary: build.summary, findings: [] };
}
