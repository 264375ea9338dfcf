import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { APP, useShell } from './shell.ts';

const { folder, run, start } = useShell();

async function addressOf(child) {
  const [line] = await once(child.stdout, 'data');
  return new URL(String(line).trim());
}

test('whyenv alone serves the app on loopback, and a second one takes the next free port', async () => {
  const first = await addressOf(start(''));
  const second = await addressOf(start('serve'));
  expect([first.hostname, second.hostname]).toEqual(['127.0.0.1', '127.0.0.1']);
  expect(second.port).not.toBe(first.port);
  expect(await (await fetch(second)).text()).toBe('<title>whyenv</title>');
  expect(run(`--port ${first.port}`)).toMatchObject({
    code: 2,
    err: expect.stringContaining(`Port ${first.port} is in use`),
  });
});

test('open serves its input behind a token, and nothing else beside the app', async () => {
  const child = start('open - --no-open --vcluster 0.15.0 -c app');
  child.stdin.end(APP);
  const address = await addressOf(child);
  const path = `/open/${/^#open=([\w-]{32,})$/.exec(address.hash)[1]}`;
  const response = await fetch(new URL(path, address));
  expect(response.headers.get('cache-control')).toBe('no-store');
  expect(await response.json()).toEqual({
    files: { 'stdin.yaml': APP },
    settings: { vcluster: '0.15.0' },
    view: { file: 'stdin.yaml', container: 'default/Pod/api/app' },
  });

  const statusOf = async (options) => (await once(get(address.origin, options), 'response'))[0].resume().statusCode;
  expect(await statusOf({ path: '/open/other' })).toBe(404);
  expect(await statusOf({ path: '/../package.json' })).toBe(404);
  expect(await statusOf({ path, headers: { host: 'other.example' } })).toBe(403);
});

test.runIf(process.platform === 'linux')('open gives the browser its address', async () => {
  const cwd = folder({ 'app.yaml': APP, browser: '#!/bin/sh\necho "$1" > "$0.new" && mv "$0.new" "$0.address"\n' });
  chmodSync(join(cwd, 'browser'), 0o755);
  const address = await addressOf(start('open app.yaml', { cwd, env: { BROWSER: join(cwd, 'browser') } }));
  await vi.waitUntil(() => existsSync(join(cwd, 'browser.address')), 30_000);
  expect(readFileSync(join(cwd, 'browser.address'), 'utf8').trim()).toBe(address.href);
});
