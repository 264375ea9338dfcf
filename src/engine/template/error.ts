import type { MissingKey } from '../model/derivation.ts';
import type { Node } from '../model/node.ts';
import type { Span } from '../model/origin.ts';
import { conditionsOf, Sources, type Trace } from './trace.ts';

/** What a function or method throws where Go's returns an error or panics. */
export class CallError extends Error {}

/** A chart's own refusal, by `fail` or `required`. */
export class Refusal extends CallError {
  readonly about: readonly Trace[];

  constructor(message: string, about: readonly Trace[]) {
    super(message);
    this.about = about;
  }
}

/** One of `LIMITS` is reached. Its message is a sentence. */
export class LimitError extends Error {}

export interface TemplateFault {
  /** `fail` is a chart's own refusal, by `fail` or `required`; `limit` is ours. */
  readonly kind: 'parse' | 'exec' | 'fail' | 'limit';
  /** The message without the chain of templates that led to it. A chart's own may quote a value. */
  readonly reason: string;
  /** The innermost text that failed. Inside `tpl` that is in the values. */
  readonly at?: Span;
  /** Go's `name:line` or `name:line:column` of the outermost template. */
  readonly location: string;
  /** The values that it is about: those that were wrong or empty, or that decided the branch of a `fail`. */
  readonly values: readonly Node[];
  readonly missing: readonly MissingKey[];
}

/** A template that cannot be parsed or run. `message` is Go's. */
export class TemplateError extends Error {
  readonly fault: TemplateFault;

  constructor(message: string, fault: TemplateFault, cause?: Error) {
    super(message, { cause });
    this.fault = fault;
  }
}

/** More values than this say nothing about a fault: the whole context was an argument. */
const MOST_VALUES = 8;

/** The values behind some traces or, where there are none, those that chose them. `hasOwnReasons` asks that of each trace. */
export function faultAbout(traces: readonly Trace[], hasOwnReasons = false): Pick<TemplateFault, 'values' | 'missing'> {
  const { nodes, missing } = new Sources().add(traces, MOST_VALUES);
  if (nodes.size > MOST_VALUES) return { values: traces.flatMap((each) => each.node ?? []), missing: [] };
  const conditions = (hasOwnReasons || nodes.size + missing.size === 0 ? traces : []).flatMap((trace) => {
    const own = new Sources().add([trace]);
    return own.nodes.size + own.missing.size > 0 ? [] : conditionsOf(own.decisions).reverse();
  });
  return {
    values: [...new Set([...nodes, ...conditions.flatMap((each) => each.values)])].slice(0, MOST_VALUES),
    missing: [...missing, ...conditions.flatMap((each) => each.missing)].slice(0, MOST_VALUES),
  };
}

/** The result of `attempt`, or `fallback` where Go would have returned an error. */
export function orElse<Result, Fallback>(attempt: () => Result, fallback: Fallback): Result | Fallback {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof CallError) return fallback;
    throw error;
  }
}
