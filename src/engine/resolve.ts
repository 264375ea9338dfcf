import { buildKustomize, summarizeBuild } from './builders/kustomize/index.ts';
import { resolveWith } from './pipeline/run-stages.ts';
import type { Report } from './report.ts';
import type { Scenario } from './scenario.ts';

/** Works out every container's environment. It is pure, and bad input gives findings, not exceptions. */
export function resolve(scenario: Scenario): Report {
  return resolveWith(scenario, { buildKustomize, summarizeBuild });
}
