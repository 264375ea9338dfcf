import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { chromium } from '@playwright/test';
import { findProgram } from './programs.mjs';

// The headless shell draws no browser window around each test's page, which saves a third of the time.
const HEADLESS = process.argv.some((word) => /^--(headed|debug|ui)\b/.test(word)) ? [] : ['chromium-headless-shell'];
const NAMES = [
  ...HEADLESS,
  'chromium',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  'chrome.exe',
  'chromium-browser',
];
const APPLICATIONS = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

const ADVICE = `The browser tests need Chromium, and none was found or could be downloaded. Do one of these:
  sudo apt-get install chromium-headless-shell  (Debian; on macOS: brew install --cask google-chrome)
  npx playwright install --with-deps chromium
  export CHROMIUM_PATH=/path/to/chrome`;

/** CHROMIUM_PATH, or else the system's Chromium or Chrome, or else Playwright's own, which is downloaded if need be. */
export function findChromium() {
  const named = process.env.CHROMIUM_PATH;
  if (named && !existsSync(named)) throw new Error(`CHROMIUM_PATH names ${named}, which does not exist.`);
  const own = chromium.executablePath();
  const found = named || findProgram(NAMES, [...APPLICATIONS, own]);
  if (found) return found;

  const cli = createRequire(import.meta.url).resolve('@playwright/test/cli');
  spawnSync(process.execPath, [cli, 'install', '--no-shell', 'chromium'], { stdio: 'inherit', timeout: 300_000 });
  if (!existsSync(own)) throw new Error(ADVICE);
  return own;
}
