import type { Datum } from '../datum.ts';

/** Offsets into the template's text. A tree names no file, so one tree serves every place where its text stands. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

export interface Constant extends Range {
  readonly type: 'constant';
  readonly text: string;
  readonly value: Datum;
}

/** `.`, `$x` or `(pipeline)`, and the fields that follow. */
export interface Lookup extends Range {
  readonly type: 'lookup';
  /** The dot where this is absent. */
  readonly base: Variable | Pipeline | Identifier | undefined;
  readonly fields: readonly string[];
  /** The offset that Go names in an error. */
  readonly position: number;
}

export interface Variable {
  readonly type: 'variable';
  readonly name: string;
  /** Its index among the variables of one run of the template. -1 where Go's parser accepts one that does not exist. */
  readonly slot: number;
}

export interface Identifier extends Range {
  readonly type: 'identifier';
  readonly name: string;
}

export interface Command extends Range {
  readonly type: 'command';
  readonly head: Operand;
  readonly args: readonly Operand[];
}

export interface Pipeline extends Range {
  readonly type: 'pipeline';
  readonly variables: readonly Variable[];
  /** `=` and not `:=`. */
  readonly assigns: boolean;
  readonly commands: readonly Command[];
}

export type Operand = Constant | Lookup | Identifier | Pipeline;

export interface Text extends Range {
  readonly type: 'text';
  readonly text: string;
}

export interface Action extends Range {
  readonly type: 'action';
  readonly pipeline: Pipeline;
}

/** An assignment inside a branch, to a variable that outlives it. */
export interface Assignment {
  readonly slot: number;
  /** True where the new value is built from the old, as by `append`. */
  readonly grows: boolean;
}

export interface Body extends Range {
  readonly statements: readonly Statement[];
  readonly assignments: readonly Assignment[];
}

/** Nothing, a part of a line, or lines of their own. */
type Prints = 'nothing' | 'inline' | 'lines';

/** Its range is that of the opening action. */
export interface Branch extends Range {
  readonly type: 'if' | 'with' | 'range';
  readonly pipeline: Pipeline;
  readonly body: Body;
  readonly otherwise: Body | undefined;
  /** Kept by `printsOf`. */
  prints: Prints | undefined;
  /** True where it holds a `break` or `continue` of a loop around it. */
  readonly jumps: boolean;
}

export interface TemplateCall extends Range {
  readonly type: 'template';
  readonly name: string;
  readonly position: number;
  readonly pipeline: Pipeline | undefined;
}

export interface Jump extends Range {
  readonly type: 'break' | 'continue';
}

export type Statement = Text | Action | Branch | TemplateCall | Jump;

export interface Parsed {
  readonly main: Body;
  readonly defined: ReadonlyMap<string, Body>;
  /** Each function that the text names, with its first use. */
  readonly functions: ReadonlyMap<string, Range>;
}

export const isBlank = ({ statements }: Body): boolean =>
  statements.every((statement) => statement.type === 'text' && statement.text.trim() === '');

function firstPrinted(body: Body | undefined): Prints | undefined {
  for (const statement of body?.statements ?? []) {
    if (statement.type === 'text') return /^[ \t]*\r?\n/.test(statement.text) ? 'lines' : 'inline';
    if (statement.type === 'template') return 'inline';
    if ('prints' in statement && printsOf(statement) !== 'nothing') return printsOf(statement);
    if (statement.type !== 'action' || statement.pipeline.variables.length > 0) continue;
    const { head } = statement.pipeline.commands.at(-1) as Command;
    const name = head.type === 'identifier' ? head.name : '';
    if (name !== 'fail') return name === 'nindent' ? 'lines' : 'inline';
  }
  return undefined;
}

/** What the bodies of a branch may print. */
export function printsOf(branch: Branch): Prints {
  branch.prints ??= firstPrinted(branch.body) ?? firstPrinted(branch.otherwise) ?? 'nothing';
  return branch.prints;
}

const operandText = (node: Operand): string => (node.type === 'pipeline' ? `(${nodeText(node)})` : nodeText(node));

/** A part of a template as Go writes it in an error. */
export function nodeText(node: Operand | Command | TemplateCall): string {
  switch (node.type) {
    case 'constant':
      return node.text;
    case 'identifier':
      return node.name;
    case 'command':
      return [node.head, ...node.args].map(operandText).join(' ');
    case 'template':
      return `{{template ${JSON.stringify(node.name)}${node.pipeline ? ` ${nodeText(node.pipeline)}` : ''}}}`;
    case 'lookup': {
      const base = !node.base ? '' : node.base.type === 'variable' ? node.base.name : operandText(node.base);
      return base + node.fields.map((field) => `.${field}`).join('') || '.';
    }
    case 'pipeline': {
      const names = node.variables.map((variable) => variable.name).join(', ');
      return (names && `${names} ${node.assigns ? '=' : ':='} `) + node.commands.map(nodeText).join(' | ');
    }
  }
}

/** Every operand of a pipeline, with those in parentheses. */
export function* operandsOf(pipeline: Pipeline): Generator<Operand> {
  for (const { head, args } of pipeline.commands) {
    for (const operand of [head, ...args]) {
      yield operand;
      const inner = operand.type === 'lookup' ? operand.base : operand;
      if (inner?.type === 'pipeline') yield* operandsOf(inner);
    }
  }
}

/** Every statement of a body, with those in its branches. */
export function* statementsOf(body: Body | undefined): Generator<Statement> {
  for (const statement of body?.statements ?? []) {
    yield statement;
    if (!('body' in statement)) continue;
    yield* statementsOf(statement.body);
    yield* statementsOf(statement.otherwise);
  }
}
