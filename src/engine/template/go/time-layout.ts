import { CallError } from '../error.ts';
import { SECOND } from './duration.ts';
import { quote } from './quote.ts';

export interface Time {
  /** Since 1970. */
  readonly nanoseconds: bigint;
  /** Seconds east of UTC. */
  readonly offset: number;
  /** The zone's short name, where it has one. */
  readonly zone: string;
}

export const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
export const DAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');

/** The parts of Go's reference time, `Mon Jan 2 15:04:05 MST 2006`, as a layout may write them. */
const ELEMENT =
  /(January|Jan(?![a-z])|Monday|Mon(?![a-z])|MST|002|0[1-6]|15|2006|__2|_2(?!006)|[1-5]|PM|pm|[-Z]07(?:0000|:00:00|00|:00)?|[.,](?:0+|9+)(?!\d))/;

export const fractionOf = ({ nanoseconds }: Time): bigint => ((nanoseconds % SECOND) + SECOND) % SECOND;
export const secondsOf = (time: Time): bigint => (time.nanoseconds - fractionOf(time)) / SECOND;

/** A `Date` whose UTC fields are the time's own. */
export const clockOf = (time: Time): Date => new Date((Number(secondsOf(time)) + time.offset) * 1000);

export function dayOfYear(clock: Date): number {
  return Math.floor((clock.getTime() - new Date(clock).setUTCMonth(0, 1)) / 86_400_000) + 1;
}

const padded = (value: number, length: number, fill = '0'): string => String(value).padStart(length, fill);

function offsetText(element: string, offset: number): string {
  if (element[0] === 'Z' && offset === 0) return 'Z';
  const size = Math.abs(offset);
  const parts = [size / 3600, (size / 60) % 60, size % 60].map((part) => padded(Math.floor(part), 2));
  return (offset < 0 ? '-' : '+') + element.slice(1).replace(/\d\d/g, () => parts.shift() as string);
}

export function formatTime(time: Time, layout: string): string {
  const clock = clockOf(time);
  const hour = clock.getUTCHours();
  const [month, weekday] = [MONTHS[clock.getUTCMonth()] ?? '', DAYS[clock.getUTCDay()] ?? ''];
  const numbers = [
    clock.getUTCMonth() + 1,
    clock.getUTCDate(),
    hour % 12 || 12,
    clock.getUTCMinutes(),
    clock.getUTCSeconds(),
    clock.getUTCFullYear() % 100,
  ];
  const named: Readonly<Record<string, string>> = {
    January: month,
    Jan: month.slice(0, 3),
    Monday: weekday,
    Mon: weekday.slice(0, 3),
    MST: time.zone || offsetText('-0700', time.offset),
    2006: padded(clock.getUTCFullYear(), 4),
    15: padded(hour, 2),
    '002': padded(dayOfYear(clock), 3),
    __2: padded(dayOfYear(clock), 3, ' '),
    _2: padded(clock.getUTCDate(), 2, ' '),
    PM: hour < 12 ? 'AM' : 'PM',
    pm: hour < 12 ? 'am' : 'pm',
  };
  return layout.replace(new RegExp(ELEMENT, 'g'), (element) => {
    if (/^[-Z]/.test(element)) return offsetText(element, time.offset);
    if (!/^[.,]/.test(element)) return named[element] ?? padded(numbers[Number(element) - 1] as number, element.length);
    const text = element[0] + padded(Number(fractionOf(time)), 9).slice(0, element.length - 1);
    return element[1] === '9' ? text.replace(/[.,]?0*$/, '') : text;
  });
}

const namesPattern = (names: readonly string[], length?: number): string =>
  names.map((name) => name.slice(0, length)).join('|');

