import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { whyNot } from '../../src/index.ts';
import {
  application,
  chart,
  ciphertext,
  configMap,
  encrypted,
  helmRelease,
  kustomization,
  OWN_SOURCE,
  open,
  pod,
  secret,
  source,
  yaml,
} from './repository.ts';

const deploying = (spec, files) => ({ 'cluster/apps.yaml': kustomization('apps', './apps', spec), ...files });

describe('a Kustomization', () => {
  test('reads outside its folder, skips absent components on request, and refuses helmCharts', () => {
    const files = { 'apps/kustomization.yaml': { resources: ['../shared/pod.yaml'] }, 'shared/pod.yaml': pod('web') };
    const components = ['../none'];
    expect(
      open(deploying({ components, ignoreMissingComponents: true, namePrefix: 'a-' }, files), { complete: true })
        .statuses,
    ).toEqual({ 'shop/a-web': 'starts' });
    expect(open(deploying({ components }, files), { complete: true }).problems).toEqual(['kustomize-build-failed']);
    expect(open(deploying({}, { 'apps/kustomization.yaml': { helmCharts: [{ name: 'web' }] } })).problems).toEqual([
      'kustomize-build-failed',
    ]);
  });

  test.each([
    ['2.9.0', 'mirror/web:2'],
    ['2.8.0', 'web:2'],
  ])('of Flux %s makes %s of two entries for one image', (flux, image) => {
    const files = {
      'apps/kustomization.yaml': { resources: ['pod.yaml'], images: [{ name: 'web', newName: 'mirror/web' }] },
      'apps/pod.yaml': pod('web'),
    };
    expect(open(deploying({ images: [{ name: 'web', newTag: '2' }] }, files), { flux }).container().image).toBe(image);
  });

  test('leaves out what the source ignores', () => {
    const files = {
      'apps/pod.yaml': pod('web'),
      'apps/.sops.yaml': 'creation_rules: []\n',
      'apps/docs/values.yaml': 'a: 1\n',
      '.sourceignore': 'docs/\n',
    };
    expect(open(deploying({}, files)).statuses).toEqual({ 'shop/web': 'starts' });
  });

  test('applies nothing where one object has no namespace', () => {
    const { statuses, problems } = open(
      deploying({}, { 'apps/all.yaml': [pod('lost', {}, {}, null), pod('web'), helmRelease('release')], ...chart() }),
    );
    expect(Object.values(statuses)).toEqual(['rejected', 'rejected', 'rejected']);
    expect(problems.sort()).toEqual(['flux-held-back', 'flux-no-namespace']);
  });

  test('reads an artifact that is put together from folders', () => {
    const copy = [
      { from: '@repo/apps/base/**', to: '@artifact/base/' },
      { from: '@repo/stages/prod/**', to: '@artifact/prod/' },
    ];
    const spec = { sources: [{ alias: 'repo', ...OWN_SOURCE }], artifacts: [{ name: 'apps', copy }] };
    const generator = {
      ...source('ArtifactGenerator', 'all', spec),
      apiVersion: 'source.extensions.fluxcd.io/v1beta1',
    };
    const { row, report } = open({
      'cluster/all.yaml': [
        generator,
        kustomization('apps', './prod', { sourceRef: { kind: 'ExternalArtifact', name: 'apps' } }),
      ],
      'stages/prod/kustomization.yaml': { resources: ['../base'] },
      'apps/base/kustomization.yaml': { resources: ['pod.yaml'] },
      'apps/base/pod.yaml': pod('web', { A: 'a' }),
    });
    expect([row('A').winner.file, report.builds.length]).toEqual(['apps/base/pod.yaml', 1]);
  });
});

