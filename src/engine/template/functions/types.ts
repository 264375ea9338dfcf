import { bool, type Datum, holding, isNilCollection, type Str, str } from '../datum.ts';
import { shellOf } from '../derive.ts';
import { CallError } from '../error.ts';
import { computing, type Functions, type TemplateFunction, tracing, withMust } from '../function.ts';
import { printed } from '../go/format.ts';

export const typeOf = (datum: Datum): string => (datum.kind === 'nil' ? '<nil>' : datum.type);

/** The name of a `reflect.Kind`. */
export function kindOf({ kind, type }: Datum): string {
  if (kind === 'list' || type === '[]uint8') return 'slice';
  if (kind === 'int') return type === 'time.Duration' ? 'int64' : type.includes('.') ? 'int' : type;
  return kind === 'nil' ? 'invalid' : kind === 'float' ? 'float64' : type[0] === '*' ? 'ptr' : kind;
}

/** `reflect.DeepEqual`, for which 1 and 1.0 differ. */
export function deepEqual(a: Datum, b: Datum | undefined): boolean {
  if (!b || typeOf(a) !== typeOf(b)) return false;
  if (a.kind === 'struct') return printed(a) === printed(b);
  if (a.kind === 'list' && b.kind === 'list' && a.value.length === b.value.length) {
    return isNilCollection(a) === isNilCollection(b) && a.value.every((item, index) => deepEqual(item, b.value[index]));
  }
  if (a.kind === 'map' && b.kind === 'map' && a.value.size === b.value.size) {
    return (
      isNilCollection(a) === isNilCollection(b) &&
      [...a.value].every(([key, child]) => deepEqual(child, b.value.get(key)))
    );
  }
  return a.value === b.value;
}

function deepCopy(datum: Datum): Datum {
  if (isNilCollection(datum)) return datum;
  if (datum.kind === 'list') return holding(datum, datum.value.map(deepCopy));
  if (datum.kind !== 'map') return datum;
  const value = new Map<string, Datum>();
  for (const [key, child] of datum.value) value.set(key, deepCopy(child));
  return holding(datum, value);
}

const test = (holds: (name: string, datum: Datum) => boolean): TemplateFunction =>
  tracing('string any', (name: Str, datum: Datum) => bool(holds(name.value, datum), { from: [name, shellOf(datum)] }));

export const typeFunctions: Functions = {
  typeOf: tracing('any', (datum: Datum) => str(typeOf(datum), { from: [shellOf(datum)] })),
  kindOf: tracing('any', (datum: Datum) => str(kindOf(datum), { from: [shellOf(datum)] })),
  typeIs: test((name, datum) => name === typeOf(datum)),
  typeIsLike: test((name, datum) => name === typeOf(datum) || `*${name}` === typeOf(datum)),
  kindIs: test((name, datum) => name === kindOf(datum)),
  deepEqual: computing('any any', deepEqual),
  ...withMust({
    deepCopy: tracing('any', function (datum: Datum) {
      if (datum.kind === 'nil') throw new CallError('reflect: call of reflect.Value.Type on zero Value');
      this.session.walk(datum, false);
      return deepCopy(datum);
    }),
  }),
};
