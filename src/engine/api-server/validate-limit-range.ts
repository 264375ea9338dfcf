import { at, entriesAt, itemsAt, type MapNode, textAt } from '../model/node.ts';
import { canonical, resourceAmountOf } from './quantity.ts';
import type { Validator } from './validator.ts';

/** Pairs of fields of which the first may not be the larger, each with the API server's words for them. */
const ORDER = [
  ['min', 'max', 'min', 'max'],
  ['min', 'defaultRequest', 'min', 'default request'],
  ['min', 'default', 'min', 'default'],
  ['defaultRequest', 'max', 'default request', 'max'],
  ['defaultRequest', 'default', 'default request', 'default limit'],
  ['default', 'max', 'default', 'max'],
] as const;

export function validateLimitRange(check: Validator, object: MapNode): void {
  for (const [index, item] of itemsAt(object, 'spec', 'limits').entries()) {
    const path = `spec.limits[${index}]`;
    if (!textAt(item, 'type')) check.required(item, `${path}.type`);
    for (const [lower, higher, lowerWords, higherWords] of ORDER) {
      for (const [resource, node] of entriesAt(item, lower)) {
        const [low, high] = [resourceAmountOf(node), resourceAmountOf(at(item, higher, resource))];
        if (!low || !high || low.nanos <= high.nanos) continue;
        const complaint = `${lowerWords} value ${canonical(low)} is greater than ${higherWords} value ${canonical(high)}`;
        check.fail(node, `${path}.${lower}[${resource}]`, complaint);
      }
    }
  }
}
