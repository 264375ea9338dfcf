import { describe, expect, test } from 'vitest';
import { maskReport, resolve, whyNot } from '../../src/index.ts';

const CONFIG = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: config}\ndata:\n  LOG_LEVEL: info\n';
const deployment = (lines, depth = 8) => `apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      containers:
      - name: app
        image: x
${lines.replace(/^/gm, ' '.repeat(depth))}
`;
const ENTRY = '- name: LOG_LEVEL\n  value: info';
const from = (lines, config = CONFIG) => `${deployment(lines)}---\n${config}`;
const FROM = 'envFrom:\n- configMapRef: {name: config}';

test.each([
  ['env in the pod spec', deployment(`env:\n${ENTRY}`, 6), 'stands under spec.template.spec,'],
  ['env in the Deployment’s spec', deployment(`env:\n${ENTRY}`, 2), 'stands under spec,'],
  ['env under resources', deployment('resources:\n  env: [{name: LOG_LEVEL, value: info}]'), 'containers.resources'],
  ['an entry among the containers', deployment(`  env:\n${ENTRY}`, 6), 'Check its indent'],
  ['env as a map', deployment('env:\n  LOG_LEVEL: info'), 'must be a list'],
  ['Env', deployment(`Env:\n${ENTRY}`), 'spelt env'],
  ['environment', deployment(`environment:\n${ENTRY}`), 'spelt env'],
  ['Name', deployment('env:\n- Name: LOG_LEVEL\n  value: info'), 'spelt name'],
  ['NAME=value', deployment('env:\n- LOG_LEVEL=info'), 'does not split'],
  ['name: NAME=value', deployment('env:\n- name: LOG_LEVEL=info'), 'does not split'],
  ['NAME: value', deployment('env:\n- LOG_LEVEL: info'), 'written as a key'],
  ['a lost first dash', deployment('env:\n  name: LOG_LEVEL\n  value: info'), 'lost its dash'],
  ['a lost later dash', deployment(`env:\n${ENTRY}\n  name: OTHER\n  value: x`), 'dash'],
  [
    'a dash and its space lost',
    deployment('env:\n- name: A\n  value: a\nname: LOG_LEVEL\n  value: info'),
    'cannot be read',
  ],
  ['envfrom', from(FROM.replace('envFrom', 'envfrom')), 'spelt envFrom'],
  ['configmapRef', from(FROM.replace('Map', 'map')), 'spelt configMapRef'],
  ['configMapKeyRef in envFrom', from(FROM.replace('Ref', 'KeyRef')), 'spelt configMapRef'],
  ['configMapRef in env', from(FROM.replace('envFrom', 'env')), 'belongs under envFrom'],
  ['envFrom without a dash', from(FROM.replace('- ', '  ')), 'lost its dash'],
  ['envFrom in the pod spec', `${deployment(FROM, 6)}---\n${CONFIG}`, 'stands under spec.template.spec,'],
  ['a misspelt name', from(FROM.replace('name: config', 'name: confg')), 'names confg'],
  ['the other kind', from(FROM.replace('configMapRef', 'secretRef')), 'asks for a Secret'],
  [
    'stringdata',
    from(
      FROM.replace('configMapRef', 'secretRef'),
      CONFIG.replace('ConfigMap', 'Secret').replace('\ndata', '\nstringdata'),
    ),
    'spelt stringData',
  ],
  ['data under spec', from(FROM, CONFIG.replace('data:\n  LOG', 'spec:\n  data:\n    LOG')), 'belong under data'],
  ['a key without its indent', from(FROM, CONFIG.replace('  LOG', 'LOG')), 'belong under data'],
  ['another letter case, in a map', deployment('env:\n  log_level: info'), 'also spelt log_level'],
  ['a comment', deployment('# env:\n# - name: LOG_LEVEL'), 'comment'],
])('%s', (_, text, words) => {
  const report = resolve({ files: { 'app.yaml': text } });
  const { summary, hints } = whyNot(report, report.containers[0], 'LOG_LEVEL');
  expect(summary).not.toContain('Nothing');
  // Where the slip costs a value, that loss is told first.
  const [cause] = hints[0].kind === 'lost' && hints[1].kind === 'slip' ? hints.slice(1) : hints;
  expect(cause.text).toContain(words);
  expect(text.split('\n')[cause.line - 1]).toMatch(/LOG_LEVEL/i);
});

test('a file that nothing reads is cited', () => {
  const report = resolve({ files: { 'app.yaml': deployment('args: [a]'), 'app.env': 'A=1\nLOG_LEVEL=info\n' } });
  expect(whyNot(report, report.containers[0], 'LOG_LEVEL').summary).toContain('app.env:2');
  expect(whyNot(report, report.containers[0], 'OTHER').summary).toContain('Nothing in the files');
});

const withData = (data) => from(FROM, CONFIG.replace('  LOG_LEVEL: info\n', data));

describe.each(['LOG_LEVEL', 'logLevel'])('the line that has %s is cited', (name) => {
  test.each([
    [deployment(`evn:\n${ENTRY}`), 'spelt env'],
    [deployment('env:\n- key: LOG_LEVEL\n  value: info'), 'spelt name'],
    [deployment('env:\n- name: info\n  value: LOG_LEVEL'), 'the value here'],
    [deployment('args: ["--log=$(LOG_LEVEL)"]'), 'only refers to it'],
    [deployment('command: [sh, -c, "LOG_LEVEL=debug run"]'), 'inside a text'],
    [deployment('# set LOG_LEVEL here'), 'in a comment'],
    [from('envFrom:\n- configMap: {name: config}'), 'spelt configMapRef'],
    [from('envFrom:\n- configMapRef:\n  name: config'), 'takes a map'],
    [from(`${FROM}\n  configMapRef: {name: other}`), 'lost its dash'],
    [withData('  LOG_LEVEL=info\n'), 'is one text'],
    [withData('- name: LOG_LEVEL\n  value: info\n'), 'is a list'],
    [withData('  app:\n    LOG_LEVEL: info\n'), 'has no levels'],
    [CONFIG + deployment(FROM), 'No --- line'],
  ])('case %#', (sample, words) => {
    const text = sample.replaceAll('LOG_LEVEL', name);
    const report = resolve({ files: { 'app.yaml': text } });
    const { summary, hints } = whyNot(maskReport(report), report.containers[0], name);
    const line = text.split('\n').findIndex((each) => each.includes(name)) + 1;
    expect(summary).toContain(`app.yaml:${line}`);
    expect(hints).toContainEqual(expect.objectContaining({ line, text: expect.stringContaining(words) }));
  });
});

test('another letter case is the answer, at the line of the name', () => {
  const report = resolve({ files: { 'app.yaml': deployment('env:\n- name: log_level\n  value: info') } });
  expect(whyNot(report, report.containers[0], 'LOG_LEVEL').summary).toBe(
    'LOG_LEVEL is not set: app.yaml:13 spells it "log_level".',
  );
});
