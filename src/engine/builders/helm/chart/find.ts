import { headOriginOf } from '../../../model/origin.ts';
import { baseName, folderOf, joinPath } from '../../../model/paths.ts';
import type { BuildContext } from '../../builder.ts';
import type { ChartInfo } from '../../chart-renderer.ts';
import { sourceAt } from '../sources.ts';
import { isInRange } from './dependencies.ts';
import { chartFolders } from './load.ts';
import { readMetadata } from './metadata.ts';

function subchartNames(folder: string, context: BuildContext): string[] {
  const charts = joinPath(folder, 'charts');
  return context.files.below(charts).flatMap((path) => {
    const source = path.endsWith('/Chart.yaml') && folderOf(folderOf(path)) === charts && sourceAt(context, path);
    return source ? readMetadata(source).name : [];
  });
}

export const chartsAmong = (context: BuildContext): ChartInfo[] =>
  chartFolders(context).flatMap((folder) => {
    const source = sourceAt(context, joinPath(folder, 'Chart.yaml'));
    if (!source) return [];
    const requirements = sourceAt(context, joinPath(folder, 'requirements.yaml'));
    const { name, version, isLibrary, dependencies } = readMetadata(source, requirements);
    const present = dependencies.length > 0 ? subchartNames(folder, context) : [];
    const absent = dependencies
      .filter((each) => !present.includes(each.name))
      .map(({ name, alias, version, repository, node }) => ({
        name,
        alias,
        version,
        repository,
        at: headOriginOf(node),
      }));
    return [{ folder, name, version, isLibrary, absent }];
  });

const ARCHIVE = /\.(?:tgz|tar\.gz)$/;

/** What a reference such as `bitnami/redis`, `oci://host/redis:1.2.0` or `redis-1.2.0.tgz` says of its chart. */
export function namedBy(reference: string): { name: string; version?: string } {
  const last = baseName(reference.replace(/\/+$|\?.*/, ''))
    .replace(ARCHIVE, '')
    .replace(/@.*/, '');
  const [, name = last, version] = /^(.+?)[-:](v?\d+\.\d+\.\d+.*)$/.exec(last) ?? [];
  return { name, version };
}

/** The folder that a reference means: the one at its path, or else a chart of its name, by preference in that version. */
export function findChart(reference: string, wanted: string | undefined, context: BuildContext): string | undefined {
  const path = joinPath('', reference.replace(ARCHIVE, ''));
  if (context.files.files.has(joinPath(path, 'Chart.yaml'))) return path;
  const { name, version = wanted } = namedBy(reference);
  const all = chartsAmong(context);
  // `.` is the chart that the command was run in.
  const named = all.filter(
    (each) => each.name === name || baseName(each.folder) === name || (path === '' && all.length === 1),
  );
  return (named.find((each) => version && isInRange(version, each.version)) ?? named.at(-1))?.folder;
}
