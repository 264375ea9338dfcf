import { basename, dirname, join, resolve } from 'node:path';
import { listed } from '../../engine/model/prose.ts';
import { isArchiveName } from '../../intake/archive-names.ts';
import { isChartFile } from '../../intake/choose.ts';
import { type Flags, UsageError } from '../usage.ts';
import { readArchive } from './archives.ts';
import { type Disk, statOf } from './disk.ts';
import { isChart, readFolder, readWholeFolder } from './folders.ts';
import { flagForChart, releaseNameOf } from './helm-args.ts';
import { MARKERS, markersIn } from './markers.ts';
import { isInside } from './paths.ts';
import { STDIN, shortPath, type Texts } from './reader.ts';
import { kindOf, type Streams } from './streams.ts';

/** What the paths of a command have turned out to be, as absolute folders. */
export interface Named {
  kustomizations: string[];
  charts: string[];
  /** Those that were searched for builds. */
  readonly folders: string[];
}

export interface PathOptions {
  /** A path that is absent, or holds nothing, is no error. */
  readonly mayBeEmpty?: boolean;
  /** A folder is searched for builds even where it is one itself. */
  readonly isEveryBuild?: boolean;
}

const RELEASE_NAME = /^[a-z\d](?:[-a-z\d]*[a-z\d])?$/;

/** Takes `shop ./chart` as helm does. A first word that is a path of its own stays one. */
export function withReleaseName(
  { paths, flags }: { paths: readonly string[]; flags: Flags },
  disk: Disk,
  isRemote: (path: string) => boolean,
): { paths: readonly string[]; flags: Flags } {
  const [name = '', chart, ...rest] = paths;
  if (chart === undefined || releaseNameOf(flags) !== undefined || !RELEASE_NAME.test(name)) return { paths, flags };
  const isName = !statOf(disk, resolve(name)) || resolve(name) === resolve(chart);
  if (!isName || !(isChart(disk, resolve(chart)) || isArchiveName(chart) || isRemote(chart))) return { paths, flags };
  return { paths: [chart, ...rest], flags: { ...flags, 'release-name': name } };
}

export function readKustomization(folder: string, texts: Texts): void {
  for (const marker of markersIn(texts.disk, folder)) texts.read(marker, 'kustomize');
}

/** Reads what each path holds by itself. What its builds name is read later. */
export async function readPaths(
  { paths, flags }: { paths: readonly string[]; flags: Flags },
  texts: Texts,
  streams: Streams,
  { mayBeEmpty, isEveryBuild }: PathOptions,
): Promise<Named> {
  const { disk } = texts;
  const named: Named = { kustomizations: [], charts: [], folders: [] };
  const wantsChart = flagForChart(flags) !== undefined;
  for (const given of paths) {
    const path = resolve(given);
    if (mayBeEmpty && given !== STDIN && !statOf(disk, path)) continue;
    const kind = kindOf(disk, given);
    const folder = kind === 'folder' ? path : MARKERS.includes(basename(path)) ? dirname(path) : undefined;
    const markers = folder === undefined || (isEveryBuild && !wantsChart) ? [] : markersIn(disk, folder);
    if (kind === 'stream') await streams.read(given);
    else if (folder === undefined) {
      if (isArchiveName(path)) named.charts.push(await readArchive(path, texts));
      else texts.read(path);
    } else if (markers.some(isChartFile) && (wantsChart || markers.length === 1 || isChartFile(given))) {
      await readWholeFolder(folder, texts);
      named.charts.push(folder);
    } else if (markers.length > 0) {
      readKustomization(folder, texts);
      named.kustomizations.push(folder);
    } else {
      readFolder(folder, texts);
      named.folders.push(folder);
      if (!mayBeEmpty && ![...texts.byPath.keys()].some((file) => isInside(folder, file)))
        throw new UsageError(`${given} holds no manifest, kustomization or chart.`);
    }
  }
  return named;
}

/** The chart that a flag such as `-f` is for, where no path is one: the only one in the folders. */
export function onlyChart(flag: string, texts: Texts): string | undefined {
  const all = [...texts.byPath.keys()].filter((path) => basename(path) === 'Chart.yaml').map(dirname);
  const charts = all.filter((chart) => !all.some((outer) => isInside(join(outer, 'charts'), chart)));
  if (charts.length > 1)
    throw new UsageError(`${flag} is for one chart. Name one of ${listed(charts.map(shortPath), 8)}.`);
  return charts[0];
}
