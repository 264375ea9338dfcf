import { resolve } from 'node:path';
import { defineConfig } from '@playwright/test';
import base from '../../playwright.config.ts';

export default defineConfig({
  ...base,
  testDir: '.',
  outputDir: resolve(`${base.outputDir}-hosts`),
  webServer: { ...base.webServer, cwd: process.cwd() },
  // Most of a test's time goes to installing and building its host.
  timeout: 15 * 60_000,
  globalTimeout: 30 * 60_000,
  expect: { timeout: 60_000 },
});
