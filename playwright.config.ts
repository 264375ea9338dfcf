import { join } from 'node:path';
import { defineConfig } from '@playwright/test';
import { findChromium } from './test/browser/support/chromium.mjs';

const port = Number(process.env.WHYENV_TEST_PORT ?? 4317);
const output = process.env.WHYENV_TEST_OUTPUT ?? 'test-results';
const site = JSON.stringify(join(output, 'site'));
// Serving from a sub-path shows that the built site works from one.
const baseURL = `http://127.0.0.1:${port}/whyenv/`;

export default defineConfig({
  testDir: 'test/browser',
  outputDir: join(output, 'artifacts'),
  forbidOnly: Boolean(process.env.CI),
  // A test that passes only at its second try is listed as flaky.
  retries: 1,
  reporter: 'list',
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    baseURL,
    viewport: { width: 1440, height: 900 },
    permissions: ['clipboard-read', 'clipboard-write'],
    serviceWorkers: 'block',
    screenshot: 'only-on-failure',
    actionTimeout: 30_000,
    launchOptions: { executablePath: findChromium() },
  },
  webServer: {
    command: [
      `npx vite build --logLevel error --emptyOutDir --outDir ${site}`,
      `node test/browser/support/serve.mjs ${site} ${baseURL}`,
    ].join(' && '),
    url: baseURL,
    timeout: 300_000,
  },
});
