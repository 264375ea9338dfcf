import type { Span } from '../model/origin.ts';
import { extraSteps } from './costs.ts';
import { type Datum, type Str, str, typed, withWhen } from './datum.ts';
import { derived, isTrue, truthOf } from './derive.ts';
import { CallError, faultAbout, LimitError, Refusal, TemplateError } from './error.ts';
import type { Call, TemplateFunction } from './function.ts';
import { quote } from './go/quote.ts';
import { asArgument, BOXED, constantAs, parseParameters } from './parameters.ts';
import type { Session } from './session.ts';
import type { Template } from './source.ts';
import {
  type Command,
  type Identifier,
  type Lookup,
  nodeText,
  type Operand,
  type Pipeline,
  type Range,
  type TemplateCall,
  type Variable,
} from './syntax/tree.ts';
import { type Decision, decide, type Test, type Trace } from './trace.ts';
import type { TracedText } from './traced-text.ts';

type Site = Operand | Command | TemplateCall;

const NO_ARGS: readonly Operand[] = [];

/**
 * Works out the value of a pipeline, within one run of one template. Most of a first render runs before V8 optimises
 * anything, where a loop by index takes a fraction of the time of `for…of`.
 */
export abstract class Evaluator implements Call {
  readonly session: Session;
  scope: Decision | undefined;
  protected readonly template: Template;
  protected readonly slots: Datum[];
  /** What is being evaluated, for Go's messages. */
  protected site: Site | undefined;
  /** The element of the innermost `range`, whose type Go calls `interface {}`. */
  protected element: Datum | undefined;

  constructor(session: Session, template: Template, data: Datum, scope: Decision | undefined) {
    this.session = session;
    this.template = template;
    this.slots = [data];
    this.scope = scope;
  }

  abstract include(name: string, data: Datum): TracedText;
  abstract expand(template: Str, data: Datum): TracedText;
  protected abstract assign(slot: number, value: Datum): void;

  get at(): Span | undefined {
    return this.site && this.spanOf(this.site);
  }

  protected spanOf(range: Range): Span | undefined {
    return this.template.source.spanOf(range);
  }

  /** Ends the render with Go's message. `cause` is what a function threw. */
  protected fail(message: string, about: readonly Trace[] = [], cause?: Error): never {
    const { site, template } = this;
    const location = template.source.locationAt(!site ? 0 : 'position' in site ? site.position : site.start);
    const whole = `template: ${location}: executing ${quote(template.name)} at <${site ? nodeText(site) : ''}>: ${message}`;
    if (cause instanceof TemplateError) {
      throw new TemplateError(whole, { ...cause.fault, at: cause.fault.at ?? this.at, location }, cause);
    }
    const refusal = cause instanceof Refusal ? cause : undefined;
    const kind = refusal ? 'fail' : 'exec';
    const fault = { kind, reason: refusal?.message ?? message, at: this.at, location } as const;
    throw new TemplateError(whole, { ...fault, ...faultAbout(refusal?.about ?? about, !!refusal) }, cause);
  }

  protected slotOf({ name, slot }: Variable): number {
    return slot < 0 ? this.fail(`undefined variable: ${name}`) : slot;
  }

