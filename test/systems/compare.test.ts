import { expect, test } from 'vitest';
import { compare } from '../../src/engine/query/compare.ts';
import { LESSONS } from '../../src/lessons/index.ts';
import { configMap, secret, service } from '../support/manifests.ts';
import { app, deployment, env, fromConfigMap } from './objects.ts';

const scenarioOf = (id) => LESSONS.find((lesson) => lesson.id === id).scenario;
const oneFile = (...documents) => ({ files: { 'app.yaml': documents.join('---\n') } });
const changesOf = ({ variables }) =>
  variables.filter(({ link }) => !link).map(({ name, change }) => `${name} ${change}`);

test('without and with vcluster, the changed variable comes first with its reason', () => {
  const { left, right, containers } = compare(scenarioOf('vcluster'), { settings: { vcluster: null } }, {});
  expect([left.label, right.label]).toEqual(['without vcluster', 'vcluster 0.36.1']);
  expect(changesOf(containers[0])).toEqual(['REDIS_PORT changed']);
  expect(containers[0].variables[0].reason).toMatch(
    /ConfigMap settings \(app.yaml:6\).*vcluster, for Service redis.*env beats envFrom/,
  );
  expect(containers[0].unchanged + containers[0].variables.length).toBe(containers[0].right.env.length);
});

test('two releases name the boundary between them, and why a variable is absent', () => {
  const [old, later] = ['0.27.0', 'v0.28.0'].map((olm) => ({ settings: { olm } }));
  const { boundaries, containers } = compare(scenarioOf('olm-envfrom'), old, later);
  expect(boundaries).toEqual([expect.stringMatching(/^From OLM 0.28.0: config.envFrom/)]);
  expect(changesOf(containers[0])).toEqual(['REGION added']);
  expect(containers[0].variables[0].reason).toContain('On the left it is ignored: OLM ignores');
  expect(changesOf(compare(scenarioOf('olm-envfrom'), later, old).containers[0])).toEqual(['REGION removed']);
});

test('two overlays are paired through their namespaces and prefixes', () => {
  const overlay = (name, level) =>
    `resources: [../base]\nnamespace: ${name}\nnamePrefix: ${name}-\nconfigMapGenerator:\n- {name: settings, behavior: merge, literals: [LOG_LEVEL=${level}]}\n`;
  const files = {
    ...scenarioOf('overlays').files,
    'prod/kustomization.yaml': overlay('prod', 'warn'),
    'staging/kustomization.yaml': overlay('staging', 'info'),
  };
  const [staging, prod] = ['staging', 'prod'].map((kustomizeRoot) => ({ settings: { kustomizeRoot } }));
  const { left, containers } = compare({ files }, staging, prod);
  expect(left.label).toBe('staging');
  expect(containers.map((pair) => [pair.left.workload, pair.right.workload, changesOf(pair)])).toEqual([
    ['staging-api', 'prod-api', ['LOG_LEVEL changed']],
  ]);
  expect(containers[0].variables[0].reason).toMatch(/staging\/kustomization.yaml:5.*prod\/kustomization.yaml:5/);
  const { id } = containers[0].right;
  expect(
    compare({ files }, { ...staging, container: id }, { ...prod, container: id }).containers[0].left.workload,
  ).toBe('staging-api');
});

test('two containers differ in their variables, their references and their args', () => {
  const container = (name, host, more) =>
    app({ name, env: env({ HOST: host, URL: 'http://$(HOST)', ...more }), args: ['serve', '$(HOST)'] });
  const scenario = oneFile(
    deployment({}, { containers: [container('a', 'one', { OLD: '1' }), container('b', 'two', { NEW: '1' })] }),
  );
  const [pair, ...others] = compare(
    scenario,
    { container: 'default/Deployment/api/a' },
    { container: 'default/Deployment/api/b' },
  ).containers;
  expect(others).toEqual([]);
  expect(changesOf(pair)).toEqual(['HOST changed', 'NEW added', 'OLD removed', 'URL changed']);
  expect(pair.variables.at(-1).reason).toContain('The text is the same, but $(HOST) gives another value.');
  expect(pair.words.map(({ field, index, right }) => [field, index, right.value])).toEqual([['args', 1, 'two']]);
});

test('a status that differs has its reason, and equal sides do not differ', () => {
  const scenario = oneFile(deployment({ envFrom: fromConfigMap('gone') }), configMap('other', 'A: b'));
  const [pair] = compare(scenario, {}, { settings: { complete: true } }).containers;
  expect(pair.statusReason).toMatch(/^On the right it is blocked: .*ConfigMap gone/);
  expect(compare(scenario, {}, {}).containers[0]).toMatchObject({ differs: false, variables: [] });
});

test('no reason quotes a secret', () => {
  const reader = deployment({ envFrom: [{ secretRef: { name: 'db' } }], env: env({ COPY: 'x$(DB_PORT)' }) });
  const scenario = oneFile(secret('db', 'DB_PORT: hunter2', 'stringData'), service('db', 5432), reader);
  const [{ variables }] = compare(scenario, {}, { settings: { vcluster: '0.36.1' } }).containers;
  expect(variables.filter(({ link }) => !link).map(({ name }) => name)).toEqual(['COPY', 'DB_PORT']);
  expect(variables.map(({ reason }) => reason).join()).not.toContain('hunter2');
});
