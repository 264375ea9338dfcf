import { LIMITS } from '../../limits.ts';
import { bool, type Datum, float, int, nil, str } from '../datum.ts';
import { MAX_INT, MIN_INT, parseFloat64, parseInteger } from '../go/numbers.ts';
import { quote, unquote } from '../go/quote.ts';
import { Lexer, type Token } from './lex.ts';
import { type Command, nodeText, type Operand, type Pipeline, type Range, type Variable } from './tree.ts';

/** Go's message, without the name and line in front of it. */
export class ParseError extends Error {
  readonly range: Range;
  /** For a fault of the lexer: where its action begins. */
  readonly actionStart: number | undefined;

  constructor(message: string, range: Range, actionStart?: number) {
    super(message);
    this.range = range;
    this.actionStart = actionStart;
  }
}

export const KEYWORDS = new Set([
  'block',
  'break',
  'continue',
  'define',
  'else',
  'end',
  'if',
  'range',
  'template',
  'with',
]);
const OPERAND_TYPES = new Set(['(', 'dot', 'field', 'variable', 'word', 'string', 'character', 'number']);

const isKeyword = (token: Token): boolean => token.type === 'word' && KEYWORDS.has(token.text);

function describe(token: Token): string {
  if (token.type === 'EOF') return 'EOF';
  if (isKeyword(token) || token.type === 'dot' || token.text === 'nil') return `<${token.text}>`;
  return token.text.length > 10 ? `${quote(token.text.slice(0, 10))}...` : quote(token.text);
}

/** Parses what stands inside an action, and gives each variable its slot. */
export class PipelineParser {
  protected readonly functions = new Map<string, Range>();
  /** The variables that the parser accepts here, innermost last. */
  protected variables: Variable[];
  protected token: Token;
  protected last: Token;
  protected actionStart = 0;
  readonly #lexer: Lexer;
  #ahead: Token | undefined;
  #depth = 0;

  constructor(text: string, variables: Variable[], inAction?: number) {
    this.variables = variables;
    this.#lexer = new Lexer(text, inAction);
    this.token = this.#lexer.next();
    this.last = this.token;
  }

  protected take(): Token {
    this.last = this.token;
    this.token = this.#ahead ?? this.#lexer.next();
    this.#ahead = undefined;
    return this.last;
  }

  /** Passes over the action that opens here, and whose closing braces are at `offset`. */
  protected skipAction(offset: number): void {
    this.last = this.#lexer.closeAt(offset);
    this.token = this.#lexer.next();
  }

  protected fail(message: string, range: Range = this.last): never {
    throw new ParseError(message, range);
  }

  protected unexpected(context: string): never {
    const { token } = this;
    if (token.type === 'error') throw new ParseError(token.text, token, this.actionStart);
    this.fail(`unexpected ${describe(token)} in ${context}`, token);
  }

  protected expect(type: Token['type'], context: string): Token {
    return this.token.type === type ? this.take() : this.unexpected(context);
  }

  protected nest(levels: 1 | -1): void {
    this.#depth += levels;
    if (this.#depth > LIMITS.nesting) this.fail(`the template nests deeper than the limit of ${LIMITS.nesting} levels`);
  }

  protected unquoted(token: Token): string {
    return unquote(token.text) ?? this.fail('invalid syntax');
  }

  protected find(name: string): Variable | undefined {
    for (let index = this.variables.length - 1; index >= 0; index -= 1) {
      const variable = this.variables[index] as Variable;
      if (variable.name === name && variable.slot >= 0) return variable;
    }
    return undefined;
  }

  /** Go's parser knows a variable from its name on, before it has a value. */
  protected announce(name: string): void {
    this.variables.push({ type: 'variable', name, slot: -1 });
  }

  protected declare(name: string): Variable {
    const variable: Variable = { type: 'variable', name, slot: this.variables.length };
    this.variables.push(variable);
    return variable;
  }

  #declarations(context: string): { names: string[]; assigns: boolean } {
    const names: string[] = [];
    while (this.token.type === 'variable') {
      this.#ahead = this.#lexer.next();
      const { type, text } = this.#ahead;
      if (type !== ':=' && type !== '=' && text !== ',') break;
      names.push(this.take().text);
      this.take();
      if (text !== ',') return { names, assigns: type === '=' };
      if (context !== 'range' || names.length > 1) this.fail(`too many declarations in ${context}`);
      if (!['variable', '}}', ')'].includes(this.token.type)) this.fail('range can only initialize variables');
    }
    return { names, assigns: false };
  }

