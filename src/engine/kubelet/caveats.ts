import type { Caveat } from '../model/caveat.ts';
import type { ApiObject } from '../model/cluster.ts';
import { placeOf } from '../model/origin.ts';
import { listed } from '../model/prose.ts';
import { isWithheld } from '../model/withheld.ts';
import type { Row, Word } from '../report.ts';

/** Why a ConfigMap or Secret may have keys beyond those listed, as a sentence. */
export const moreKeysOf = ({ moreKeys, mayBeChangedBy }: ApiObject): string | undefined =>
  moreKeys ?? (mayBeChangedBy && `The build lacks ${listed(mayBeChangedBy)}, which may change it.`);

/** One sentence for every reference to an object, so that the report has it once. */
export const notProvidedText = (source: string, namespace: string): string =>
  `${source} of namespace ${namespace} is not provided, so its keys and values are unknown.`;

/** The values of a container that a link, a saved file or saved work left out. */
export function withheldCaveats(rows: readonly Row[], words: readonly Word[]): Caveat[] {
  const withheld = rows.filter(({ value }) => isWithheld(value));
  const first = withheld[0]?.winner ?? words.find(({ value }) => isWithheld(value));
  const message = 'Some values were withheld when these files were shared or saved, so they are unknown.';
  return first ? [{ ...placeOf(first), message, variables: withheld.map(({ name }) => name) }] : [];
}
