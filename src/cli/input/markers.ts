import { join } from 'node:path';
import { BUILDERS } from '../../engine/builders/index.ts';
import { type Disk, statOf } from './disk.ts';

export const MARKERS = BUILDERS.flatMap(({ markers = [] }) => markers);

/** The files that make a folder a build, such as its kustomization. */
export const markersIn = (disk: Disk, folder: string): string[] =>
  MARKERS.map((name) => join(folder, name)).filter((path) => statOf(disk, path)?.kind === 'file');
