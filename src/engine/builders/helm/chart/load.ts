import { LIMITS } from '../../../limits.ts';
import { inputLimit } from '../../../model/finding.ts';
import { type Origin, originIn, type SourceText } from '../../../model/origin.ts';
import { baseName, folderOf, joinPath, relativePath } from '../../../model/paths.ts';
import type { BuildContext } from '../../builder.ts';
import type { Subchart } from '../../chart-renderer.ts';
import { HelmFailure } from '../failure.ts';
import { sourceAt } from '../sources.ts';
import { ignoredBy } from './ignore.ts';
import { checkedMetadata, invalidChart, type Metadata } from './metadata.ts';

/** A chart as it stands in the files. Its maps are by the path inside the chart. */
export interface Chart {
  readonly folder: string;
  readonly metadata: Metadata;
  readonly values?: SourceText;
  readonly schema?: SourceText;
  readonly templates: ReadonlyMap<string, SourceText>;
  /** What `.Files` holds. */
  readonly files: ReadonlyMap<string, SourceText>;
  /** All in its `charts` folder, whether `Chart.yaml` names them or not. */
  readonly subcharts: readonly Chart[];
}

export type ChartFiles = ReadonlyMap<string, SourceText>;

/** Helm keeps these out of `.Files`. */
const OWN_FILES = ['Chart.yaml', 'Chart.lock', 'values.yaml', 'values.schema.json', 'requirements.yaml'];

/** The folders that hold a `Chart.yaml` and are not inside another chart's `charts` or `templates`. */
export function chartFolders({ files }: BuildContext): string[] {
  const all = new Set([...files.files.keys()].filter((path) => baseName(path) === 'Chart.yaml').map(folderOf));
  const isInner = (folder: string): boolean =>
    folder !== '' &&
    ((/^(?:charts|templates)$/.test(baseName(folder)) && all.has(folderOf(folder))) || isInner(folderOf(folder)));
  return [...all].filter((folder) => !isInner(folder)).sort();
}

/** The files of a chart and of its subcharts, less those that `.helmignore` names. */
export function chartFiles(folder: string, context: BuildContext, subcharts: readonly Subchart[] = []): ChartFiles {
  const isIgnored = ignoredBy(sourceAt(context, joinPath(folder, '.helmignore')));
  const files = new Map<string, SourceText>();
  for (const path of context.files.below(folder)) {
    const name = relativePath(folder, path);
    const source = isIgnored(name) ? undefined : sourceAt(context, path);
    if (source) files.set(name, source);
  }
  for (const subchart of subcharts)
    for (const [name, source] of chartFiles(subchart.folder, context)) files.set(`${subchart.path}/${name}`, source);
  return files;
}

export const tooManyCharts = (at: Origin | undefined): HelmFailure =>
  new HelmFailure(inputLimit({ at, summary: `The release is past the limit of ${LIMITS.kustomizeNesting} charts.` }));

/** An upper bound on the charts that a release of this one has. */
export function countCharts({ metadata, subcharts }: Chart): number {
  const copiesOf = ({ metadata: { name } }: Chart): number =>
    metadata.dependencies.filter((each) => each.name === name).length;
  return subcharts.reduce((count, each) => count + Math.max(1, copiesOf(each)) * countCharts(each), 1);
}

/** Sorts a chart's files by their roles, and loads its subcharts. Fails where Helm does. */
export function loadChart(folder: string, all: ChartFiles, depth = 0): Chart {
  const description = all.get('Chart.yaml');
  const [first] = all.values();
  const at = first && originIn(first, 0, 0);
  if (!description) {
    const summary = `Helm takes ${folder || 'the top folder'} for a chart, but finds no Chart.yaml in it, or .helmignore hides it.`;
    throw new HelmFailure(invalidChart({ at, summary, realError: 'Chart.yaml file is missing' }));
  }
  if (depth > LIMITS.kustomizeNesting) throw tooManyCharts(at);
  const [templates, files] = [new Map<string, SourceText>(), new Map<string, SourceText>()];
  const inner = new Map<string, Map<string, SourceText>>();
  for (const [path, source] of all) {
    const [, subchart, rest] = /^charts\/([^/]+)\/(.+)/s.exec(path) ?? [];
    if (subchart && rest) inner.set(subchart, (inner.get(subchart) ?? new Map()).set(rest, source));
    else if (path.startsWith('templates/')) templates.set(path, source);
    else if (!OWN_FILES.includes(path) && !path.startsWith('charts/')) files.set(path, source);
  }
  return {
    folder,
    metadata: checkedMetadata(description, all.get('requirements.yaml')),
    values: all.get('values.yaml'),
    schema: all.get('values.schema.json'),
    templates,
    files,
    subcharts: [...inner]
      .filter(([name]) => !/^[_.]/.test(name))
      .map(([name, own]) => loadChart(joinPath(folder, `charts/${name}`), own, depth + 1)),
  };
}

/** A chart and all the charts inside it, outermost first. */
export const withSubcharts = <Tree extends { readonly subcharts: readonly Tree[] }>(chart: Tree): Tree[] => [
  chart,
  ...chart.subcharts.flatMap(withSubcharts),
];
