import { partsOf, type Value } from '../../model/value.ts';
import { isWithheldLabel } from '../../model/withheld.ts';
import type { Container, OpenSource, Row } from '../../report.ts';
import { matchValue } from '../reality/match.ts';

/** kustomize's suffix says nothing of the keys that are unknown. */
export const withoutHash = (text: string): string => text.replace(/-[245-9bcdfghkmt]{10}\b/g, '');

export const labelsOf = (value: Value): string[] =>
  typeof value === 'string' ? [] : value.flatMap((part) => (typeof part === 'string' ? [] : [part.unknown]));

/** One container, with what it takes to tell where its unknowns come from. */
export class Unknowns {
  readonly container: Container;
  readonly rows: ReadonlyMap<string, Row>;
  /** By the words that `mayBeOverriddenBy` has for each. */
  readonly #open: ReadonlyMap<string, OpenSource>;
  readonly #sources = new Map<Row, string>();

  constructor(container: Container) {
    this.container = container;
    this.rows = new Map(container.ownEnv.map((row) => [row.name, row]));
    this.#open = new Map(container.openSources.map((open) => [open.source, open]));
  }

  /** Equal for two rows only if their unknown parts are the same things: a Secret of one name is another in each namespace. */
  sourceOf(row: Row): string {
    const known = this.#sources.get(row);
    if (known !== undefined) return known;
    const labels = labelsOf(row.value);
    // A variable may refer to an earlier definition of itself.
    this.#sources.set(row, '');
    const { holder, fingerprint, steps = [] } = row.winner;
    const isOwnedBy = (label: string): boolean => holder !== undefined && label.includes(holder.name);
    const read = steps.flatMap(({ name = '', value, outcome }) => {
      if (typeof value === 'string') return [];
      const other = outcome === 'expanded' ? this.rows.get(name) : undefined;
      return other ? this.sourceOf(other) : name.startsWith('KUBERNETES_') ? [] : this.container.namespace;
    });
    const source = labels.every(isWithheldLabel)
      ? labels.join()
      : JSON.stringify([labels.map(withoutHash), labels.some(isOwnedBy) && holder?.namespace, fingerprint, read]);
    this.#sources.set(row, source);
    return source;
  }

  /** Equal for two sources with unknown keys only if they are the same thing. */
  identityOf(source: string): string {
    const { prefix, reason, fingerprint } = this.#open.get(source) ?? {};
    const namespace = /^(?:ConfigMap|Secret) /.test(source) && this.container.namespace;
    return withoutHash(JSON.stringify([source, namespace, prefix, reason, fingerprint]));
  }

  /** Those of `sources` that `others` of another container do not hold too. */
  own(sources: readonly string[], other: Unknowns, others: readonly string[]): string[] {
    const theirs = new Set(others.map((source) => other.identityOf(source)));
    return sources.filter((source) => !theirs.has(this.identityOf(source)));
  }

  get openSources(): string[] {
    return [...this.#open.keys()];
  }

  /** The sources with unknown keys that could set a name. */
  suppliersOf(name: string): string[] {
    const fitting = this.container.openSources.filter(({ prefix }) => name.startsWith(prefix) && name !== prefix);
    return [...new Set(fitting.map(({ source }) => source))];
  }
}

function endsOf(value: Value): [head: string, tail: string] {
  const [head, tail] = [partsOf(value)[0], partsOf(value).at(-1)];
  return [typeof head === 'string' ? head : '', typeof tail === 'string' ? tail : ''];
}

/** Whether some filling of their unknown parts makes two values one text. */
export function mayBeEqual(a: Value, b: Value): boolean {
  if (typeof b === 'string') return matchValue(a, b) !== undefined;
  if (typeof a === 'string') return matchValue(b, a) !== undefined;
  const [[headA, tailA], [headB, tailB]] = [endsOf(a), endsOf(b)];
  return (headA.startsWith(headB) || headB.startsWith(headA)) && (tailA.endsWith(tailB) || tailB.endsWith(tailA));
}
