import { bool, type Datum, int, type Method, type Methods, type Struct, str, struct, typed } from '../datum.ts';
import { durationDatum, SECOND } from './duration.ts';
import { clockOf, DAYS, dayOfYear, formatTime, fractionOf, MONTHS, secondsOf, type Time } from './time-layout.ts';

export const ZERO_TIME: Time = { nanoseconds: -62_135_596_800n * SECOND, offset: 0, zone: 'UTC' };

/** The time of a `time.Time`. */
export function timeOf(datum: Datum): Time | undefined {
  if (datum.kind !== 'struct' || datum.type !== 'time.Time') return undefined;
  const [nanoseconds, offset, zone] = Array.from(datum.value.fields.values(), (field) => field.value);
  return { nanoseconds: nanoseconds as bigint, offset: Number(offset), zone: zone as string };
}

/** The same instant in a zone of the IANA database. As in Sprig, an unknown zone is UTC, and so is `Local` here. */
export function inZone({ nanoseconds }: Time, timeZone: string): Time {
  const utc = { nanoseconds, offset: 0, zone: 'UTC' };
  if (timeZone === 'UTC' || timeZone === 'Local') return utc;
  const nameIn = (locale: string, timeZoneName: 'short' | 'longOffset'): string =>
    new Intl.DateTimeFormat(locale, { timeZone, timeZoneName }).formatToParts(clockOf(utc)).at(-1)?.value ?? '';
  try {
    const [, sign = '+', hours = '00', minutes = '00'] =
      /([-+])(\d\d):(\d\d)/.exec(nameIn('en-US', 'longOffset')) ?? [];
    // Each locale knows the short names of its own part of the world.
    const short = ['en-US', 'en-GB', 'en-AU', 'en-IN', 'ja-JP']
      .map((locale) => nameIn(locale, 'short'))
      .find((name) => /^[A-Z]+$/.test(name));
    const offset = Number(`${sign}1`) * (Number(hours) * 3600 + Number(minutes) * 60);
    return { nanoseconds, offset, zone: short ?? sign + hours + minutes.replace('00', '') };
  } catch (error) {
    if (error instanceof RangeError) return utc;
    throw error;
  }
}

const getter = (call: () => Datum): Method => ({ parameters: '', call });

export function timeDatum(time: Time): Struct {
  const clock = clockOf(time);
  const { nanoseconds } = time;
  const named = (value: number, type: string, name = ''): Datum =>
    typed(int(value), type, { String: getter(() => str(name)) });
  const since = (other: Datum): bigint => nanoseconds - (timeOf(other) as Time).nanoseconds;
  const number = (value: number): Datum => int(value || 0);
  const methods: Methods = {
    String: getter(() => str(formatTime(time, '2006-01-02 15:04:05.999999999 -0700 MST'))),
    Format: { parameters: 'string', call: (layout) => str(formatTime(time, layout.value as string)) },
    Unix: getter(() => int(secondsOf(time), 'int64')),
    UnixMilli: getter(() => int(nanoseconds / 1_000_000n, 'int64')),
    UnixMicro: getter(() => int(nanoseconds / 1000n, 'int64')),
    UnixNano: getter(() => int(BigInt.asIntN(64, nanoseconds), 'int64')),
    Year: getter(() => number(clock.getUTCFullYear())),
    Month: getter(() => named(clock.getUTCMonth() + 1 || 1, 'time.Month', MONTHS[clock.getUTCMonth()])),
    Day: getter(() => number(clock.getUTCDate())),
    YearDay: getter(() => number(dayOfYear(clock))),
    Weekday: getter(() => named(clock.getUTCDay() || 0, 'time.Weekday', DAYS[clock.getUTCDay()])),
    Hour: getter(() => number(clock.getUTCHours())),
    Minute: getter(() => number(clock.getUTCMinutes())),
    Second: getter(() => number(clock.getUTCSeconds())),
    Nanosecond: getter(() => int(fractionOf(time))),
    IsZero: getter(() => bool(nanoseconds === ZERO_TIME.nanoseconds)),
    UTC: getter(() => timeDatum(inZone(time, 'UTC'))),
    Local: getter(() => timeDatum(inZone(time, 'Local'))),
    Before: { parameters: 'time.Time', call: (other) => bool(since(other) < 0n) },
    After: { parameters: 'time.Time', call: (other) => bool(since(other) > 0n) },
    Equal: { parameters: 'time.Time', call: (other) => bool(since(other) === 0n) },
    Sub: { parameters: 'time.Time', call: (other) => durationDatum(since(other)) },
    Add: {
      parameters: 'time.Duration',
      call: (span) => timeDatum({ ...time, nanoseconds: nanoseconds + (span.value as bigint) }),
    },
    AddDate: {
      parameters: 'int int int',
      call(...args) {
        const [years = 0, months = 0, days = 0] = args.map((each) => Number(each.value));
        const later = new Date(clock).setUTCFullYear(
          clock.getUTCFullYear() + years,
          clock.getUTCMonth() + months,
          clock.getUTCDate() + days,
        );
        return timeDatum({ ...time, nanoseconds: nanoseconds + BigInt(later - clock.getTime() || 0) * 1_000_000n });
      },
    },
  };
  const fields = { wall: int(nanoseconds), ext: int(time.offset), loc: str(time.zone) };
  return struct('time.Time', fields, methods, str(formatTime(time, '2006-01-02T15:04:05.999999999Z07:00')));
}
