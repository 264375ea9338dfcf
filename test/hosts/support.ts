import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base, expect, mergeTests } from '@playwright/test';
import { test as inChromium } from '../browser/support/app.ts';
import { serve } from '../browser/support/serve.mjs';

export const withFolder = base.extend({
  /** An empty folder outside the project, whose packages must not be found from it. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  folder: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), 'whyenv-host-'));
    await use(folder);
    rmSync(folder, { recursive: true, force: true });
  },
});

export const test = mergeTests(inChromium, withFolder);

export function run(cwd, command, ...args) {
  const { status, error, stdout, stderr } = spawnSync(command, args, {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, NO_UPDATE_NOTIFIER: '1' },
    timeout: 600_000,
    killSignal: 'SIGKILL',
  });
  expect(status, `${command} ${args.join(' ')}\n${error ?? stdout + stderr}`).toBe(0);
}

/** Serves a folder on a port of its own, and so from another origin than the app's. */
export async function host(folder, port = 0) {
  const server = serve(folder, `http://127.0.0.1:${port}/`).unref();
  await once(server, 'listening');
  return {
    port: server.address().port,
    address: `http://localhost:${server.address().port}/`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
