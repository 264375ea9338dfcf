import type { MissingKey } from '../model/derivation.ts';
import type { Node } from '../model/node.ts';
import type { Span } from '../model/origin.ts';

/** What a function or method throws where Go's returns an error or panics. */
export class CallError extends Error {}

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

  constructor(message: string, fault: TemplateFault) {
    super(message);
    this.fault = fault;
  }
}
