import type { Node } from '../model/node.ts';

/** A Kubernetes quantity, in billionths. Like Kubernetes, parsing rounds anything finer away from zero. */
export interface Quantity {
  readonly nanos: bigint;
  /** How it was written, which decides its canonical form. */
  readonly format: 'decimal' | 'binary' | 'exponent';
}

export const ONE = 10n ** 9n;
const DECIMAL_SUFFIXES = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
const BINARY_SUFFIXES = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const QUANTITY = /^([-+]?)(\d{0,100})(?:\.(\d{0,100}))?(?:([numkMGTPE]?)|([KMGTPE]i)|[eE]([-+]?\d{1,3}))$/;

export const divideUp = (amount: bigint, divisor: bigint): bigint => (amount + divisor - 1n) / divisor;

export function parseQuantity(text: string): Quantity | undefined {
  const [, sign, whole, fraction = '', decimal, binary, exponent] = QUANTITY.exec(text) ?? [];
  if (whole === undefined || text === '') return undefined;
  const power =
    (decimal === undefined ? 9 + Number(exponent ?? 0) : 3 * DECIMAL_SUFFIXES.indexOf(decimal)) - fraction.length;
  const digits = BigInt(whole + fraction) * 1024n ** BigInt(BINARY_SUFFIXES.indexOf(binary ?? ''));
  const size = power >= 0 ? digits * 10n ** BigInt(power) : divideUp(digits, 10n ** BigInt(-power));
  return { nanos: sign === '-' ? -size : size, format: binary ? 'binary' : exponent ? 'exponent' : 'decimal' };
}

/** A YAML number reaches the API server as JSON prints it, so `1e3` arrives as `1000`. */
export function quantityOf(node: Node | undefined): Quantity | undefined {
  if (node?.type !== 'scalar' || typeof node.value === 'boolean') return undefined;
  return parseQuantity(String(node.value ?? 0).trim());
}

/** A request, a limit or a bound. The API server rounds these up to thousandths before anything reads them. */
export function resourceAmountOf(node: Node | undefined): Quantity | undefined {
  const quantity = quantityOf(node);
  const milli = ONE / 1000n;
  return quantity && quantity.nanos > 0n ? { ...quantity, nanos: divideUp(quantity.nanos, milli) * milli } : quantity;
}

/** The form in which Kubernetes prints it: `1000m` is `1`, and `1024Ki` is `1Mi`. */
export function canonical({ nanos, format }: Quantity): string {
  if (nanos === 0n) return '0';
  const isBinary = format === 'binary' && nanos % ONE === 0n && nanos >= 1024n * ONE;
  const [step, suffixes] = isBinary ? [1024n, BINARY_SUFFIXES] : [1000n, DECIMAL_SUFFIXES];
  let amount = isBinary ? nanos / ONE : nanos;
  let index = 0;
  while (amount % step === 0n && index < suffixes.length - 1) {
    amount /= step;
    index += 1;
  }
  return `${amount}${format === 'exponent' && index !== 3 ? `e${3 * index - 9}` : suffixes[index]}`;
}
