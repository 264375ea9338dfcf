import type { Condition } from '../model/derivation.ts';
import type { Span } from '../model/origin.ts';
import type { TemplateNames, TemplateSource } from './source.ts';
import { type Body, operandsOf, statementsOf } from './syntax/tree.ts';
import { conditionOf, conditionsOf, type Decision, Sources, type Test } from './trace.ts';
import type { SkippedBranch } from './usage.ts';

interface Reach {
  readonly texts: readonly Span[];
  readonly names: ReadonlySet<string>;
}

/** A branch that was not taken. Making one costs next to nothing, as a chart skips thousands. */
export class Skipped implements SkippedBranch {
  readonly decision: Decision;
  readonly #test: Test;
  readonly #body: Body;
  readonly #source: TemplateSource;
  readonly #templates: TemplateNames;
  #reach: Reach | undefined;

  constructor(decision: Decision, body: Body, source: TemplateSource, templates: TemplateNames) {
    this.decision = decision;
    this.#test = decision.test as Test;
    this.#body = body;
    this.#source = source;
    this.#templates = templates;
  }

  get conditions(): readonly Condition[] {
    return [conditionOf(this.#test), ...conditionsOf(new Sources().add([this.#test.by]).decisions)];
  }

  get texts(): readonly Span[] {
    this.#reach ??= this.#follow();
    return this.#reach.texts;
  }

  get names(): ReadonlySet<string> {
    this.#reach ??= this.#follow();
    return this.#reach.names;
  }

  #follow(): Reach {
    const bodies = new Map([[this.#body, this.#source]]);
    const names = new Set<string>();
    const include = (name: string): void => {
      const template = this.#templates.get(name);
      if (template) bodies.set(template.body, template.source);
    };
    for (const body of bodies.keys()) {
      for (const statement of statementsOf(body)) {
        if (statement.type === 'template') include(statement.name);
        for (const operand of 'pipeline' in statement && statement.pipeline ? operandsOf(statement.pipeline) : []) {
          if (operand.type === 'lookup') for (const field of operand.fields) names.add(field);
          if (operand.type !== 'constant' || operand.value.kind !== 'string') continue;
          for (const name of [operand.value.value, ...operand.value.value.split('.')]) names.add(name);
          include(operand.value.value);
        }
      }
    }
    return { names, texts: [...bodies].flatMap(([body, source]) => source.spanOf(body) ?? []) };
  }
}
