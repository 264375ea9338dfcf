import {
  account,
  clipboardText,
  editor,
  expect,
  finalValue,
  findings,
  open,
  replaceText,
  row,
  selectedText,
  switchTo,
  table,
  test,
  toggle,
} from './support/app.ts';
import { configMap, deployment, service, stream } from './support/manifests.ts';

test('the example’s table is read, asked and narrowed', async ({ page }) => {
  await open(page);

  await test.step('a row names its winner and its nearest loser, and a layer narrows the table', async () => {
    await expect(finalValue(page, 'LOG_LEVEL')).toHaveText('debug');
    await expect(row(page, 'LOG_LEVEL').getByRole('button', { name: 'wins app.yaml:21 env' })).toBeVisible();
    const loser = row(page, 'LOG_LEVEL').getByRole('button', { name: 'shadowed info app.yaml:35 ConfigMap defaults' });
    await expect(loser.getByText('info')).toHaveCSS('text-decoration-line', 'line-through');

    await page.getByRole('button', { name: 'Layers', exact: true }).click();
    await page
      .getByRole('dialog')
      .getByRole('button', { name: /Secret database/ })
      .click();
    await expect(table(page).getByRole('rowheader')).toHaveText(['DB_HOST', 'DB_PASSWORD']);
    await page.getByRole('button', { name: 'Show all' }).click();
    await expect(row(page, 'LOG_LEVEL')).toBeVisible();
  });

  await test.step('an open row gives each candidate and each $(VAR) step', async () => {
    await expect(account(page, 'LOG_LEVEL')).toHaveText([
      /wins.*debug.*app\.yaml:21/,
      /shadowed.*ConfigMap defaults.*info.*app\.yaml:35/,
    ]);
    await toggle(page, 'CACHE_URL').click();
    await expect(account(page, 'CACHE_URL').getByRole('listitem')).toHaveText([
      /\$\(CACHE_HOST\) stays as written/,
      /\$\(REDIS_PORT\) becomes 6379/,
    ]);
    await expect(account(page, 'LOG_LEVEL')).toHaveCount(0);
  });

  await test.step('a name that is not set is answered with why not', async () => {
    await page.getByRole('searchbox', { name: /Filter/ }).fill('LOGLEVEL');
    const answer = page.getByRole('region', { name: 'Why not?' });
    await expect(answer).toContainText('Nothing in the files sets LOGLEVEL');
    await answer.getByRole('button', { name: 'Show LOG_LEVEL' }).click();
    await expect(account(page, 'LOG_LEVEL').first()).toBeVisible();
    await expect(answer).toHaveCount(0);
  });

  await test.step('a secret is masked, and not searched, until it is revealed', async () => {
    const inspector = page.getByRole('region', { name: 'Inspector' });
    await toggle(page, 'DB_PASSWORD').click();
    await expect(account(page, 'DB_PASSWORD')).toHaveCount(1);
    expect(await inspector.innerHTML()).not.toContain('correct-horse');
    await page.getByRole('searchbox', { name: /Filter/ }).fill('horse');
    await expect(table(page).getByRole('rowheader')).toHaveCount(0);
    await page.getByRole('searchbox', { name: /Filter/ }).clear();
    await page.getByRole('button', { name: 'Reveal secrets' }).click();
    await expect(finalValue(page, 'DB_PASSWORD')).toHaveText('correct-horse');
  });

  await test.step('the filter, conflicts only and the folded links narrow the table', async () => {
    await expect(row(page, 'REDIS_SERVICE_HOST')).toHaveCount(0);
    await page.getByRole('button', { name: /more variables from Services/ }).click();
    await expect(finalValue(page, 'REDIS_SERVICE_PORT')).toHaveText('6379');

    await page.getByRole('button', { name: /Conflicts only/ }).click();
    await expect(table(page).getByRole('rowheader')).toHaveText(['LOG_LEVEL', 'REDIS_PORT', 'DB_HOST']);
    await page.keyboard.press('/');
    await page.keyboard.type('log');
    await expect(table(page).getByRole('rowheader')).toHaveText(['LOG_LEVEL']);
  });
});

