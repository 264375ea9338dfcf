/** A part of a value that only a running cluster decides, such as a pod's address. */
export interface Unknown {
  readonly unknown: string;
}

export type Part = string | Unknown;

/** A string where the inputs decide it; otherwise its known and unknown parts, in order. */
export type Value = string | readonly Part[];

export const unknown = (label: string): Value => [{ unknown: label }];

export const partsOf = (value: Value): readonly Part[] => (typeof value === 'string' ? [value] : value);

/** Joins values. The result is a plain string unless one of them has an unknown part. */
export function concat(...values: readonly Value[]): Value {
  return concatAll(values);
}

export function concatAll(values: readonly Value[]): Value {
  const parts: Part[] = [];
  let text = '';
  for (const value of values) {
    if (typeof value === 'string') {
      text += value;
      continue;
    }
    for (const part of value) {
      if (typeof part === 'string') {
        text += part;
        continue;
      }
      if (text) parts.push(text);
      parts.push(part);
      text = '';
    }
  }
  if (parts.length === 0) return text;
  if (text) parts.push(text);
  return parts;
}

/** The value on one line of prose, with each unknown part as `‹label›`. */
export function valueText(value: Value): string {
  if (typeof value === 'string') return value;
  return value.map((part) => (typeof part === 'string' ? part : `‹${part.unknown}›`)).join('');
}

/** The text with each unknown part as one character, so that a URL with an unknown host keeps its form. */
export function knownText(value: Value): string {
  if (typeof value === 'string') return value;
  return value.map((part) => (typeof part === 'string' ? part : '\uFFFC')).join('');
}

/** True where both have the same text and the same unknown parts in the same places. */
export function sameValue(a: Value, b: Value): boolean {
  return typeof a === typeof b && valueText(a) === valueText(b);
}

/** Unknown parts count too, or doubling one would go unchecked. */
const UNKNOWN_PART_SIZE = 64;

/** In characters. */
export const sizeOf = (value: Value): number =>
  typeof value === 'string'
    ? value.length
    : value.reduce((size, part) => size + (typeof part === 'string' ? part.length : UNKNOWN_PART_SIZE), 0);
