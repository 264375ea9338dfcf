import { resolve } from '../engine/resolve.ts';
import type { Scenario, Side } from '../engine/scenario.ts';
import { Answers } from './redaction/answers.ts';
import { redactFiles } from './redaction/files.ts';
import { Vault } from './redaction/vault.ts';

/** A line that redaction changed. */
export interface RedactedLine {
  readonly file: string;
  readonly line: number;
  /** The line as it is now, so it holds no secret. */
  readonly text: string;
}

export interface Redaction {
  /** Marked `redacted` where anything was replaced, now or earlier. */
  readonly scenario: Scenario;
  readonly lines: readonly RedactedLine[];
  /** The `buildEnv` variables whose values were replaced. */
  readonly buildEnv: readonly string[];
}

function changedLines(file: string, before: string, after: string): RedactedLine[] {
  if (before === after) return [];
  const now = after.split('\n');
  return before
    .split('\n')
    .flatMap((was, index) => (was === now[index] ? [] : [{ file, line: index + 1, text: now[index]?.trim() ?? '' }]));
}

/**
 * Replaces each secret value with a numbered placeholder, the same one for the same value. Names, keys, line numbers
 * and `$(VAR)` references stay, so the scenario keeps its winners.
 */
export function redact(scenario: Scenario): Redaction {
  const vault = new Vault(scenario.files);
  const buildNames = new Set<string>();
  const replaced = new Set<string>();
  const redactSettings = <S extends NonNullable<Side['settings']>>(settings: S): S => {
    if (!settings.buildEnv) return settings;
    const entries = Object.entries(settings.buildEnv).map(([name, value]) => {
      buildNames.add(name);
      if (value.trim() !== '') replaced.add(name);
      return [name, vault.replace(value)];
    });
    return { ...settings, buildEnv: Object.fromEntries(entries) };
  };
  const redactSide = (side: Side): Side =>
    side.settings ? { ...side, settings: redactSettings(side.settings) } : side;

  const settings = scenario.settings && redactSettings(scenario.settings);
  const compare = scenario.view?.compare;
  const view = compare
    ? { ...scenario.view, compare: { left: redactSide(compare.left), right: redactSide(compare.right) } }
    : scenario.view;
  const files = redactFiles(scenario.files, vault, new Answers(resolve(scenario)), buildNames);
  const lines = Object.entries(scenario.files).flatMap(([file, text]) => changedLines(file, text, files[file] ?? ''));
  const isRedacted = (scenario.redacted && vault.hasPlaceholders) || lines.length > 0 || replaced.size > 0;
  return {
    scenario: { files, ...(settings && { settings }), ...(view && { view }), ...(isRedacted && { redacted: true }) },
    lines,
    buildEnv: [...replaced],
  };
}

/** The scenario for storage that outlasts the tab, without its secret values. */
export const withholdSecrets = (scenario: Scenario): Redaction => redact(scenario);