test('rows are reached by link, fix, picker and keyboard', async ({ page }) => {
  await test.step('a link, a jump and a fix each bring a row and its account into view', async () => {
    const padding = Array.from({ length: 70 }, (_, index) => `- { name: PAD_${index}, value: x }`).join('\n');
    const fields = `env:\n${padding}\n- { name: URL, value: "http://$(HOST)" }\n- { name: HOST, value: db }`;
    await open(page, { files: { 'app.yaml': deployment('api', fields) }, view: { row: 'PAD_60' } });
    await expect(account(page, 'PAD_60')).toBeInViewport({ ratio: 1 });

    await findings(page).getByRole('button', { name: 'Why?' }).click();
    await expect(toggle(page, 'URL')).toBeFocused();
    await findings(page).getByRole('button', { name: /^Fix/ }).click();
    await expect(finalValue(page, 'URL')).toHaveText('http://db');
    await expect(toggle(page, 'URL')).toBeFocused();
    await expect(account(page, 'URL')).toBeInViewport({ ratio: 0.99 });
  });

  await test.step('args are expanded, blanks at the end of a value are drawn, and a copy is exact', async () => {
    const fields = 'args: ["--at=$(HOST)"]\nenv:\n- { name: HOST, value: db }\n- { name: TEXT, value: "a b \\n" }';
    await switchTo(page, { files: { 'app.yaml': deployment('api', fields) } });
    await expect(page.getByRole('region', { name: 'Inspector' }).getByText('--at=db')).toBeVisible();
    await expect(finalValue(page, 'TEXT')).toHaveText('a b·\\n');
    await page.getByRole('button', { name: 'Copy the value of TEXT' }).click();
    await expect.poll(() => clipboardText(page)).toBe('a b \n');
  });

  await test.step('the picker shows each status, and is searched and worked by keyboard', async () => {
    const blocked = deployment('worker', 'envFrom:\n- configMapRef: { name: absent }');
    await switchTo(page, {
      files: { 'app.yaml': stream(deployment('api', 'env: [{ name: WHO, value: api }]'), blocked) },
      settings: { complete: true },
    });
    await page.getByRole('searchbox', { name: /Filter/ }).fill('WHO');
    await expect(page.getByRole('region', { name: 'Why not?' })).toBeVisible();
    await expect(findings(page)).toContainText('configmap "absent" not found');
    await page.getByRole('button', { name: /^Container:/ }).click();
    await expect(page.getByRole('option')).toHaveText([/api.*starts/, /worker.*blocked/]);
    await page.getByRole('combobox', { name: 'Search containers' }).pressSequentially('api');
    await page.keyboard.press('Enter');
    await expect(finalValue(page, 'WHO')).toHaveText('api');
    await expect(page.getByRole('button', { name: /^Container:/ })).toBeFocused();
  });

  await test.step('arrow keys go from row to row', async () => {
    await switchTo(page, {
      files: { 'app.yaml': deployment('api', 'env: [{ name: A, value: a }, { name: B, value: b }]') },
    });
    await toggle(page, 'A').focus();
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await expect(account(page, 'B')).toHaveCount(1);
  });
});

