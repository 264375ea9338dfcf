import { expect, test } from 'vitest';
import { configMap, pod, run, secret, service } from '../support/manifests.ts';

test('an absent ConfigMap is not provided, and may override only what comes before it', () => {
  const { container, row, warnings } = run([
    configMap('early', 'A: a\nB: b\nC: c'),
    configMap('late', 'B: b'),
    pod(`
envFrom:
  - configMapRef: {name: early}
  - configMapRef: {name: absent}
  - configMapRef: {name: late}
env:
  - {name: C, value: c}
  - {name: D, value: $(A)}`),
  ]);
  expect([container.status, warnings]).toEqual(['starts', ['not-provided']]);
  const threats = ['A', 'B', 'C', 'D', 'KUBERNETES_PORT'].map((name) => row(name).mayBeOverriddenBy?.[0]);
  expect(threats).toEqual(['ConfigMap absent', undefined, undefined, 'ConfigMap absent', 'ConfigMap absent']);
});

test('a prefix limits what an absent source can define', () => {
  const { value } = run([
    pod(
      'envFrom: [{prefix: DB_, secretRef: {name: db}}]\nargs: [$(DB_USER), $(USER_NAME)]\nenv: [{name: A, value: $(DB_USER)}, {name: B, value: $(OTHER)}]',
    ),
  ]);
  expect([value('A'), value('B')]).toEqual([[{ unknown: 'DB_USER, if Secret db has it' }], '$(OTHER)']);
});

test('the key of an absent Secret is unknown', () => {
  const { value, container } = run([pod('env: [{name: A, valueFrom: {secretKeyRef: {name: db, key: user}}}]')]);
  expect([container.status, value('A')]).toEqual(['starts', [{ unknown: 'key user of Secret db' }]]);
});

test('a link of a Service that the files lack is unknown, unless they are complete', () => {
  const files = [pod('env: [{name: A, value: $(DB_SERVICE_HOST)}]')];
  expect(run(files).value('A')).toEqual([{ unknown: 'DB_SERVICE_HOST, if that Service exists' }]);
  expect(run(files, { complete: true }).value('A')).toBe('$(DB_SERVICE_HOST)');
});

test.each([
  ['an env list', '- name: A\n  value: a\n'],
  ['an env key', 'env:\n  - name: A\n    value: a\n'],
  ['an indented env key', '        env:\n          - name: A\n            value: a\n'],
  ['a container', 'name: app\nimage: app\nenv: [{name: A, value: a}]\n'],
  ['a list of containers', '- name: app\n  image: app\n  env: [{name: A, value: a}]\n'],
  ['a pod spec', 'containers:\n  - name: app\n    env: [{name: A, value: a}]\n'],
  ['a template', 'template:\n  spec:\n    containers:\n      - name: app\n        env: [{name: A, value: a}]\n'],
])('%s is resolved, with a note', (_what, text) => {
  const { value, finding, warnings } = run([text]);
  expect([value('A'), finding('fragment').severity, warnings]).toEqual(['a', 'info', []]);
});

test('an unrendered Helm template is told to run helm template', () => {
  const { finding } = run([pod('env:\n  {{- toYaml .Values.env | nindent 8 }}')]);
  expect(finding('unrendered-template')).toMatchObject({ line: 9, message: expect.stringContaining('helm template') });
});

test.each([
  ['argoproj.io/v1alpha1', 'Rollout'],
  ['serving.knative.dev/v1', 'Service'],
])('a %s %s is resolved from its pod template', (apiVersion, kind) => {
  const template = '{spec: {containers: [{image: app, env: [{name: A, value: a}]}]}}';
  const { container, value, finding } = run([
    `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: {name: web}\nspec: {template: ${template}}\n`,
  ]);
  expect([container.kind, container.status, value('A')]).toEqual([kind, 'starts', 'a']);
  expect(finding('controller-not-modelled').summary).toContain('not modelled');
});

test('a live Pod has its real name, address and node', () => {
  const field = (path) => `{name: ${path}, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: ${path}}}}`;
  const paths = ['metadata.name', 'metadata.uid', 'spec.nodeName', 'status.podIP', 'status.podIPs', 'status.hostIP'];
  const { value, warnings } = run([
    `apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-5d4f-x2
    uid: 6a1f
    creationTimestamp: "2026-01-01T00:00:00Z"
    managedFields: [{manager: kubelet, fieldsV1: {"f:status": {}}}]
  spec:
    nodeName: node-1
    containers: [{name: app, image: app, env: [${paths.map(field)}]}]
  status: {phase: Running, hostIP: 10.0.0.1, podIP: 10.1.0.7, podIPs: [{ip: 10.1.0.7}, {ip: "fd00::7"}]}
metadata: {resourceVersion: ""}
`,
  ]);
  expect(paths.map(value)).toEqual(['web-5d4f-x2', '6a1f', 'node-1', '10.1.0.7', '10.1.0.7,fd00::7', '10.0.0.1']);
  expect(warnings).toEqual([]);
});

test('an unfamiliar field is a warning, unless it is a near miss or the files are complete', () => {
  const status = (field, complete) => run([pod(`${field}: {}`)], { complete }).container.status;
  expect([status('quantumPolicy', false), status('quantumPolicy', true), status('resouces', false)]).toEqual([
    'starts',
    'rejected',
    'rejected',
  ]);
});

