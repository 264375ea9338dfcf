export const MAX_INT = 2n ** 63n - 1n;
export const MIN_INT = -(2n ** 63n);

const PREFIXED = /^([-+]?)(0[xX](?:_?[\da-fA-F])+|0[bB](?:_?[01])+|0[oO](?:_?[0-7])+|0(?:_?[0-7])*|[1-9](?:_?\d)*)$/;
const DECIMAL_FLOAT = /^[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?$/;
const HEX_FLOAT = /^([-+]?)0[xX]([\da-fA-F]*)\.?([\da-fA-F]*)[pP]([-+]?\d+)$/;
/** No 64-bit number needs more, and BigInt is slow on very long digits. */
const MOST_DIGITS = 200;

/** An integer in Go's syntax, whose prefix gives the base. It may be of any size. */
export function parseInteger(text: string): bigint | undefined {
  const [, sign, digits] = (text.length <= MOST_DIGITS && PREFIXED.exec(text)) || [];
  if (digits === undefined) return undefined;
  const size = BigInt(digits.replaceAll('_', '').replace(/^0(?=\d)/, '0o'));
  return sign === '-' ? -size : size;
}

/** `strconv.ParseInt` in base 10, which gives the nearest int64 for one that is too large. */
export function parseDecimal(text: string): bigint | undefined {
  if (!/^[-+]?\d+$/.test(text) || text.length > MOST_DIGITS) return undefined;
  const value = BigInt(text);
  return value > MAX_INT ? MAX_INT : value < MIN_INT ? MIN_INT : value;
}

/** `strconv.ParseFloat`. */
export function parseFloat64(written: string): number | undefined {
  if (/^[-+]?inf(?:inity)?$/i.test(written)) return written[0] === '-' ? -Infinity : Infinity;
  if (/^nan$/i.test(written)) return Number.NaN;
  const text = written.replace(/(?<=\d)_(?=\d)/g, '');
  const [, sign, whole, fraction = '', power] = HEX_FLOAT.exec(text) ?? [];
  const value = DECIMAL_FLOAT.test(text)
    ? Number(text)
    : Number.parseInt(`${sign}${whole}${fraction}`, 16) * 2 ** (Number(power) - 4 * fraction.length);
  return Number.isFinite(value) ? value : undefined;
}

/** A float as `int64(x)` converts it on amd64. */
export const truncated = (value: number): bigint => (Math.abs(value) < 2 ** 63 ? BigInt(Math.trunc(value)) : MIN_INT);

/** The value is `0.digits` times ten to the power `point`. */
interface Digits {
  readonly digits: string;
  readonly point: number;
}

function shortestDigits(size: number): Digits {
  const [mantissa = '', power] = size.toExponential().split('e');
  return size === 0 ? { digits: '', point: 0 } : { digits: mantissa.replace('.', ''), point: Number(power) + 1 };
}

/** A finite float as an integer times a power of two. */
export function binaryParts(size: number): { mantissa: bigint; power: number } {
  const bits = new BigUint64Array(Float64Array.of(size).buffer)[0] as bigint;
  const exponent = Number((bits >> 52n) & 0x7ffn);
  return { mantissa: (bits & (2n ** 52n - 1n)) + (exponent ? 2n ** 52n : 0n), power: (exponent || 1) - 1075 };
}

/** Go rounds the exact value, and a half to the even digit, which `toFixed` does not. */
function roundedDigits(size: number, kept: (point: number) => number): Digits {
  if (size === 0) return shortestDigits(0);
  const { mantissa, power } = binaryParts(size);
  const exact = String(power < 0 ? mantissa * 5n ** BigInt(-power) : mantissa << BigInt(power));
  const point = exact.length + Math.min(power, 0);
  const count = kept(point);
  if (count < 0) return shortestDigits(0);
  const [head, tail] = [exact.slice(0, count), exact.slice(count)];
  const isUp = /^50*$/.test(tail) ? /[13579]$/.test(head) : tail >= '5';
  const digits = isUp ? String(BigInt(head) + 1n) : head;
  return { digits: digits.replace(/0+$/, ''), point: point + digits.length - head.length };
}

function exponential({ digits, point }: Digits, places: number): string {
  const power = digits ? point - 1 : 0;
  const fraction = places > 0 ? `.${digits.slice(1).padEnd(places, '0')}` : '';
  return `${digits[0] ?? '0'}${fraction}e${power < 0 ? '-' : '+'}${String(Math.abs(power)).padStart(2, '0')}`;
}

function fixed({ digits, point }: Digits, places: number): string {
  const whole = point > 0 ? digits.slice(0, point).padEnd(point, '0') : '0';
  const fraction = point < 0 ? '0'.repeat(-point) + digits : digits.slice(point);
  return places > 0 ? `${whole}.${fraction.slice(0, places).padEnd(places, '0')}` : whole;
}

/** `strconv.FormatFloat`. Without a precision it gives the fewest digits that identify the number. */
export function formatFloat(value: number, form: 'e' | 'f' | 'g' = 'g', precision?: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'NaN' : value > 0 ? '+Inf' : '-Inf';
  const sign = value < 0 || Object.is(value, -0) ? '-' : '';
  const size = Math.abs(value);
  const number =
    precision === undefined
      ? shortestDigits(size)
      : roundedDigits(size, (point) =>
          form === 'f' ? point + precision : form === 'e' ? precision + 1 : precision || 1,
        );
  const { digits, point } = number;
  if (form === 'e') return sign + exponential(number, precision ?? digits.length - 1);
  if (form === 'f') return sign + fixed(number, precision ?? digits.length - point);
  const isFar = digits !== '' && (point < -3 || point > (precision === undefined ? 6 : precision || 1));
  return sign + (isFar ? exponential(number, digits.length - 1) : fixed(number, digits.length - point));
}
