import { describe, expect, test } from 'vitest';
import { maskReport, prepareShare, resolve } from '../../src/index.ts';
import { recorded } from '../support/cases.ts';
import { configMap, secret } from '../support/manifests.ts';
import { description, envWith, place, podTemplate, release, TEMPLATE } from './chart.ts';

describe('a failing template', () => {
  test.each([
    ['required', '{{ required "x is needed" .Values.x }}', 'x: ""\n', 'x (prod.yaml:1)', 'x is needed'],
    ['required of a key that no file has', '{{ required "needed" .Values.x }}', 'y: 1\n', 'x (not set)', 'needed'],
    ['fail', '{{ if eq .Values.x "a" }}{{ fail "a is gone" }}{{ end }}', 'x: a\n', 'x (prod.yaml:1)', 'a is gone'],
    ['a nil pointer', '{{ .Values.db.host }}', 'db: null\n', 'db (prod.yaml:1)', 'nil pointer evaluating'],
    ['a wrong type', '{{ upper .Values.x }}', 'x: 1\n', 'x (prod.yaml:1)', 'expected string; got float64'],
  ])('names its line and the value, for %s', (_, value, prod, about, error) => {
    const { report, finding } = release({ container: envWith(value), prod });
    const { summary, realError, ...rest } = finding('helm-template-error');
    expect([report.failed, report.manifests, place(rest)]).toEqual([true, [], `${TEMPLATE}:10`]);
    expect([summary, realError]).toEqual([expect.stringContaining(about), expect.stringContaining(error)]);
  });

  test.each([
    ['{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}'],
    ['{{ range until 9000 }}{{ range until 9000 }}{{ end }}{{ end }}'],
  ])('that runs away meets a limit: %s', (text) => {
    expect(release({ files: { [TEMPLATE]: text } }).warnings).toEqual(['input-limit']);
  });
});

test('a missing dependency is named with its command, and what is left carries a caveat', () => {
  const dependencies = 'dependencies:\n  - {name: db, version: 1.2.3, repository: "https://charts.example.org"}\n';
  const files = { 'chart/Chart.yaml': description('shop', dependencies) };
  const { finding, why, warnings } = release({ container: envWith('a'), files, prod: 'db: {size: 1}\n' });
  expect(warnings).toEqual(['helm-missing-dependency']);
  expect(finding('helm-missing-dependency')).toMatchObject({
    line: 5,
    remedy: expect.stringContaining('helm dependency update chart'),
  });
  expect(why('OTHER').summary).not.toContain('Nothing');
});

describe('a value that a template makes up', () => {
  test.each([
    ['a-{{ randAlphaNum 8 }}', 'a-⟦?⟧'],
    ['{{ uuidv4 | sha256sum | quote }}', '⟦?⟧'],
    ['"{{ now | date "2006" }}!"', '⟦?⟧!'],
    ['{{ (genCA "a" 1).Cert | b64enc }}', '⟦?⟧'],
    ['{{ randInt 0 9 | quote }}', '⟦?⟧'],
  ])('is unknown in %s', (value, expected) => {
    const result = release({ container: envWith(value) });
    expect([recorded(result.value('X')), result.finding('helm-random-value')?.variable]).toEqual([expected, 'X']);
  });

  test('gives way to what lookup finds among the files', () => {
    const value = '{{ dig "data" "X" (randAlphaNum 8 | b64enc) (lookup "v1" "Secret" .Release.Namespace "kept") }}';
    const chart = { container: 'envFrom: [{secretRef: {name: kept}}]' };
    const files = { 'chart/templates/secret.yaml': secret('kept', `X: ${value}`) };
    const first = release({ ...chart, files });
    expect([recorded(first.value('X')), first.finding('helm-random-value')]).toEqual(['⟦?⟧', undefined]);
    const again = release({ ...chart, files: { ...files, 'live.yaml': secret('kept', 'X: b2xk') } });
    expect([again.value('X'), place(again.row('X').winner), again.row('X').secret]).toEqual([
      'old',
      'live.yaml:5',
      true,
    ]);
  });
});

