import { expect, test } from 'vitest';
import { application, chart, helmRelease, kustomization, open, pod, yaml } from './repository.ts';

const patches = [
  {
    patch: yaml({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'renamed', labels: { patched: 'yes' } } }),
    target: { kind: 'Pod' },
    options: { allowNameChange: true },
  },
];
const images = [{ name: 'web', tagSuffix: '-debug' }];
const folder = { 'web/kustomization.yaml': { resources: ['pod.yaml'] }, 'web/pod.yaml': pod('web') };

const podIn = ({ report }) => report.manifests.find(({ kind }) => kind === 'Pod');

test.each([
  ['a Kustomization', { ...folder, 'clusters/a/web.yaml': kustomization('web', './web', { patches, images }) }],
  [
    'a post-renderer',
    { ...chart(), 'clusters/a/web.yaml': helmRelease('web', { postRenderers: [{ kustomize: { patches, images } }] }) },
  ],
])('Flux drops what only kustomize has from the patches and images of %s', (_, files) => {
  const opened = open(files);
  expect(podIn(opened).metadata).toMatchObject({ name: 'web', labels: { patched: 'yes' } });
  expect(podIn(opened).spec.containers[0].image).not.toContain('debug');
  expect(opened.report.findings.filter(({ rule }) => rule === 'gitops-misspelt-field').map(opened.textAt)).toEqual([
    'clusters/a/web.yaml: options:',
    'clusters/a/web.yaml: tagSuffix: -debug',
  ]);
});

test('Argo CD keeps the options of a patch', () => {
  const opened = open({ ...folder, 'argo/web.yaml': application('web', { path: 'web', kustomize: { patches } }) });
  expect([podIn(opened).metadata.name, opened.problems]).toEqual(['renamed', []]);
});
