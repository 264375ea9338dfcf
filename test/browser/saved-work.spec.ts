import { readFileSync } from 'node:fs';
import { allPlants, holdsPlant } from '../scenario/plants.ts';
import { changeFragment, chooseWork, dialog, greeting, storedIn, WITH_SECRET } from './sharing-support.ts';
import {
  editorText,
  expect,
  expectAccessible,
  finalValue,
  fragmentOf,
  open,
  replaceText,
  test,
} from './support/app.ts';

const stored = (page) => expect.poll(() => storedIn(page));

async function type(page, text, savedWord) {
  await replaceText(page, text);
  await stored(page).toContain(savedWord);
  await expect(page.getByRole('banner').getByText(/^Saved/)).toBeVisible();
}

test('work survives a reload, without its secret values', async ({ page }) => {
  await open(page);
  await type(page, WITH_SECRET, 'GREETING: mine');
  expect(await storedIn(page)).not.toContain('hunter-two');
  await page.reload();
  await expect(page.getByText('Secret values were redacted when this was saved')).toBeVisible();
  expect(await editorText(page)).toBe(WITH_SECRET.replace('hunter-two', 'REDACTED-1'));
});

test('secret values are kept while the reader asks for it', async ({ page }) => {
  await open(page);
  await replaceText(page, WITH_SECRET);
  await chooseWork(page, 'Keep secret values');
  await stored(page).toContain('hunter-two');
  await page.reload();
  expect(await editorText(page)).toBe(WITH_SECRET);
  await chooseWork(page, 'Keep secret values');
  await stored(page).not.toContain('hunter-two');
  expect(await editorText(page)).toBe(WITH_SECRET);
});

test('no planted secret reaches the storage', async ({ page }) => {
  const scenario = allPlants(5);
  await open(page);
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), chooseWork(page, 'Open scenario file…')]);
  await chooser.setFiles({
    name: 'a.json',
    mimeType: 'application/json',
    buffer: Buffer.from(JSON.stringify(scenario)),
  });
  await stored(page).toContain(Object.keys(scenario.files).at(-1));
  expect(holdsPlant(await storedIn(page))).toBe(false);
});

test('an edited link survives a reload, and does not take the place of the work', async ({ page, context }) => {
  await open(page);
  await type(page, greeting('mine'), 'value: mine');
  await changeFragment(page, fragmentOf({ files: { 'theirs.yaml': greeting('theirs') } }));
  await expect(finalValue(page, 'GREETING')).toHaveText('theirs');
  expect(await storedIn(page)).not.toContain('theirs');
  await type(page, greeting('edited'), 'value: edited');
  await page.reload();
  await expect(finalValue(page, 'GREETING')).toHaveText('edited');

  const later = await context.newPage();
  await open(later);
  await expect(finalValue(later, 'GREETING')).toHaveText('mine');
  await chooseWork(later, 'Saved work…');
  await expect(dialog(later, 'Saved work').getByRole('listitem')).toHaveCount(2);
  await expectAccessible(later);
  await later.getByRole('button', { name: /theirs.yaml.*edited link/ }).click();
  await expect(finalValue(later, 'GREETING')).toHaveText('edited');
});

test('two tabs that edit the same work each keep theirs', async ({ page, context }) => {
  await open(page);
  await type(page, greeting('start'), 'value: start');
  const other = await context.newPage();
  await open(other);
  await type(other, greeting('second'), 'value: second');
  await page.bringToFront();
  await type(page, greeting('first'), 'value: first');
  await Promise.all([page.reload(), other.reload()]);
  await expect(finalValue(page, 'GREETING')).toHaveText('first');
  await expect(finalValue(other, 'GREETING')).toHaveText('second');
});

test('a new scenario leaves the last one saved, until it is deleted', async ({ page }) => {
  await open(page);
  await type(page, greeting('mine'), 'value: mine');
  await chooseWork(page, 'New scenario');
  await expect(page.getByText('No container yet')).toBeVisible();
  await chooseWork(page, 'Saved work…');
  await page.getByRole('button', { name: 'Delete all…' }).click();
  expect(await storedIn(page)).toContain('value: mine');
  await page.getByRole('button', { name: 'Delete', exact: true }).click();
  await expect(page.getByText('Nothing is saved in this browser')).toBeVisible();
  expect(await storedIn(page)).not.toContain('value: mine');
});

test('where storage is full, the reader is told and asked before leaving', async ({ page }) => {
  await page.addInitScript(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('full', 'QuotaExceededError');
    };
  });
  await open(page);
  await replaceText(page, greeting('mine'));
  await expect(page.getByText('could not save your work')).toBeVisible();
  const [asked] = await Promise.all([page.waitForEvent('dialog'), page.close({ runBeforeUnload: true })]);
  expect(asked.type()).toBe('beforeunload');
  await asked.accept();
});

test('what a released version stored still opens', async ({ page }) => {
  const frozen = JSON.parse(readFileSync('test/scenario/frozen/v1-storage.json', 'utf8'));
  await page.goto('./favicon.svg');
  await page.evaluate(async ({ local, database, store, records }) => {
    Object.assign(localStorage, local);
    const request = indexedDB.open(database, 1);
    request.onupgradeneeded = () => {
      const created = request.result.createObjectStore(store);
      for (const [key, value] of Object.entries(records)) created.put(value, key);
    };
    await new Promise((resolve) => request.addEventListener('success', resolve));
  }, frozen);
  await open(page);
  await expect(finalValue(page, 'GREETING')).toHaveText('grüße 世界 🌍');
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
});

test('the chosen theme lasts', async ({ page }) => {
  await open(page);
  await page.getByRole('button', { name: 'Theme' }).click();
  await page.getByRole('menuitemcheckbox', { name: 'Dark' }).click();
  await page.reload();
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
});
