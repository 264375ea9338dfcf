import { listSystems } from '../catalog.ts';
import { placeText } from '../model/origin.ts';
import { byText } from '../model/prose.ts';
import { sameValue } from '../model/value.ts';
import type { Candidate, Container, Report, Row, Word } from '../report.ts';
import { resolve } from '../resolve.ts';
import type { Scenario, Settings, Side } from '../scenario.ts';
import { describeSettings } from './compare-settings.ts';
import { pairContainers } from './pair-containers.ts';

/** Going from left to right. */
export type ChangeKind = 'added' | 'removed' | 'changed';

export interface VariableChange {
  readonly name: string;
  readonly change: ChangeKind;
  readonly left?: Row;
  readonly right?: Row;
  /** A sentence or two. It quotes no value. */
  readonly reason: string;
  /** Only Services offer it, on both sides. */
  readonly link: boolean;
}

/** An item of `command` or `args` that differs. */
export interface WordChange {
  readonly field: Word['field'];
  readonly index: number;
  readonly left?: Word;
  readonly right?: Word;
}

/** Two containers that stand for each other, or one that the other side lacks. */
export interface ContainerComparison {
  readonly left?: Container;
  readonly right?: Container;
  /** By name, with Service links last. Empty where one side has no such container. */
  readonly variables: readonly VariableChange[];
  readonly words: readonly WordChange[];
  /** How many variables have the same value on both sides. */
  readonly unchanged: number;
  /** Why the status differs, where it does. */
  readonly statusReason?: string;
  /** Whether anything above differs, or a side has no such container. */
  readonly differs: boolean;
}

export interface ComparedSide {
  /** What sets it apart from the other: `vcluster 0.15.0`, `without vcluster`, `overlays/prod`, `api/app`. */
  readonly label: string;
  readonly settings: Settings;
  readonly report: Report;
}

export interface Comparison {
  readonly left: ComparedSide;
  readonly right: ComparedSide;
  /** What the releases between the two sides change, each as a sentence that names its release. */
  readonly boundaries: readonly string[];
  /** Those that differ come first. */
  readonly containers: readonly ContainerComparison[];
}

const sourceOf = (candidate: Candidate): string =>
  candidate.file === undefined ? candidate.source : `${candidate.source} (${placeText(candidate)})`;

const isSameSource = (a: Candidate, b: Candidate): boolean =>
  a.layer === b.layer && a.source === b.source && a.file === b.file && a.line === b.line && a.column === b.column;

/** The candidate of `row` that stands for `winner`, which wins on the other side. */
const counterpart = (candidates: readonly Candidate[], winner: Candidate): Candidate | undefined =>
  candidates.find((each) => isSameSource(each, winner)) ??
  candidates.find((each) => each.file !== undefined && placeText(each) === placeText(winner));

type Hand = 'left' | 'right';

function whyOnly(row: Row, hand: Hand, other: Container): string {
  const candidates = other.unset.find(({ name }) => name === row.name)?.candidates ?? [];
  const lost = counterpart(candidates, row.winner) ?? candidates[0];
  const otherHand = hand === 'left' ? 'right' : 'left';
  const absence = lost
    ? `On the ${otherHand} it is ${lost.fate}: ${lost.reason}`
    : `Nothing sets it on the ${otherHand}.`;
  return `On the ${hand} it comes from ${sourceOf(row.winner)}. ${absence}`;
}

function whyChanged(left: Row, right: Row): string {
  const [before, after] = [left.winner, right.winner];
  const written = [before, after].map((winner) => winner.written ?? winner.value);
  if (before.steps && after.steps && sameValue(written[0] ?? '', written[1] ?? '')) {
    const index = after.steps.findIndex((step, at) => !sameValue(step.value, before.steps?.[at]?.value ?? ''));
    const [was, is] = [before.steps[index], after.steps[index]];
    if (was && is) {
      const detail = was.reason === is.reason ? '' : ` On the left: ${was.reason} On the right: ${is.reason}`;
      return `The text is the same, but ${right.secret ? 'a reference in it' : is.text} gives another value.${detail}`;
    }
  }
  if (isSameSource(before, after)) return `On both sides it comes from ${sourceOf(after)}, which gives another value.`;
  const both = `On the left it comes from ${sourceOf(before)}, on the right from ${sourceOf(after)}.`;
  const [lostRight, lostLeft] = [counterpart(right.shadowed, before), counterpart(left.shadowed, after)];
  if (lostRight) return `${both} On the right the first is ${lostRight.fate}: ${lostRight.reason}`;
  return lostLeft ? `${both} On the left the second is ${lostLeft.fate}: ${lostLeft.reason}` : both;
}

