import { mapNode } from '../../../model/build.ts';
import { at, type MapNode, mapAt, type Node, type Scalar, scalarAt } from '../../../model/node.ts';
import type { Releases } from '../../../model/release.ts';
import { CallError } from '../../../template/error.ts';
import { satisfies } from '../../../template/go/semver.ts';
import { helmReleases } from '../releases.ts';
import { coalesce, type Defaults, filled } from '../values/coalesce.ts';
import { startsWith } from '../values/paths.ts';
import type { Chart } from './load.ts';
import { type Dependency, goText } from './metadata.ts';

const importKeepsNulls = helmReleases.change(
  '3.13.0',
  'A null in a parent’s values.yaml stays until the user’s values are laid over it.',
);

/** A chart in one release: under its alias, and without the subcharts that are switched off. */
export interface Installed extends Defaults {
  readonly chart: Chart;
  readonly subcharts: readonly Installed[];
  /** The entries of `Chart.yaml` that are switched on. */
  readonly dependencies: readonly Dependency[];
  /** Every entry of `Chart.yaml`, with what became of it. */
  readonly choices: readonly Choice[];
}

export interface Choice {
  readonly dependency: Dependency;
  /** Its alias or name. */
  readonly name: string;
  readonly isOn: boolean;
  /** The condition or the tags that decided. */
  readonly switches: readonly Scalar[];
  /** The paths that its condition and its tags look at. */
  readonly paths: readonly (readonly string[])[];
  /** Absent where the `charts` folder has none of that name and version. */
  readonly chart?: Chart;
}

export type DefaultsOf = (chart: Chart) => MapNode;

function asLoaded(chart: Chart, defaultsOf: DefaultsOf): Installed {
  const subcharts = chart.subcharts.map((subchart) => asLoaded(subchart, defaultsOf));
  const { name, dependencies } = chart.metadata;
  return { chart, name, values: defaultsOf(chart), subcharts, dependencies, choices: [] };
}

/** False too where either is malformed. */
export function isInRange(range: string, version: string): boolean {
  try {
    return satisfies(range, version);
  } catch (error) {
    if (error instanceof CallError) return false;
    throw error;
  }
}

const fits = ({ chart: { metadata } }: Installed, { name, version }: Dependency): boolean =>
  metadata.name === name && isInRange(version, metadata.version);

const isBoolean = (node: Node | undefined): node is Scalar =>
  node?.type === 'scalar' && typeof node.value === 'boolean';

/** The first condition that is true or false decides. Without one, a true tag beats a false one. */
function choose(dependency: Dependency, values: MapNode, prefix: readonly string[]): Omit<Choice, 'chart'> {
  const conditions = dependency.condition
    .trim()
    .split(',')
    .filter(Boolean)
    .map((path) => [...prefix, ...path.split('.')]);
  const tags = dependency.tags.map((tag) => ['tags', tag]);
  const [byCondition = [], byTag = []] = [conditions, tags].map((paths) =>
    paths.map((path) => scalarAt(values, ...path)).filter(isBoolean),
  );
  const switches = byCondition.length > 0 ? byCondition.slice(0, 1) : byTag;
  const isOn = switches.length === 0 || switches.some(({ value }) => value);
  const name = dependency.alias || dependency.name;
  return {
    dependency,
    name,
    isOn,
    switches: switches.filter(({ value }) => value === isOn),
    paths: [...conditions, ...tags],
  };
}

function enabled(parent: Installed, given: MapNode, prefix: readonly string[], releases: Releases): Installed {
  const { dependencies } = parent;
  if (dependencies.length === 0) return parent;
  const matches = dependencies.map((dependency) => parent.subcharts.find((each) => fits(each, dependency)));
  const subcharts = [
    ...parent.subcharts.filter((each) => !dependencies.some((dependency) => fits(each, dependency))),
    ...matches.flatMap((match, index) => (match ? [{ ...match, name: dependencies[index]?.alias || match.name }] : [])),
  ];
  const values = coalesce({ ...parent, subcharts }, given, releases);
  const choices = dependencies.map((each, index) => ({
    ...choose(each, values, prefix),
    chart: matches[index]?.chart,
  }));
  return {
    ...parent,
    choices,
    dependencies: choices.filter(({ isOn }) => isOn).map(({ dependency }) => dependency),
    subcharts: subcharts
      .filter((each) => !choices.some(({ name, isOn }) => !isOn && name === each.name))
      .map((each) => enabled(each, values, [...prefix, each.name], releases)),
  };
}

function importedBy({ name, alias, importValues }: Dependency, values: MapNode): MapNode[] {
  return importValues.flatMap((entry) => {
    const isPair = entry.type === 'map';
    const child = isPair ? goText(at(entry, 'child')) : `exports.${goText(entry)}`;
    const parent = isPair ? goText(at(entry, 'parent')) : '.';
    const table = mapAt(values, alias || name, ...child.split('.'));
    const path = parent === '.' ? [] : parent.split('.');
    return table ? [path.reduceRight((inner, key) => mapNode([[key, inner]], inner), table)] : [];
  });
}

/** A parent's defaults take in those of its subcharts, and then what it imports. The user's values have no part in it. */
function withImports(parent: Installed, releases: Releases): Installed {
  const installed = { ...parent, subcharts: parent.subcharts.map((each) => withImports(each, releases)) };
  if (parent.dependencies.length === 0) return installed;
  const values = coalesce(installed, mapNode([]), releases, importKeepsNulls.in(releases));
  const imported = parent.dependencies
    .flatMap((dependency) => importedBy(dependency, values))
    .reduce((earlier, later) => filled(earlier, later, releases), mapNode([]));
  return { ...installed, values: filled(values, imported, releases) };
}

/** Deals with aliases, conditions, tags and `import-values`. */
export const install = (chart: Chart, defaultsOf: DefaultsOf, values: MapNode, releases: Releases): Installed =>
  withImports(enabled(asLoaded(chart, defaultsOf), values, [], releases), releases);

export interface Placed {
  readonly installed: Installed;
  /** The keys under which its values stand. */
  readonly prefix: readonly string[];
}

/** A chart and all its subcharts that are switched on, outermost first. */
export const placedCharts = (installed: Installed, prefix: readonly string[] = []): Placed[] => [
  { installed, prefix },
  ...installed.subcharts.flatMap((each) => placedCharts(each, [...prefix, each.name])),
];

/** The keys of each dependency that is surely off. An absent chart's own defaults may hold a condition that counts first. */
export const switchedOff = (root: Installed, values: MapNode): string[][] =>
  placedCharts(root).flatMap(({ installed, prefix }) =>
    installed.choices.flatMap(({ name, isOn, paths, chart }) => {
      const keys = [...prefix, name];
      const isSet = (path: readonly string[]): boolean => isBoolean(scalarAt(values, ...path));
      const isOpen = !chart && paths.slice(0, paths.findIndex(isSet)).some((path) => startsWith(path, keys));
      return isOn || isOpen ? [] : [keys];
    }),
  );
