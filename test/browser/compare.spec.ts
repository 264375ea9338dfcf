import type { Page } from '@playwright/test';
import { configMap, env, file, from, pod, secret, service } from '../query/manifests.ts';
import {
  editor,
  expect,
  expectAccessible,
  fragmentOf,
  open,
  replaceText,
  switchTo,
  table,
  test,
} from './support/app.ts';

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

test('settings, containers and charts are compared', async ({ page }) => {
  await test.step('with and without vcluster shows the changed value and the reason', async () => {
    await open(page, { files: REDIS, settings: { vcluster: '0.15.0' } });
    await openCompare(page);
    await expect(values(page, 'REDIS_PORT')).toHaveText([/^6379/, /^tcp:\/\/‹clusterIP of Service redis›:80/]);
    await expect(change(page, 'REDIS_PORT')).toContainText('On the right, the left’s value is shadowed');
    await expect(page.getByLabel('Left side').locator(':checked')).toHaveText('without vcluster');
    await expectAccessible(page);

    await page.getByLabel('Left side').selectOption({ label: 'vcluster 0.15.0' });
    await expect(panel(page)).toContainText('Both sides give the same');
    await page.getByRole('button', { name: 'Close the comparison' }).click();
    await expect(table(page)).toBeVisible();
  });

  await test.step('two containers are chosen from a list, and their secrets stay masked', async () => {
    const reading = (key: string) => ({ env: env({ DB: { secretKeyRef: { name: 's', key } } }) });
    const pods = [pod('a', reading('one')), pod('b', reading('one')), pod('c', reading('two'))];
    await switchTo(page, { files: file(...pods, secret('s', { one: 'hunter1', two: 'hunter2' })) });
    await openCompare(page);
    await page.getByLabel('Compare by').selectOption({ label: 'two containers' });
    await page.getByRole('button', { name: /^Right side/ }).click();
    await page.getByRole('option', { name: /Pod c / }).click();
    await expect(change(page, 'DB')).toContainText('changed');
    await expect(panel(page)).not.toContainText('hunter');
    await panel(page).getByRole('button', { name: 'Reveal secrets' }).click();
    await expect(values(page, 'DB')).toHaveText([/^hunter1/, /^hunter2/]);
  });

  await test.step('a chart is compared by two versions and by two sets of values', async () => {
    const chart = (version: string, level: string) => ({
      [`${version}/Chart.yaml`]: `apiVersion: v2\nname: shop\nversion: ${version}\n`,
      [`${version}/values.yaml`]: `level: ${level}\nhost: local\n`,
      [`${version}/templates/pod.yaml`]: pod('api', {
        env: env({ LEVEL: '{{ .Values.level }}', HOST: '{{ .Values.host }}' }),
      }),
    });
    const files = {
      ...chart('1.0.0', 'info'),
      ...chart('2.0.0', 'warn'),
      'values-prod.yaml': 'host: prod\n',
      'values-qa.yaml': 'host: qa\n',
    };
    await switchTo(page, { files, settings: { helmArgs: ['shop', '2.0.0', '-f', 'values-prod.yaml'] } });
    await openCompare(page);
    await expect(page.getByLabel('Left side').locator(':checked')).toHaveText('shop 1.0.0');
    await expect(panel(page).getByRole('article')).toHaveText([/^LEVEL.*info.*1.0.0\/values.yaml:1.*warn/]);
    await page.getByLabel('Compare by').selectOption({ label: 'two sets of values' });
    await expect(values(page, 'HOST')).toHaveText([/^qa.*values-qa.yaml:1/, /^prod/]);
    await page.getByLabel('Left side').selectOption({ label: 'the chart’s defaults' });
    await expect(values(page, 'HOST')).toHaveText([/^local/, /^prod/]);
  });

  await test.step('a link restores a comparison, also of releases that the picker does not offer', async () => {
    const files = file(pod('api', { envFrom: [from('c')] }), configMap('c', { '1ST': 'x' }));
    const compare = { left: { settings: { kubernetes: '1.21.3' } }, right: { settings: { kubernetes: '1.30' } } };
    await page.goto(`./${fragmentOf({ files, view: { compare } })}`);
    await expect(change(page, '1ST')).toContainText('added');
    await expect(page.getByLabel('Left side').locator(':checked')).toHaveText('Kubernetes 1.21.3');
    await expect(panel(page)).toContainText('From Kubernetes 1.30: envFrom brings in every key');
  });
});

