import { editor, expect, expectAccessible, finalValue, open, row, switchTo, test, toggle } from './support/app.ts';
import { configMap, deployment, stream } from './support/manifests.ts';

test('the page and its panels have no serious violation, in light and in dark', async ({ page }) => {
  await open(page);
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    await editor(page);
    await row(page, 'LOG_LEVEL').getByRole('button', { name: 'shadowed info' }).click();
    await expect(page.getByRole('region', { name: 'Reach of this key' })).toBeVisible();
    await expectAccessible(page);

    for (const [button, panel] of [
      [/^Environment/, page.getByRole('region', { name: 'vcluster' })],
      [/^Container:/, page.getByRole('listbox')],
    ] as const) {
      await page.getByRole('button', { name: button }).click();
      await expect(panel).toBeVisible();
      await expectAccessible(page);
      await page.keyboard.press('Escape');
    }
    await page.getByRole('tab', { name: /Findings/ }).click();
    await expect(page.getByRole('region', { name: 'List of findings' })).toBeVisible();
    await expectAccessible(page);
    await page.getByRole('tab', { name: /Variables/ }).click();
  }
});

test('the table fits any width', async ({ page }) => {
  await test.step('at phone width nothing scrolls sideways, and the table and the source take turns', async () => {
    await page.setViewportSize({ width: 360, height: 720 });
    await open(page);
    await expect(finalValue(page, 'LOG_LEVEL')).toHaveText('debug');
    const overflow = () => document.querySelector('.sheet').scrollWidth + document.documentElement.scrollWidth;
    expect(await page.evaluate(overflow)).toBeLessThanOrEqual(2 * 360);
    const name = page.getByRole('button', { name: /^Container:/ }).getByText('/ app');
    expect(await name.evaluate((each) => each.scrollWidth - each.clientWidth), 'The name is not cut off').toBe(0);
    await expectAccessible(page);
    await row(page, 'LOG_LEVEL').getByRole('button', { name: 'shadowed info' }).click();
    await expect((await editor(page)).getByText('info')).toBeInViewport();
    await page.getByRole('button', { name: 'Table', exact: true }).click();
    await expect(row(page, 'LOG_LEVEL')).toBeInViewport();
  });

  await test.step('with a dozen layers, a row shows its value, its winner and a loser at any width', async () => {
    const names = Array.from({ length: 12 }, (_, index) => `layer-${index}`);
    const api = deployment(
      'a-workload-with-a-name-that-no-phone-has-room-for',
      `envFrom:\n${names.map((name) => `- configMapRef: { name: ${name} }`).join('\n')}`,
    );
    await switchTo(page, {
      files: { 'app.yaml': stream(api, ...names.map((name) => configMap(name, `MODE: ${name}`))) },
    });
    for (const width of [1280, 360]) {
      await page.setViewportSize({ width, height: 720 });
      for (const part of [
        page.getByRole('button', { name: /^Container:/ }).getByText('/ app'),
        toggle(page, 'MODE'),
        finalValue(page, 'MODE'),
        row(page, 'MODE').getByRole('button', { name: /^wins app\.yaml:\d+ ConfigMap layer-11/ }),
        row(page, 'MODE').getByRole('button', { name: 'shadowed layer-10' }),
        row(page, 'MODE').getByText('+10 more'),
      ])
        await expect(part).toBeInViewport({ ratio: 0.99 });
    }
  });
});

test('Escape leads on from the editor, so that the keyboard reaches the results', async ({ page }) => {
  await open(page);
  await (await editor(page)).click();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('button', { name: /^Container:/ })).toBeFocused();

  await page.getByRole('button', { name: 'Compare' }).click();
  await expect(page.getByLabel('Compare by')).toBeVisible();
  await (await editor(page)).click();
  await page.keyboard.press('Escape');
  await expect(page.getByLabel('Compare by')).toBeFocused();
});
