import { LIMITS } from '../limits.ts';
import type { Span } from '../model/origin.ts';
import { assigned, notAssigned } from './assignment.ts';
import { type Datum, int, nil, type Str, textOfDatum, typed } from './datum.ts';
import { isCollection, isTrue, truthOf, unknownIn } from './derive.ts';
import { CallError, LimitError, TemplateError } from './error.ts';
import { Evaluator } from './evaluate.ts';
import { STEPS_TO_SORT, sortedEntries } from './go/bytes.ts';
import { byteItems, printed, printedPieces } from './go/format.ts';
import { quote } from './go/quote.ts';
import { keyOf } from './keys.ts';
import { loadTemplates } from './load.ts';
import { BOXED } from './parameters.ts';
import type { Session } from './session.ts';
import { Skipped } from './skipped.ts';
import { type Template, type TemplateNames, TemplateSource } from './source.ts';
import { peek, spareValues } from './spare-values.ts';
import { type KeySet, setsOf } from './syntax/sets.ts';
import {
  type Action,
  type Body,
  type Branch,
  printsOf,
  type Statement,
  type TemplateCall,
  type Text,
} from './syntax/tree.ts';
import { type Decision, decide, joinDecisions, type Test, type Trace } from './trace.ts';
import { chosenPiece, type Piece, piece, type TracedText, tracedText } from './traced-text.ts';

type Flow = 'break' | 'continue' | undefined;

/** The name that Helm gives its set of templates, and so each string that `tpl` runs. */
const SET_NAME = 'gotpl';

/** One run of one template. */
class Execution extends Evaluator {
  readonly #names: TemplateNames;
  readonly #output: Piece[];

  constructor(
    session: Session,
    names: TemplateNames,
    template: Template,
    data: Datum,
    output: Piece[],
    scope?: Decision,
  ) {
    super(session, template, data, scope);
    this.#names = names;
    this.#output = output;
  }

  run(): void {
    const { session, template } = this;
    session.depth += 1;
    try {
      if (session.depth > LIMITS.templateDepth) {
        throw new LimitError(`Templates include each other deeper than the limit of ${LIMITS.templateDepth} levels.`);
      }
      this.#body(template.body, this.slots[0] as Datum);
    } catch (error) {
      // The stack of a browser's worker may end before the limit does.
      const isOverflow = error instanceof RangeError || (error instanceof Error && error.name === 'InternalError');
      if (!isOverflow && !(error instanceof LimitError)) throw error;
      const reason = isOverflow ? 'The templates go deeper, or make more, than there is room for.' : error.message;
      const range = this.site ?? template.body;
      const location = template.source.locationAt(range.start);
      throw new TemplateError(reason, {
        kind: 'limit',
        reason,
        at: this.spanOf(range),
        location,
        values: [],
        missing: [],
      });
    } finally {
      session.depth -= 1;
    }
  }

  include(name: string, data: Datum): TracedText {
    const template = this.#names.get(name);
    if (!template) throw new CallError(`template: no template ${quote(name)} associated with template "${SET_NAME}"`);
    return execute(this.session, this.#names, template, data, this.scope);
  }

  expand(text: Str, data: Datum): TracedText {
    return expand(this.session, this.#names, text, data, this.scope);
  }

  protected assign(slot: number, value: Datum): void {
    const old = this.slots[slot];
    if (old?.kind === 'list' && value.kind === 'list')
      this.session.spend(value.value.length / 8 + 3 * Math.max(0, value.value.length - old.value.length));
    this.slots[slot] = assigned(old, value, this.scope);
  }

  #body({ statements }: Body, dot: Datum): Flow {
    for (let index = 0; index < statements.length; index += 1) {
      const flow = this.#statement(statements[index] as Statement, dot);
      if (flow) return flow;
    }
    return undefined;
  }

  #statement(statement: Statement, dot: Datum): Flow {
    switch (statement.type) {
      case 'text':
        return void this.#text(statement);
      case 'action':
        return void this.#action(statement, dot);
      case 'template':
        return void this.#template(statement, dot);
      case 'break':
      case 'continue':
        return statement.type;
      default:
        return this.#branch(statement, dot);
    }
  }

