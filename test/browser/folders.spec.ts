import { join, resolve } from 'node:path';
import {
  account,
  editor,
  editorText,
  expect,
  expectAccessible,
  finalValue,
  findings,
  open,
  paste,
  replaceText,
  row,
  selectedText,
  switchTo,
  test,
  toggle,
} from './support/app.ts';
import { drop, write } from './support/drop.ts';
import { configMap, deployment, service } from './support/manifests.ts';

const overlay = (level) => `resources: [../../base]
configMapGenerator:
  - name: settings
    behavior: merge
    literals: [LOG_LEVEL=${level}]
`;

const TREE = {
  'base/kustomization.yaml': `resources: [api.yaml]
configMapGenerator:
  - name: settings
    envs: [app.env]
secretGenerator:
  - name: login
    literals: [PIN=open-sesame]
`,
  'base/api.yaml': deployment('api', 'envFrom:\n- configMapRef: { name: settings }'),
  'base/app.env': '# Defaults\nREGION=north\nLOG_LEVEL=info\nTAG\n',
  'overlays/prod/kustomization.yaml': overlay('warn'),
  'overlays/staging/kustomization.yaml': overlay('debug'),
};

const CLUTTER = {
  '.git/hidden.yaml': service('from-git'),
  'README.md': '# Shop',
  'logo.png': Buffer.from([137, 80, 78, 71, 0, 0]),
  'compose.yaml': 'services: {}',
  '.env': 'NOT_FOR_THE_CLUSTER=1',
};

async function pick(page, folder) {
  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Open a folder' }).click();
  await (await chooser).setFiles(folder);
}

test('a base with two overlays, picked or dropped, leads from a shadowed value to its env file', async ({ page }) => {
  await open(page);
  const folder = write({ ...TREE, ...CLUTTER });
  for (const isPicked of [true, false]) {
    await (isPicked ? pick(page, folder) : drop(page, [folder]));
    await expect(page.getByRole('status', { name: 'Notices' })).toContainText(
      'Opened 5 files; set aside 3 that no build reads; skipped logo.png (binary)',
    );
    const root = page.getByRole('combobox', { name: 'Folder to build' });
    await root.selectOption('overlays/staging');
    await expect(finalValue(page, 'LOG_LEVEL')).toHaveText('debug');
    await root.selectOption('overlays/prod');
    await expect(finalValue(page, 'LOG_LEVEL')).toHaveText('warn');
    if (!isPicked) break;
    await page.getByRole('button', { name: 'File actions' }).click();
    await page.getByRole('menuitem', { name: /^Undo/ }).click();
    await expect(root).toHaveCount(0);
  }

  await toggle(page, 'LOG_LEVEL').click();
  await expect(account(page, 'LOG_LEVEL')).toHaveText([/overlays\/prod\/kustomization\.yaml:5/, /base\/app\.env:3/]);
  await editor(page);
  await row(page, 'LOG_LEVEL').getByRole('button', { name: 'shadowed info' }).click();
  await expect(page.getByRole('treeitem', { selected: true })).toHaveText('app.env');
  await expect.poll(() => selectedText(page)).toMatch(/^(LOG_LEVEL=)?info$/);
});

test('dropped files join the open ones, a folder asks first, and a binary is refused by name', async ({ page }) => {
  await open(page, { files: { 'mine.yaml': deployment('mine') } });
  const folder = write({ ...TREE, ...CLUTTER, 'redis.yaml': service('redis') });
  await drop(page, [join(folder, 'logo.png')]);
  await expect(page.getByRole('status', { name: 'Notices' })).toContainText('Could not read logo.png (binary');
  await drop(page, [join(folder, 'redis.yaml')]);
  await expect(page.getByRole('navigation', { name: 'Files' }).getByRole('button')).toHaveText([
    'mine.yaml',
    'redis.yaml',
  ]);
  await drop(page, [join(write({ 'other/mine.yaml': deployment('other') }), 'other/mine.yaml')]);
  await expect(page.getByRole('status', { name: 'Notices' })).toContainText('this replaces your mine.yaml');
  await drop(page, [folder]);
  await page.getByRole('button', { name: 'Add beside them' }).click();
  await expect(page.getByRole('button', { name: '9 files' })).toBeVisible();
});

