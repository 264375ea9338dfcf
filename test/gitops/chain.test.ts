import { describe, expect, test } from 'vitest';
import { createEngine } from '../../src/engine/resolve.ts';
import { deployedBy } from '../../src/index.ts';
import {
  application,
  chart,
  configMap,
  filesOf,
  helmRelease,
  kustomization,
  open,
  pod,
  source,
  URL_OF_FILES,
  yaml,
} from './repository.ts';

const buildsOf = (files) => open(files).report.builds.map(({ id }) => id);

test('a Flux repository needs no setting, and says what deploys a container', () => {
  const { env, report, container, textAt } = open(filesOf('flux'));
  expect(env()).toEqual({ DOMAIN: 'api.example.com', LOG_LEVEL: 'warn', NS: 'shop' });
  expect(deployedBy(report, container()).map(({ id, detail }) => [id, detail])).toEqual([
    ['Folder/cluster', undefined],
    ['Kustomization/flux-system/api', 'app'],
  ]);
  expect(textAt(report.gitops.deployers[1])).toContain('name: api');
  expect([report.builds.length, report.systems]).toEqual([1, expect.arrayContaining(['flux', 'kustomize'])]);
});

describe('entry folders', () => {
  const apps = {
    'apps/base/kustomization.yaml': { resources: ['release.yaml'] },
    'apps/base/release.yaml': helmRelease('web'),
    'apps/prod/kustomization.yaml': { resources: ['../base'] },
    'apps/test/kustomization.yaml': { resources: ['../base'] },
    ...chart(),
  };

  test('each cluster is a build, and no folder that one of them deploys', () => {
    const clusters = {
      'clusters/b/more/apps.yaml': kustomization('apps', './apps/prod'),
      'clusters/a/apps.yaml': kustomization('apps', './apps/test'),
    };
    expect(buildsOf({ ...apps, ...clusters })).toEqual(['clusters/a', 'clusters/b']);
  });

  test('a path that only a patch gives counts too', () => {
    const cluster = (stage) => ({
      resources: ['../../common'],
      patches: [{ target: { name: 'apps' }, patch: `- {op: replace, path: /spec/path, value: "./apps/${stage}"}` }],
    });
    const common = {
      'common/kustomization.yaml': { resources: ['apps.yaml'] },
      'common/apps.yaml': kustomization('apps', './none'),
    };
    expect(
      buildsOf({
        ...apps,
        ...common,
        'z/one/kustomization.yaml': cluster('prod'),
        'z/two/kustomization.yaml': cluster('test'),
      }),
    ).toEqual(['z/one', 'z/two']);
  });

  test('an app that is commented out is no cluster', () => {
    const files = {
      'flux/apps.yaml': kustomization('apps', './apps'),
      'apps/kustomization.yaml': { resources: ['pod.yaml'] },
      'apps/pod.yaml': pod('web'),
      'apps/off/ks.yaml': kustomization('off', './apps/off/app'),
      'apps/off/app/pod.yaml': pod('off'),
    };
    expect(buildsOf(files)).toEqual(['flux']);
  });

  test('an Application at the top does not make every folder its neighbour', () => {
    const { statuses, finding } = open({
      'app.yaml': application('web', { path: 'prod' }),
      'prod/pod.yaml': pod('prod'),
      'test/pod.yaml': pod('test'),
    });
    expect(statuses).toEqual({ 'shop/prod': 'starts' });
    expect(finding('gitops-not-deployed').file).toBe('test/pod.yaml');
  });

  test('plain files beside a release that has no chart stay in view', () => {
    const release = helmRelease('db', {
      chart: { spec: { chart: 'db', sourceRef: { kind: 'HelmRepository', name: 'charts' } } },
    });
    expect(open({ 'a/release.yaml': release, 'b/pod.yaml': pod('web') }).statuses).toEqual({ 'shop/web': 'starts' });
  });

  test.each([
    ['below a folder of their own', 'fleet/', './apps'],
    ['a part of the repository', '', './kubernetes/apps'],
  ])('the files may be %s', (_, top, path) => {
    const { statuses, finding } = open({
      [`${top}flux/apps.yaml`]: kustomization('apps', path),
      [`${top}apps/pod.yaml`]: pod('web'),
    });
    expect([statuses, finding('gitops-repository-top').severity]).toEqual([{ 'shop/web': 'starts' }, 'info']);
  });
});

