import { storedIn } from './sharing-support.ts';
import {
  editor,
  editorText,
  expect,
  finalValue,
  findings,
  fragmentOf,
  open,
  paste,
  replaceText,
  row,
  switchTo,
  test,
} from './support/app.ts';
import { deployment } from './support/manifests.ts';

const OWN = deployment('own', 'env:\n- name: GREETING\n  value: hello');
const UNQUOTED = deployment('api', 'env:\n- name: PORT\n  value: 8080 # the listener');

const tabs = (page) => page.getByRole('navigation', { name: 'Files' }).getByRole('button');

async function fileAction(page, name) {
  await page.getByRole('button', { name: 'File actions' }).click();
  await page.getByRole('menuitem', { name }).click();
}

test('before the editor is there, the example shows and a paste is taken', async ({ page }) => {
  await open(page);

  await test.step('the table does not wait for Monaco', async () => {
    await expect(finalValue(page, 'LOG_LEVEL')).toHaveText('debug');
    await expect(page.getByRole('region', { name: 'Text of app.yaml' })).toContainText('kind: Deployment');
  });

  await test.step('a pasted link opens, whatever address it was made at', async () => {
    await paste(page, `https://example.org/whyenv/${fragmentOf({ files: { 'own.yaml': OWN } })}\n`);
    await expect(finalValue(page, 'GREETING')).toHaveText('hello');
    await page.goBack();
    await expect(finalValue(page, 'LOG_LEVEL')).toHaveText('debug');
  });

  await test.step('the Paste button reads the clipboard, and a later paste becomes another file', async () => {
    await page.evaluate((text) => navigator.clipboard.writeText(text), OWN);
    await page.getByRole('button', { name: 'Paste', exact: true }).click();
    await expect(finalValue(page, 'GREETING')).toHaveText('hello');
    await paste(page, deployment('second'));
    await expect(tabs(page)).toHaveText(['app.yaml', 'pasted.yaml']);
    await expect(page.getByRole('button', { name: /^Container:/ })).toContainText('second');
  });
});

test('a paste takes the place of the example', async ({ page }) => {
  await open(page);

  await test.step('a paste anywhere on the page, or in the middle of the editor, takes the place of the example', async () => {
    for (const isInEditor of [false, true]) {
      await expect(page.getByText('This is an example.')).toBeVisible();
      if (isInEditor) await (await editor(page)).click();
      await paste(page, OWN);
      await expect(finalValue(page, 'GREETING')).toHaveText('hello');
      await expect(page.getByText('This is an example.')).toHaveCount(0);
      expect(await editorText(page)).toBe(OWN);
      await page.getByRole('button', { name: 'Undo' }).click();
    }
  });

  await test.step('a paste also takes the place of the example after a character was typed in it', async () => {
    await row(page, 'LOG_LEVEL').getByRole('button', { name: 'wins' }).click();
    await expect(page.getByRole('textbox', { name: /Text of app/ })).toBeFocused();
    await page.keyboard.press('End');
    await page.keyboard.type('x');
    await expect(finalValue(page, 'LOG_LEVEL')).toHaveText('debugx');
    await expect.poll(() => storedIn(page)).toMatch(/debugx.*correct-horse/);
    await expect(page.getByText('Closing this tab loses')).toHaveCount(0);
    await paste(page, OWN);
    await expect(finalValue(page, 'GREETING')).toHaveText('hello');
    expect(await editorText(page)).toBe(OWN);
    await page.getByRole('button', { name: 'Undo' }).click();
    await expect(finalValue(page, 'LOG_LEVEL')).toHaveText('debugx');
  });

  await test.step('a paste also takes the place of the example after its fix was tried', async () => {
    await findings(page).getByRole('button', { name: /^Fix/ }).click();
    await expect(finalValue(page, 'CACHE_URL')).toHaveText('redis://redis:6379');
    await paste(page, OWN);
    await expect(finalValue(page, 'GREETING')).toHaveText('hello');
    await expect(tabs(page)).toHaveText(['app.yaml']);
  });
});