test('a file that no build named joins in once a slip is mended, and the workload outlasts a change of overlay', async ({
  page,
}) => {
  await open(page);
  await drop(
    page,
    ['test/app/inputs/envtypo'].map((path) => resolve(path)),
  );
  await expect(page.getByText('Partial: built without base/app.evn')).toBeVisible();
  await page.getByRole('button', { name: /^Container:/ }).click();
  await page.getByRole('option', { name: /worker/ }).click();
  await page.getByRole('combobox', { name: 'Folder to build' }).selectOption('overlays/staging');
  await expect(page.getByRole('button', { name: /^Container:/ })).toContainText('stg-worker');

  await expect(page.getByRole('banner').getByText(/^Saved/)).toBeVisible();
  await page.reload();
  await page.getByRole('button', { name: '2 set aside' }).click();
  await expect(page.getByRole('dialog').getByRole('listitem')).toHaveText([/README.md/, /base\/app.env/]);
  await page.keyboard.press('Escape');
  await page.getByRole('treeitem', { name: 'kustomization.yaml' }).first().click();
  await replaceText(page, (await editorText(page)).replace('app.evn', 'app.env'));
  await expect(page.getByRole('treeitem', { name: 'app.env' })).toBeVisible();
  await expect(page.getByText('Partial: built without')).toHaveCount(0);
});

