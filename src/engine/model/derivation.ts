import type { Node } from './node.ts';
import type { Origin, Span } from './origin.ts';
import type { Value } from './value.ts';

/** A key that a template looked up in a map of the values, which does not have it. */
export interface MissingKey {
  readonly parent: Node;
  readonly key: string;
  /** The template's text that asked for it. */
  readonly at?: Span;
}

/** A test in a template, such as an `if` or a `default`, with the values that decided it. */
export interface Condition {
  /** `if`, `with`, `range`, or the name of the function that chose. */
  readonly keyword: string;
  readonly at?: Span;
  /** False where the tested value was false or empty. */
  readonly holds: boolean;
  readonly values: readonly Node[];
  readonly missing: readonly MissingKey[];
  /** The labels of the unknown parts of the values that it took for some text. With any, it may go the other way. */
  readonly unknowns: readonly string[];
}

/** How a template made a node. Its lists are worked out when they are first read. */
export interface Derivation {
  /** The template's text that printed the node. */
  readonly template?: Span;
  /** The node of the values that is the whole of this one. This node then has its place, writer and history. */
  readonly whole?: Node;
  /** Every scalar of the values that flowed into a scalar. */
  readonly inputs: readonly Node[];
  /** The keys that would have flowed in, had the values had them. */
  readonly missing: readonly MissingKey[];
  /** What decided that the node exists, or which text it has. Tests that no value took part in are left out. */
  readonly conditions: readonly Condition[];
  /** For text that a template encoded as base64: what it encoded, with its unknown parts. */
  readonly decoded?: Value;
}

/** A key that the values lack. Its origin is the template's text that asks for it. */
export interface AskedKey extends Origin {
  readonly key: string;
}

/** A `Condition` in a report. Its origin is the test in the template. */
export interface TemplateTest extends Origin, Pick<Condition, 'keyword' | 'holds'> {
  /** An `if`, `with` or `range` as the template has it. */
  readonly text?: string;
  readonly values: readonly Origin[];
  readonly missing?: readonly AskedKey[];
}

/** What a candidate says of the template that made it. */
export interface TemplateOrigins {
  /** The values lines, beside its own, that flowed into the value, also through `$(VAR)`. */
  readonly inputs?: readonly Origin[];
  /** The values lines that decided that the entry exists, or which branch gave its text. */
  readonly conditions?: readonly Origin[];
  /** The template's text that prints it, also where `file` and `line` are a values line. */
  readonly template?: Origin;
  /** The tests behind `conditions`, outermost first. */
  readonly tests?: readonly TemplateTest[];
  /** The keys that would flow into the value, if the values had them. */
  readonly missing?: readonly AskedKey[];
  /** True where the template spells the text out, so that no value changes it. */
  readonly isHardCoded?: boolean;
  /** What is not known and could change it: an absent source that may override an input, or a value that a test read. */
  readonly unsettledBy?: readonly string[];
}

/** An action without its braces, on one line. Nothing for one inside a value, which `tpl` ran and which may be secret. */
export function actionText({ source, start, end }: Span): string | undefined {
  if (!source || !/(?:^|\/)templates\//.test(source.file)) return undefined;
  return source.text
    .slice(start, end)
    .replace(/^\{\{-?\s*|(?<!\s)\s*-?\}\}$/g, '')
    .replace(/\s+/g, ' ');
}
