import { describe, expect, test } from 'vitest';
import { applyFixToArgs } from '../../src/index.ts';
import { configMap } from '../support/manifests.ts';
import { description, envWith, place, podTemplate, release, TEMPLATE } from './chart.ts';

const quoted = envWith('{{ .Values.x | quote }}');
const entry = (name, value = 'a', depth = '') => `${depth}- name: ${name}\n${depth}  value: ${value}\n`;
const HELM_3 = { helm: '3.19.0' };

describe('a key that no template reads', () => {
  const container = envWith('{{ .Values.log.level | quote }}');
  const defaults = 'log:\n  level: info\n  format: text\nextraEnv: []\n';

  test.each([
    ['a typo', 'log:\n  levle: debug\n', 2],
    ['another case', 'Log:\n  level: debug\n', 1],
    ['too little indent', 'log:\n  format: text\nlevel: debug\n', 3],
    ['no parent', 'level: debug # for now\n', 1],
    ['the chart’s name above it', 'shop:\n  log:\n    level: debug\n', 1],
    ['a file with CRLF and a BOM', '\uFEFFshop:\r\n  log:\r\n    level: debug\r\n', 1],
    ['its parent elsewhere in the file', 'level: debug\nextraEnv: []\nlog:\n  format: text\n', 1],
    ['a dotted key', 'log.level: debug\n', 1],
    ['an empty parent above it', 'log:\nlevel: debug\n', 2],
  ])('is found and mended for %s', (_, prod, line) => {
    const result = release({ container: envWith('{{ (.Values.log).level | default "info" }}'), defaults, prod });
    expect(result.finding('helm-value-not-read')).toMatchObject({ file: 'prod.yaml', line, variable: 'X' });
    const fixed = result.fixed('helm-value-not-read');
    expect([result.value('X'), fixed.value('X'), fixed.warnings]).toEqual(['info', 'debug', []]);
  });

  test('is moved inside the values of a HelmRelease', () => {
    const source =
      'apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {name: flux-system, namespace: flux-system}\nspec: {url: "https://git.example.org/a"}\n';
    const wanted = `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop, namespace: flux-system}
spec:
  chart:
    spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: flux-system}}
  values:
    shop:
      log:
        level: debug
`;
    const result = release({
      container,
      defaults,
      files: { 'release.yaml': `${source}---\n${wanted}` },
      settings: { helmArgs: undefined },
    });
    expect(result.fixed('helm-value-not-read').value('X')).toBe('debug');
  });

  test('is found in a flag', () => {
    const { finding } = release({ container, defaults, args: ['--set', 'log.levl=debug'] });
    expect(finding('helm-value-not-read')).toMatchObject({
      file: 'helmArgs',
      line: 4,
      remedy: 'Did you mean log.level?',
    });
  });

  test('gets the prefix of the subchart that reads it', () => {
    const files = {
      'chart/Chart.yaml': description('shop', 'dependencies: [{name: db, version: 1.0.0, alias: store}]\n'),
      'chart/charts/db/Chart.yaml': description('db'),
      'chart/charts/db/values.yaml': defaults,
      'chart/charts/db/templates/pod.yaml': podTemplate(container),
      [TEMPLATE]: '',
    };
    for (const prod of ['log:\n  level: debug\n', 'db:\n  log:\n    level: debug\n'])
      expect(release({ files, prod }).fixed('helm-value-not-read').value('X')).toBe('debug');
  });

  test.each([
    ['under a feature that is off', '{{ if .Values.on }}{{ .Values.feature.port }}{{ end }}a', 'feature: {port: 1}'],
    [
      'printed whole in a branch that is off',
      '{{ if .Values.on }}{{ toJson .Values.feature }}{{ end }}a',
      'feature: {any: 1}',
    ],
    ['read by another value through tpl', '{{ tpl .Values.text . }}', 'text: "{{ .Values.mine }}"\nmine: a'],
    ['read by a computed name', '{{ index .Values (print "mi" "ne") }}', 'mine: a'],
    ['there for its anchor', '{{ .Values.x }}', 'shared: &a b\nx: *a'],
  ])('is not claimed of a key that is %s', (_, value, prod) => {
    expect(release({ container: envWith(value), prod: `${prod}\n` }).warnings).toEqual([]);
  });
});

