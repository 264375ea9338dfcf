import { describe, expect, test } from 'vitest';
import { unrenderedValues } from '../../src/engine/query/hints/releases.ts';
import { createEngine } from '../../src/index.ts';
import { application, chart, helmRelease, kustomization, open, yaml } from './repository.ts';

const REPOSITORY = 'https://charts.example.com';

describe('a remote item of helmCharts', () => {
  const entry = { name: 'web', repo: REPOSITORY, version: '1.0.0', releaseName: 'shop', valuesFile: 'values.yaml' };
  const files = {
    'prod/kustomization.yaml': { helmCharts: [{ ...entry, valuesInline: { env: { LEVEL: 'inline' } } }] },
    'prod/values.yaml': { env: { LEVEL: 'file' } },
  };

  test('without its chart has its merged values, and is pulled to where kustomize looks', () => {
    const { report, textAt, finding } = open(files);
    const [release] = report.gitops.releases;
    const command = `helm pull web --repo ${REPOSITORY} --version 1.0.0 --untar --untardir prod/charts/web-1.0.0`;
    expect(release).toMatchObject({ name: 'shop', rendered: false, pull: { command } });
    expect(finding('kustomize-partial').remedy).toContain(command);
    const [{ row }] = unrenderedValues(report, 'LEVEL');
    expect([row.value, ...row.shadowed.map(textAt)]).toEqual(['inline', 'prod/values.yaml: LEVEL: file']);
  });

  test.each([
    ['prod/charts/web-1.0.0/web', '1.0.0', []],
    ['elsewhere', '1.0.0', []],
    ['elsewhere', '2.0.0', ['stand-in-chart-version']],
  ])('is rendered from %s in version %s, which is no build of its own', (folder, version, expected) => {
    const { env, problems, report } = open({ ...files, ...chart(folder, version) });
    expect([env('shop'), problems, report.builds.length]).toEqual([{ LEVEL: 'inline' }, expected, 1]);
  });

  test('under Argo CD belongs to its Application, and is rendered once its chart comes', () => {
    const engine = createEngine();
    const before = open({ ...files, 'argo/app.yaml': application('app', { path: 'prod' }) }).files;
    expect(engine.resolve({ files: before }).gitops.releases).toMatchObject([
      { deployer: 'Application/argocd/app', rendered: false },
    ]);
    expect(engine.resolve({ files: { ...before, ...chart('elsewhere') } }).containers).toHaveLength(1);
  });
});

