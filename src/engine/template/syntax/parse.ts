import { quote } from '../go/quote.ts';
import { type EverydayAction, everydayAction, LazyPipeline, nameEnd, nameStart } from './everyday.ts';
import { KEYWORDS, PipelineParser } from './parse-pipeline.ts';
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
  type Variable,
} from './tree.ts';

const NONE = [] as const;
const CONSTANTS = new Set(['true', 'false', 'nil']);

function assignmentsOf(pipeline: Pipeline): Assignment[] {
  const reads = (slot: number): boolean =>
    [...operandsOf(pipeline)].some(
      (each) => each.type === 'lookup' && each.base?.type === 'variable' && each.base.slot === slot,
    );
  return pipeline.variables.map(({ slot }) => ({ slot, grows: reads(slot) }));
}

function assignmentsIn(statement: Statement): readonly Assignment[] {
  if (statement.type === 'action') return statement.pipeline.assigns ? assignmentsOf(statement.pipeline) : NONE;
  if (!('body' in statement)) return NONE;
  const { body, otherwise } = statement;
  return otherwise ? body.assignments.concat(otherwise.assignments) : body.assignments;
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
    super(text, [{ type: 'variable', name: '$', slot: 0 }]);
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
      let statement = this.#everyday();
      if (!statement) {
        this.expect('{{', 'input');
        const word = this.token.type === 'word' ? this.token.text : '';
        if (word === 'end' || word === 'else') break;
        statement = word === 'define' && isTop ? void this.#defineClause() : this.#statement(word);
      }
      if (!statement) continue;
      statements.push(statement);
      const found = assignmentsIn(statement);
      if (found.length > 0)
        for (const each of found) if (each.slot >= 0 && each.slot < outerSlots) assignments.push(each);
    }
    const isAtEnd = this.token.type === 'EOF';
    if (isAtEnd && !isTop) this.fail('unexpected EOF', this.token);
    this.nest(-1);
    const end = isAtEnd ? this.#text.length : this.actionStart;
    return { start, end, statements, assignments };
  }

  /** The variables that an everyday action reads. Nothing where one of its names is at fault. */
  #readsOf({ start, end, declares }: EverydayAction): Variable[] | undefined {
    const reads: Variable[] = [];
    const text = this.#text;
    for (let at = nameStart(text, start + (declares?.length ?? 0)); at < end; ) {
      const name = text.slice(at, nameEnd(text, at));
      if (name[0] === '$') {
        const variable = this.find(name);
        if (!variable) return undefined;
        reads.push(variable);
      } else if (!this.functions.has(name) && !CONSTANTS.has(name)) {
        if (KEYWORDS.has(name)) return undefined;
        this.functions.set(name, { start: at, end: at + name.length });
      }
      at = nameStart(text, at + name.length);
    }
    return reads;
  }

  /** The statement that opens here, where it needs no look at each of its tokens. */
  #everyday(): Statement | undefined {
    const start = this.actionStart;
    const action = this.token.type === '{{' ? everydayAction(this.#text, this.token.end) : undefined;
    const reads = action && this.#readsOf(action);
    if (!reads) return undefined;
    const { keyword, declares } = action;
    const outerSlots = this.variables.length;
    if (declares) this.announce(declares);
    const pipeline = new LazyPipeline(this.#text, action, declares ? [this.declare(declares)] : NONE, reads);
    this.skipAction(action.end);
    if (keyword) return this.#branchBodies(keyword, start, pipeline, outerSlots);
    return { type: 'action', start, end: this.last.end, pipeline };
  }

  #defineClause(): void {
    this.take();
    const name = this.unquoted(this.expect('string', 'define clause'));
    this.expect('}}', 'define clause');
    this.#define(name, 'define clause');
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
    return this.#branchBodies(type, start, this.pipeline(type, '}}'), outerSlots);
  }

  #branchBodies(type: Branch['type'], start: number, pipeline: Pipeline, outerSlots: number): Branch {
    const { end } = this.last;
    const ownSlots = this.variables.length;
    const loops = type === 'range' ? 1 : 0;
    this.#loops += loops;
    const body = this.#body();
    this.#loops -= loops;
    // Go's parser lets the else branch name the variables of the first, which do not exist when it runs.
    if (this.variables.length > ownSlots) for (const { name } of this.variables.splice(ownSlots)) this.announce(name);
    const otherwise = this.#otherwise(type);
    if (this.variables.length > outerSlots) this.variables.length = outerSlots;
    const jumps = this.#loops > 0 && ((type !== 'range' && jumpsOut(body)) || jumpsOut(otherwise));
    return { type, start, end, pipeline, body, otherwise, prints: undefined, jumps };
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
      return {
        start: chained.start,
        end: this.actionStart,
        statements: [chained],
        assignments: assignmentsIn(chained),
      };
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
