#!/usr/bin/env node
// Takes each hostile input in a process of its own, under a cap on memory and time. Usage: limits.mjs [PART OF A NAME]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { packTar } from 'modern-tar';
import { times, writeFiles } from './generate.mjs';
import { HOSTILE } from './hostile.mjs';

const [HEAP_MEGABYTES, SECONDS] = [1024, 30];
const [, , chosen = '', isChild] = process.argv;

const CHART = ['c/Chart.yaml', Buffer.from('name: c')];
const archive = async (...files) =>
  gzipSync(await packTar([CHART, ...files].map(([name, body]) => ({ header: { name, size: body.length }, body }))));

const ARCHIVES = {
  'an archive that unpacks to 4 GB': () => Buffer.concat(Array(256).fill(gzipSync(Buffer.alloc(2 ** 24)))),
  'an archive of 30,000 files': () => archive(...times(30_000, (index) => [`c/${index}`, Buffer.alloc(0)])),
  'an archive with a path outside itself': () => archive(['c/../../a', Buffer.alloc(0)]),
  '100 archives inside one another': async () => {
    let bytes = await archive();
    for (let depth = 0; depth < 100; depth += 1) bytes = await archive(['c/charts/c.tgz', bytes]);
    return bytes;
  },
};

/** Makes the input, and gives the work to time, which tells its outcome. */
async function prepare(name) {
  if (name in ARCHIVES) {
    const folder = writeFiles(mkdtempSync(join(tmpdir(), 'whyenv-limits-')), { 'c.tgz': await ARCHIVES[name]() });
    return async () => {
      process.argv.splice(2, 2, 'check', join(folder, 'c.tgz'));
      await import('../lib/cli/main.js');
      rmSync(folder, { recursive: true });
      return process.exitCode === 2 ? 'refused' : 'unpacked';
    };
  }
  const { resolve } = await import('../lib/index.js');
  const scenario = { files: HOSTILE[name].files(), settings: HOSTILE[name].settings };
  return () => [...new Set(resolve(scenario).findings.map(({ rule }) => rule))].join(', ');
}

if (isChild) {
  const work = await prepare(chosen);
  const start = performance.now();
  const outcome = await work();
  const megabytes = process.resourceUsage().maxRSS / 1024;
  console.log(`${(performance.now() - start).toFixed(0)} ms | ${megabytes.toFixed(0)} MB | ${outcome}`);
  process.exitCode = outcome.includes('internal-error') ? 1 : 0;
} else {
  console.log('| Input | Time | Peak memory | Outcome |\n|---|--:|--:|---|');
  for (const name of Object.keys({ ...HOSTILE, ...ARCHIVES }).filter((each) => each.includes(chosen))) {
    const command = [`--max-old-space-size=${HEAP_MEGABYTES}`, fileURLToPath(import.meta.url), name, 'child'];
    const { stdout, status } = spawnSync(process.execPath, command, { encoding: 'utf8', timeout: SECONDS * 1000 });
    console.log(`| ${name} | ${stdout.trim() || `past ${SECONDS} s or ${HEAP_MEGABYTES} MB | |`} |`);
    if (status !== 0) process.exitCode = 1;
  }
}
