import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { EXAMPLE } from '../../src/app/workbench/example.ts';
import { LESSONS } from '../../src/lessons/index.ts';
import { useShell } from '../cli/shell.ts';

const { folder, run } = useShell();
const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');

test('the README shows what the command prints, for the example that the app opens with', () => {
  const example = read('examples/app.yaml');
  expect(example).toBe(EXAMPLE.files['app.yaml']);
  const [, command, out] = /```console\n\$ whyenv (.*)\n([^`]*)```/.exec(read('README.md'));
  expect(run(command, { cwd: folder({ 'examples/app.yaml': example }) })).toEqual({ code: 0, out, err: '' });
});

test('the page on precedence names only lessons that exist', () => {
  const named = [...read('docs/precedence.md').matchAll(/#lesson=([\w-]+)/g)].map(([, id]) => id);
  expect(named).toContain('env-and-envfrom');
  expect(LESSONS.map(({ id }) => id)).toEqual(expect.arrayContaining(named));
});
