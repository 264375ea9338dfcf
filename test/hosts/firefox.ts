import { test as base, expect } from '@playwright/test';
import { launch } from 'puppeteer-core';
import { findProgram } from '../browser/support/programs.mjs';

const APPLICATIONS = [
  '/Applications/Firefox.app/Contents/MacOS/firefox',
  'C:\\Program Files\\Mozilla Firefox\\firefox.exe',
];

/** Puppeteer drives Firefox through WebDriver BiDi, since Playwright sends commands that the ESR does not know. */
export const test = base.extend({
  /** A tab of Firefox, with a new profile. An uncaught error in it fails the test. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  tab: async ({}, use) => {
    const executablePath = process.env.FIREFOX_PATH ?? findProgram(['firefox-esr', 'firefox'], APPLICATIONS);
    if (!executablePath) throw new Error('Firefox was not found. Install it, or set FIREFOX_PATH.');
    const browser = await launch({
      browser: 'firefox',
      executablePath,
      timeout: 120_000,
      defaultViewport: { width: 1440, height: 900 },
      // Stands for the clipboard permissions, which Firefox does not have.
      extraPrefsFirefox: { 'dom.events.testing.asyncClipboard': true },
    });
    const [tab] = await browser.pages();
    const faults = [];
    tab.on('pageerror', (error) => faults.push(error.stack ?? error.message));
    tab.setDefaultTimeout(60_000);
    await use(tab);
    await tab.screenshot({ path: test.info().outputPath('last.png') }).finally(() => browser.close());
    expect(faults).toEqual([]);
  },
});

/** Selects by accessible name. */
export const named = (role, name) => `::-p-aria([name="${name}"][role="${role}"])`;

/** Polls the text of a variable's final value, in a tab or a frame. */
export const expectValue = (frame, name) =>
  expect.poll(() =>
    frame.evaluate((wanted) => {
      const isNamed = (header) => [...header.querySelectorAll('*')].some(({ textContent }) => textContent === wanted);
      const header = [...document.querySelectorAll('th, [role=rowheader]')].find(isNamed);
      return header?.closest('tr, [role=row]').querySelector('td, [role=cell]').textContent;
    }, name),
  );

/** Pastes through the real clipboard, into whatever has the focus. */
export async function paste(tab, text) {
  const modifier = process.platform === 'darwin' ? 'Meta' : 'Control';
  await tab.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await tab.keyboard.down(modifier);
  await tab.keyboard.press('v');
  await tab.keyboard.up(modifier);
}

/** BiDi cannot choose a folder in the system's dialog, so this answers the next one with the files that it would give. */
export const answerFolderDialog = (tab, files) =>
  tab.evaluate((entries) => {
    HTMLInputElement.prototype.click = function () {
      delete HTMLInputElement.prototype.click;
      if (!this.webkitdirectory) throw new Error('The dialog does not ask for a folder.');
      const chosen = new DataTransfer();
      for (const [path, text] of entries) {
        const file = new File([text], path.split('/').at(-1));
        chosen.items.add(Object.defineProperty(file, 'webkitRelativePath', { value: path }));
      }
      this.files = chosen.files;
      this.dispatchEvent(new Event('change'));
    };
  }, Object.entries(files));
