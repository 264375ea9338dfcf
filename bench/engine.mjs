// The library on manifests and kustomize trees. bench/run.mjs calls it.
import { join } from 'node:path';
import { overlays, writeFiles } from './generate.mjs';

function reportLarge({ large: path, measure, report }) {
  const [parse, ours] = [measure('parse', 'manifests', path), measure('edit', 'manifests', path)];
  report('First resolve, against the bare parse', ours.ms, parse.ms, 'ms', 1.5);
  report('After the first edit, against the first resolve', ours.firstEdit, ours.ms, 'ms', 0.05);
  report('After an edit, median of nine', ours.edit, ours.ms, 'ms', 0.05);
  report('After an edit that adds a line at the top', ours.addedLine, ours.ms, 'ms', 0.05);
  report('Peak memory, against the bare parse', ours.megabytes, parse.megabytes, 'MB', 2);
  report(
    'One `List`, against separate documents',
    measure('resolve', 'list', 1000).ms,
    measure('resolve', 'apps', 1000).ms,
    'ms',
    1.5,
  );
}

function reportScaling({ measure, report }) {
  for (const [input, size, what] of [
    ['apps', 1000, 'apps'],
    ['keys', 2000, 'keys in one ConfigMap'],
    ['services', 300, 'apps and Services in one namespace'],
    ['overlays', 100, 'overlays'],
  ]) {
    const [small, large] = [measure('resolve', input, size), measure('resolve', input, 10 * size)];
    const label = `${(10 * size).toLocaleString('en-US')} ${what}, against ${size.toLocaleString('en-US')}`;
    report(`${label}: time`, large.ms, small.ms, 'ms', 12);
    report(`${label}: memory`, large.megabytes, small.megabytes, 'MB', 12);
  }
}

function reportOverlays({ folder, measure, wallTime, report }) {
  const real = wallTime('kustomize', 'build', writeFiles(join(folder, 'tree'), overlays(100)));
  report('100 overlays, against `kustomize build`', measure('resolve', 'overlays', 100).ms, real, 'ms', 1);
}

function reportQueries({ measure, report }) {
  const compared = measure('compare', 'dump', 1000);
  report('`compare` on the dump, with no difference, against a resolve', compared.compare, compared.ms, 'ms', 2.5);
  report(
    '`exportTable` on the dump after the first, against its limit',
    measure('export', 'dump', 1000).next,
    50,
    'ms',
    1,
  );
}

export function reportEngine(bench) {
  for (const part of [reportLarge, reportOverlays, reportQueries, reportScaling]) part(bench);
}