  pipeline(context: string, closer: '}}' | ')'): Pipeline {
    const { start } = this.token;
    const { names, assigns } = this.#declarations(context);
    for (const name of names) this.announce(name);
    const commands: Command[] = [];
    while (this.token.type !== closer) {
      if (!OPERAND_TYPES.has(this.token.type) || isKeyword(this.token)) this.unexpected(context);
      commands.push(this.#command());
    }
    const { end } = this.last;
    this.take();
    if (commands.length === 0) this.fail(`missing value for ${context}`);
    for (let index = 1; index < commands.length; index += 1) {
      const { head } = commands[index] as Command;
      const isDot = head.type === 'lookup' && !head.base && head.fields.length === 0;
      if (isDot || head.type === 'constant') this.fail(`non executable command in pipeline stage ${index + 1}`);
    }
    const variables = names.map(
      (name): Variable => (assigns ? (this.find(name) ?? { type: 'variable', name, slot: -1 }) : this.declare(name)),
    );
    return { type: 'pipeline', start, end, variables, assigns, commands };
  }

  #command(): Command {
    const { start } = this.token;
    const head = this.#operand();
    const args: Operand[] = [];
    while (this.token.type !== '|' && this.token.type !== '}}' && this.token.type !== ')') {
      if (!this.token.isSpaced) this.unexpected('operand');
      args.push(this.#operand());
    }
    const { end } = this.last;
    if (this.token.type === '|') this.take();
    return { type: 'command', start, end, head, args };
  }

  #operand(): Operand {
    const term = this.#term();
    if (this.token.type !== 'field' || this.token.isSpaced) return term;
    if (term.type === 'constant' || this.last.type === 'dot') {
      this.fail(`unexpected . after term ${quote(nodeText(term))}`);
    }
    const position = this.token.start;
    const fields = term.type === 'lookup' ? term.fields.slice() : [];
    while (this.token.type === 'field' && !this.token.isSpaced) fields.push(this.take().text.slice(1));
    const base = term.type === 'lookup' ? term.base : term;
    return { type: 'lookup', start: term.start, end: this.last.end, base, fields, position };
  }

  #term(): Operand {
    if (!OPERAND_TYPES.has(this.token.type) || isKeyword(this.token)) this.unexpected('operand');
    const token = this.take();
    const { type, text, start, end } = token;
    if (type === '(') {
      this.nest(1);
      const pipeline = this.pipeline('parenthesized pipeline', ')');
      this.nest(-1);
      return pipeline;
    }
    if (type === 'dot' || type === 'field') {
      return {
        type: 'lookup',
        start,
        end,
        base: undefined,
        fields: type === 'dot' ? [] : [text.slice(1)],
        position: start,
      };
    }
    if (type === 'variable') {
      const base = this.find(text) ?? this.variables.find((each) => each.name === text);
      if (!base) this.fail(`undefined variable ${quote(text)}`);
      return { type: 'lookup', start, end, base, fields: [], position: start };
    }
    const value = this.#constant(token);
    if (value) return { type: 'constant', start, end, text, value };
    if (!this.functions.has(text)) this.functions.set(text, token);
    return { type: 'identifier', start, end, name: text };
  }

  #constant(token: Token): Datum | undefined {
    const { type, text } = token;
    if (type === 'string') return str(this.unquoted(token));
    if (type === 'word')
      return text === 'nil' ? nil() : text === 'true' || text === 'false' ? bool(text === 'true') : undefined;
    if (type === 'character') {
      const [character, more] = this.unquoted(token);
      if (character === undefined || more) this.fail(`malformed character constant: ${text}`);
      const code = character.codePointAt(0) as number;
      return int(code >= 0xdc80 && code <= 0xdcff ? code & 0xff : code);
    }
    if (/^[1-9]\d{0,14}$/.test(text)) return int(Number(text));
    const integer = parseInteger(text);
    if (integer !== undefined && integer >= MIN_INT && integer <= MAX_INT) return int(integer);
    const number = parseFloat64(text);
    if (number === undefined) this.fail(`illegal number syntax: ${quote(text)}`);
    return /[.eEpP]/.test(text) ? float(number) : this.fail(`integer overflow: ${quote(text)}`);
  }
}
