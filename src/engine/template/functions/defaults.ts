import { type Bool, bool, type Datum, nil, type Str, withWhen } from '../datum.ts';
import { isTrue, truthOf, unknownIn } from '../derive.ts';
import { CallError } from '../error.ts';
import { type Call, type Functions, tracing } from '../function.ts';
import { decide, Sources } from '../trace.ts';

/** `value`, which a function took because `empty` is false, 0 or empty. */
export function insteadOf(call: Call, keyword: string, empty: Datum, value: Datum): Datum {
  const { at } = call;
  call.session.spend(2);
  const isLost = empty.node && empty.kind !== 'nil' && value.kind !== 'nil' && isTrue(value);
  if (isLost) call.session.replaced.push({ node: empty.node, by: keyword, at });
  return withWhen(value, decide({ keyword, at, holds: false, by: truthOf(empty) }, value.when));
}

/** `value`, which a function took because it is not empty. For an unknown text that is a guess, and so a test. */
function kept(call: Call, keyword: string, value: Datum): Datum {
  if (value.kind !== 'string' || !unknownIn(value)) return value;
  const by = truthOf(value);
  if (new Sources().add([by]).unknowns.size === 0) return value;
  return withWhen(value, decide({ keyword, at: call.at, holds: true, by }, value.when));
}

export const defaultFunctions: Functions = {
  default: tracing('any ...any', function (fallback: Datum, given?: Datum) {
    if (!given) return fallback;
    return isTrue(given) ? kept(this, 'default', given) : insteadOf(this, 'default', given, fallback);
  }),
  coalesce: tracing('...any', function (...args) {
    const index = args.findIndex(isTrue);
    const passed = index < 0 ? args : args.slice(0, index);
    const first = args[index] ?? nil();
    const taken = index < args.length - 1 ? kept(this, 'coalesce', first) : first;
    return passed.reduce((value, empty) => insteadOf(this, 'coalesce', empty, value), taken);
  }),
  ternary: tracing('any any bool', function (ifTrue: Datum, ifFalse: Datum, test: Bool) {
    const holds = test.value;
    const value = holds ? ifTrue : ifFalse;
    const other = holds ? ifFalse : ifTrue;
    const alternative = other.kind === 'string' || other.kind === 'bool' ? String(other.value) : undefined;
    return withWhen(
      value,
      decide({ keyword: 'ternary', at: this.at, holds, by: truthOf(test), alternative }, value.when),
    );
  }),
  empty: tracing('any', (value: Datum) => bool(!isTrue(value), { from: [truthOf(value)] })),
  all: tracing('...any', (...args) => {
    const empty = args.find((each) => !isTrue(each));
    return bool(!empty, { from: (empty ? [empty] : args).map(truthOf) });
  }),
  any: tracing('...any', (...args) => {
    const full = args.find(isTrue);
    return bool(full !== undefined, { from: (full ? [full] : args).map(truthOf) });
  }),
  fail: tracing('string', (message: Str) => {
    throw new CallError(message.value);
  }),
};
