import { chosen, type Datum, holding, piecesOf, str, traced } from './datum.ts';
import { isCollection } from './derive.ts';
import type { Decision } from './trace.ts';
import { piece } from './traced-text.ts';

/**
 * A variable's value after `$x = value` inside some branches. Where a list or text grows, as by `$x = append $x …`,
 * the branches decide only what is new in it.
 */
export function assigned(old: Datum | undefined, value: Datum, scope: Decision | undefined): Datum {
  if (!scope || !old) return value;
  if (value.kind === 'map' && old.value === value.value) return value;
  if (value.kind === 'list' && old.kind === 'list' && old.value.every((item, index) => value.value[index] === item)) {
    const items = value.value.map((item, index) => (index < old.value.length ? item : chosen(item, scope)));
    return items.length > old.value.length ? holding(value, items) : chosen(value, scope);
  }
  return chosen(value, scope);
}

/** A variable's value after a branch that would have assigned to it was not taken. */
export function notAssigned(old: Datum, grows: boolean, decision: Decision): Datum {
  if (grows && isCollection(old)) return traced(old, { ...old, from: [{ from: old.from, when: decision }] });
  if (!grows || old.kind !== 'string' || !old.value.includes('\n')) return chosen(old, decision);
  return str(old.value, { pieces: [...piecesOf(old), piece('', 'skipped-lines', undefined, undefined, decision)] });
}
