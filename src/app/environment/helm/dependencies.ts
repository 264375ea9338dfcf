import type { MissingChart } from '../../../engine/model/helm-summary.ts';
import { isWithin, joinPath } from '../../../engine/model/paths.ts';
import type { Files } from '../../../engine/scenario.ts';
import { chartsAmong, nameOf } from './chart-files.ts';

/** A chart's folder, and where `helm dependency build` would put that chart. */
export interface Placement {
  readonly from: string;
  readonly to: string;
}

/** The lacking dependencies that stand elsewhere among the files, as in a repository of charts. */
export function openDependencies(files: Files, missing: readonly MissingChart[]): Placement[] {
  const charts = chartsAmong(Object.keys(files));
  return missing.flatMap(({ name, parent }) => {
    const from = charts.find((chart) => nameOf(files, chart) === name);
    if (from === undefined || parent === undefined || isWithin(joinPath('', parent), from)) return [];
    return { from, to: joinPath(parent, `charts/${name}`) };
  });
}

/** The files, with a copy of each dependency in its place. A file that is there already stays. */
export function withDependencies(files: Files, placements: readonly Placement[]): Files {
  const copies = placements.flatMap(({ from, to }) =>
    Object.entries(files)
      .filter(([path]) => isWithin(path, from))
      .map(([path, text]) => [to + path.slice(from.length), text] as const),
  );
  return { ...files, ...Object.fromEntries(copies.filter(([path]) => !Object.hasOwn(files, path))) };
}
