import { describe, expect, test } from 'vitest';
import { valueText } from '../../src/engine/model/value.ts';
import { diff } from '../../src/index.ts';
import { places, pod, run } from '../support/manifests.ts';

const withSpec = (fields, container = '') => pod(container).replace('spec:\n', `spec:\n  ${fields}\n`);
const belowKubelet = ({ container }) =>
  container.env.filter(({ winner }) => winner.layer === 'runtime').map(({ name }) => name);

describe('HOSTNAME', () => {
  const statefulSet = (own, fields) => `apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: shop}
spec:
  ${own}
  selector: {matchLabels: {a: b}}
  template:
    metadata: {labels: {a: b}}
    spec: {${fields}, containers: [{name: app, image: app}]}
`;

  test.each([
    [statefulSet('serviceName: peers', 'setHostnameAsFQDN: true'), 'db-0.peers.shop.svc.‹cluster domain›'],
    [
      statefulSet('serviceName: peers', 'setHostnameAsFQDN: true, subdomain: own'),
      'db-0.peers.shop.svc.‹cluster domain›',
    ],
    [statefulSet('replicas: 1', 'setHostnameAsFQDN: true, subdomain: own'), 'db-0'],
    [statefulSet('serviceName: peers', 'hostname: own'), 'db-0'],
    [withSpec('setHostnameAsFQDN: true\n  subdomain: own'), 'web.own.default.svc.‹cluster domain›'],
  ])('case %#', (text, hostname) => {
    expect(valueText(run([text]).value('HOSTNAME'))).toBe(hostname);
  });
});

test('the runtime replaces an empty HOME, which a reference still sees', () => {
  const files = {
    'app.yaml': pod("env:\n- {name: HOME, value: ''}\n- {name: CACHE, value: $(HOME)/.cache}"),
    Dockerfile: 'FROM scratch\nENV HOME=/app\n',
  };
  const { row, value } = run(files);
  expect(value('HOME')).toEqual([{ unknown: 'home of the image’s user' }]);
  expect(places(row('HOME'))).toEqual(['runtime', 'env app.yaml:9', 'image Dockerfile:2']);
  expect(row('HOME').shadowed[0].reason).toContain('empty HOME');
  expect(value('CACHE')).toBe('/.cache');
  expect(run([pod('env: [{name: HOME, value: /tmp}]')]).value('HOME')).toBe('/tmp');
});

test('a tty gives TERM, below all else', () => {
  expect(places(run([pod('tty: true')]).row('TERM'))).toEqual(['runtime app.yaml:8']);
  const values = ['tty: true', 'tty: false', 'tty: true\nenv: [{name: TERM, value: dumb}]'].map((text) =>
    run([pod(text)]).value('TERM'),
  );
  expect(values).toEqual(['xterm', undefined, 'dumb']);
});

describe('a Windows container', () => {
  const affinity = (values) =>
    `affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: ${values}}]}]}}}`;

  test.each([
    ['os', [withSpec('os: {name: windows}', 'tty: true')]],
    ['nodeSelector', [withSpec('nodeSelector: {kubernetes.io/os: windows}')]],
    ['affinity', [withSpec(affinity('[windows]'))]],
    ['image name', [pod('', 'mcr.microsoft.com/dotnet/aspnet:8.0-nanoserver-ltsc2022')]],
    ['image config', { 'app.yaml': pod(''), 'image.json': '{"os":"windows","config":{"Env":["A=1"]},"rootfs":{}}' }],
    ['Dockerfile', { 'app.yaml': pod(''), Dockerfile: 'FROM mcr.microsoft.com/windows/server:ltsc2022\nENV A=1\n' }],
  ])('known by its %s has no values of Linux', (_sign, files) => {
    const result = run(files);
    expect(belowKubelet(result)).toEqual([]);
    expect(result.container.notes.map(({ title }) => title)).toEqual(['Windows']);
  });

  test('keeps an empty HOME', () => {
    expect(run([withSpec('os: {name: windows}', "env: [{name: HOME, value: ''}]")]).value('HOME')).toBe('');
  });

  test('is not one that may run on either system', () => {
    expect(belowKubelet(run([withSpec(affinity('[windows, linux]'))]))).toEqual(['HOME', 'HOSTNAME', 'PATH']);
  });
});

