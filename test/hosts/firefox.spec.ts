import { expect, mergeTests } from '@playwright/test';
import { greeting, storedIn } from '../browser/sharing-support.ts';
import { deployment } from '../browser/support/manifests.ts';
import { writeFiles } from '../support/files.ts';
import { answerFolderDialog, expectValue, named, paste, test as withFirefox } from './firefox.ts';
import { host, withFolder } from './support.ts';

const test = mergeTests(withFirefox, withFolder);

const TREE = {
  'shop/base/kustomization.yaml': 'resources: [api.yaml]\nconfigMapGenerator: [{ name: settings, envs: [app.env] }]\n',
  'shop/base/api.yaml': deployment('api', 'envFrom:\n- configMapRef: { name: settings }'),
  'shop/base/app.env': 'REGION=north\nLEVEL=info\n',
  'shop/prod/kustomization.yaml':
    'resources: [../base]\nconfigMapGenerator: [{ name: settings, behavior: merge, literals: [LEVEL=warn] }]\n',
};

const EDITOR = '.monaco-editor .view-lines';

async function share(tab, form) {
  await tab.locator(named('button', 'Share')).click();
  await tab.locator(`[role=dialog] label::-p-text(${form})`).click();
  const shown = () => tab.$eval('[role=dialog] textarea', ({ value }) => value).catch(() => '');
  await expect.poll(shown).toMatch(form === 'Embed' ? /^<iframe.*#v1=/ : /^http.*#v1=/);
  const text = await shown();
  await tab.keyboard.press('Escape');
  await tab.waitForSelector('[role=dialog]', { hidden: true });
  return text;
}

test('the app works in Firefox', async ({ tab, folder, baseURL }) => {
  await test.step('a folder is built', async () => {
    await tab.goto(baseURL);
    await expectValue(tab, 'LOG_LEVEL').toBe('debug');
    await answerFolderDialog(tab, TREE);
    await tab.locator(named('button', 'Open a folder')).click();
    await expectValue(tab, 'LEVEL').toBe('warn');
  });

  await test.step('a paste gives a table', async () => {
    await tab.locator(named('button', 'Work')).click();
    await tab.locator('[role=menu] ::-p-text(New scenario)').click();
    await tab.waitForSelector('::-p-text(No container yet)');
    await paste(tab, greeting('hello'));
    await expectValue(tab, 'GREETING').toBe('hello');
  });

  await test.step('the table follows typing', async () => {
    await tab.locator(`${EDITOR} ::-p-text(hello)`).click();
    await tab.keyboard.press('End');
    await tab.keyboard.type('-there');
    await expectValue(tab, 'GREETING').toBe('hello-there');
  });

  await test.step('the work survives a reload', async () => {
    await expect.poll(() => storedIn(tab)).toContain('hello-there');
    await tab.reload();
    await expectValue(tab, 'GREETING').toBe('hello-there');
  });

  const [link, snippet] = [await share(tab, 'Link'), await share(tab, 'Embed')];

  await test.step('an embed takes the theme of its host, and gives it its height', async () => {
    const docs = await host(writeFiles(folder, { 'index.html': `<!doctype html><html data-theme="dark">${snippet}` }));
    await tab.goto(docs.address);
    const embed = await tab.waitForFrame((frame) => frame.url().includes('?embed'));
    await expectValue(embed, 'GREETING').toBe('hello-there');
    await embed.waitForSelector('html[data-theme=dark]');
    const heightOf = (frame, tag) => frame.$eval(tag, (element) => element.getBoundingClientRect().height);
    await expect
      .poll(async () => Math.abs((await heightOf(tab, 'iframe')) - (await heightOf(embed, 'body'))))
      .toBeLessThan(1);
    docs.close();
  });

  await test.step('a link opens for someone with no saved work', async () => {
    const other = await (await tab.browser().createBrowserContext()).newPage();
    await other.goto(link);
    await expectValue(other, 'GREETING').toBe('hello-there');
    await other.waitForSelector(`${EDITOR} ::-p-text(hello-there)`);
    // A word in another colour than that of plain text.
    await other.waitForSelector(`${EDITOR} [class^=mtk]:not(.mtk1)`);
    await other.close();
  });
});