describe('a list that a later layer replaces', () => {
  const container = envWith('a');
  const files = { 'common.yaml': `extraEnv:\n${entry('TELEMETRY', '"off"')}${entry('ROOM')}` };

  test('names the lost entries, and the fix repeats them', () => {
    const result = release({
      container,
      files: { ...files, 'chat.yaml': `extraEnv:\n${entry('ROOM', 'ops', '  ')}` },
      args: ['-f', 'common.yaml', '-f', 'chat.yaml'],
    });
    expect(result.finding('helm-list-replaced')).toMatchObject({ file: 'chat.yaml', line: 1, variable: 'TELEMETRY' });
    expect(place(result.why('TELEMETRY').hints[0])).toBe('chat.yaml:1');
    const fixed = result.fixed('helm-list-replaced');
    expect([fixed.value('TELEMETRY'), fixed.value('ROOM'), fixed.warnings]).toEqual(['off', 'ops', []]);
  });

  test('is told of an index in a flag, which keeps a file’s list and not the chart’s', () => {
    const args = ['--set', 'extraEnv[1].name=B,extraEnv[1].value=b'];
    const overDefault = release({ container, defaults: files['common.yaml'], args });
    expect(overDefault.finding('helm-list-replaced').summary).toMatch(/TELEMETRY and ROOM are lost.*are null/);
    expect(release({ container, prod: files['common.yaml'], args }).finding('helm-list-replaced')).toBeUndefined();
  });
});

describe('a value without quotes', () => {
  test.each([
    ['1000000', '1e+06'],
    ['1.10', '1.1'],
    ['0755', '493'],
    ['yes', 'true'],
    ['1e3', '1000'],
  ])('%s arrives as %s until it is quoted', (written, printed) => {
    const result = release({ container: quoted, prod: `x: ${written}\n` });
    expect([result.value('X'), result.warnings]).toEqual([printed, ['helm-value-retyped']]);
    expect(result.fixed('helm-value-retyped').value('X')).toBe(written);
  });

  test.each(['x=1000000', 'x=007', 'x=1.50'])('keeps its text in --set %s', (set) => {
    expect(release({ container: quoted, args: ['--set', set] }).warnings).toEqual([]);
  });

  test('is followed through a ConfigMap, and the chart’s own default gets no fix', () => {
    const files = { 'chart/templates/map.yaml': configMap('settings', 'X: "{{ .Values.x }}"') };
    const chart = { container: 'envFrom: [{configMapRef: {name: settings}}]', files, defaults: 'x: 2000000\n' };
    expect(
      release({ ...chart, prod: 'x: 1000000\n' })
        .fixed('helm-value-retyped')
        .value('X'),
    ).toBe('1000000');
    expect(release(chart).finding('helm-value-retyped')).not.toHaveProperty('fixes');
  });

  test.each(['8080', '"8080"', "'8080'"])('%s is refused where the template does not quote it', (written) => {
    const result = release({ container: envWith('{{ .Values.x }}'), prod: `x: ${written}\n` });
    expect(result.warnings).toEqual(['wrong-type']);
    expect(result.finding('wrong-type').summary).toContain(`${TEMPLATE}:10`);
    const fixed = result.fixed('wrong-type');
    expect([fixed.value('X'), fixed.container.status]).toEqual(['8080', 'starts']);
  });

  test('needs only one pair where toYaml prints it', () => {
    const result = release({ container: envWith('a'), prod: `extraEnv:\n${entry('PORT', '80')}` });
    expect(result.fixed('wrong-type').files['prod.yaml']).toContain('value: "80"');
  });
});

