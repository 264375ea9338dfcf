import { MASK } from '../../model/secrecy.ts';
import { partsOf, type Value } from '../../model/value.ts';
import type { Row } from '../../report.ts';
import type { Change } from './types.ts';

type Valued = (Pick<Row, 'value' | 'secret'> & { masked?: Value }) | undefined;

/** The two values of a change. One that takes a secret's place, or gives it up, is as secret. */
export function valuesOf(
  before: Valued,
  after: Valued,
  includeSecrets: boolean,
): Pick<Change, 'before' | 'after' | 'secret'> {
  const secret = before?.secret || after?.secret;
  const shown = ({ value, masked }: NonNullable<Valued>): Value =>
    !secret || includeSecrets || partsOf(value).every((part) => typeof part !== 'string') ? value : (masked ?? MASK);
  return { ...(before && { before: shown(before) }), ...(after && { after: shown(after) }), ...(secret && { secret }) };
}