describe('a dependency that is not in the charts folder', () => {
  const wrapper = (dependency, key = 'web') => ({
    'argo/app.yaml': application('app', { path: 'wrapper' }),
    'wrapper/Chart.yaml': { apiVersion: 'v2', name: 'web', version: '1.0.0', dependencies: [dependency] },
    'wrapper/values.yaml': { [key]: { env: { LEVEL: 'wrapper' } } },
  });
  const remote = { name: 'web', version: '1.0.0', repository: REPOSITORY };

  test('is no error, since Argo CD fetches it, and its values and pull command are listed', () => {
    const { report, problems, caveats, textAt } = open(wrapper(remote), { complete: true });
    expect([problems, caveats]).toEqual([[], expect.stringContaining(`helm pull web --repo ${REPOSITORY}`)]);
    const [{ release, row }] = unrenderedValues(report, 'LEVEL');
    expect(release).toMatchObject({ dependencyOf: 'Application/argocd/app', rendered: false });
    expect(textAt(row.winner)).toBe('wrapper/values.yaml: LEVEL: wrapper');
  });

  test('has a stand-in, which takes its alias in any version, and holds no build of its own', () => {
    const tests = { 'other/test-chart/Chart.yaml': { apiVersion: 'v2', name: 'tests', version: '1.0.0' } };
    const { env, problems, report } = open({
      ...wrapper({ ...remote, alias: 'a' }, 'a'),
      ...chart('other', '2.0.0'),
      ...tests,
    });
    expect([env(), problems, report.builds.length]).toEqual([{ LEVEL: 'wrapper' }, ['stand-in-chart-version'], 1]);
  });

  test.each([
    [{ condition: 'web.enabled' }, { web: { enabled: false } }, false],
    [{ condition: 'web.enabled' }, { web: { enabled: true } }, true],
    [{ condition: 'web.enabled' }, {}, true],
    [{ condition: 'db.enabled', alias: 'db' }, { db: { enabled: false } }, false],
    [{ tags: ['extras'] }, { tags: { extras: false } }, false],
    // The absent chart's own default for the condition would beat the tag.
    [{ tags: ['extras'], condition: 'web.enabled' }, { tags: { extras: false } }, true],
  ])('with %j and the values %j is a caveat: %s', (fields, values, isCaveat) => {
    const { report } = open({ ...wrapper({ ...remote, ...fields }), 'wrapper/values.yaml': values });
    expect([report.caveats.length, report.gitops.releases.length]).toEqual(isCaveat ? [1, 2] : [0, 1]);
    expect(report.gitops.deployers.at(-1).state).toBe(isCaveat ? 'partial' : 'built');
  });

  test('is read from the folder of a file:// address, and is an error where that is not there', () => {
    const files = wrapper({ ...remote, repository: 'file://../lib/web' });
    const { env, problems } = open({ ...files, ...chart('lib/web') });
    expect([env(), problems]).toEqual([{ LEVEL: 'wrapper' }, []]);
    expect(open(files, { complete: true }).problems).toEqual(['helm-missing-dependency']);
  });

  test('leaves the release unrendered where it is a library that the templates need', () => {
    const files = {
      'cluster/web.yaml': helmRelease('web', { values: { env: { LEVEL: 'release' } } }),
      'charts/web/Chart.yaml': {
        apiVersion: 'v2',
        name: 'web',
        version: '1.0.0',
        dependencies: [{ ...remote, name: 'lib' }],
      },
      'charts/web/templates/all.yaml': '{{ include "lib.pod" . }}',
    };
    const { report, problems } = open(files);
    expect([problems, unrenderedValues(report, 'LEVEL').length]).toEqual([[], 1]);
    const library = {
      'lib/Chart.yaml': yaml({ apiVersion: 'v2', name: 'lib', version: '1.0.0', type: 'library' }),
      'lib/templates/_pod.tpl': `{{ define "lib.pod" }}${chart()['charts/web/templates/pod.yaml']}{{ end }}`,
    };
    expect(open({ ...files, ...library }).env()).toEqual({ LEVEL: 'release' });
  });
});

test('a pod template among the values of a release is no workload', () => {
  const template = { spec: { containers: [{ name: 'runner', image: 'runner:1' }] } };
  const remote = { spec: { chart: 'runners', sourceRef: { kind: 'HelmRepository', name: 'r' } } };
  const { report } = open({ 'cluster/a.yaml': helmRelease('a', { chart: remote, values: { template } }) });
  expect(report.containers).toEqual([]);
});

test('a misspelt field of helmCharts fails the build, as in kustomize', () => {
  const { report } = open({ 'kustomization.yaml': { helmCharts: [{ name: 'web', valueInline: {} }] }, ...chart() });
  expect(report.findings[0]).toMatchObject({ severity: 'error', message: expect.stringContaining('valueInline') });
});

test('an unknown value is not held against the chart’s schema', () => {
  const postBuild = { substituteFrom: [{ kind: 'Secret', name: 'absent' }] };
  const { env } = open({
    'cluster/apps.yaml': kustomization('apps', './apps', { postBuild }),
    'apps/web.yaml': helmRelease('web', { values: { port: '${PORT}' } }),
    'charts/web/values.schema.json': JSON.stringify({ properties: { port: { type: 'integer' } } }),
    ...chart(),
  });
  expect(env()).toEqual({ LEVEL: 'chart' });
});

test('a post-renderer’s patches of the beta API put every row in doubt', () => {
  const postRenderers = [{ kustomize: { patchesStrategicMerge: [{ kind: 'Pod' }] } }];
  const { row } = open({ 'cluster/web.yaml': helmRelease('web', { postRenderers }), ...chart() });
  expect(row('LEVEL').mayBeOverriddenBy).toEqual(['patchesStrategicMerge']);
});