describe('a false, 0 or empty value', () => {
  test.each([
    ['default', '{{ .Values.x | default true | quote }}', 'false', 'true'],
    ['default', '{{ default 3 .Values.x | quote }}', '0', '3'],
    ['merge', '{{ (merge (dict "x" .Values.x) (dict "x" 3)).x | quote }}', '0', '3'],
  ])('is shadowed by %s in %s', (_, value, written, printed) => {
    const result = release({ container: envWith(value), prod: `x: ${written}\n` });
    expect([result.value('X'), result.row('X').shadowed.map(place)]).toEqual([printed, ['prod.yaml:1']]);
    expect(result.fixed('helm-default-wins').value('X')).toBe(written);
  });

  test('gets no fix where quotes would switch a branch on', () => {
    const container = envWith(
      '{{ .Values.x | default true | quote }}\n{{- if .Values.x }}\n  - {name: B, value: b}\n{{- end }}',
    );
    expect(release({ container, prod: 'x: false\n' }).finding('helm-default-wins')).not.toHaveProperty('fixes');
  });
});

test.each([
  ['{{ .Values.db.host | toString | quote }}', '<nil>', 'warning'],
  ['{{ printf "%s:5432" .Values.db.host | quote }}', '%!s(<nil>):5432', 'warning'],
  ['"http://{{ .Values.db.host }}/"', 'http:///', 'info'],
])('the missing key in %s is named', (value, printed, severity) => {
  const result = release({ container: envWith(value), defaults: 'db: {port: 1}\n' });
  expect(result.value('X')).toBe(printed);
  expect(result.finding('helm-value-missing')).toMatchObject({ severity, summary: expect.stringContaining('db.host') });
});

describe('a name that the chart sets itself', () => {
  const chart = { container: `envFrom: [{configMapRef: {name: mine}}]\n${quoted}`, defaults: 'x: info\n' };
  const files = { 'mine.yaml': configMap('mine', 'Y: b') };

  test('in extraEnv gives both lines and the chart’s key', () => {
    const given = { ...chart, files, prod: `extraEnv:\n${entry('X')}` };
    const result = release({ ...given, settings: HELM_3 });
    expect(result.warnings).toEqual(['helm-chart-sets-variable']);
    const { related, remedy, file } = result.finding('helm-chart-sets-variable');
    expect([file, related.map(place), remedy]).toEqual([
      'prod.yaml',
      [`${TEMPLATE}:10`],
      'Set the chart’s own x (chart/values.yaml:1) instead.',
    ]);
    expect(release(given).warnings).toEqual(['server-side-duplicate', 'helm-chart-sets-variable']);
  });

  test('beats the user’s envFrom', () => {
    const result = release({ ...chart, files: { 'mine.yaml': configMap('mine', 'X: b') } });
    expect(place(result.finding('helm-chart-sets-variable'))).toBe('mine.yaml:5');
  });
});

test('braces in a value stay unless the chart passes it to tpl', () => {
  const prod = 'x: "{{ .Release.Name }}-db"\n';
  expect(place(release({ container: quoted, prod }).finding('helm-braces-literal'))).toBe('prod.yaml:1');
  const expanded = release({ container: envWith('{{ tpl .Values.x . }}'), prod });
  expect([expanded.value('X'), expanded.warnings]).toEqual(['shop-db', []]);
});

test('a comma in --set is refused, with the way to write it', () => {
  const { finding, report } = release({ container: quoted, args: ['--set', 'x=a,b'] });
  expect([report.failed, finding('helm-invalid-values').remedy]).toEqual([true, expect.stringContaining('a\\,b')]);
});

