import { mapNode, stringNode, writtenBy } from '../../../model/build.ts';
import type { Caches } from '../../../model/caches.ts';
import type { HelmLayer } from '../../../model/helm-summary.ts';
import type { MapNode, Scalar, Writer } from '../../../model/node.ts';
import { originOf, type SourceText, type Span } from '../../../model/origin.ts';
import { baseName, joinPath } from '../../../model/paths.ts';
import type { Releases } from '../../../model/release.ts';
import { unknown } from '../../../model/value.ts';
import type { Assignments, ValuesLayer } from '../../chart-renderer.ts';
import type { Chart } from '../chart/load.ts';
import { HelmFailure } from '../failure.ts';
import { assignmentFinding } from '../findings/assignments.ts';
import { helm4, helmReleases } from '../releases.ts';
import { assign, BadAssignment, isJsonObject } from './assign.ts';
import { mergeValues } from './merge.ts';
import { invalidValues, readValues } from './read-values.ts';

const hasSetJson = helmReleases.change('3.10.0', '--set-json exists.');
const hasSetLiteral = helmReleases.change('3.12.0', '--set-literal exists.');

/** One source of values, with just what it says by itself. */
export interface Layer {
  readonly summary: HelmLayer;
  readonly writer: Writer;
  readonly values: MapNode;
  /** The keys under which its values stand in those of the release: a subchart's name or alias. */
  readonly prefix: readonly string[];
  /** For a file. */
  readonly source?: SourceText;
  /** For a flag. */
  readonly assignments?: Assignments;
}

export interface LayerContext {
  readonly releases: Releases;
  readonly caches: Caches;
  read(path: string): SourceText | undefined;
  /** Told of a file that `--set-file` names and that is not there. */
  lacks(path: string, at: Span): void;
}

export const isUsers = ({ summary }: Layer): boolean => summary.kind !== 'chart' && summary.kind !== 'subchart';

/** All ranks lie between a template's own text, at 0, and the patches that may follow Helm, from 1. */
const defaultsRank = (depth: number): number => 0.25 / (depth + 1);
const usersRank = (index: number): number => 1 - 0.5 / (index + 1);

/** The same nodes again for the same text in the same column. */
function valuesOfFile(
  source: SourceText,
  writer: Writer,
  { releases, caches }: LayerContext,
): Pick<Layer, 'writer' | 'values'> {
  const key = JSON.stringify([writer, helm4.in(releases)]);
  return caches.recent<{ key: string; writer: Writer; values: MapNode }>(valuesOfFile, source, 4).get(
    (known) => known.key === key,
    () => {
      const documents = readValues(source, releases).map((root) => writtenBy(root, writer));
      return { key, writer, values: documents.reduce(mergeValues, mapNode([])) };
    },
  );
}

function fileLayer(summary: HelmLayer, rank: number, source: SourceText | undefined, context: LayerContext): Layer {
  const writer = { id: summary.id, title: summary.title, detail: summary.detail, rank };
  if (!source) return { summary: { ...summary, isMissing: true }, writer, values: mapNode([]), prefix: [] };
  return { summary: { ...summary, path: source.file }, ...valuesOfFile(source, writer, context), prefix: [], source };
}

/** A chart's own `values.yaml`, or the files that take its place. */
export function defaultLayers(
  chart: Chart,
  depth: number,
  context: LayerContext,
  instead?: readonly string[],
): Layer[] {
  const kind = depth === 0 ? 'chart' : 'subchart';
  const { name } = chart.metadata;
  if (instead?.length) {
    return instead.map((path, index) => {
      const summary = { id: `helm:chart:${index}`, kind, title: baseName(path), detail: name, path } as const;
      return fileLayer(summary, 0.5 - 0.25 / (index + 1), context.read(path), context);
    });
  }
  const summary = { id: `helm:${kind}:${chart.folder}`, kind, title: `${kind} default`, detail: name } as const;
  return chart.values ? [fileLayer(summary, defaultsRank(depth), chart.values, context)] : [];
}

function checkFlag({ flag, from, text }: Assignments, releases: Releases): void {
  const needed =
    flag === '--set-json'
      ? isJsonObject(text)
        ? helm4
        : hasSetJson
      : flag === '--set-literal'
        ? hasSetLiteral
        : undefined;
  if (!needed || needed.in(releases)) return;
  const what = needed === helm4 ? 'takes a whole object' : 'exists';
  throw new HelmFailure(
    invalidValues({ at: originOf(from), summary: `${flag} ${what} only from Helm ${needed.from}.` }),
  );
}

function assigned(values: MapNode, layer: Assignments, writer: Writer, context: LayerContext): MapNode {
  const readFile = (path: string, at: Span): Scalar => {
    const source = context.read(joinPath('', path));
    if (source) return stringNode(source.text, { source, start: 0, end: source.text.length });
    context.lacks(path, at);
    return stringNode(unknown(`the content of ${path}`), at);
  };
  checkFlag(layer, context.releases);
  try {
    return assign(values, layer, { writer, readFile });
  } catch (error) {
    throw error instanceof BadAssignment ? new HelmFailure(assignmentFinding(layer, error)) : error;
  }
}

const summaryOf = (layer: ValuesLayer, index: number): HelmLayer =>
  layer.kind === 'file'
    ? {
        ...layer.at,
        id: `helm:${index}`,
        kind: 'file',
        title: baseName(layer.path),
        detail: 'values file',
        path: layer.path,
      }
    : {
        ...originOf(layer.kind === 'flag' ? layer.from : layer.values),
        id: `helm:${index}`,
        kind: layer.kind,
        title: layer.title,
        detail: layer.detail,
      };

/** The layers as they are asked for, for a release whose values cannot be read. */
export const describeLayers = (layers: readonly ValuesLayer[], read: (path: string) => unknown): HelmLayer[] =>
  layers.map((layer, index) => {
    const summary = summaryOf(layer, index);
    return layer.kind === 'file' && !read(layer.path) ? { ...summary, isMissing: true } : summary;
  });

/** Reads the user's layers, and lays each over those before it. */
export function usersValues(
  asked: readonly ValuesLayer[],
  context: LayerContext,
): { layers: Layer[]; values: MapNode } {
  const layers: Layer[] = [];
  let values = mapNode([]);
  for (const [index, layer] of asked.entries()) {
    const summary = summaryOf(layer, index);
    const writer = { id: summary.id, title: summary.title, detail: summary.detail, rank: usersRank(index) };
    if (layer.kind === 'flag') {
      values = assigned(values, layer, writer, context);
      const own = assigned(mapNode([]), layer, writer, { ...context, lacks: () => undefined });
      layers.push({ summary, writer, values: own, prefix: [], assignments: layer });
      continue;
    }
    const own =
      layer.kind === 'file'
        ? fileLayer(summary, writer.rank, context.read(layer.path), context)
        : { summary, writer, values: writtenBy(layer.values, writer), prefix: [] };
    layers.push(own);
    values = mergeValues(values, own.values);
  }
  return { layers, values };
}
