import fc from 'fast-check';
import { expect, test } from 'vitest';
import { kubectlDialect } from '../../src/engine/read/dialect.ts';
import { TemplateError } from '../../src/engine/template/error.ts';
import { builtinFunctions } from '../../src/engine/template/functions/builtins.ts';
import { helmFunctions } from '../../src/engine/template/functions/helm.ts';
import { readTraced } from '../../src/engine/template/read-traced.ts';
import { seeded } from '../support/mutate.ts';
import { recordedValues, recordings, render } from './render.ts';

/** The fault, or nothing. Whatever is rendered has pieces that add up, and can be read. */
function faultOf(template) {
  try {
    const { output } = render(template, recordedValues);
    expect(output.pieces.map((piece) => piece.text).join('')).toBe(output.text);
    const { root } = readTraced(output, kubectlDialect);
    expect(root?.derivation.conditions ?? []).toBeInstanceOf(Array);
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    return error.fault;
  }
}

test('a template with a slip in it renders or fails with a place', () => {
  const templates = recordings
    .map(({ template }) => template)
    .filter((each) => !/derivePassword|semverCompare \$c/.test(each));
  const slip = fc.constantFrom(
    '',
    '{{',
    '}}',
    '(',
    ')',
    '"',
    '|',
    '.',
    '$',
    ' nil ',
    '{{ end }}',
    '{{ else }}',
    '-',
    '\n',
    'é',
  );
  fc.assert(
    fc.property(fc.constantFrom(...templates), fc.nat(), fc.nat(6), slip, (template, at, length, text) => {
      const start = at % template.length;
      const fault = faultOf(template.slice(0, start) + text + template.slice(start + length));
      if (fault) expect(fault.at).toBeDefined();
    }),
    seeded(600, 1),
  );
});

test('no function throws, whatever it is given', () => {
  const names = Object.keys({ ...builtinFunctions, ...helmFunctions({ release: '4.2.0' }) }).filter(
    (name) => name !== 'derivePassword',
  );
  const argument = fc.constantFrom(
    ...[
      '""',
      '"a"',
      '"é\\xff😀"',
      '"%d $1 ("',
      '"1.2.3"',
      '"a: [1"',
      '0',
      '-1',
      '2',
      '1.5',
      'nil',
      'true',
      'now',
      '(randAlpha 3)',
    ],
    ...[
      '.Values.mixed',
      '.Values.map',
      '.Values.absent',
      '.Values.lines',
      '.Values.none',
      '(float64 "nan")',
      '(semver "1")',
    ],
  );
  fc.assert(
    fc.property(fc.constantFrom(...names), fc.array(argument, { maxLength: 3 }), (name, args) => {
      expect(faultOf(`a: {{ ${name} ${args.join(' ')} }}`)?.kind).not.toBe('limit');
    }),
    seeded(2000, 1),
  );
});

test.each([
  ['{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}', 'levels'],
  ['{{ tpl "{{ tpl .t . }}" (dict "t" "{{ tpl .t . }}") }}', 'levels'],
  ['{{ range 1000000000000 }}{{ end }}', 'steps'],
  ['{{ until 1000000000 }}', 'steps'],
  ['{{ $s := "x" }}{{ range 99 }}{{ $s = repeat 2 $s }}{{ end }}', 'characters'],
  ['{{ indent 1000000000 "a" }}', 'characters'],
  ['{{ $d := dict }}{{ set $d "d" $d | toYaml }}', 'nests'],
  [`{{ ${'('.repeat(5000)} }}`, 'nests'],
])('%.70s meets a limit', (template, words) => {
  expect(faultOf(template).reason).toContain(words);
});

test('a template may read as much YAML as the CRDs of a large public chart', () => {
  expect(render('{{ len (printf "a: %s" (repeat 4500000 "x") | fromYaml).a }}').output.text).toBe('4500000');
});

test('a long text may be searched for many names that it lacks', () => {
  const search =
    '{{ if regexMatch (printf "(?m)^[[:space:]]*otelcol[.]receiver%d[[:space:]]" .) $text }}{{ . }}{{ end }}';
  const template = `{{ $text := print (repeat 5000 "a line of text\\n") "otelcol.receiver7 {" }}{{ range 100 }}${search}{{ end }}`;
  expect(render(template).output.text).toBe('7');
});

test('a large chart may take more steps than a small one, but not without end', () => {
  const text = (length) => `{{/* ${'x'.repeat(length)} */}}`;
  const loop = '{{ range 500000 }}{{ end }}';
  expect(faultOf(loop).kind).toBe('limit');
  expect(faultOf(text(400_000) + loop)).toBeUndefined();
  expect(faultOf(`${text(3_000_000)}{{ until 1000000000 }}`).reason).toContain('4,000,000 steps');
});