test.each([
  ['helm-invalid-values', '--set=x=a,b', '--set=x=a\\,b'],
  ['helm-value-not-read', '--set=z=1,shop.x=a', '--set=z=1,x=a'],
])('the fix of %s edits the flag', (rule, flag, mended) => {
  const { report } = release({ container: quoted, defaults: 'x: a\nz: 1\n', args: [flag] });
  const [fix] = report.findings.find((each) => each.rule === rule).fixes;
  expect(applyFixToArgs(['shop', 'chart', flag], fix)).toEqual(['shop', 'chart', mended]);
});

const FROM_MAP =
  'env:\n{{- range $name, $value := .Values.env }}\n  - name: {{ $name }}\n    value: {{ $value | quote }}\n{{- end }}';

test.each([
  ['list', FROM_MAP, 'env: {}\n', `env:\n${entry('A')}`],
  ['map', 'env: {{- toYaml .Values.env | nindent 8 }}', 'env: []\n', 'env:\n  A: a\n'],
])(
  'variables as a %s, where the chart takes the other form, are named as the cause',
  (form, container, defaults, prod) => {
    expect(release({ container, defaults, prod }).finding('helm-value-form').summary).toContain(
      `env is a ${form} here`,
    );
  },
);

test('a null takes a default variable away, and that is no fault', () => {
  const { why, warnings } = release({
    container: FROM_MAP,
    defaults: 'env: {A: a, B: b}\n',
    prod: 'env:\n  A: null\n',
  });
  expect([warnings, why('A').hints[0].text]).toEqual([[], expect.stringContaining('The null at prod.yaml:2')]);
});

test('the text "false" switches a branch on', () => {
  const container = 'env:\n{{- if .Values.debug }}\n  - {name: A, value: a}\n  - {name: B, value: b}\n{{- end }}';
  expect(release({ container, prod: 'debug: "false"\n' }).warnings).toEqual(['helm-false-is-text']);
});

test('a key that a values file has twice loses its first', () => {
  const result = release({ container: envWith('a'), prod: `extraEnv:\n${entry('A')}extraEnv:\n${entry('B')}` });
  expect([result.value('A'), place(result.finding('helm-values-dropped'))]).toEqual([undefined, 'prod.yaml:4']);
  expect(result.why('A').hints.map(place)).toContain('prod.yaml:4');
});

test('no fix edits the chart', () => {
  const container = 'env:\n  - {name: B, value: $(A)}\n  - {name: A, value: a}\n  - {name: N, value: 1}';
  const { findings } = release({ container }).report;
  expect(findings.map(({ rule }) => rule)).toEqual(expect.arrayContaining(['forward-reference', 'wrong-type']));
  expect(findings.flatMap(({ fixes = [] }) => fixes)).toEqual([]);
});

test('a value that is retyped in args is found and mended', () => {
  const container = 'command: [run]\nargs: ["--wait={{ .Values.wait }}", "--most={{ .Values.most }}"]';
  const result = release({ container, prod: 'wait: 5\nmost: 1000000\n' });
  const finding = result.finding('helm-value-retyped');
  expect([place(finding), finding.summary]).toEqual(['prod.yaml:2', expect.stringMatching(/^args\[1\] is not/)]);
  expect(result.container.args).toEqual(['--wait=5', '--most=1e+06']);
  expect(result.fixed('helm-value-retyped').container.args).toEqual(['--wait=5', '--most=1000000']);
});

test('variables in the other form are named where the output is no YAML', () => {
  const { finding } = release({ container: envWith('a'), defaults: 'extraEnv: []\n', prod: 'extraEnv:\n  B: b\n' });
  expect(finding('helm-value-form').summary).toContain('extraEnv is a map here');
});

test('a key is not taken for a slip of its opposite', () => {
  const { finding } = release({
    container: envWith('{{ .Values.excludeNames | quote }}'),
    defaults: 'excludeNames: a\n',
    prod: 'includeNames: b\n',
  });
  expect(finding('helm-value-not-read').fixes).toBeUndefined();
});
