import { expect, test } from 'vitest';
import { compare } from '../../src/index.ts';
import { pod, service } from '../support/manifests.ts';

const SIDES = ['staging', 'prod'].map((kustomizeRoot) => ({ settings: { kustomizeRoot } }));

/** Two overlays, each with its own objects and further fields of its kustomization. */
function compared(staging, prod, fields = { staging: '', prod: '' }, base = 'resources: []\n') {
  const files = { 'base/kustomization.yaml': base };
  for (const [name, objects] of Object.entries({ staging, prod })) {
    files[`${name}/kustomization.yaml`] = `resources: [../base, all.yaml]\n${fields[name]}\n`;
    files[`${name}/all.yaml`] = objects.join('---\n');
  }
  return compare({ files }, SIDES[0], SIDES[1]);
}

const reading = (name) => pod(`envFrom: [{secretRef: {name: ${name}}}]`);
const named = (name, body = '') => pod(body).replace('name: web', `name: ${name}`);
const marks = ({ variables }) => variables.map(({ name, change, dependsOn }) => [name, change, dependsOn]);

test('two sides that read other Secrets, both not provided, do not agree', () => {
  const { containers, caveats } = compared([reading('staging-db')], [reading('prod-db')]);
  expect(containers[0]).toMatchObject({
    differs: true,
    isUncertain: true,
    ownUnknowns: { left: ['Secret staging-db'], right: ['Secret prod-db'] },
  });
  expect(caveats.map(({ side, file, line }) => [side, file, line])).toEqual([
    ['left', 'staging/all.yaml', 8],
    ['right', 'prod/all.yaml', 8],
  ]);
});

test('unknowns are equal only if they have the same source', () => {
  const reader = [pod('env: [{name: A, valueFrom: {configMapKeyRef: {name: c, key: a}}}, {name: B, value: x$(A)}]')];
  const same = compared(reader, reader);
  expect([same.containers[0].differs, same.caveats.map(({ side }) => side)]).toEqual([false, ['both']]);
  const apart = compared(reader, reader, { staging: 'namespace: staging', prod: 'namespace: prod' });
  const key = ['key a of ConfigMap c'];
  expect(marks(apart.containers[0])).toEqual([
    ['A', 'changed', key],
    ['B', 'changed', key],
  ]);
});

test('two ExternalSecrets of one name differ by what they fetch', () => {
  const side = (key) => [
    reading('db'),
    `apiVersion: external-secrets.io/v1\nkind: ExternalSecret\nmetadata: {name: db}\nspec:\n  data: [{secretKey: A, remoteRef: {key: ${key}}}, {secretKey: B, remoteRef: {key: b}}]\n`,
  ];
  const { containers, caveats } = compared(side('staging/a'), side('prod/a'));
  expect(marks(containers[0])).toEqual([['A', 'changed', ['key A of Secret db']]]);
  expect(caveats).toHaveLength(1);
});

test('a name that only one side is known to have may be in the other’s Secret', () => {
  const [change] = compared([pod('env: [{name: A, value: b}]')], [reading('db')]).containers[0].variables;
  expect(change).toMatchObject({ change: 'removed', dependsOn: ['Secret db'] });
  expect(change.reason).not.toContain('Nothing sets it');
});

test('a missing env file leaves open both what differs and what agrees', () => {
  const reader = [pod('envFrom: [{configMapRef: {name: c}}]\nenv: [{name: FIXED, value: "1"}]')];
  const merging = (source) => `configMapGenerator: [{name: c, behavior: merge, ${source}}]`;
  const { containers, caveats } = compared(
    reader,
    reader,
    { staging: merging('envs: [x.env]'), prod: merging('literals: [A=2]') },
    'configMapGenerator: [{name: c, literals: [A=1, B=1]}]\n',
  );
  expect(marks(containers[0])).toEqual([['A', 'changed', ['staging/x.env']]]);
  expect(containers[0].unsettled.map(({ name }) => name)).toEqual(['B']);
  expect(caveats).toMatchObject([{ side: 'left', file: 'staging/kustomization.yaml', line: 2 }]);
});

test('a side that fails gives its error with its line', () => {
  const { right, caveats } = compared([pod('')], [pod('')], { staging: '', prod: 'nameprefixx: a' });
  expect(right.failure).toMatchObject({ file: 'prod/kustomization.yaml', line: 2 });
  expect(caveats).toMatchObject([{ side: 'right', line: 2 }]);
});

test('workloads are paired by their names, and not by a container’s name alone', () => {
  const { containers } = compared(
    [named('stg-api'), named('shop-mailhog')],
    [named('api-prod'), named('shop-exporter')],
  );
  expect(containers.map(({ left, right }) => [left?.workload, right?.workload])).toEqual([
    ['shop-mailhog', undefined],
    ['stg-api', 'api-prod'],
    [undefined, 'shop-exporter'],
  ]);
});

test('args are compared as sequences', () => {
  const { words } = compared(
    [pod('args: [serve, --a=1, --b=1, --old, last]')],
    [pod('args: [--new, serve, --a=1, --b=2, last]')],
  ).containers[0];
  expect(words.map(({ left, right }) => [left?.value, right?.value])).toEqual([
    [undefined, '--new'],
    ['--old', undefined],
    ['--b=1', '--b=2'],
  ]);
});

test('Service links are listed, and alone make no difference', () => {
  const [pair] = compared([pod('')], [pod(''), service('redis', 6379)]).containers;
  expect([pair.differs, pair.variables.length, pair.unchanged]).toEqual([false, 7, pair.left.env.length]);
});
