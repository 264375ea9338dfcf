// Measures the built app in Chromium: script before the first table, keystroke to table, and stalls on a large input.
// Usage: node bench/browser.mjs [MANIFESTS]    The default is a cluster of 1,000 apps. Exits 1 where a target is missed.

import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { deflateRawSync, gzipSync } from 'node:zlib';
import { chromium } from '@playwright/test';
import { build } from 'vite';
import { findChromium } from '../test/browser/support/chromium.mjs';
import { serve } from '../test/browser/support/serve.mjs';
import { cluster } from './generate.mjs';

const FRAME_MS = 1000 / 60;
const TARGETS = { kilobytes: 180, frames: 3, stallMs: 100 };
const TYPED = 'abcdefghijklmnopqrstuvwxyz0123456789';

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

function report(name, figure, unit, target = Number.POSITIVE_INFINITY) {
  const verdict = Number.isFinite(target) ? `target ${target}${figure > target ? ', MISSED' : ''}` : '';
  console.log(`${name.padEnd(62)}${figure.toFixed(1).padStart(8)} ${unit.padEnd(7)}${verdict}`);
  if (figure > target) process.exitCode = 1;
}

/** Runs in the page. Notes when the first table is there, and every task of 50 ms or more. */
function observe() {
  window.stalls = [];
  new PerformanceObserver((list) => window.stalls.push(...list.getEntries().map(({ duration }) => duration))).observe({
    type: 'longtask',
  });
  new MutationObserver((_, observer) => {
    if (!document.querySelector('table')) return;
    window.firstTableAt = Date.now();
    observer.disconnect();
  }).observe(document, { childList: true, subtree: true });
}

async function visit(browser, address) {
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    serviceWorkers: 'block',
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  const page = await context.newPage();
  page.setDefaultTimeout(120_000);
  await page.addInitScript(observe);
  await page.goto(address);
  return page;
}

/** Jumps to the first winner that is written in `env`, and leaves the cursor after its value. */
async function placeCursor(page) {
  await page.locator('.monaco-editor .view-line').first().waitFor();
  await page
    .getByRole('button', { name: /^wins .* env$/ })
    .first()
    .click();
  await page.keyboard.press('End');
  await page.waitForTimeout(1000);
}

/** For each key, the milliseconds from its event to the frame that draws it in the table. */
async function typeAndTime(page) {
  const times = [];
  for (let length = 1; length <= TYPED.length; length += 1) {
    await page.evaluate(
      (expected) => {
        const table = document.querySelector('table');
        window.drawn = new Promise((resolve) => {
          let pressed;
          addEventListener(
            'keydown',
            ({ timeStamp }) => {
              pressed = timeStamp;
            },
            { once: true, capture: true },
          );
          const before = table.textContent;
          new MutationObserver((_, observer) => {
            if (table.textContent === before || !table.textContent.includes(expected)) return;
            observer.disconnect();
            requestAnimationFrame(() => resolve(performance.now() - pressed));
          }).observe(table, { childList: true, characterData: true, subtree: true });
        });
      },
      TYPED.slice(0, length),
    );
    await page.keyboard.press(TYPED[length - 1]);
    times.push(await page.evaluate(() => window.drawn));
    await page.waitForTimeout(80);
  }
  return times;
}

async function measureScripts(page, site, requests, what, target) {
  await page.getByRole('table').waitFor();
  const firstTableAt = await page.evaluate(() => window.firstTableAt);
  const scripts = new Set(
    requests.filter(({ path, at }) => path.endsWith('.js') && at <= firstTableAt).map(({ path }) => path),
  );
  const bytes = [...scripts].reduce((sum, path) => sum + gzipSync(readFileSync(join(site, path))).length, 0);
  report(`Gzipped JavaScript before the first table, ${what}`, bytes / 1000, 'kB', target);
}

async function measureLesson(page) {
  await page.getByRole('region', { name: 'Question' }).getByRole('button', { name: 'debug' }).click();
  await placeCursor(page);
  report(
    'Keystroke to table on a lesson, median',
    median(await typeAndTime(page)) / FRAME_MS,
    'frames',
    TARGETS.frames,
  );
}

async function measureLarge(page, text) {
  const stalls = [];
  async function phase(name, act) {
    await page.evaluate(() => window.stalls.splice(0));
    const result = await act();
    await page.waitForTimeout(1500);
    stalls.push([name, await page.evaluate(() => Math.max(0, ...window.stalls))]);
    return result;
  }
  await page.locator('.monaco-editor .view-line').first().waitFor();
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.waitForTimeout(1000);

  const firstMs = await phase('paste', async () => {
    const began = performance.now();
    await page.keyboard.press('ControlOrMeta+V');
    await page.getByText(/^[\d,]+ containers$/).waitFor();
    return performance.now() - began;
  });
  await phase('choose the last workload', async () => {
    await page.locator('[aria-label=Inspector] [aria-haspopup=dialog]').first().click();
    await page.getByLabel('Search containers').pressSequentially('-999/', { delay: 60 });
    await page.keyboard.press('Enter');
  });
  await phase('jump to its source', () => placeCursor(page));
  const typing = await phase('type', () => typeAndTime(page));
  await phase('filter and scroll', async () => {
    await page.getByLabel('Filter, or ask for a name').pressSequentially('_PORT', { delay: 60 });
    await page.locator('.sheet').hover({ position: { x: 100, y: 100 } });
    for (let turn = 0; turn < 20; turn += 1) await page.mouse.wheel(0, 500).then(() => page.waitForTimeout(50));
  });
  await phase('paste it again, over all of itself', async () => {
    await page.locator('.monaco-editor').click();
    await page.keyboard.press('ControlOrMeta+A');
    await page.keyboard.press('ControlOrMeta+V');
  });

  report(`Paste to table on the large input (${(text.length / 1e6).toFixed(1)} MB)`, firstMs, 'ms');
  report('Keystroke to table on the large input, median', median(typing), 'ms');
  report(
    'Longest stall on the large input (0: under 50)',
    Math.max(...stalls.map(([, ms]) => ms)),
    'ms',
    TARGETS.stallMs,
  );
  for (const [name, ms] of stalls) report(`  ${name}`, ms, 'ms');
}

const large = process.argv[2] ? readFileSync(process.argv[2], 'utf8') : cluster(1000);
const site = mkdtempSync(join(tmpdir(), 'whyenv-site-'));
await build({ root: join(import.meta.dirname, '..'), logLevel: 'error', build: { outDir: site, emptyOutDir: true } });
const server = serve(site, 'http://127.0.0.1:0/');
const requests = [];
server.on('request', ({ url }) => requests.push({ path: url, at: Date.now() }));
await once(server, 'listening');
const address = `http://127.0.0.1:${server.address().port}/`;
const link = `#v1=${deflateRawSync(JSON.stringify({ files: { 'app.yaml': cluster(1) } })).toString('base64url')}`;
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  console.log(`Chromium ${browser.version()}, ${cpus().length} × ${cpus()[0].model}`);
  for (const [fragment, measure] of [
    ['', (page) => measureScripts(page, site, requests, 'on a first visit', TARGETS.kilobytes)],
    [link, (page) => measureScripts(page, site, requests, 'from a link')],
    ['#lesson=env-and-envfrom', measureLesson],
    ['', (page) => measureLarge(page, large)],
  ]) {
    requests.length = 0;
    const page = await visit(browser, address + fragment);
    await measure(page);
    await page.context().close();
  }
} finally {
  await browser.close();
  server.close();
  rmSync(site, { recursive: true });
}
