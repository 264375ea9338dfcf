import { greeting, otherOrigin, share } from './sharing-support.ts';
import { editor, expect, finalValue, open, replaceText, test } from './support/app.ts';

test.describe('after a first visit', () => {
  test.use({ serviceWorkers: 'allow', holdsEditor: false });

  test('the whole site works with its server gone', async ({ page, context, baseURL }) => {
    const server = await otherOrigin(baseURL);
    await page.goto(`${server.origin}/whyenv/`);
    await expect
      .poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state), { timeout: 60_000 })
      .toBe('activated');
    server.close();
    await page.close();

    const later = await context.newPage();
    await later.goto(`${server.origin}/whyenv/`);
    await replaceText(later, greeting('offline'));
    await expect(finalValue(later, 'GREETING')).toHaveText('offline');
    const link = await share(later);
    await later.goto(link.replace('#', '?embed#'));
    await expect(finalValue(later, 'GREETING')).toHaveText('offline');
    await later.goto(`${server.origin}/whyenv/#lessons`);
    await expect(later.getByRole('heading', { name: 'Lessons' })).toBeVisible();
  });
});

test('the content security policy allows the app all that it needs, and no other origin', async ({ page, baseURL }) => {
  await page.addInitScript(() => {
    globalThis.refused = [];
    addEventListener('securitypolicyviolation', (event) => globalThis.refused.push(event.effectiveDirective));
  });
  await open(page);
  await editor(page);
  await share(page);
  expect(await page.evaluate(() => globalThis.refused)).toEqual([]);

  const other = await otherOrigin(baseURL);
  await page.evaluate((src) => {
    fetch(src, { mode: 'no-cors' }).catch(() => undefined);
    for (const tag of ['img', 'script', 'iframe'])
      document.body.append(Object.assign(document.createElement(tag), { src }));
  }, `${other.origin}/whyenv/favicon.svg`);
  await expect
    .poll(() => page.evaluate(() => globalThis.refused.sort()))
    .toEqual(['connect-src', 'frame-src', 'img-src', 'script-src-elem']);
  other.close();
});
