import { placeText } from '../../engine/model/origin.ts';
import { MASK } from '../../engine/model/secrecy.ts';
import { valueText } from '../../engine/model/value.ts';
import type { Container, Row } from '../../engine/report.ts';

/** What an export writes. */
export interface Table {
  readonly container: Container;
  readonly rows: readonly Row[];
  /** What was left out by choice, in words. */
  readonly omitted?: string;
}

export const isMasked = (row: Row): boolean => valueText(row.value).includes(MASK);

/** The rows of a container that mean something outside its cluster: neither the runtime's nor a Service link. */
export const portableRows = ({ ownEnv }: Container): Row[] =>
  ownEnv.filter(({ link, winner }) => !link && winner.layer !== 'runtime' && winner.holder?.kind !== 'Service');

/** What the reader of an export must know about the table as a whole. `safe` keeps the user's text text. */
export function caveatsOf(
  { container: { status, caveats = [] }, omitted }: Table,
  safe: (text: string) => string,
): string[] {
  return [
    ...(status === 'starts' ? [] : [`The container is ${status}. This is what it would get once that is mended.`]),
    ...caveats.map((caveat) => safe(caveat.file ? `${caveat.message} (${placeText(caveat)})` : caveat.message)),
    ...(omitted ? [`Left out: ${omitted}.`] : []),
  ];
}
