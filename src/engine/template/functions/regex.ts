import { type Matcher, RE2JS, RE2JSException } from 're2js';
import { type Datum, nilList, piecesOf, type Str, str, stringList, textDatum, textOfDatum } from '../datum.ts';
import { derived } from '../derive.ts';
import { spliceText, type TextEdit } from '../edit-text.ts';
import { CallError, orElse } from '../error.ts';
import { type Call, type Functions, simple, type TemplateFunction, tracing } from '../function.ts';
import { quote } from '../go/quote.ts';
import { TextCache } from '../text-cache.ts';
import { type Piece, PieceIndex } from '../traced-text.ts';

class Patterns extends TextCache<RE2JS | string> {}

function compile(pattern: string): RE2JS | string {
  try {
    return RE2JS.compile(pattern);
  } catch (error) {
    if (error instanceof RE2JSException) return error.message;
    throw error;
  }
}

/** re2js first seeks the literal text that every match holds, and does no more where that is absent. */
function lacksLiteral(compiled: RE2JS, text: string): boolean {
  const literal: unknown = compiled.re2().prefilter?.str;
  return typeof literal === 'string' && !text.includes(literal);
}

/** Sprig's plain forms panic at a bad pattern, with other words than the `must` forms return. */
function matcherFor({ session }: Call, pattern: string, text: string, isMust: boolean): Matcher {
  session.spendOnce(`pattern ${pattern}`, 400 + 16 * pattern.length);
  const compiled = session.caches.of(Patterns).get(pattern, compile);
  const states = typeof compiled === 'string' ? 0 : compiled.programSize();
  session.spendOnce(`states ${pattern}`, 16 * states);
  const isQuick = typeof compiled === 'string' || lacksLiteral(compiled, text);
  session.spend(16 + pattern.length + text.length * (isQuick ? 1 / 64 : Math.max(1, states / 16) / 2));
  if (typeof compiled !== 'string') return compiled.matcher(text);
  throw new CallError(
    isMust ? compiled : `regexp: Compile(${pattern.includes('`') ? quote(pattern) : `\`${pattern}\``}): ${compiled}`,
  );
}

/** Go passes over an empty match that touches the one before. */
function* matches(call: Call, matcher: Matcher, most = -1): Generator<Matcher> {
  for (let [count, lastEnd] = [0, -1]; count !== most && matcher.find(); lastEnd = matcher.end()) {
    call.session.spend(8);
    if (matcher.start() === lastEnd && matcher.end() === lastEnd) continue;
    count += 1;
    yield matcher;
  }
}

/** The replacement with `$1` and `${name}` filled in. A name runs as far as it can, so `$1x` is no group. */
function expanded(replacement: Str, matcher: Matcher, index: PieceIndex): readonly Piece[] {
  const edits = Array.from(replacement.value.matchAll(/\$(?:\$|(\w+)|\{(\w+)\})/g), (found): TextEdit => {
    const name = found[1] ?? found[2];
    const range = { start: found.index, end: found.index + found[0].length };
    if (name === undefined) return { ...range, end: range.start + 1, pieces: [] };
    const group = /^(?:0|[1-9]\d*)$/.test(name) ? Number(name) : matcher.pattern().namedGroups()[name];
    const isMatched = typeof group === 'number' && group <= matcher.groupCount() && matcher.start(group) >= 0;
    return { ...range, pieces: isMatched ? index.slice(matcher.start(group), matcher.end(group)) : [] };
  });
  return spliceText(textOfDatum(replacement), edits).pieces;
}

const replacer = (isMust: boolean, expands: boolean): TemplateFunction =>
  tracing('string string string', function (pattern: Str, text: Str, replacement: Str) {
    const index = new PieceIndex(piecesOf(text));
    const edits = Array.from(matches(this, matcherFor(this, pattern.value, text.value, isMust)), (matcher) => {
      const pieces = expands ? expanded(replacement, matcher, index) : piecesOf(replacement);
      this.session.spendText(pieces.reduce((length, each) => length + each.text.length + 16, 0));
      return { start: matcher.start(), end: matcher.end(), pieces };
    });
    const result = edits.length === 0 ? text : textDatum(spliceText(textOfDatum(text), edits));
    return pattern.node ? derived(str(result.value), [pattern, result]) : result;
  });

function family(isMust: boolean): Record<string, TemplateFunction> {
  return {
    Match: simple('string string', function (pattern: string, text: string) {
      const isMatch = (): boolean => matcherFor(this, pattern, text, isMust).find();
      return isMust ? isMatch() : orElse(isMatch, false);
    }),
    Find: simple('string string', function (pattern: string, text: string) {
      const matcher = matcherFor(this, pattern, text, isMust);
      return matcher.find() ? text.slice(matcher.start(), matcher.end()) : '';
    }),
    FindAll: simple('string string int', function (pattern: string, text: string, most: number) {
      const all = matches(this, matcherFor(this, pattern, text, isMust), most);
      const found = Array.from(all, (matcher) => text.slice(matcher.start(), matcher.end()));
      return found.length > 0 ? stringList(found) : nilList('[]string');
    }),
    Split: simple('string string int', function (pattern: string, text: string, most: number): Datum {
      const all = matches(this, matcherFor(this, pattern, text, isMust), most);
      if (most === 0) return nilList('[]string');
      if (pattern && !text) return stringList(['']);
      const parts: string[] = [];
      let [start, end] = [0, 0];
      for (const matcher of all) {
        if (parts.length === most - 1) break;
        end = matcher.start();
        if (matcher.end() > 0) parts.push(text.slice(start, end));
        start = matcher.end();
      }
      return stringList(end === text.length ? parts : [...parts, text.slice(start)]);
    }),
    ReplaceAll: replacer(isMust, true),
    ReplaceAllLiteral: replacer(isMust, false),
  };
}

const named = (prefix: string, functions: Functions): Functions =>
  Object.fromEntries(Object.entries(functions).map(([name, each]) => [prefix + name, each]));

export const regexFunctions: Functions = {
  ...named('regex', family(false)),
  ...named('mustRegex', family(true)),
  regexQuoteMeta: simple('string', (text: string) => text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&')),
};
