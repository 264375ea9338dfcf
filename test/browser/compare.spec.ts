import type { Page } from '@playwright/test';
import { configMap, env, file, from, pod, secret, service } from '../query/manifests.ts';
import { expect, expectAccessible, fragmentOf, open, table, test } from './support/app.ts';

const panel = (page: Page) => page.getByRole('region', { name: 'Compare', exact: true });
const change = (page: Page, name: string) => panel(page).getByRole('article', { name, exact: true });
const values = (page: Page, name: string) => change(page, name).getByRole('definition');
const openCompare = (page: Page) => page.getByRole('banner').getByRole('button', { name: 'Compare' }).click();

const REDIS = file(pod('api', { envFrom: [from('c')] }), configMap('c', { REDIS_PORT: '6379' }), service('redis'));

const overlay = (...literals: string[]) =>
  `resources: [../base]\nconfigMapGenerator:\n- name: c\n  literals:\n${literals.map((each) => `  - ${each}\n`).join('')}`;
const OVERLAYS = {
  'base/kustomization.yaml': 'resources: [pod.json]\n',
  'base/pod.json': pod('api', { envFrom: [from('c')], args: ['--level=$(LEVEL)'] }),
  'prod/kustomization.yaml': overlay('LEVEL=warn', 'CDN=on-edge', 'SAME=1'),
  'staging/kustomization.yaml': overlay('LEVEL=debug', 'TRACE=all', 'SAME=1'),
};

test('with and without vcluster shows the changed value and the reason', async ({ page }) => {
  await open(page, { files: REDIS, settings: { vcluster: '0.15.0' } });
  await openCompare(page);
  await expect(values(page, 'REDIS_PORT')).toHaveText([/^6379/, /^tcp:\/\/‹clusterIP of Service redis›:80/]);
  await expect(change(page, 'REDIS_PORT')).toContainText('On the right the first is shadowed');
  await expect(page.getByLabel('Left side').locator(':checked')).toHaveText('without vcluster');
  await expectAccessible(page);

  await page.getByLabel('Left side').selectOption({ label: 'vcluster 0.15.0' });
  await expect(panel(page)).toContainText('Both sides give the same');
  await page.getByRole('button', { name: 'Close the comparison' }).click();
  await expect(table(page)).toBeVisible();
});

test('two overlays show what is added, removed and changed, and lead to the line', async ({ page }) => {
  await open(page, { files: OVERLAYS, settings: { kustomizeRoot: 'prod' } });
  await openCompare(page);
  await expect(panel(page).getByRole('status')).toContainText('1 changed1 added1 removed');
  await expect(values(page, 'CDN')).toHaveText(['not set', /^on-edge/]);
  await expect(values(page, 'args[0]')).toHaveText([/^--level=debug/, /^--level=warn/]);
  await expect(change(page, 'SAME')).toHaveCount(0);

  await page.getByRole('button', { name: 'Swap sides' }).click();
  await expect(values(page, 'CDN')).toHaveText([/^on-edge/, 'not set']);
  await page.getByRole('searchbox', { name: 'Search differences' }).fill('trace');
  await expect(panel(page).getByRole('article')).toHaveCount(1);
  await change(page, 'TRACE').getByRole('button', { name: 'staging/kustomization.yaml:6' }).click();
  await expect(page.locator('.monaco-editor .view-lines')).toContainText('TRACE=all');
});

test('a link restores a comparison, also of releases that the picker does not offer', async ({ page }) => {
  const files = file(pod('api', { envFrom: [from('c')] }), configMap('c', { '1ST': 'x' }));
  const compare = { left: { settings: { kubernetes: '1.21.3' } }, right: { settings: { kubernetes: '1.30' } } };
  await page.goto(`./${fragmentOf({ files, view: { compare } })}`);
  await expect(change(page, '1ST')).toContainText('added');
  await expect(page.getByLabel('Left side').locator(':checked')).toHaveText('Kubernetes 1.21.3');
  await expect(panel(page)).toContainText('From Kubernetes 1.30: envFrom brings in every key');
});

test('two containers are chosen from a list, and their secrets stay masked', async ({ page }) => {
  const reading = (key: string) => ({ env: env({ DB: { secretKeyRef: { name: 's', key } } }) });
  const pods = [pod('a', reading('one')), pod('b', reading('one')), pod('c', reading('two'))];
  await open(page, { files: file(...pods, secret('s', { one: 'hunter1', two: 'hunter2' })) });
  await openCompare(page);
  await page.getByLabel('Compare by').selectOption({ label: 'two containers' });
  await page.getByRole('button', { name: /^Right side/ }).click();
  await page.getByRole('option', { name: /Pod c / }).click();
  await expect(change(page, 'DB')).toContainText('changed');
  await expect(panel(page)).not.toContainText('hunter');
  await panel(page).getByRole('button', { name: 'Reveal secrets' }).click();
  await expect(values(page, 'DB')).toHaveText([/^hunter1/, /^hunter2/]);
});

test('it fits a phone', async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  await open(page, { files: OVERLAYS });
  await openCompare(page);
  await expect(values(page, 'CDN').last()).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await expectAccessible(page);
});
