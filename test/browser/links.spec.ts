import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { deflateRawSync } from 'node:zlib';
import {
  changeFragment,
  chooseWork,
  dialog,
  greeting,
  otherOrigin,
  scenarioIn,
  share,
  WITH_SECRET,
} from './sharing-support.ts';
import {
  account,
  clipboardText,
  editorText,
  expect,
  expectAccessible,
  finalValue,
  fragmentOf,
  open,
  paste,
  replaceText,
  switchTo,
  test,
  toggle,
} from './support/app.ts';
import { configMap, deployment, stream } from './support/manifests.ts';

const FROZEN = JSON.parse(readFileSync('test/scenario/frozen/v1-links.json', 'utf8'));
const linkTo = (value) => fragmentOf({ files: { 'app.yaml': greeting(value) } });

test('a link restores text of any script, the settings, the container and the open row', async ({ page, browser }) => {
  const text = stream(deployment('web'), greeting('grüße 世界 🌍'));
  await open(page, {
    files: { 'файл.yaml': text },
    settings: { namespace: 'shop' },
    view: { container: 'shop/Deployment/api/app' },
  });
  await toggle(page, 'GREETING').click();
  const link = await share(page);
  await page.getByRole('button', { name: 'Copy link' }).click();
  await expect.poll(() => clipboardText(page)).toBe(link);
  expect(scenarioIn(link)).toEqual({
    files: { 'файл.yaml': text },
    settings: { namespace: 'shop', kubernetes: expect.stringMatching(/^1\.\d+/) },
    view: { container: 'shop/Deployment/api/app', row: 'GREETING' },
  });

  const other = await browser.newPage();
  await other.goto(link);
  await expect(finalValue(other, 'GREETING')).toHaveText('grüße 世界 🌍');
  await expect(account(other, 'GREETING')).toContainText('файл.yaml');
  await other.close();
});

test('released links open', async ({ page }) => {
  await test.step('a released link opens, and says that it is redacted', async () => {
    await page.goto(`./${FROZEN.everything}`);
    await expect(account(page, 'GREETING')).toContainText(['grüße 世界 🌍', 'hello']);
    await expect(page.getByText('Its redacted values are unknown')).toBeVisible();
  });

  await test.step('a link keeps its comparison', async () => {
    await page.goto(`./${FROZEN.comparison}`);
    await expect(
      page.getByRole('region', { name: /^Compar/ }).or(page.getByRole('dialog', { name: /^Compar/ })),
    ).toBeVisible();
  });
});

test('Share and Export say what goes out', async ({ page, baseURL }) => {
  await test.step('Share gives a Markdown link', async () => {
    await open(page);
    expect((await share(page, 'Markdown')).replace(/#v1=[\w-]+/, '')).toBe(`[Open in whyenv](<${baseURL}>)`);
    await page.keyboard.press('Escape');
  });

  await test.step('Share lists what it redacted, and holds secrets only while they are asked for', async () => {
    await switchTo(page, { files: { 'app.yaml': WITH_SECRET } });
    const link = await share(page);
    expect(scenarioIn(link)).toMatchObject({
      redacted: true,
      files: { 'app.yaml': WITH_SECRET.replace('hunter-two', 'REDACTED-1') },
    });
    await expect(dialog(page, 'Share').getByRole('status')).toContainText(`${link.length} characters`);
    await expect(page.getByRole('switch', { name: 'Hide DB_PASSWORD' })).toBeChecked();
    await expect(page.getByRole('switch', { name: 'Hide DB_PASSWORD' })).toHaveAccessibleDescription(/^app\.yaml:19/);

    const box = page.getByRole('textbox', { name: 'Link' });
    await page.getByLabel('Include secret values').check();
    await expect(page.getByText('Included as they are')).toBeVisible();
    expect(scenarioIn(await box.inputValue()).files['app.yaml']).toBe(WITH_SECRET);
    await page.getByLabel('Include secret values').uncheck();
    expect(['', link]).toContain(await box.inputValue());
    await page.keyboard.press('Escape');
  });

  await test.step('a long link gets a warning, which goes once only the container is shared', async () => {
    await switchTo(page, {
      files: { 'app.yaml': greeting('hi'), 'big.yaml': configMap('big', `A: x${randomBytes(5000).toString('hex')}`) },
    });
    await share(page);
    await expect(dialog(page, 'Share').getByRole('alert')).toContainText('too long for Discord and Slack');
    await page.getByLabel('Only what this container needs').check();
    await expect(page.getByRole('region', { name: 'What goes in' })).not.toContainText('big.yaml');
    await expect(dialog(page, 'Share').getByRole('alert')).toBeHidden();
    expect(scenarioIn(await page.getByRole('textbox', { name: 'Link' }).inputValue()).files).toEqual({
      'app.yaml': greeting('hi'),
    });
    await page.keyboard.press('Escape');
  });

  await test.step('Export masks secrets until they are asked for, and downloads a file', async () => {
    await switchTo(page, { files: { 'app.yaml': WITH_SECRET } });
    await page.getByRole('button', { name: 'Export' }).click();
    const box = page.getByRole('textbox', { name: 'Exported text' });
    await expect(box).toHaveValue(/\| `DB_PASSWORD` \| `•+` \|/);
    await page.getByRole('radio', { name: 'Shell' }).check();
    await expect(box).toHaveValue(/^# masked: DB_PASSWORD="•+"$/m);
    await page.getByLabel('Include secret values').check();
    await expect(box).toHaveValue(/export DB_PASSWORD='hunter-two'/);
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name: 'Download' }).click(),
    ]);
    expect([download.suggestedFilename(), readFileSync(await download.path(), 'utf8')]).toEqual([
      'api.sh',
      await box.inputValue(),
    ]);
  });
});

