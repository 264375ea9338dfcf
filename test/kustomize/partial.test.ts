import { describe, expect, test } from 'vitest';
import { run, service } from '../support/manifests.ts';
import { app, FROM_CFG, overlay, patched } from './trees.ts';

const POD = app('env: [{name: A, value: a}]');

describe('a partial build', () => {
  test.each([
    [
      'components: ["https://user:token@example.com/repo//part?ref=v1"]',
      'remote resource https://example.com/repo//part?ref=v1',
    ],
    ['bases: [github.com/example/repo/base]', 'remote resource github.com/example/repo/base'],
    ['helmCharts: [{name: redis}]', 'Helm chart redis'],
    ['generators: ["{apiVersion: viaduct.ai/v1, kind: ksops, metadata: {name: s}}"]', 'plugin ksops s'],
  ])('names what %s leaves out, and resolves the rest', (field, missing) => {
    const { report, value, finding } = run(overlay(POD, `${field}\n`), { complete: true });
    expect(report.kustomize).toMatchObject({ failed: false, missing: [missing] });
    expect(finding('kustomize-partial')).toMatchObject({ file: 'prod/kustomization.yaml', line: 2 });
    expect(value('A')).toBe('a');
  });

  test('skips the steps that need the missing part, and makes what they would copy unknown', () => {
    const fields = `bases: [https://example.com/redis]
patches: [{path: p.yaml}]
replicas: [{name: redis, count: 1}]
configMapGenerator: [{name: cfg, behavior: merge, literals: [B=b]}]
replacements:
- source: {kind: Service, name: redis}
  targets: [{select: {kind: Pod}, fieldPaths: [spec.containers.0.env.0.value]}]
`;
    const base = app(`env: [{name: A, value: a}]\n${FROM_CFG}`);
    const { report, value, container } = run(overlay(base, fields, { 'prod/p.yaml': service('redis', 1) }));
    expect(report.findings.filter(({ rule }) => rule === 'kustomize-step-skipped')).toHaveLength(3);
    expect([value('A'), value('B')]).toEqual([[{ unknown: 'value from the missing part of the build' }], 'b']);
    expect(container.openSources).toHaveLength(1);
  });

  test.each(['prod/kustomization.yaml', 'prod/pasted.yaml'])('of %s alone says which files it needs', (name) => {
    const text =
      'resources: [../base, app.yaml]\npatches: [{path: p.yaml}]\nconfigMapGenerator: [{name: c, envs: [a.env], files: [k=f.txt]}]\n';
    const { report, warnings } = run({ [name]: text });
    expect(report.kustomize.missing).toEqual(['base', 'prod/app.yaml', 'prod/a.env', 'prod/f.txt', 'prod/p.yaml']);
    expect(warnings).toEqual(Array(5).fill('kustomize-needs-file'));
  });
});

test('Helm values and a Flux Kustomization are not taken for a kustomization', () => {
  const flux = 'apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\npatches: []\n';
  for (const text of ['resources:\n  limits: {cpu: 1}\n', flux])
    expect(run({ 'a.yaml': text }).report.kustomize).toBeUndefined();
});

test('the roots are the kustomizations that no other includes, and files beside the tree are cluster state', () => {
  const files = overlay(POD, '', {
    'dev/kustomization.yaml': 'resources: [../base]\nnamePrefix: dev-\n',
    'spare/kustomization.yaml': 'kind: Component\nnamePrefix: x-\n',
    'cluster.yaml': service('db', 5432),
  });
  const { report, container, value } = run(files);
  expect(report.kustomize).toMatchObject({
    roots: ['dev', 'prod'],
    folders: ['base', 'dev', 'prod', 'spare'],
    root: 'dev',
    files: ['base/app.yaml', 'base/kustomization.yaml', 'dev/kustomization.yaml'],
  });
  expect([container.workload, value('DB_SERVICE_PORT'), report.manifests.length]).toEqual(['dev-web', '5432', 1]);
  expect(run(files, { kustomizeRoot: './prod/' }).container.workload).toBe('web');
  expect(run(files, { kustomizeRoot: 'qa' }).finding('kustomize-build-failed').message).toContain(
    'qa has no kustomization',
  );
});

describe('a failing build', () => {
  const failure = (files, settings = {}) => {
    const { report, finding } = run(files, { complete: true, ...settings });
    expect(report.manifests).toEqual([]);
    const { file, line, message } = finding('kustomize-build-failed');
    return `${file}:${line} ${message}`;
  };
  const generator = 'configMapGenerator:\n- name: cfg\n  envs: [a.env]\n';

  test.each([
    [overlay(POD, 'bases:\n- ../gone\n'), /^prod\/kustomization.yaml:3 .*gone does not exist/],
    [overlay(POD, 'namespace: [\n'), /^prod\/kustomization.yaml:\d/],
    [overlay(POD, generator, { 'prod/a.env': 'A=1\nA=2\n' }), /^prod\/a.env:2 .*also given at prod\/a.env:1/],
    [overlay(POD, generator.replace('a.env', '../base/app.yaml')), /^prod\/kustomization.yaml:4 .*outside the folder/],
    [patched(POD, app('env: {A: b}')), /^prod\/patch.yaml:8 .*has a map for env, where the object has a list/],
    [patched(POD, POD.replace('web', 'web, namespace: x')), /^prod\/patch.yaml:3 .*has namespace default/],
    [overlay(`${POD}---\n${POD}`, ''), /^base\/app.yaml:12 .*Pod web is in the build twice/],
    [overlay(POD, '', {}, 'bases: [../prod]\n'), /^prod\/kustomization.yaml:1 .*base is being built already/],
  ])('names the file, the line and the cause: %#', (files, expected) => {
    expect(failure(files)).toMatch(expected);
  });

  test('names the release that brought a field', () => {
    expect(failure(overlay(POD, 'replacements: []\n'), { kustomize: '4.0.5' })).toMatch(
      /4\.0\.5 has no field replacements.*4\.1\.3/,
    );
  });

  test.each(['namePrefx: p-\n', 'images: [{name: a, newTag: 1.20}]\n'])('over %s has a fix', (field) => {
    expect(run(overlay(POD, field)).fixed('kustomize-build-failed').value('A')).toBe('a');
  });
});
