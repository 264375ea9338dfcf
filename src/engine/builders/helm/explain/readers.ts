import { placedCharts } from '../chart/dependencies.ts';
import { type Chart, withSubcharts } from '../chart/load.ts';
import { type Step, startsWith } from '../values/paths.ts';
import type { ReleaseValues } from '../values/release-values.ts';
import { type Mentions, mentionsOfDefines, mentionsOfFile } from './mentions.ts';

interface Texts {
  /** Those that may run with the chart's own `.Values`. */
  readonly own: readonly Mentions[];
  /** Those of the charts that it is a part of. */
  readonly above: readonly Mentions[];
}

const mentionsOfChart = ({ templates, files }: Chart): Mentions[] =>
  [...templates.values(), ...[...files].flatMap(([path, source]) => (/^crds\/|\.md$/.test(path) ? [] : [source]))].map(
    mentionsOfFile,
  );

/** Finds the texts that could read a key, whether or not they ran. A subchart cannot see its parent's values. */
export class Readers {
  readonly #release: ReleaseValues;
  readonly #byChart = new Map<Chart | undefined, readonly Mentions[]>();

  constructor(release: ReleaseValues) {
    this.#release = release;
  }

  of(path: readonly Step[]): Texts {
    if (path.includes('global')) return { own: this.#within(undefined), above: [] };
    const [own, ...above] = placedCharts(this.#release.installed)
      .filter(({ prefix }) => prefix.length < path.length && startsWith(path, prefix))
      .sort((a, b) => b.prefix.length - a.prefix.length)
      .map(({ installed }) => this.#within(installed.chart));
    return { own: own ?? [], above: above.flat() };
  }

  /** A chart's texts, all libraries, the values, and the named templates that any of them calls. Without a chart, all. */
  #within(chart: Chart | undefined): readonly Mentions[] {
    const known = this.#byChart.get(chart);
    if (known) return known;
    const { installed, layers } = this.#release;
    const all = withSubcharts(installed.chart);
    const isOwn = (each: Chart): boolean => !chart || each === chart || each.metadata.isLibrary;
    const found = new Set([
      ...all.filter(isOwn).flatMap(mentionsOfChart),
      ...layers.flatMap(({ source, values }) => source ?? values.source ?? []).map(mentionsOfFile),
    ]);
    const defines = all
      .filter((each) => !isOwn(each))
      .flatMap(({ templates }) => [...templates.values()].flatMap(mentionsOfDefines));
    for (const { owners } of found) for (const [name, mentions] of defines) if (owners.has(name)) found.add(mentions);
    this.#byChart.set(chart, [...found]);
    return [...found];
  }
}
