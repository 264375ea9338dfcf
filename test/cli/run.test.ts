import { once } from 'node:events';
import { expect, test } from 'vitest';
import { APP, useShell } from './shell.ts';

const { folder, run, start } = useShell();

const UNKNOWN = ['POD_IP', 'NODE'].map(
  (name) => `        - {name: ${name}, valueFrom: {fieldRef: {fieldPath: status.podIP}}}\n`,
);
const FILES = {
  'app.yaml': `${APP}${UNKNOWN.join('')}        - {name: TEXT, value: "a 'b'\\n$HOME;"}\n    - {name: side, image: b}\n`,
  Dockerfile: 'FROM scratch\nENV PATH=/app/bin LANG=C\n',
};
const inNode = (script) => ['run', '-c', 'app', '.', '--image', 'api=Dockerfile', '--', process.execPath, '-e', script];

test('the command gets the container’s own variables, and the unknown ones are named', () => {
  const args = [
    ...inNode('console.log(JSON.stringify([process.env, process.argv.slice(1)])); process.exit(7)'),
    '--',
    '--version',
    '1',
  ];
  const { code, out, err } = run(args, { cwd: folder(FILES), env: { NODE: 'mine', LOG_LEVEL: 'mine' } });
  const [env, words] = JSON.parse(out);
  expect({ code, words }).toEqual({ code: 7, words: ['--version', '1'] });
  expect(env).toMatchObject({
    ...{
      LOG_LEVEL: 'debug',
      REDIS_PORT: '6379',
      TARGET: 'redis:6379',
      DB: 'hunter2hunter2',
      TEXT: "a 'b'\n$HOME;",
      LANG: 'C',
    },
    ...{ NODE: 'mine', PATH: process.env.PATH },
  });
  expect(Object.keys(env).filter((name) => /SERVICE|HOSTNAME|POD_IP/.test(name))).toEqual([]);
  expect(err).toBe('whyenv: Not known, so not set: POD_IP.\nwhyenv: Not known, so taken from your shell: NODE.\n');
});

test('a signal reaches the command, and gives a shell’s exit code', async () => {
  const child = start(inNode('console.log(1); setTimeout(() => {}, 60_000)'), { cwd: folder(FILES) });
  await once(child.stdout, 'data');
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([143, null]);
});

test.each([
  ['run app.yaml', 2, 'Usage: whyenv run PATH… -- COMMAND'],
  ['run app.yaml -- env', 2, 'Choose one container'],
  ['run app.yaml -c side -- no-such-program', 127, 'Cannot run no-such-program'],
])('whyenv %s exits %i', (command, code, message) => {
  expect(run(command, { cwd: folder(FILES) })).toMatchObject({ code, out: '', err: expect.stringContaining(message) });
});
