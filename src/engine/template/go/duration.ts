import { float, type Int, int, type Methods, str, typed } from '../datum.ts';
import { CallError } from '../error.ts';
import { MAX_INT } from './numbers.ts';
import { quote } from './quote.ts';

export const SECOND = 1_000_000_000n;
export const HOUR = 3600n * SECOND;

const UNITS = new Map([
  ['ns', 1n],
  ['us', 1000n],
  ['µs', 1000n],
  ['μs', 1000n],
  ['ms', 1_000_000n],
  ['s', SECOND],
  ['m', 60n * SECOND],
  ['h', HOUR],
]);

/** `time.ParseDuration`, in nanoseconds. */
export function parseDuration(text: string): bigint {
  const body = text.replace(/^[-+]/, '');
  const invalid = (what = 'invalid'): CallError => new CallError(`time: ${what} duration ${quote(text)}`);
  if (body === '0') return 0n;
  if (body === '' || body.length > 1000) throw invalid();
  let total = 0n;
  for (const [all, whole = '', fraction = '', name = ''] of body.matchAll(/(\d*)(?:\.(\d*))?([^\d.]*)/g)) {
    if (all === '') continue;
    if (whole + fraction === '') throw invalid();
    const unit = UNITS.get(name);
    if (!unit) throw invalid(name ? `unknown unit ${quote(name)} in` : 'missing unit in');
    total += (BigInt(whole + fraction) * unit) / 10n ** BigInt(fraction.length);
  }
  if (total > MAX_INT) throw invalid();
  return text.startsWith('-') ? -total : total;
}

function decimal(count: bigint, unit: bigint): string {
  const fraction = String(unit + (count % unit))
    .slice(1)
    .replace(/0+$/, '');
  return `${count / unit}${fraction && `.${fraction}`}`;
}

/** `Duration.String`. */
export function durationText(nanoseconds: bigint): string {
  if (nanoseconds < 0n) return `-${durationText(-nanoseconds)}`;
  if (nanoseconds === 0n) return '0s';
  if (nanoseconds < 1000n) return `${nanoseconds}ns`;
  if (nanoseconds < 1_000_000n) return `${decimal(nanoseconds, 1000n)}µs`;
  if (nanoseconds < SECOND) return `${decimal(nanoseconds, 1_000_000n)}ms`;
  const minutes = nanoseconds / (60n * SECOND);
  return `${minutes >= 60n ? `${minutes / 60n}h` : ''}${minutes > 0n ? `${minutes % 60n}m` : ''}${decimal(nanoseconds % (60n * SECOND), SECOND)}s`;
}

export function durationDatum(nanoseconds: bigint): Int {
  const fractional = (unit: bigint): Methods[string] => ({
    parameters: '',
    call: () => float(Number(nanoseconds) / Number(unit)),
  });
  const whole = (unit: bigint): Methods[string] => ({ parameters: '', call: () => int(nanoseconds / unit, 'int64') });
  return typed(int(nanoseconds), 'time.Duration', {
    String: { parameters: '', call: () => str(durationText(nanoseconds)) },
    Hours: fractional(HOUR),
    Minutes: fractional(60n * SECOND),
    Seconds: fractional(SECOND),
    Milliseconds: whole(1_000_000n),
    Microseconds: whole(1000n),
    Nanoseconds: whole(1n),
  });
}
