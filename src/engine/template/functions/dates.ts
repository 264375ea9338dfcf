import { type Datum, float, int, type Str, str, traced } from '../datum.ts';
import { CallError, orElse } from '../error.ts';
import { computing, type Functions, simple, type TemplateFunction } from '../function.ts';
import { durationDatum, durationText, HOUR, parseDuration, SECOND } from '../go/duration.ts';
import { MAX_INT, parseDecimal, parseFloat64 } from '../go/numbers.ts';
import { quote } from '../go/quote.ts';
import { inZone, timeDatum, timeOf, ZERO_TIME } from '../go/time.ts';
import { formatTime, parseTime, secondsOf, type Time } from '../go/time-layout.ts';

const UNKNOWN = { unknown: 'the time of the install or upgrade' };
/** Stands in for the clock, which no result may depend on. */
const NOW: Time = { nanoseconds: 946_684_800n * SECOND, offset: 0, zone: 'UTC' };

/** Sprig takes a time or whole seconds, and the present for all else: also for a number from a values file. */
function instantOf(date: Datum): Time | undefined {
  return timeOf(date) ?? (date.kind === 'int' ? { ...NOW, nanoseconds: date.value * SECOND } : undefined);
}

function dateInZone(layout: string, date: Datum, zone: string): Str {
  const time = instantOf(date);
  return str(formatTime(inZone(time ?? NOW, zone), layout), time ? undefined : UNKNOWN);
}

function modified(span: Str, date: Datum): Datum {
  const time = timeOf(date) as Time;
  return timeDatum({ ...time, nanoseconds: time.nanoseconds + parseDuration(span.value) });
}

const ROUND_UNITS = [
  [365n * 24n * HOUR, 'y'],
  [30n * 24n * HOUR, 'mo'],
  [24n * HOUR, 'd'],
  [HOUR, 'h'],
  [60n * SECOND, 'm'],
  [SECOND, 's'],
] as const;

const inAZone = computing('string any string', (layout: Str, date: Datum, zone: Str) =>
  dateInZone(layout.value, date, zone.value),
);
const mustDateModify = computing('string time.Time', modified);
const dateModify = computing('string time.Time', (span: Str, date: Datum) => orElse(() => modified(span, date), date));

export const dateFunctions: Functions = {
  now: computing('', () => traced(timeDatum(NOW), UNKNOWN)),
  ago: computing('any', () => str('0s', UNKNOWN)),
  date: computing('string any', (layout: Str, date: Datum) => dateInZone(layout.value, date, 'Local')),
  dateInZone: inAZone,
  date_in_zone: inAZone,
  htmlDate: computing('any', (date: Datum) => dateInZone('2006-01-02', date, 'Local')),
  htmlDateInZone: computing('any string', (date: Datum, zone: Str) => dateInZone('2006-01-02', date, zone.value)),
  dateModify,
  date_modify: dateModify,
  mustDateModify,
  must_date_modify: mustDateModify,
  toDate: simple('string string', (layout: string, text: string) =>
    timeDatum(orElse(() => parseTime(layout, text), ZERO_TIME)),
  ),
  mustToDate: simple('string string', (layout: string, text: string) => timeDatum(parseTime(layout, text))),
  unixEpoch: computing('time.Time', (date: Datum) => String(secondsOf(timeOf(date) as Time))),
  duration: computing('any', (seconds: Datum) => {
    const count =
      seconds.kind === 'string'
        ? parseDecimal(seconds.value)
        : seconds.type === 'int64'
          ? (seconds.value as bigint)
          : 0n;
    return durationText(BigInt.asIntN(64, (count ?? 0n) * SECOND));
  }),
  durationRound: computing('any', (span: Datum) => {
    if (timeOf(span)) return str('0s', UNKNOWN);
    const given =
      span.kind === 'string'
        ? orElse(() => parseDuration(span.value), 0n)
        : span.type === 'int64'
          ? (span.value as bigint)
          : 0n;
    const size = given < 0n ? -given : given;
    const [unit, name] = ROUND_UNITS.find(([each]) => size > each) ?? [];
    return unit ? `${size / unit}${name}` : '0s';
  }),
};

/** A duration, its text, or a number of seconds. */
function asDuration(given: Datum): bigint {
  if (given.kind === 'int' && given.type === 'time.Duration') return given.value;
  const text = given.kind === 'string' ? given.value.trim() : undefined;
  const parsed = text ? orElse(() => parseDuration(text), undefined) : undefined;
  if (parsed !== undefined) return parsed;
  const seconds = text
    ? parseFloat64(text)
    : given.kind === 'int' || given.kind === 'float'
      ? Number(given.value)
      : undefined;
  if (seconds !== undefined && Math.abs(seconds * 1e9) <= MAX_INT) return BigInt(Math.trunc(seconds * 1e9));
  if (seconds !== undefined) throw new CallError(`duration seconds overflow: ${seconds}`);
  if (text !== undefined)
    throw new CallError(text ? `could not parse duration ${quote(given.value as string)}` : 'empty duration');
  throw new CallError(given.kind === 'nil' ? 'invalid duration' : `unsupported duration type ${given.type}`);
}

const spanOf = (given: Datum): bigint => orElse(() => asDuration(given), 0n);
const fractional = (unit: bigint): TemplateFunction =>
  computing('any', (span: Datum) => float(Number(spanOf(span)) / Number(unit)));
const whole = (unit: bigint): TemplateFunction => computing('any', (span: Datum) => int(spanOf(span) / unit, 'int64'));

const toMultiple = (rounds: boolean): TemplateFunction =>
  computing('any any', (given: Datum, multiple: Datum) => {
    const [span, unit] = [spanOf(given), spanOf(multiple)];
    const shifted = rounds ? span + (span < 0n ? -unit : unit) / 2n : span;
    return durationDatum(unit > 0n ? shifted - (shifted % unit) : span);
  });

/** Helm's own. */
export const durationFunctions: Functions = {
  mustToDuration: computing('any', (span: Datum) => durationDatum(asDuration(span))),
  durationNanoseconds: whole(1n),
  durationMicroseconds: whole(1000n),
  durationMilliseconds: whole(1_000_000n),
  durationSeconds: fractional(SECOND),
  durationMinutes: fractional(60n * SECOND),
  durationHours: fractional(HOUR),
  durationDays: fractional(24n * HOUR),
  durationWeeks: fractional(7n * 24n * HOUR),
  durationRoundTo: toMultiple(true),
  durationTruncateTo: toMultiple(false),
};
