import type { Finding, Fix } from '../model/finding.ts';
import { mapKeeping } from '../model/lists.ts';
import { type Origin, placeOf } from '../model/origin.ts';
import { MASK, type SecretRange } from '../model/secrecy.ts';
import { isWords } from '../model/secret-values.ts';
import { valueHits } from './flows.ts';
import type { Secrecy } from './index.ts';
import { occurrences, withMasks } from './marks.ts';
import { wholeLines } from './places.ts';

/** A finding about a whole object is no reason to search its message for everything in that object. */
const MOST_NEAR = 50;

/** What a program makes of a secret that it takes for names: its lines, and their parts between `=` and `$`. */
export const fragmentsOf = (value: string): string[] =>
  [value, ...value.split(/\n/), ...value.split(/[\n=]/), ...(value.match(/(?<=\$\{?)\w+/g) ?? [])]
    .map((each) => each.trim())
    .filter((each) => each.length >= 3);

/** Masks each of the fragments that stands as a word of its own. An everyday word has to stand in quotes or behind `=`. */
export function withoutFragments(text: string, fragments: readonly string[], isAnywhere = false): string {
  const stretches = fragments
    .flatMap((fragment) => [...new Set([fragment, JSON.stringify(fragment).slice(1, -1)])])
    .flatMap((form) =>
      occurrences(text, form).filter(({ start, end }) => {
        const [before, after] = [text[start - 1] ?? '', text[end] ?? ''];
        if (!isWords(form)) return true;
        if (/\w/.test(before) || /\w/.test(after)) return false;
        return isAnywhere || !/^[A-Za-z][a-z]*$|^\d+$/.test(form) || /["'`=]/.test(before);
      }),
    );
  return stretches.length === 0 ? text : (withMasks(text, stretches) as string);
}

function scrub(text: string, near: readonly SecretRange[], names: readonly string[], secrecy: Secrecy): string {
  const copies = secrecy.copies.in(text).filter(({ value }) => !secrecy.isChartName(value));
  const plain = copies.length > 0 ? (withMasks(text, copies) as string) : text;
  if (near.length === 0 && names.length === 0) return plain;
  const fragments = near.flatMap(({ value }) => fragmentsOf(value));
  // A message may quote only the start of a text, or one word of it.
  const isPiece = (word: string): boolean => !isWords(word) && near.some(({ value }) => value.includes(word));
  const rest = withoutFragments(withoutFragments(plain, names, true), fragments);
  return rest.replace(/[A-Za-z\d]{4,}/g, (word) => (isPiece(word) ? MASK : word));
}

const rangesNear = (at: Partial<Origin>, secrecy: Secrecy): readonly SecretRange[] => {
  const place = placeOf(at);
  return place ? secrecy.at(wholeLines(place)).slice(0, MOST_NEAR) : [];
};

/** A message about a place, without the secrets that are written there, their copies and `names`. */
export const scrubbed = (text: string, at: Partial<Origin>, names: readonly string[], secrecy: Secrecy): string =>
  scrub(text, rangesNear(at, secrecy), names, secrecy);

/** `secret` is true where the text of an edit may hold one. */
export type MarkedFix = Fix & { readonly secret?: boolean };

/** A finding that quotes no secret. A fix has to keep its text, so one that may hold a secret is marked. */
export function scrubFinding(finding: Finding, names: readonly string[], secrecy: Secrecy): Finding {
  const near = rangesNear(finding, secrecy);
  const clean = (text: string): string => scrub(text, near, names, secrecy);
  const markFix = (fix: Fix): MarkedFix => {
    const holdsSecret = fix.edits.some(
      (edit) =>
        rangesNear(edit, secrecy).length > 0 ||
        secrecy.copies.in(edit.text).length > 0 ||
        valueHits(edit.text).length > 0,
    );
    return holdsSecret || near.length > 0 ? { ...fix, title: clean(fix.title), secret: true } : fix;
  };
  const { message, summary, realError, remedy } = finding;
  const fixes = finding.fixes && mapKeeping(finding.fixes, markFix);
  const cleaned = clean(message);
  if (cleaned === message) return fixes === finding.fixes ? finding : { ...finding, fixes };
  return {
    ...finding,
    message: cleaned,
    summary: clean(summary),
    ...(realError && { realError: clean(realError) }),
    ...(remedy && { remedy: clean(remedy) }),
    ...(fixes && { fixes }),
  };
}
