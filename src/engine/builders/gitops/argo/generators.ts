import { LIMITS } from '../../../limits.ts';
import { mapNode } from '../../../model/build.ts';
import { inputLimit } from '../../../model/finding.ts';
import { at, entriesAt, itemsAt, type MapNode, type Node, scalarAt, textAt, toJson } from '../../../model/node.ts';
import { headOriginOf } from '../../../model/origin.ts';
import { kubectlDialect } from '../../../read/dialect.ts';
import { readEmbedded } from '../../../read/documents.ts';
import { type Step, StepFailure } from '../step.ts';
import { gitElements } from './git-generator.ts';
import { flattened, merged } from './parameters.ts';
import type { Renderer } from './template.ts';

/** The generators that ask something outside the repository, with what that is. */
const OUTSIDE: ReadonlyMap<string, string> = new Map([
  ['clusters', 'the clusters that Argo CD knows'],
  ['clusterDecisionResource', 'a resource’s status in the cluster'],
  ['scmProvider', 'the API of a git host'],
  ['pullRequest', 'the API of a git host'],
  ['plugin', 'a plugin'],
]);

/** The kind of a generator, and its own fields. */
export function kindOf(generator: Node): [string, Node] | undefined {
  return [...entriesAt(generator)].find(([key]) => key !== 'selector');
}

function isSelected(selector: Node, element: MapNode): boolean {
  const labels = new Map(Array.from(flattened(element), ([key, { text }]) => [key, text]));
  const holds = (expression: Node): boolean => {
    const value = labels.get(textAt(expression, 'key') ?? '');
    const operator = textAt(expression, 'operator') ?? '';
    if (operator.endsWith('Exists') || operator === 'DoesNotExist')
      return (value !== undefined) === (operator === 'Exists');
    return itemsAt(expression, 'values').some((item) => textAt(item) === value) === (operator === 'In');
  };
  const pairs = [...entriesAt(selector, 'matchLabels')];
  return (
    pairs.every(([key, node]) => labels.get(key) === textAt(node)) && itemsAt(selector, 'matchExpressions').every(holds)
  );
}

/** Turns an ApplicationSet's generators into elements. A method gives nothing where those cannot be known. */
export class Generators {
  readonly #step: Step;
  readonly #renderer: Renderer;
  #count = 0;

  constructor(step: Step, renderer: Renderer) {
    this.#step = step;
    this.#renderer = renderer;
  }

  /** In flat mode an element holds strings, and only `values` may nest. */
  #flatElement(element: MapNode): MapNode {
    const entries = [...element.entries].flatMap(([key, child]): [string, Node][] =>
      key === 'values' && child.type === 'map'
        ? Array.from(child.entries, ([inner, node]) => [`values.${inner}`, node])
        : [[key, child]],
    );
    const [key, other] = entries.find(([, node]) => node.type !== 'scalar' || typeof node.value !== 'string') ?? [];
    const more = { remedy: 'Quote it, or set goTemplate: true.', realError: 'error parsing value as string' };
    return other
      ? this.#step.fail(other, `Without goTemplate, ${key} has to be a string.`, more)
      : mapNode(entries, element);
  }

  #list(list: Node): MapNode[] {
    const asMap = (item: Node): MapNode =>
      item.type === 'map' ? item : this.#step.fail(item, 'An element has to be a map.');
    const text = scalarAt(list, 'elementsYaml');
    const { root, problem } = (text && readEmbedded(text, kubectlDialect)[0]) ?? {};
    if (problem) this.#step.fail(problem, `elementsYaml is no valid YAML. ${problem.text}`);
    const written = itemsAt(list, 'elements').map(asMap);
    return [
      ...(this.#renderer.isGo ? written : written.map((each) => this.#flatElement(each))),
      ...itemsAt(root).map(asMap),
    ];
  }

  #combined(first: MapNode, second: MapNode): MapNode {
    if (this.#renderer.isGo) return merged(second, first);
    for (const [key, node] of second.entries) {
      const other = first.entries.get(key);
      if (!other || JSON.stringify(toJson(other)) === JSON.stringify(toJson(node))) continue;
      const remedy = key.startsWith('path') ? 'Give one git generator a pathParamPrefix.' : 'Rename one of them.';
      this.#step.fail(node, `Both generators of the matrix give ${key}, with different values.`, {
        remedy,
        realError: `found duplicate key ${key} with different value`,
      });
    }
    return mapNode([...first.entries, ...second.entries], first);
  }

  #matrix(matrix: Node): MapNode[] | undefined {
    const [first, second, third] = itemsAt(matrix, 'generators');
    if (!first || !second || third) this.#step.fail(third ?? matrix, 'A matrix takes exactly two generators.');
    const elements: MapNode[] = [];
    for (const outer of this.elementsOf(first) ?? []) {
      const inner = this.elementsOf(outer.entries.size > 0 ? this.#renderer.node(second, outer, false) : second);
      for (const each of inner ?? []) elements.push(this.#combined(outer, each));
    }
    return elements;
  }

  /** The first generator's elements, each with those of the later ones that have the same `mergeKeys` laid over it. */
  #merge(merge: Node): MapNode[] | undefined {
    const keys = itemsAt(merge, 'mergeKeys').flatMap((item) => textAt(item) ?? []);
    const all = itemsAt(merge, 'generators').map((generator) => this.elementsOf(generator));
    if (all.length < 2 || keys.length === 0)
      this.#step.fail(merge, 'A merge needs mergeKeys and at least two generators.');
    if (all.includes(undefined)) return undefined;
    const keyOf = ({ entries }: MapNode): string =>
      JSON.stringify(keys.map((key) => toJson(entries.get(key) ?? mapNode([]))));
    const [base = [], ...later] = all.map((elements = []) => {
      const byKey = new Map(elements.map((element) => [keyOf(element), element]));
      return byKey.size < elements.length
        ? this.#step.fail(at(merge, 'mergeKeys'), 'Two elements of one generator have the same mergeKeys.')
        : byKey;
    });
    return Array.from(base, ([key, element]) =>
      later.reduce((result, byKey) => (byKey.has(key) ? merged(result, byKey.get(key) ?? result) : result), element),
    );
  }

  #generate(kind: string, fields: Node): MapNode[] | undefined {
    if (kind === 'list') return this.#list(fields);
    if (kind === 'git') return gitElements(this.#step, fields, this.#renderer);
    if (kind === 'matrix') return this.#matrix(fields);
    if (kind === 'merge') return this.#merge(fields);
    const needs = OUTSIDE.get(kind) ?? this.#step.fail(fields, `There is no generator ${kind}.`);
    return this.#step.leaveOut(
      fields,
      `The ${kind} generator of ${this.#step.who} needs ${needs}, so its Applications are not shown.`,
    );
  }

  elementsOf(generator: Node): MapNode[] | undefined {
    const elements = this.#generate(...(kindOf(generator) ?? this.#step.fail(generator, 'This generator is empty.')));
    this.#count += (elements?.length ?? 0) + 1;
    if (this.#count > 4 * LIMITS.gitopsDeployers || (elements?.length ?? 0) > LIMITS.gitopsDeployers) {
      const summary = `${this.#step.who} is refused: it is past the limit of ${LIMITS.gitopsDeployers.toLocaleString('en-US')} deployers.`;
      throw new StepFailure(inputLimit({ at: headOriginOf(generator), summary }));
    }
    const selector = at(generator, 'selector');
    return selector ? elements?.filter((element) => isSelected(selector, element)) : elements;
  }
}
