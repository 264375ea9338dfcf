import { expect, test } from 'vitest';
import { resolve } from '../../src/engine/resolve.ts';
import { prepareShare } from '../../src/scenario/share.ts';
import { shrink } from '../../src/scenario/shrink.ts';
import { configMap, deployment, service, stream } from '../browser/support/manifests.ts';
import { loadCases, scenarioOf } from '../support/cases.ts';

const app = (name) => deployment(name, `envFrom:\n  - configMapRef: { name: ${name} }`);
const ID = 'default/Deployment/api/app';

function answerFor(scenario, id) {
  const { status, env, args } = resolve(scenario).containers.find((each) => each.id === id);
  return {
    status,
    args,
    env: env.map((row) => [row.name, ...[row.winner, ...row.shadowed].map(({ layer, value }) => [layer, value])]),
  };
}

test('other workloads and their ConfigMaps go, and a Service that gives links stays', () => {
  const needed = stream(app('api'), configMap('api', 'A: b'), service('redis'));
  const files = { 'all.yaml': stream(needed, app('web'), configMap('web', 'A: c')), 'jobs.yaml': app('jobs') };
  const shrunk = shrink({ files, view: { file: 'jobs.yaml', row: 'A' } }, ID);
  expect(shrunk).toEqual({ files: { 'all.yaml': needed }, view: { container: ID, row: 'A' } });
});

test('a kustomize tree loses its other overlays and apps, and still builds', () => {
  const overlay = (level) =>
    `resources:\n  - ../base\nconfigMapGenerator:\n  - name: api\n    behavior: merge\n    literals:\n      - LEVEL=${level}\n`;
  const files = {
    'base/kustomization.yaml':
      'resources:\n  - api.yaml\n  - web.yaml\nconfigMapGenerator:\n  - name: api\n    envs: [api.env]\n  - name: web\n    envs: [web.env]\n',
    'base/api.yaml': app('api'),
    'base/web.yaml': app('web'),
    'base/api.env': 'LEVEL=info\n',
    'base/web.env': 'LEVEL=info\n',
    'prod/kustomization.yaml': overlay('warn'),
    'staging/kustomization.yaml': overlay('debug'),
  };
  const scenario = { files, settings: { kustomizeRoot: 'prod' } };
  const shrunk = shrink(scenario, ID);
  expect(Object.keys(shrunk.files)).toEqual([
    'base/kustomization.yaml',
    'base/api.yaml',
    'base/api.env',
    'prod/kustomization.yaml',
  ]);
  expect(answerFor(shrunk, ID)).toEqual(answerFor(scenario, ID));

  const compare = { left: {}, right: { settings: { kustomizeRoot: 'staging' } } };
  expect(Object.keys(shrink({ ...scenario, view: { compare } }, ID).files)).toContain('staging/kustomization.yaml');
});

test('one app is found among hundreds', () => {
  const names = Array.from({ length: 400 }, (_, index) => (index === 250 ? 'api' : `app${index}`));
  const files = { 'all.yaml': stream(...names.flatMap((name) => [app(name), configMap(name, 'A: b')])) };
  expect(shrink({ files }, ID).files['all.yaml']).toBe(`---\n${stream(app('api'), configMap('api', 'A: b'))}`);
});

test('a copy of a secret stays redacted when its Secret is left out', () => {
  const secret = 'apiVersion: v1\nkind: Secret\nmetadata: { name: other }\nstringData: { A: hunter2hunter2 }\n';
  const files = { 'app.yaml': stream(deployment('api', 'env: [{ name: A, value: hunter2hunter2 }]'), secret) };
  const text = prepareShare({ files }, { only: ID }).scenario.files['app.yaml'];
  expect(text).toBe(deployment('api', 'env: [{ name: A, value: REDACTED-1 }]'));
});

test.each(['kubernetes', 'kustomize', 'vcluster', 'postgres-operator', 'olm'])(
  'the %s cases keep their answers',
  (suite) => {
    for (const each of loadCases(suite)) {
      const scenario = scenarioOf(each);
      const id = resolve(scenario).containers.at(-1)?.id;
      if (id) expect.soft(answerFor(shrink(scenario, id), id), each.name).toEqual(answerFor(scenario, id));
    }
  },
);
