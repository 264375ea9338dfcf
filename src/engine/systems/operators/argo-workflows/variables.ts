import { stringNode } from '../../../model/build.ts';
import { at, contentOf, itemsAt, type Node, type Scalar, scalarAt, textAt } from '../../../model/node.ts';
import { sameValue } from '../../../model/value.ts';
import { nameOf } from '../../entries.ts';
import { assumed, type Lookup, passedOver, substituted, unknownNode } from '../parameters.ts';
import type { Workflow } from './workflow.ts';

/** `{{name}}`, or `{{=expression}}`, which may have braces of its own. */
export const VARIABLE = /\{\{(=.{0,1000}?|[^{}]*)\}\}/gs;
const OF_A_RUN = /^(?:=|(?:workflow|cronworkflow|inputs|outputs|steps|tasks|item|pod|node|retries|lastRetry)(?:\.|$))/;
const [GLOBAL, INPUT] = ['workflow.parameters.', 'inputs.parameters.'];
/** Templates that hand a parameter on to one another. */
const LONGEST_CHAIN = 100;

const parameterOf = (holder: Node | undefined, name: string): Node | undefined =>
  itemsAt(holder, 'parameters').find((each) => nameOf(each) === name);

/** Works out `{{…}}` for the templates of one workflow. */
export class Variables {
  readonly #workflow: Workflow;
  readonly #inputs = new Map<Node, Map<string, Scalar | undefined>>();

  constructor(workflow: Workflow) {
    this.#workflow = workflow;
  }

  /** Without a template, only the workflow's own variables are known. */
  lookupIn(template: Node | undefined, depth = 0): Lookup {
    return (name) => {
      if (!OF_A_RUN.test(name)) return undefined;
      const label = name.startsWith('=') ? 'an expression' : `${name} of the run`;
      if (!name.startsWith(INPUT)) return this.#global(name) ?? unknownNode(label);
      return (
        (template && depth < LONGEST_CHAIN && this.#input(template, name.slice(INPUT.length), depth)) ||
        unknownNode(label)
      );
    };
  }

  #global(name: string): Scalar | undefined {
    const { owner } = this.#workflow;
    if (name === 'workflow.namespace' && owner.namespace) return stringNode(owner.namespace);
    if (name === 'workflow.name' && owner.kind === 'Workflow' && owner.name)
      return stringNode(owner.name, at(owner.node, 'metadata', 'name'));
    return name.startsWith(GLOBAL) ? this.#argument(name.slice(GLOBAL.length)) : undefined;
  }

  #argument(name: string): Scalar | undefined {
    const [own, inherited] = this.#workflow.specs.flatMap((spec) => parameterOf(at(spec, 'arguments'), name) ?? []);
    const value = scalarAt(own, 'value');
    if (!value) return own && unknownNode(`${GLOBAL}${name} of the run`);
    return this.#workflow.isTemplate ? assumed(value) : passedOver(value, at(inherited, 'value'));
  }

  #input(template: Node, name: string, depth: number): Scalar | undefined {
    const known = this.#inputs.get(template) ?? new Map<string, Scalar | undefined>();
    this.#inputs.set(template, known);
    // A template that calls itself finds the name here, with no value yet.
    if (!known.has(name)) known.set(name, undefined).set(name, this.#agreed(template, name, depth));
    return known.get(name);
  }

  /** The value of an input, where all that call the template give the same one. */
  #agreed(template: Node, name: string, depth: number): Scalar | undefined {
    const workflow = this.#workflow;
    const declared =
      parameterOf(at(template, 'inputs'), name) ?? parameterOf(at(workflow.field('templateDefaults'), 'inputs'), name);
    const written = at(declared, 'valueFrom')
      ? undefined
      : (scalarAt(declared, 'value') ?? scalarAt(declared, 'default'));
    const fallback = written && substituted(written, VARIABLE, this.lookupIn(undefined));
    const passed = workflow.callsOf(template).map(({ node, within }) => {
      const argument = parameterOf(at(node, 'arguments'), name);
      const value = scalarAt(argument, 'value');
      return value
        ? substituted(value, VARIABLE, this.lookupIn(within, depth + 1))
        : argument && unknownNode(`${INPUT}${name} of the run`);
    });
    if (textAt(workflow.field('entrypoint')) === nameOf(template)) passed.push(this.#argument(name));
    const values = (passed.length > 0 ? passed : [undefined]).map((value) =>
      value ? passedOver(value, fallback) : fallback,
    );
    const [first] = values;
    if (!first || !values.every((value) => value && sameValue(contentOf(value), contentOf(first)))) return undefined;
    return workflow.isTemplate ? assumed(first) : first;
  }
}
