import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from '@playwright/test';
import { findChromium } from './test/browser/support/chromium.mjs';

const port = Number(process.env.WHYENV_TEST_PORT ?? 4317);
const output = process.env.WHYENV_TEST_OUTPUT ?? 'test-results';
const builtSite = process.env.WHYENV_TEST_SITE;
export const site = builtSite ?? join(output, 'site');
// Serving from a sub-path shows that the built site works from one.
const baseURL = `http://127.0.0.1:${port}/whyenv/`;

// Playwright's workers load this file again, and are to use the same browser.
process.env.CHROMIUM_PATH = findChromium();

const build = `npx vite build --logLevel error --emptyOutDir --outDir ${JSON.stringify(site)}`;
const serve = `node test/browser/support/serve.mjs ${JSON.stringify(site)} ${baseURL}`;

export default defineConfig({
  testDir: 'test/browser',
  outputDir: join(output, 'artifacts'),
  forbidOnly: Boolean(process.env.CI),
  fullyParallel: true,
  // One more than the cores, since a test spends part of its time waiting for the app's timers.
  workers: Math.min(availableParallelism() + 1, 6),
  reporter: 'list',
  globalTimeout: 15 * 60_000,
  // Generous, since they only ever lengthen a failure, and CI runs other checks on the same cores.
  timeout: 240_000,
  expect: { timeout: 45_000 },
  use: {
    baseURL,
    viewport: { width: 1440, height: 900 },
    permissions: ['clipboard-read', 'clipboard-write'],
    serviceWorkers: 'block',
    screenshot: 'only-on-failure',
    actionTimeout: 45_000,
    navigationTimeout: 60_000,
    launchOptions: { executablePath: process.env.CHROMIUM_PATH, timeout: 60_000 },
  },
  webServer: { command: builtSite ? serve : `${build} && ${serve}`, url: baseURL, timeout: 300_000 },
});
