import { notUsed } from '../builders/helm/build.ts';
import { isValuesFile } from '../builders/helm/detect.ts';
import type { Finding } from '../model/finding.ts';
import { baseName, folderOf, isWithin, joinPath, relativePath } from '../model/paths.ts';
import type { Files } from '../scenario.ts';

/** A chart's own files, and the values that are only there to test it or to show its use. */
const OF_CHART = /^(?:values\.yaml|Chart\.yaml|requirements\.yaml)$|^(?:charts|templates|crds|files)\//;
const FOR_TESTS = /(?:^|\/)(?:ci|tests?|unittests|examples?|docs?)\//;

const topKeysOf = (text: string): string[] => text.match(/(?<=^\uFEFF?["']?)[\w-]+(?=["']?:)/gm) ?? [];

/** Tells the files that someone may hand to helm with `-f`, by their name, their form, or the keys of the charts at hand. */
export class ValuesFiles {
  readonly charts: readonly string[];
  readonly #files: Files;
  readonly #keys = new Map<string, ReadonlySet<string>>();

  constructor(files: Files) {
    this.#files = files;
    this.charts = Object.keys(files).flatMap((path) => (baseName(path) === 'Chart.yaml' ? [folderOf(path)] : []));
  }

  /** Those that its defaults have, and those that its templates name. */
  #keysOf(chart: string): ReadonlySet<string> {
    const known = this.#keys.get(chart);
    if (known) return known;
    const templates = joinPath(chart, 'templates');
    const named = Object.entries(this.#files).flatMap(([path, text]) =>
      isWithin(path, templates) ? (text.match(/(?<=\.Values\.)\w+/g) ?? []) : [],
    );
    const keys = new Set([...topKeysOf(this.#files[joinPath(chart, 'values.yaml')] ?? ''), ...named]);
    this.#keys.set(chart, keys);
    return keys;
  }

  has(path: string, text: string): boolean {
    const homes = this.charts.filter((chart) => isWithin(path, chart));
    if (homes.some((chart) => OF_CHART.test(relativePath(chart, path)))) return false;
    if (!/\.ya?ml$/i.test(path) || /(?:^|\/)\.(?!\.\/)/.test(path)) return false;
    if (isValuesFile(path, text)) return true;
    if (/^\uFEFF?"?(?:apiVersion|kind)"?:/m.test(text)) return false;
    const keys = topKeysOf(text);
    const knownTo = (chart: string): number => keys.filter((key) => this.#keysOf(chart).has(key)).length;
    // Inside a chart, one of its keys is sign enough.
    return homes.some((chart) => knownTo(chart) > 0) || this.charts.some((chart) => knownTo(chart) > keys.length / 2);
  }
}

export const isForTests = (path: string): boolean => FOR_TESTS.test(path);

export const unusedValuesFinding = (file: string): Finding =>
  notUsed({
    at: { file, line: 1, column: 1, endLine: 1, endColumn: 1 },
    summary: 'No chart is rendered with these values, so they are not checked.',
    remedy: 'Give them with -f, or name a build with them in .whyenv.yaml.',
  });