describe('SOPS', () => {
  const reader = pod('web', {}, { envFrom: [{ secretRef: { name: 'db' } }] });
  const decryption = { provider: 'sops' };

  test('outside Flux, keys are known and values are not', () => {
    const text = readFileSync(new URL('faults/sops-stringdata.yaml', import.meta.url), 'utf8');
    for (const field of ['stringData:', 'data:']) {
      const { env, statuses, problems, finding } = open(
        { 'all.yaml': text.replace('stringData:', field) },
        { complete: true },
      );
      expect([env(), statuses, problems]).toEqual([{ DB_HOST: '⟦?⟧', URL: 'pg://⟦?⟧' }, { 'default/p': 'starts' }, []]);
      expect(finding('sops-encrypted').line).toBe(7);
    }
  });

  test('a values file has unknown values, for helm and for Argo CD, and no advice to delete its sops field', () => {
    const files = { ...chart(), 'charts/web/secrets.yaml': encrypted({ env: { KEY: ciphertext() } }) };
    const app = application('web', { path: 'charts/web', helm: { valueFiles: ['secrets://secrets.yaml'] } });
    const helmArgs = ['web', 'charts/web', '-f', 'charts/web/secrets.yaml'];
    for (const { env, problems } of [open(files, { helmArgs }), open({ ...files, 'argo/app.yaml': app })])
      expect([env(), problems]).toEqual([{ KEY: '⟦?⟧', LEVEL: 'chart' }, []]);
  });

  test('an object whose very kind is encrypted is left out, and no ciphertext is shown', () => {
    const object = encrypted({ apiVersion: ciphertext(), kind: ciphertext(), metadata: { name: ciphertext() } });
    const { report, problems } = open({ 'all.yaml': [object, pod('web')] }, { complete: true });
    expect(problems).toEqual(['sops-encrypted']);
    expect(JSON.stringify(report.findings)).not.toContain('ENC[');
  });

  test('a Kustomization needs decryption', () => {
    const files = { 'apps/all.yaml': [reader, encrypted(secret('db', { HOST: ciphertext() }, 'shop'))] };
    expect([open(deploying({ decryption }, files)).env(), open(deploying({ decryption }, files)).problems]).toEqual([
      { HOST: '⟦?⟧' },
      [],
    ]);
    expect([open(deploying({}, files)).statuses, open(deploying({}, files)).problems]).toEqual([
      { 'shop/web': 'rejected' },
      ['flux-not-decrypted'],
    ]);
  });

  test('a generator’s env file and values file keep their keys', () => {
    const { env, problems } = open(
      deploying(
        { decryption, targetNamespace: 'shop' },
        {
          'apps/kustomization.yaml': {
            resources: ['all.yaml'],
            generatorOptions: { disableNameSuffixHash: true },
            secretGenerator: [
              { name: 'db', envs: ['db.env'] },
              { name: 'values', files: ['values.yaml'] },
            ],
          },
          'apps/all.yaml': [reader, helmRelease('release', { valuesFrom: [{ kind: 'Secret', name: 'values' }] })],
          'apps/db.env': `HOST=${ciphertext()}\nsops_mac=${ciphertext()}\nsops_version=3.9.0\n`,
          'apps/values.yaml': encrypted({ env: { HIDDEN: ciphertext() } }),
          ...chart(),
        },
      ),
    );
    expect([env('web'), env('release'), problems]).toEqual([{ HOST: '⟦?⟧' }, { LEVEL: 'chart', HIDDEN: '⟦?⟧' }, []]);
  });
});

describe('a HelmRelease', () => {
  const releasing = (spec, ...others) =>
    open({ 'cluster/all.yaml': [helmRelease('web', spec), ...others], ...chart() });
  const target = (targetPath, valuesKey = 'v') => ({ kind: 'ConfigMap', name: 'c', valuesKey, targetPath });

  test.each([
    ['is typed', '007', { A: '007' }],
    ['loses surrounding quotes', `"'1e3'"`, { A: '1e3' }],
    ['keeps a final newline', 'a\n', { A: 'a\n' }],
    ['may hold two assignments', 'a,env.B=b', { A: 'a', B: 'b' }],
    ['may escape a comma', 'a\\,b', { A: 'a,b' }],
  ])('the text for a targetPath %s', (_, v, env) => {
    expect(releasing({ valuesFrom: [target('env.A')] }, configMap('c', { v }, 'shop')).env()).toEqual({
      LEVEL: 'chart',
      ...env,
    });
  });

  test('a targetPath into an inline list wins, even after another', () => {
    const remote = { chart: { spec: { chart: 'none', sourceRef: { kind: 'HelmRepository', name: 'r' } } } };
    const values = { a: { x: 'inline', y: 'inline', list: [{ value: 'inline' }] } };
    const valuesFrom = ['a.x', 'a.y', 'a.list[0].value', 'a.new'].map((path) => target(path));
    const { report } = releasing({ ...remote, values, valuesFrom }, configMap('c', { v: 'from' }, 'shop'));
    const merged = Object.fromEntries(report.gitops.releases[0].values.map(({ name, value }) => [name, value]));
    expect(merged).toEqual({ 'a.x': 'from', 'a.y': 'inline', 'a.list[0].value': 'from', 'a.new': 'from' });
  });

  test('a Secret that is not among the files leaves its targetPath unknown, and its values in doubt', () => {
    const { env, row, container } = releasing({
      valuesFrom: [
        { ...target('env.A'), kind: 'Secret' },
        { kind: 'Secret', name: 'more' },
      ],
    });
    expect([env(), row('A').secret]).toEqual([{ LEVEL: 'chart', A: '⟦?⟧' }, true]);
    expect(
      container()
        .caveats.map(({ message }) => message)
        .join(),
    ).toContain('Secret more');
  });

  test('a long name is shortened with its hash', () => {
    const name = `${'n'.repeat(50)}-web`;
    const { report } = releasing({ targetNamespace: 'n'.repeat(50) });
    expect(report.gitops.releases[0].name).toBe(
      `${name.slice(0, 40)}-${createHash('sha256').update(name).digest('hex').slice(0, 12)}`,
    );
  });

  test('chartRef may name a HelmChart, whose valuesFiles may be missing on request', () => {
    const valuesFiles = ['charts/web/values.yaml', 'none.yaml', 'stages/prod.yaml'];
    const helmChart = (more) =>
      source('HelmChart', 'web', { chart: 'charts/web', sourceRef: OWN_SOURCE, valuesFiles, ...more }, 'shop');
    const run = (more) =>
      open(
        {
          'cluster/all.yaml': [helmRelease('web', { chartRef: { kind: 'HelmChart', name: 'web' } }), helmChart(more)],
          'stages/prod.yaml': { env: { A: 'a' } },
          ...chart(),
        },
        { complete: true },
      );
    expect(run({ ignoreMissingValuesFiles: true }).env()).toEqual({ LEVEL: 'chart', A: 'a' });
    expect(run({}).problems).toEqual(['gitops-deploy-fails']);
  });

  test.each([
    ['2.9.0', 'rejected'],
    ['2.7.0', 'starts'],
  ])('with a name twice in env is, in Flux %s: %s', (flux, status) => {
    const patch = yaml([{ op: 'add', path: '/spec/containers/0/env/-', value: { name: 'LEVEL', value: 'again' } }]);
    const postRenderers = [{ kustomize: { patches: [{ target: { kind: 'Pod' }, patch }] } }];
    expect(open({ 'cluster/all.yaml': helmRelease('web', { postRenderers }), ...chart() }, { flux }).statuses).toEqual({
      'shop/web': status,
    });
  });
});

