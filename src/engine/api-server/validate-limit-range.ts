import { at, entriesAt, itemsAt, type MapNode, textAt } from '../model/node.ts';
import { canonical, resourceAmountOf } from './quantity.ts';
import type { Validator } from './validator.ts';

/** The amounts of a LimitRange item, in the order in which they must rise. */
const RISING = ['min', 'defaultRequest', 'default', 'max'];

export function validateLimitRange(check: Validator, object: MapNode): void {
  for (const [index, item] of itemsAt(object, 'spec', 'limits').entries()) {
    const path = `spec.limits[${index}]`;
    if (!textAt(item, 'type')) check.required(item, `${path}.type`);
    for (const [rank, lower] of RISING.entries()) {
      for (const [resource, node] of entriesAt(item, lower)) {
        const amount = resourceAmountOf(node);
        const higher = RISING.slice(rank + 1).find(
          (field) => amount && amount.nanos > (resourceAmountOf(at(item, field, resource)) ?? amount).nanos,
        );
        if (amount && higher)
          check.fail(
            node,
            `${path}.${lower}[${resource}]`,
            `Invalid value: "${canonical(amount)}": ${lower} value is greater than ${higher} value`,
          );
      }
    }
  }
}
