import { expect, test } from 'vitest';
import { checkBuilds, createEngine, reach, resolve, whyNot } from '../../src/index.ts';
import { app } from '../kustomize/trees.ts';
import { configMap } from '../support/manifests.ts';

const POD = app('envFrom: [{configMapRef: {name: cfg}}]');
const overlay = (name, more = '') => ({
  [`${name}/kustomization.yaml`]: `resources: [../base]\nnamespace: ${name}\n${more}`,
});
const TREE = {
  'base/kustomization.yaml': 'resources: [pod.yaml]\nconfigMapGenerator: [{name: cfg, envs: [app.env]}]\n',
  'base/pod.yaml': POD,
  'base/app.env': 'LEVEL="info"\n',
  ...overlay('prod', 'secretGenerator: [{name: s, envs: [s.env], files: [cert=tls.pem]}]\n'),
  'prod/s.env': 'A=b\n',
  ...overlay('staging'),
};

test('a report lists the builds, and the settings of each choose it', () => {
  const { builds, build } = resolve({ files: TREE });
  expect([builds.map(({ id }) => id), build.id]).toEqual([['prod', 'staging'], 'prod']);
  expect(resolve({ files: TREE, settings: builds[1].settings }).containers[0].namespace).toBe('staging');
  expect(resolve({ files: { 'pod.yaml': POD } }).builds).toMatchObject([{ id: '.', builder: 'plain' }]);
});

test('a build’s inputs have roles, and include those that are absent', () => {
  const engine = createEngine();
  const [prod] = engine.listBuilds({ files: TREE });
  const inputs = engine.listInputs({ files: TREE }, prod).map(({ role, path }) => `${role} ${path}`);
  expect(inputs.sort()).toEqual([
    'build base',
    'config base/kustomization.yaml',
    'config prod/kustomization.yaml',
    'env base/app.env',
    'manifest base/pod.yaml',
    'secret prod/tls.pem',
    'secret-env prod/s.env',
  ]);
});

test('a kustomization that does not parse still names its secret files', () => {
  const files = {
    'kustomization.yaml': 'resources: ["a\nsecretGenerator:\n- envs:\n - s.env\n  name: [',
    's.env': 'A=b',
  };
  expect(createEngine().listInputs({ files })).toContainEqual(
    expect.objectContaining({ path: 's.env', role: 'secret-env' }),
  );
});

test('checking every build says a base’s fault once, with the containers of all', () => {
  const { findings, builds } = checkBuilds(createEngine().resolveAll({ files: TREE }));
  const quotes = findings.filter(({ rule }) => rule === 'env-file-quotes');
  expect([builds.length, quotes.map(({ containers }) => containers.length)]).toEqual([2, [2]]);
});

test('a check has the findings of the report, and quotes no secret that it does not', () => {
  const files = { ...TREE, 'prod/s.env': `A=b\n${['hunter', '2xQ9'].join('')}: c\n` };
  const said = (each) => [each.build.id, each.failed, each.containers.length, each.findings, each.caveats];
  const checked = [...createEngine().checkAll({ files })];
  expect(checked.map(said)).toEqual([...createEngine().resolveAll({ files })].map(said));
  expect(checked[0].findings.some(({ file }) => file === 'prod/s.env')).toBe(true);
  expect(JSON.stringify(checked[0].findings.map(({ message }) => message))).not.toContain('2xQ9');
});

test('a copy of a report answers as the report does', () => {
  const report = resolve({ files: { 'a.yaml': `${POD}---\n${configMap('other', 'LEVEL: info')}` } });
  const answersOf = (each) => [whyNot(each, each.containers[0], 'LEVEL'), reach(each, 'LEVEL')];
  const [why, reached] = answersOf(report);
  expect([why.hints[0].kind, reached.map(({ key }) => key.name)]).toEqual(['unreferenced', ['other']]);
  for (const copy of [{ ...report }, structuredClone(report), JSON.parse(JSON.stringify(report))])
    expect(answersOf(copy)).toEqual([why, reached]);
});

test.each([
  ['plain files', (text) => ({ 'a.yaml': `${text}\n---\n${POD}` })],
  [
    'a kustomization',
    (text) => ({ 'a.yaml': `${text}\n---\n${POD}`, 'kustomization.yaml': 'resources: [a.yaml]\nnamePrefix: p-' }),
  ],
])('two revisions of %s take turns on one engine, and each keeps its results', (_, filesOf) => {
  const engine = createEngine();
  const revisions = [configMap('cfg', 'A: one'), `# moved\n${configMap('cfg', 'A: two')}`].map(filesOf);
  const round = () => revisions.map((files) => engine.resolve({ files }).containers[0]);
  const [first, second] = [round(), round()];
  expect(first.map(({ env }) => env[0].value)).toEqual(['one', 'two']);
  expect(second.map((container, index) => container === first[index])).toEqual([true, true]);
  expect(createEngine().resolve({ files: revisions[0] }).containers[0]).not.toBe(first[0]);
});
