import { basename, dirname, relative, sep } from 'node:path';
import type { DiffCaveat } from '../../engine/query/diff/index.ts';
import { defaultEngine } from '../../engine/resolve.ts';
import type { Scenario } from '../../engine/scenario.ts';
import { type Disk, statOf } from '../input/disk.ts';
import { filesIn, isChart } from '../input/folders.ts';

const VALUES_FILE = /(?:^|[/._-])values(?:[._-][^/]*|\/[^/]+)?\.ya?ml$/;

/**
 * A chart by itself is rendered with its defaults, so an edit of `values-prod.yaml` would pass for no change. This
 * names the edited values files in `folders` that none of the later revision's scenarios uses.
 */
export function unusedValuesCaveats(
  [before, after]: readonly [Disk, Disk],
  top: string,
  folders: readonly string[],
  scenarios: readonly Scenario[],
): DiffCaveat[] {
  if (!scenarios.some(({ files }) => Object.keys(files).some((file) => basename(file) === 'Chart.yaml'))) return [];
  const nameOf = (path: string): string => relative(top, path).replaceAll(sep, '/');
  const isDefaults = (path: string): boolean => basename(path) === 'values.yaml' && isChart(after, dirname(path));
  const found = folders
    .filter((folder) => statOf(after, folder)?.kind === 'folder')
    .flatMap((folder) => [...filesIn(after, folder, (path) => VALUES_FILE.test(nameOf(path)) && !isDefaults(path))]);
  before.prefetch?.(found);
  const edited = found.filter((path) => !statOf(before, path) || !before.read(path).equals(after.read(path)));
  if (edited.length === 0) return [];
  const used = new Set(scenarios.flatMap((each) => defaultEngine.listInputs(each).map(({ path }) => path)));
  return [...new Set(edited.map(nameOf))]
    .filter((file) => !used.has(file))
    .map((file) => ({
      file,
      line: 1,
      side: 'after',
      isNear: true,
      message: `No chart is rendered with these values, so what their edit does is not known. Add -f ${file} -- CHART, or name the build in the config file.`,
    }));
}
