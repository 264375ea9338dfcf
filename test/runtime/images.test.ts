import { describe, expect, test } from 'vitest';
import { Caches } from '../../src/engine/model/caches.ts';
import { valueText } from '../../src/engine/model/value.ts';
import { isImageFile, readImages } from '../../src/engine/runtime/images.ts';
import { resolve } from '../../src/index.ts';

const inspect = (tags, ...env) => ({ Id: 'sha256:1', RepoTags: tags, Config: { Env: env } });
const inspected = (...images) => JSON.stringify(images, null, 2);
const crane = (...env) => JSON.stringify({ architecture: 'amd64', config: { Env: env }, rootfs: { type: 'layers' } });
const dockerfile = (pair) => `FROM scratch\nENV ${pair}\n`;

function read(files, images, chosen?) {
  const { envByImage, findings } = readImages(files, { namespace: 'default', complete: false, images: chosen }, images);
  const env = [...envByImage].map(([image, list]) => [
    image,
    list.map(({ name, value }) => `${name}=${valueText(value)}`),
  ]);
  return { env: Object.fromEntries(env), findings: findings.map(({ rule, file }) => [rule, file]) };
}

test.each([
  ['Dockerfile', '', true],
  ['api/Dockerfile.prod', '', true],
  ['api.Containerfile', '', true],
  ['Dockerfile.dockerignore', '', false],
  ['pasted.yaml', '# syntax=docker/dockerfile:1\nARG V=1\nFROM node:$V AS build\n', true],
  ['query.sql', 'SELECT 1\nFROM users\n', false],
  ['app.env', 'FROM=me@example.org\n', false],
  ['a.json', `\uFEFF${inspected(inspect([], 'A=1'))}`, true],
  ['a.json', crane(), true],
  ['a.json', '{"data": {"Env": "prod"}, "apiVersion": "v1", "kind": "ConfigMap"}', false],
  ['a.yaml', 'kind: ConfigMap\ndata:\n  Dockerfile: |\n    FROM node\n', false],
])('%s with %j is an image file: %s', (path, text, expected) => {
  expect(isImageFile(path, text)).toBe(expected);
});

