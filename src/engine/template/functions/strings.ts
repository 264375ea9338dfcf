import {
  bool,
  chosen,
  type Datum,
  dict,
  type Int,
  list,
  nilList,
  piecesOf,
  type Str,
  str,
  textDatum,
  textOfDatum,
  traced,
} from '../datum.ts';
import { derived, itemsOf } from '../derive.ts';
import { mapPieces, padLines, replaceInText, trimText } from '../edit-text.ts';
import { CallError } from '../error.ts';
import { type Call, type Functions, simple, type TemplateFunction, tracing } from '../function.ts';
import { fromBinary, isAscii, toBinary } from '../go/bytes.ts';
import { printed, printedPieces } from '../go/format.ts';
import { escapeText } from '../go/quote.ts';
import { decide } from '../trace.ts';
import { append, type Piece, PieceIndex, piece, tracedText } from '../traced-text.ts';

export const toText = (datum: Datum): string => (datum.kind === 'string' ? datum.value : printed(datum));

const fromPieces = (pieces: readonly Piece[]): Str => textDatum(tracedText(pieces));

function asString(call: Call, datum: Datum): Str {
  if (datum.type === 'string') return datum as Str;
  call.session.readAll(datum);
  return fromPieces(printedPieces(datum, toText(datum)));
}

/** The items of a list as strings, less the nils. Any other value is a list of one. */
export function textsOf(call: Call, datum: Datum): Str[] {
  if (datum.kind === 'list') call.session.readAll(datum);
  const items = datum.kind === 'list' ? itemsOf(datum) : [datum];
  return items.filter((item) => item.kind !== 'nil').map((item) => asString(call, item));
}

/** An empty piece by which a text depends on a value that it does not print. */
const dependence = (datum: Datum): Piece[] =>
  datum.node || datum.from || datum.when || datum.missing || datum.pieces
    ? [
        piece('', 'value', undefined, {
          node: datum.node,
          from: datum.from,
          when: datum.when,
          missing: datum.missing,
          pieces: datum.pieces,
        }),
      ]
    : [];

/** Prints each argument between two marks, with spaces between them. A nil prints nothing. */
const spaced = (mark: string, change?: (text: string) => string): TemplateFunction => {
  const marks = mark ? [piece(mark, 'layout')] : [];
  return tracing('...any', function (...args) {
    let isFirst = true;
    const pieces: Piece[] = [];
    for (const each of args) {
      if (each.kind === 'nil') {
        append(pieces, dependence(each));
        continue;
      }
      const own = piecesOf(asString(this, each));
      if (!isFirst) pieces.push(piece(' ', 'layout'));
      isFirst = false;
      append(pieces, marks);
      append(pieces, change ? mapPieces(own, change) : own);
      append(pieces, marks);
    }
    return fromPieces(pieces);
  });
};

const indenter = (lead: string): TemplateFunction =>
  tracing('int string', function (width: Int, text: Str) {
    if (width.value < 0n) throw new CallError('strings: negative Repeat count');
    let lines = 1;
    for (let at = text.value.indexOf('\n'); at >= 0; at = text.value.indexOf('\n', at + 1)) lines += 1;
    this.session.spendText(Number(width.value) * lines);
    this.session.spend(lines / 4);
    const padding = ' '.repeat(Number(width.value));
    return fromPieces(padLines(piecesOf(text), padding, lead || padding ? [piece(lead + padding, 'layout')] : []));
  });

/** A range of a text. `by` are the arguments that chose it. */
function cut(text: Str, start: number, end: number, ...by: Datum[]): Str {
  if (start === 0 && end === text.value.length) return text;
  const { pieces } = trimText(textOfDatum(text), start, end);
  return fromPieces([...pieces, ...by.flatMap(dependence)]);
}

function cutBytes(text: Str, range: (length: number) => [number, number], ...by: Datum[]): Datum {
  const binary = toBinary(text.value);
  const [start, end] = range(binary.length);
  if (end > binary.length)
    throw new CallError(`runtime error: slice bounds out of range [:${end}] with length ${binary.length}`);
  if (start > end) throw new CallError(`runtime error: slice bounds out of range [${end < 0 ? '' : start}:${end}]`);
  return isAscii(text.value)
    ? cut(text, start, end, ...by)
    : derived(str(fromBinary(binary.slice(start, end))), [text, ...by]);
}

function trimmed(text: Str, isCut: (character: string) => boolean, ...by: Datum[]): Str {
  const { value } = text;
  let start = 0;
  let end = value.length;
  while (start < end && isCut(value[start] as string)) start += 1;
  while (end > start && isCut(value[end - 1] as string)) end -= 1;
  return cut(text, start, end, ...by);
}

/** Go changes the case of each character by itself, and never into several. */
export function withCase(text: string, change: 'toUpperCase' | 'toLowerCase'): string {
  if (isAscii(text)) return text[change]();
  return Array.from(text, (character) =>
    [...character[change]()].length === 1 ? character[change]() : character,
  ).join('');
}

const cased = (change: 'toUpperCase' | 'toLowerCase'): TemplateFunction =>
  tracing('string', (text: Str) => fromPieces(mapPieces(piecesOf(text), (each) => withCase(each, change))));

