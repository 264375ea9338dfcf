import { expect, test } from 'vitest';
import { compareSides } from '../../src/app/compare/two-sides.ts';
import { compare } from '../../src/index.ts';
import { application, open, pod } from './repository.ts';

const release = (name, namespace, targetRevision, valuesObject) =>
  application(
    name,
    { repoURL: 'https://charts.example.com', chart: name, targetRevision, helm: { valuesObject } },
    { destination: { server: 'https://kubernetes.default.svc', namespace } },
  );

const { files, report } = open({
  'clusters/eu/all.yaml': [
    release('web', 'eu', '1.0.0', { level: 'info', same: 1, gone: true }),
    release('db', 'eu', '2.0.0', { size: 1 }),
    release('cache', 'eu', '3.0.0', {}),
    pod('api', { A: 'a' }),
  ],
  'clusters/us/all.yaml': [
    release('web', 'us', '1.1.0', { level: 'debug', same: 1, password: 'correct-horse' }),
    release('db', 'us', '2.0.0', { size: 1 }),
    pod('api', { A: 'a' }),
  ],
});
const [left, right] = ['eu', 'us'].map((name) => ({ settings: { kustomizeRoot: `clusters/${name}` } }));

test('two clusters whose known containers agree differ in the releases that are not rendered', () => {
  const { containers, releases } = compare({ files }, left, right);
  expect(containers.map(({ differs }) => differs)).toEqual([false]);
  expect(releases.toSorted((a, b) => a.left.name.localeCompare(b.left.name))).toMatchObject([
    { left: { name: 'cache' }, right: undefined },
    {
      left: { name: 'web' },
      isSameChart: false,
      values: [
        { name: 'level', left: { value: 'info' }, right: { value: 'debug' } },
        { name: 'gone', change: 'removed' },
        { name: 'password', change: 'added', right: { secret: true } },
      ],
    },
  ]);
  expect(compare({ files }, left, left).releases).toEqual([]);
});

test('the app lists those releases', () => {
  const { summary, blocks } = compareSides({ scenario: { files }, report }, { left, right });
  expect(summary).toBe('2 releases differ.');
  expect(blocks.flatMap(({ lines }) => lines.map(({ name }) => name))).toEqual([
    '(chart)',
    'level',
    'gone',
    'password',
  ]);
});
