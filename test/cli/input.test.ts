import { once } from 'node:events';
import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { decodeLink } from '../../src/scenario/link.ts';
import { APP, useShell } from './shell.ts';

const { folder, call, start } = useShell();

const scenarioOf = async (paths, cwd) => decodeLink((await call(`link --show-secrets ${paths}`, { cwd })).out).scenario;
const filesOf = async (paths, cwd) => Object.keys((await scenarioOf(paths, cwd)).files).sort();
const rowsOf = async (paths, options) =>
  Object.fromEntries(
    JSON.parse((await call(`resolve --json ${paths}`, options)).out).containers[0].env.map((row) => [row.name, row]),
  );

const POD =
  'apiVersion: v1\nkind: Pod\nmetadata: {name: api}\nspec:\n  containers:\n  - {name: app, image: a, envFrom: [{configMapRef: {name: c}}]}\n';
const overlay = (literal) =>
  `resources: [../../base]\nconfigMapGenerator:\n- name: c\n  behavior: merge\n  literals: [${literal}]\n`;
const TREE = {
  'base/kustomization.yaml':
    'resources: [pod.yaml]\nconfigMapGenerator:\n- {name: c, envs: [app.env], files: [conf=nginx.conf]}\n',
  'base/pod.yaml': POD,
  'base/app.env': 'LEVEL=info\n',
  'base/nginx.conf': 'listen 80;',
  'base/unused.env': 'PASSWORD=hunter2\n',
  'overlays/prod/kustomization.yaml': overlay('LEVEL=warn'),
  'overlays/staging/kustomization.yaml': overlay('LEVEL=debug'),
};

test('a folder gives its manifests and image files, and nothing unrelated', async () => {
  const cwd = folder({
    'k8s/app.yml': APP,
    Dockerfile: 'FROM a',
    'package.json': '{}',
    '.env': 'A=1',
    '.git/x.yaml': APP,
    'node_modules/a/b.yaml': APP,
    'logo.png': Buffer.from([0, 255]),
  });
  symlinkSync('.', join(cwd, 'loop'));
  expect(await filesOf('.', cwd)).toEqual(['Dockerfile', 'k8s/app.yml']);
  expect((await call('check node_modules/a ..x', { cwd })).err).toContain('Cannot read ..x');
  expect(await call('check .', { cwd: folder({ 'README.md': 'x' }) })).toMatchObject({
    code: 2,
    err: expect.stringContaining('holds no manifest'),
  });
});

