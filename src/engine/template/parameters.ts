import { type Datum, float, int, LIST_TYPE, MAP_TYPE, nilDict, nilList, traced, typed } from './datum.ts';
import type { Constant } from './syntax/tree.ts';

export interface Parameters {
  readonly fixed: readonly string[];
  /** The type of any further arguments. */
  readonly rest: string | undefined;
}

/** The type of a nil that stands in a map or list. Go refuses it where it would take a bare nil. */
export const BOXED = 'interface {}';

const SHORT_NAMES: Readonly<Record<string, string>> = { map: MAP_TYPE, list: LIST_TYPE };

/** Reads a list such as `string int ...any`. `map` and `list` stand for those that hold anything. */
export function parseParameters(text: string): Parameters {
  const words = text.split(' ').filter(Boolean);
  const rest = words.at(-1)?.startsWith('...') ? words.pop()?.slice(3) : undefined;
  return { fixed: words.map((word) => SHORT_NAMES[word] ?? word), rest: rest && (SHORT_NAMES[rest] ?? rest) };
}

/** The value as an argument of another Go type than its own, or Go's message where it cannot be one. */
export function asArgument(datum: Datum, type: string): Datum | string {
  if (datum.kind === 'nil' && datum.type !== BOXED) {
    if (type === MAP_TYPE) return traced(nilDict(), datum);
    return type === LIST_TYPE ? traced(nilList(), datum) : `invalid value; expected ${type}`;
  }
  const isNamedMap = type === MAP_TYPE && datum.kind === 'map' && datum.type.endsWith('.Values');
  if (isNamedMap || datum.type === `*${type}`) return typed(datum, type);
  return `wrong type for value; expected ${type}; got ${datum.type}`;
}

/** The same for a constant, which takes the type that is asked for where it can. */
export function constantAs({ value, text }: Constant, type: string): Datum | string {
  if (value.kind === 'nil') {
    return type === MAP_TYPE || type === LIST_TYPE ? asArgument(value, type) : `cannot assign nil to ${type}`;
  }
  const number = value.kind === 'int' || value.kind === 'float' ? Number(value.value) : undefined;
  if (type === 'float64') return number === undefined ? `expected float; found ${text}` : float(number);
  if (/^u?int\d*$/.test(type)) {
    const isUnsigned = type[0] === 'u';
    const fits = number !== undefined && Number.isInteger(number) && !(isUnsigned && number < 0);
    return fits
      ? int(value.kind === 'int' ? value.value : number, type)
      : `expected ${isUnsigned ? 'unsigned ' : ''}integer; found ${text}`;
  }
  return type === 'string' || type === 'bool'
    ? `expected ${type}; found ${text}`
    : `can't handle ${text} for arg of type ${type}`;
}
