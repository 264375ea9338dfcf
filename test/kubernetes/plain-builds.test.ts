import { expect, test } from 'vitest';
import { defaultEngine } from '../../src/engine/resolve.ts';
import { diff, resolve } from '../../src/index.ts';
import { configMap, pod, service } from '../support/manifests.ts';

const reader = pod('envFrom: [{configMapRef: {name: app}}]');
const config = (level) => configMap('app', `LEVEL: ${level}`);
const own = (level, image) => pod(`env: [{name: LEVEL, value: ${level}}]`, image);

/** For each build, LEVEL in each of its containers, and then its errors and warnings. */
const levels = (files, settings = {}) =>
  Object.fromEntries(
    Array.from(defaultEngine.resolveAll({ files, settings }), ({ build, containers, findings }) => [
      build.id,
      [
        ...containers.map(({ env }) => env.find(({ name }) => name === 'LEVEL')?.value),
        ...findings.flatMap(({ severity, rule }) => (severity === 'info' ? [] : rule)),
      ].join(' '),
    ]),
  );

test.each([
  [
    'folders, with what they share',
    { 'base/pod.yaml': reader, 'staging/config.yaml': config('a'), 'production/config.yaml': config('b') },
    { staging: 'a', production: 'b' },
  ],
  ['files', { 'staging.yaml': own('a'), 'prod.yaml': own('b') }, { 'staging.yaml': 'a', 'prod.yaml': 'b' }],
  [
    'several files of one folder',
    {
      'k8s/pod-stg.yaml': reader,
      'k8s/pod-prod.yaml': reader,
      'k8s/config.staging.yaml': config('a'),
      'k8s/config.production.yaml': config('b'),
    },
    { 'k8s (staging)': 'a', 'k8s (production)': 'b' },
  ],
  [
    'a folder in each application',
    {
      'web/dev/pod.yaml': reader,
      'web/prod/pod.yaml': reader,
      'common/dev/config.yaml': config('a'),
      'common/prod/config.yaml': config('b'),
    },
    { 'plain files (development)': 'a', 'plain files (production)': 'b' },
  ],
  [
    'regions inside an environment',
    {
      'staging/all.yaml': `${reader}---\n${config('a')}`,
      'prod/config.yaml': config('b'),
      'prod/eu/pod.yaml': reader,
      'prod/us/pod.yaml': reader,
    },
    { staging: 'a', 'prod/eu': 'b', 'prod/us': 'b' },
  ],
  [
    'folders of any name that run the same workload',
    { 'blue/pod.yaml': own('a', 'example.com/app:1'), 'green/pod.yaml': own('b', 'example.org/app:2') },
    { blue: 'a', green: 'b' },
  ],
  [
    'a file and its variant',
    { 'pod.yaml': own('a'), 'pod-dev.yaml': own('b') },
    { 'pod.yaml': 'a', 'pod-dev.yaml': 'b' },
  ],
])('environments are separate builds: %s', (_, files, expected) => {
  expect(levels(files)).toEqual(expected);
});

test.each([
  ['two files of a folder', { 'pod.yaml': reader, 'config.yaml': config('a'), 'config-old.yaml': config('b') }],
  [
    'one file',
    { 'prod/all.yaml': [reader, config('a'), config('b')].join('---\n'), 'other/svc.yaml': service('s', 1) },
  ],
  [
    'two applications',
    { 'api/all.yaml': `${reader}---\n${config('a')}`, 'worker/all.yaml': `${service('s', 1)}---\n${config('b')}` },
  ],
])('a duplicate within one deployment is found: %s', (_, files) => {
  expect(levels(files)).toEqual({ '.': 'b defined-twice' });
});

test('a copied workload that runs another image is a duplicate, and so is one inside an environment', () => {
  expect(levels({ 'api/pod.yaml': own('a', 'api'), 'worker/pod.yaml': own('a', 'worker') })).toEqual({
    '.': 'a defined-twice',
  });
  const files = {
    'pod.yaml': reader,
    'dev/a.yaml': config('a'),
    'prod/a.yaml': config('b'),
    'prod/b.yaml': config('c'),
  };
  expect(levels(files)).toEqual({ dev: 'a', prod: 'c defined-twice' });
});

test('environments that share no object are one build, and complete files are split by name alone', () => {
  expect(Object.keys(levels({ 'dev/s.yaml': service('s', 1, 'dev'), 'prod/s.yaml': service('s', 1, 'prod') }))).toEqual(
    ['.'],
  );
  const twice = { 'pod.yaml': reader, 'one/config.yaml': config('a'), 'two/config.yaml': config('b') };
  expect(levels(twice, { complete: true })).toEqual({ '.': 'b defined-twice' });
});

test('a build is chosen by its id or its environment, and the report says which was taken', () => {
  const files = { 'pod.yaml': reader, 'config-dev.yaml': config('a'), 'config-prod.yaml': config('b') };
  expect(resolve({ files }).findings.map(({ summary }) => summary)).toEqual([
    'config-dev.yaml is built. The files also hold config-prod.yaml.',
  ]);
  for (const kustomizeRoot of ['config-prod.yaml', 'prod'])
    expect(resolve({ files, settings: { kustomizeRoot } }).build.id).toBe('config-prod.yaml');
});

test('a rendered copy is a build of its own, and an overlay gets the loose files of its environment', () => {
  const overlay = { 'overlays/prod/kustomization.yaml': 'resources: [pod.yaml]', 'overlays/prod/pod.yaml': reader };
  const copy = { ...overlay, 'shared/config.yaml': config('a'), 'release/all.yaml': own('b') };
  expect(levels(copy)).toEqual({ 'overlays/prod': 'a', release: 'b' });
  expect(resolve({ files: copy, settings: { kustomizeRoot: 'release' } }).build.builder).toBe('plain');
  const byEnvironment = { ...overlay, 'cluster/staging.yaml': config('a'), 'cluster/production.yaml': config('b') };
  expect(levels(byEnvironment)['overlays/prod']).toBe('b');
});

test('a loose object that a build replaces is no duplicate within that build', () => {
  const files = {
    'app/kustomization.yaml': 'resources: [all.yaml]',
    'app/all.yaml': `${reader}---\n${config('a')}`,
    'release/all.yaml': `${reader}---\n${config('b')}`,
    'extra/config.yaml': config('c'),
  };
  expect(levels(files)).toEqual({ app: 'a', release: 'b' });
});

test('to diff, a second environment is new and the first is unchanged', () => {
  const one = { files: { 'staging/pod.yaml': own('a') } };
  const two = { files: { ...one.files, 'prod/pod.yaml': own('b') } };
  const changes = (before, after) => diff(before, after).containers.map(({ build, change }) => `${build} ${change}`);
  expect([changes(one, two), changes(two, one)]).toEqual([['prod added'], ['prod removed']]);
});
