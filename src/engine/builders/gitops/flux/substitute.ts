import { LIMITS } from '../../../limits.ts';
import { keyNode } from '../../../model/build.ts';
import { type Finding, inputLimit } from '../../../model/finding.ts';
import { contentOf, type MapNode, type Node, type Scalar, textAt, type Writer } from '../../../model/node.ts';
import { originOf, type Span } from '../../../model/origin.ts';
import { unknown, type Value } from '../../../model/value.ts';
import { composed, withContent, withPast } from '../composed.ts';
import { isSameList, type Step, StepFailure } from '../step.ts';
import { envsubst, withoutLineBreaks } from './envsubst.ts';
import { BadSubstitution, isDefaultOperator, type Reference } from './envsubst-syntax.ts';
import { isBlock, type Position, printed, reread } from './reprint.ts';
import { strictnessOf } from './strictness.ts';
import { brokenFinding, type Site, syntaxFinding, trapFindings, unsetFinding } from './substitution-findings.ts';
import type { Supply, Variables } from './variables.ts';

const SWITCH = 'kustomize.toolkit.fluxcd.io/substitute';
/** Substitution follows all that kustomize does. */
const RANK = 1e6;
/** Of the unset variables of one object, those that get a finding. */
const MOST_UNSET = 50;

interface Unset {
  readonly site: Site;
  readonly name: string;
}

function spend(step: Step, characters: number, place: Span): void {
  step.outcome.substituted += characters;
  if (step.outcome.substituted <= LIMITS.substitution) return;
  const summary = `${step.who} is refused: its variables are past the limit of ${LIMITS.substitution / 2 ** 20} MiB of substituted text.`;
  throw new StepFailure(inputLimit({ at: originOf(place), summary }));
}

/** The winning value of a variable, with those that it overrides as its history. */
function winnerOf(supplies: readonly Supply[], writerOf: (source: string) => Writer): Scalar | undefined {
  return supplies.reduce<Scalar | undefined>((weaker, { node, source, overriders }) => {
    const own = { ...node, writer: writerOf(source), ...(overriders.length > 0 && { mayBeOverriddenBy: overriders }) };
    const reason =
      source === 'substitute'
        ? 'postBuild.substitute also sets this variable, and beats every substituteFrom entry.'
        : `${source} also sets this variable, and comes later in substituteFrom.`;
    return withPast(own, weaker && { node: weaker, loss: 'shadowed', reason, cause: node });
  }, undefined);
}

/** Substitutes in one object. Only a string that holds a `$` can change, so each is printed and read again by itself. */
class Substitution {
  readonly findings: Finding[] = [];
  readonly unset: Unset[] = [];
  /** The variables that it has asked for. */
  readonly names = new Set<string>();
  readonly #step: Step;
  readonly #variables: Variables;
  readonly #object: MapNode;

  constructor(step: Step, variables: Variables, object: MapNode) {
    this.#step = step;
    this.#variables = variables;
    this.#object = object;
  }

