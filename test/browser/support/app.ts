import { deflateRawSync } from 'node:zlib';
import { test as base, expect, type Locator, type Page } from '@playwright/test';
import axe from 'axe-core';
import type { Scenario } from '../../../src/engine/scenario.ts';

export { expect };

/** Playwright's `test`, which also fails on an uncaught error in the page and on a request to another host. */
export const test = base.extend<{ watchPage: undefined }>({
  watchPage: [
    async ({ context }, use) => {
      const faults: string[] = [];
      context.on('weberror', (error) => faults.push(error.error().stack ?? error.error().message));
      context.on('request', (request) => {
        const { hostname } = new URL(request.url());
        if (!['', '127.0.0.1', 'localhost'].includes(hostname)) faults.push(`A request to ${request.url()}`);
      });
      await use(undefined);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
});

export const fragmentOf = (scenario: Scenario): string =>
  `#v1=${deflateRawSync(JSON.stringify(scenario)).toString('base64url')}`;

/** Opens a scenario by its link, or else the first-visit example, and waits for the report. */
export async function open(page: Page, scenario?: Scenario): Promise<void> {
  await page.goto(`./${scenario ? fragmentOf(scenario) : ''}`);
  await expect(page.getByRole('tablist', { name: 'Results' })).toBeVisible();
}

export const table = (page: Page): Locator => page.getByRole('table', { name: /^Variables of / });

/** The button that opens a variable's account. */
export const toggle = (page: Page, name: string): Locator =>
  table(page)
    .getByRole('rowheader')
    .getByRole('button')
    .filter({ has: page.getByText(name, { exact: true }) });

export const row = (page: Page, name: string): Locator =>
  table(page)
    .getByRole('row')
    .filter({ has: page.getByRole('rowheader').getByText(name, { exact: true }) });

/** The cell with a variable's final value. */
export const finalValue = (page: Page, name: string): Locator => row(page, name).getByRole('cell').first();

/** The candidates of an open row, strongest first. */
export const account = (page: Page, name: string): Locator =>
  page.getByRole('list', { name: `Candidates for ${name}` }).locator('> li');

export const findings = (page: Page): Locator => page.getByRole('region', { name: 'Findings for this container' });

/** Monaco's lines in view, once it has loaded. */
export async function editor(page: Page): Promise<Locator> {
  const lines = page.locator('.monaco-editor .view-lines');
  await expect(lines).toBeVisible();
  return lines;
}

/** Pastes through the real clipboard, into whatever has the focus. */
export async function paste(page: Page, text: string): Promise<void> {
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.keyboard.press('ControlOrMeta+V');
}

export async function replaceText(page: Page, text: string): Promise<void> {
  await (await editor(page)).click();
  await page.keyboard.press('ControlOrMeta+A');
  await paste(page, text);
}

/** What the editor has selected, read by copying it. The editor must have the focus. */
export async function selectedText(page: Page): Promise<string> {
  await page.keyboard.press('ControlOrMeta+C');
  return page.evaluate(() => navigator.clipboard.readText());
}

/** All of the open file. */
export async function editorText(page: Page): Promise<string> {
  await (await editor(page)).click();
  await page.keyboard.press('ControlOrMeta+A');
  return selectedText(page);
}

export async function expectAccessible(page: Page): Promise<void> {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => (window as unknown as { axe: typeof axe }).axe.run());
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))).toEqual(
    [],
  );
}
