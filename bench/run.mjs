#!/usr/bin/env node
// Measures the built library against its targets, each as a ratio within this run. See docs/performance.md.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { cluster, overlays } from './generate.mjs';
import { reportFleet } from './gitops.mjs';
import { reportCharts } from './helm.mjs';

const { values } = parseArgs({
  options: {
    rounds: { type: 'string', default: '5' },
    large: { type: 'string' },
    trees: { type: 'string' },
    checkout: { type: 'string', multiple: true },
    helm: { type: 'string', default: 'helm' },
    'only-charts': { type: 'boolean' },
    'only-gitops': { type: 'boolean' },
  },
});
const folder = mkdtempSync(join(tmpdir(), 'whyenv-bench-'));
const timeout = 600_000;
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const repeated = (work) => Array.from({ length: Number(values.rounds) }, work);

function measure(...args) {
  const runs = repeated(() => {
    const script = fileURLToPath(new URL('measure.mjs', import.meta.url));
    const { stdout, stderr, status } = spawnSync(process.execPath, [script, ...args.map(String)], {
      encoding: 'utf8',
      timeout,
    });
    if (status !== 0) throw new Error(stderr);
    return JSON.parse(stdout);
  });
  return Object.fromEntries(Object.keys(runs[0]).map((key) => [key, median(runs.map((run) => run[key]))]));
}

/** The wall time of another program, or nothing where it is not on PATH. */
function wallTime(program, ...args) {
  const times = repeated(() => {
    const start = performance.now();
    const { status } = spawnSync(program, args, { stdio: 'ignore', timeout });
    return status === 0 ? performance.now() - start : undefined;
  });
  return times.includes(undefined) ? undefined : median(times);
}

function report(what, ours, base, unit, target) {
  if (base === undefined) return console.log(`| ${what} | ${ours.toFixed(0)} ${unit} | not on PATH, or failed | | |`);
  const ratio = ours / base;
  const verdict = target ? `${target}${ratio > target ? ', missed' : ''}` : '';
  console.log(
    `| ${what} | ${ours.toFixed(0)} ${unit} | ${base.toFixed(0)} ${unit} | ${ratio.toFixed(ratio < 0.1 ? 3 : 2)} | ${verdict} |`,
  );
}

function reportLarge() {
  const path = values.large ?? join(folder, 'large.yaml');
  if (!values.large) writeFileSync(path, cluster(1000));
  const [parse, ours] = [measure('parse', 'manifests', path), measure('edit', 'manifests', path)];
  report('First resolve, against the bare parse', ours.ms, parse.ms, 'ms', 1.5);
  report(
    'First resolve, against `kubectl set env`',
    ours.ms,
    wallTime('kubectl', 'set', 'env', '--local', '--list', '-f', path),
    'ms',
  );
  report('After the first edit, against the first resolve', ours.firstEdit, ours.ms, 'ms', 0.05);
  report('After an edit, median of nine', ours.edit, ours.ms, 'ms', 0.05);
  report('Peak memory, against the bare parse', ours.megabytes, parse.megabytes, 'MB', 2);
  report(
    'One `List`, against separate documents',
    measure('resolve', 'list', 1000).ms,
    measure('resolve', 'apps', 1000).ms,
    'ms',
    1.5,
  );
}

function reportScaling() {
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

/** A generated tree, or else the two largest scenarios of the JSON Lines file that `--trees` names. */
function trees() {
  if (!values.trees) return [{ name: '100 overlays', files: overlays(100) }];
  const lines = readFileSync(values.trees, 'utf8').split('\n').filter(Boolean);
  const sizeOf = ({ files }) => Object.values(files).join('').length;
  return lines
    .map((line) => JSON.parse(line))
    .sort((a, b) => sizeOf(b) - sizeOf(a))
    .slice(0, 2);
}

function reportTrees() {
  for (const { name, files, settings } of trees()) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name, path)), { recursive: true });
      writeFileSync(join(folder, name, path), text);
    }
    writeFileSync(join(folder, 'scenario.json'), JSON.stringify({ files, settings }));
    const real = wallTime('kustomize', 'build', join(folder, name, settings?.kustomizeRoot ?? '.'));
    report(
      `${name}, against \`kustomize build\``,
      measure('resolve', 'scenario', join(folder, 'scenario.json')).ms,
      real,
      'ms',
      1,
    );
  }
}

try {
  console.log(
    `Node ${process.version}, ${cpus().length} × ${cpus()[0].model}, medians of ${values.rounds} fresh processes\n`,
  );
  console.log('| Measure | whyenv | Base | Ratio | Target |\n|---|--:|--:|--:|---|');
  reportCharts({ checkouts: values.checkout ?? [], helm: values.helm, folder, measure, wallTime, report });
  if (!values['only-charts']) reportFleet({ helm: values.helm, folder, measure, wallTime, report });
  if (!values['only-charts'] && !values['only-gitops']) {
    reportLarge();
    reportTrees();
    reportScaling();
  }
} finally {
  rmSync(folder, { recursive: true });
}
