import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { deflateRawSync } from 'node:zlib';
import { test as base, expect, type Locator, type Page, type Route } from '@playwright/test';
import type axe from 'axe-core';
import type { Scenario } from '../../../src/engine/scenario.ts';

export { expect };

/** By page: its request for Monaco while that is held back, or `wanted` while a test waits for it. */
const editors = new WeakMap<Page, Route | 'wanted'>();

/** Playwright's `test`, which also fails on an uncaught error in the page and on a request to another host. */
export const test = base.extend<{ holdsEditor: boolean; watchPage: undefined }>({
  // Monaco costs more than all the rest of the app, so it arrives only once a test calls `editor`.
  holdsEditor: [true, { option: true }],
  context: async ({ context, holdsEditor }, use) => {
    if (holdsEditor) {
      await context.route('**/Editor-*.js', async (route) => {
        const page = route.request().frame().page();
        if (editors.get(page) === 'wanted') await route.fallback();
        else editors.set(page, route);
      });
    }
    await use(context);
  },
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

/** Follows a link inside the running app, which is far cheaper than starting it again, and waits for its report. */
export async function switchTo(page: Page, scenario: Scenario): Promise<void> {
  await page.evaluate((fragment) => {
    document.querySelector('[role=tablist]')?.setAttribute('data-earlier', '');
    location.assign(fragment);
  }, fragmentOf(scenario));
  await expect(page.locator('[aria-busy=false] [role=tablist]:not([data-earlier])')).toBeVisible();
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

/** Lets Monaco load, and gives its lines in view. */
export async function editor(page: Page): Promise<Locator> {
  const held = editors.get(page);
  editors.set(page, 'wanted');
  // The request may be that of a document which a reload has ended.
  if (typeof held === 'object') await held.fallback().catch(() => undefined);
  const lines = page.locator('.monaco-editor .view-lines');
  await expect(lines).toBeVisible();
  editors.delete(page);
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

/** Read it through `expect.poll`, since the page writes to the clipboard in the background. */
export const clipboardText = (page: Page): Promise<string> => page.evaluate(() => navigator.clipboard.readText());

const NOTHING_COPIED = '(nothing copied yet)';

/** What the editor has selected, read by copying it. The editor must have the focus. */
export async function selectedText(page: Page): Promise<string> {
  // A copy reaches the clipboard a moment after the key, and until then the last test's text is there.
  await page.evaluate((text) => navigator.clipboard.writeText(text), NOTHING_COPIED);
  let copied = NOTHING_COPIED;
  await expect
    .poll(async () => {
      await page.keyboard.press('ControlOrMeta+C');
      copied = await clipboardText(page);
      return copied === NOTHING_COPIED;
    }, 'The copy reaches the clipboard')
    .toBe(false);
  return copied;
}

/** All of the open file. */
export async function editorText(page: Page): Promise<string> {
  await (await editor(page)).click();
  await page.keyboard.press('ControlOrMeta+A');
  return selectedText(page);
}

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

export async function expectAccessible(page: Page): Promise<void> {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(AXE);
  // Describing every element that passes would take longer than the checks.
  const violations = await page.evaluate(async () => {
    const results = await (window as unknown as { axe: typeof axe }).axe.run({ resultTypes: ['violations'] });
    return results.violations;
  });
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))).toEqual(
    [],
  );
}
