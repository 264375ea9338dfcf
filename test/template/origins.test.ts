import { describe, expect, test } from 'vitest';
import { resolve } from '../../src/index.ts';

const POD = `apiVersion: v1
kind: Pod
metadata: {name: app}
spec:
  containers:
  - name: app
    image: app
`;

/** `fields` go on from line 8 of the pod's template. `mine` is a values file of the user's. */
function chart(fields, values, { mine, ...templates } = {}) {
  const files = {
    'c/Chart.yaml': 'apiVersion: v2\nname: c\nversion: 1.0.0\n',
    'c/values.yaml': values,
    'c/templates/pod.yaml': POD + fields,
    ...Object.fromEntries(Object.entries(templates).map(([name, text]) => [`c/templates/${name}`, text])),
    ...(mine && { 'mine.yaml': mine }),
  };
  const report = resolve({ files, settings: { helmArgs: ['r', 'c', ...(mine ? ['-f', 'mine.yaml'] : [])] } });
  expect(report.findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  return report.containers[0];
}

const place = ({ file, line }) => `${file.replace(/^.*\/|\.yaml$/g, '')}:${line}`;

/** A variable as `value @ source < inputs ? conditions`, then what it shadows. */
function story(container, name = 'X') {
  const { value, winner, shadowed } = container.env.find((row) => row.name === name);
  const lines = (mark, origins) => (origins ? ` ${mark} ${origins.map(place).sort().join(' ')}` : '');
  const text = typeof value === 'string' ? value : value.map((part) => (part.unknown ? '?' : part)).join('');
  const losers = shadowed.map((each) => `, over ${each.value} @ ${place(each)}`).join('');
  return `${text} @ ${place(winner)}${lines('<', winner.inputs)}${lines('?', winner.conditions)}${losers}`;
}

const entry = (value) => `    env:\n    - name: X\n      value: ${value}\n`;
const VALUES = 'a: one\nb: two\nup: true\ndown: false\nsize: 1000000\nnone: ""\nmap:\n  k: deep\n';

describe('one value', () => {
  test.each([
    ['fixed', 'fixed @ pod:10'],
    ['{{ .Values.a }}', 'one @ values:1'],
    ['{{ .Values.a | trunc 63 | trimSuffix "-" | squote }}', 'one @ values:1'],
    ['{{ .Values.size | quote }}', '1e+06 @ values:5'],
    ['{{ .Values.size | int | quote }}', '1000000 @ values:5'],
    ['{{ .Values.none | quote }}', ' @ values:6'],
    ['{{ dig "k" "x" .Values.map }}', 'deep @ values:8'],
    ['{{ (.Values.map | toYaml | fromYaml | toJson | fromJson).k }}', 'deep @ values:8'],
    ['{{ (mergeOverwrite (dict "k" .Values.a) (deepCopy .Values.map)).k }}', 'deep @ values:8'],
    ['{{ tpl "{{ .Values.b }}" . }}', 'two @ values:2'],
    ['{{ .Values.a | upper }}', 'ONE @ pod:10 < values:1'],
    ['{{ .Values.a }}:{{ .Values.b }}', 'one:two @ pod:10 < values:1 values:2'],
    ['{{ printf "%s-%s" .Values.a .Values.b | splitList "-" | last }}', 'two @ values:2'],
    ['{{ list .Values.a .Values.b | join "," | sha1sum | trunc 4 | quote }}', '4ebf @ pod:10 < values:1 values:2'],
    ['{{ .Values.none | default .Values.b }}', 'two @ values:2 ? values:6'],
    ['{{ .Values.down | default "yes" | quote }}', 'yes @ pod:10 ? values:4, over false @ values:4'],
    ['{{ ternary .Values.a .Values.b .Values.up }}', 'one @ values:1 ? values:3'],
    ['{{ ternary "true" "false" .Values.down | quote }}', 'false @ values:4'],
    ['{{ .Values.down | default false | quote }}', 'false @ values:4'],
    [
      '{{ $x := .Values.a }}{{ if .Values.up }}{{ if .Values.down }}{{ $x = "x" }}{{ end }}{{ end }}{{ $x }}',
      'one @ values:1 ? values:4',
    ],
    [
      '{{ if .Values.up }}{{ if .Values.down }}{{ $_ := set .Values "a" "x" }}{{ end }}{{ end }}{{ .Values.a }}',
      'one @ values:1 ? values:4',
    ],
    ['{{ default false (or .Values.down .Values.older) | quote }}', 'false @ values:4'],
    ['{{ if ne (toJson (list .Values.a .Values.down)) "null" }}{{ .Values.b }}{{ end }}', 'two @ values:2'],
    ['{{ if ne (print .Values.a .Values.down) "null" }}{{ .Values.b }}{{ end }}', 'two @ values:2 ? values:1 values:4'],
    [
      '{{ $d := dict "k" .Values.a }}{{ if .Values.down }}{{ $_ := set $d "k" "x" }}{{ end }}{{ $d.k }}',
      'one @ values:1 ? values:4',
    ],
    [
      '{{ if .Values.down }}{{ $_ := set .Values.map "new" "x" }}{{ end }}{{ .Values.map.new | default .Values.a }}',
      'one @ values:1 ? values:4',
    ],
    ['{{ if .Values.down }}{{ $_ := set .Values.map "new" "x" }}{{ end }}{{ .Values.map.k }}', 'deep @ values:8'],
    ['{{ with .Values.none }}{{ $_ := set .Values "a" "x" }}{{ end }}{{ .Values.a }}', 'one @ values:1'],
    ['{{ if .Values.up }}"true"{{ else }}"false"{{ end }}', 'true @ values:3'],
    ['http{{ if .Values.down }}s{{ end }}', 'http @ pod:10 ? values:4'],
    ['fixed\n{{- if .Values.down }}\n    - name: Z\n{{- end }}', 'fixed @ pod:10'],
    ['{{ if or .Values.down .Values.up }}x{{ end }}', 'x @ pod:10 ? values:3'],
    ['{{ if and .Values.up .Values.down }}x{{ else }}z{{ end }}', 'z @ pod:10 ? values:4'],
    ['{{ $v := "x" }}{{ if .Values.down }}{{ $v = "z" }}{{ end }}{{ $v }}', 'x @ pod:10 ? values:4'],
    [
      '{{ $l := list "x" }}{{ if .Values.down }}{{ $l = append $l "z" }}{{ end }}{{ join "," $l }}',
      'x @ pod:10 ? values:4',
    ],
    ['{{ printf "%s:%s" .Values.a (randAlpha 8) | quote }}', 'one:? @ pod:10 < values:1'],
    ['{{ randAlpha 8 | sha256sum | trunc 8 | quote }}', '? @ pod:10'],
    ['{{ now | date "2006" | quote }}', '? @ pod:10'],
    ['{{ (genCA "a" 1).Cert | b64enc }}', '? @ pod:10'],
  ])('%s', (value, expected) => {
    expect(story(chart(entry(value), VALUES))).toBe(expected);
  });
});

test('a value keeps its line through helpers, and shadows the default', () => {
  const helpers =
    '{{ define "env" }}\n- name: X\n  value: {{ include "a" . | quote }}\n{{- end }}{{ define "a" }}{{ .Values.a }}{{ end }}';
  const container = chart('    env: {{ include "env" . | nindent 4 }}', VALUES, { _h: helpers, mine: '\na: uno' });
  expect(story(container)).toBe('uno @ mine:2, over one @ values:1');
  expect(place(container.env.find(({ name }) => name === 'X').winner.template)).toBe('_h:3');
});

test('a template with CRLF line ends gives the same lines', () => {
  const fields = entry('|-\n        {{ .Values.a }}\n        z').replaceAll('\n', '\r\n');
  expect(story(chart(fields, VALUES))).toBe('one\nz @ pod:10 < values:1');
});

describe('a list of entries', () => {
  const values = 'env:\n- name: X\n  value: one\n- name: T\n  value: "{{ .Release.Name }}-db"\n';
  const spliced = '    env:\n    {{- with .Values.env }}{{ tpl (toYaml .) $ | nindent 4 }}{{ end }}\n';

  test('each has its own line, also one that is a template', () => {
    const container = chart(spliced, values);
    expect([story(container), story(container, 'T')]).toEqual([
      'one @ values:3 ? values:1 values:2',
      'r-db @ values:5 ? values:1 values:4',
    ]);
  });

  test.each(['env: [{name: Z, value: z}]', 'env: []'])('those that %s replaces are unset', (mine) => {
    const { unset } = chart(spliced, values, { mine });
    expect(
      unset.map(({ name, candidates: [lost] }) => `${name} ${place(lost)} by ${place(lost.cause)}`).sort(),
    ).toEqual(['T values:5 by mine:1', 'X values:3 by mine:1']);
  });

  test('in a block of text, each has its own line', () => {
    const block = 'env: |\n  - name: T\n    value: {{ .Release.Name }}\n  - name: X\n    value: one\n';
    expect(story(chart('    env: {{ tpl .Values.env . | nindent 4 }}', block))).toMatch(/^one @ values:5/);
  });

  test('an entry that is appended in a branch depends on it, and the others do not', () => {
    const fields = `{{- $env := list (dict "name" "X" "value" .Values.a) }}
{{- if .Values.up }}{{ $env = append $env (dict "name" "Z" "value" .Values.b) }}{{ end }}
{{- if .Values.down }}{{ $env = append $env (dict "name" "W") }}{{ end }}
    env: {{ toJson $env }}`;
    const container = chart(fields, VALUES);
    expect([story(container), story(container, 'Z')]).toEqual(['one @ values:1', 'two @ values:2 ? values:3']);
  });
});

test.each([
  ['or .Values.up .Values.a', ''],
  ['and .Values.b (or .Values.up .Values.a)', ' ? values:2'],
  ['or .Values.up .Values.none', ' ? values:3'],
  ['and .Values.up (or .Values.up .Values.a)', ' ? values:3'],
])('of the values in `if %s`, those that can switch an entry off are its conditions', (condition, lines) => {
  const fields = `    env:\n    {{- if ${condition} }}\n    - {name: X, value: x}\n    {{- end }}`;
  expect(story(chart(fields, VALUES))).toBe(`x @ pod:10${lines}`);
});

describe('through the kubelet', () => {
  const secret = (value) =>
    `apiVersion: v1\nkind: Secret\nmetadata: {name: s}\ndata:\n  X: {{ ${value} | b64enc | quote }}\n`;
  const envFrom = '    {{- if .Values.up }}\n    envFrom: [{secretRef: {name: s}}]\n    {{- end }}';

  test('envFrom and base64', () => {
    const container = chart(envFrom, VALUES, { 's.yaml': secret('.Values.a'), mine: 'a: uno' });
    expect(story(container)).toBe('uno @ mine:1 ? values:3, over one @ values:1');
  });

  test('a random part stays apart inside base64', () => {
    const container = chart(envFrom, VALUES, { 's.yaml': secret('print .Values.a ":" (randAlphaNum 9)') });
    expect(story(container)).toBe('one:? @ s:5 < values:1 ? values:3');
  });

  test('valueFrom and $(VAR)', () => {
    const fields = `    env:
    - name: A
      valueFrom: {secretKeyRef: {name: s, key: {{ if .Values.up }}X{{ end }} }}
    - name: X
      value: $(A)/{{ .Values.b }}`;
    const container = chart(fields, VALUES, { 's.yaml': secret('.Values.a') });
    expect(story(container)).toBe('one/two @ pod:12 < values:1 values:2 ? values:3');
  });
});
