import { join } from 'node:path';
import { tgzOf } from '../support/archives.ts';
import {
  editor,
  expect,
  expectAccessible,
  finalValue,
  open,
  paste,
  selectedText,
  table,
  test,
  toggle,
} from './support/app.ts';
import { drop, write } from './support/drop.ts';
import { deployment } from './support/manifests.ts';

const ENV = `env:
- name: LOG_LEVEL
  value: {{ required "Set logLevel" .Values.logLevel | quote }}
- name: URL
  value: https://{{ .Values.host }}/{{ .Release.Name }}`;

const chartOf = (version, host) => ({
  'shop/Chart.yaml': `apiVersion: v2\nname: shop\nversion: ${version}\n`,
  'shop/values.yaml': `logLevel: info\nhost: ${host}\n`,
  'shop/templates/api.yaml': deployment('api', ENV),
});

const values = (page) => page.getByRole('region', { name: 'Values', exact: true });

const way = (page, name) => page.getByRole('list', { name: `The way of ${name}` });

/** The text of all scripts that the page and its workers load from now on. */
function watchScripts(context) {
  const texts = [];
  context.on('request', (request) => {
    if (request.url().endsWith('.js')) texts.push(fetch(request.url()).then((response) => response.text()));
  });
  return async () => (await Promise.all(texts)).join();
}

test('a chart is dropped with values files, which are ordered, switched and overridden', async ({ page, context }) => {
  const scripts = watchScripts(context);
  const helmCode = [/--generate-name/, /toRawJson/, /gzipped tar/, /would flow into it, and is not set/];
  const folder = write({
    ...chartOf('1.0.0', 'old.example'),
    'prod.yaml': 'logLevel: warn\n',
    'trial.yaml': 'logLevel: debug\n',
    'shop-2.0.0.tgz': await tgzOf(chartOf('2.0.0', 'new.example')),
    'plain/kustomization.yaml': 'resources: [web.yaml]',
    'plain/web.yaml': deployment('web'),
  });
  await open(page);
  await drop(page, [join(folder, 'plain')]);
  await expect(page.getByRole('combobox', { name: 'kustomize release' })).toBeVisible();
  await expect(page.getByRole('banner').getByText(/^Saved/)).toBeVisible();
  await toggle(page, 'PATH').click();
  for (const code of helmCode) expect(code.test(await scripts()), `${code} without a chart`).toBe(false);

  await drop(
    page,
    ['shop', 'prod.yaml', 'trial.yaml'].map((name) => join(folder, name)),
  );
  await page.getByRole('button', { name: 'Replace them' }).click();
  await expect(finalValue(page, 'LOG_LEVEL')).toHaveText('debug');
  await expect(page.getByRole('combobox', { name: 'Helm release' })).toBeVisible();
  await page.getByRole('button', { name: /^Values/ }).click();
  await values(page).getByRole('button', { name: 'Move trial.yaml up' }).click();
  await expect(finalValue(page, 'LOG_LEVEL')).toHaveText('warn');
  await values(page).getByRole('checkbox', { name: 'Use prod.yaml' }).uncheck();
  await expect(finalValue(page, 'LOG_LEVEL')).toHaveText('debug');
  await expectAccessible(page);

  await editor(page);
  await values(page).getByRole('button', { name: 'trial.yaml', exact: true }).click();
  const reach = page.getByRole('region', { name: 'Reach of this key' });
  await expect(reach).toContainText(/logLevel.*1 variable in 1 container.*LOG_LEVEL/s);

  await values(page).getByRole('textbox', { name: 'Another flag' }).fill('logLevel=error');
  await page.keyboard.press('Enter');
  await expect(finalValue(page, 'LOG_LEVEL')).toHaveText('error');
  await expect(reach).toContainText(/LOG_LEVEL shadowed/);
  const flag = values(page).getByRole('textbox', { name: '--set logLevel' });
  await flag.fill('logLevel=');
  await expect(page.getByText('build fails', { exact: true })).toBeVisible();
  await expect(page.getByText(/Set logLevel/).first()).toBeVisible();
  await expect(finalValue(page, 'LOG_LEVEL')).toHaveText('error');
  await flag.fill('logLevel=fatal');

  await drop(page, [join(folder, 'shop-2.0.0.tgz')]);
  await expect(finalValue(page, 'URL')).toHaveText('https://new.example/release-name');
  await expect(finalValue(page, 'LOG_LEVEL')).toHaveText('fatal');
  await toggle(page, 'URL').click();
  await expect(way(page, 'URL')).toBeVisible();
  for (const code of helmCode) expect(code.test(await scripts()), `${code} with a chart`).toBe(true);
});

