import { compareVersions } from 'compare-versions';
import { type Datum, dict, type Str, textDatum } from '../datum.ts';
import { replaceInText } from '../edit-text.ts';
import { Refusal, TemplateError } from '../error.ts';
import { type Functions, tracing } from '../function.ts';
import { quote } from '../go/quote.ts';
import { type Decision, Sources, type Trace } from '../trace.ts';
import type { TracedText } from '../traced-text.ts';
import { pickedBy } from './builtins.ts';
import { durationFunctions } from './dates.ts';
import { formatFunctions, tomlPrinters } from './formats.ts';
import { sprigFunctions } from './sprig.ts';

export interface HelmOptions {
  /** Such as `4.2.0`. */
  readonly release: string;
  /** The object of that name or, for an empty name, a map with their `items`. */
  lookup?(apiVersion: string, kind: string, namespace: string, name: string): Datum | undefined;
}

/** The first release that has each function which not all have. */
const SINCE: Readonly<Record<string, string>> = {
  sha512sum: '3.16.0',
  toYamlPretty: '3.17.0',
  fromToml: '3.17.0',
  mustToYaml: '4.0.0',
  mustToToml: '4.2.0',
  ...Object.fromEntries(Object.keys(durationFunctions).map((name) => [name, '4.3.0'])),
};

const isAtLeast = (release: string, first: string): boolean => compareVersions(release.replace(/-.*/, ''), first) >= 0;

/** Helm takes these words out of all that it renders, so a missing value prints nothing. */
export const withoutNoValue = (text: TracedText): TracedText => replaceInText(text, '<no value>', []);

/** For the result of an `and` that holds, or of an `or` that does not: its other operands, which decide as much. */
function earlierOperands({ when }: Trace): Trace[] {
  const operands: Trace[] = [];
  for (let rest = when; rest?.test?.keyword === 'and' || rest?.test?.keyword === 'or'; rest = rest.outer)
    operands.unshift(rest.test.by);
  return operands;
}

/** The innermost test around a `fail` that a value took part in. */
function innermostTest(scope: Decision | undefined): Decision | undefined {
  for (let decision = scope; decision; decision = decision.outer) {
    const { nodes, missing, decisions } = new Sources().add(decision.test ? [decision.test.by] : [], 0);
    if (nodes.size + missing.size + decisions.size > 0) return decision;
  }
  return undefined;
}

function testedAround(scope: Decision | undefined): Trace[] {
  const by = innermostTest(scope)?.test?.by;
  return by ? [...earlierOperands(by), by] : [];
}

const ownFunctions: Functions = {
  include: tracing('string any', function (name: Str, data: Datum) {
    return pickedBy(this, textDatum(this.include(name.value, data)), name);
  }),
  tpl: tracing('string any', function (text: Str, data: Datum) {
    const hasActions = text.value.includes('{{');
    for (const node of hasActions ? new Sources().add([text]).nodes : []) this.session.expanded.add(node);
    if (!hasActions && !text.value.includes('<no value>')) return text;
    try {
      return textDatum(withoutNoValue(this.expand(text, data)));
    } catch (error) {
      if (!(error instanceof TemplateError) || error.fault.kind === 'limit') throw error;
      const what = error.fault.kind === 'parse' ? 'cannot parse template' : 'error during tpl function execution for';
      throw new TemplateError(`${what} ${quote(text.value)}: ${error.message}`, error.fault, error);
    }
  }),
  required: tracing('string any', function (message: Str, value: Datum) {
    if (value.kind !== 'nil' && value.value !== '') return value;
    // With a constant it is another way to write `fail`.
    const isTraced = value.node ?? value.missing ?? value.from ?? value.when ?? value.pieces;
    throw new Refusal(message.value, isTraced ? [value] : testedAround(this.scope));
  }),
  fail: tracing('string', function (message: Str) {
    throw new Refusal(message.value, testedAround(this.scope));
  }),
};

/** Sprig and Helm's own functions, as one release has them. */
export function helmFunctions({ release, lookup }: HelmOptions): Functions {
  const all: Functions = {
    ...sprigFunctions,
    ...formatFunctions,
    ...tomlPrinters(isAtLeast(release, release.startsWith('3') ? '3.20.0' : '4.1.0') ? 'g' : 'f'),
    ...durationFunctions,
    ...ownFunctions,
    lookup: tracing('string string string string', (apiVersion: Str, kind: Str, namespace: Str, name: Str) => {
      return lookup?.(apiVersion.value, kind.value, namespace.value, name.value) ?? dict();
    }),
  };
  return Object.fromEntries(
    Object.entries(all).filter(([name]) => !Object.hasOwn(SINCE, name) || isAtLeast(release, SINCE[name] as string)),
  );
}

/** Helm 4 gives each template on the way lines of its own, unless a function's own error is among the causes. */
function asSteps(error: Error): string | undefined {
  const steps: string[] = [];
  for (let cause: unknown = error; cause instanceof Error; cause = cause.cause) {
    const [, location, action, message] =
      /^template: (.*?): (executing ".*?" at <.*?>:) (.*?)(?: template:.*)?$/s.exec(cause.message) ?? [];
    if (!location && !cause.message.startsWith('template: no template ')) return undefined;
    const step = location ? `${location}\n  ${action}\n    ${message}` : cause.message;
    if (step !== steps.at(-1)) steps.push(step);
  }
  return steps.join('\n');
}

/** What helm prints after `Error: `. */
export function helmMessage(error: TemplateError, release: string): string {
  const { kind, location, reason } = error.fault;
  if (kind === 'fail') return `execution error at (${location}): ${reason}`;
  if (kind === 'parse' && !error.cause) return `parse error at (${location}): ${error.message.split(': ').at(-1)}`;
  return (isAtLeast(release, '4.0.0') && asSteps(error)) || error.message;
}