test.each([
  [helmRelease('web', { values: 'env: {}' }), 'gitops-deploy-fails', 'spec.values has to be a map'],
  [helmRelease('web', { valueFrom: [] }), 'gitops-misspelt-field', 'valuesFrom?'],
  [kustomization('apps', './apps', { postbuild: {} }), 'gitops-misspelt-field', 'postBuild?'],
  [application('web', { path: 'charts/web', helm: { valuesFiles: ['a'] } }), 'gitops-misspelt-field', 'valueFiles?'],
  [
    application('web', { path: 'charts/web', helm: { parameters: { a: 'b' } } }),
    'gitops-deploy-fails',
    'has to be a list',
  ],
])('a slip in a spec is not passed over in silence: %#', (object, rule, text) => {
  const { problems, finding } = open({ 'cluster/a.yaml': object, 'apps/a.yaml': pod('a'), ...chart() });
  expect([problems, finding(rule).message]).toEqual([[rule], expect.stringContaining(text)]);
});

test('cycles end, and a failed build leaves the others standing', () => {
  const { statuses, report, caveats } = open({
    'cluster/all.yaml': [kustomization('a', './a'), kustomization('broken', './broken')],
    'a/all.yaml': [kustomization('b', './b'), pod('a')],
    'b/all.yaml': [kustomization('a', './a'), pod('b')],
    'broken/values.yaml': 'replicas: 1\n',
  });
  expect(statuses).toEqual({ 'shop/a': 'starts', 'shop/b': 'starts' });
  expect(report.gitops.deployers.map(({ name, state }) => `${name} ${state}`)).toEqual([
    'cluster built',
    'a built',
    'b built',
    'broken failed',
  ]);
  expect(caveats).toContain('Kustomization broken fails');
});

test('a Kustomization that changes itself each time is stopped, and one that breeds is refused', () => {
  const growing = (name) => ({
    'cluster/a.yaml': kustomization('a', './a', { postBuild: { substitute: { N: 'x' } } }),
    'a/a.yaml': kustomization(name, './a', { postBuild: { substitute: { N: '${N}x' } } }),
  });
  expect(open(growing('a')).problems).toEqual(['gitops-never-settles']);
  expect(open(growing('${N}')).problems).toEqual(['input-limit']);
});

test('another Kustomization may supply variables, whatever their order', () => {
  const { env, problems } = open(
    {
      'cluster/all.yaml': [
        kustomization('apps', './apps', { postBuild: { substituteFrom: [{ kind: 'ConfigMap', name: 'vars' }] } }),
        kustomization('outer', './outer'),
      ],
      'outer/inner.yaml': kustomization('inner', './inner'),
      'inner/vars.yaml': configMap('vars', { A: 'a' }),
      'apps/pod.yaml': pod('web', { A: '${A}' }),
    },
    { complete: true },
  );
  expect([env(), problems]).toEqual([{ A: 'a' }, []]);
});