test('values pasted alone ask for their chart, and a pasted command finds the files', async ({ page }) => {
  await open(page);
  await editor(page);
  await paste(page, 'replicaCount: 2\nimage:\n  tag: v2\nlogLevel: warn\n');
  await expect(page.getByRole('region', { name: 'Missing chart' })).toContainText('Add the chart');
  const folder = write({ 'shop-1.0.0.tgz': await tgzOf(chartOf('1.0.0', 'a.example')), 'cut.tgz': 'Not found' });
  await drop(page, [join(folder, 'cut.tgz')]);
  await expect(page.getByRole('status', { name: 'Notices' })).toContainText('cut.tgz is cut off');
  await drop(page, [join(folder, 'shop-1.0.0.tgz')]);
  await expect(finalValue(page, 'LOG_LEVEL')).toHaveText('warn');

  await paste(page, '$ helm upgrade --install web acme/shop \\\n  -f deploy/prod.yaml --set host="b.example"');
  await expect(finalValue(page, 'URL')).toHaveText('https://b.example/webunless deploy/prod.yaml sets it');
  await toggle(page, 'URL').click();
  await way(page, 'URL')
    .getByRole('button', { name: /^Input host/ })
    .click();
  await expect(values(page).getByRole('textbox', { name: '--set host' })).toBeFocused();
  await expect(values(page).getByRole('list', { name: 'Values files' })).toContainText('deploy/prod.yamlnot provided');
  await page.getByRole('tab', { name: /^Variables/ }).click();
  await paste(page, 'logLevel: trace\n');
  await expect(finalValue(page, 'LOG_LEVEL')).toHaveText('trace');
});

test('an open row reads from the values line to the process, and each step selects its text', async ({ page }) => {
  const env = `env:
{{- if or .Values.debug .Values.metrics.enabled }}
- name: METRICS_PORT
  value: {{ .Values.metrics.port | quote }}
{{- end }}
{{- if .Values.tracing }}
- { name: TRACE_URL, value: collector }
{{- end }}
- name: DB_PASSWORD
  value: {{ .Values.password | default "spelt-out" }}`;
  const files = {
    'shop/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies: [{ name: common, version: 1.0.0 }]\n',
    'shop/values.yaml': 'debug: false\ntracing: false\nmetrics:\n  enabled: false\n  port: 9090\n',
    'shop/templates/api.yaml': deployment('api', env),
    'lib/common/Chart.yaml': 'apiVersion: v2\nname: common\nversion: 1.0.0\ntype: library\n',
    'prod.yaml': '\uFEFFmetrics:\r\n  enabled: true\r\n  port: 9100\r\n',
  };
  await open(page, { files, settings: { helmArgs: ['shop', '-f', 'prod.yaml'] } });
  await page.getByRole('region', { name: 'Missing chart' }).getByRole('button', { name: 'Use lib/common' }).click();
  await toggle(page, 'METRICS_PORT').click();
  const steps = way(page, 'METRICS_PORT').getByRole('listitem');
  await expect(steps).toHaveText([
    /^Value metrics\.port .* prod\.yaml:3$/,
    /^Template .*\{\{ \.Values\.metrics\.port \| quote \}\} api\.yaml:18$/,
    /^Condition .*if or \.Values\.debug .* api\.yaml:16$/,
    /^Switch metrics\.enabled .* prod\.yaml:2$/,
    /^Process METRICS_PORT=9100\s*$/,
  ]);
  await expectAccessible(page);
  const lines = await editor(page);
  for (const [index, text] of ['9100', '{{ .Values.metrics.port | quote }}', '{{- if or', 'true'].entries()) {
    await steps.nth(index).getByRole('button').click();
    await expect.poll(() => selectedText(page)).toContain(text);
  }
  await lines.getByText('9100').click();
  await expect(table(page).locator('[aria-current]').getByRole('rowheader')).toHaveText('METRICS_PORT');
  await expect(page.getByRole('region', { name: 'Reach of this key' })).toContainText(/metrics\.port.*METRICS_PORT/s);

  await toggle(page, 'DB_PASSWORD').click();
  await expect(way(page, 'DB_PASSWORD')).toContainText('Template');
  await expect(table(page)).not.toContainText('spelt-out');
  await page.getByRole('searchbox', { name: /Filter/ }).fill('TRACE_URL');
  await expect(page.getByRole('region', { name: 'Why not?' })).toContainText(/tracing.*values\.yaml:2/);
});
