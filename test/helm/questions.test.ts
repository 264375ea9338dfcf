import { describe, expect, test } from 'vitest';
import { reach, reachAt, resolve, trailOf, whyNot } from '../../src/index.ts';
import { configMap, run } from '../support/manifests.ts';
import { description, EXTRA_ENV, envWith, place, podTemplate, release, TEMPLATE } from './chart.ts';

const container = `
env:
  - name: LEVEL
    value: {{ .Values.log.level | quote }}
  - name: MODE
    value: server
  {{- if .Values.metrics.enabled }}
  - name: METRICS_PORT
    value: {{ .Values.metrics.port | quote }}
  {{- end }}
  {{- if not .Values.db.external }}
  - name: DB_URL
    value: "{{ .Values.db.host }}:{{ .Values.db.port | default 5432 }}"
  {{- end }}
${EXTRA_ENV}`;
const defaults = 'log:\n  level: info\nmetrics:\n  enabled: false\n  port: 9090\ndb:\n  host: db\nextraEnv: []\n';
const prod = 'log:\n  level: warn\nextraEnv:\n  - name: ROOM\n    value: ops\n';
const shop = (more) => release({ container, defaults, prod, ...more });

describe('why not', () => {
  test('names the branch that is not taken and the value that switches it on', () => {
    const { summary, hints } = shop().why('METRICS_PORT');
    expect(summary).toContain('metrics.enabled (chart/values.yaml:4)');
    expect(hints[0]).toMatchObject({ kind: 'switched-off', file: 'chart/values.yaml', line: 4 });
    expect(hints[0].text).toContain(`\`if .Values.metrics.enabled\` holds (${TEMPLATE}:13)`);
    expect(place(shop({ args: ['--set', 'db.external=true'] }).why('DB_URL').hints[0])).toBe('helmArgs:6');
  });

  test('finds a branch in a helper, and one of a ConfigMap that the container reads', () => {
    const files = {
      'chart/templates/_env.tpl':
        '{{- define "env" }}\n{{- with .Values.proxy }}\n- name: PROXY\n  value: {{ . }}\n{{- end }}\n{{- end }}',
      'chart/templates/map.yaml': configMap('settings', 'A: a\n{{- if .Values.debug }}\nDEBUG: "1"\n{{- end }}'),
    };
    const own = 'envFrom: [{configMapRef: {name: settings}}]\nenv:\n{{- include "env" . | nindent 8 }}';
    const { why } = release({ container: own, files });
    expect([why('PROXY').summary, why('DEBUG').summary]).toEqual([
      expect.stringContaining('proxy (not set)'),
      expect.stringContaining('debug (not set)'),
    ]);
  });

  test('does not blame a branch of another container', () => {
    const files = { 'chart/templates/other.yaml': podTemplate('', 'other') };
    const { report } = shop({ files });
    const other = report.containers.find(({ workload }) => workload === 'other');
    expect(whyNot(report, other, 'METRICS_PORT').hints.map(({ kind }) => kind)).not.toContain('switched-off');
  });

  test('names the key that nothing reads', () => {
    const { hints } = shop({ prod: 'shop:\n  extraEnv:\n    - name: PROXY\n      value: a\n' }).why('PROXY');
    expect(hints[0]).toMatchObject({ kind: 'not-read', file: 'prod.yaml', line: 1 });
  });

  test('names a misspelt switch before the branch that it was meant for', () => {
    const { hints } = shop({ prod: 'metrics:\n  enable: true\n' }).why('METRICS_PORT');
    expect(hints.slice(0, 2).map(place)).toEqual(['prod.yaml:2', 'chart/values.yaml:4']);
  });

  test('names a key that is read with its map and makes no variable', () => {
    const generic =
      'env:\n{{- range $name, $value := (toYaml .Values.app | fromYaml).env }}\n  - {name: {{ $name }}, value: {{ $value }}}\n{{- end }}';
    const { hints } = shop({ container: generic, prod: 'app:\n  enviroment:\n    PROXY: a\n' }).why('PROXY');
    expect(hints[0]).toMatchObject({ kind: 'not-read', line: 3, text: expect.stringContaining('makes no variable') });
  });

  test('tells of a container that the chart does not make', () => {
    const sidecar =
      '{{- if .Values.proxy }}\n    - name: proxy\n      image: p\n      env:\n        - name: UPSTREAM\n          value: a\n{{- end }}\n';
    const { why } = shop({ files: { [TEMPLATE]: podTemplate(container) + sidecar } });
    expect(why('UPSTREAM').summary).toMatch(/a container that it does not make.*proxy \(not set\)/);
  });

  test('says where the chart takes a name that it does not know', () => {
    expect(shop().why('OTHER').hints[0]).toMatchObject({ kind: 'env-key', text: expect.stringContaining('extraEnv') });
  });

  test('says that no value changes a hard-coded text, and what would', () => {
    const overrideIn = (more) => shop(more).why('MODE').hints[0].text;
    expect(shop().why('MODE').summary).toContain('no value changes it');
    expect(overrideIn({ settings: { helm: '3.19.0' } })).toContain('in extraEnv overrides it');
    expect(overrideIn()).toContain('server-side apply refuses');
    expect(overrideIn({ container: 'env: [{name: MODE, value: server}]' })).toContain('Only a post-renderer');
  });

  test.each(['{{ .Values.x | default "a" }}', '{{ if .Values.x }}a{{ else }}b{{ end }}', '{{ .Values.log.level }}'])(
    'does not call %s hard-coded',
    (value) => expect(shop({ container: envWith(value) }).why('X').hints).toEqual([]),
  );

  test.each([
    'env:\n{{- if .Values.tls }}\n  - name: X\n    value: https\n{{- else }}\n  - name: X\n    value: http\n{{- end }}',
    'env:\n  - name: X\n    value: |\n      a\n      {{- if not .Values.tls }}\n      b\n      {{- end }}',
  ])('does not call a text hard-coded that a value chooses', (own) => {
    const { why, value } = shop({ container: own });
    expect([value('X'), why('X').hints]).toEqual([expect.any(String), []]);
  });

  test('makes no claim of templates without their chart', () => {
    const files = { 'pod.yaml': podTemplate(container), 'other.yaml': podTemplate('', 'other') };
    const { report, container: other } = run(files);
    const { summary, caveats } = whyNot(report, other, 'LEVEL');
    expect([summary.includes('Nothing'), caveats.map(({ file }) => file)]).toEqual([false, ['pod.yaml']]);
  });

  test('does not take the action in a ConfigMap’s template for its value', () => {
    const { warnings, container: own } = run([
      configMap('a', 'X: "{{ .Values.x }}"'),
      podTemplate('envFrom: [{configMapRef: {name: a}}]'),
    ]);
    expect([warnings, own.caveats.length]).toEqual([['unrendered-template'], 1]);
  });

  test.each([{}, { 'map.yaml': configMap('a', 'X: a') }])('values without their chart ask for it', (others) => {
    const { findings, caveats } = resolve({ files: { 'pasted.yaml': prod, ...others } });
    expect([findings.map(({ rule }) => rule), caveats.length]).toEqual([['helm-values-without-chart'], 1]);
  });
});

