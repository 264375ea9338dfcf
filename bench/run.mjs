#!/usr/bin/env node
// Measures the built command and library against its targets, each as a ratio within this run. See docs/performance.md.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { reportCommands } from './commands.mjs';
import { reportEngine } from './engine.mjs';
import { cluster, writeFiles } from './generate.mjs';
import { reportFleet } from './gitops.mjs';
import { reportCharts } from './helm.mjs';

const { values } = parseArgs({
  options: {
    rounds: { type: 'string', default: '5' },
    large: { type: 'string' },
    checkout: { type: 'string', multiple: true, default: [] },
    helm: { type: 'string', default: 'helm' },
    only: { type: 'string', multiple: true },
  },
});
const folder = mkdtempSync(join(tmpdir(), 'whyenv-bench-'));
const timeout = 600_000;
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

function node(args, stdout) {
  const options = { encoding: 'utf8', timeout, stdio: ['ignore', stdout, 'pipe', 'pipe'] };
  const { output, status } = spawnSync(process.execPath, args.map(String), options);
  if (status !== 0) throw new Error(`${args.join(' ')} ends with ${status}: ${output[2]}`);
  return output;
}

const measure = (...args) => JSON.parse(node([pathOf('measure.mjs'), ...args], 'pipe')[1]);

const TELL_MEMORY =
  'data:text/javascript,import{writeSync}from"node:fs";process.on("exit",()=>writeSync(3,String(process.resourceUsage().maxRSS)))';

/** whyenv as a whole process, with its output thrown away. */
function command(...args) {
  const start = performance.now();
  const output = node(['--import', TELL_MEMORY, pathOf('../lib/cli/main.js'), ...args], 'ignore');
  return { ms: performance.now() - start, megabytes: output[3] / 1024 };
}

/** The wall time of another program, or nothing where it is not on PATH. */
function wallTime(program, ...args) {
  const start = performance.now();
  const { status } = spawnSync(program, args, { stdio: 'ignore', timeout });
  return status === 0 ? performance.now() - start : undefined;
}

function printRow(what, rounds) {
  const [{ unit, target }] = rounds;
  const [ours, base] = ['ours', 'base'].map((side) => median(rounds.map((round) => round[side])));
  if (rounds.some((round) => round.base === undefined))
    return console.log(`| ${what} | ${ours.toFixed(0)} ${unit} | not on PATH, or failed | | |`);
  const ratio = ours / base;
  const verdict = target ? `${target}${ratio > target ? ', missed' : ''}` : '';
  console.log(
    `| ${what} | ${ours.toFixed(0)} ${unit} | ${base.toFixed(0)} ${unit} | ${ratio.toFixed(ratio < 0.1 ? 3 : 2)} | ${verdict} |`,
  );
}

/** Each round runs the whole part, so that whyenv and its base take turns and a slow minute weighs on both. */
function runPart(part, bench) {
  const rows = new Map();
  const report = (what, ours, base, unit, target) =>
    rows.set(what, [...(rows.get(what) ?? []), { ours, base, unit, target }]);
  for (let round = 0; round < Number(values.rounds); round += 1) part({ ...bench, report });
  for (const [what, rounds] of rows) printRow(what, rounds);
}

const PARTS = { commands: reportCommands, engine: reportEngine, charts: reportCharts, gitops: reportFleet };

try {
  const large = values.large ?? join(writeFiles(folder, { 'large.yaml': cluster(1000) }), 'large.yaml');
  const bench = { checkouts: values.checkout, helm: values.helm, large, folder, measure, command, wallTime };
  console.log(
    `Node ${process.version}, ${cpus().length} × ${cpus()[0].model}, medians of ${values.rounds} fresh processes\n`,
  );
  console.log('| Measure | whyenv | Base | Ratio | Target |\n|---|--:|--:|--:|---|');
  for (const name of values.only ?? Object.keys(PARTS)) runPart(PARTS[name], bench);
} finally {
  rmSync(folder, { recursive: true });
}
