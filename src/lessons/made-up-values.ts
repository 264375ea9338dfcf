import type { Scenario } from '../engine/scenario.ts';
import type { Redaction } from '../scenario/redact.ts';
import { applyTwist, LESSONS } from './index.ts';

const linesOf = ({ files }: Scenario): string[] => Object.values(files).flatMap((text) => text.split('\n'));

/**
 * Puts back what redaction took from a scenario that began as a lesson, wherever it is still as a lesson has it. Those
 * values are made up, and the lesson needs them. What the reader typed stays hidden.
 */
export function keepMadeUpValues(original: Scenario, redaction: Redaction): Redaction {
  const written = LESSONS.flatMap(({ scenario, twist }) => [scenario, applyTwist(scenario, twist) ?? scenario]);
  const knownLines = new Set(written.flatMap(linesOf).map((line) => line.trim()));
  const knownShell = new Set(written.flatMap(({ settings }) => Object.entries(settings?.buildEnv ?? {}).map(String)));

  const before = new Map(Object.entries(original.files).map(([file, text]) => [file, text.split('\n')]));
  const madeUp = (file: string, index: number): string | undefined => {
    const line = before.get(file)?.[index];
    return line !== undefined && knownLines.has(line.trim()) ? line : undefined;
  };
  const files = Object.entries(redaction.scenario.files).map(([file, text]) => {
    const lines = text.split('\n');
    const isInStep = lines.length === before.get(file)?.length;
    return [file, isInStep ? lines.map((line, index) => madeUp(file, index) ?? line).join('\n') : text];
  });
  const lines = redaction.lines.filter(({ file, line }) => madeUp(file, line - 1) === undefined);

  const { redacted, settings, ...rest } = redaction.scenario;
  const shell = Object.fromEntries(
    Object.entries(original.settings?.buildEnv ?? {}).filter((entry) => knownShell.has(String(entry))),
  );
  const buildEnv = redaction.buildEnv.filter((name) => !Object.hasOwn(shell, name));
  const kept = settings?.buildEnv ? { ...settings, buildEnv: { ...settings.buildEnv, ...shell } } : settings;
  const isWhole =
    lines.length === 0 && JSON.stringify(kept) === JSON.stringify(original.settings) && !original.redacted;
  return {
    ...redaction,
    scenario: {
      ...rest,
      files: Object.fromEntries(files),
      ...(kept && { settings: kept }),
      ...(redacted && !isWhole && { redacted }),
    },
    lines,
    buildEnv,
  };
}