test('the table and the editor lead to each other', async ({ page }) => {
  await test.step('a first visit shows the example’s warning whole', async () => {
    await page.setViewportSize({ width: 1440, height: 860 });
    await open(page);
    await editor(page);
    await expect(page.getByRole('region', { name: 'Findings for this container' })).toBeInViewport({ ratio: 1 });
  });

  await test.step('a candidate selects its text, Escape comes back, and the cursor marks its row', async () => {
    const lines = await editor(page);
    await expect(lines).toContainText('shadowed by env');
    const loser = row(page, 'LOG_LEVEL').getByRole('button', { name: 'shadowed info' });
    await loser.click();
    await expect.poll(() => selectedText(page)).toBe('info');
    await page.keyboard.press('Escape');
    await expect(loser).toBeFocused();

    await lines.getByText('status.podIP').click();
    await expect(table(page).locator('[aria-current]').getByRole('rowheader')).toHaveText('POD_IP');
  });

  await test.step('the divider is moved by pointer and by keyboard', async () => {
    const divider = page.getByRole('separator', { name: 'Resize the editor' });
    await divider.hover();
    await page.mouse.down();
    await page.mouse.move(720, 400);
    await page.mouse.up();
    await divider.press('ArrowLeft');
    await expect(divider).toHaveAttribute('aria-valuenow', '48');
    expect((await page.getByRole('region', { name: 'Source' }).boundingBox()).width).toBeCloseTo(0.48 * 1440, 0);
  });

  await test.step('the cursor on a key shows where it arrives and where it loses', async () => {
    const from = 'envFrom:\n- configMapRef: { name: shared }\n';
    const text = stream(
      configMap('shared', 'COLOUR: teal'),
      deployment('api', from),
      deployment('web', `${from}env: [{ name: COLOUR, value: red }]`),
      service('api'),
    );
    await switchTo(page, { files: { 'app.yaml': text }, view: { container: 'default/Deployment/api/app' } });
    await (await editor(page)).getByText('teal').click();
    const reach = page.getByRole('region', { name: 'Reach of this key' });
    await expect(reach).toContainText('It reaches 1 container and loses in 1.');
    await reach.getByRole('button', { name: /Deployment web/ }).click();
    await expect(finalValue(page, 'COLOUR')).toHaveText('red');
  });

  await test.step('markup in names, values and paths stays text', async () => {
    const markup = '<img src=x id=planted>';
    const fields = `args: ["${markup}"]\nenv:\n- { name: "<b id>", value: "${markup}$(${markup})" }\n- { name: __proto__, value: ordinary }`;
    await switchTo(page, { files: { [`${markup}.yaml`]: deployment('api', fields) }, view: { row: '<b id>' } });
    await expect(finalValue(page, '<b id>')).toHaveText(`${markup}$(${markup})`);
    await expect(finalValue(page, '__proto__')).toHaveText('ordinary');
    await editor(page);
    await expect(page.getByRole('navigation', { name: 'Files' })).toHaveText(`${markup}.yaml`);
    await expect(page.locator('#planted, b[id]')).toHaveCount(0);
  });

  await test.step('what is not known shows beside each answer that it could change', async () => {
    const fields = 'envFrom:\n- configMapRef: { name: here }\n- secretRef: { name: elsewhere }';
    await switchTo(page, { files: { 'app.yaml': stream(deployment('api', fields), configMap('here', 'MODE: fast')) } });
    await expect(finalValue(page, 'MODE')).toContainText('unless Secret elsewhere sets it');
    await expect(row(page, 'MODE').getByRole('button', { name: 'wins so far' })).toBeVisible();
    await page.getByRole('searchbox', { name: /Filter/ }).fill('OTHER');
    await expect(page.getByRole('region', { name: 'Why not?' })).toContainText('Secret elsewhere');

    const release = 'apiVersion: helm.cattle.io/v1\nkind: HelmChart\nmetadata: { name: jobs }\nspec: { chart: jobs }\n';
    await replaceText(page, release);
    await expect(page.getByRole('heading', { name: 'The containers are not known' })).toBeVisible();
    await page.getByRole('tab', { name: 'Caveats 1' }).click();
    await expect(page.getByRole('region', { name: 'List of caveats' })).toContainText('HelmChart');
    await expect(page.getByRole('tab', { name: 'Findings 0' })).toHaveCount(0);
  });
});