describe('reach', () => {
  const usesOf = ({ uses }) => uses.map(({ variable, fate }) => `${variable} ${fate}`);

  test('of a path has an answer for each layer, strongest first', () => {
    const answers = reach(shop({ args: ['--set', 'db.host=a,log.level=error'] }).report, 'log.level');
    expect(answers.map((each) => [place(each), ...usesOf(each)])).toEqual([
      ['helmArgs:6', 'LEVEL wins'],
      ['prod.yaml:2', 'LEVEL shadowed'],
      ['chart/values.yaml:2', 'LEVEL shadowed'],
    ]);
  });

  test.each([
    ['prod.yaml:2', ['LEVEL wins'], 'It reaches 1 variable in 1 container.'],
    ['prod.yaml:3', ['ROOM wins'], 'It reaches 1 variable in 1 container.'],
    ['extraEnv[0].name', ['ROOM wins'], 'It reaches 1 variable in 1 container.'],
    ['.Values.db.host', ['DB_URL wins'], 'It reaches 1 variable in 1 container.'],
    ['db.port', ['DB_URL wins'], 'No layer sets it. It would reach 1 variable in 1 container.'],
    ['metrics.enabled', ['METRICS_PORT skipped'], 'It keeps 1 variable switched off.'],
    ['metrics.port', [], expect.stringContaining('metrics.enabled (chart/values.yaml:4)')],
  ])('of %s', (subject, uses, summary) => {
    const { report } = shop();
    for (const each of [report, JSON.parse(JSON.stringify(report))]) {
      const [answer] = reach(each, subject);
      expect([usesOf(answer), answer.summary]).toEqual([uses, summary]);
      expect(reach(each, answer.key).key).toEqual(answer.key);
    }
  });

  test('follows a value into args', () => {
    const { report } = shop({ container: 'args: ["--level={{ .Values.log.level }}"]' });
    expect(reach(report, 'log.level')[0].summary).toBe('It reaches the command in 1 container.');
  });

  test('tells apart the values of one line by their columns', () => {
    const { report } = shop({ prod: '{log: {level: warn}, db: {host: a}}\n' });
    expect([10, 28].map((column) => usesOf(reachAt(report, 'prod.yaml', 1, column)))).toEqual([
      ['LEVEL wins'],
      ['DB_URL wins'],
    ]);
    expect(reach(report, 'prod.yaml:1').flatMap(usesOf)).toEqual(['LEVEL wins', 'DB_URL wins']);
  });
});

