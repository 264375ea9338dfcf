#!/usr/bin/env node
// Resolves each hostile input in a process of its own, under a cap on memory and time.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { HOSTILE } from './hostile.mjs';

const [HEAP_MEGABYTES, SECONDS] = [1024, 30];
const [, , chosen] = process.argv;

if (chosen) {
  const { resolve } = await import('../lib/index.js');
  const files = HOSTILE[chosen].files();
  const start = performance.now();
  const rules = new Set(resolve({ files }).findings.map(({ rule }) => rule));
  console.log(
    `${(performance.now() - start).toFixed(0)} ms | ${(process.resourceUsage().maxRSS / 1024).toFixed(0)} MB | ${[...rules].join(', ')}`,
  );
  process.exitCode = rules.has('internal-error') ? 1 : 0;
} else {
  console.log('| Input | Time | Peak memory | Findings |\n|---|--:|--:|---|');
  for (const name of Object.keys(HOSTILE)) {
    const command = [`--max-old-space-size=${HEAP_MEGABYTES}`, fileURLToPath(import.meta.url), name];
    const { stdout, status } = spawnSync(process.execPath, command, { encoding: 'utf8', timeout: SECONDS * 1000 });
    console.log(`| ${name} | ${stdout.trim() || `past ${SECONDS} s or ${HEAP_MEGABYTES} MB | |`} |`);
    if (status !== 0) process.exitCode = 1;
  }
}
