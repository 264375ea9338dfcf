import { describe, expect, test } from 'vitest';
import { createEngine } from '../../src/index.ts';
import {
  application,
  chart,
  ciphertext,
  configMap,
  encrypted,
  helmRelease,
  kustomization,
  open,
  pod,
  yaml,
} from './repository.ts';

const KNOWN = { kind: 'ConfigMap', name: 'known' };
const ABSENT = { kind: 'Secret', name: 'absent' };

const chartWith = (entries) => ({
  ...chart(),
  'charts/web/templates/pod.yaml': `${chart()['charts/web/templates/pod.yaml']}${entries.replace(/^/gm, '        ')}\n`,
});

const substituting = (substituteFrom, objects, more = {}) => ({
  'cluster/apps.yaml': [
    kustomization('apps', './apps', { postBuild: { substituteFrom, substitute: { FIXED: 'inline' } } }),
    configMap('known', { MODE: 'fast' }),
  ],
  'apps/web.yaml': objects,
  ...more,
});

const marksOf = ({ containers }) =>
  Object.fromEntries(
    containers[0].ownEnv.flatMap(({ name, mayBeOverriddenBy }) =>
      mayBeOverriddenBy ? [[name, mayBeOverriddenBy]] : [],
    ),
  );

describe('a template that tests an unknown value', () => {
  const ENTRY = '- { name: A, value: a }';
  const GUESS = 'tests what is not known: X from Secret absent';
  const testing = (entries, x = '${X}') =>
    open(substituting([ABSENT], helmRelease('web', { values: { x } }), chartWith(entries)));

  test.each([
    `{{ if .Values.x }}\n${ENTRY}\n{{ end }}`,
    `{{ with .Values.x }}\n${ENTRY}\n{{ end }}`,
    `{{ if and .Values.x .Values.env }}\n${ENTRY}\n{{ end }}`,
    `{{ if not (empty .Values.x) }}\n${ENTRY}\n{{ end }}`,
    `{{ if eq .Values.x "on" }}{{ else }}\n${ENTRY}\n{{ end }}`,
    '{{ $a := "a" }}{{ if eq .Values.x "on" }}{{ $a = "b" }}{{ end }}\n- { name: A, value: {{ $a }} }',
    '- { name: A, value: {{ ternary "a" "b" (eq .Values.x "on") }} }',
    '- { name: A, value: {{ .Values.x | default "a" | quote }} }',
    '- { name: A, value: {{ coalesce .Values.x "a" | quote }} }',
  ])('marks the row that it decides, and no other: %j', (entries) => {
    const { report, caveats } = testing(entries);
    expect([marksOf(report), caveats]).toEqual([{ A: ['X from Secret absent'] }, expect.stringContaining(GUESS)]);
  });

  test('has a caveat at the test where the branch is left out', () => {
    const { env, container, textAt } = testing(`{{ if eq .Values.x "on" }}\n${ENTRY}\n{{ end }}`);
    expect(env()).toEqual({ LEVEL: 'chart' });
    expect(textAt(container().caveats.find(({ message }) => message.includes(GUESS)))).toContain('if eq .Values.x');
  });

  test.each([
    [`{{ if .Values.x }}\n${ENTRY}\n{{ end }}`, '${X}.example.com'],
    ['- { name: A, value: {{ .Values.x | default "a" | quote }} }', '${X}.example.com'],
    ['- { name: A, value: {{ .Values.x | quote }} }', '${X}'],
    [`{{ if randAlphaNum 8 }}\n${ENTRY}\n{{ end }}`, '${X}'],
  ])('is certain in %j with %s', (entries, x) => {
    const { report, caveats } = testing(entries, x);
    expect([marksOf(report), caveats.includes('tests what')]).toEqual([{}, false]);
  });

  test('says so for a SOPS values file without Flux too', () => {
    const { report, caveats } = open({
      ...chartWith(`{{ if .Values.x }}\n${ENTRY}\n{{ end }}`),
      'charts/web/values.yaml': encrypted({ x: ciphertext() }),
    });
    expect([Object.keys(marksOf(report)), caveats]).toEqual([
      ['A'],
      expect.stringContaining('tests what is not known'),
    ]);
  });

  test('as the condition of a dependency is a caveat', () => {
    const dependencies = [{ name: 'web', version: '1.0.0', condition: 'x' }];
    const { caveats } = open(
      substituting([ABSENT], helmRelease('web', { values: { x: '${X}' } }), {
        'charts/web/Chart.yaml': { apiVersion: 'v2', name: 'outer', version: '1.0.0', dependencies },
        ...chart('charts/web/charts/web'),
      }),
    );
    expect(caveats).toContain(GUESS);
  });
});