  #text(text: Text): void {
    const { source } = this.template;
    this.session.spendText(text.text.length + 32);
    if (source.file) this.#output.push(piece(text.text, 'copy', source.spanOf(text), undefined, this.scope));
    else for (const each of source.piecesIn(text)) this.#output.push(chosenPiece(each, this.scope));
  }

  #action(action: Action, dot: Datum): void {
    const value = this.pipeline(action.pipeline, dot);
    if (action.pipeline.variables.length > 0) return;
    const { scope, session } = this;
    session.readAll(value);
    const at = this.spanOf(action);
    const pieces = printedPieces(value, value.kind === 'nil' ? '<no value>' : undefined);
    session.spend(1 + pieces.length / 2);
    this.#markHost(action, at);
    const output = this.#output;
    for (let index = 0; index < pieces.length; index += 1) {
      const each = pieces[index] as Piece;
      const when = each.when ? joinDecisions(each.when, scope) : scope;
      output.push(each.at && when === each.when ? each : piece(each.text, each.role, each.at ?? at, each.of, when));
    }
    this.#markHost(action, at);
  }

  /** The line that holds an action of `tpl` is an input too, though none of its text is printed. */
  #markHost(action: Action, at: Span | undefined): void {
    if (this.template.source.file) return;
    for (const each of this.template.source.piecesIn(action)) {
      if (each.of && each.text)
        this.#output.push(piece('', 'value', at, each.of, joinDecisions(each.when, this.scope)));
    }
  }

  #template(call: TemplateCall, dot: Datum): void {
    this.site = call;
    this.session.spend(1);
    const template = this.#names.get(call.name) ?? this.fail(`template ${quote(call.name)} not defined`);
    const data = call.pipeline ? this.pipeline(call.pipeline, dot) : nil();
    new Execution(this.session, this.#names, template, data, this.#output, this.scope).run();
  }

  #branch(branch: Branch, dot: Datum): Flow {
    const { type: keyword, body, otherwise } = branch;
    const value = this.pipeline(branch.pipeline, dot);
    const outer = this.scope;
    const holds = keyword === 'range' ? this.#hasElements(value) : isTrue(value);
    const at = this.spanOf(branch);
    const skipped = holds ? otherwise : body;
    const alternative = otherwise && skipped && this.template.source.text.slice(skipped.start, skipped.end);
    const spare = holds ? spareValues(branch, this.slots, dot, this.session) : undefined;
    const test = { keyword, at, holds, by: truthOf(value), alternative, spare };
    const decision = decide(test, outer);
    this.session.spend(skipped ? 4 : 1);
    if (skipped) {
      this.session.skipped.push(new Skipped(decision, skipped, this.template.source, this.#names));
      // The tests around this one decide nothing of what it leaves alone: the other way, it would not run at all.
      if (skipped.assignments.length > 0) this.#leaveUnassigned(skipped, decide(test));
      this.#leaveUnset(skipped, test, holds || keyword === 'if' ? dot : undefined);
    }
    const before = this.#output.length;
    this.scope = decision;
    let flow: Flow;
    if (!holds) flow = otherwise && this.#body(otherwise, dot);
    else if (keyword === 'range') this.#loop(branch, value, outer);
    else flow = this.#body(body, keyword === 'with' ? value : dot);
    const prints = this.#output.length === before ? printsOf(branch) : 'nothing';
    if (prints !== 'nothing') {
      this.#output.push(piece('', prints === 'lines' ? 'skipped-lines' : 'skipped', at, undefined, decision));
    }
    if (keyword === 'range' && flow === 'break') flow = undefined;
    // What follows a `continue` that was not reached runs only because it was not.
    if (!branch.jumps) this.scope = outer;
    return flow;
  }

  #leaveUnassigned({ assignments }: Body, decision: Decision): void {
    this.session.spend(assignments.length);
    for (const { slot, grows } of assignments) {
      const old = this.slots[slot];
      if (old) this.slots[slot] = notAssigned(old, grows, decision);
    }
  }

  /** `dot` is absent where the body would have had another. */
  #leaveUnset(body: Body, test: Test, dot: Datum | undefined): void {
    const sets = setsOf(body, this.template.source.text);
    for (let index = 0; index < sets.length; index += 1) {
      const { map, key } = sets[index] as KeySet;
      this.session.spend(2 + map.fields.length);
      const target = peek(map, this.slots, dot);
      if (target?.kind === 'map') this.session.leaveUnset(target, key, decide(test));
    }
  }

  #hasElements(value: Datum): boolean {
    if (value.kind === 'int') return value.value > 0n;
    if (value.kind === 'nil' || isCollection(value) || value.type === '[]uint8') return isTrue(value);
    this.session.readAll(value);
    return this.fail(`range can't iterate over ${printed(value)}`, [value]);
  }

  #loop(branch: Branch, over: Datum, outer: Decision | undefined): void {
    const { variables } = branch.pipeline;
    const keySlot = variables.length > 1 ? variables[0]?.slot : undefined;
    const slot = variables.at(-1)?.slot;
    if (over.kind === 'int' && keySlot !== undefined) {
      this.fail(`can't use ${over.value} to iterate over more than one variable`);
    }
    const items = over.kind === 'list' ? over.value : over.kind === 'string' ? byteItems(over) : undefined;
    const entries = over.kind === 'map' ? sortedEntries(over.value) : undefined;
    const count = (items ?? entries)?.length ?? Number(over.value);
    const { session, element: outerElement } = this;
    session.spend(entries ? STEPS_TO_SORT * count : over.kind === 'string' ? count : 0);
    const at = this.spanOf(branch);
    for (let index = 0; index < count; index += 1) {
      session.spend(5);
      const entry = entries?.[index];
      const child = entry?.[1] ?? items?.[index] ?? int(index, over.type, { from: [over], unknown: unknownIn(over) });
      const element = session.take(child.kind === 'nil' ? typed(child, BOXED) : child, over);
      const isComputed = over.kind === 'int' || over.type === '[]int';
      const by: Trace = { node: over.node, when: element.when, from: isComputed ? child.from : undefined };
      this.scope = decide({ keyword: 'range', at, holds: true, by }, outer);
      this.element = over.type.startsWith('[]s') || isComputed ? undefined : element;
      if (slot !== undefined) this.slots[slot] = element;
      if (keySlot !== undefined) this.slots[keySlot] = entry ? keyOf(entry[0], element) : int(index);
      if (this.#body(branch.body, element) === 'break') break;
    }
    this.element = outerElement;
  }
}

export function execute(
  session: Session,
  names: TemplateNames,
  template: Template,
  data: Datum,
  scope?: Decision,
): TracedText {
  const output: Piece[] = [];
  session.spend(12);
  new Execution(session, names, template, data, output, scope).run();
  return tracedText(output);
}

/** Runs a string as a template. */
export function expand(session: Session, names: TemplateNames, text: Str, data: Datum, scope?: Decision): TracedText {
  if (!text.value.includes('{{')) return textOfDatum(text);
  // Parsing a character costs far more than copying one.
  session.spend(24 + text.value.length / 16 + 8 * (text.value.split('{{').length - 1));
  const [main, ...defined] = loadTemplates(session, new TemplateSource(SET_NAME, text));
  const own: TemplateNames = { get: (name) => defined.find((each) => each.name === name) ?? names.get(name) };
  return execute(session, defined.length > 0 ? own : names, main, data, scope);
}
