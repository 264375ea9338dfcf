import type { Span } from '../model/origin.ts';
import { mustName } from './costs.ts';
import { bool, type Datum, type Method, type Str, str } from './datum.ts';
import type { Session } from './session.ts';
import type { Decision } from './trace.ts';
import type { TracedText } from './traced-text.ts';

/** What a function is called with, as its `this`. */
export interface Call {
  readonly session: Session;
  /** The call's own text. */
  readonly at: Span | undefined;
  /** The tests of the branches that the call stands in. */
  readonly scope: Decision | undefined;
  include(name: string, data: Datum): TracedText;
  expand(template: Str, data: Datum): TracedText;
}

export interface TemplateFunction extends Pick<Method, 'parameters'> {
  call(this: Call, ...args: Datum[]): Datum;
  /**
   * True where the function gives its result a trace, and notes what it reads. Otherwise the result counts as computed
   * from all of the arguments.
   */
  readonly traces?: boolean;
}

export type Functions = Readonly<Record<string, TemplateFunction>>;

type Result = Datum | string | boolean;

const wrapped = (result: Result): Datum =>
  typeof result === 'string' ? str(result) : typeof result === 'boolean' ? bool(result) : result;

const bare = ({ value }: Datum): unknown => (typeof value === 'bigint' ? Number(value) : value);

/** A function whose result comes from all of its arguments. `parameters` guarantees the types that `call` names. */
export function computing<Args extends Datum[]>(
  parameters: string,
  call: (this: Call, ...args: Args) => Result,
): TemplateFunction {
  return {
    parameters,
    traces: false,
    call(...args) {
      return wrapped(call.apply(this, args as Args));
    },
  };
}

/** The same, for one that takes only strings and numbers, which it gets bare. */
export function simple<Args extends (string | number)[]>(
  parameters: string,
  call: (this: Call, ...args: Args) => Result,
): TemplateFunction {
  return computing(parameters, function (...args) {
    return call.apply(this, args.map(bare) as Args);
  });
}

/** A function that moves text or structure, and keeps each part's own trace. */
export function tracing<Args extends Datum[]>(
  parameters: string,
  call: (this: Call, ...args: Args) => Datum,
): TemplateFunction {
  return { parameters, traces: true, call: call as TemplateFunction['call'] };
}

/** Adds Sprig's `mustName` for each function. In a template, a panic and a returned error come to the same. */
export function withMust(functions: Functions): Functions {
  const musts = Object.entries(functions).map(([name, each]) => [mustName(name), each]);
  return { ...functions, ...Object.fromEntries(musts) };
}
