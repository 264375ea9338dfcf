import { parseHelmArgs } from '../../../engine/builders/helm/args/parse-args.ts';
import { baseName, folderOf, joinPath } from '../../../engine/model/paths.ts';
import type { Files } from '../../../engine/scenario.ts';
import { unpackedFolder } from '../../../intake/archive-names.ts';
import { isChartFile } from '../../../intake/choose.ts';
import { textOf } from '../../state/files.ts';
import { chartsAmong, nameOf } from './chart-files.ts';
import { type Args, withChart, withText } from './edit-args.ts';

/** The one candidate that shares the longest ending with a path that was written for another working folder. */
function byEnding(written: string, candidates: readonly string[]): string | undefined {
  const steps = joinPath('', written.replaceAll('\\', '/')).split('/');
  for (let from = 0; from < steps.length; from += 1) {
    const ending = `/${steps.slice(from).join('/')}`;
    const [only, another] = candidates.filter((path) => `/${path}`.endsWith(ending));
    if (only !== undefined) return another === undefined ? only : undefined;
  }
  return undefined;
}

/** Points the paths of a command at the files, where they are there under other paths. */
export function fitted(args: Args, files: Files, spare: Files): Args {
  const charts = chartsAmong(Object.keys(files));
  const written = parseHelmArgs(args).chart?.text;
  let fitting = args;
  if (written !== undefined && textOf(files, joinPath(joinPath('', written), 'Chart.yaml')) === undefined) {
    const named = charts.filter((each) => nameOf(files, each) === baseName(joinPath('', written)) || written === '.');
    const chart = byEnding(unpackedFolder(written), charts) ?? (named.length === 1 ? named[0] : undefined);
    if (chart !== undefined) fitting = withChart(args, chart);
  }
  const all = [...Object.keys(files), ...Object.keys(spare)];
  // A chart's defaults are not the reader's file of the same name.
  const defaults = new Set(all.filter(isChartFile).map((path) => joinPath(folderOf(path), 'values.yaml')));
  const candidates = all.filter((path) => !defaults.has(path));
  const { valuesFiles, sets } = parseHelmArgs(fitting);
  const setFiles = sets.flatMap(({ name, text, index, offset }) => {
    const start = text.indexOf('=') + 1;
    return name === '--set-file' ? [{ text: text.slice(start), index, offset: offset + start }] : [];
  });
  for (const file of [...valuesFiles, ...setFiles].reverse()) {
    const path = all.includes(joinPath('', file.text)) ? undefined : byEnding(file.text, candidates);
    if (path !== undefined) fitting = withText(fitting, file, path);
  }
  return fitting;
}
