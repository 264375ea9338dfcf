import { bool, chosen, type Datum, int, type Str, str, textDatum, traced } from '../datum.ts';
import { derived, differenceOf, isCollection, isTrue, shellOf, truthOf } from '../derive.ts';
import { CallError } from '../error.ts';
import { type Call, computing, type Functions, type TemplateFunction, tracing } from '../function.ts';
import { byteLength, compareStrings, fromBinary, toBinary } from '../go/bytes.ts';
import { byteItems, printed, printedPieces, sprintf } from '../go/format.ts';
import { hex } from '../go/quote.ts';
import { escapeUrlPart } from '../go/url.ts';
import { decide } from '../trace.ts';
import { append, type Piece, piece, tracedText } from '../traced-text.ts';

const isBasic = (datum: Datum): boolean => !isCollection(datum) && datum.kind !== 'struct' && datum.kind !== 'nil';

function incompatible(a: Datum, b: Datum): CallError {
  return new CallError(`incompatible types for comparison: ${a.type} and ${b.type}`);
}

function equals(a: Datum, b: Datum): boolean {
  if (a.kind === 'nil' || b.kind === 'nil') return a.kind === b.kind;
  if (isBasic(a) || isBasic(b)) {
    if (a.kind !== b.kind) throw incompatible(a, b);
    return a.value === b.value;
  }
  if (a.kind !== b.kind) throw new CallError(`non-comparable types ${printed(a)}: ${a.type}, ${b.type}: ${printed(b)}`);
  if (b.kind !== 'struct') throw new CallError(`non-comparable type ${printed(b)}: ${b.type}`);
  return b.type[0] === '*' ? a.value === b.value : printed(a) === printed(b);
}

function isLess(a: Datum, b: Datum): boolean {
  if (!isBasic(a) || !isBasic(b)) throw new CallError('invalid type for comparison');
  if (a.kind !== b.kind) throw incompatible(a, b);
  if (a.kind === 'bool') throw new CallError('invalid type for comparison');
  return a.kind === 'string'
    ? compareStrings(a.value, b.value as string) < 0
    : (a.value as number) < (b.value as number);
}

/** A map or list is only ever compared with nil, which reads none of it. */
function comparison(
  parameters: string,
  compare: (a: Datum, b: Datum, more: readonly Datum[]) => boolean,
  isEquality = false,
): TemplateFunction {
  return tracing(parameters, (a: Datum, b?: Datum, ...more: Datum[]) => {
    if (!b) throw new CallError('missing argument for comparison');
    const args = [a, b, ...more];
    const withNil = args.some((each) => each.kind === 'nil');
    const isPair = isEquality && more.length === 0 && (a.pieces ?? b.pieces) !== undefined;
    const from = withNil ? args.map(shellOf) : isPair ? [differenceOf(a, b), differenceOf(b, a)] : args;
    return bool(compare(a, b, more), { from });
  });
}

function position(index: Datum, most: number): number {
  if (index.kind !== 'int') {
    throw new CallError(`cannot index slice/array with ${index.kind === 'nil' ? 'nil' : `type ${index.type}`}`);
  }
  if (index.value < 0n || index.value > most) throw new CallError(`index out of range: ${index.value}`);
  return Number(index.value);
}

/** A key or index that comes from the values decides which child is taken. */
export function pickedBy(call: Call, child: Datum, key: Datum): Datum {
  const isTraced = key.node ?? key.from ?? key.when ?? key.pieces;
  return isTraced ? chosen(child, decide({ keyword: 'index', at: call.at, holds: true, by: key })) : child;
}

function indexOnce(call: Call, item: Datum, index: Datum, isFirst: boolean): Datum {
  if (item.kind === 'nil') throw new CallError(isFirst ? 'index of untyped nil' : 'index of nil pointer');
  if (item.kind === 'map') {
    if (index.kind === 'nil') throw new CallError('value is nil; should be of type string');
    if (index.kind !== 'string') throw new CallError(`value has type ${index.type}; should be string`);
    const child = item.value.get(index.value);
    if (child) return call.session.take(child, item);
    const none = call.session.miss(item, index.value, call.at);
    return item.type === 'map[string]string' ? str('', none) : none;
  }
  if (item.kind !== 'list' && item.kind !== 'string') throw new CallError(`can't index item of type ${item.type}`);
  const items = item.kind === 'list' ? item.value : byteItems(item);
  const child = items[position(index, items.length)];
  if (!child) throw new CallError(`reflect: ${item.kind === 'list' ? 'slice' : 'string'} index out of range`);
  return item.kind === 'list' ? call.session.take(child, item) : derived(child, [item]);
}

/** Go puts a space between two operands where neither is a string. */
function sprint(args: readonly Datum[], isSpaced: boolean): Piece[] {
  const pieces: Piece[] = [];
  args.forEach((each, index) => {
    const needsSpace = index > 0 && (isSpaced || (each.type !== 'string' && args[index - 1]?.type !== 'string'));
    if (needsSpace) pieces.push(piece(' ', 'layout'));
    append(pieces, printedPieces(each));
  });
  return pieces;
}