test('typing, fixes and changes to files are followed and undone', async ({ page }) => {
  await test.step('the table follows typing, and stays while the document is half typed', async () => {
    await open(page, { files: { 'app.yaml': OWN } });
    await (await editor(page)).getByText('hello').click();
    await page.keyboard.press('End');
    await page.keyboard.type('-there');
    await expect(finalValue(page, 'GREETING')).toHaveText('hello-there');
    await page.keyboard.type(': [x');
    await expect(findings(page).getByRole('img', { name: 'Error' })).toBeVisible();
    await expect(page.locator('.squiggly-error')).not.toHaveCount(0);
    await expect(row(page, 'GREETING')).toBeVisible();
  });

  await test.step('a fix in a finding keeps comments and CRLF, and Undo takes it back', async () => {
    const text = UNQUOTED.replaceAll('\n', '\r\n');
    await switchTo(page, { files: { 'app.yaml': text } });
    await editor(page);
    await findings(page).getByRole('button', { name: 'Quote the value' }).click();
    await expect(page.getByText('starts', { exact: true })).toBeVisible();
    expect(await editorText(page)).toBe(text.replace('8080', '"8080"'));
    await page.getByRole('button', { name: 'Undo' }).click();
    await expect(page.getByText('rejected', { exact: true })).toBeVisible();
    expect(await editorText(page)).toBe(text);
  });

  await test.step('a finding is a marker with a quick fix, which Ctrl+Z takes back', async () => {
    await switchTo(page, { files: { 'app.yaml': UNQUOTED } });
    const lines = await editor(page);
    await expect(page.locator('.squiggly-error')).toHaveCount(1);
    await lines.getByText('8080').click();
    await page.keyboard.press('ControlOrMeta+.');
    await expect(page.locator('.action-widget').first()).toContainText('Quote the value');
    await page.keyboard.press('Enter');
    await expect(lines).toContainText('"8080"');
    await expect(page.locator('.squiggly-error')).toHaveCount(0);
    await page.keyboard.press('ControlOrMeta+Z');
    await expect(page.getByText('rejected', { exact: true })).toBeVisible();
    expect(await editorText(page)).toBe(UNQUOTED);
  });

  await test.step('files are added, renamed and removed, and a removal is undone', async () => {
    await switchTo(page, { files: { 'app.yaml': '# nothing yet\n' } });
    await page.getByRole('button', { name: 'New file' }).click();
    await replaceText(page, OWN);
    await expect(finalValue(page, 'GREETING')).toHaveText('hello');

    await fileAction(page, 'Rename this file');
    const name = page.getByRole('textbox', { name: /New path/ });
    await expect(name).toBeFocused();
    await name.fill('app.yaml');
    await name.press('Enter');
    await expect(page.getByText('app.yaml already exists.')).toBeVisible();
    await name.fill('own.yaml');
    await name.press('Enter');
    await expect(tabs(page)).toHaveText(['app.yaml', 'own.yaml']);

    await fileAction(page, 'Remove this file');
    await expect(page.getByText('No container yet')).toBeVisible();
    await page.getByRole('button', { name: 'Undo' }).click();
    await expect(finalValue(page, 'GREETING')).toHaveText('hello');
    expect(await editorText(page)).toBe(OWN);
  });
});

test('a long paste goes in at the cursor, whole, and can be typed in', async ({ page }) => {
  const padding = '# padding, line after line\n'.repeat(30_000);
  await open(page, { files: { 'app.yaml': OWN } });
  await (await editor(page)).click();
  await page.keyboard.press('ControlOrMeta+Home');
  await paste(page, padding);
  await expect(page.getByRole('button', { name: 'Undo' })).toBeVisible();
  const winner = row(page, 'GREETING').getByRole('button', { name: 'wins' });
  await expect(winner).toHaveAttribute('title', /app\.yaml:30017/);
  await winner.click();
  await expect(page.getByRole('textbox', { name: /Text of app/ })).toBeFocused();
  await page.keyboard.type('bye');
  await expect(finalValue(page, 'GREETING')).toHaveText('bye');
  expect((await editorText(page)) === padding + OWN.replace('hello', 'bye')).toBe(true);
});

test('typing lands in the right place in a file with a byte order mark, CRLF or mixed line ends', async ({ page }) => {
  await open(page);
  await editor(page);
  for (const text of [`\uFEFF${OWN.replaceAll('\n', '\r\n')}`, OWN.replace('\n', '\r\n')]) {
    await switchTo(page, { files: { 'app.yaml': text } });
    await row(page, 'GREETING').getByRole('button', { name: 'wins' }).click();
    await expect(page.getByRole('textbox', { name: /Text of app/ })).toBeFocused();
    await page.keyboard.type('bye');
    await expect(finalValue(page, 'GREETING')).toHaveText('bye');
  }
});
