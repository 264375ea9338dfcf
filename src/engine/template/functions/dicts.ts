import {
  bool,
  chosen,
  type Datum,
  type Dict,
  dict,
  isNilCollection,
  list,
  MAP_TYPE,
  type Str,
  str,
  traced,
} from '../datum.ts';
import { isTrue, shellOf } from '../derive.ts';
import { CallError } from '../error.ts';
import { type Call, type Functions, type TemplateFunction, tracing, withMust } from '../function.ts';
import { STEPS_TO_SORT, sortedEntries } from '../go/bytes.ts';
import { keyOf } from '../keys.ts';
import { joinDecisions } from '../trace.ts';
import { pickedBy } from './builtins.ts';
import { insteadOf } from './defaults.ts';
import { toText } from './strings.ts';
import { typeOf } from './types.ts';

/** The rules of dario.cat/mergo. `target` changes, and comes to share maps with `source`. */
function mergeInto(call: Call, target: Dict, source: Dict, overwrites: boolean): void {
  const { session } = call;
  const when = joinDecisions(source.when, call.scope);
  session.spend(1.5 * source.value.size);
  if (source.value.size === 0) return;
  for (const [key, given] of [...source.value]) {
    const old = target.value.get(key);
    const child = chosen(given, when);
    if (old?.kind === 'map' && child.kind === 'map' && !isNilCollection(old)) {
      if (child.node) session.read.add(child.node);
      if (old.value !== child.value) mergeInto(call, old, child, overwrites);
      if (isTrue(old)) continue;
    }
    const isKept = !overwrites && (child.kind === 'nil' || (old !== undefined && isTrue(old)));
    const loser = isKept ? child : old;
    if (loser?.node) session.readAll(loser);
    if (!isKept) target.value.set(key, old?.node && !overwrites ? insteadOf(call, 'merge', old, child) : child);
  }
}

const merger = (overwrites: boolean): TemplateFunction =>
  tracing('map ...map', function (first: Dict, ...sources: Dict[]) {
    const target =
      isNilCollection(first) && sources.some((each) => !isNilCollection(each)) ? traced(dict(), first) : first;
    for (const source of sources) mergeInto(this, target, source, overwrites);
    return target;
  });

function asserted<D extends Datum>(datum: Datum, type: string): D {
  if (datum.type === type) return datum as D;
  throw new CallError(
    `interface conversion: interface {} is ${datum.kind === 'nil' ? 'nil' : typeOf(datum)}, not ${type}`,
  );
}

/** A new map with some of the entries of `whole`. */
function subset(whole: Dict, entries: Iterable<readonly [string, Datum]>): Dict {
  return traced(dict(entries), { node: whole.node, when: whole.when, from: whole.from });
}

function sorted({ session }: Call, map: Dict): [string, Datum][] {
  session.spend((STEPS_TO_SORT + 1) * map.value.size);
  return sortedEntries(map.value);
}

export const dictFunctions: Functions = {
  dict: tracing('...any', function (...args) {
    const result = dict();
    for (let index = 0; index < args.length; index += 2) {
      const key = args[index] as Datum;
      if (key.kind !== 'string') this.session.readAll(key);
      result.value.set(toText(key), args[index + 1] ?? str(''));
    }
    return result;
  }),
  get: tracing('map string', function (map: Dict, key: Str) {
    const child = map.value.get(key.value);
    return pickedBy(
      this,
      child ? this.session.take(child, map) : str('', this.session.miss(map, key.value, this.at)),
      key,
    );
  }),
  set: tracing('map string any', function (map: Dict, key: Str, value: Datum) {
    if (isNilCollection(map)) throw new CallError('assignment to entry in nil map');
    map.value.set(key.value, chosen(value, this.scope));
    return map;
  }),
  unset: tracing('map string', (map: Dict, key: Str) => {
    map.value.delete(key.value);
    return map;
  }),
  hasKey: tracing('map string', function (map: Dict, key: Str) {
    const child = map.value.get(key.value);
    const found = child ? this.session.take(child, map) : this.session.miss(map, key.value, this.at);
    return bool(child !== undefined, { from: [shellOf(found), key] });
  }),
  pluck: tracing('string ...map', function (key: Str, ...maps: Dict[]) {
    const children = maps.flatMap((map) => {
      const child = map.value.get(key.value);
      if (!child) this.session.miss(map, key.value, this.at);
      return child ? [pickedBy(this, this.session.take(child, map), key)] : [];
    });
    return list(children);
  }),
  // Go gives keys and values in a random order. Sorted is one of those.
  keys: tracing('...map', function (...maps: Dict[]) {
    const keys = maps.flatMap((map) =>
      sorted(this, map).map(([key, child]) => keyOf(key, this.session.take(child, map))),
    );
    return traced(list(keys, '[]string'), { from: maps.map((map) => ({ ...shellOf(map), from: map.from })) });
  }),
  values: tracing('map', function (map: Dict) {
    return traced(list(sorted(this, map).map(([, child]) => this.session.take(child, map))), {
      from: [shellOf(map)],
    });
  }),
  pick: tracing('map ...string', function (map: Dict, ...keys: Str[]) {
    this.session.spend(map.value.size);
    return subset(
      map,
      [...map.value].filter(([key]) => keys.some(({ value }) => value === key)),
    );
  }),
  omit: tracing('map ...string', function (map: Dict, ...keys: Str[]) {
    this.session.spend(map.value.size);
    return subset(
      map,
      [...map.value].filter(([key]) => keys.every(({ value }) => value !== key)),
    );
  }),
  dig: tracing('...any', function (...args) {
    if (args.length < 3) throw new CallError('dig needs at least three arguments');
    let value: Datum = asserted<Dict>(args.at(-1) as Datum, MAP_TYPE);
    for (const key of args.slice(0, -2).map((each) => asserted<Str>(each, 'string'))) {
      const map: Dict = asserted<Dict>(value, MAP_TYPE);
      const child = map.value.get(key.value);
      if (!child) return insteadOf(this, 'dig', this.session.miss(map, key.value, this.at), args.at(-2) as Datum);
      value = pickedBy(this, this.session.take(child, map), key);
    }
    return value;
  }),
  ...withMust({ merge: merger(false), mergeOverwrite: merger(true) }),
};