const printer = (parameters: string, print: (this: Call, ...args: Datum[]) => readonly Piece[]): TemplateFunction =>
  tracing(parameters, function (...args) {
    for (const each of args) this.session.readAll(each);
    return textDatum(tracedText(print.apply(this, args)));
  });

const escaper = (escapeAll: (text: string) => string): TemplateFunction =>
  computing('...any', (...args) =>
    escapeAll(
      tracedText(
        sprint(
          args.map((each) => (each.kind === 'nil' ? str('<no value>') : each)),
          false,
        ),
      ).text,
    ),
  );

const HTML_ESCAPES: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&#34;',
  "'": '&#39;',
};

/** The interpreter evaluates these itself, as they stop at the argument that decides. */
const shortCircuit = tracing('any ...any', (first: Datum) => first);

/** Go's own functions. */
export const builtinFunctions: Functions = {
  and: shortCircuit,
  or: shortCircuit,
  not: tracing('any', (value: Datum) => bool(!isTrue(value), { from: [truthOf(value)] })),
  eq: comparison('any ...any', (a, b, more) => [b, ...more].some((each) => equals(a, each)), true),
  ne: comparison('any any', (a, b) => !equals(a, b), true),
  lt: comparison('any any', isLess),
  le: comparison('any any', (a, b) => isLess(a, b) || equals(a, b)),
  gt: comparison('any any', (a, b) => !isLess(a, b) && !equals(a, b)),
  ge: comparison('any any', (a, b) => !isLess(a, b)),
  len: tracing('any', (value: Datum) => {
    if (value.kind === 'string') return derived(int(byteLength(value.value)), [value]);
    if (value.kind === 'nil') {
      throw new CallError(
        value.type === '<nil>' ? 'reflect: call of reflect.Value.Type on zero Value' : 'len of nil pointer',
      );
    }
    if (!isCollection(value)) throw new CallError(`len of type ${value.type}`);
    const size = value.kind === 'list' ? value.value.length : value.value.size;
    return int(size, 'int', { from: [size > 1 ? { ...shellOf(value), from: value.from } : truthOf(value)] });
  }),
  index: tracing('any ...any', function (item: Datum, ...indexes: Datum[]) {
    if (item.kind === 'nil') throw new CallError('index of untyped nil');
    return indexes.reduce((parent, index, at) => pickedBy(this, indexOnce(this, parent, index, at === 0), index), item);
  }),
  slice: tracing('any ...any', (item: Datum, ...indexes: Datum[]) => {
    if (item.kind !== 'list' && item.kind !== 'string') {
      throw new CallError(item.kind === 'nil' ? 'slice of untyped nil' : `can't slice item of type ${item.type}`);
    }
    if (indexes.length > 3) throw new CallError(`too many slice indexes: ${indexes.length}`);
    if (indexes.length > 2 && item.kind === 'string') throw new CallError('cannot 3-index slice a string');
    const whole = item.kind === 'list' ? item.value : toBinary(item.value);
    const [start = 0, end = whole.length, most = end] = indexes.map((index) => position(index, whole.length));
    if (start > end || end > most)
      throw new CallError(`invalid slice index: ${start > end ? `${start} > ${end}` : `${end} > ${most}`}`);
    if (item.kind === 'list') return traced({ ...item, value: item.value.slice(start, end) }, { when: item.when });
    return derived(str(fromBinary(whole.slice(start, end) as string)), [item, ...indexes]);
  }),
  call: computing('any ...any', function (callee: Datum) {
    const written = this.at?.source?.text.slice(this.at.start, this.at.end).split(/\s+/)[1] ?? printed(callee);
    throw new CallError(callee.kind === 'nil' ? 'call of nil' : `non-function ${written} of type ${callee.type}`);
  }),
  print: printer('...any', (...args) => sprint(args, false)),
  println: printer('...any', (...args) => [...sprint(args, true), piece('\n', 'layout')]),
  printf: printer('string ...any', function (pattern, ...args) {
    for (const each of args) this.session.spend(each.type === 'string' ? 1 : 10);
    return sprintf(pattern as Str, args);
  }),
  html: escaper((text) => text.replace(/["&'<>\0]/g, (character) => HTML_ESCAPES[character] ?? '\ufffd')),
  js: escaper((text) =>
    text.replace(/[\\'"<>&=]|[^\p{L}\p{M}\p{N}\p{P}\p{S} \x7f]/gu, (character) =>
      `\\'"`.includes(character) ? `\\${character}` : `\\u${hex(character.codePointAt(0) as number, 4).toUpperCase()}`,
    ),
  ),
  urlquery: escaper((text) => escapeUrlPart(text, 'query')),
};
