import type { Caveat } from '../model/caveat.ts';
import type { Definition, Exclusion } from '../model/definition.ts';
import type { Past } from '../model/node.ts';
import { headOriginOf } from '../model/origin.ts';
import { sizeOf } from '../model/value.ts';
import type { OpenSource } from '../report.ts';

export const exclusionOf = ({ loss, reason, cause }: Past): Exclusion => ({
  fate: loss,
  reason,
  cause: headOriginOf(cause),
});

/** The last definition that nothing excludes. */
export function lastCounting(definitions: readonly Definition[]): Definition | undefined {
  for (let index = definitions.length - 1; index >= 0; index -= 1)
    if (!definitions[index]?.exclusion) return definitions[index];
  return undefined;
}

const NONE: readonly string[] = [];

/** The kubelet's map of one container's own variables, which here forgets nothing. */
export class ContainerDefinitions {
  /** For each name, in the order in which they were made. */
  readonly byName = new Map<string, Definition[]>();
  readonly openSources: OpenSource[] = [];
  /** What is not known of the sources that were looked up. */
  readonly caveats: Caveat[] = [];
  /** The characters of all values that had a `$(VAR)`. */
  expanded = 0;
  /** What the build lacks that may rewrite the container itself, and so beats even `env`. */
  readonly #rewriters: string[] = [];
  /** The position in `envFrom` of each of `openSources`. */
  readonly #openIndexes: number[] = [];

  add(name: string, definition: Definition): void {
    if (definition.steps) this.expanded += sizeOf(definition.value);
    const definitions = this.byName.get(name);
    if (definitions) definitions.push(definition);
    else this.byName.set(name, [definition]);
  }

  addOpenSource(source: OpenSource, index: number): void {
    this.openSources.push(source);
    this.#openIndexes.push(index);
  }

  addRewriter(source: string): void {
    this.#rewriters.push(source);
    const reason = `The build lacks ${source}, which may change this container.`;
    this.addOpenSource({ source, prefix: '', reason }, Number.POSITIVE_INFINITY);
  }

  /** The definition that holds the name at this point. */
  current(name: string): Definition | undefined {
    const definitions = this.byName.get(name);
    return definitions && lastCounting(definitions);
  }

  /** The `envFrom` sources with unknown keys that would beat `definition`, or supply the name where there is none. */
  possibleOverriders(name: string, definition: Definition | undefined): readonly string[] {
    const own = definition?.mayBeOverriddenBy ?? NONE;
    if (this.openSources.length === 0) return own;
    if (definition?.column.tier === 'env') return [...new Set([...own, ...this.#rewriters])];
    const after = definition?.column.tier === 'envFrom' ? definition.column.index : -1;
    const overriders = this.openSources.filter(
      ({ prefix }, at) => (this.#openIndexes[at] ?? 0) > after && name.startsWith(prefix) && name !== prefix,
    );
    return [...new Set([...own, ...overriders.map(({ source }) => source)])];
  }
}