describe('another repository', () => {
  const other = 'https://git.example.com/other/podinfo';

  test('is never read as these files by Flux', () => {
    const sourceRef = { kind: 'GitRepository', name: 'podinfo' };
    const { statuses, caveats } = open({
      'cluster/all.yaml': [
        kustomization('podinfo', './deploy', { sourceRef }),
        source('GitRepository', 'podinfo', { url: other }),
        kustomization('apps', './apps'),
      ],
      'deploy/pod.yaml': pod('wrong'),
      'apps/pod.yaml': pod('web'),
    });
    expect([statuses, caveats]).toEqual([{ 'shop/web': 'starts' }, expect.stringContaining(other)]);
  });

  test('is told by its paths, or by the setting, and its token is not shown', () => {
    const files = {
      'argo/all.yaml': [
        application('theirs', { repoURL: other.replace('//', '//bot:sesame@'), path: 'deploy' }),
        application('a', { path: 'a' }),
        application('b', { repoURL: 'git@git.example.com:team/fleet', path: 'b' }),
      ],
      ...Object.fromEntries(['a', 'b', 'deploy'].map((name) => [`${name}/pod.yaml`, pod(name)])),
    };
    expect(Object.keys(open(files).statuses)).toEqual(['shop/a', 'shop/b']);
    expect(open(files).caveats).not.toContain('sesame');
    expect(Object.keys(open(files, { repository: other }).statuses)).toEqual(['shop/deploy']);
  });

  test.each([
    ['v1.0.0', true],
    ['shop-1.4', true],
    ['>=1', true],
    ['0d521c6', true],
    ['develop', true],
    ['main', false],
    ['HEAD', false],
  ])('or the revision %s of the only Application is a caveat: %s', (targetRevision, isCaveat) => {
    const { caveats } = open({
      'argo/a.yaml': application('a', { path: 'a', targetRevision }),
      'a/pod.yaml': pod('a'),
    });
    expect(caveats.includes(targetRevision)).toBe(isCaveat);
  });

  test('and the setting says which revision the files are', () => {
    const files = {
      'argo/all.yaml': [
        application('a', { path: 'a', targetRevision: 'develop' }),
        application('b', { path: 'b', targetRevision: 'main' }),
      ],
      'a/pod.yaml': pod('a'),
      'b/pod.yaml': pod('b'),
    };
    const doubted = (repository) =>
      open(files, { repository }).report.containers.flatMap(({ workload, caveats }) => (caveats ? workload : []));
    expect([doubted(URL_OF_FILES), doubted(`${URL_OF_FILES}#develop`)]).toEqual([['a'], ['b']]);
  });

  test.each([
    ['flux-system', false],
    ['apps', true],
  ])('or a side branch of the GitRepository %s is a caveat: %s', (name, isCaveat) => {
    const { caveats } = open({
      'clusters/prod/all.yaml': [
        source('GitRepository', name, { url: URL_OF_FILES, ref: { branch: 'develop' } }),
        kustomization('a', './a', { sourceRef: { kind: 'GitRepository', name } }),
      ],
      'a/pod.yaml': pod('a'),
    });
    expect(caveats.includes('develop')).toBe(isCaveat);
  });

  test('or a tag of this one is a caveat', () => {
    const files = {
      'argo/all.yaml': [
        application('a', { path: 'a' }),
        application('b', { path: 'b', targetRevision: 'v1.2.0', repoURL: URL_OF_FILES }),
      ],
      'a/pod.yaml': pod('a'),
      'b/pod.yaml': pod('b'),
    };
    const { container } = open(files);
    expect([container('a').caveats, container('b').caveats[0].message]).toEqual([
      undefined,
      expect.stringContaining('v1.2.0'),
    ]);
  });
});

test('each cluster that Argo CD deploys to is a build, where their namespaces meet', () => {
  const to = (name) =>
    application(
      name,
      { path: 'charts/web', helm: { releaseName: 'web', valuesObject: { env: { LEVEL: name } } } },
      { destination: { name, namespace: 'shop' } },
    );
  const files = { 'argo/all.yaml': [to('east'), to('west')], ...chart() };
  const { report, env } = open(files);
  expect([report.builds.map(({ id }) => id), env()]).toEqual([['argo@east', 'argo@west'], { LEVEL: 'east' }]);
  expect(open(files, report.builds[1].settings).env()).toEqual({ LEVEL: 'west' });
  expect(open(files, { kustomizeRoot: 'argo' }).caveats).toContain('Only the cluster east is shown');
});

test('an edit to one release renders only that one, and gives what a fresh engine does', () => {
  const release = (name, level) => yaml(helmRelease(name, { values: { env: { LEVEL: level, URL: '${URL}' } } }));
  const { files } = open({
    'cluster/apps.yaml': kustomization('apps', './apps', { postBuild: { substitute: { URL: 'u' } } }),
    'apps/a.yaml': release('a', 'one'),
    'apps/b.yaml': release('b', 'one'),
    ...chart(),
  });
  const engine = createEngine();
  const before = engine.resolve({ files });
  const edits = [
    { 'apps/b.yaml': release('b', 'two') },
    { 'apps/c.yaml': release('c', 'new') },
    { 'charts/web/values.yaml': 'env: {MORE: x}\n' },
    { 'apps/kustomization.yaml': 'resources: [a.yaml]\n' },
    { 'cluster/apps.yaml': files['cluster/apps.yaml'].replace('URL: u', 'URL: v') },
  ];
  const [after] = edits.map((edit) => {
    const scenario = { files: { ...files, ...edit } };
    const report = engine.resolve(scenario);
    expect(JSON.stringify(report)).toBe(JSON.stringify(createEngine().resolve(scenario)));
    return report;
  });
  expect(after.containers.map((each, index) => each.ownEnv === before.containers[index].ownEnv)).toEqual([true, false]);
});