describe('the trail of a variable', () => {
  const stepsOf = ({ report, container, row }, name) =>
    trailOf(report, container, row(name).winner).map((step) => `${step.kind} ${place(step)} ${step.path ?? ''}`.trim());

  test('reads from the user’s line through the template and its conditions', () => {
    expect(stepsOf(shop({ prod: 'metrics:\n  enabled: true\n  port: 80\n' }), 'METRICS_PORT')).toEqual([
      'value prod.yaml:3 metrics.port',
      `template ${TEMPLATE}:15`,
      `condition ${TEMPLATE}:13`,
      'switch prod.yaml:2 metrics.enabled',
    ]);
    expect(stepsOf(shop(), 'DB_URL').slice(0, 2)).toEqual([
      'input chart/values.yaml:7 db.host',
      `template ${TEMPLATE}:19`,
    ]);
    const { report, container: own, row } = shop();
    expect(trailOf(report, own, row('DB_URL').winner).map(({ text }) => text)).toContain(
      '`if not .Values.db.external` holds, by db.external (not set).',
    );
    expect(stepsOf(shop(), 'MODE')).toEqual([`hard-coded ${TEMPLATE}:12`]);
  });

  test('has a candidate and a column for the subchart’s default, the chart’s, each file and each flag', () => {
    const files = {
      'chart/charts/db/Chart.yaml': description('db'),
      'chart/charts/db/values.yaml': 'x: sub\n',
      'chart/charts/db/templates/pod.yaml': podTemplate(envWith('{{ .Values.x }}')),
      [TEMPLATE]: '',
    };
    const result = release({
      files,
      defaults: 'db: {x: parent}\n',
      prod: 'db: {x: prod}\n',
      args: ['--set', 'db.x=flag'],
    });
    const { winner, shadowed } = result.row('X');
    expect([winner, ...shadowed].map(({ value }) => value)).toEqual(['flag', 'prod', 'parent', 'sub']);
    expect(result.container.layers.filter(({ layer }) => layer === 'env').map(({ title }) => title)).toEqual([
      'subchart default',
      'chart default',
      'prod.yaml',
      '--set',
    ]);
  });
});