test('a changed fragment, Back and Forward lose no edit', async ({ page }) => {
  await open(page);
  await replaceText(page, WITH_SECRET);
  await changeFragment(page, linkTo('first'));
  await expect(finalValue(page, 'GREETING')).toHaveText('first');
  await replaceText(page, greeting('edited'));
  await changeFragment(page, linkTo('second'));
  await expect(finalValue(page, 'GREETING')).toHaveText('second');

  await page.goBack();
  await expect(finalValue(page, 'GREETING')).toHaveText('edited');
  await page.goBack();
  await expect(finalValue(page, 'GREETING')).toHaveText('mine');
  expect(await editorText(page)).toBe(WITH_SECRET);
  await page.goForward();
  await expect(finalValue(page, 'GREETING')).toHaveText('edited');
  await page.getByRole('button', { name: 'Go to my work' }).click();
  await expect(finalValue(page, 'GREETING')).toHaveText('mine');
});

test('a link that cannot be opened says why, and leaves the work alone', async ({ page }) => {
  await open(page);
  await paste(page, greeting('mine'));
  await expect(finalValue(page, 'GREETING')).toHaveText('mine');
  const bomb = `#v1=${deflateRawSync(Buffer.alloc(200 * 2 ** 20, ' ')).toString('base64url')}`;
  for (const [fragment, words] of [
    [FROZEN.everything.slice(0, 300), 'cut off'],
    ['#v1=_____w', 'corrupt'],
    ['#v2=abc', 'needs a newer whyenv'],
    [bomb, 'limit of 64 MiB'],
    ['#lesson=nothing', 'no such lesson'],
  ]) {
    await changeFragment(page, fragment);
    await expect(page.getByRole('complementary', { name: 'Notices' }).getByRole('alert')).toContainText(words);
    await expect(finalValue(page, 'GREETING')).toHaveText('mine');
  }
  await expectAccessible(page);
});

test('a scenario file is saved redacted, and opens again beside the work', async ({ page }) => {
  await open(page, { files: { 'app.yaml': WITH_SECRET } });
  await chooseWork(page, 'Save scenario file…');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Save file' }).click(),
  ]);
  expect(download.suggestedFilename()).toBe('api.whyenv.json');
  const buffer = readFileSync(await download.path());
  expect(JSON.parse(buffer.toString()).files['app.yaml']).toContain('value: REDACTED-1');

  await page.keyboard.press('Escape');
  await replaceText(page, greeting('typed'));
  const pick = async (contents) => {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), chooseWork(page, 'Open scenario file…')]);
    await chooser.setFiles({ name: 'a.whyenv.json', mimeType: 'application/json', buffer: contents });
  };
  await pick(Buffer.from('{"files": {"a": 1}}'));
  await expect(page.getByText('files must be an object of strings')).toBeVisible();
  await pick(buffer);
  await expect(finalValue(page, 'GREETING')).toHaveText('mine');
  await page.goBack();
  await expect(finalValue(page, 'GREETING')).toHaveText('typed');
});

test('a dropped scenario file opens as a scenario', async ({ page }) => {
  await open(page);
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], 'old.whyenv.json'));
      return transfer;
    },
    readFileSync('test/scenario/frozen/v1.whyenv.json', 'utf8'),
  );
  await page.getByRole('main').dispatchEvent('drop', { dataTransfer });
  await expect(finalValue(page, 'GREETING')).toHaveText('grüße 世界 🌍');
});

test('the input of whyenv open is fetched from beside the app', async ({ page, baseURL }) => {
  const server = await otherOrigin(baseURL, { '/whyenv/open/abc': JSON.stringify({ files: { stdin: WITH_SECRET } }) });
  await page.goto(`${server.origin}/whyenv/#open=abc`);
  await expect(finalValue(page, 'GREETING')).toHaveText('mine');
  await expect(page).toHaveURL(`${server.origin}/whyenv/`);
  await changeFragment(page, '#open=gone');
  await expect(page.getByText('That whyenv open has ended')).toBeVisible();
  server.close();
});

test('the header and its dialogs are accessible and fit, wide and light or narrow and dark', async ({ page }) => {
  await open(page, { files: { 'app.yaml': WITH_SECRET }, settings: { vcluster: '0.15.0' } });
  for (const [colorScheme, width] of [
    ['light', 1280],
    ['dark', 360],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 740 });
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    await share(page);
    await expect(page.getByRole('switch').first()).toBeVisible();
    await expectAccessible(page);
    await page.keyboard.press('Escape');
    await page.getByRole('button', { name: 'Export' }).click();
    await expect(page.getByRole('textbox', { name: 'Exported text' })).toHaveValue(/GREETING/);
    await expectAccessible(page);
    await page.keyboard.press('Escape');
  }
});
