import type { Scalar, ScalarValue } from '../model/node.ts';

/** How one program reads YAML. kubectl and kustomize agree on the syntax but not on these. */
export interface Dialect {
  /** Types a scalar that has no quotes and no tag. */
  plain(text: string): ScalarValue;
  /** The text of a map key, or undefined where the program cannot use the scalar as one. */
  key(scalar: Scalar): string | undefined;
  readonly duplicateKeys: 'last-wins' | 'error';
  /** Whether `<<` overwrites the keys that are written before it. */
  readonly mergeOverwrites: boolean;
}

const WORDS = new Map<string, ScalarValue>([['', null]]);
for (const [words, value] of [
  ['~ null', null],
  ['y yes on true', true],
  ['n no off false', false],
  ['.inf +.inf', Number.POSITIVE_INFINITY],
  ['-.inf', Number.NEGATIVE_INFINITY],
] as const) {
  for (const word of words.split(' ')) {
    for (const form of [word, word.toUpperCase(), word.replace(/[a-z]/, (first) => first.toUpperCase())]) {
      WORDS.set(form, value);
    }
  }
}
for (const form of ['.nan', '.NaN', '.NAN']) WORDS.set(form, Number.NaN);

const INTEGER = /^([-+]?)(0[xX][0-9a-fA-F]+|0[bB][01]+|0[oO]?[0-7]+|0|[1-9]\d*)$/;
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?$/;

/** The number that Go's YAML libraries read from a plain scalar, if they read one. */
export function yamlNumber(text: string): number | undefined {
  // Digits, signs and the dot all come before letters.
  if (text === '' || text.charCodeAt(0) > 57 || !/^[-+.\d]/.test(text)) return undefined;
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text);
  // After a leading dot Go's own float syntax decides, which allows `_` only between digits.
  const digits = text.startsWith('.') ? text.replace(/(?<=\d)_(?=\d)/g, '') : text.replaceAll('_', '');
  const [, sign, magnitude] = INTEGER.exec(digits) ?? [];
  if (magnitude !== undefined) {
    const size = BigInt(magnitude.replace(/^0(?=\d)/, '0o'));
    const fits = sign === '-' ? size <= 2n ** 63n : size < 2n ** (sign ? 63n : 64n);
    if (fits) return Number(sign === '-' ? -size : size);
  }
  return FLOAT.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : undefined;
}

/** Go prints a float key with the fewest digits that identify it as a 32-bit float. */
function floatKey(value: number): string {
  const single = Math.fround(value);
  if (!Number.isFinite(single)) return Number.isNaN(single) ? '.nan' : `${single < 0 ? '-' : ''}.inf`;
  let digits = 1;
  while (Math.fround(Number(single.toPrecision(digits))) !== single) digits += 1;
  const shortest = Number(single.toPrecision(digits));
  const [mantissa = '', power = ''] = shortest.toExponential().split('e');
  if (Number(power) >= -4 && Number(power) < 6) return String(shortest);
  return `${mantissa}e${power[0]}${power.slice(1).padStart(2, '0')}`;
}

/** YAML as kubectl reads it, which is close to YAML 1.1. kustomize reads kustomization files the same way. */
export const kubectlDialect: Dialect = {
  plain(text) {
    const word = text.length <= 5 ? WORDS.get(text) : undefined;
    return word === undefined ? (yamlNumber(text) ?? text) : word;
  },
  key({ value, text }) {
    if (typeof value !== 'number') return value === null ? undefined : `${value}`;
    const digits = text.replaceAll('_', '');
    if (!INTEGER.test(digits)) return floatKey(value);
    return /^-?[1-9]\d*$/.test(digits) ? digits : String(value);
  },
  duplicateKeys: 'last-wins',
  mergeOverwrites: true,
};
