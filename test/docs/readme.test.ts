import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { EXAMPLE } from '../../src/app/workbench/example.ts';
import { LESSONS } from '../../src/lessons/index.ts';
import { useShell } from '../cli/shell.ts';

const { folder, run } = useShell();
const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');

test('the README shows what the command prints', () => {
  const [, command, out] = /```console\n\$ whyenv (.*)\n([^`]*)```/.exec(read('README.md'));
  const paths = ['prod.yaml', 'chart/Chart.yaml', 'chart/values.yaml', 'chart/templates/api.yaml'];
  const cwd = folder(Object.fromEntries(paths.map((path) => [`examples/${path}`, read(`examples/${path}`)])));
  expect(run(command, { cwd })).toEqual({ code: 0, out, err: '' });
});

test('the example manifest is the one that the app opens with', () => {
  expect(read('examples/app.yaml')).toBe(EXAMPLE.files['app.yaml']);
});

test('the page on precedence names every lesson, and no other', () => {
  const named = [...read('docs/precedence.md').matchAll(/#lesson=([\w-]+)/g)].map(([, id]) => id);
  expect(named.sort()).toEqual(LESSONS.map(({ id }) => id).sort());
});
