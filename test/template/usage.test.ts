import { expect, test } from 'vitest';
import { originOf } from '../../src/engine/model/origin.ts';
import { render } from './render.ts';

const VALUES = 'a: 1\nb: {c: 2}\ndown: false\nunread: 3\nnone: ""\ntext: "{{ .Values.b.x.y }}"\n';
const lines = (nodes) => [...nodes].map((node) => originOf(node).line);

function faultOf(template) {
  try {
    return render(template, VALUES);
  } catch (error) {
    return error.fault;
  }
}

test('keys that are read, used whole, missing or passed over are noted', () => {
  const { usage } = render(
    '{{ .Values.a }}{{ toYaml .Values.b }}{{ .Values.b.d }}{{ .Values.down | default 1 }}',
    VALUES,
  );
  expect(new Set(lines(usage.read))).toEqual(new Set([1, 2, 3]));
  expect(lines(usage.readWhole)).toEqual([2]);
  expect(usage.missing.map(({ key, parent }) => [key, originOf(parent).line])).toEqual([['d', 2]]);
  expect(usage.replaced.map(({ by, node }) => [by, originOf(node).line])).toEqual([['default', 3]]);
});

test('a skipped branch has its text, that of its helpers, and the value that decides it', () => {
  const template =
    '{{ define "h" }}B{{ .Values.unread }}{{ end }}{{ if and .Values.a .Values.down }}A{{ include "h" . }}{{ end }}';
  const [{ conditions, texts, names }] = render(template, VALUES).usage.skipped;
  expect(lines(conditions[0].values)).toEqual([3]);
  expect(texts.map(({ start, end }) => template.slice(start, end))).toEqual([
    'A{{ include "h" . }}',
    'B{{ .Values.unread }}',
  ]);
  expect(names).toContain('unread');
});

test.each([
  ['{{ required "set it" .Values.none }}', 'fail', [5]],
  ['{{ if .Values.a }}{{ if not .Values.down }}{{ fail "no" }}{{ end }}{{ end }}', 'fail', [3]],
  ['{{ upper .Values.a }}', 'exec', [1]],
])('the fault of %s names its values line', (template, kind, expected) => {
  const fault = faultOf(template);
  expect([fault.kind, lines(fault.values)]).toEqual([kind, expected]);
});

test('a fault inside tpl is at the values line, and names the missing key', () => {
  const { at, missing } = faultOf('{{ tpl .Values.text . }}');
  expect(originOf(at)).toMatchObject({ file: 'values.yaml', line: 6 });
  expect(missing.map(({ key }) => key)).toEqual(['x']);
});
