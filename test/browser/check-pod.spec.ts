import type { Page } from '@playwright/test';
import { configMap, env, file, from, pod, secret, service } from '../query/manifests.ts';
import { clipboardText, expect, expectAccessible, finalValue, open, paste, test } from './support/app.ts';

const own = env({
  POD_IP: { fieldRef: { fieldPath: 'status.podIP' } },
  DB: { secretKeyRef: { name: 's', key: 'db' } },
});
const files = file(
  pod('api', { envFrom: [from('c')], env: own }),
  configMap('c', { REDIS_PORT: '6379', NEW_FLAG: 'yes' }),
  service('redis'),
  secret('s', { db: 'hunter1' }),
);
const OUTPUT =
  'KUBERNETES_SERVICE_HOST=10.96.0.1\nPOD_IP=10.244.0.17\nREDIS_PORT=tcp://10.96.0.7:80\nDB=pasted-secret\nNODE_VERSION=20.1\n';

const variable = (page: Page, name: string) => page.getByRole('article', { name, exact: true });
const tab = (page: Page, name: string) => page.getByRole('tab', { name }).click();

async function pasteOutput(page: Page, output: string): Promise<void> {
  await tab(page, 'Check a pod');
  await page.getByLabel('What does a real pod have?').focus();
  await paste(page, output);
}

async function show(page: Page, name: string) {
  await page.getByRole('region', { name: 'Checked variables' }).hover();
  await expect(async () => {
    await page.mouse.wheel(0, 200);
    await expect(variable(page, name)).toBeVisible({ timeout: 300 });
  }).toPass();
  return variable(page, name);
}

test('a pod’s output is checked against the table', async ({ page }) => {
  await open(page, { files });

  await test.step('pasted output is judged, explained, and fills the table’s unknown parts', async () => {
    await tab(page, 'Check a pod');
    await expect(page.getByText('kubectl exec -n default pod/api -c app -- env')).toBeVisible();
    await expectAccessible(page);
    await pasteOutput(page, OUTPUT);
    await expect(variable(page, 'REDIS_PORT')).toContainText('This is what vcluster would give.');
    await expectAccessible(page);
    await expect(await show(page, 'NEW_FLAG')).toContainText('The pod may be older than a change to ConfigMap c');
    await expect(await show(page, 'NODE_VERSION')).toContainText('The image may set it');

    await tab(page, 'Variables');
    await expect(finalValue(page, 'POD_IP')).toHaveText('10.244.0.17');
    await page.getByRole('button', { name: 'Copy the value of POD_IP' }).click();
    await expect.poll(() => clipboardText(page)).toBe('10.244.0.17');
    await tab(page, 'Check a pod');
    await page.getByRole('button', { name: 'Clear' }).click();
    await tab(page, 'Variables');
    await expect(finalValue(page, 'POD_IP')).toHaveText('‹pod IP›');
  });

  await test.step('text that is no output of env is told so', async () => {
    await pasteOutput(page, 'Error from server (NotFound): pods "api" not found');
    await expect(page.getByRole('tabpanel').getByRole('alert')).toContainText('NAME=value');
    await page.getByRole('button', { name: 'Clear' }).click();
  });

  await test.step('the setting that explains a difference can be taken over', async () => {
    await pasteOutput(page, 'REDIS_PORT=tcp://10.96.0.7:80\n');
    await variable(page, 'REDIS_PORT').getByRole('button', { name: 'Use this setting' }).click();
    await expect(variable(page, 'REDIS_PORT')).toHaveCount(0);
    await tab(page, 'Variables');
    await expect(finalValue(page, 'REDIS_PORT')).toHaveText('tcp://10.96.0.7:80');
  });
});

test('pasted values are masked, and are gone after a reload', async ({ page }) => {
  await open(page, { files });
  await pasteOutput(page, 'DB=pasted-secret\n');
  await expect(variable(page, 'DB')).toContainText('differs');
  expect(await page.content()).not.toContain('pasted-secret');
  await page.getByRole('button', { name: 'Reveal secrets' }).click();
  await expect(variable(page, 'DB')).toContainText('pasted-secret');
  expect(await page.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]))).not.toContain(
    'pasted-secret',
  );

  await page.reload();
  await tab(page, 'Check a pod');
  await expect(page.getByLabel('What does a real pod have?')).toHaveValue('');
});

test('a pasted Dockerfile or an opened config becomes the image layer', async ({ page }) => {
  await open(page, { files });
  await tab(page, 'Check a pod');
  await page.getByLabel('Paste a Dockerfile').focus();
  await paste(page, 'not a Dockerfile');
  await expect(page.getByRole('tabpanel').getByRole('alert')).toContainText('Nothing was added');
  await paste(page, 'FROM scratch\nENV NODE_VERSION=20.1\n');
  await expect(page.getByLabel('Image file')).toHaveValue('Dockerfile');

  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Open a Dockerfile' }).click();
  const buffer = Buffer.from('{"config": {"Env": ["NODE_VERSION=22.0"]}}');
  await (await chooser).setFiles({ name: 'built.json', mimeType: 'application/json', buffer });
  await expect(page.getByLabel('Image file')).toHaveValue('built.json');
  await tab(page, 'Variables');
  await expect(finalValue(page, 'NODE_VERSION')).toHaveText('22.0');

  await tab(page, 'Check a pod');
  await page.getByLabel('Image file').selectOption('Dockerfile');
  await tab(page, 'Variables');
  await expect(finalValue(page, 'NODE_VERSION')).toHaveText('20.1');
});

test('a paste that misses the box is still the pod’s output, and makes no file', async ({ page }) => {
  await open(page, { files });
  await tab(page, 'Check a pod');
  await expect(page.getByLabel('What does a real pod have?')).toBeVisible();
  await paste(page, 'DB=pasted-secret\n');
  await expect(variable(page, 'DB')).toContainText('differs');
  await paste(page, 'DB=hunter1\nOTHER=1\n');
  await expect(page.getByText('2 lines from a real pod')).toBeVisible();
  const names = page.getByRole('navigation', { name: 'Files' }).getByRole('button');
  await expect(names).toHaveCount(1);

  await tab(page, 'Variables');
  await paste(page, service('cache'));
  await expect(names).toHaveCount(2);
});
