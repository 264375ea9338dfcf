import type { ExpansionStep } from '../report.ts';
import { decodeBase64 } from './base64.ts';
import { mapKeeping } from './lists.ts';
import { concatAll, type Part, partsOf, unknown, type Value } from './value.ts';

const LABEL = 'withheld value';

/** `REDACTED-3`, in the JSON that stands for a registry login, or at the start of base64. */
const PLACEHOLDER =
  /\{"redacted":"REDACTED-(\d+)"\}|REDACTED-(\d+)|((?:UkVEQUNURUQt|eyJyZWRhY3RlZCI6IlJFREFDVEVE)[A-Za-z\d+/]{2,}=*)/;
/** The further lines of a long secret are left empty, so that line numbers stay. */
const EMPTIED_LINES = /^(?:[ \t]*\n){2,}/;

function numberOf([, inJson, plain, encoded]: RegExpExecArray): string {
  if (encoded === undefined) return inJson ?? plain ?? '';
  const { text } = decodeBase64(encoded.padEnd(Math.ceil(encoded.length / 4) * 4, '='));
  return `${/\d+/.exec(text)?.[0] ?? ''} in base64`.trim();
}

function inText(text: string): Value {
  const pieces: Value[] = [];
  let rest = text;
  for (let found = PLACEHOLDER.exec(rest); found; found = PLACEHOLDER.exec(rest)) {
    pieces.push(rest.slice(0, found.index), unknown(`${LABEL} ${numberOf(found)}`));
    rest = rest.slice(found.index + found[0].length).replace(EMPTIED_LINES, '');
  }
  return concatAll([...pieces, rest]);
}

const hasPlaceholder = (part: Part): part is string =>
  typeof part === 'string' && part.length > 'REDACTED-'.length && PLACEHOLDER.test(part);

/** A value in which each placeholder of a link, a saved file or saved work has become an unknown part. */
export function withheldAsUnknown(value: Value): Value {
  if (typeof value === 'string') return hasPlaceholder(value) ? inText(value) : value;
  return value.some(hasPlaceholder)
    ? concatAll(value.map((part) => (hasPlaceholder(part) ? inText(part) : [part])))
    : value;
}

/** One label stands for one text, wherever it is. */
export const isWithheldLabel = (label: string): boolean => label.startsWith(LABEL);

export const isWithheld = (value: Value): boolean =>
  typeof value !== 'string' && partsOf(value).some((part) => typeof part !== 'string' && isWithheldLabel(part.unknown));

/** Whether `withheldAsUnknown` gives, or leaves, a withheld part. */
export const hasWithheld = (value: Value): boolean => isWithheld(withheldAsUnknown(value));

export const withheldSteps = (steps: readonly ExpansionStep[]): readonly ExpansionStep[] =>
  mapKeeping(steps, (step) => {
    const value = withheldAsUnknown(step.value);
    return value === step.value ? step : { ...step, value };
  });