// With EnvFiles on and a file without the keys, kubelet 1.34.3 gave MODE=fallback and no ONLY.
test('an optional fileKeyRef may leave the earlier value, or none', () => {
  const file = (key) =>
    `{name: ${key}, valueFrom: {fileKeyRef: {volumeName: v, path: e.env, key: ${key}, optional: true}}}`;
  const container = `volumeMounts: [{name: v, mountPath: /v}]\nenv:\n- {name: MODE, value: fallback}\n- ${file('MODE')}\n- ${file('ONLY')}`;
  const result = run([withSpec('volumes: [{name: v, emptyDir: {}}]', container)]);
  expect(result.row('MODE').shadowed).toMatchObject([
    { value: 'fallback', reason: expect.stringContaining('may win') },
  ]);
  expect(valueText(result.value('ONLY'))).toBe('‹key ONLY of file e.env, or else not set›');
  expect(result.container.caveats.map(({ variables }) => variables)).toEqual([['MODE'], ['ONLY']]);
  expect(result.finding('duplicate-env').fixes).toBeUndefined();
});

describe('an ephemeral container', () => {
  const debug = 'ephemeralContainers: [{name: debug, image: busybox, env: [{name: A, value: a}]}]';
  const init = 'initContainers: [{name: init, image: app, envFrom: [{secretRef: {name: absent}}]}]';

  test('of a live pod is listed, and waits for no init container', () => {
    const live = `${withSpec(`${debug}\n  ${init}`).replace('{name: web}', '{name: web, uid: u}')}status: {phase: Pending}\n`;
    const { containers } = run([live], { complete: true }).report;
    expect(containers.map(({ role, status }) => `${role} ${status}`)).toEqual([
      'init blocked',
      'regular blocked',
      'ephemeral starts',
    ]);
    expect(containers[2].env[0]).toMatchObject({ name: 'A', value: 'a' });
  });

  test('of any other Pod is listed with a warning', () => {
    const { report, warnings } = run([withSpec(debug)]);
    expect([report.containers.map(({ status }) => status), warnings]).toEqual([
      ['starts', 'starts'],
      ['invalid-object'],
    ]);
  });
});

test('without complete, only a LimitRange in the Pod’s own file can come too late', () => {
  const range =
    'apiVersion: v1\nkind: LimitRange\nmetadata: {name: r}\nspec: {limits: [{type: Container, default: {cpu: 2}}]}\n';
  const reader = pod('env: [{name: CPU, valueFrom: {resourceFieldRef: {resource: requests.cpu}}}]');
  const late = run([reader, range]);
  expect([late.value('CPU'), late.finding('limit-range-after-pod').line]).toEqual(['0', 12]);
  expect(run({ 'app.yaml': reader, 'range.yaml': range }).value('CPU')).toBe('2');
});

test.each(['{value: a}', '{valueFrom: {}}', '{value: a, valueFrom: {fieldRef: {fieldPath: metadata.name}}}'])(
  'the entry %s is said to have no name',
  (entry) => {
    const { report } = run([pod(`env: [${entry}]`)]);
    expect(report.findings[0].summary).toBe('This entry of env has no name.');
    expect(JSON.stringify(report.findings)).not.toContain('undefined');
  },
);

test('a diff warns that taking out one of two duplicates takes out both', () => {
  const scenario = (entries) => ({ files: { 'app.yaml': pod(`env: [${entries}]`) } });
  const before = scenario('{name: A, value: a}, {name: A, value: b}');
  const warned = (after) => diff(before, scenario(after)).findings.new.map(({ rule }) => rule);
  expect([warned('{name: A, value: b}'), warned('')]).toEqual([['duplicate-env-update'], []]);
});