  #commands(commands: readonly Command[], dot: Datum): Datum {
    let value: Datum | undefined;
    for (let index = 0; index < commands.length; index += 1) {
      value = this.#command(commands[index] as Command, dot, value);
      if (value.type === BOXED) value = typed(value, '<nil>');
    }
    return value as Datum;
  }

  protected pipeline(pipeline: Pipeline, dot: Datum): Datum {
    const value = this.#commands(pipeline.commands, dot);
    if (pipeline.variables.length === 0) return value;
    for (const variable of pipeline.variables) {
      if (pipeline.assigns) this.assign(this.slotOf(variable), value);
      else this.slots[variable.slot] = value;
    }
    return value;
  }

  #command(command: Command, dot: Datum, piped: Datum | undefined): Datum {
    const { head, args } = command;
    this.session.spend(1);
    if (head.type === 'identifier') return this.#function(head, command, args, dot, piped);
    if (head.type === 'lookup' && head.fields.length > 0) return this.#lookup(head, dot, args, piped);
    this.site = head;
    if (args.length > 0 || piped) this.fail(`can't give argument to non-function ${nodeText(head)}`);
    if (head.type === 'constant' && head.value.kind === 'nil') this.fail('nil is not a command');
    return this.#operand(head, dot);
  }

  #operand(operand: Operand, dot: Datum): Datum {
    this.site = operand;
    switch (operand.type) {
      case 'constant':
        return operand.value;
      case 'lookup':
        return this.#lookup(operand, dot, NO_ARGS, undefined);
      case 'pipeline':
        return this.pipeline(operand, dot);
      case 'identifier':
        return this.#function(operand, operand, NO_ARGS, dot, undefined);
    }
  }

  #lookup(lookup: Lookup, dot: Datum, args: readonly Operand[], piped: Datum | undefined): Datum {
    const { base, fields } = lookup;
    this.site = lookup;
    let value = dot;
    if (base) value = base.type === 'variable' ? (this.slots[this.slotOf(base)] as Datum) : this.#operand(base, dot);
    let isBoxed = value === this.element;
    for (let index = 0; index < fields.length; index += 1) {
      const name = fields[index] as string;
      const isLast = index === fields.length - 1;
      const parent = value;
      const method = parent.methods && Object.hasOwn(parent.methods, name) ? parent.methods[name] : undefined;
      if (method) {
        value = this.#call(method, name, lookup, isLast ? args : NO_ARGS, dot, isLast ? piped : undefined, parent);
      } else value = this.#field(parent, name, isBoxed, isLast && (args.length > 0 || piped !== undefined));
      isBoxed = !method && parent.kind === 'map' && parent.type !== 'map[string]string';
    }
    return value;
  }

  #field(parent: Datum, name: string, isBoxed: boolean, hasArgs: boolean): Datum {
    const { session } = this;
    if (parent.kind === 'map') {
      if (hasArgs) this.fail(`${name} is not a method but has arguments`);
      const child = parent.value.get(name);
      if (child && child.kind !== 'nil') return session.take(child, parent);
      const none = child ? session.take(child, parent) : session.miss(parent, name, this.at);
      if (!child && session.missingKey === 'error') this.fail(`map has no entry for key ${quote(name)}`, [none]);
      if (!child && session.missingKey === 'invalid') return none;
      return parent.type === 'map[string]string' ? str('', none) : typed(none, BOXED);
    }
    if (parent.kind === 'nil') {
      if (parent.type === BOXED) this.fail(`nil pointer evaluating interface {}.${name}`, [parent]);
      return session.missingKey === 'error' ? this.fail(`nil data; no entry for key ${quote(name)}`, [parent]) : parent;
    }
    const field = parent.kind === 'struct' ? parent.value.fields.get(name) : undefined;
    if (!field) this.fail(`can't evaluate field ${name} in type ${isBoxed ? BOXED : parent.type}`, [parent]);
    if (hasArgs) this.fail(`${name} has arguments but cannot be invoked as function`);
    return session.take(parent.from || parent.unknown ? derived(field, [parent]) : field, parent);
  }

  #function(identifier: Identifier, site: Site, args: readonly Operand[], dot: Datum, piped: Datum | undefined): Datum {
    const { name } = identifier;
    this.site = identifier;
    if (name === 'and' || name === 'or') return this.#shortCircuit(name, site, args, dot, piped);
    return this.#call(this.session.functions.get(name) as TemplateFunction, name, site, args, dot, piped);
  }

  #shortCircuit(keyword: string, site: Site, args: readonly Operand[], dot: Datum, piped: Datum | undefined): Datum {
    const count = args.length + (piped ? 1 : 0);
    if (count === 0) this.fail(`wrong number of args for ${keyword}: want at least 1 got 0`);
    const passed: Test[] = [];
    const stopsAt = keyword === 'or';
    for (let index = 0; ; index += 1) {
      const operand = args[index];
      const value = operand ? this.#operand(operand, dot) : (piped as Datum);
      const holds = isTrue(value);
      if (index === count - 1 || holds === stopsAt) {
        return withWhen(
          value,
          passed.reduce((outer, test) => decide(test, outer), value.when),
        );
      }
      passed.push({ keyword, at: this.spanOf(site), holds, by: truthOf(value) });
    }
  }

  #converted(given: Datum, type: string, operand: Operand | undefined): Datum {
    const value = operand?.type === 'constant' ? constantAs(operand, type) : asArgument(given, type);
    return typeof value === 'string' ? this.fail(value, [given]) : value;
  }

  #call(
    callee: TemplateFunction,
    name: string,
    site: Site,
    operands: readonly Operand[],
    dot: Datum,
    piped: Datum | undefined,
    receiver?: Datum,
  ): Datum {
    const { session } = this;
    let parameters = session.parameters.get(callee.parameters);
    if (!parameters) {
      parameters = parseParameters(callee.parameters);
      session.parameters.set(callee.parameters, parameters);
    }
    const { fixed, rest } = parameters;
    const count = operands.length + (piped ? 1 : 0);
    if (rest ? count < fixed.length : count !== fixed.length) {
      const want = rest ? `at least ${fixed.length} got ${operands.length}` : `${fixed.length} got ${count}`;
      this.fail(`wrong number of args for ${name}: want ${want}`);
    }
    const args: Datum[] = [];
    for (let index = 0; index < count; index += 1) {
      const operand = index < operands.length ? operands[index] : undefined;
      const given = operand ? this.#operand(operand, dot) : (piped as Datum);
      const type = (index < fixed.length ? fixed[index] : rest) as string;
      args.push(type === 'any' || type === given.type ? given : this.#converted(given, type, operand));
    }
    const lastArgument = this.site;
    this.site = site;
    try {
      session.spend(extraSteps(name, args));
      if (!callee.traces) for (const each of args) session.readAll(each);
      const result = callee.call.apply(this, args);
      this.site = lastArgument;
      if (result.kind === 'string') session.spendText(result.value.length);
      if (result.pieces) session.spendPieces(result.pieces.length);
      else if (result.kind === 'list') session.spend(result.value.length / 4);
      return callee.traces ? result : receiver ? methodResult(result, receiver, args) : derived(result, args);
    } catch (error) {
      const isOwn = error instanceof CallError || error instanceof TemplateError;
      if (!isOwn || error instanceof LimitError || (error instanceof TemplateError && error.fault.kind === 'limit'))
        throw error;
      this.site = site;
      return this.fail(`error calling ${name}: ${error.message}`, args, error);
    }
  }
}

/** A method of a map, such as `.Values.AsMap` or `.Files.Get`, gives what already has its traces. */
function methodResult(result: Datum, receiver: Datum, args: readonly Datum[]): Datum {
  if (receiver.kind === 'map' && (result.kind !== 'string' || result.pieces || result.node)) return result;
  return derived(result, receiver.kind === 'map' || receiver.kind === 'list' ? args : [receiver, ...args]);
}
