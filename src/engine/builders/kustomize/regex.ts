import { LIMITS } from '../../limits.ts';
import type { Span } from '../../model/origin.ts';
import { fail, type Run, refuse } from './run.ts';

// Go matches in linear time and JavaScript backtracks, so a pattern such as (a+)+b must not reach RegExp.
// Here RegExp only ever tests one character or one position; the rest is a Thompson automaton.

interface State {
  /** A sticky pattern for one character or one position. Without it the state only forks. */
  readonly test?: RegExp;
  readonly next: State[];
}

/** Builds the states of a part of a pattern in front of those that follow it. */
type Part = (next: State) => State;

const TOKEN =
  /\(\?[imsU]+\)|\(\?(?:[imsU]*:|P?<\w+>)|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|\\[pPx]\{\w+\}|\\x\w\w|\\[pP]\w|\\.|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gsu;
const REPEAT = /^(?:[*+?]|\{(\d+)(,?)(\d*)\})/;
const POSIX_CLASSES: Readonly<Record<string, string>> = {
  alnum: 'a-zA-Z\\d',
  alpha: 'a-zA-Z',
  digit: '\\d',
  lower: 'a-z',
  upper: 'A-Z',
  space: '\\s',
  word: '\\w',
  xdigit: 'a-fA-F\\d',
};

export const isLiteral = (pattern: string): boolean => !/[\\.+*?()|[\]{}^$]/.test(pattern);

/** One of Go's single-character tokens in JavaScript's syntax. */
function translate(token: string): string {
  const escaped = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`;
  if (token === '\\A') return '^';
  if (token === '\\z') return '$';
  if (/^[\]{}]$/.test(token)) return escaped(token);
  return token
    .replace(/\\([^a-zA-Z\d])/g, (_, character: string) => escaped(character))
    .replace(/\[:(\w+):\]/g, (whole, name: string) => POSIX_CLASSES[name] ?? whole)
    .replace(/^(\[\^?)\]/, '$1\\]')
    .replace(/\\x\{/g, '\\u{')
    .replace(/\\([pP])(\w)/g, '\\$1{$2}');
}

function compile(run: Run, pattern: string, at: Span): State {
  const tooLarge = (): never => refuse(at, 'patternSize', 'states in one regular expression');
  const invalid = (): never => fail(at, 'This is no valid regular expression.', { remedy: 'For any text, write .*' });
  if (pattern.length > LIMITS.patternSize) tooLarge();
  const tokens = (pattern.match(TOKEN) ?? []).reverse();
  let size = 0;
  const state = (next: State[], test?: RegExp): State => {
    size += 1;
    run.spend(1);
    return size > LIMITS.patternSize ? tooLarge() : { test, next };
  };

  const repeated = (part: Part, token: string): Part => {
    const [sign, from, comma, to] = REPEAT.exec(token) ?? [];
    const least = from ? Number(from) : Number(sign === '+');
    const most = sign === '?' ? 1 : from && !comma ? least : Number(to || Number.POSITIVE_INFINITY);
    if (least > most || least > 1000 || (to && most > 1000)) invalid();
    return (next) => {
      let start = state([next]);
      if (Number.isFinite(most)) for (let count = least; count < most; count++) start = state([part(start), next]);
      else start.next.push(part(start));
      for (let count = 0; count < least; count++) start = part(start);
      return start;
    };
  };

  const single = (token: string, flags: string): Part => {
    try {
      const test = new RegExp(translate(token), `uy${flags.includes('i') ? 'i' : ''}`);
      return (next) => state([next], test);
    } catch {
      return invalid();
    }
  };

  const group = (depth: number, inherited: string): Part => {
    if (depth > LIMITS.nesting) tooLarge();
    let flags = inherited;
    let parts: Part[] = [];
    const choices = [parts];
    let token = tokens.pop();
    for (let isRepeat = false; token !== undefined && token !== ')'; token = tokens.pop()) {
      const wasRepeat = isRepeat;
      isRepeat = REPEAT.test(token);
      if (isRepeat) parts.push(repeated((!wasRepeat && parts.pop()) || invalid(), token));
      else if (token === '|') {
        parts = [];
        choices.push(parts);
      } else if (/^\(.+\)$/.test(token)) flags += token;
      else if (token.startsWith('(')) parts.push(group(depth + 1, token.endsWith(':') ? flags + token : flags));
      else parts.push(single(token, flags));
    }
    if ((token === ')') !== depth > 0) invalid();
    return (next) => state(choices.map((choice) => choice.reduceRight((after, part) => part(after), next)));
  };

  return group(0, '')({ next: [] });
}

/** Go's `regexp.MatchString`: true where the pattern matches anywhere in a text. */
export function searcher(run: Run, pattern: string, at: Span): (text: string) => boolean {
  if (isLiteral(pattern)) return (text) => text.includes(pattern);
  const start = compile(run, pattern, at);
  const answers = new Map<string, boolean>();
  const search = (text: string): boolean => {
    let waiting: State[] = [];
    for (let index = 0; index <= text.length; index += (text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1) {
      const reached = new Set([start, ...waiting]);
      waiting = [];
      for (const { test, next } of reached) {
        if (next.length === 0) return true;
        if (test) test.lastIndex = index;
        if (test && !test.test(text)) continue;
        if (test && test.lastIndex > index) waiting.push(...next);
        else for (const each of next) reached.add(each);
      }
      run.spend(reached.size);
      if (waiting.length === 0 && pattern.startsWith('^') && !pattern.includes('|')) return false;
    }
    return false;
  };
  return (text) => {
    const answer = answers.get(text) ?? search(text);
    answers.set(text, answer);
    return answer;
  };
}

/** A test for the whole of a text. The empty pattern matches all. */
export function matcher(run: Run, pattern: string, at: Span): (text: string) => boolean {
  if (isLiteral(pattern)) return (text) => !pattern || text === pattern;
  return searcher(run, `^(?:${pattern})$`, at);
}