  readonly #writerOf = (source: string): Writer => ({
    id: `postBuild:${source}`,
    title: source === 'substitute' ? this.#step.who : source,
    detail: source === 'substitute' ? 'substitute' : 'substituteFrom',
    rank: RANK + Number(source === 'substitute'),
  });

  #lookUp(reference: Reference, site: Site, inputs: Map<string, Scalar>): Value | undefined {
    const { name, operator } = reference;
    const { byName, open } = this.#variables;
    this.names.add(name);
    const winner = inputs.get(name) ?? winnerOf(byName.get(name) ?? [], this.#writerOf);
    if (winner) inputs.set(name, winner);
    if (winner) return withoutLineBreaks(contentOf(winner));
    if (open) return unknown(`${name} from ${open}`);
    const isNew = !this.unset.some((each) => each.site === site && each.name === name);
    if (!isDefaultOperator(operator) && isNew && this.unset.length < MOST_UNSET) this.unset.push({ site, name });
    return undefined;
  }

  #scalar(scalar: Scalar, position: Position, path: readonly string[], parent: Node): Node {
    const { text } = scalar;
    if (typeof scalar.value !== 'string' || !/\$[${]/.test(text)) return scalar;
    const site = { who: this.#step.who, object: this.#object, scalar, path, parent };
    const used = new Map<string, Scalar>();
    const isLiteral = position !== 'key' && isBlock(text);
    let value: Value;
    try {
      value = envsubst(
        isLiteral ? text : printed(text),
        (reference) => this.#lookUp(reference, site, used),
        (characters) => spend(this.#step, characters, scalar),
      );
    } catch (error) {
      if (!(error instanceof BadSubstitution)) throw error;
      this.findings.push(syntaxFinding(site, error));
      return scalar;
    }
    // An encrypted file keeps its text, for the keys in it.
    if (scalar.parts) return scalar;
    const inputs = [...used.values()];
    const source = this.#variables.byName.get([...used.keys()][0] ?? '')?.at(-1)?.source;
    const writer = source === undefined ? undefined : this.#writerOf(source);
    const result = isLiteral ? withContent(scalar, value) : reread(value, position);
    this.findings.push(...(result ? trapFindings(site, value, result, used) : [brokenFinding(site, used)]));
    const placed = (node: Node): Node => {
      if (node.type === 'scalar') return composed(scalar, node, inputs, node === result ? writer : undefined);
      const { source, start, end, keyStart } = scalar;
      const place = {
        source,
        start,
        end,
        keyStart,
        writer: scalar.writer,
        replaces: node === result ? scalar.replaces : undefined,
      };
      if (node.type === 'list') return { ...node, ...place, items: node.items.map(placed) };
      return { ...node, ...place, entries: new Map(Array.from(node.entries, ([key, child]) => [key, placed(child)])) };
    };
    return placed(result ?? withContent(scalar, value));
  }

  #key(key: string, child: Node, path: readonly string[], parent: Node): string {
    if (!key.includes('$')) return key;
    const scalar = keyNode(key, child, 'plain');
    const result = this.#scalar(scalar, 'key', path, parent);
    return result.type === 'scalar' ? result.text : key;
  }

  /** What holds no `$` stays the same node. */
  within(node: Node, path: readonly string[], parent: Node): Node {
    if (node.type === 'scalar') return this.#scalar(node, parent.type === 'list' ? 'item' : 'value', path, parent);
    if (node.type === 'list') {
      const items = node.items.map((item) => this.within(item, path, node));
      return isSameList(items, node.items) ? node : { ...node, items };
    }
    const entries = Array.from(node.entries, ([key, child]): [string, Node] => [
      this.#key(key, child, path, node),
      this.within(child, [...path, key], node),
    ]);
    return entries.every(([key, child]) => node.entries.get(key) === child)
      ? node
      : { ...node, entries: new Map(entries) };
  }
}

interface Done {
  readonly node: MapNode;
  readonly findings: readonly Finding[];
  readonly unset: readonly Unset[];
  readonly characters: number;
  readonly names: readonly string[];
  readonly marks: readonly unknown[];
}

/** The same node again while the variables that it uses are the same, so that a release whose text is unchanged stays built. */
export function substitute(step: Step, variables: Variables, object: MapNode): MapNode {
  if (['labels', 'annotations'].some((field) => textAt(object, 'metadata', field, SWITCH) === 'disabled'))
    return object;
  const { context, outcome } = step;
  const before = outcome.substituted;
  const marksOf = (names: readonly string[]): unknown[] => [
    step.who,
    variables.open,
    ...names.flatMap((name) => [
      name,
      ...(variables.byName.get(name) ?? []).flatMap(({ node, overriders }) => [node, ...overriders]),
    ]),
  ];
  const { node, findings, unset, characters } = context.caches.recent<Done>(Substitution, object).get(
    ({ names, marks }) => isSameList(marksOf(names), marks),
    () => {
      const substitution = new Substitution(step, variables, object);
      const result = substitution.within(object, [], object) as MapNode;
      const names = [...substitution.names];
      const { findings, unset } = substitution;
      return { node: result, findings, unset, characters: outcome.substituted - before, names, marks: marksOf(names) };
    },
  );
  // A result that was kept counts like a new one.
  spend(step, before + characters - outcome.substituted, object);
  const strictness = unset.length > 0 ? strictnessOf(step) : undefined;
  const lacking = strictness ? unset.map(({ site, name }) => unsetFinding(site, name, strictness)) : [];
  for (const finding of [...lacking, ...findings]) {
    if (finding.severity === 'error') step.stop(finding);
    else step.say(finding);
  }
  return node;
}