function compareVariables(left: Container, right: Container): VariableChange[] {
  const unmatched = new Map(left.env.map((row) => [row.name, row]));
  const changes: VariableChange[] = [];
  for (const row of right.env) {
    const { name } = row;
    const before = unmatched.get(name);
    unmatched.delete(name);
    if (!before) {
      changes.push({ name, change: 'added', right: row, reason: whyOnly(row, 'right', left), link: row.link });
    } else if (!sameValue(before.value, row.value)) {
      const link = before.link && row.link;
      changes.push({ name, change: 'changed', left: before, right: row, reason: whyChanged(before, row), link });
    }
  }
  for (const [name, row] of unmatched) {
    changes.push({ name, change: 'removed', left: row, reason: whyOnly(row, 'left', right), link: row.link });
  }
  return changes.sort((a, b) => Number(a.link) - Number(b.link) || byText(a.name, b.name));
}

function compareWords(left: Container, right: Container): WordChange[] {
  return (['command', 'args'] as const).flatMap((field) => {
    const [before = [], after = []] = [left, right].map(({ words }) => words.filter((word) => word.field === field));
    return Array.from({ length: Math.max(before.length, after.length) }, (_, index) => ({
      field,
      index,
      left: before[index],
      right: after[index],
    })).filter((word) => !word.left || !word.right || !sameValue(word.left.value, word.right.value));
  });
}

function whyStatus({ id, status }: Container, hand: Hand, { findings }: Report): string[] {
  if (status === 'starts') return [];
  const error = findings.find(({ severity, containers }) => severity === 'error' && containers?.includes(id));
  return [`On the ${hand} it is ${status}${error ? `: ${error.summary}` : '.'}`];
}

function compareContainers(
  [left, right]: readonly [Container | undefined, Container | undefined],
  [leftReport, rightReport]: readonly [Report, Report],
): ContainerComparison {
  if (!left || !right) return { left, right, variables: [], words: [], unchanged: 0, differs: true };
  const variables = compareVariables(left, right);
  const words = compareWords(left, right);
  const statusReason =
    left.status === right.status
      ? undefined
      : [...whyStatus(left, 'left', leftReport), ...whyStatus(right, 'right', rightReport)].join(' ');
  const unchanged = right.env.length - variables.filter((each) => each.right).length;
  const differs = variables.length > 0 || words.length > 0 || statusReason !== undefined;
  return { left, right, variables, words, unchanged, statusReason, differs };
}

/** The scenario's settings with those of a side laid over them. */
export function settingsOf(scenario: Scenario, side: Side): Settings {
  const merged = Object.entries({ ...scenario.settings, ...side.settings });
  return Object.fromEntries(merged.filter(([, value]) => value !== null && value !== undefined));
}

/**
 * Resolves a scenario once for each side. Where both sides name a container, those two are compared; where one does,
 * that container and its counterpart; otherwise every container and its counterpart.
 */
export function compare(scenario: Scenario, left: Side, right: Side): Comparison {
  const settings = [settingsOf(scenario, left), settingsOf(scenario, right)] as const;
  const reportFor = (each: Settings): Report => resolve({ ...scenario, settings: each });
  const reports = [reportFor(settings[0]), reportFor(settings[1])] as const;
  const pairs = pairContainers(reports[0].containers, reports[1].containers, left.container, right.container);
  const containers = pairs.map((pair) => compareContainers(pair, reports));
  const { labels, boundaries } = describeSettings(settings, listSystems());
  const namesTwo = left.container && right.container && left.container !== right.container;
  const labelOf = (index: 0 | 1, fallback: string): string =>
    [...labels[index], ...(namesTwo ? [(index ? right : left).container] : [])].join(', ') || fallback;
  return {
    left: { label: labelOf(0, 'left'), settings: settings[0], report: reports[0] },
    right: { label: labelOf(1, 'right'), settings: settings[1], report: reports[1] },
    boundaries,
    containers: containers.sort((a, b) => Number(b.differs) - Number(a.differs)),
  };
}
