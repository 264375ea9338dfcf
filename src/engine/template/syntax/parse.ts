import { quote } from '../go/quote.ts';
import { PipelineParser } from './parse-pipeline.ts';
import {
  type Assignment,
  type Body,
  type Branch,
  isBlank,
  operandsOf,
  type Parsed,
  type Pipeline,
  type Statement,
  type TemplateCall,
} from './tree.ts';

function assignmentsOf(pipeline: Pipeline): Assignment[] {
  const reads = (slot: number): boolean =>
    [...operandsOf(pipeline)].some(
      (each) => each.type === 'lookup' && each.base?.type === 'variable' && each.base.slot === slot,
    );
  return pipeline.variables.map(({ slot }) => ({ slot, grows: reads(slot) }));
}

function printsOf(body: Body | undefined): Branch['prints'] {
  for (const statement of body?.statements ?? []) {
    if (statement.type === 'text') return /^[ \t]*\r?\n/.test(statement.text) ? 'lines' : 'inline';
    if (statement.type === 'template') return 'inline';
    if ('prints' in statement && statement.prints !== 'nothing') return statement.prints;
    if (statement.type !== 'action' || statement.pipeline.variables.length > 0) continue;
    const name = statement.pipeline.commands.map(({ head }) => (head.type === 'identifier' ? head.name : '')).at(-1);
    if (name !== 'fail') return name === 'nindent' ? 'lines' : 'inline';
  }
  return 'nothing';
}

const jumpsOut = (body: Body | undefined): boolean =>
  body?.statements.some(
    (each) => each.type === 'break' || each.type === 'continue' || ('jumps' in each && each.jumps),
  ) ?? false;

class Parser extends PipelineParser {
  readonly #text: string;
  readonly #defined = new Map<string, Body>();
  #loops = 0;

  constructor(text: string) {
    super(text);
    this.#text = text;
  }

  parse(): Parsed {
    const main = this.#body(true);
    if (this.token.type !== 'EOF') {
      const word = this.take();
      if (word.text === 'end') this.expect('}}', 'end');
      this.fail(`unexpected {{${word.text}}}`, word);
    }
    return { main, defined: this.#defined, functions: this.functions };
  }

  /** Reads up to the word `end` or `else`, or at the top to the end of the text. */
  #body(isTop = false): Body {
    this.nest(1);
    const { start } = this.token;
    const outerSlots = this.variables.length;
    const statements: Statement[] = [];
    const assignments: Assignment[] = [];
    while (this.token.type !== 'EOF') {
      if (this.token.type === 'text') {
        const { start, end } = this.take();
        statements.push({ type: 'text', start, end, text: this.#text.slice(start, end) });
        continue;
      }
      this.actionStart = this.token.start;
      this.expect('{{', 'input');
      const word = this.token.type === 'word' ? this.token.text : '';
      if (word === 'end' || word === 'else') break;
      if (word === 'define' && isTop) {
        this.take();
        const name = this.unquoted(this.expect('string', 'define clause'));
        this.expect('}}', 'define clause');
        this.#define(name, 'define clause');
        continue;
      }
      const statement = this.#statement(word);
      statements.push(statement);
      if (statement.type === 'action' && statement.pipeline.assigns)
        assignments.push(...assignmentsOf(statement.pipeline));
      if ('body' in statement) {
        for (const each of [...statement.body.assignments, ...(statement.otherwise?.assignments ?? [])])
          assignments.push(each);
      }
    }
    const isAtEnd = this.token.type === 'EOF';
    if (isAtEnd && !isTop) this.fail('unexpected EOF', this.token);
    this.nest(-1);
    const end = isAtEnd ? this.#text.length : this.actionStart;
    return { start, end, statements, assignments: assignments.filter(({ slot }) => slot >= 0 && slot < outerSlots) };
  }

  #end(context: string): void {
    if (this.take().text === 'else') this.fail(context);
    this.expect('}}', 'end');
  }

  #define(name: string, context: string): void {
    const [variables, loops] = [this.variables, this.#loops];
    [this.variables, this.#loops] = [variables.slice(0, 1), 0];
    const body = this.#body();
    this.#end(`unexpected {{else}} in ${context}`);
    [this.variables, this.#loops] = [variables, loops];
    const earlier = this.#defined.get(name);
    if (!earlier || isBlank(earlier)) this.#defined.set(name, body);
    else if (!isBlank(body)) this.fail(`template: multiple definition of template ${quote(name)}`);
  }

  #statement(word: string): Statement {
    const start = this.actionStart;
    switch (word) {
      case 'if':
      case 'with':
      case 'range':
        return this.#branch(word);
      case 'template':
      case 'block':
        return this.#templateCall(word);
      case 'break':
      case 'continue': {
        this.take();
        const { end } = this.expect('}}', `{{${word}}}`);
        return this.#loops > 0 ? { type: word, start, end } : this.fail(`{{${word}}} outside {{range}}`);
      }
      default: {
        const pipeline = this.pipeline('command', '}}');
        return { type: 'action', start, end: this.last.end, pipeline };
      }
    }
  }

  #templateCall(word: string): TemplateCall {
    const start = this.actionStart;
    const context = `${word} clause`;
    this.take();
    const token = this.expect('string', context);
    const name = this.unquoted(token);
    const pipeline = word === 'block' || this.token.type !== '}}' ? this.pipeline(context, '}}') : undefined;
    const { end } = pipeline ? this.last : this.take();
    if (word === 'block') this.#define(name, context);
    return { type: 'template', start, end, name, position: token.start, pipeline };
  }

  #branch(type: Branch['type']): Branch {
    const start = this.actionStart;
    const outerSlots = this.variables.length;
    this.take();
    const pipeline = this.pipeline(type, '}}');
    const { end } = this.last;
    const ownSlots = this.variables.length;
    const loops = type === 'range' ? 1 : 0;
    this.#loops += loops;
    const body = this.#body();
    this.#loops -= loops;
    // Go's parser lets the else branch name the variables of the first, which do not exist when it runs.
    this.variables.push(...this.variables.splice(ownSlots).map((each) => ({ ...each, slot: -1 })));
    const otherwise = this.#otherwise(type);
    this.variables.length = outerSlots;
    const first = printsOf(body);
    const prints = first === 'nothing' ? printsOf(otherwise) : first;
    const jumps = (type !== 'range' && jumpsOut(body)) || jumpsOut(otherwise);
    return { type, start, end, pipeline, body, otherwise, prints, jumps };
  }

  #otherwise(type: Branch['type']): Body | undefined {
    if (this.take().text === 'end') {
      this.expect('}}', 'end');
      return undefined;
    }
    if (type !== 'range' && this.token.type === 'word' && this.token.text === type) {
      this.nest(1);
      const chained = this.#branch(type);
      this.nest(-1);
      const assignments = [...chained.body.assignments, ...(chained.otherwise?.assignments ?? [])];
      return { start: chained.start, end: this.actionStart, statements: [chained], assignments };
    }
    if (this.token.text === 'if' || this.token.text === 'with') this.unexpected('input');
    this.expect('}}', 'else');
    const body = this.#body();
    this.#end('expected end; found {{else}}');
    return body;
  }
}

/** Throws a `ParseError`. Whether the functions exist is for the caller to check. */
export const parseTemplate = (text: string): Parsed => new Parser(text).parse();
