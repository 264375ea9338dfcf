import type { SecretRange } from '../engine/model/secrecy.ts';
import { resolve } from '../engine/resolve.ts';
import type { Scenario } from '../engine/scenario.ts';
import { withoutUnreadChartFiles } from './chart-files.ts';
import { outcomeOf } from './outcome.ts';
import { pinReleases } from './pin.ts';
import { findSecrets, type Redaction, redactGroups } from './redact.ts';
import { excerptOf, type Group, groupRanges, type ItemChoices, isChosen } from './redaction/items.ts';
import { shrink } from './shrink.ts';

export interface ShareOptions extends ItemChoices {
  /** Leaves secret values in. Default: false. */
  readonly includeSecrets?: boolean;
  /** Hides every value, but for those on which a winner depends. Default: false. */
  readonly strict?: boolean;
  /** A container's id: leaves out what that container does not need. */
  readonly only?: string;
}

export interface Share extends Redaction {
  /** The ids of the containers whose status or winners are not the same after redaction. Normally none. */
  readonly changed: readonly string[];
  /** Those of `hide` and `keep` that name no value. */
  readonly unmatched: readonly string[];
}

/** Each try resolves the scenario again. When they run out, what is left is hidden. */
const MOST_TRIES = 80;

const outcomesOf = (scenario: Scenario): Map<string, string> =>
  new Map(resolve(scenario).containers.map((each) => [each.id, outcomeOf(each, false)]));

function changedContainers(before: ReadonlyMap<string, string>, scenario: Scenario): string[] {
  const after = outcomesOf(scenario);
  return [...before].flatMap(([id, outcome]) => (after.get(id) === outcome ? [] : [id]));
}

/** Leaves in those of strict mode's values that steer a chart, an operator or a webhook. They are found by halves. */
function keepSteering(scenario: Scenario, groups: readonly Group[], { hide = [] }: ItemChoices): Group[] {
  const isOptional = ({ item }: Group): boolean => item.level === 'plain' && item.hidden;
  let hidden = groups.filter((group) => !isOptional(group));
  const wanted = outcomesOf(redactGroups(scenario, hidden).scenario);
  const steering = new Set<Group>();
  const waiting = [groups.filter(isOptional)];
  for (let tries = 0, some = waiting.pop(); some?.length && tries < MOST_TRIES; tries += 1, some = waiting.pop()) {
    const more = hidden.concat(some);
    if (changedContainers(wanted, redactGroups(scenario, more).scenario).length === 0) hidden = more;
    else if (some.length > 1) waiting.push(some.slice(0, some.length >> 1), some.slice(some.length >> 1));
    else for (const group of some) steering.add(group);
  }
  return groups.map((group) => {
    if (!steering.has(group)) return group;
    const { item, ranges } = group;
    const hidden = isChosen(ranges, new Set(hide));
    const excerpt = hidden || !ranges[0] ? undefined : excerptOf(ranges[0]);
    return { ranges, item: { ...item, hidden, isHiddenByDefault: false, excerpt, reason: 'a winner depends on it' } };
  });
}

/** Keeps the lines and items that are still in a scenario after some of it was cut. */
function afterShrinking(redaction: Redaction, shrunk: Scenario): Redaction {
  const linesOf = ({ files }: Scenario): Map<string, string[]> =>
    new Map(Object.entries(files).map(([file, text]) => [file, text.split('\n').map((line) => line.trim())]));
  const [before, after] = [linesOf(redaction.scenario), linesOf(shrunk)];
  const numbers = new Map(
    Array.from(after, ([file, lines]) => [file, new Map(lines.map((text, index) => [text, index + 1]))]),
  );
  const lineNow = (file: string, line: number): number | undefined =>
    before.has(file) ? numbers.get(file)?.get(before.get(file)?.[line - 1] || '\n') : line;
  return {
    ...redaction,
    scenario: shrunk,
    lines: redaction.lines.flatMap((each) => {
      const line = lineNow(each.file, each.line);
      return line === undefined ? [] : [{ ...each, line }];
    }),
    items: redaction.items.filter(({ file, line, places }) => places > 1 || lineNow(file, line) !== undefined),
  };
}

/** The values that `hide` names and that nothing else marks. */
function namedValues(scenario: Scenario, found: readonly SecretRange[], { hide = [] }: ItemChoices): SecretRange[] {
  const wanted = new Set(hide.filter((each) => !isChosen(found, new Set([each]))));
  const all = wanted.size > 0 ? findSecrets(scenario, { strict: true }) : [];
  return all.filter((range) => isChosen([range], wanted)).map((range) => ({ ...range, reason: 'asked for' }));
}

/** The scenario as it goes into a link or a file: releases pinned, secrets redacted and, if asked, shrunk. */
export function prepareShare(scenario: Scenario, options: ShareOptions = {}): Share {
  const { includeSecrets = false, strict = false, only } = options;
  const whole = pinReleases(scenario);
  // Secrets are found first, since a Secret that is cut may be all that marks a copy of its value elsewhere.
  const found = includeSecrets ? [] : findSecrets(whole, { strict });
  const ranges = found.concat(strict || includeSecrets ? [] : namedValues(whole, found, options));
  const unmatched = [...(options.hide ?? []), ...(options.keep ?? [])].filter(
    (each) => !isChosen(ranges, new Set([each])),
  );
  const pinned = withoutUnreadChartFiles(whole);
  const isCut = (file: string): boolean => Object.hasOwn(whole.files, file) && !Object.hasOwn(pinned.files, file);
  const groups = groupRanges(
    ranges.filter(({ file }) => !isCut(file)),
    options,
  );
  const redaction = includeSecrets
    ? { scenario: pinned, lines: [], buildEnv: [], items: [] }
    : redactGroups(pinned, strict ? keepSteering(pinned, groups, options) : groups);
  const changed = redaction.lines.length > 0 ? changedContainers(outcomesOf(pinned), redaction.scenario) : [];
  if (only === undefined) return { ...redaction, changed, unmatched };
  return {
    ...afterShrinking(redaction, shrink(redaction.scenario, only)),
    changed: changed.filter((id) => id === only),
    unmatched,
  };
}
