import type { Value } from '../../model/value.ts';
import type { Row } from '../../report.ts';
import { maskedValue } from '../../secrecy/masked.ts';
import type { Change } from './types.ts';

type Valued = Pick<Row, 'value' | 'secret' | 'masked'>;

/** The two values of a change. One that takes a secret's place, or gives it up, is as secret. */
export function valuesOf(
  before: Valued | undefined,
  after: Valued | undefined,
  includeSecrets: boolean,
): Pick<Change, 'before' | 'after' | 'secret'> {
  const secret = before?.secret || after?.secret;
  const shown = (valued: Valued): Value => (includeSecrets ? valued.value : maskedValue({ ...valued, secret }));
  return { ...(before && { before: shown(before) }), ...(after && { after: shown(after) }), ...(secret && { secret }) };
}
