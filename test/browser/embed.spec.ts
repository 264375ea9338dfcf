import { LESSONS } from '../../src/lessons/index.ts';
import { greeting, otherOrigin, scenarioIn, share, storedIn, WITH_SECRET } from './sharing-support.ts';
import {
  account,
  editor,
  expect,
  expectAccessible,
  finalValue,
  fragmentOf,
  open,
  paste,
  replaceText,
  test,
  toggle,
} from './support/app.ts';
import { deployment, stream } from './support/manifests.ts';

const SCENARIO = { files: { 'app.yaml': greeting('grüße') } };

test('the snippet from Share works on another origin, at the height and in the theme of its host', async ({
  page,
  baseURL,
}) => {
  await open(page, SCENARIO);
  const snippet = await share(page, 'Embed');
  const host = await otherOrigin(baseURL, {
    '/docs': `<!doctype html><html data-theme="dark"><h1>Docs</h1>${snippet}`,
  });
  await page.goto(`${host.origin}/docs`);
  const embed = page.frameLocator('iframe');
  await expect(finalValue(embed, 'GREETING')).toHaveText('grüße');
  await expect(embed.getByRole('region', { name: 'Text of app.yaml' })).toContainText('value: grüße');

  await expect(embed.getByRole('contentinfo')).toContainText(/kubernetes 1\.\d+/);

  const heightOf = async (locator) => Math.ceil((await locator.boundingBox()).height);
  const misfit = async () => (await heightOf(page.locator('iframe'))) - (await heightOf(embed.locator('body')));
  await expect.poll(misfit).toBe(0);
  const closed = await heightOf(page.locator('iframe'));
  await toggle(embed, 'GREETING').click();
  await expect(account(embed, 'GREETING')).toHaveCount(1);
  await expect.poll(() => heightOf(page.locator('iframe'))).toBeGreaterThan(closed);
  await expect.poll(misfit).toBe(0);

  await expect(embed.locator('html')).toHaveAttribute('data-theme', 'dark');
  await page.evaluate(() => document.body.setAttribute('data-md-color-scheme', 'default'));
  await expect(embed.locator('html')).toHaveAttribute('data-theme', 'light');
  host.close();
});

test('Monaco loads only on Edit, and "Open in whyenv" carries the edits, redacted', async ({ page, baseURL }) => {
  const requested = [];
  page.on('request', (request) => requested.push(request.url()));
  await page.goto(`./?embed${fragmentOf(SCENARIO)}`);
  await expect(finalValue(page, 'GREETING')).toHaveText('grüße');
  const link = page.getByRole('link', { name: 'Open in whyenv' });
  await expect(link).toHaveAttribute('href', baseURL + fragmentOf(SCENARIO));
  await page.waitForLoadState('networkidle');
  expect(requested.filter((url) => /editor|sw\.js/i.test(url))).toEqual([]);

  await page.getByRole('button', { name: 'Edit' }).click();
  await editor(page);
  expect(requested.some((url) => /editor/i.test(url))).toBe(true);
  await page.keyboard.press('ControlOrMeta+A');
  await paste(page, WITH_SECRET);
  await expect
    .poll(async () => scenarioIn(await link.getAttribute('href')).files['app.yaml'])
    .toBe(WITH_SECRET.replace('hunter-two', 'REDACTED-1'));
  const [opened] = await Promise.all([page.context().waitForEvent('page'), link.click()]);
  await expect(finalValue(opened, 'GREETING')).toHaveText('mine');
});

test('an embed neither reads nor writes the saved work', async ({ page, context }) => {
  await open(page);
  await paste(page, greeting('mine'));
  await expect(finalValue(page, 'GREETING')).toHaveText('mine');
  await expect.poll(() => storedIn(page)).toContain('value: mine');

  const embed = await context.newPage();
  await embed.addInitScript(() => {
    globalThis.touched = [];
    for (const name of ['localStorage', 'sessionStorage', 'indexedDB', 'caches']) {
      Object.defineProperty(globalThis, name, { get: () => void globalThis.touched.push(name) });
    }
  });
  await embed.goto('./?embed');
  await expect(finalValue(embed, 'LOG_LEVEL')).toBeVisible();
  await embed.getByRole('button', { name: 'Edit' }).click();
  await replaceText(embed, greeting('embedded'));
  await expect(finalValue(embed, 'GREETING')).toHaveText('embedded');
  await embed.waitForTimeout(1000);
  expect(await embed.evaluate(() => globalThis.touched)).toEqual([]);
  expect(await storedIn(page)).not.toContain('embedded');
});

test('a frame of 720 px shows rows at once, and "Open in whyenv" keeps the reader’s place', async ({ page }) => {
  await page.setViewportSize({ width: 720, height: 560 });
  const text = stream(greeting('hello'), deployment('worker', 'env: [{ name: QUEUE, value: mail }]'));
  await page.goto(`./?embed${fragmentOf({ files: { 'app.yaml': text } })}`);
  await expect(finalValue(page, 'PATH')).toBeInViewport({ ratio: 1 });
  await page.getByRole('button', { name: /^Container:/ }).click();
  await page.getByRole('option', { name: /worker/ }).click();
  await toggle(page, 'QUEUE').click();
  const link = page.getByRole('link', { name: 'Open in whyenv' });
  await expect
    .poll(async () => scenarioIn(await link.getAttribute('href')))
    .toMatchObject({ files: { 'app.yaml': text }, view: { container: 'default/Deployment/worker/app', row: 'QUEUE' } });
});

test('an embed opens a lesson, and says when its link is cut off', async ({ page }) => {
  await test.step('an embed of a cut-off link says so', async () => {
    await page.goto(`./?embed${fragmentOf(SCENARIO).slice(0, 80)}`);
    await expect(page.getByRole('alert')).toContainText('cut off');
  });

  await test.step('the footer names releases, and no flag of helm', async () => {
    const settings = { kubernetes: '1.30', helmArgs: ['shop', '--set', 'password=open-sesame'] };
    await page.goto(`./?embed${fragmentOf({ ...SCENARIO, settings })}`);
    await expect(page.getByRole('contentinfo')).toHaveText(/^whyenvkubernetes 1\.30Open in whyenv/);
  });

  await test.step('an embedded lesson asks before it shows the table', async () => {
    const [{ id, answer }] = LESSONS;
    await page.goto(`./?embed#lesson=${id}`);
    await expect(page.getByRole('region', { name: 'Question' })).toBeVisible();
    await expect(page.getByRole('table')).toBeHidden();
    await page.getByRole('button', { name: answer, exact: true }).click();
    await expect(page.getByRole('table')).toBeVisible();
  });
});

for (const [theme, width] of [
  ['light', 1100],
  ['dark', 360],
] as const) {
  test(`the embed is accessible and fits: ${theme}, ${width} px`, async ({ page }) => {
    await page.emulateMedia({ colorScheme: theme === 'dark' ? 'light' : 'dark' });
    await page.setViewportSize({ width, height: 900 });
    await page.goto(`./?embed&theme=${theme}`);
    await expect(finalValue(page, 'LOG_LEVEL')).toBeVisible();
    await expect(page.locator('html')).toHaveCSS('color-scheme', theme);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    await expectAccessible(page);
  });
}
