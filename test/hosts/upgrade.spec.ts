import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { site } from '../../playwright.config.ts';
import { greeting, storedIn } from '../browser/sharing-support.ts';
import { editorText, expect, finalValue, replaceText } from '../browser/support/app.ts';
import { host, run, test } from './support.ts';

/** The commit of the first published site. */
const RELEASED = '4b945f5';

test.use({ serviceWorkers: 'allow', holdsEditor: false });

function buildReleased(folder) {
  run('.', 'git', 'archive', '--output', join(folder, 'released.tar'), RELEASED);
  run(folder, 'tar', '-xf', 'released.tar');
  run(folder, 'npm', 'ci', '--no-audit', '--no-fund', '--ignore-scripts', '--prefer-offline');
  run(folder, 'npm', 'run', 'build:site');
  return join(folder, 'dist');
}

const scriptOf = (folder) => /<script[^>]* src="([^"]+)"/.exec(readFileSync(join(folder, 'index.html'), 'utf8'))[1];
const expectSite = (page, folder) =>
  expect(page.locator('script[type=module]').first()).toHaveAttribute('src', scriptOf(folder));
const cachesOf = (page) => page.evaluate(() => caches.keys());

/** Waits until this many releases are stored, and the last one's worker is in charge. */
async function expectStored(page, releases) {
  await expect.poll(() => cachesOf(page)).toHaveLength(releases);
  const state = async () => {
    const { installing, waiting, active } = await navigator.serviceWorker.getRegistration();
    return (installing ?? waiting ?? active).state;
  };
  await expect.poll(() => page.evaluate(state)).toBe('activated');
}

test('the released site gives way to this one, which keeps the saved work and runs offline', async ({
  page: oldTab,
  context,
  folder,
}) => {
  const released = buildReleased(folder);
  let server = await host(released);
  const { address, port } = server;
  const visit = async () => {
    const tab = await context.newPage();
    await tab.goto(address);
    return tab;
  };

  await oldTab.goto(address);
  await expectStored(oldTab, 1);
  await replaceText(oldTab, greeting('before'));
  await expect.poll(() => storedIn(oldTab)).toContain('value: before');
  const [oldCache] = await cachesOf(oldTab);

  server.close();
  server = await host(site, port);

  const newTab = await test.step('the next visit is to the new site, while the old tab is still open', async () => {
    const tab = await visit();
    await expectSite(tab, site);
    await expect(finalValue(tab, 'GREETING')).toHaveText('before');
    await expectStored(tab, 2);
    return tab;
  });

  await test.step('the old tab still loads its parts, which the server no longer has', async () => {
    await oldTab.bringToFront();
    await oldTab.getByRole('button', { name: 'Share', exact: true }).click();
    await expect(oldTab.getByRole('dialog').getByRole('textbox')).toHaveValue(/#v1=/);
    await oldTab.close();
  });

  await replaceText(newTab, greeting('after'));
  await expect.poll(() => storedIn(newTab)).toContain('value: after');
  server.close();

  await test.step('offline, a reload does not go back to the old site', async () => {
    await newTab.reload();
    await expectSite(newTab, site);
    await expect(finalValue(newTab, 'GREETING')).toHaveText('after');
    await newTab.close();
  });

  await test.step('once its tabs are closed, the old site is dropped', async () => {
    await expect(async () => {
      const tab = await visit();
      const names = await cachesOf(tab);
      await tab.close();
      expect(names).toEqual([expect.not.stringContaining(oldCache)]);
    }).toPass({ timeout: 60_000 });
    const tab = await visit();
    await expectSite(tab, site);
    await expect(finalValue(tab, 'GREETING')).toHaveText('after');
    expect(await editorText(tab)).toBe(greeting('after'));
  });
});
