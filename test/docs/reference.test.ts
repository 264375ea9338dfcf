import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as library from '../../src/index.ts';

const root = new URL('../../', import.meta.url);
const read = (path) => readFileSync(new URL(path, root), 'utf8');

const RULES_HEAD = `# Rules

Each finding has one of these names, and they stay the same across releases. An **error** means that something is not
built, applied or started. A **warning** means that it starts with a value that its author will not expect; ordinary
overriding is none. An **info** is a note. The level here is the usual one, and a finding may depart from it.

| Rule | Level | Found when | What to do |
| --- | --- | --- | --- |
`;

test('the list of rules is that of the engine', async () => {
  const rules = library.listRules();
  expect(new Set(rules.map(({ name }) => name)).size).toBe(rules.length);
  const rows = rules.map(({ name, severity, about, help }) => `| \`${name}\` | ${severity} | ${about} | ${help} |\n`);
  await expect(RULES_HEAD + rows.join('')).toMatchFileSnapshot('../../docs/rules.md');
});

test('the page on Kubernetes lists the declared boundaries', () => {
  const { boundaries } = library.listSystems().find(({ id }) => id === 'kubernetes');
  const rows = read('docs/kubernetes.md').match(/^\| 1\.\d.*/gm);
  expect(rows.map((row) => row.replace(/ +/g, ' ')).sort()).toEqual(
    boundaries.map(({ from, change }) => `| ${from} | ${change} |`).sort(),
  );
});

test('the library’s page names every export, and the page on limits every limit', () => {
  expect(Object.keys(library).filter((name) => !read('docs/library.md').includes(`\`${name}`))).toEqual([]);
  expect(Object.keys(library.LIMITS).filter((name) => !read('docs/limits.md').includes(`\`${name}\``))).toEqual([]);
});

test('every link between pages has its target', () => {
  const anchorsOf = (text) =>
    text.match(/^#+ .*/gm).map((line) =>
      line
        .toLowerCase()
        .replace(/^#+ |[^-\w ]/g, '')
        .replaceAll(' ', '-'),
    );
  const pages = [
    'README.md',
    ...readdirSync(new URL('docs', root))
      .filter((name) => name.endsWith('.md'))
      .map((name) => `docs/${name}`),
  ];
  const broken = pages.flatMap((page) =>
    [
      ...read(page)
        .replace(/```[\s\S]*?```/g, '')
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g),
    ]
      .filter(([, path, anchor]) => {
        const target = new URL(path, new URL(page, root));
        return !existsSync(target) || (anchor && !anchorsOf(readFileSync(target, 'utf8')).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