describe('an absent source of variables', () => {
  const env = { WHOLE: '${MODE}', PART: 'is-${MODE}', COPY: '$(WHOLE)', FIXED: '${FIXED}', PLAIN: 'text' };
  const marked = (...names) => Object.fromEntries(names.map((name) => [name, ['Secret absent']]));

  test('marks the rows that it could override, where it comes later', () => {
    const engine = createEngine();
    const resolve = (...sources) => engine.resolve({ files: open(substituting(sources, pod('web', env))).files });
    expect(marksOf(resolve(KNOWN, ABSENT))).toEqual(marked('WHOLE', 'PART', 'COPY'));
    expect(marksOf(resolve(ABSENT, KNOWN))).toEqual({});
  });

  test('marks them through a ConfigMap', () => {
    const objects = [
      pod('web', {}, { envFrom: [{ configMapRef: { name: 'web' } }] }),
      configMap('web', { A: '${MODE}', B: 'b' }, 'shop'),
    ];
    expect(marksOf(open(substituting([KNOWN, ABSENT], objects)).report)).toEqual(marked('A'));
  });

  test('marks them through values, valuesFrom, targetPath and a branch, also after an edit', () => {
    const valuesFrom = [
      { kind: 'ConfigMap', name: 'web' },
      { kind: 'ConfigMap', name: 'web', valuesKey: 'one', targetPath: 'env.C' },
    ];
    const objects = [
      helmRelease('web', { valuesFrom, values: { env: { A: '${MODE}' }, x: '${MODE}' } }),
      configMap('web', { 'values.yaml': yaml({ env: { B: '${MODE}', PLAIN: 'text' } }), one: '${MODE}' }, 'shop'),
    ];
    const templates = chartWith('{{ if eq .Values.x "fast" }}\n- { name: D, value: d }\n{{ end }}');
    const engine = createEngine();
    const resolve = (...sources) => engine.resolve({ files: open(substituting(sources, objects, templates)).files });
    expect(marksOf(resolve(ABSENT, KNOWN))).toEqual({});
    expect(marksOf(resolve(KNOWN, ABSENT))).toEqual(marked('A', 'B', 'C', 'D'));
  });
});

test.each([true, false])('an absent valuesFrom entry marks the rows of an earlier one; optional: %s', (optional) => {
  const { row } = open({
    'cluster/web.yaml': [
      helmRelease('web', { valuesFrom: [KNOWN, { ...ABSENT, optional }] }),
      configMap('known', { 'values.yaml': yaml({ env: { A: 'a' } }) }, 'shop'),
    ],
    ...chart(),
  });
  expect([row('A').value, row('A').mayBeOverriddenBy]).toEqual(['a', ['values.yaml of Secret absent']]);
});

describe('a patch that is not among the files', () => {
  const patched = (kind) => ({ resources: ['all.yaml'], patches: [{ path: 'absent.yaml', target: { kind } }] });

  test.each([
    ['HelmRelease', [helmRelease('web', { values: { env: { A: 'a' } } })]],
    [
      'ConfigMap',
      [helmRelease('web', { valuesFrom: [KNOWN] }), configMap('known', { 'values.yaml': 'env: { A: a }' }, 'shop')],
    ],
    [
      'ConfigMap',
      [kustomization('apps', './apps', { postBuild: { substituteFrom: [KNOWN] } }), configMap('known', { A: 'a' })],
      { 'apps/pod.yaml': pod('web', { A: '${A}' }) },
    ],
  ])('marks the rows that follow from its %s (%#)', (kind, objects, more = chart()) => {
    const { row, container } = open({
      'cluster/kustomization.yaml': patched(kind),
      'cluster/all.yaml': objects,
      ...more,
    });
    expect([row('A').value, row('A').mayBeOverriddenBy]).toEqual(['a', ['cluster/absent.yaml']]);
    expect(container().caveats).not.toEqual([]);
  });
});

test('a lookup that finds nothing is a caveat under Flux, and not under Argo CD, which asks no cluster', () => {
  const templates = chartWith('{{ if lookup "v1" "Secret" "shop" "old" }}\n- { name: A, value: a }\n{{ end }}');
  const caveatsOf = (deployer) => open({ 'cluster/web.yaml': deployer, ...templates }).caveats;
  expect(caveatsOf(helmRelease('web'))).toContain('looks up Secret old');
  expect(caveatsOf(application('web', { path: 'charts/web' }))).toBe('');
});