test('a half-typed document leaves the tables of those around it', () => {
  const { value, finding } = run([
    service('db', 1),
    'kind: [Config\n',
    pod('env: [{name: A, value: $(DB_SERVICE_PORT)}]'),
  ]);
  expect([value('A'), finding('yaml-syntax').file]).toEqual(['1', 'app.yaml']);
});

test('other files of a dropped folder are left out with a note', () => {
  const { warnings, report } = run({
    'pod.yaml': pod(''),
    'README.md': '# Shop: a: b',
    'values.yaml': 'replicas: 2\n',
  });
  expect([warnings, report.findings.map(({ file }) => file)]).toEqual([[], ['README.md', 'values.yaml']]);
});

// kubectl 1.34.3 refuses this ConfigMap with "metadata.annotations: Too long".
test('a ConfigMap that only a server-side apply can store is refused only where the files are complete', () => {
  const files = [
    configMap('c', `A: a\nB: ${'x'.repeat(270_000)}`),
    pod('env: [{name: A, valueFrom: {configMapKeyRef: {name: c, key: A}}}]'),
  ];
  expect([false, true].map((complete) => run(files, { complete }).container.status)).toEqual(['starts', 'blocked']);
});

test('a reference that an unknown controller may define is only a note', () => {
  const template = '{spec: {containers: [{image: app, args: [$(LEADER)]}]}}';
  const { finding } = run([
    `apiVersion: example.com/v1\nkind: Set\nmetadata: {name: web}\nspec: {template: ${template}}\n`,
  ]);
  expect(finding('undefined-reference')).toMatchObject({
    severity: 'info',
    summary: expect.stringContaining('controller of Set'),
  });
});

test('one object that is not provided is one warning, for all containers that need it', () => {
  const user = pod('envFrom: [{secretRef: {name: db}}]');
  expect(run([user, user.replace('web', 'other')]).report.findings).toMatchObject([{ containers: { length: 2 } }]);
});

test('the cluster fills a service account’s token Secret', () => {
  const token = `apiVersion: v1
kind: Secret
metadata: {name: robot, annotations: {kubernetes.io/service-account.name: robot}}
type: kubernetes.io/service-account-token
`;
  const result = run([token, pod('env: [{name: A, valueFrom: {secretKeyRef: {name: robot, key: token}}}]')]);
  expect(result.row('A')).toMatchObject({ value: [{ unknown: 'token of the service account' }], secret: true });
  expect([result.container.status, result.warnings]).toEqual(['starts', []]);
});

test('a subPathExpr with an unset variable blocks a container only where the files are complete', () => {
  const mounting = (more) => [
    `${pod(`volumeMounts: [{name: logs, mountPath: /logs, subPathExpr: $(SHARD)}]\n${more}`)}  volumes: [{name: logs}]\n`,
  ];
  expect(run(mounting(''))).toMatchObject({ warnings: ['sub-path-variable'], container: { status: 'starts' } });
  expect(run(mounting(''), { complete: true }).container.status).toBe('blocked');
  expect(run(mounting('env: [{name: SHARD, value: a}]'), { complete: true }).warnings).toEqual([]);
  expect(run(mounting('envFrom: [{configMapRef: {name: site}}]')).warnings).toEqual(['not-provided']);
});

test.each([
  ['env: [{name: A, valueFrom: {vaultKeyRef: {name: a}}}]', 'unknown-field'],
  ['envFrom: [{prefix: A_, vaultRef: {name: a}}]', 'unknown-field'],
  ['env: [{name: A, valueFrom: {fileKeyRef: {volumeName: v, path: p, key: K}}}]', 'release-differs'],
])('a source that a newer release may have is only a warning: %s', (entries, rule) => {
  const files = [`${pod(`${entries}\nvolumeMounts: [{name: v, mountPath: /v}]`)}  volumes: [{name: v}]\n`];
  expect(run(files)).toMatchObject({ container: { status: 'starts' }, warnings: [rule] });
  expect(run(files, { complete: true }).container.status).toBe('rejected');
});

test.each(['secretKeyRef: , name: a, key: k', 'secretKeyref: {name: a, key: k}', 'secretRef: {name: a}'])(
  'a slip in valueFrom is still rejected: %s',
  (source) => expect(run([pod(`env: [{name: A, valueFrom: {${source}}}]`)]).container.status).toBe('rejected'),
);

test('a bare env list says nothing of the pod’s account or the container’s resources', () => {
  const { value } = run([
    `- {name: ACCOUNT, valueFrom: {fieldRef: {fieldPath: spec.serviceAccountName}}}
- {name: CPU, valueFrom: {resourceFieldRef: {resource: requests.cpu}}}
`,
  ]);
  expect([value('ACCOUNT'), value('CPU')]).toEqual([
    [{ unknown: 'service account of the pod' }],
    [{ unknown: 'requests.cpu of the container' }],
  ]);
});

test('a key whose value is a template is not said to be missing', () => {
  const reader = pod('env: [{name: A, valueFrom: {secretKeyRef: {name: db, key: login}}}]');
  const { report } = run([secret('db', 'login: {{ .Values.login | b64enc }}'), reader]);
  expect(report.findings.map(({ rule }) => rule)).toEqual(['unrendered-template']);
});

test('a reference without a name is refused, and nobody is asked to provide its object', () => {
  const { report } = run([pod('env: [{name: A, valueFrom: {secretKeyRef: {name: "", key: k}}}]')]);
  expect(report.findings.map(({ rule }) => rule)).toEqual(['invalid-env']);
});
