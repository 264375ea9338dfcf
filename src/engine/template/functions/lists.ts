import { flatMap } from '../../model/lists.ts';
import { bool, type Datum, type Int, LIST_TYPE, type List, list, nil, nilList, type Str, traced } from '../datum.ts';
import { isTrue, itemsOf, shellOf, truthOf } from '../derive.ts';
import { CallError } from '../error.ts';
import { type Call, type Functions, type TemplateFunction, tracing, withMust } from '../function.ts';
import { compareStrings } from '../go/bytes.ts';
import type { Trace } from '../trace.ts';
import { toInteger } from './numbers.ts';
import { textsOf } from './strings.ts';
import { deepEqual, kindOf } from './types.ts';

/** `action` is Sprig's words for what cannot be done to anything else. */
function asList(call: Call, datum: Datum, action: string): List {
  if (datum.kind === 'nil') throw new CallError('runtime error: invalid memory address or nil pointer dereference');
  if (datum.kind !== 'list') throw new CallError(`Cannot ${action} type ${kindOf(datum)}`);
  // Each item of a list that a branch chose is copied.
  call.session.spend(datum.value.length * (datum.when ? 1 : 1 / 8));
  return datum;
}

/** A new list whose length follows from that of others. */
function listFrom(
  items: readonly Datum[],
  sources: readonly List[],
  more: readonly Trace[] = [],
  type = LIST_TYPE,
): List {
  return traced(list(items, type), {
    from: [...sources.map((each) => ({ ...shellOf(each), from: each.from })), ...more],
  });
}

const rearranging = (
  action: string,
  change: (items: readonly Datum[]) => readonly Datum[] | undefined,
): TemplateFunction =>
  tracing('any', function (given: Datum) {
    const source = asList(this, given, action);
    const items = change(itemsOf(source));
    return items ? listFrom(items, [source]) : traced(nilList(), source);
  });

const end = (action: string, index: number): TemplateFunction =>
  tracing('any', function (given: Datum) {
    const source = asList(this, given, action);
    const item = source.value.at(index);
    return item ? this.session.take(item, source) : nil({ from: [source] });
  });

const append = tracing('any any', function (given: Datum, item: Datum) {
  const source = asList(this, given, 'push on');
  return listFrom([...itemsOf(source), item], [source]);
});

/** Pays for comparing each item with `count` others. */
function compared(call: Call, source: List, count: number): readonly Datum[] {
  call.session.readAll(source);
  call.session.spend((source.value.length * count) / 8);
  return itemsOf(source);
}

const literal = tracing('...any', (...items) => list(items));

export const listFunctions: Functions = {
  list: literal,
  tuple: literal,
  concat: tracing('...any', function (...args) {
    const sources = args.map((each) => {
      if (each.kind === 'list' || each.kind === 'nil') return asList(this, each, 'concat');
      throw new CallError(`Cannot concat type ${kindOf(each)} as list`);
    });
    const joined = listFrom(flatMap(sources, itemsOf), sources);
    return isTrue(joined) ? joined : traced(nilList(), joined);
  }),
  sortAlpha: tracing('any', function (given: Datum) {
    const texts: Str[] = textsOf(
      this,
      given.kind === 'nil' ? list([{ ...given, kind: 'string', value: '<nil>', type: 'string' }]) : given,
    );
    const sorted = texts.sort((a, b) => compareStrings(a.value, b.value));
    return listFrom(sorted, given.kind === 'list' ? [given] : [], [], '[]string');
  }),
  toStrings: tracing('any', function (given: Datum) {
    return listFrom(textsOf(this, given), given.kind === 'list' ? [given] : [], [], '[]string');
  }),
  ...withMust({
    append,
    push: append,
    prepend: tracing('any any', function (given: Datum, item: Datum) {
      const source = asList(this, given, 'prepend on');
      return listFrom([item, ...itemsOf(source)], [source]);
    }),
    first: end('find first on', 0),
    last: end('find last on', -1),
    rest: rearranging('find rest on', (items) => (items.length > 0 ? items.slice(1) : undefined)),
    initial: rearranging('find initial on', (items) => (items.length > 0 ? items.slice(0, -1) : undefined)),
    reverse: rearranging('find reverse on', (items) => items.toReversed()),
    compact: tracing('any', function (given: Datum) {
      const source = asList(this, given, 'compact on');
      const items = itemsOf(source);
      return listFrom(items.filter(isTrue), [source], items.filter((item) => !isTrue(item)).map(truthOf));
    }),
    uniq: tracing('any', function (given: Datum) {
      const source = asList(this, given, 'find uniq on');
      const items = compared(this, source, source.value.length);
      return listFrom(
        items.filter((item, index) => items.findIndex((each) => deepEqual(each, item)) >= index),
        [source],
      );
    }),
    without: tracing('any ...any', function (given: Datum, ...omitted: Datum[]) {
      const source = asList(this, given, 'find without on');
      const items = compared(this, source, omitted.length);
      const isOmitted = (item: Datum): boolean => omitted.some((each) => deepEqual(each, item));
      return listFrom(
        items.filter((item) => !isOmitted(item)),
        [source],
        items.filter(isOmitted),
      );
    }),
    has: tracing('any any', function (needle: Datum, given: Datum) {
      if (given.kind === 'nil') return bool(false, { from: [given] });
      const found = compared(this, asList(this, given, 'find has on'), 1).find((item) => deepEqual(item, needle));
      return bool(found !== undefined, { from: [needle, found ?? given] });
    }),
    slice: tracing('any ...any', function (given: Datum, ...bounds: Datum[]) {
      if (given.kind !== 'list' && given.kind !== 'nil')
        throw new CallError(`list should be type of slice or array but ${kindOf(given)}`);
      const source = asList(this, given, 'slice');
      const { length } = source.value;
      if (length === 0) return nil({ from: [source] });
      const [start = 0, stop = length] = bounds.map((bound) => Number(toInteger(bound)));
      if (start < 0 || stop < start || stop > length)
        throw new CallError('reflect.Value.Slice: slice index out of bounds');
      return listFrom(itemsOf(source).slice(start, stop), [source], bounds, source.type);
    }),
    chunk: tracing('int any', function (given: Int, whole: Datum) {
      const source = asList(this, whole, 'chunk');
      const [size, items] = [Number(given.value), itemsOf(source)];
      if (size <= 0) throw new CallError('runtime error: makeslice: len out of range');
      const chunks = Array.from({ length: Math.ceil(items.length / size) }, (_, at) =>
        list(items.slice(at * size, (at + 1) * size)),
      );
      return listFrom(chunks, [source], [given], `[]${LIST_TYPE}`);
    }),
  }),
};