test('the schema points at the user’s line, and a remote $ref is only noted', () => {
  const schema = (port) => ({ 'chart/values.schema.json': JSON.stringify({ properties: { port } }) });
  const given = { container: envWith('{{ .Values.port | quote }}'), prod: '\nport: http\n' };
  expect(place(release({ ...given, files: schema({ type: 'integer' }) }).finding('helm-schema'))).toBe('prod.yaml:2');
  const remote = release({ ...given, files: schema({ $ref: 'https://schemas.example.org/port.json' }) });
  expect([remote.value('X'), remote.finding('helm-schema-not-checked').severity]).toEqual(['http', 'info']);
});

test('a value that feeds a Secret is masked in every finding', () => {
  const files = { 'chart/templates/secret.yaml': secret('db', 'X: {{ .Values.x | toString | b64enc }}') };
  const result = release({ container: 'envFrom: [{secretRef: {name: db}}]', files, prod: 'x: 73190462\n' });
  expect([result.warnings, result.row('X').secret]).toEqual([['helm-value-retyped'], true]);
  expect(JSON.stringify([result.report.findings, result.report.helm])).not.toMatch(/3190462/);
});

test('a key that the schema does not allow gets the nearest one', () => {
  const files = { 'chart/values.schema.json': '{"properties": {"port": {}}, "additionalProperties": false}' };
  const result = release({
    container: envWith('{{ .Values.port | quote }}'),
    defaults: 'port: 1\n',
    prod: 'prot: 2\n',
    files,
  });
  expect(result.fixed('helm-schema').value('X')).toBe('2');
});