/** The field that an element sets, and the text that it takes. */
function readerOf(element: string): [field: string, pattern: string] {
  if (element.startsWith('Jan')) return ['monthName', namesPattern(MONTHS, element === 'Jan' ? 3 : undefined)];
  if (element.startsWith('Mon')) return ['weekday', namesPattern(DAYS, element === 'Mon' ? 3 : undefined)];
  if (/^[.,]/.test(element))
    return ['fraction', element[1] === '9' ? '(?:[.,]\\d+)?' : `[.,]\\d{${element.length - 1}}`];
  if (/^[-Z]/.test(element))
    return ['offset', `${element[0] === 'Z' ? 'Z|' : ''}[-+]${element.slice(1).replace(/\d/g, '\\d')}`];
  const special: Readonly<Record<string, [string, string]>> = {
    MST: ['zone', '[A-Z]{3,5}'],
    2006: ['year', '\\d{4}'],
    15: ['hour', '\\d\\d?'],
    '002': ['yearDay', '\\d{3}'],
    __2: ['yearDay', ' {0,2}\\d{1,3}'],
    _2: ['day', ' ?\\d\\d?'],
    PM: ['half', '[AP]M'],
    pm: ['half', '[AP]M'],
  };
  const field = ['month', 'day', 'hour', 'minute', 'second', 'shortYear'][Number(element) - 1] as string;
  return special[element] ?? [field, element.length > 1 ? '\\d\\d' : '\\d\\d?'];
}

/** `time.Parse`, with UTC for a text that names no offset. */
export function parseTime(layout: string, text: string): Time {
  const found: Record<string, string | undefined> = {};
  const parts = layout.split(ELEMENT);
  let rest = text;
  for (const [index, part] of parts.entries()) {
    const literal = part.replace(/[^\w ]/g, '\\$&').replace(/ +/g, '(?: +|$)');
    const [field, pattern] = index % 2 === 1 ? readerOf(part) : ['', literal];
    const taken = new RegExp(`^(?:${pattern})`, field ? 'i' : '').exec(rest)?.[0];
    if (taken === undefined) {
      throw new CallError(
        `parsing time ${quote(text)} as ${quote(layout)}: cannot parse ${quote(rest)} as ${quote(part)}`,
      );
    }
    found[field] = taken;
    rest = rest.slice(taken.length);
    if (field !== 'second' || /^[.,]/.test(parts[index + 1] || parts[index + 2] || '')) continue;
    found.fraction = /^[.,]\d+/.exec(rest)?.[0] ?? '';
    rest = rest.slice(found.fraction.length);
  }
  if (rest) throw new CallError(`parsing time ${quote(text)}: extra text: ${quote(rest)}`);
  return timeFrom(found, text);
}

function timeFrom(found: Readonly<Record<string, string | undefined>>, text: string): Time {
  const number = (field: string, fallback = 0): number => Number(found[field] ?? fallback);
  const monthName = found.monthName?.toLowerCase();
  const month = monthName
    ? MONTHS.findIndex((name) => name.toLowerCase().startsWith(monthName))
    : number('month', 1) - 1;
  const year = found.shortYear ? number('shortYear') + (number('shortYear') >= 69 ? 1900 : 2000) : number('year');
  const hour = found.half ? (number('hour') % 12) + (/p/i.test(found.half) ? 12 : 0) : number('hour');
  const clock = new Date(0);
  clock.setUTCFullYear(year, found.yearDay ? 0 : month, number('yearDay', number('day', 1)));
  const fits = {
    month: month >= 0 && month < 12,
    hour: hour < 24,
    minute: number('minute') < 60,
    second: number('second') < 60,
    day: found.yearDay || clock.getUTCMonth() === month,
  };
  const wrong = Object.entries(fits).find(([, holds]) => !holds);
  if (wrong) throw new CallError(`parsing time ${quote(text)}: ${wrong[0]} out of range`);
  const [hours = 0, minutes = 0, seconds = 0] = found.offset?.match(/\d\d/g)?.map(Number) ?? [];
  const offset = (found.offset?.[0] === '-' ? -1 : 1) * (hours * 3600 + minutes * 60 + seconds);
  const unix = clock.setUTCHours(hour, number('minute'), number('second')) / 1000 - offset;
  const fraction = BigInt((found.fraction ?? '').slice(1, 10).padEnd(9, '0'));
  return { nanoseconds: BigInt(unix) * SECOND + fraction, offset, zone: found.zone ?? (offset === 0 ? 'UTC' : '') };
}
