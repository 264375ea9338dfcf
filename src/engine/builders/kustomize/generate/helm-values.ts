import { withEntry } from '../../../model/build.ts';
import { defineRule } from '../../../model/finding.ts';
import { at, entriesAt, isNull, type MapNode, type Node, toJson } from '../../../model/node.ts';
import { headOriginOf, placeText } from '../../../model/origin.ts';
import { joinPath } from '../../../model/paths.ts';
import type { ValuesLayer } from '../../chart-renderer.ts';
import type { Level } from '../core/level.ts';
import { fail, type Run } from '../core/run.ts';
import { firstDocument } from '../load/load.ts';
import type { ChartEntry } from './helm-entry.ts';
import { changedIn, rereadValues } from './helm-values-file.ts';

const inlineLoses = defineRule(
  'values-inline-ignored',
  'warning',
  'A value under `valuesInline` loses to a values file, or is a null that removes nothing.',
  'Set the value in one of `additionalValuesFiles`, which Helm merges itself.',
);

interface Leaf {
  readonly path: readonly string[];
  readonly node: Node;
}

function leavesOf(node: Node, path: readonly string[] = []): Leaf[] {
  if (node.type !== 'map') return [{ path, node }];
  return [...node.entries].flatMap(([key, child]) => leavesOf(child, [...path, key]));
}

const nullsOf = (values: Node | undefined): Leaf[] =>
  values ? leavesOf(values).filter(({ node }) => isNull(node)) : [];

const without = (values: MapNode, leaves: readonly Leaf[]): MapNode =>
  leaves.reduce(
    (rest, { path }) => (at(rest, ...path.slice(0, -1))?.type === 'map' ? withEntry(rest, path, undefined) : rest),
    values,
  );

function valuesIn(run: Run, path: string | undefined): MapNode | undefined {
  const file = path === undefined ? undefined : run.fileAt(path);
  const root = file && firstDocument(run, file)?.root;
  return root?.type === 'map' ? root : undefined;
}

function noteLosses(run: Run, inline: MapNode, stronger: MapNode | undefined, why: string, remedy: string): void {
  for (const { path, node } of stronger ? leavesOf(inline) : []) {
    const winner = at(stronger, ...path);
    if (!winner || JSON.stringify(toJson(winner)) === JSON.stringify(toJson(node))) continue;
    const summary = `${path.join('.')} under valuesInline does nothing: ${why}, and ${placeText(headOriginOf(winner))} sets it.`;
    run.findings.push(inlineLoses({ at: headOriginOf(node), summary, remedy }));
  }
}

/** kustomize joins `valuesInline` and the values file into one, in which a null of either takes its key out of both. */
function combined(
  run: Run,
  { inline, mode }: ChartEntry,
  path: string | undefined,
  defaults: MapNode | undefined,
): ValuesLayer[] {
  const file: ValuesLayer[] = path === undefined ? [] : [{ kind: 'file', path }];
  if (!inline || inline.entries.size === 0) return file;
  const layerOf = (values: MapNode): ValuesLayer => ({
    kind: 'inline',
    title: 'valuesInline',
    detail: values.source?.file,
    values,
  });
  if (mode === 'replace') return [layerOf(inline)];
  const reread = path === undefined ? undefined : rereadValues(run, run.fileAt(path), inline);
  const values = reread ?? valuesIn(run, path);
  const isFileStronger = mode === 'merge';
  const nulls = nullsOf(isFileStronger ? values : inline);
  for (const { path: keys, node } of isFileStronger ? [] : nulls) {
    if (!at(defaults, ...keys)) continue;
    const summary = `This null does not remove ${keys.join('.')}: kustomize uses it up, and the chart’s default returns.`;
    run.findings.push(
      inlineLoses({ at: headOriginOf(node), summary, remedy: 'Write it in one of additionalValuesFiles.' }),
    );
  }
  const own = layerOf(without(inline, nulls));
  const other: ValuesLayer[] =
    values && (reread || nulls.length > 0)
      ? [{ kind: 'inline', title: 'valuesFile', detail: path, values: without(values, nulls) }]
      : file;
  if (!isFileStronger) return [...other, own];
  noteLosses(run, inline, values, 'valuesMerge: merge lets the values file win', 'Delete valuesMerge.');
  return [own, ...other];
}

/** True where kustomize hands Helm the chart's own `values.yaml` again, below `valuesInline`, as the user's values. */
export const repeatsDefaults = ({ inline, mode, valuesFile }: ChartEntry): boolean =>
  !valuesFile && (mode === 'override' || entriesAt(inline).size === 0);

/** What changes in the chart's own values as kustomize merges `valuesInline` with them. */
function rereadDefaults(run: Run, entry: ChartEntry, path: string | undefined): ValuesLayer[] {
  const { inline } = entry;
  if (!inline?.entries.size || path === undefined || !repeatsDefaults(entry)) return [];
  const reread = rereadValues(run, run.fileAt(path), inline);
  if (!reread) return [];
  const values = changedIn(without(reread, nullsOf(inline)), valuesIn(run, path));
  return [{ kind: 'inline', title: 'chart default', detail: 'as kustomize reads it', values }];
}

/** The values of one item of `helmCharts`, weakest first. `chart` is the chart's folder, where the files have it. */
export function valuesLayersOf({ run, folder }: Level, entry: ChartEntry, chart: string | undefined): ValuesLayer[] {
  const { node, inline, mode, valuesFile, additionalFiles } = entry;
  if (!['override', 'merge', 'replace'].includes(mode))
    fail(at(node, 'valuesMerge'), 'valuesMerge is override, merge or replace.');
  const pathOf = (item: (typeof additionalFiles)[number]): string[] =>
    run.file(folder, item) ? [joinPath(folder, item.text)] : [];
  const chartValues = chart === undefined ? undefined : joinPath(chart, 'values.yaml');
  const defaults = valuesIn(run, chartValues);
  const isFileUnused = mode === 'replace' && entriesAt(inline).size > 0;
  const [given] = valuesFile && !isFileUnused ? pathOf(valuesFile) : [];
  // The chart's own file changes nothing where it is the weaker one.
  const path = valuesFile || mode !== 'merge' || !defaults || !inline ? given : chartValues;
  const layers = [...rereadDefaults(run, entry, chartValues), ...combined(run, entry, path, defaults)];
  for (const additional of additionalFiles.flatMap(pathOf)) {
    if (inline)
      noteLosses(run, inline, valuesIn(run, additional), 'additionalValuesFiles come after it', 'Change it there.');
    layers.push({ kind: 'file', path: additional });
  }
  return layers;
}
