import type { Definition } from '../model/definition.ts';
import type { TemplateOrigins } from '../model/derivation.ts';
import { at, type Node } from '../model/node.ts';
import { headOriginOf, type Origin, originOf } from '../model/origin.ts';

/** The nodes of the values behind a definition that a template made. */
class Provenance {
  readonly inputs = new Set<Node>();
  readonly conditions = new Set<Node>();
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
  }

  #addValue(node: Node | undefined, inputs: Set<Node>): void {
    if (!node?.derivation) return;
    const { whole, conditions } = node.derivation;
    if (whole?.type === 'scalar') inputs.add(whole);
    for (const input of node.derivation.inputs) inputs.add(input);
    for (const { values } of conditions) for (const value of values) this.conditions.add(value);
  }

  /** A reference gives no text itself: it decides where the text is taken from. */
  #addTree(node: Node | undefined): void {
    this.#addValue(node, this.conditions);
    if (node?.type === 'map') for (const child of node.entries.values()) this.#addTree(child);
  }
}

function linesOf(nodes: Iterable<Node>, known: (Origin | undefined)[]): Origin[] | undefined {
  const seen = new Set(known.map((origin) => `${origin?.file}:${origin?.line}`));
  const lines: Origin[] = [];
  for (const node of nodes) {
    const origin = node.type === 'scalar' ? originOf(node) : headOriginOf(node);
    const id = `${origin?.file}:${origin?.line}`;
    if (origin && !seen.has(id)) lines.push(origin);
    seen.add(id);
  }
  return lines.length > 0 ? lines : undefined;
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
  return { ...(inputs && { inputs }), ...(conditions && { conditions }), ...(template && { template }) };
}
