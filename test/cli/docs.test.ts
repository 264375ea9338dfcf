import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { COMMANDS, DEFAULT_PORT, FLAGS, flagText, synopsisOf } from '../../src/cli/usage.ts';
import { listSystems } from '../../src/index.ts';

const read = (name) => readFileSync(new URL(`../../docs/${name}`, import.meta.url), 'utf8');
const page = read('settings.md') + read('cli.md');
const codeIn = (cell) => [...cell.matchAll(/`([^`]+)`/g)].map(([, code]) => code.replace('\\|', '|'));
const rows = page.split('\n').flatMap((line) =>
  line.startsWith('| `')
    ? [
        line
          .split(/(?<!\\)\|/)
          .slice(1, -1)
          .map(codeIn),
      ]
    : [],
);
const mentionedFor = (flag) => rows.find(([[term]]) => term === flagText(flag))[1];

test('the page lists exactly the commands, each with its options', () => {
  const listed = rows.flatMap(([[term], , options]) => (term.startsWith('whyenv') ? [[term, options]] : []));
  expect(listed).toEqual(
    Object.entries(COMMANDS).map(([name, { flags }]) => [synopsisOf(name), flags.map((flag) => `--${flag}`)]),
  );
});

test('the page lists exactly the flags', () => {
  expect(rows.map(([[term]]) => term).filter((term) => /^-./.test(term))).toEqual(Object.keys(FLAGS).map(flagText));
});

test('the page names every format and webhook, and the default port', () => {
  const formats = Object.values(COMMANDS).flatMap((command) => command.formats ?? []);
  const webhooks = listSystems().filter(({ activation }) => activation === 'webhook');
  expect(mentionedFor('format')).toEqual(expect.arrayContaining(formats));
  expect(mentionedFor('webhook')).toEqual(webhooks.map(({ id }) => id));
  expect(mentionedFor('url')).toContain(`http://127.0.0.1:${DEFAULT_PORT}/`);
});
