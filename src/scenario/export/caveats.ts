import { MASK } from '../../engine/model/secrecy.ts';
import { partsOf, valueText } from '../../engine/model/value.ts';
import type { Container, Row } from '../../engine/report.ts';

/** A JSON string that also escapes what a terminal would obey or an editor would take for a line break. */
export const quoted = (text: string): string =>
  JSON.stringify(text).replace(
    /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

export const isMasked = (row: Row): boolean => valueText(row.value).includes(MASK);

export const unknownLabels = (row: Row): string[] =>
  partsOf(row.value).flatMap((part) => (typeof part === 'string' ? [] : [part.unknown]));

export const titleOf = ({ namespace, kind, workload, variant, container }: Container): string =>
  `${namespace} / ${kind} ${workload}${variant ? ` (${variant})` : ''} / ${container}`;

/** What the reader of an export must know about the table as a whole. `name` makes the user's text safe. */
export function caveatsOf({ status, openSources }: Container, name: (text: string) => string): string[] {
  const open = openSources.map(
    ({ source }) => `The keys of ${name(source)} are not known. It may add or override variables.`,
  );
  return status === 'starts'
    ? open
    : [`The container is ${status}. This is what it would get once that is mended.`, ...open];
}