describe('kustomize', () => {
  test('a root brings its bases and the files that they name, and no others', async () => {
    expect(await filesOf('overlays/prod', folder(TREE))).toEqual([
      'base/app.env',
      'base/kustomization.yaml',
      'base/nginx.conf',
      'base/pod.yaml',
      'overlays/prod/kustomization.yaml',
    ]);
  });

  test('places are given from the current folder, also for a base outside it', async () => {
    const { LEVEL } = await rowsOf('kustomization.yaml', { cwd: join(folder(TREE), 'overlays/prod') });
    expect(LEVEL).toMatchObject({
      value: 'warn',
      winner: { file: 'kustomization.yaml', line: 5 },
      shadowed: [{ file: '../../base/app.env', line: 1 }],
    });
  });

  test('an absolute path is printed as one, and stays out of a link', async () => {
    const [tree, cwd] = [folder(TREE), folder({})];
    expect((await rowsOf(join(tree, 'base'), { cwd })).LEVEL.winner.file).toBe(join(tree, 'base/app.env'));
    expect(await filesOf(join(tree, 'base'), cwd)).toEqual(['app.env', 'kustomization.yaml', 'nginx.conf', 'pod.yaml']);
  });

  test('among several roots, it says which it built, and --kustomize-root chooses', async () => {
    const cwd = folder(TREE);
    expect((await call('resolve .', { cwd })).err).toMatch(
      /Built overlays\/\w+\. --kustomize-root chooses another: overlays\/\w+/,
    );
    expect((await rowsOf('. --kustomize-root overlays/staging/', { cwd })).LEVEL.value).toBe('debug');
    expect((await rowsOf('overlays --kustomize-root prod', { cwd })).LEVEL.value).toBe('warn');
    expect((await call('resolve . --kustomize-root overlays', { cwd })).code).toBe(2);
    expect((await call('link overlays/prod overlays/staging', { cwd })).code).toBe(2);
  });

  test.each(['.', 'overlays/prod overlays/staging'])('check %s builds every root', async (paths) => {
    const cwd = folder({ ...TREE, 'overlays/staging/kustomization.yaml': overlay('NO_EQUALS') });
    expect(await call(`check ${paths}`, { cwd })).toMatchObject({
      code: 1,
      out: expect.stringMatching(
        /^overlays\/staging\/kustomization.yaml:5: error.*of 2 kustomize roots: 1 error\.\n$/s,
      ),
    });
  });

  test('the files that a built-in plugin’s config names are read', async () => {
    const cwd = folder({
      'kustomization.yaml': 'resources: [pod.yaml]\ngenerators: [generator.yaml]\n',
      'pod.yaml': POD,
      'generator.yaml': 'apiVersion: builtin\nkind: ConfigMapGenerator\nmetadata: {name: c}\nenvs: [a.env]\n',
      'a.env': 'A=1\n',
    });
    expect(await filesOf('.', cwd)).toContain('a.env');
  });

  test('a file that kustomize would refuse to read is not read', async () => {
    const cwd = folder({
      'private.env': 'A=hunter2',
      'app/kustomization.yaml': 'configMapGenerator:\n- {name: c, envs: [../private.env, link.env]}\n',
    });
    symlinkSync('../private.env', join(cwd, 'app/link.env'));
    expect(await filesOf('app', cwd)).toEqual(['app/kustomization.yaml']);
  });

  test('a file that a kustomization names and the disk lacks fails the check', async () => {
    const cwd = folder({ 'kustomization.yaml': 'resources: [pod.yaml, gone.yaml]\n', 'pod.yaml': POD });
    expect(await call('check .', { cwd })).toMatchObject({
      code: 1,
      out: expect.stringMatching(/^kustomization.yaml:1: error: .*gone.yaml/),
    });
  });

  test('piped objects count beside a root in the current folder, and a file that the build skips is named', async () => {
    const input = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata: {LEVEL: live}\n';
    const cwd = folder({ 'kustomization.yaml': 'resources: [pod.yaml]\n', 'pod.yaml': POD, 'live.yaml': input });
    expect((await rowsOf('. -', { cwd, input })).LEVEL).toMatchObject({
      value: 'live',
      winner: { file: 'stdin.yaml', via: { file: 'pod.yaml' } },
    });
    for (const command of ['resolve', 'check']) {
      expect((await call(`${command} . pod.yaml live.yaml`, { cwd })).err).toContain(
        'The build does not read live.yaml.',
      );
      expect((await call(`${command} . pod.yaml`, { cwd })).err).toBe('');
    }
  });

  test('the table names a layer’s folder only once', async () => {
    expect((await call('resolve overlays/prod', { cwd: folder(TREE) })).out).toMatch(
      /LEVEL +warn +ConfigMap c-\w+ \(overlays\/prod\//,
    );
  });

  test('a cycle ends with a finding', async () => {
    const cwd = folder({
      'a/kustomization.yaml': 'resources: [../b]\n',
      'b/kustomization.yaml': 'resources: [../a, self]\n',
    });
    symlinkSync('.', join(cwd, 'b/self'));
    expect(await call('check a', { cwd })).toMatchObject({
      code: 1,
      out: expect.stringMatching(/^b\/kustomization.yaml:1: error/),
    });
  });
});

test('standard input joins the files, and may be an image’s config', async () => {
  const cwd = folder({ 'pod.yaml': POD });
  expect(
    (await rowsOf('pod.yaml -', { cwd, input: 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata: {A: b}\n' }))
      .A.winner,
  ).toMatchObject({ file: 'stdin.yaml', line: 4 });
  expect((await rowsOf('pod.yaml --image a=-', { cwd, input: '{"config": {"Env": ["B=c"]}}' })).B).toMatchObject({
    value: 'c',
    winner: { layer: 'image' },
  });
});

test('empty standard input is no clean result', async () => {
  expect(await call('check -', { input: '\n' })).toMatchObject({
    code: 2,
    err: 'whyenv: Nothing came from standard input.\n',
  });
});

test('a saved scenario is opened, with flags over its settings', async () => {
  const saved = JSON.stringify({ files: { 'app.yaml': APP }, settings: { namespace: 'shop', olm: '0.27.0' } });
  const cwd = folder({ 'a.whyenv.json': saved, 'cut.whyenv.json': saved.slice(0, 50) });
  expect(await scenarioOf('a.whyenv.json -n other', cwd)).toMatchObject({
    files: { 'app.yaml': APP },
    settings: { namespace: 'other', olm: '0.27.0' },
  });
  expect(await call('resolve cut.whyenv.json', { cwd })).toMatchObject({
    code: 2,
    err: expect.stringContaining('not valid JSON'),
  });
});

test('CRLF and a byte order mark change nothing', async () => {
  expect(await call('resolve -', { input: `\uFEFF${APP.replaceAll('\n', '\r\n')}` })).toEqual(
    await call('resolve -', { input: APP }),
  );
});

test.each(['app.yaml', '.'])(
  'UTF-16 in %s is read with its byte order mark, and refused by name without',
  async (path) => {
    const inFolder = (bytes) => call(`resolve ${path}`, { cwd: folder({ 'app.yaml': bytes }) });
    expect(await inFolder(Buffer.from(`\uFEFF${APP}`, 'utf16le'))).toEqual(await inFolder(APP));
    expect(await inFolder(Buffer.from(APP, 'utf16le'))).toMatchObject({
      code: 2,
      err: expect.stringContaining('UTF-16'),
    });
  },
);

test('check fails a paste that kubectl would refuse, and the other commands read it', async () => {
  const cwd = folder({ 'app.yaml': `$ kubectl get all -o yaml\n${APP}` });
  expect(await call('check app.yaml', { cwd })).toMatchObject({
    code: 1,
    out: expect.stringContaining('text-set-aside'),
  });
  expect(await call('resolve app.yaml', { cwd })).toMatchObject({ code: 0, out: expect.stringContaining('LOG_LEVEL') });
});

test('a Latin-1 byte becomes U+FFFD as in kubectl, and is refused as in kustomize', async () => {
  const cwd = folder({
    ...TREE,
    'app.yaml': Buffer.from(APP.replace('debug', 'café'), 'latin1'),
    'base/app.env': Buffer.from('A=1\nB=é\n', 'latin1'),
  });
  expect(await call('explain LOG_LEVEL app.yaml', { cwd })).toMatchObject({
    code: 0,
    out: expect.stringContaining('LOG_LEVEL=caf\uFFFD'),
    err: expect.stringContaining('app.yaml:28 is not UTF-8'),
  });
  expect(await call('check base', { cwd })).toMatchObject({
    code: 2,
    err: expect.stringContaining('base/app.env:2 is not UTF-8'),
  });
});

describe('limits', () => {
  test('a file past the limit is refused unread', async () => {
    const cwd = folder({ 'big.yaml': '' });
    truncateSync(join(cwd, 'big.yaml'), 2 ** 27);
    expect(await call('check big.yaml', { cwd })).toMatchObject({
      code: 2,
      err: expect.stringContaining('input limit of 64 MiB'),
    });
  });

  test('standard input is refused at the limit, without waiting for its end', async () => {
    const child = start('check -');
    child.stdin.on('error', () => {}).write(Buffer.alloc(65 * 2 ** 20, '#'));
    const [message, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
    expect({ code, message }).toEqual({ code: 2, message: expect.stringContaining('input limit of 64 MiB') });
  });
});