describe('a chart with a mode and with lists of its own form', () => {
  const modal = `
env:
  {{- $mode := ternary "dev" "ha" (any .Values.proxy.enabled .Values.server.dev.enabled) }}
  {{- if .Values.metrics.enabled }}
  - {name: SCRAPED, value: {{ .Values.db.external.host }}}
  {{- end }}
  {{- if eq $mode "dev" }}
  - name: ROOT_ID
    value: {{ .Values.server.dev.rootId }}
  {{- end }}
  - name: HOST
    value: {{ if eq .Values.db.type "internal" }}db{{ else }}{{ .Values.db.external.host }}{{ end }}
  - name: REGION
    value: {{ default "none" .Values.region }}
  {{- range .Values.secretEnv }}
  - {name: {{ .envName }}, value: {{ .from }}}
  {{- end }}
  {{- $auto := dict }}
  {{- if .Values.metrics.enabled }}{{ $_ := set $auto "STATUS_LISTEN" "8100" }}{{ end }}
  {{- range $name, $value := merge $auto .Values.env }}
  - {name: {{ $name }}, value: {{ quote $value }}}
  {{- end }}
  {{- range $name, $value := .Values.labels }}
  - {name: {{ $name }}, value: {{ quote $value }}}
  {{- end }}`;
  const values = `proxy: {enabled: false}
server:
  dev:
    enabled: false
metrics: {enabled: false}
db:
  type: internal
  external: {host: ""}
secretEnv: [{envName: BUCKET, from: a}]
env: {}
`;
  const chart = (more) => release({ container: modal, defaults: values, ...more });
  const trail = ({ report, container }, name) =>
    trailOf(report, container, container.env.find((row) => row.name === name).winner);

  test('names first the switch that is nearest to what the branch prints', () => {
    expect(place(chart().why('ROOT_ID').hints[0])).toBe('chart/values.yaml:4');
  });

  test('says of a key behind two branches which one is about it, also where the variable is set', () => {
    const result = chart({ prod: 'db:\n  external:\n    host: far\n' });
    const key = result.report.helm.releases[0].keys.find(({ file }) => file === 'prod.yaml');
    expect(key.reason).toContain('depends on db.type');
    expect(trail(result, 'HOST').at(-1)).toMatchObject({ kind: 'switch', file: 'prod.yaml', line: 3 });
  });

  test('names the key that a default passes over as the one to set', () => {
    expect(trail(chart(), 'REGION')[0]).toMatchObject({ kind: 'input', path: 'region' });
  });

  test('finds a variable that a branch would have put into a map', () => {
    expect(chart().why('STATUS_LISTEN').summary).toContain('metrics.enabled');
  });

  test('finds a variable of a list that was replaced', () => {
    const { why, report } = chart({ prod: 'secretEnv: [{envName: QUEUE, from: b}]\n' });
    expect(why('BUCKET').hints[0]).toMatchObject({ kind: 'lost', file: 'prod.yaml' });
    expect(report.findings).toMatchObject([{ rule: 'helm-list-replaced', variable: 'BUCKET' }]);
  });

  test('tells a map that --set makes from the key in it', () => {
    const texts = trail(chart({ args: ['--set', 'labels.TEAM=a'] }), 'TEAM').map(({ text }) => text);
    expect(texts).toContain('The template loops over labels.');
  });
});

test('a key for further variables in one named template is not offered for the container of another', () => {
  const helpers = `{{- define "sidecar" }}
- name: sidecar
  image: example.org/sidecar:1
{{- end }}
{{- define "env" }}{{ toYaml .Values.env }}{{ end }}`;
  const files = {
    'chart/templates/_helpers.tpl': helpers,
    [TEMPLATE]: `${podTemplate('')}{{ include "sidecar" . | indent 4 }}`,
  };
  expect(release({ files }).report.helm.releases[0].envKeys).toEqual([]);
});

describe('a chart that takes env as a block of text', () => {
  const block = (name) => `extraEnv: |\n  - name: ${name}\n    value: a\n`;
  const chart = (more) =>
    release({ container: 'env:\n{{- tpl .Values.extraEnv . | nindent 8 }}', prod: block('ROOM'), ...more });

  test('names one line to edit', () => {
    const { report, container } = chart();
    const { winner } = container.env.find(({ name }) => name === 'ROOM');
    const feeding = trailOf(report, container, winner).filter(({ kind }) => kind === 'value' || kind === 'input');
    expect(feeding.map(place)).toEqual(['prod.yaml:3']);
  });

  test('names the later block that replaced a variable', () => {
    const { summary, hints } = chart({ files: { 'eu.yaml': block('ZONE') }, args: ['-f', 'eu.yaml'] }).why('ROOM');
    expect([summary, place(hints[0])]).toEqual([expect.stringContaining('prod.yaml:2'), 'eu.yaml:1']);
  });
});
