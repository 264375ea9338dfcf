import { writtenText } from '../fixes/edits.ts';
import type { Definition } from '../model/definition.ts';
import {
  type AskedKey,
  actionText,
  type Condition,
  type MissingKey,
  type TemplateOrigins,
  type TemplateTest,
} from '../model/derivation.ts';
import { at, type Node } from '../model/node.ts';
import { headOriginOf, type Origin, originOf } from '../model/origin.ts';

/** The nodes of the values behind a definition that a template made. */
class Provenance {
  readonly inputs = new Set<Node>();
  readonly conditions = new Set<Node>();
  readonly tests: Condition[] = [];
  readonly missing: MissingKey[] = [];
  readonly #seen = new Set<Definition>();

  add(first: Definition): void {
    this.#seen.add(first);
    for (const { node, downwardNode, entry, envFromEntry, references = [] } of this.#seen) {
      this.#addValue(node ?? downwardNode, this.inputs);
      this.#addValue(entry, this.conditions);
      this.#addValue(at(entry, 'name'), this.conditions);
      this.#addTree(at(entry, 'valueFrom') ?? envFromEntry);
      for (const reference of references) this.#seen.add(reference);
    }
    // A value of a release may itself be made from Flux's variables or a generator's parameters.
    for (const nodes of [this.inputs, this.conditions])
      for (const node of nodes) for (const input of node.derivation?.inputs ?? []) nodes.add(input);
  }

  /** What is not known, and could give another value or another branch. */
  get unsettledBy(): string[] {
    const names = this.tests.flatMap(({ unknowns }) => unknowns);
    for (const nodes of [this.inputs, this.conditions])
      for (const node of nodes)
        if (node.type === 'scalar' && node.mayBeOverriddenBy) names.push(...node.mayBeOverriddenBy);
    return [...new Set(names)];
  }

  #addValue(node: Node | undefined, inputs: Set<Node>): void {
    if (!node?.derivation) return;
    const { whole, conditions, missing } = node.derivation;
    if (whole?.type === 'scalar') inputs.add(whole);
    for (const input of node.derivation.inputs) inputs.add(input);
    for (const { values } of conditions) for (const value of values) this.conditions.add(value);
    for (const condition of conditions) this.tests.push(condition);
    for (const key of missing) this.missing.push(key);
  }

  /** A reference gives no text itself: it decides where the text is taken from. */
  #addTree(node: Node | undefined): void {
    this.#addValue(node, this.conditions);
    if (node?.type === 'map') for (const child of node.entries.values()) this.#addTree(child);
  }
}

/** With the column, since one `--set` or one flow map may hold several values. */
const idOf = (origin: Origin | undefined): string => `${origin?.file}:${origin?.line}:${origin?.column}`;

function linesOf(nodes: Iterable<Node>, known: (Origin | undefined)[] = []): Origin[] | undefined {
  const seen = new Set(known.map(idOf));
  const lines: Origin[] = [];
  for (const node of nodes) {
    const origin = node.type === 'scalar' ? originOf(node) : headOriginOf(node);
    const id = idOf(origin);
    if (origin && !seen.has(id)) lines.push(origin);
    seen.add(id);
  }
  return lines.length > 0 ? lines : undefined;
}

function askedKeys(missing: readonly MissingKey[]): AskedKey[] | undefined {
  const keys = new Map<string, AskedKey>();
  for (const { key, at: span } of missing) {
    const origin = originOf(span);
    if (origin) keys.set(`${idOf(origin)} ${key}`, { ...origin, key });
  }
  return keys.size > 0 ? [...keys.values()] : undefined;
}

/** Each test once, with all that it read, however often it ran. */
function testsOf(conditions: readonly Condition[]): TemplateTest[] {
  const runs = new Map<string, Condition[]>();
  for (const condition of conditions) {
    const { at: span, keyword, holds } = condition;
    const id = `${span?.source?.file}:${span?.start} ${keyword} ${holds}`;
    if (keyword !== 'key' && !runs.get(id)?.push(condition)) runs.set(id, [condition]);
  }
  return [...runs.values()].flatMap((all) => {
    const { at: span, keyword, holds } = all[0] as Condition;
    const origin = originOf(span);
    const text = span && /^(?:if|with|range)$/.test(keyword) ? actionText(span) : undefined;
    const values = linesOf(new Set(all.flatMap((each) => each.values))) ?? [];
    const missing = askedKeys(all.flatMap((each) => each.missing));
    return origin ? [{ ...origin, keyword, holds, ...(text && { text }), values, ...(missing && { missing }) }] : [];
  });
}

/** An action that prints a fact about the release or the chart, which is no value. */
const FACT = /\{\{-?\s*\$?\.(?:Release|Chart)\.\w+\s*(?:\|\s*s?quote\s*)?-?\}\}/g;

function isSpeltOut({ node, references }: Definition): boolean {
  const template = node?.derivation?.template;
  if (!node || !template || references?.length) return false;
  const written = writtenText(template);
  const rest = written.replace(FACT, '');
  // The span ends with its first line where an action follows further down.
  const isWhole = rest !== written || (written !== '' && (written.includes(node.text) || /^(["']).*\1$/.test(written)));
  return isWhole && !/\{\{|\$\{/.test(rest);
}

/** The values lines behind an item of `command` or `args`. */
export function linesBehind(node: Node): Pick<TemplateOrigins, 'inputs' | 'conditions'> | undefined {
  if (!node.derivation) return undefined;
  const inputs = linesOf(node.derivation.inputs, [originOf(node)]);
  const conditions = linesOf(
    node.derivation.conditions.flatMap(({ values }) => values),
    [originOf(node), ...(inputs ?? [])],
  );
  return { ...(inputs && { inputs }), ...(conditions && { conditions }) };
}

/** The values lines and the template line behind a definition, where a template made any of it. */
export function provenanceOf(definition: Definition): TemplateOrigins | undefined {
  const { node, downwardNode, entry, envFromEntry, references, origin } = definition;
  const derivation = (node ?? downwardNode)?.derivation ?? (entry ?? envFromEntry)?.derivation;
  if (!derivation && !references) return undefined;
  const provenance = new Provenance();
  provenance.add(definition);
  const inputs = linesOf(provenance.inputs, [origin]);
  const conditions = linesOf(provenance.conditions, [origin, ...(inputs ?? [])]);
  const template = originOf(derivation?.template);
  const tests = testsOf(provenance.tests);
  const missing = askedKeys(provenance.missing);
  const { unsettledBy } = provenance;
  return {
    ...(unsettledBy.length > 0 && { unsettledBy }),
    ...(inputs && { inputs }),
    ...(conditions && { conditions }),
    ...(template && { template }),
    ...(tests.length > 0 && { tests }),
    ...(missing && { missing }),
    ...(provenance.inputs.size === 0 && !missing && isSpeltOut(definition) && { isHardCoded: true }),
  };
}
