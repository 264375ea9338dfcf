import { Caches } from '../engine/model/caches.ts';
import { HELM_ARGS } from '../engine/model/helm-summary.ts';
import { BUILD_ENV, type SecretRange } from '../engine/model/secrecy.ts';
import { resolve } from '../engine/resolve.ts';
import type { Scenario, Settings, Side } from '../engine/scenario.ts';
import { secrecyOf } from '../engine/secrecy/apply.ts';
import { Secrecy } from '../engine/secrecy/index.ts';
import { byFile } from '../engine/secrecy/places.ts';
import { type Group, groupRanges, type ItemChoices, type SecretItem } from './redaction/items.ts';
import { Placeholders } from './redaction/placeholders.ts';
import { replaceRanges } from './redaction/replace.ts';
import { everyValue } from './redaction/strict.ts';

/** A line that redaction changed. */
export interface RedactedLine {
  /** `helmArgs` for an argument of Helm, whose `line` is its position. */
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
  /** What was hidden, and what was left though it may be a secret. */
  readonly items: readonly SecretItem[];
}

const SIDES = ['left', 'right'] as const;
/** The `file` of a range in the settings of one side of a comparison. */
const onSide = (setting: string, side?: string): string => (side ? `${setting} (${side} side)` : setting);

export function sideSettings(scenario: Scenario, side: Side): Settings {
  return Object.fromEntries(
    Object.entries({ ...scenario.settings, ...side.settings }).filter(([, set]) => set !== null),
  );
}

function rangesOfBuild(scenario: Scenario, isStrict: boolean): SecretRange[] {
  const report = resolve(scenario);
  const { files, settings = {} } = scenario;
  const decided = secrecyOf(report);
  // Input that the engine refuses, or fails on, still shows its secrets file by file.
  const secrecy =
    decided && Object.keys(files).every((file) => decided.roleOf(file))
      ? decided
      : new Secrecy({
          files,
          settings,
          inputs: [],
          objects: [],
          containers: [],
          releases: [],
          caches: new Caches(),
        });
  return secrecy.listRanges(isStrict ? everyValue(report) : undefined);
}

/** Every range of a scenario's files and settings that is secret or may be, on both sides of a comparison too. */
export function findSecrets(scenario: Scenario, { strict = false }: { strict?: boolean } = {}): SecretRange[] {
  const ranges = rangesOfBuild(scenario, strict);
  const keyOf = ({ file, line, column, level }: SecretRange): string => `${file}:${line}:${column}:${level}`;
  const known = new Set(scenario.view?.compare ? ranges.map(keyOf) : []);
  for (const name of SIDES) {
    const side = scenario.view?.compare?.[name];
    if (!side?.settings || Object.keys(side.settings).length === 0) continue;
    for (const range of rangesOfBuild({ files: scenario.files, settings: sideSettings(scenario, side) }, strict)) {
      const isOwn =
        (range.file === HELM_ARGS && side.settings.helmArgs) || (range.file === BUILD_ENV && side.settings.buildEnv);
      const placed = isOwn ? { ...range, file: onSide(range.file, name) } : range;
      if (!known.has(keyOf(placed))) ranges.push(placed);
      known.add(keyOf(placed));
    }
  }
  return ranges;
}

function changedLines(file: string, before: readonly string[], after: readonly string[]): RedactedLine[] {
  return before.flatMap((was, index) =>
    was === after[index] ? [] : [{ file, line: index + 1, text: after[index]?.trim() ?? '' }],
  );
}

/** Puts a placeholder in place of each range of the hidden groups. */
export function redactGroups(scenario: Scenario, groups: readonly Group[]): Redaction {
  const placeholders = new Placeholders([
    ...Object.values(scenario.files),
    JSON.stringify([scenario.settings, scenario.view]),
  ]);
  const hidden = byFile(groups.flatMap(({ item, ranges }) => (item.hidden ? ranges : [])));
  const write = (range: SecretRange, written: string): string => placeholders.write(range, written);
  const lines: RedactedLine[][] = [];
  const buildEnv = new Set<string>();

  const files = Object.entries(scenario.files).map(([file, text]) => {
    const ranges = hidden.get(file);
    const redacted = ranges ? replaceRanges(text, ranges, write) : text;
    if (redacted !== text) lines.push(changedLines(file, text.split('\n'), redacted.split('\n')));
    return [file, redacted];
  });
  const redactSettings = <Given extends NonNullable<Side['settings']>>(settings: Given, side?: string): Given => {
    const redactAt = (setting: string, text: string, index: number): string =>
      replaceRanges(
        text,
        hidden.get(onSide(setting, side))?.filter(({ line }) => line === index + 1) ?? [],
        write,
        true,
      );
    const helmArgs = settings.helmArgs?.map((arg, index) => redactAt(HELM_ARGS, arg, index));
    lines.push(changedLines(onSide(HELM_ARGS, side), settings.helmArgs ?? [], helmArgs ?? []));
    const shell = Object.entries(settings.buildEnv ?? {}).map(([name, value], index) => {
      const redacted = redactAt(BUILD_ENV, value, index);
      if (redacted !== value) buildEnv.add(name);
      return [name, redacted];
    });
    return {
      ...settings,
      ...(helmArgs && { helmArgs }),
      ...(settings.buildEnv && { buildEnv: Object.fromEntries(shell) }),
    };
  };
  const settings = scenario.settings && redactSettings(scenario.settings);
  const compare = scenario.view?.compare;
  const [left = {}, right = {}] = SIDES.map((name) => {
    const side = compare?.[name];
    return side?.settings ? { ...side, settings: redactSettings(side.settings, name) } : side;
  });
  const { row, ...rest } = scenario.view ?? {};
  // The open row's name may be a piece of a password.
  const isRowKept =
    row !== undefined &&
    ![...hidden.values()]
      .flat()
      .some(({ form, value }) => form === 'name' && (row.includes(value) || value.includes(row)));
  const view = scenario.view && { ...rest, ...(isRowKept && { row }), ...(compare && { compare: { left, right } }) };
  const changed = lines.flat();
  const isRedacted =
    (scenario.redacted && (placeholders.isUsed || hidden.size > 0)) || changed.length > 0 || buildEnv.size > 0;
  return {
    scenario: {
      files: Object.fromEntries(files),
      ...(settings && { settings }),
      ...(view && { view }),
      ...(isRedacted && { redacted: true }),
    },
    lines: changed,
    buildEnv: [...buildEnv],
    items: groups.map(({ item }) => item),
  };
}

/**
 * Replaces each secret value with a numbered placeholder, the same one for the same value. Names, keys, line numbers
 * and `$(VAR)` references stay, so the scenario keeps its winners.
 */
export const redact = (scenario: Scenario, choices: ItemChoices = {}): Redaction =>
  redactGroups(scenario, groupRanges(findSecrets(scenario), choices));

/** The scenario for storage that outlasts the tab. It lacks what is certainly secret, and no guess changes it. */
export function withholdSecrets(scenario: Scenario, choices: ItemChoices = {}): Redaction {
  const certain = findSecrets(scenario).filter(({ level }) => level === 'certain');
  return redactGroups(scenario, groupRanges(certain, choices));
}
