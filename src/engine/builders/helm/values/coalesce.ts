import { mapNode } from '../../../model/build.ts';
import { derived } from '../../../model/caches.ts';
import { isNull, type MapNode, type Node, type Past } from '../../../model/node.ts';
import { headOriginOf } from '../../../model/origin.ts';
import type { Releases } from '../../../model/release.ts';
import { HelmFailure } from '../failure.ts';
import { helm4, helmReleases } from '../releases.ts';
import { overriding, pastsOf } from './merge.ts';
import { invalidValues } from './read-values.ts';

const nullReachesSubchart = helmReleases.change(
  '3.17.1',
  'A user’s null removes a subchart’s default also where the parent chart has values for that subchart.',
);
const loneNullGoes = helmReleases.change(
  '3.19.5',
  'A user’s null inside a map is dropped even where it has no default.',
);
const loneNullStays = helmReleases.change('3.20.1', 'A user’s null that has no default to remove stays as a key.');
const loneNullStaysAgain = helmReleases.change('4.1.3', 'A user’s null that has no default stays as a key again.');
const defaultNullGoes = helmReleases.change(
  '4.2.0',
  'A null in a chart’s own values.yaml is dropped: hasKey is false, and a parent’s null leaves its subchart’s default.',
);

/** What the merge needs to know of a chart. */
export interface Defaults {
  readonly name: string;
  readonly values: MapNode;
  readonly subcharts: readonly Defaults[];
}

/** A map that the merge has copied and may change. */
interface Table extends MapNode {
  readonly entries: Map<string, Node>;
  lost?: readonly Past[];
}

const withoutNulls: (map: MapNode) => MapNode = derived((map: MapNode): MapNode => {
  const kept = [...map.entries]
    .filter(([, child]) => !isNull(child))
    .map(([key, child]) => [key, child.type === 'map' ? withoutNulls(child) : child] as const);
  const isSame = kept.length === map.entries.size && kept.every(([key, child]) => map.entries.get(key) === child);
  return isSame ? map : { ...map, entries: new Map(kept) };
});

/** Helm changes maps in place, and what one subchart adds deep in `global` shows in the others. So does this. */
class Coalescer {
  readonly #tables = new Set<Node>();
  readonly #releases: Releases;

  constructor(releases: Releases) {
    this.#releases = releases;
  }

  copy(map: MapNode): Table {
    const table = { ...map, entries: new Map(map.entries) };
    this.#tables.add(table);
    return table;
  }

  #child(parent: Table, key: string, map: MapNode): Table {
    const table = this.#tables.has(map) ? (map as Table) : this.copy(map);
    parent.entries.set(key, table);
    return table;
  }

  #remove(table: Table, key: string, nothing: Node, fallback: Node | undefined): void {
    table.entries.delete(key);
    const lost = pastsOf(overriding(nothing, fallback)).map((past) => ({
      ...past,
      key,
      node: { ...past.node, replaces: undefined },
    }));
    if (lost.length > 0) table.lost = [...(table.lost ?? []), ...lost.reverse()];
  }

  #isRemovedByNull(fallback: Node | undefined): boolean {
    const releases = this.#releases;
    if (!loneNullGoes.in(releases)) return fallback !== undefined;
    const stays = helm4.in(releases) ? loneNullStaysAgain.in(releases) : loneNullStays.in(releases);
    return !stays || (fallback !== undefined && !isNull(fallback));
  }

  /** Fills `strong` from `weak`. Unless nulls are kept, one in `strong` takes its key away. */
  fill(strong: Table, weak: MapNode, keepsNulls: boolean): void {
    const others = [...weak.entries].filter(([key]) => !strong.entries.has(key));
    for (const [key, own] of strong.entries) {
      const fallback = weak.entries.get(key);
      if (own === fallback && own.type === 'map' && (keepsNulls || withoutNulls(own) === own)) continue;
      if (isNull(own) && !keepsNulls && this.#isRemovedByNull(fallback)) this.#remove(strong, key, own, fallback);
      else if (own.type === 'map' && fallback?.type === 'map')
        this.fill(this.#child(strong, key, own), fallback, keepsNulls);
      else if (fallback) strong.entries.set(key, overriding(own, fallback));
    }
    for (const [key, fallback] of others) strong.entries.set(key, fallback);
  }

  #fillDefaults(values: Table, chart: Defaults, keepsNulls: boolean): void {
    const dropsNulls = !keepsNulls && defaultNullGoes.in(this.#releases);
    for (const [key, written] of chart.values.entries) {
      const own = values.entries.get(key);
      const isSubchart = nullReachesSubchart.in(this.#releases) && chart.subcharts.some(({ name }) => name === key);
      const isCleaned = dropsNulls && written.type === 'map' && !(own && isSubchart);
      const fallback = isCleaned ? withoutNulls(written) : written;
      if (!own) {
        if (!dropsNulls || !isNull(fallback)) values.entries.set(key, fallback);
      } else if (isNull(own) && !keepsNulls) this.#remove(values, key, own, fallback);
      else if (own.type === 'map' && fallback.type === 'map')
        this.fill(this.#child(values, key, own), fallback, keepsNulls || isSubchart);
      else values.entries.set(key, overriding(own, fallback));
    }
  }

  #copyDeeply(parent: Table, key: string, map: MapNode): Table {
    const table = this.#child(parent, key, map);
    for (const [name, child] of table.entries) if (child.type === 'map') this.#copyDeeply(table, name, child);
    return table;
  }

  #passGlobals(inner: Table, outer: Table): void {
    const [own = mapNode([]), given = mapNode([])] = [inner.entries.get('global'), outer.entries.get('global')];
    if (own.type !== 'map' || given.type !== 'map') return;
    const globals = this.#child(inner, 'global', own);
    if (given.entries.size === 0) return;
    for (const [key, value] of this.#copyDeeply(outer, 'global', given).entries) {
      const present = globals.entries.get(key);
      if (present && (present.type === 'map') !== (value.type === 'map')) continue;
      const passed = value.type === 'map' ? this.copy(value) : overriding(value, present);
      if (present?.type === 'map') this.fill(passed as Table, present, true);
      globals.entries.set(key, passed);
    }
  }

  coalesce(values: Table, chart: Defaults, keepsNulls: boolean): Table {
    this.#fillDefaults(values, chart, keepsNulls);
    for (const subchart of chart.subcharts) {
      const own = values.entries.get(subchart.name) ?? mapNode([]);
      if (own.type !== 'map') {
        const summary = `${subchart.name} is a subchart, so its values have to be a map of keys.`;
        const remedy = isNull(own) ? 'Take the empty key away, or write {}.' : undefined;
        const realError = `type mismatch on ${subchart.name}`;
        throw new HelmFailure(invalidValues({ at: headOriginOf(own), summary, remedy, realError }));
      }
      const inner = this.#child(values, subchart.name, own);
      this.#passGlobals(inner, values);
      this.coalesce(inner, subchart, keepsNulls);
    }
    return values;
  }
}

/** Lays values over the defaults of a chart and of its subcharts, and hands `global` down. */
export function coalesce(chart: Defaults, values: MapNode, releases: Releases, keepsNulls = false): MapNode {
  const coalescer = new Coalescer(releases);
  return coalescer.coalesce(coalescer.copy(values), chart, keepsNulls);
}

/** `strong`, with what only `weak` has. */
export function filled(strong: MapNode, weak: MapNode, releases: Releases): MapNode {
  const coalescer = new Coalescer(releases);
  const table = coalescer.copy(strong);
  coalescer.fill(table, weak, true);
  return table;
}
