import { placeText } from '../../model/origin.ts';
import { listed } from '../../model/prose.ts';
import { sameValue } from '../../model/value.ts';
import type { Candidate, Container, Report, Row } from '../../report.ts';
import { caveatsAbout } from '../caveats.ts';
import type { Hand, VariableChange } from './types.ts';

export type Reasons = Pick<VariableChange, 'reason' | 'why'>;

const sourceOf = (candidate: Candidate): string =>
  candidate.file === undefined ? candidate.source : `${candidate.source} (${placeText(candidate)})`;

const isSameSource = (a: Candidate, b: Candidate): boolean =>
  a.layer === b.layer && a.source === b.source && a.file === b.file && a.line === b.line && a.column === b.column;

/** The one of `candidates` that stands for `winner`, which wins on the other side. */
export const counterpart = (candidates: readonly Candidate[], winner: Candidate): Candidate | undefined =>
  candidates.find((each) => isSameSource(each, winner)) ??
  candidates.find(
    (each) => each.file !== undefined && placeText(each) === placeText(winner) && sameValue(each.value, winner.value),
  );

function reasons(sources: string, ...whys: readonly (string | undefined)[]): Reasons {
  const why = whys.filter(Boolean).join(' ');
  return why ? { reason: `${sources} ${why}`, why } : { reason: sources };
}

const either = (sources: readonly string[]): string => listed(sources).replace(/ and (?!.* and )/, ' or ');

function absence(row: Row, hand: Hand, other: Container, suppliers: readonly string[]): string {
  const candidates = other.unset.find(({ name }) => name === row.name)?.candidates ?? [];
  const lost = counterpart(candidates, row.winner) ?? candidates[0];
  const supply =
    suppliers.length > 0 ? `On the ${hand}, ${either(suppliers)} may set it: not all keys there are known.` : '';
  if (lost) return `On the ${hand} it is ${lost.fate}: ${lost.reason} ${supply}`.trim();
  if (supply) return supply;
  return caveatsAbout(other, row.name).length > 0
    ? `The part of the ${hand} side that is known does not set it.`
    : `Nothing sets it on the ${hand}.`;
}

/** `suppliers` are the other side's sources with unknown keys that could set the name. */
export const whyOnly = (row: Row, hand: Hand, other: Container, suppliers: readonly string[]): Reasons =>
  reasons(
    `On the ${hand} it comes from ${sourceOf(row.winner)}.`,
    absence(row, hand === 'left' ? 'right' : 'left', other, suppliers),
  );

function throughReference({ winner: before }: Row, { winner: after, secret }: Row): string | undefined {
  if (!before.steps || !after.steps || !sameValue(before.written ?? '', after.written ?? '')) return undefined;
  const index = after.steps.findIndex((step, at) => !sameValue(step.value, before.steps?.[at]?.value ?? ''));
  const [was, is] = [before.steps[index], after.steps[index]];
  if (!was || !is) return undefined;
  const isTelling = was.outcome !== is.outcome && !secret;
  const detail = isTelling ? ` On the left: ${was.reason} On the right: ${is.reason}` : '';
  return `The text is the same, but ${secret ? 'a reference in it' : is.text} gives another value.${detail}`;
}

function throughPrecedence(left: Row, right: Row): string | undefined {
  const [lostRight, lostLeft] = [counterpart(right.shadowed, left.winner), counterpart(left.shadowed, right.winner)];
  if (lostRight) return `On the right, the left’s value is ${lostRight.fate}: ${lostRight.reason}`;
  return lostLeft && `On the left, the right’s value is ${lostLeft.fate}: ${lostLeft.reason}`;
}

function overrides(left: Row, right: Row): string {
  const [before, after] = [left, right].map(({ mayBeOverriddenBy = [] }) => either(mayBeOverriddenBy));
  if (before && before === after) return `On both sides, ${before} may override it.`;
  return [before && `On the left, ${before} may override it.`, after && `On the right, ${after} may override it.`]
    .join(' ')
    .trim();
}

/** `isUnknown` says that the two values may be equal for all that is known of them. */
export function whyChanged(left: Row, right: Row, isUnknown: boolean): Reasons {
  const [before, after] = [left.winner, right.winner];
  const sources = isSameSource(before, after)
    ? `On both sides it comes from ${sourceOf(after)}.`
    : `On the left it comes from ${sourceOf(before)}, on the right from ${sourceOf(after)}.`;
  return reasons(
    sources,
    sameValue(left.value, right.value) ? undefined : (throughReference(left, right) ?? throughPrecedence(left, right)),
    isUnknown ? 'What is unknown here has another source on each side.' : undefined,
    overrides(left, right),
  );
}

export function whyStatus({ id, status }: Container, hand: Hand, { findings }: Report): string[] {
  if (status === 'starts') return [];
  const error = findings.find(({ severity, containers }) => severity === 'error' && containers?.includes(id));
  return [`On the ${hand} it is ${status}${error ? `: ${error.summary}` : '.'}`];
}
