import { stringNode } from '../model/build.ts';
import {
  contentOf,
  itemsAt,
  type MapNode,
  type Node,
  type Past,
  type Scalar,
  scalarAt,
  type Writer,
} from '../model/node.ts';
import type { Span } from '../model/origin.ts';
import { concat, type Value } from '../model/value.ts';
import { credited, ignored, literal, nameOf, replacing, withItems } from './entries.ts';

/** The `env` of one container while a system edits it. It always looks at the first entry of a name. */
export class EnvEditor {
  readonly container: MapNode;
  protected items: Node[];
  protected readonly lost: Past[] = [];
  readonly #writer: Writer;
  readonly #label: string;

  /** `label` is the source of the system's entries, in words. */
  constructor(container: MapNode, writer: Writer, label: string) {
    this.container = container;
    this.items = [...itemsAt(container, 'env')];
    this.#writer = writer;
    this.#label = label;
  }

  find(name: string): Node | undefined {
    return this.items.find((entry) => nameOf(entry) === name);
  }

  append(entry: MapNode): void {
    this.items.push(this.own(entry));
  }

  prependIfFree(entry: MapNode): void {
    if (this.#isFree(entry)) this.items.unshift(this.own(entry));
  }

  appendIfFree(...entries: readonly MapNode[]): void {
    for (const entry of entries) if (this.#isFree(entry)) this.append(entry);
  }

  /** Puts text round the literal value of a name or, where there is none, appends the value `alone`. */
  extend(name: string, alone: Value, before: Value, after: Value, from?: Span): void {
    const earlier = this.find(name);
    if (!earlier) {
      this.append(literal(name, alone, from));
      return;
    }
    const own = scalarAt(earlier, 'value');
    const value: Scalar = { ...stringNode(concat(before, own ? contentOf(own) : '', after), own), secret: own?.secret };
    const reason = 'The webhook keeps this value, and adds its own text to it.';
    this.items[this.items.indexOf(earlier)] = replacing(this.own(literal(name, value)), earlier, reason);
  }

  moveToEnd(name: string): void {
    const index = this.items.findIndex((entry) => nameOf(entry) === name);
    if (index >= 0) this.items.push(...this.items.splice(index, 1));
  }

  finish(): MapNode {
    return withItems(this.container, 'env', this.items, this.lost);
  }

  /** An entry whose name is taken stays visible as ignored. */
  #isFree(entry: MapNode): boolean {
    const earlier = this.find(nameOf(entry));
    const reason = `${this.#writer.title} adds this name only where env lacks it.`;
    if (earlier) this.lost.push(ignored(this.own(entry), reason, earlier));
    return !earlier;
  }

  protected own(entry: MapNode): MapNode {
    return credited(entry, this.#writer, this.#label);
  }
}
