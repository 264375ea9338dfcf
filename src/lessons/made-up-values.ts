import { HELM_ARGS } from '../engine/model/helm-summary.ts';
import { BUILD_ENV } from '../engine/model/secrecy.ts';
import type { Scenario } from '../engine/scenario.ts';
import { findSecrets } from '../scenario/redact.ts';
import { applyTwist, LESSONS } from './index.ts';

/** By the `file` of a range. */
const linesOf = ({ files, settings }: Scenario): Map<string, readonly string[]> =>
  new Map([
    ...Object.entries(files).map(([file, text]) => [file, text.split('\n').map((line) => line.trim())] as const),
    [HELM_ARGS, settings?.helmArgs ?? []],
    [BUILD_ENV, Object.entries(settings?.buildEnv ?? {}).map(String)],
  ]);

const lessonScenarios = (): Scenario[] =>
  LESSONS.flatMap((each) => [each.scenario, applyTwist(each.scenario, each.twist) ?? each.scenario]);

/**
 * For a scenario that began as one of `written`, the secrets that still stand as it has them, as redaction's `keep` takes
 * them. They are made up, and the lesson needs them. What the reader typed is not among them.
 */
export function madeUpValues(scenario: Scenario, written: readonly Scenario[] = lessonScenarios()): string[] {
  const known = new Set(written.flatMap((each) => [...linesOf(each).values()].flat()));
  const lines = linesOf(scenario);
  return findSecrets(scenario)
    .filter(({ file, line, endLine }) =>
      lines
        .get(file)
        ?.slice(line - 1, endLine)
        .every((text) => known.has(text)),
    )
    .map(({ file, line, column }) => `${file}:${line}:${column}`);
}
