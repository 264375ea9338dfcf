import { keyNode } from '../../../model/build.ts';
import { defineRule } from '../../../model/finding.ts';
import {
  at,
  booleanAt,
  contentOf,
  itemsAt,
  type MapNode,
  type Node,
  type Scalar,
  textAt,
} from '../../../model/node.ts';
import { headOriginOf, originOf, placeText } from '../../../model/origin.ts';
import { concatAll } from '../../../model/value.ts';
import { composed, withContent } from '../composed.ts';
import type { Step } from '../step.ts';
import { GoTemplates } from './go-template.ts';

const missingKey = defineRule(
  'argo-missing-parameter',
  'warning',
  'A generator’s element lacks a key that the template uses.',
  'Give every element the key, or give it a `default` in the template.',
);

const TAG = /(\{\{(?:(?!\}\}).){0,300}\}\})/s;

/** Renders the strings of an ApplicationSet with the parameters of one element. */
export class Renderer {
  /** False where parameters are flat, with dotted names. */
  readonly isGo: boolean;
  readonly #step: Step;
  readonly #go: GoTemplates | undefined;

  constructor(step: Step) {
    this.#step = step;
    this.isGo = booleanAt(step.spec, 'goTemplate') === true;
    const options = itemsAt(step.spec, 'goTemplateOptions').flatMap((item) => textAt(item) ?? []);
    this.#go = this.isGo ? new GoTemplates(step, options) : undefined;
  }

  #noteMissing(scalar: Scalar, parameters: MapNode, key: string, effect: string, remedy: string): void {
    const place = placeText(headOriginOf(parameters));
    const summary = `The generator’s element${place && ` at ${place}`} has no ${key}, so ${effect}.`;
    // A long text may well hold templates for another program.
    const severity =
      !this.isGo && scalar.text.trim().includes('\n') && !/^ *value: .*\{\{/m.test(scalar.text) ? 'info' : undefined;
    this.#step.say(missingKey({ at: originOf(scalar), severity, summary, remedy }));
  }

  #flat(scalar: Scalar, parameters: MapNode, isFinal: boolean): Scalar {
    const inputs: Scalar[] = [];
    const pieces = scalar.text.split(TAG).map((piece, index) => {
      if (index % 2 === 0) return piece;
      const key = piece.slice(2, -2).trim();
      const found = parameters.entries.get(key);
      if (found?.type === 'scalar' && typeof found.value === 'string') {
        inputs.push(found);
        return contentOf(found);
      }
      const isGoStyle = key.startsWith('.') && parameters.entries.has(key.slice(1));
      const remedy = isGoStyle ? 'Set goTemplate: true, or leave out the dot.' : 'Give every element this key.';
      if (isFinal && (isGoStyle || /^\w[\w.[\]-]*$/.test(key)) && !/^(?:end|else)$/.test(key))
        this.#noteMissing(scalar, parameters, `key ${key}`, `{{${key}}} stays as it is written`, remedy);
      return piece;
    });
    return inputs.length > 0 ? this.#composed(scalar, withContent(scalar, concatAll(pieces)), inputs) : scalar;
  }

  #composed(scalar: Scalar, result: Scalar, inputs: readonly Node[]): Scalar {
    return composed(scalar, result, inputs, {
      id: `generator:${this.#step.subject.id}`,
      title: this.#step.who,
      detail: 'generator',
      rank: 0.5,
    });
  }

  /** `isFinal` is false where another element may yet supply a key. */
  scalar(scalar: Scalar, parameters: MapNode, isFinal = true): Scalar {
    if (typeof scalar.value !== 'string' || !scalar.text.includes('{{')) return scalar;
    if (!this.#go) return this.#flat(scalar, parameters, isFinal);
    const { value, inputs, missing } = this.#go.expand(scalar, parameters);
    const result = withContent(scalar, value);
    if (isFinal && result.text.includes('<no value>')) {
      const remedy =
        'Give every element this key, or use default. goTemplateOptions: [missingkey=error] makes it an error.';
      this.#noteMissing(
        scalar,
        parameters,
        missing ? `key ${missing}` : 'such key',
        'this prints <no value>, which Helm then erases',
        remedy,
      );
    }
    return this.#composed(scalar, result, inputs);
  }

  /** Each string and each key is rendered by itself, and stays a string. */
  node(node: Node, parameters: MapNode, isFinal = true): Node {
    if (node.type === 'scalar') return this.scalar(node, parameters, isFinal);
    if (node.type === 'list') return { ...node, items: node.items.map((item) => this.node(item, parameters, isFinal)) };
    const entries = Array.from(node.entries, ([key, child]): [string, Node] => {
      const asScalar = keyNode(key, child, 'double');
      return [this.scalar(asScalar, parameters, isFinal).text, this.node(child, parameters, isFinal)];
    });
    return { ...node, entries: new Map(entries) };
  }

  /** A generator's `values`, rendered with an element and added to it. */
  valuesOf(generator: Node, parameters: MapNode): Node | undefined {
    const values = at(generator, 'values');
    return values && this.node(values, parameters);
  }
}
