import { gzipSync } from 'node:zlib';
import {
  editor,
  editorText,
  expect,
  finalValue,
  open,
  replaceText,
  row,
  switchTo,
  table,
  test,
} from './support/app.ts';
import { configMap, deployment, stream } from './support/manifests.ts';

const saying = (word) => deployment('api', `env:\n- name: WORD\n  value: ${word}`);
/** The table's worker is the first. Saving starts another, at a time of its own. */
const engineOf = (page) => page.workers()[0];

/** Makes the page's worker spin for ever on its next answer. */
const jam = (page) =>
  engineOf(page).evaluate(() => {
    self.postMessage = () => {
      for (;;);
    };
  });

test('long tables and lists are drawn in part', async ({ page }) => {
  await test.step('a long table draws, and is sent, only what is in view', async () => {
    await page.addInitScript(() => {
      window.largestMessage = 0;
      window.Worker = class extends Worker {
        constructor(...args) {
          super(...args);
          this.addEventListener('message', ({ data }) => {
            window.largestMessage = Math.max(window.largestMessage, JSON.stringify(data).length);
          });
        }
      };
    });
    const keys = Array.from({ length: 5000 }, (_, index) => `KEY_${String(index).padStart(4, '0')}: v${index}`);
    await open(page, {
      files: {
        'app.yaml': stream(
          deployment('api', 'envFrom:\n- configMapRef: { name: big }'),
          configMap('big', keys.join('\n')),
        ),
      },
    });
    await expect(finalValue(page, 'KEY_0000')).toHaveText('v0');
    expect(await table(page).getByRole('row').count()).toBeLessThan(60);

    await row(page, 'KEY_0000').hover();
    await page.mouse.wheel(0, 1e6);
    await expect(finalValue(page, 'KEY_4999')).toHaveText('v4999');
    await page.getByRole('searchbox', { name: /Filter/ }).fill('key_250');
    await expect(table(page).getByRole('rowheader')).toHaveCount(10);
    await expect(row(page, 'KEY_2500')).toBeInViewport();
    expect(await page.evaluate(() => window.largestMessage)).toBeLessThan(200_000);
  });

  await test.step('a long list of containers is drawn in part and searched whole', async () => {
    const apps = Array.from({ length: 300 }, (_, index) =>
      deployment(`app-${index}`, `env: [{ name: WHO, value: n${index} }]`),
    );
    await switchTo(page, { files: { 'app.yaml': stream(...apps) } });
    await page.getByRole('button', { name: /^Container:/ }).click();
    await expect(page.getByRole('option').first()).toHaveAttribute('aria-setsize', '300');
    expect(await page.getByRole('option').count()).toBeLessThan(40);
    await page.getByRole('combobox', { name: 'Search containers' }).fill('app-287');
    await page.getByRole('option').click();
    await expect(finalValue(page, 'WHO')).toHaveText('n287');
    await expect(await editor(page)).toContainText('value: n287');
  });
});

test('a stuck worker shows progress, and a newer edit gets a new one', async ({ page }) => {
  await open(page, { files: { 'app.yaml': saying('first') } });
  await editor(page);
  await jam(page);
  await replaceText(page, saying('second'));
  await expect(page.getByRole('progressbar', { name: 'Resolving' })).toBeVisible();
  await replaceText(page, saying('third'));
  await expect(finalValue(page, 'WORD')).toHaveText('third');
  await expect(page.getByRole('progressbar')).toHaveCount(0);
});

test('a stuck worker can be stopped, and the text is kept', async ({ page }) => {
  await open(page, { files: { 'app.yaml': saying('first') } });
  await editor(page);
  await jam(page);
  await replaceText(page, saying('second'));
  await page.getByRole('button', { name: 'Stop' }).click();
  await expect(page.getByText('Your text is kept')).toBeVisible();
  expect(await editorText(page)).toBe(saying('second'));
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(finalValue(page, 'WORD')).toHaveText('second');
});

test('a crashed worker is replaced', async ({ page }) => {
  await open(page, { files: { 'app.yaml': saying('first') } });
  await editor(page);
  const crashing = engineOf(page);
  const replaced = Promise.all([crashing.waitForEvent('close'), page.waitForEvent('worker')]);
  await crashing.evaluate(() => {
    setTimeout(() => {
      throw new Error('Out of memory');
    }, 100);
  });
  await replaced;
  await replaceText(page, saying('second'));
  await expect(finalValue(page, 'WORD')).toHaveText('second');
});

test('the first table takes at most 180 kB of script, and an input that needs more of the engine gets it', async ({
  page,
  context,
}) => {
  const sizes = new Map();
  const withHelm = [];
  await context.route('**/*.js', async (route) => {
    const url = route.request().url();
    if (url.includes('/Editor-')) return route.fallback();
    const isBeforeTable = (await page.locator('table').count()) === 0;
    const response = await route.fetch();
    const body = await response.body();
    if (isBeforeTable) sizes.set(url, gzipSync(body).length);
    // Go's own words, which the template parser has to keep.
    if (body.includes('unclosed action')) withHelm.push(url);
    await route.fulfill({ response });
  });
  const wholeEngine = context.waitForEvent('requestfinished', (request) => request.url().includes('seldom-needed'));
  await open(page);
  await expect(finalValue(page, 'LOG_LEVEL')).toHaveText('debug');
  await expect(table(page)).not.toContainText('correct-horse');
  const drawnFirst = await table(page).innerText();
  await wholeEngine;
  const bytes = [...sizes.values()].reduce((sum, size) => sum + size, 0);
  expect(sizes.size).toBeGreaterThan(0);
  expect(bytes, JSON.stringify([...sizes])).toBeLessThanOrEqual(180_000);
  expect(withHelm).toEqual([]);
  await context.unrouteAll({ behavior: 'ignoreErrors' });
  // A filter makes the worker answer, and it must draw what the site's build did.
  const filter = page.getByRole('searchbox', { name: /Filter/ });
  await filter.fill('POD_IP');
  await expect(table(page).getByRole('rowheader')).toHaveCount(1);
  await filter.fill('');
  await expect.poll(() => table(page).innerText()).toBe(drawnFirst);

  const other = await context.newPage();
  await open(other, {
    files: { 'app.yaml': deployment('api', 'env: [{ name: A, value: &a x }, { name: B, value: *a }]') },
  });
  await expect(finalValue(other, 'B')).toHaveText('x');
});