test('a kustomize build is set up and looked into', async ({ page }) => {
  await test.step('a bare key is empty in a new kustomize, and takes the build environment in an old one', async () => {
    await open(page, { files: TREE, settings: { kustomizeRoot: 'base' } });
    await expect(finalValue(page, 'TAG')).toHaveText('empty');
    const release = page.getByRole('combobox', { name: 'kustomize release' });
    await expect(release.getByRole('option', { name: /4\.5\.7/ })).toContainText('kubectl');
    await release.selectOption('4.5.7');
    await expect(finalValue(page, 'TAG')).toHaveText(/^‹.*›$/);
    await page.getByRole('button', { name: /^Build environment/ }).click();
    await page.getByRole('textbox', { name: 'TAG' }).fill('v2');
    await expect(finalValue(page, 'TAG')).toHaveText('v2');
    await page.getByRole('button', { name: 'Unset TAG' }).click();
    await expect(finalValue(page, 'TAG')).toHaveText('empty');
    await page.getByRole('textbox', { name: 'Another variable' }).fill('TAG="v=3"');
    await page.keyboard.press('Enter');
    await page.keyboard.press('Escape');
    // A value from the shell is masked unless it is plainly no secret.
    await page.getByRole('button', { name: 'Reveal secrets' }).click();
    await expect(finalValue(page, 'TAG')).toHaveText('v=3');

    await release.selectOption('Other…');
    await page.getByRole('button', { name: /^Environment/ }).click();
    const panel = page.getByRole('dialog', { name: 'Environment' });
    await panel.getByRole('combobox', { name: 'kustomize release' }).selectOption('5.8.1');
    await expect(release.first()).toHaveValue('5.8.1');
    const vcluster = panel.getByRole('region', { name: 'vcluster' });
    await vcluster.getByRole('checkbox').check();
    const [older] = await vcluster.getByRole('combobox').selectOption({ index: 1 });
    await vcluster.getByRole('checkbox').uncheck();
    await vcluster.getByRole('checkbox').check();
    await expect(vcluster.getByRole('combobox')).toHaveValue(older);
    await page.keyboard.press('Escape');
  });

  await test.step('the built manifests have their hashes, with Secret data masked until it is revealed', async () => {
    await switchTo(page, { files: TREE, settings: { kustomizeRoot: 'overlays/prod' } });
    await page.getByRole('tab', { name: 'Built manifests' }).click();
    const list = page.getByRole('region', { name: 'List of manifests' });
    await expect(list).toContainText(/name: settings-\w{10}/);
    await expect(list).toContainText('PIN: ••••••••');
    await page.getByRole('button', { name: 'Reveal secrets' }).click();
    await expect(list).toContainText(`PIN: ${btoa('open-sesame')}`);
  });

  await test.step('every $(NAME) of a build is listed with its fate', async () => {
    const fields = 'workingDir: /$(DB)\nenv:\n- { name: HOST, value: $(DB) }\n- { name: URL, value: "db://$(HOST)" }';
    const kustomization =
      'resources: [api.yaml, db.yaml]\nvars:\n- name: DB\n  objref: { apiVersion: v1, kind: Service, name: db }\n';
    await switchTo(page, {
      files: { 'kustomization.yaml': kustomization, 'api.yaml': deployment('api', fields), 'db.yaml': service('db') },
    });
    await page.getByRole('tab', { name: '$(NAME)' }).click();
    const list = page.getByRole('region', { name: 'List of references' }).locator('[data-index]');
    await expect(list).toHaveText([
      /\$\(DB\).*left literal.*workingDir.*varReference/s,
      /\$\(DB\).*replaced by kustomize/,
      /\$\(HOST\).*expanded by the kubelet/,
    ]);
  });

  await test.step('a deep folder is called by its end, which tells it from the others', async () => {
    const top = 'applications/storefront/upstream';
    const files = Object.fromEntries(Object.entries(TREE).map(([path, text]) => [`${top}/${path}`, text]));
    await switchTo(page, { files });
    await expect(page.getByLabel('Folder to build').locator(':checked')).toHaveText(`overlays/prod in ${top}`);
    await expect(page.getByRole('button', { name: /^wins prod\// }).first()).toBeVisible();
    await page.getByRole('button', { name: 'Compare' }).click();
    await expect(page.getByRole('button', { name: '…/overlays/prod/kustomization.yaml:5' })).toBeVisible();
    await expect(page.getByLabel('Left side').locator(':checked')).toHaveText(`overlays/staging in ${top}`);
  });
});

test('the files of a kustomization are found, and pasted ones are given a place', async ({ page }) => {
  await test.step('a kustomization pasted alone says which files it needs, and a later paste can become one', async () => {
    await open(page);
    await paste(page, TREE['base/kustomization.yaml']);
    await expect(findings(page)).toContainText('api.yaml');
    await expect(findings(page)).toContainText('app.env');

    await editor(page);
    const outside = page.getByRole('region', { name: 'Outside the build' });
    await expect(outside).toHaveCount(0);
    await paste(page, TREE['base/api.yaml']);
    await outside.getByRole('button', { name: 'Use it as api.yaml' }).click();
    await expect(page.getByRole('button', { name: /^Container:/ })).toContainText('api');
    await expect(outside).toHaveCount(0);
  });

  await test.step('an object pasted beside a kustomization can stand for what the cluster holds', async () => {
    const files = { 'kustomization.yaml': 'resources: [api.yaml]\n', 'api.yaml': TREE['base/api.yaml'] };
    await switchTo(page, { files, settings: { kustomizeRoot: '.' } });
    await paste(page, configMap('settings', 'REGION: south'));
    await page.getByRole('button', { name: 'The cluster already holds it' }).click();
    await expect(finalValue(page, 'REGION')).toHaveText('south');
    await expect(page.getByRole('region', { name: 'Outside the build' })).toHaveCount(0);
  });

  await test.step('the tree is worked by keyboard', async () => {
    await switchTo(page, { files: TREE });
    await page.getByRole('tree').focus();
    await page.keyboard.press('End');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('heading', { name: 'overlays/staging/kustomization.yaml' })).toBeVisible();
    await page.keyboard.press('Home');
    await page.keyboard.press('ArrowLeft');
    await expect(page.getByRole('treeitem', { name: 'app.env' })).toHaveCount(0);
    await editor(page);
    await expectAccessible(page);
  });
});