describe('a remote chart', () => {
  const oci = (tag) =>
    source('OCIRepository', 'anything', { url: 'oci://registry.example.com/charts/web', ref: { tag } }, 'shop');
  const valuesFrom = [{ kind: 'Secret', name: 'values' }];
  const release = helmRelease('web', {
    chartRef: { kind: 'OCIRepository', name: 'anything' },
    valuesFrom,
    values: { env: { LEVEL: 'debug' }, extraEnv: [{ name: 'MODE', value: 'fast' }] },
  });
  const cluster = (tag) => ({
    'cluster/all.yaml': [
      release,
      oci(tag),
      pod('other'),
      secret('values', { 'values.yaml': 'env:\n  LEVEL: weak\n  DB: sesame\n' }, 'shop'),
    ],
  });

  test('has a chart of its name as a stand-in, of its version where there is one', () => {
    const charts = { ...chart('vendor/a', '1.0.0'), ...chart('vendor/b', '2.0.0') };
    const exact = open({ ...cluster('1.0.0'), ...charts });
    expect([exact.container('web').image, exact.problems.includes('stand-in-chart-version')]).toEqual([
      'web:1.0.0',
      false,
    ]);
    const near = open({ ...cluster('3.0.0'), ...charts });
    expect([near.container('web').image, near.finding('stand-in-chart-version').severity]).toEqual([
      'web:2.0.0',
      'warning',
    ]);
  });

  test('that is absent leaves its merged values, and the command that fetches it', () => {
    const { report, textAt, container } = open(cluster('1.0.0'));
    const [{ values, layers, rendered, pull }] = report.gitops.releases;
    expect([rendered, layers.map(({ title }) => title)]).toEqual([false, ['Secret values', 'HelmRelease web']]);
    expect(pull.command).toBe(
      'helm pull oci://registry.example.com/charts/web --version 1.0.0 --untar --untardir charts/web-1.0.0',
    );
    expect(values.map(({ name, variable, secret }) => [name, variable, secret])).toEqual([
      ['env.LEVEL', 'LEVEL', undefined],
      ['env.DB', 'DB', true],
      ['extraEnv[MODE].value', 'MODE', undefined],
    ]);
    expect([values[0].winner, ...values[0].shadowed].map(textAt)).toEqual([
      'cluster/all.yaml: LEVEL: debug',
      'cluster/all.yaml: LEVEL: weak',
    ]);
    expect(
      whyNot(report, container('other'), 'MODE')
        .hints.map(({ text }) => text)
        .join(),
    ).toContain('extraEnv[MODE].value');
  });

  test.each([
    [
      'web',
      '>=1.0.0 <2',
      "helm pull web --repo https://charts.example.com --version '>=1.0.0 <2' --untar --untardir charts/web-latest",
    ],
    ['--help', '1.0.0', undefined],
  ])('of a Helm repository is fetched only under a plain name: %s', (name, version, command) => {
    const spec = { chart: name, version, sourceRef: { kind: 'HelmRepository', name: 'r' } };
    const { report } = open({
      'all.yaml': [
        helmRelease('web', { chart: { spec } }),
        source('HelmRepository', 'r', { url: 'https://bot:sesame@charts.example.com' }, 'shop'),
      ],
    });
    expect(report.gitops.releases[0].pull?.command).toBe(command);
  });
});