test('a template’s error masks a password, but not a name that has the same word in it', () => {
  const container = envWith('{{ fail (print "tokenName or " .Values.password) }}');
  const { finding } = release({ container, defaults: 'secretKey: token\napiKey: shop\n', prod: 'password: sesame\n' });
  expect(finding('helm-template-error').realError).toMatch(/\(shop\/templates.*tokenName or •+$/);
});

test('an object that lookup does not find is a caveat, unless the files are the whole cluster', () => {
  const container = envWith('{{ dig "data" "X" "none" (lookup "v1" "ConfigMap" .Release.Namespace "site") }}');
  const caveatsOf = (more) => release({ container, ...more }).container.caveats ?? [];
  expect(caveatsOf({ settings: { complete: false } })).toMatchObject([
    { file: TEMPLATE, line: 10, message: expect.stringContaining('ConfigMap site') },
  ]);
  expect(caveatsOf({ settings: { complete: true } })).toEqual([]);
  for (const path of ['live.yaml', 'chart/templates/site.yaml'])
    expect(caveatsOf({ files: { [path]: configMap('site', 'X: a') }, settings: { complete: false } })).toEqual([]);
});

test.each([
  ['a slip in the file', { 'prod.yaml': 'db:\n  login: quince\n host: "a\n' }, ['-f', 'prod.yaml']],
  [
    'a slip in an earlier file',
    { 'a.yaml': 'a: [', 'b.yaml': 'db: {}\nmore:\n  a: quince\n' },
    ['-f', 'a.yaml,b.yaml'],
  ],
  ['a comma in --set', {}, ['--set', 'db.login=a,quince']],
])('values that feed a Secret stay hidden despite %s', (_, values, args) => {
  const keys = 'X: {{ .Values.db.login | b64enc }}\nY: {{ toJson .Values.more | b64enc }}';
  const files = { 'c/Chart.yaml': description('c'), 'c/templates/secret.yaml': secret('db', keys), ...values };
  const scenario = { files, settings: { helmArgs: ['shop', 'c', ...args] } };
  const report = resolve(scenario);
  expect(report.failed).toBe(true);
  expect(JSON.stringify([maskReport(report), prepareShare(scenario).scenario])).not.toContain('quince');
});

test('a chart’s name stays in an error, even where a key in its values is the same text', () => {
  const files = { 'chart/Chart.yaml': description('shop-of-many-things') };
  const container = envWith('{{ fail "no host" }}');
  const { finding } = release({ container, files, defaults: 'accessKey: shop-of-many-things\n' });
  expect(finding('helm-template-error').realError).toContain('(shop-of-many-things/templates/pod.yaml');
});

test('a dependency whose version was raised, and not fetched again, is a caveat', () => {
  const caveatsFor = (version) => {
    const wanted = `dependencies:\n- name: db\n  repository: https://charts.example\n  version: ${version}\n`;
    const files = { 'chart/Chart.yaml': description('shop', wanted), 'chart/charts/db/Chart.yaml': description('db') };
    return release({ files }).report.caveats;
  };
  expect(caveatsFor('1.x')).toEqual([]);
  expect(caveatsFor('2.0.0')).toMatchObject([
    { file: 'chart/Chart.yaml', line: 7, message: expect.stringContaining('db 2.0.0') },
  ]);
});

test('a text that a template prints twice leaves the lines after it in their places', () => {
  const name = '{{ define "name" }}the-name-of-the-shop{{ end }}{{ $name := include "name" . }}';
  const container = `${name}\nargs: [{{ $name }}, {{ $name }}, {{ $name }}]\n${envWith('a')}`;
  const { winner } = release({ container }).container.env.find((row) => row.name === 'X');
  expect([place(winner), winner.column]).toEqual([`${TEMPLATE}:12`, 18]);
});

test('a refusal is about each value that its test needs', () => {
  const container = '{{ if and (not .Values.name) (not .Values.nameFrom) }}{{ fail "no name" }}{{ end }}';
  const [finding] = release({ container, defaults: 'name: ""\nnameFrom: ""\n' }).report.findings;
  expect(finding.related.map(place)).toEqual(['chart/values.yaml:1', 'chart/values.yaml:2']);
});

test('output that is no YAML names the user’s value on its line', () => {
  const container = 'env:\n  - name: A\n    value: {{ .Values.a }}';
  const [finding] = release({ container, prod: 'a: "b: c"\n' }).report.findings;
  expect(finding).toMatchObject({ rule: 'helm-invalid-output', related: [{ file: 'prod.yaml', line: 1 }] });
});

test('a number from --set in env is told once, with the flag that mends it', () => {
  const { report } = release({ container: envWith('a'), args: ['--set', 'extraEnv[0].name=B,extraEnv[0].value=80'] });
  expect(report.findings).toMatchObject([{ rule: 'wrong-type', remedy: 'Use --set-string.' }]);
});

test.each([
  ['"policy/v1/PodDisruptionBudget" | ternary "v1" "v1beta1"', '--api-versions policy/v1/PodDisruptionBudget'],
  ['"policy/v1beta1" | ternary "v1beta1" "v1"', 'has policy/v1beta1'],
])('an old apiVersion that is printed only for want of a cluster has a caveat: %s', (test, words) => {
  const budget = `apiVersion: policy/{{ .Capabilities.APIVersions.Has ${test} }}\nkind: PodDisruptionBudget\nmetadata: {name: a}\n`;
  const caveatsWith = (...args) => release({ files: { 'chart/templates/budget.yaml': budget }, args }).report.caveats;
  expect(caveatsWith()).toMatchObject([{ message: expect.stringContaining(words) }]);
  expect(caveatsWith('--validate')).toEqual([]);
});

test('required with a constant is about the test around it', () => {
  const container = '{{ if .Values.old }}{{ required "old is gone" nil }}{{ end }}';
  expect(release({ container, prod: 'old: a\n' }).report.findings[0].related.map(place)).toEqual(['prod.yaml:1']);
});

test('a refusal is also about what chose the text of a helper that it tests', () => {
  const files = {
    'chart/templates/_a.tpl': '{{ define "store" }}{{ if .Values.store }}a{{ else }}unset{{ end }}{{ end }}',
  };
  const container = '{{ if and .Values.enabled (eq (include "store" .) "unset") }}{{ fail "no store" }}{{ end }}';
  const [finding] = release({ container, files, defaults: 'enabled: true\nstore: ""\n' }).report.findings;
  expect(finding.related.map(place)).toEqual(['chart/values.yaml:1', 'chart/values.yaml:2']);
});

test('the golden files of a chart in the top folder are not objects of the cluster', () => {
  const files = {
    'Chart.yaml': description('shop'),
    'templates/pod.yaml': podTemplate(''),
    'test/golden/pod.yaml': podTemplate('', 'golden'),
  };
  expect(resolve({ files }).containers.map(({ workload }) => workload)).toEqual(['web']);
});
