import { MASK } from '../model/secrecy.ts';
import type { Value } from '../model/value.ts';
import type { Row } from '../report.ts';
import { withoutFragments } from './messages.ts';

const isUnknown = (value: Value): boolean =>
  typeof value !== 'string' && value.every((part) => typeof part !== 'string');

/** A value as it is shown until secrets are asked for. */
export const maskedValue = ({ value, secret, masked }: Pick<Row, 'value' | 'secret' | 'masked'>): Value =>
  !secret || isUnknown(value) ? value : (masked ?? MASK);

/** A copy of plain data in which none of a report's `secretNames` appears. */
export function withoutNames<Data>(data: Data, names: readonly string[] = []): Data {
  if (names.length === 0 || data === undefined) return data;
  return JSON.parse(JSON.stringify(data), (_, value) =>
    typeof value === 'string' ? withoutFragments(value, names, true) : value,
  );
}
