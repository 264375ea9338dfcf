import { LIMITS } from '../../../limits.ts';

interface Range {
  readonly start: number;
  readonly end: number;
}

export interface Literal extends Range {
  /** What is left of the range: one `$` for a `$$`. */
  readonly text: string;
}

/** `${NAME}`, perhaps with an operator. */
export interface Reference extends Range {
  readonly name: string;
  /** As written, such as `:=` or `//`. Empty for none, and `length` for `${#NAME}`. */
  readonly operator: string;
  readonly operands: readonly Term[];
}

export type Term = Literal | Reference;

/** Text that Flux cannot substitute in. The message is Flux's. */
export class BadSubstitution extends Error {
  readonly offset: number;

  constructor(message: string, offset: number) {
    super(message);
    this.offset = offset;
  }
}

const NAME = /[\p{L}\p{Nd}_]+/uy;
const OPERATOR = /:[-=?+]?|=|[,^]{1,2}|\/[/#%]?|##?|%%?/y;
const PLAIN_TEXT = /\$\$|[^$]+|\$/y;
const OPERAND = /(?:(?!\$\{)[^}])+/y;
const OFFSET = /(?:(?!\$\{)[^:}])+/y;
const PATTERN = /(?:\$\$|\\[/\\]|(?!\$\{)[^/])+/y;
const REPLACEMENT = /(?:\$\$|\\[/\\]|(?!\$\{)[^}])+/y;

export const isDefaultOperator = (operator: string): boolean => /^(?:=|:[-=?+])$/.test(operator);

class Parser {
  readonly #text: string;
  #at = 0;
  /** Where the reference that is being read begins. */
  #start = 0;

  constructor(text: string) {
    this.#text = text;
  }

  #take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    const found = pattern.exec(this.#text)?.[0];
    this.#at += found?.length ?? 0;
    return found;
  }

  #sees(text: string): boolean {
    return this.#text.startsWith(text, this.#at);
  }

  #fail(message = 'bad substitution'): never {
    throw new BadSubstitution(message, this.#start);
  }

  #operand(pattern: RegExp, depth: number): Term {
    if (this.#sees('${')) return this.#reference(depth + 1);
    const start = this.#at;
    const written = this.#take(pattern) ?? this.#fail('unable to parse substitution within function');
    const hasEscapes = pattern === PATTERN || pattern === REPLACEMENT;
    return { start, end: this.#at, text: hasEscapes ? written.replace(/\$(\$)|\\([/\\])/g, '$1$2') : written };
  }

  #operands(operator: string, depth: number): Term[] {
    const operands: Term[] = [];
    const add = (pattern: RegExp): void => void operands.push(this.#operand(pattern, depth));
    if (isDefaultOperator(operator)) {
      while (!this.#sees('}')) add(OPERAND);
    } else if (operator === ':') {
      add(OFFSET);
      if (this.#take(/:+/y)) add(OPERAND);
    } else if (operator.startsWith('/')) {
      add(PATTERN);
      if (!this.#take(/\/+/y)) this.#fail();
      if (!this.#sees('}')) add(REPLACEMENT);
    } else if (/^[#%]/.test(operator)) add(OPERAND);
    return operands;
  }

  #reference(depth: number): Reference {
    const start = this.#at;
    if (depth === 0) this.#start = start;
    if (depth > LIMITS.nesting) this.#fail(`more than ${LIMITS.nesting} references inside one another`);
    this.#at += 2;
    const isLength = this.#take(/#/y) !== undefined;
    const name = this.#take(NAME) ?? this.#fail(isLength ? undefined : 'unable to parse variable name');
    const operator = isLength ? 'length' : (this.#take(OPERATOR) ?? '');
    const operands = this.#operands(operator, depth);
    if (!this.#take(/\}/y)) this.#fail(operator ? undefined : 'missing closing brace');
    return { start, end: this.#at, name, operator, operands };
  }

  terms(): Term[] {
    const terms: Term[] = [];
    for (let start = 0; start < this.#text.length; start = this.#at) {
      const written = this.#sees('${') ? undefined : this.#take(PLAIN_TEXT);
      if (written === undefined) terms.push(this.#reference(0));
      else terms.push({ start, end: this.#at, text: written === '$$' ? '$' : written });
    }
    return terms;
  }
}

/** Cuts text into what stays and what Flux replaces. It throws `BadSubstitution`. */
export const parseSubstitutions = (text: string): Term[] => new Parser(text).terms();