describe('which file describes an image', () => {
  test('a config’s own tags decide, however Docker Hub is spelt', () => {
    const files = {
      'all.json': inspected(inspect(['nginx:latest'], 'A=1'), inspect(['docker.io/acme/api:2'], 'B=x=y')),
    };
    expect(read(files, ['docker.io/library/nginx', 'acme/api:2', 'acme/api:3'])).toEqual({
      env: { 'docker.io/library/nginx': ['A=1'], 'acme/api:2': ['B=x=y'] },
      findings: [],
    });
  });

  test('a digest matches whatever the tag', () => {
    const files = { 'a.json': inspected({ RepoDigests: ['acme/api@sha256:ab'], Config: { Env: ['A=1'] } }) };
    expect(Object.keys(read(files, ['acme/api:1@sha256:ab', 'acme/api@sha256:cd']).env)).toEqual([
      'acme/api:1@sha256:ab',
    ]);
  });

  test('a config of another tag is not guessed at', () => {
    expect(read({ 'a.json': inspected(inspect(['api:1'], 'A=1')) }, ['api:2'])).toEqual({
      env: {},
      findings: [['image-file-unused', 'a.json']],
    });
  });

  test('the setting beats tags, and a tag in it beats a bare repository', () => {
    const files = {
      'a.json': inspected(inspect(['host:5000/api:1'], 'A=tag')),
      'x.Dockerfile': dockerfile('A=x'),
      'y.Dockerfile': dockerfile('A=y'),
    };
    const chosen = { 'host:5000/api': 'x.Dockerfile', 'host:5000/api:2': 'y.Dockerfile' };
    expect(read(files, ['host:5000/api:1', 'host:5000/api:2'], chosen).env).toEqual({
      'host:5000/api:1': ['A=x'],
      'host:5000/api:2': ['A=y'],
    });
  });

  test('the only file goes with the only image, with a note, unless the setting says no file', () => {
    const files = { 'config.json': crane('A=1') };
    expect(read(files, ['api:1', 'api:1'])).toEqual({
      env: { 'api:1': ['A=1'] },
      findings: [['image-file-assumed', 'config.json']],
    });
    expect(read(files, ['api:1'], { 'api:1': '' }).env).toEqual({});
    expect(read(files, ['api:1', 'db:1'])).toEqual({ env: {}, findings: [['image-file-unused', 'config.json']] });
  });

  test('a file goes with the one image that its folder or its name names', () => {
    const files = {
      'src/api/Dockerfile': dockerfile('A=api'),
      'Dockerfile.web': dockerfile('A=web'),
      'db.json': crane('A=db'),
    };
    expect(read(files, ['r.example/api:1', 'web', 'db:1', 'db:2']).env).toEqual({
      'r.example/api:1': ['A=api'],
      web: ['A=web'],
    });
  });

  test('a setting that names no image file is reported', () => {
    const rules = read({ 'app.yaml': 'a: 1' }, ['a', 'b'], { a: 'gone', b: 'app.yaml' }).findings.map(([rule]) => rule);
    expect(rules).toEqual(['image-file-missing', 'image-file-missing']);
  });

  test('a broken file is reported and gives nothing', () => {
    expect(
      read({ Dockerfile: dockerfile('A="open'), 'cut.json': crane('A=1').slice(0, -9) }, ['a'], { a: 'Dockerfile' }),
    ).toEqual({
      env: {},
      findings: [
        ['image-file-unreadable', 'Dockerfile'],
        ['image-file-unreadable', 'cut.json'],
      ],
    });
  });
});

test('a Dockerfile builds on the config of its base image, and follows an edit to it', () => {
  const filesWith = (path) => ({
    Dockerfile: 'FROM node:20\nENV PATH=/app:$PATH X=$NONE',
    'node.json': inspected(inspect(['node:20'], `PATH=${path}`)),
  });
  expect(read(filesWith('/bin'), ['api'])).toEqual({
    env: { api: ['PATH=/bin', 'PATH=/app:/bin', 'X='] },
    findings: [['image-file-assumed', 'Dockerfile']],
  });
  expect(read(filesWith('/sbin'), ['api']).env.api[1]).toBe('PATH=/app:/sbin');
});

test('the same text gives the same arrays again', () => {
  const settings = { namespace: 'default', complete: false };
  const caches = new Caches();
  const arrays = (other) => [
    ...readImages(
      { 'a/Dockerfile': dockerfile('A=1'), 'b.json': crane('B=1'), other },
      settings,
      ['a', 'b'],
      caches,
    ).envByImage.values(),
  ];
  const [before, after] = [arrays('one'), arrays('two')];
  expect(before.map((list, index) => list === after[index])).toEqual([true, true]);
});

test('the image lies under the kubelet, which cannot see it', () => {
  const pod = 'name: app\nimage: api\nenv:\n- {name: LEVEL, value: debug}\n- {name: COPY, value: $(PORT)}\n';
  const Dockerfile = 'FROM golang\nARG TOKEN=abc\nENV LEVEL=info PORT=80 AUTH=$TOKEN\n';
  const [{ env }] = resolve({ files: { 'pod.yaml': pod, Dockerfile } }).containers;
  expect(Object.fromEntries(env.map((row) => [row.name, row]))).toMatchObject({
    LEVEL: { value: 'debug', shadowed: [{ layer: 'image', value: 'info', file: 'Dockerfile', line: 3 }] },
    PORT: { value: '80', winner: { layer: 'image' } },
    COPY: { value: '$(PORT)' },
    PATH: { value: [{ unknown: 'PATH of base image golang' }] },
    AUTH: { secret: true },
  });
});
