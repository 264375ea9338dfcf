import { readFileSync } from 'node:fs';
import { changeFragment, chooseWork, dialog, greeting, storedIn } from './sharing-support.ts';
import {
  editorText,
  expect,
  expectAccessible,
  finalValue,
  fragmentOf,
  open,
  paste,
  replaceText,
  test,
} from './support/app.ts';

const stored = (page) => expect.poll(() => storedIn(page));

async function type(page, text, savedWord, put = replaceText) {
  await put(page, text);
  await stored(page).toContain(savedWord);
  await expect(page.getByRole('banner').getByText(/^Saved/)).toBeVisible();
}

const SHOP = readFileSync('test/app/inputs/shop.yaml', 'utf8');
const SECRET_VALUES = /aHVudGVyMi1YOXEK|shop_rw|tok-9f8e/;

test('a reload gives back every byte, and another tab all but the values of the Secret', async ({ page, context }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await open(page);
  await page.evaluate((text) => navigator.clipboard.writeText(text), SHOP);
  await page.getByRole('button', { name: 'Paste', exact: true }).click();
  await expect(page.getByText('Closing this tab loses 3 secret values')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Paste', exact: true })).toBeVisible();
  expect(await storedIn(page)).not.toMatch(SECRET_VALUES);
  await page.setViewportSize({ width: 1440, height: 900 });
  await page.reload();
  expect(await editorText(page)).toBe(SHOP);

  // An edit that no save has had time for.
  page.on('dialog', (asked) => asked.accept());
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.type('#');
  await page.reload();
  expect(await editorText(page)).toBe(`${SHOP}#`);
  await stored(page).toContain('podIP }\\n#');

  const later = await context.newPage();
  await open(later);
  await expect(later.getByText('This was saved without its secret values')).toBeVisible();
  const lines = `${SHOP}#`.split('\n');
  const lost = (await editorText(later)).split('\n').filter((line, index) => line !== lines[index]);
  expect(lost.map((line) => line.split(':')[0].trim())).toEqual(['DB_PASSWORD', 'DB_USER', 'API_TOKEN']);
  await later.close();

  await page.getByRole('button', { name: 'Keep them too' }).click();
  await stored(page).toMatch(SECRET_VALUES);
  await chooseWork(page, 'Keep nothing');
  await stored(page).not.toContain('shop');
  await expect(page.getByRole('banner').getByText('Saved for this tab')).toBeVisible();
  await page.reload();
  expect(await editorText(page)).toBe(`${SHOP}#`);
  await page.getByRole('button', { name: 'Keep my work' }).click();
  await stored(page).toContain('SECRETS_BACKEND: vault');
  expect(await storedIn(page)).not.toMatch(SECRET_VALUES);
});

test('a colleague’s file does not become the reader’s work, and a duplicated tab goes its own way', async ({
  page,
}) => {
  await open(page);
  await type(page, greeting('mine'), 'value: mine', paste);
  const [twin] = await Promise.all([page.waitForEvent('popup'), page.evaluate(() => void window.open(location.href))]);
  await type(twin, greeting('twin'), 'value: twin');
  await page.reload();
  await expect(finalValue(page, 'GREETING')).toHaveText('mine');

  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), chooseWork(page, 'Open scenario file…')]);
  const buffer = Buffer.from(JSON.stringify({ files: { 'theirs.yaml': greeting('theirs') } }));
  await chooser.setFiles({ name: 'a.json', mimeType: 'application/json', buffer });
  await stored(page).toContain('value: theirs');
  await page.reload();
  await expect(finalValue(page, 'GREETING')).toHaveText('theirs');
  await page.getByRole('button', { name: 'Go to my work' }).click();
  await expect(finalValue(page, 'GREETING')).toHaveText('mine');
});

test('an edited link survives a reload, and does not take the place of the work', async ({ page, context }) => {
  await open(page);
  await type(page, greeting('mine'), 'value: mine', paste);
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
  await later.getByRole('button', { name: /^api theirs.yaml.*edited link/ }).click();
  await expect(finalValue(later, 'GREETING')).toHaveText('edited');
});

test('two tabs that edit the same work each keep theirs', async ({ page, context }) => {
  await open(page);
  await type(page, greeting('start'), 'value: start', paste);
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
  await type(page, greeting('mine'), 'value: mine', paste);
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
  await paste(page, greeting('mine'));
  await expect(page.getByText('could not save your work')).toBeVisible();
  const [asked] = await Promise.all([page.waitForEvent('dialog'), page.close({ runBeforeUnload: true })]);
  expect(asked.type()).toBe('beforeunload');
  await asked.accept();
});

async function storeFrozen(page, name) {
  const frozen = JSON.parse(readFileSync(`test/scenario/frozen/${name}.json`, 'utf8'));
  await page.goto('./favicon.svg');
  await page.evaluate(async ({ local, session, database, store, records }) => {
    Object.assign(localStorage, local);
    Object.assign(sessionStorage, session);
    indexedDB.deleteDatabase(database);
    const request = indexedDB.open(database, 1);
    request.onupgradeneeded = () => {
      const created = request.result.createObjectStore(store);
      for (const [key, value] of Object.entries(records))
        created.put(value.base64 ? Uint8Array.from(atob(value.base64), (each) => each.charCodeAt(0)) : value, key);
    };
    await new Promise((resolve) => request.addEventListener('success', resolve));
  }, frozen);
  return frozen.records;
}

test('what a released version stored still opens, and is saved again whole', async ({ page }) => {
  const { files, settings } = (await storeFrozen(page, 'v1-storage'))['v1/scenario/k3x9'];
  await open(page);
  await expect(finalValue(page, 'GREETING')).toHaveText('grüße 世界 🌍');
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await expect(page.getByText('This was saved without its secret values')).toBeVisible();
  await stored(page).toContain('"title":"api"');
  const [records] = JSON.parse(await storedIn(page));
  expect(records.filter((each) => each.files)).toEqual([expect.objectContaining({ files, settings, redacted: true })]);

  await storeFrozen(page, 'v1-tab-storage');
  await open(page);
  expect(await editorText(page)).toContain('PIN: sésame');
  await expect(page.getByRole('button', { name: '1 set aside' })).toBeVisible();
});

test('the chosen theme lasts', async ({ page }) => {
  await open(page);
  await page.getByRole('button', { name: 'Theme' }).click();
  await page.getByRole('menuitemcheckbox', { name: 'Dark' }).click();
  await page.reload();
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
});
