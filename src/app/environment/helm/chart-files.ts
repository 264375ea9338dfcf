import { baseName, folderOf, joinPath } from '../../../engine/model/paths.ts';
import type { Files } from '../../../engine/scenario.ts';
import { isChartFile, matters } from '../../../intake/choose.ts';
import { textOf } from '../../state/files.ts';
import { MARKERS } from '../../worker/detections.ts';

/** The folders of the charts among these paths, less their subcharts. */
export function chartsAmong(paths: readonly string[]): string[] {
  const all = new Set(paths.filter(isChartFile).map(folderOf));
  return [...all].filter((folder) => baseName(folderOf(folder)) !== 'charts' || !all.has(folderOf(folderOf(folder))));
}

export const nameOf = (files: Files, chart: string): string | undefined =>
  /^name:\s*["']?([\w.-]+)/m.exec(textOf(files, joinPath(chart, 'Chart.yaml')) ?? '')?.[1];

export const mayBeValues = (path: string, text: string): boolean =>
  /\.(?:ya?ml|json)$/i.test(path) && !isChartFile(path) && /\S/.test(text) && !isManifest(path, text);

/** Values may hold whole objects, but not at their top level. */
const isManifest = (path: string, text: string): boolean =>
  matters(path, text, MARKERS) &&
  (/^\uFEFF?(?:\{\s*)?["']?(?:apiVersion|kind)["']?\s*:/m.test(text) || !/\.ya?ml$/.test(path));
