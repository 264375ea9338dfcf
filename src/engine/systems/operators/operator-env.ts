import { deleteItem, fixOf } from '../../fixes/edits.ts';
import type { EnvEntry } from '../../model/env-entry.ts';
import { defineRule, type Finding, type Fix } from '../../model/finding.ts';
import { at, itemsAt, type Loss, type MapNode, type Node, type Writer } from '../../model/node.ts';
import { headOriginOf } from '../../model/origin.ts';
import { credited, FIRST_RANK, nameOf, withItems } from '../entries.ts';
import { EnvEditor } from '../env-editor.ts';

export const refusesEnv = defineRule(
  'operator-refuses-env',
  'error',
  'An operator’s webhook or schema refuses a custom resource because of an `env` entry.',
  'Take the entry out, or write it in a form that the operator allows.',
);
export const ignoresEnv = defineRule(
  'operator-ignores-env',
  'warning',
  'An operator leaves an entry of a custom resource out of the container.',
  'Use another name, or the field of the custom resource that the message names.',
);
const overridesEnv = defineRule(
  'operator-overrides-env',
  'warning',
  'An operator puts another value over an `env` entry of a custom resource.',
  'Use another name, or set the field from which the operator makes the variable.',
);

/** An operator, as the one who writes entries. */
export interface Author {
  readonly id: string;
  readonly title: string;
  readonly writer: Writer;
}

/** `beats` says whose entry wins a shared name, and so on which side of `env` the operator's column stands. */
export function author(id: string, title: string, beats: 'operator' | 'user'): Author {
  const wins = `${title} writes it into env. This rule was read from its source, not recorded.`;
  const rank = beats === 'operator' ? FIRST_RANK : -1;
  return { id, title, writer: { id, layer: 'operator', title, detail: 'operator', rank, wins } };
}

/** The column of a second list in which the user writes entries. A negative rank is weaker than the container's `env`. */
export const listWriter = (field: string, rank: number, wins: string): Writer => ({
  id: field,
  layer: field,
  title: field,
  detail: 'env',
  rank,
  wins,
});

/** The container with the entries of its `env` in the column of a `listWriter`. */
export function creditedList(container: MapNode, writer: Writer): MapNode {
  const items = itemsAt(container, 'env').map((entry) =>
    entry.type === 'map' ? credited(entry, writer, writer.title) : entry,
  );
  return items.length > 0 ? withItems(container, 'env', items) : container;
}

/** A container as an operator makes it, and what there is to say about its entries. */
export interface Built {
  readonly container: MapNode;
  readonly findings: readonly Finding[];
}

export const asWritten = (container: MapNode): Built => ({ container, findings: [] });

export const dropFix = (entry: Node): Fix | undefined => fixOf(`Drop ${nameOf(entry)}`, deleteItem(entry));

/** The user's `env` for one container, while an operator sets its own entries against it. */
export class OperatorEnv extends EnvEditor {
  readonly #title: string;
  readonly #findings: Finding[];

  constructor({ container, findings }: Built, { title, writer }: Author) {
    super(container, writer, title);
    this.#title = title;
    this.#findings = [...findings];
  }

  /** In front of the user's entries, which can refer to them and which win. */
  prepend(entries: readonly MapNode[]): this {
    this.items = [...entries.map((entry) => this.own(entry)), ...this.items];
    return this;
  }

  /** In front of the user's entries, of which those with the same names are dropped. */
  reserve(entries: readonly MapNode[], remedyFor: (name: string) => string): this {
    const names = new Set(entries.map(nameOf));
    for (const entry of this.items.filter((each) => names.has(nameOf(each))))
      this.ignore(entry, `${this.#title} sets this name itself, and only logs a warning.`, remedyFor(nameOf(entry)));
    this.items = this.items.filter((each) => !names.has(nameOf(each)));
    return this.prepend(entries);
  }

  /** After the user's entries, which lose. `by` names the writer, where that is not the operator. */
  override(entries: readonly MapNode[], by = this.#title, remedy = 'Use another name.'): this {
    const names = new Set(entries.map(nameOf));
    for (const entry of this.items.filter((each) => names.has(nameOf(each)) && each.writer?.layer !== 'operator'))
      this.#overridden(entry, `${by} sets it again further down in env, and the later entry wins.`, remedy);
    this.items = [...this.items, ...entries.map((entry) => this.own(entry))];
    return this;
  }

  /** In the place of the user's first entry of its name, or else at the end. */
  replace(entry: MapNode): this {
    const earlier = this.find(nameOf(entry));
    if (!earlier) return this.override([entry]);
    const reason = `${this.#title} puts its own value in the place of this entry.`;
    this.items[this.items.indexOf(earlier)] = this.own(entry);
    this.remember(earlier, 'shadowed', reason);
    this.#overridden(earlier, reason, 'Use another name.');
    return this;
  }

  /** Keeps an entry visible that never reaches the container, and warns of it. */
  ignore(entry: Node, reason: string, remedy: string): void {
    this.remember(entry, 'ignored', reason);
    const variable = nameOf(entry);
    const summary = `This entry for ${variable} is ignored. ${reason}`;
    this.#findings.push(ignoresEnv({ at: headOriginOf(entry), summary, remedy, variable }));
  }

  remember(node: Node, loss: Loss, reason: string): void {
    this.lost.push({ node, loss, reason });
  }

  build(): Built {
    // An `env` that is no list stays as it is, for the API server to refuse.
    const isList = (at(this.container, 'env')?.type ?? 'list') === 'list';
    return { container: isList ? this.finish() : this.container, findings: this.#findings };
  }

  /** An entry from another of the user's lists has been credited to that. */
  protected override own(entry: EnvEntry): MapNode {
    return entry.label ? entry : super.own(entry);
  }

  #overridden(entry: Node, reason: string, remedy: string): void {
    const variable = nameOf(entry);
    const summary = `${variable} does not get this value. ${reason}`;
    this.#findings.push(overridesEnv({ at: headOriginOf(entry), summary, remedy, variable }));
  }
}
