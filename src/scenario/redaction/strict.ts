import type { Origin } from '../../engine/model/origin.ts';
import { kindOfName } from '../../engine/model/secret-names.ts';
import type { Report } from '../../engine/report.ts';
import { candidatesOf, originsOf } from '../../engine/secrecy/flows.ts';
import { guessed, hitIn, hitsAround, insideQuotes } from '../../engine/secrecy/hit.ts';
import type { FurtherHits } from '../../engine/secrecy/index.ts';
import { byFile, overlaps } from '../../engine/secrecy/places.ts';
import { STRICT } from './items.ts';

/** Hides every variable's value, argument, datum, annotation and comment, and whatever else ends up in a variable. */
export function everyValue({ containers }: Report): FurtherHits {
  const sources = containers.flatMap((each) => [
    ...candidatesOf(each).flatMap(([, candidate]) => (candidate.holder?.kind === 'Service' ? [] : [candidate])),
    ...each.words,
  ]);
  const used = byFile(sources.flatMap(originsOf));
  const isUsed = (origin: Origin): boolean => used.get(origin.file)?.some((each) => overlaps(each, origin)) ?? false;

  return ({ text, name, isValue, isComment, isFile }, origin, role) => {
    const verdict = guessed(STRICT, name || undefined);
    if (isFile) return role === 'text' ? hitIn(text, verdict) : [];
    if (isComment) {
      const lines = [...text.matchAll(/#+(?! ?Source: )(?!#)(.*)/dg)];
      return lines.flatMap(({ indices }) => hitIn(text, verdict, ...(indices?.[1] ?? [0, 0])));
    }
    // Most of a chart's own defaults steer its templates and reach no variable.
    const isDefault = role === 'values' && /(?:^|\/)values\.yaml$/.test(origin.file);
    if (isDefault ? !isUsed(origin) : !isValue) return [];
    if (role === 'values' && (/^[\d.]+$/.test(text) || text.includes('{{')) && !kindOfName(name) && !isUsed(origin))
      return [];
    // A flag's name is no value.
    const flag = /^--?[a-z][a-z.-]{0,63}(?:=|$)/.exec(text)?.[0] ?? '';
    return hitsAround(text, verdict, ...(role === 'env' ? insideQuotes(text) : [flag.length, text.length]));
  };
}
