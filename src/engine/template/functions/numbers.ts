import { type Datum, type Float, float, type Int, int, list, str } from '../datum.ts';
import { CallError } from '../error.ts';
import { type Call, computing, type Functions, simple, type TemplateFunction } from '../function.ts';
import { printed } from '../go/format.ts';
import { formatFloat, MAX_INT, MIN_INT, parseDecimal, parseFloat64, parseInteger, truncated } from '../go/numbers.ts';

/** As spf13/cast converts: what is no number gives 0, and so does "1.5". */
export function toInteger(datum: Datum): bigint {
  if (datum.kind === 'int') return datum.type === 'time.Duration' ? 0n : datum.value;
  if (datum.kind === 'float') return truncated(datum.value);
  if (datum.kind !== 'string') return datum.value === true ? 1n : 0n;
  const value = parseInteger(datum.value.replace(/\.0+$/, '')) ?? 0n;
  return value < MIN_INT || value > MAX_INT ? 0n : value;
}

function toFloat(datum: Datum): number {
  if (datum.kind === 'float') return datum.value;
  return datum.kind === 'string' ? (parseFloat64(datum.value) ?? 0) : Number(toInteger(datum));
}

const int64 = (value: bigint): Int => int(BigInt.asIntN(64, value), 'int64');

const integers = (parameters: string, step: (a: bigint, b: bigint) => bigint, ...first: bigint[]): TemplateFunction =>
  computing(parameters, (...args) =>
    int64([...first, ...args.map(toInteger)].reduce((a, b) => BigInt.asIntN(64, step(a, b)))),
  );

function divisor(value: bigint): bigint {
  if (value === 0n) throw new CallError('runtime error: integer divide by zero');
  return value;
}

/** A decimal fraction: Sprig's float arithmetic is decimal, so 0.1 + 0.2 is 0.3. */
type Decimal = readonly [digits: bigint, places: number];

const DIVISION_PLACES = 16;

function decimalOf(value: number): Decimal {
  if (!Number.isFinite(value)) throw new CallError(`Cannot create a Decimal from ${formatFloat(value)}`);
  const [whole = '', fraction = ''] = formatFloat(value, 'f').split('.');
  return [BigInt(whole + fraction), fraction.length];
}

const scaled = (digits: bigint, places: number): bigint => digits * 10n ** BigInt(places);
const sum = ([a, aPlaces]: Decimal, [b, bPlaces]: Decimal): Decimal => [
  scaled(a, bPlaces) + scaled(b, aPlaces),
  aPlaces + bPlaces,
];

function quotient([a, aPlaces]: Decimal, [b, bPlaces]: Decimal): Decimal {
  if (b === 0n) throw new CallError('decimal division by 0');
  const doubled = scaled(2n * a, bPlaces + DIVISION_PLACES) / scaled(b, aPlaces);
  return [(doubled + (doubled < 0n ? -1n : 1n)) / 2n, DIVISION_PLACES];
}

const decimals = (
  parameters: string,
  step: (a: Decimal, b: Decimal) => Decimal,
  ...first: number[]
): TemplateFunction =>
  computing(parameters, (...args) => {
    const [digits, places] = [...first, ...args.map(toFloat)].map(decimalOf).reduce(step);
    return float(Number(`${digits}e-${places}`));
  });

function steps(call: Call, start: number, stop: number, step: number): number[] {
  const length = step === 0 ? 0 : Math.max(0, Math.ceil((stop - start) / step));
  call.session.spend(length * 2);
  return Array.from({ length }, (_, index) => start + index * step);
}

const intList = (values: readonly number[]): Datum =>
  list(
    values.map((value) => int(value)),
    '[]int',
  );
const max = integers('any ...any', (a, b) => (a - b > 0n ? a : b));

export const numberFunctions: Functions = {
  int: computing('any', (value: Datum) => int(toInteger(value))),
  int64: computing('any', (value: Datum) => int64(toInteger(value))),
  float64: computing('any', (value: Datum) => float(toFloat(value))),
  atoi: simple('string', (text: string) => int(parseDecimal(text) ?? 0)),
  toDecimal: computing('any', (value: Datum) => {
    const [, sign, digits] = /^([-+]?)([0-7]+)$/.exec(printed(value)) ?? [];
    return int64(digits ? toInteger(str(`${sign}0${digits}`)) : 0n);
  }),
  add: integers('...any', (a, b) => a + b, 0n),
  add1: integers('any', (a, b) => a + b, 1n),
  sub: integers('any any', (a, b) => a - b),
  mul: integers('any ...any', (a, b) => a * b),
  div: integers('any any', (a, b) => a / divisor(b)),
  mod: integers('any any', (a, b) => a % divisor(b)),
  max,
  biggest: max,
  min: integers('any ...any', (a, b) => (a - b < 0n ? a : b)),
  addf: decimals('...any', sum, 0),
  add1f: decimals('any', sum, 1),
  subf: decimals('any ...any', (a, [digits, places]) => sum(a, [-digits, places])),
  mulf: decimals('any ...any', ([a, aPlaces], [b, bPlaces]) => [a * b, aPlaces + bPlaces]),
  divf: decimals('any ...any', quotient),
  maxf: computing('any ...any', (...args) => float(Math.max(...args.map(toFloat)))),
  minf: computing('any ...any', (...args) => float(Math.min(...args.map(toFloat)))),
  floor: computing('any', (value: Datum) => float(Math.floor(toFloat(value)))),
  ceil: computing('any', (value: Datum) => float(Math.ceil(toFloat(value)))),
  round: computing('any int ...float64', (value: Datum, places: Int, ...[threshold]: Float[]) => {
    const scale = Number(`1e${places.value}`);
    const shifted = scale * toFloat(value);
    return float((shifted % 1 >= (threshold?.value ?? 0.5) ? Math.ceil(shifted) : Math.floor(shifted)) / scale);
  }),
  until: simple('int', function (count: number) {
    return intList(steps(this, 0, count, count < 0 ? -1 : 1));
  }),
  untilStep: simple('int int int', function (start: number, stop: number, step: number) {
    return intList(steps(this, start, stop, step));
  }),
  seq: simple('...int', function (...args: number[]) {
    const [start = 1, stop] = args.length > 1 ? [args[0], args.at(-1)] : [1, args[0]];
    if (stop === undefined || args.length > 3) return '';
    const direction = stop < start ? -1 : 1;
    return steps(this, start, stop + direction, args.length === 3 ? (args[1] as number) : direction).join(' ');
  }),
};
