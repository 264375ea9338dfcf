import { describe, expect, test } from 'vitest';
import { application, kustomization, open, pod } from './repository.ts';

describe('valuesInline and a values file', () => {
  const TEMPLATE = `apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  containers:
    - { name: app, image: web, env: [{ name: VALUES, value: {{ toJson .Values | quote }} }] }
`;
  const inflating = (entry, defaults, file = '{}', settings = {}) =>
    open(
      {
        'kustomization.yaml': { helmCharts: [{ name: 'web', ...entry }] },
        'file.yaml': file,
        'charts/web/Chart.yaml': { apiVersion: 'v2', name: 'web', version: '1.0.0' },
        'charts/web/values.yaml': defaults,
        'charts/web/templates/pod.yaml': TEMPLATE,
      },
      { kustomizeRoot: '.', complete: true, ...settings },
    );
  const valuesInline = { z: 1 };
  const valuesFile = 'file.yaml';

  // As kustomize 5.8.1 gives them with Helm 4.2.0.
  test.each([
    [{}, 'a: yes', '', { a: true }],
    [{ valuesInline }, 'a: yes\nb: [off, { c: N }]\ne: True', '', { a: 'yes', b: ['off', { c: 'N' }], e: true, z: 1 }],
    [{ valuesInline }, 'd: 2024-01-01', '', { d: '2024-01-01T00:00:00Z', z: 1 }],
    [{ valuesInline, valuesMerge: 'merge' }, 'a: yes\nm: { x: null }', '', { a: 'yes', m: {}, z: 1 }],
    [{ valuesInline, valuesFile }, 'a: yes', 'b: off', { a: true, b: 'off', z: 1 }],
    [{ valuesInline, valuesFile }, '{}', 'a: 1\n---\nb: 2', { a: 1, z: 1 }],
    [{ valuesInline, valuesFile }, 'm: { a: 1 }', 'm: [1]', { m: [1], z: 1 }],
    [{}, 'm: { a: 1, b: null }\ntop: null', '', { m: { a: 1, b: null } }],
    [{ valuesInline: { e: { a: 1 } } }, 'e:', '', { e: { a: 1 } }],
  ])('%j over %j and %j', (entry, defaults, file, expected) => {
    expect(JSON.parse(inflating(entry, defaults, file).env().VALUES)).toEqual(expected);
  });

  test.each([
    [{ e: [1] }, 'e: {}', 'kustomization.yaml: e:'],
    [{ e: { a: 1 } }, 'e: ""', 'kustomization.yaml: e:'],
    [{ e: { a: [1] } }, 'e: { a: text }', 'kustomization.yaml: a:'],
    [valuesInline, '# none', 'charts/web/values.yaml: # none'],
  ])('%j cannot be merged with %j', (inline, defaults, line) => {
    const { finding, textAt } = inflating({ valuesInline: inline }, defaults);
    expect(textAt(finding('kustomize-build-failed'))).toBe(line);
  });

  test('are read as Helm reads them before kustomize 5.4', () => {
    const { env } = inflating({ valuesInline }, 'a: yes', '', { kustomize: '5.0.4' });
    expect(JSON.parse(env().VALUES)).toEqual({ a: true, z: 1 });
  });
});

describe('the kustomization at a Flux path', () => {
  const building = (text, spec) =>
    open({
      'cluster/apps.yaml': kustomization('apps', './apps', spec),
      'apps/kustomization.yaml': text,
      'apps/pod.yaml': pod('web', { A: 'a' }),
      'base/kustomization.yaml': 'namePrefx: a\n',
    });

  test.each(['namePrefx: a', 'images: [{ name: web, newTag: 1.10 }]'])('builds with %s, and warns', (line) => {
    const { statuses, problems, finding, textAt } = building(`resources: [pod.yaml]\n${line}\n`);
    expect([statuses, problems]).toEqual([{ 'shop/web': 'starts' }, ['flux-overlooks-field']]);
    expect(textAt(finding('flux-overlooks-field'))).toBe(`apps/kustomization.yaml: ${line}`);
  });

  test('is the only one that is read so leniently', () => {
    expect(building('resources: [../base]\n').problems).toEqual(['kustomize-build-failed']);
  });

  test.each(['/components/a', 'https://git.example.com/components'])('takes no component from %s', (component) => {
    const { finding } = building('resources: [pod.yaml]\n', { components: [component], ignoreMissingComponents: true });
    expect(finding('gitops-deploy-fails').realError).toContain('must be local and relative');
  });
});

test('an image of an Application that sets nothing fails, as kustomize edit does', () => {
  const { finding, textAt } = open({
    'argo/app.yaml': application('app', { path: 'app', kustomize: { images: ['web'] } }),
    'app/kustomization.yaml': { resources: ['pod.yaml'] },
    'app/pod.yaml': pod('web'),
  });
  expect(textAt(finding('gitops-deploy-fails'))).toBe('argo/app.yaml: - web');
});