function split(call: Call, separator: Str, text: Str, most = -1): Str[] {
  const parts = separator.value === '' ? [...text.value] : text.value.split(separator.value);
  call.session.spend(parts.length * 4);
  if (most >= 0 && parts.length > most)
    parts.splice(most - 1, parts.length, parts.slice(most - 1).join(separator.value));
  const index = new PieceIndex(piecesOf(text));
  let start = -separator.value.length;
  return parts.slice(0, most < 0 ? undefined : most).map((part) => {
    const from = start + separator.value.length;
    start = from + part.length;
    return part === '' ? str('', { from: [text] }) : str(part, { pieces: index.slice(from, start) });
  });
}

const numbered = (parts: readonly Str[]): Datum =>
  dict(
    parts.map((part, index) => [`_${index}`, part]),
    'map[string]string',
  );

const trimAll = tracing('string string', (set: Str, text: Str) => {
  const characters = new Set(set.value.split(''));
  return trimmed(text, (character) => characters.has(character), set);
});

export const stringFunctions: Functions = {
  hello: simple('', () => 'Hello!'),
  toString: tracing('any', function (value: Datum) {
    return asString(this, value);
  }),
  quote: spaced('"', escapeText),
  squote: spaced("'"),
  cat: spaced(''),
  indent: indenter(''),
  nindent: indenter('\n'),
  upper: cased('toUpperCase'),
  lower: cased('toLowerCase'),
  trim: tracing('string', (text: Str) => trimmed(text, (character) => /\p{White_Space}/u.test(character))),
  trimAll,
  trimall: trimAll,
  trimPrefix: tracing('string string', (prefix: Str, text: Str) =>
    text.value.startsWith(prefix.value) ? cut(text, prefix.value.length, text.value.length, prefix) : text,
  ),
  trimSuffix: tracing('string string', (suffix: Str, text: Str) =>
    text.value.endsWith(suffix.value) ? cut(text, 0, text.value.length - suffix.value.length, suffix) : text,
  ),
  trunc: tracing('int string', (count: Int, text: Str) => {
    const size = Number(count.value);
    if (size >= text.value.length && isAscii(text.value)) return text;
    return cutBytes(
      text,
      (length) => (size < 0 ? [Math.max(0, length + size), length] : [0, Math.min(size, length)]),
      count,
    );
  }),
  substr: tracing('int int string', (from: Int, to: Int, text: Str) => {
    const [start, end] = [Number(from.value), Number(to.value)];
    return cutBytes(
      text,
      (length) => (start < 0 ? [0, end] : [start, end < 0 || end > length ? length : end]),
      from,
      to,
    );
  }),
  replace: tracing('string string string', function (old: Str, replacement: Str, text: Str) {
    if (!text.value.includes(old.value)) return text;
    const parts = old.value === '' ? ['', ...text.value, ''] : text.value.split(old.value);
    this.session.spend(parts.length);
    this.session.spendText(parts.length * replacement.value.length);
    if (old.value === '') return derived(str(parts.join(replacement.value)), [replacement, text]);
    return textDatum(replaceInText(textOfDatum(text), old.value, [...piecesOf(replacement), ...dependence(old)]));
  }),
  repeat: simple('int string', function (count: number, text: string) {
    if (count < 0) throw new CallError('strings: negative Repeat count');
    this.session.spendText(count * text.length);
    return text === '' ? text : text.repeat(count);
  }),
  contains: tracing('string string', (part: Str, text: Str) => {
    const at = text.value.indexOf(part.value);
    // Of a printed map or list, only the part that matches counts: any line of it might come to hold the text.
    if (!text.pieces?.some((each) => each.role === 'key')) return bool(at >= 0, { from: [part, text] });
    return bool(at >= 0, {
      from: [part, { when: text.when, pieces: at < 0 ? [] : new PieceIndex(text.pieces).slice(at, at + 1) }],
    });
  }),
  hasPrefix: simple('string string', (prefix: string, text: string) => text.startsWith(prefix)),
  hasSuffix: simple('string string', (suffix: string, text: string) => text.endsWith(suffix)),
  plural: tracing('string string int', function (one: Str, many: Str, count: Int) {
    const holds = count.value === 1n;
    return chosen(holds ? one : many, decide({ keyword: 'plural', at: this.at, holds, by: count }));
  }),
  join: tracing('string any', function (separator: Str, given: Datum) {
    const texts = textsOf(this, given);
    this.session.spendText(texts.length * separator.value.length);
    const pieces = texts.flatMap((text, index) => [...(index > 0 ? piecesOf(separator) : []), ...piecesOf(text)]);
    const shape = given.kind === 'list' && texts.length > 0 ? traced(nilList(), { from: given.from }) : given;
    return fromPieces([...pieces, ...(given.kind === 'list' || given.kind === 'nil' ? dependence(shape) : [])]);
  }),
  splitList: tracing('string string', function (separator: Str, text: Str) {
    return traced(list(split(this, separator, text), '[]string'), { from: [separator, text] });
  }),
  split: tracing('string string', function (separator: Str, text: Str) {
    return traced(numbered(split(this, separator, text)), { from: [separator, text] });
  }),
  splitn: tracing('string int string', function (separator: Str, most: Int, text: Str) {
    return traced(numbered(split(this, separator, text, Number(most.value))), { from: [separator, text] });
  }),
};