test('overlays and edits are compared, and lead to their lines', async ({ page }) => {
  await test.step('two overlays show what is added, removed and changed, and lead to the line', async () => {
    await open(page, { files: OVERLAYS, settings: { kustomizeRoot: 'prod' } });
    await openCompare(page);
    await expect(panel(page).getByRole('status')).toContainText('2 changed1 added1 removed');
    await expect(values(page, 'CDN')).toHaveText(['not set', /^on-edge/]);
    await expect(values(page, 'args[0]')).toHaveText([/^--level=debug/, /^--level=warn/]);
    await expect(change(page, 'SAME')).toHaveCount(0);

    await page.getByRole('button', { name: 'Swap sides' }).click();
    await expect(values(page, 'CDN')).toHaveText([/^on-edge/, 'not set']);
    await page.getByRole('searchbox', { name: 'Search differences' }).fill('trace');
    await expect(panel(page).getByRole('article')).toHaveCount(1);
    await change(page, 'TRACE').getByRole('button', { name: 'staging/kustomization.yaml:6' }).click();
    await expect(await editor(page)).toContainText('TRACE=all');
  });

  await test.step('as opened, against now, shows all that an edit changes; Export says when its table is old', async () => {
    const text = (level: string, host: string) => `apiVersion: v1
kind: ConfigMap
metadata: {name: c}
data:
  LEVEL: ${level}
  HOST: ${host}
---
apiVersion: v1
kind: Pod
metadata: {name: api}
spec:
  containers:
  - {name: app, image: api, envFrom: [configMapRef: {name: c}], env: [{name: LEVEL, value: warn}, {name: URL, value: db://$(HOST)}]}
`;
    await switchTo(page, { files: { 'app.yaml': text('info', 'one') } });
    await openCompare(page);
    await page.getByLabel('Compare by').selectOption({ label: 'as opened, against now' });
    await expect(panel(page)).toContainText('Edit a file');
    await replaceText(page, text('debug', 'two'));
    await expect(values(page, 'URL')).toHaveText(['db://one', 'db://two']);
    await expect(change(page, 'URL')).toContainText(/restarts no pod.*app.yaml:6/);
    await expect(panel(page)).toContainText('Your edit of LEVEL does nothing.');
    await page.getByRole('button', { name: 'Start from here' }).click();
    await expect(panel(page)).toContainText('Edit a file');

    await replaceText(page, text('debug', 'two').replace('kind: Pod', 'kind Pod'));
    await page.getByRole('button', { name: 'Export' }).click();
    await expect(page.getByRole('dialog').getByRole('alert')).toContainText('the table is from before it');
    await page.getByRole('radio', { name: 'dotenv' }).check();
    await page.getByLabel('Only its own variables').check();
    await expect(page.getByRole('textbox', { name: 'Exported text' })).toHaveValue(
      /from before it[^=]*\nLEVEL=warn\nHOST=two\nURL=db:..two\n$/,
    );
  });
});

test('overlays are compared where a side is not whole, and on a phone', async ({ page }) => {
  await test.step('what a side lacks is said, and its rows only may differ; the grid groups equal values', async () => {
    const files = {
      ...OVERLAYS,
      'base/pod.json': pod('api', { envFrom: [from('c'), { secretRef: { name: 'db' } }], env: env({ FIXED: '1' }) }),
      'prod/kustomization.yaml': `namespace: prod\n${OVERLAYS['prod/kustomization.yaml']}`,
      'qa/kustomization.yaml': 'resources: [../base]\nnameprefixx: a\n',
      'test/kustomization.yaml': overlay('LEVEL=debug'),
    };
    const [left, right] = ['staging', 'prod'].map((kustomizeRoot) => ({ settings: { kustomizeRoot } }));
    await page.goto(`./${fragmentOf({ files, view: { compare: { left, right } } })}`);
    await expect(panel(page).getByRole('status')).toContainText('The two sides may differ.');
    await expect(panel(page).getByRole('region', { name: 'Caveats' })).toContainText(
      'On the right: Secret db of namespace prod',
    );
    await expect(change(page, 'SAME')).toContainText('may differ');
    await expect(values(page, 'CDN')).toHaveText(['not known', /^on-edge/]);
    await expect(change(page, 'FIXED')).toHaveCount(0);

    await page.getByLabel('Left side').selectOption({ label: 'qa' });
    await expect(panel(page).getByRole('alert').getByRole('button')).toHaveText('qa/kustomization.yaml:2');

    await page.getByLabel('Compare by').selectOption({ label: 'one variable across all builds' });
    await expect(panel(page).getByRole('status')).toHaveText('LEVEL has 2 values in 3 containers of 4 builds.');
    await expect(panel(page).getByRole('rowheader')).toHaveText([/^debug2 containers/, /^warn1 container/]);
    await expectAccessible(page);
    await panel(page)
      .getByRole('row', { name: /^debug/ })
      .getByRole('cell')
      .last()
      .getByRole('button')
      .click();
    await expect(page.getByLabel('Folder to build')).toHaveValue('test');
    await expect(table(page)).toContainText('debug');
  });

  await test.step('it fits a phone', async () => {
    await page.setViewportSize({ width: 360, height: 700 });
    await switchTo(page, { files: OVERLAYS });
    await openCompare(page);
    await expect(values(page, 'CDN').last()).toBeInViewport({ ratio: 1 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    await expectAccessible(page);
  });
});
