import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { greeting } from '../browser/sharing-support.ts';
import { account, expect, finalValue, fragmentOf, toggle } from '../browser/support/app.ts';
import { writeFiles } from '../support/files.ts';
import { host, run, test } from './support.ts';

const DOCUSAURUS = '3.10.2';
const RECIPES = readFileSync('docs/embedding.md', 'utf8');

/** The code block of docs/embedding.md in this language, with its addresses filled in. */
const recipe = (language, baseURL) =>
  RECIPES.split(`\`\`\`${language}\n`)[1]
    .split('```')[0]
    .replaceAll('https://example.org/whyenv/', baseURL)
    .replace('#v1=…', fragmentOf({ files: { 'app.yaml': greeting('grüße') } }));

const pageWith = (snippet) => `# Example\n\nAbove.\n\n${snippet}\nBelow.\n`;

/** How many pixels the page's iframe is taller than the embed in it. */
async function misfit(page) {
  const frame = await page.locator('iframe').evaluate((element) => element.getBoundingClientRect().height);
  const body = page.frameLocator('iframe').locator('body');
  return Math.round(frame) - Math.ceil(await body.evaluate((element) => element.getBoundingClientRect().height));
}

/** Reaches the page by the site's own navigation, which loads no new document, and then by a reload. */
async function expectEmbedWorks(page, docs, { content, themeSwitch }) {
  const embed = page.frameLocator('iframe');
  // The embed is to follow the page, where the system would have it dark.
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.goto(docs.address, { waitUntil: 'networkidle' });
  await page.getByRole('link', { name: 'See the example' }).click();
  await expect(finalValue(embed, 'GREETING')).toHaveText('grüße');
  expect(await page.evaluate(() => performance.getEntriesByType('navigation')[0].name)).toBe(docs.address);
  await expect(page.locator(content)).toHaveText(/^\s*Example\s*Above\.\s*Below\.\s*$/);
  await expect(embed.locator('html')).toHaveAttribute('data-theme', 'light');
  await expect.poll(() => misfit(page)).toBe(0);

  await toggle(embed, 'GREETING').click();
  await expect(account(embed, 'GREETING')).toHaveCount(1);
  await expect.poll(() => misfit(page)).toBe(0);
  await page.screenshot({ path: test.info().outputPath('light.png') });

  await themeSwitch.click();
  await expect(embed.locator('html')).toHaveAttribute('data-theme', 'dark');
  await themeSwitch.click();
  await page.setViewportSize({ width: 380, height: 800 });
  await page.reload();
  await expect(finalValue(embed, 'GREETING')).toHaveText('grüße');
  await expect(embed.locator('html')).toHaveAttribute('data-theme', 'light');
  await expect.poll(() => misfit(page)).toBe(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(380);
  await page.screenshot({ path: test.info().outputPath('narrow.png') });
  docs.close();
}

const MKDOCS = `site_name: Docs
theme:
  name: material
  font: false
  features: [navigation.instant]
  palette:
    - { scheme: default, toggle: { icon: material/brightness-7, name: Switch theme } }
    - { scheme: slate, toggle: { icon: material/brightness-4, name: Switch theme } }
`;

test('the recipe for MkDocs works with Material', async ({ page, folder, baseURL }) => {
  const docs = await host(join(folder, 'site'));
  writeFiles(folder, {
    'mkdocs.yml': `${MKDOCS}site_url: ${docs.address}\n${recipe('yaml', baseURL)}`,
    'docs/index.md': '[See the example](example.md)\n',
    'docs/example.md': pageWith(recipe('html', baseURL).replace(/<script.*\n/, '')),
  });
  run(folder, 'mkdocs', 'build', '--strict');
  await expectEmbedWorks(page, docs, {
    content: 'article',
    themeSwitch: page.getByTitle('Switch theme').filter({ visible: true }),
  });
});

const DOCUSAURUS_CONFIG = `import recipe from './recipe.js';

export default {
  title: 'Docs',
  url: 'http://localhost',
  baseUrl: '/',
  themes: ['@docusaurus/theme-classic'],
  plugins: [['@docusaurus/plugin-content-docs', { routeBasePath: '/' }]],
  themeConfig: { navbar: { title: 'Docs' } },
  ...recipe,
};
`;

test('the recipe for Docusaurus works', async ({ page, folder, baseURL }) => {
  const packages = ['core', 'theme-classic', 'plugin-content-docs'].map((name) => `@docusaurus/${name}@${DOCUSAURUS}`);
  writeFiles(folder, {
    'package.json': '{ "private": true }\n',
    'docusaurus.config.js': DOCUSAURUS_CONFIG,
    'recipe.js': recipe('js', baseURL),
    'docs/index.md': '[See the example](example.md)\n',
    'docs/example.md': pageWith(recipe('mdx', baseURL)),
  });
  run(folder, 'npm', 'install', '--no-audit', '--no-fund', '--ignore-scripts', ...packages, 'react@19', 'react-dom@19');
  run(folder, 'npx', '--no-install', 'docusaurus', 'build', '--no-minify');
  await expectEmbedWorks(page, await host(join(folder, 'build')), {
    content: '.markdown',
    themeSwitch: page.getByRole('button', { name: /^Switch between dark and light mode/ }),
  });
});
