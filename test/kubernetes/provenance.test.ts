import { expect, test } from 'vitest';
import { configMap, places, pod, run, secret, service } from '../support/manifests.ts';

test('each candidate points at the text that supplied its value, strongest first', () => {
  const { row, container } = run({
    'pod.yaml': pod(`
envFrom:
  - configMapRef: {name: first}
  - secretRef: {name: second}
env:
  - name: REDIS_PORT
    value: "1"
  - name: REDIS_PORT
    value: "2"`),
    'config.yaml': configMap('first', 'OTHER: x\nREDIS_PORT: "3"'),
    'secret.yaml': secret('second', 'REDIS_PORT: "4"', 'stringData'),
    'service.yaml': service('redis', 6379),
  });
  expect(places(row('REDIS_PORT'))).toEqual([
    'env pod.yaml:15',
    'env pod.yaml:13',
    'envFrom secret.yaml:5',
    'envFrom config.yaml:6',
    'service service.yaml:3',
  ]);
  expect(row('REDIS_PORT').shadowed.at(-1).value).toEqual([
    'tcp://',
    { unknown: 'clusterIP of Service redis' },
    ':6379',
  ]);
  expect(container.layers.map(({ id }) => id)).toEqual(['runtime', 'service', 'envFrom:0', 'envFrom:1', 'env']);
  expect(container.counts).toEqual({ variables: container.env.length, conflicts: 1 });
});

test('a key reference points at the key, and names the entry that asks for it', () => {
  const { row } = run({
    'pod.yaml': pod('env:\n  - name: A\n    valueFrom: {configMapKeyRef: {name: c, key: k}}'),
    'config.yaml': configMap('c', 'k: v'),
  });
  expect(row('A').winner).toMatchObject({
    layer: 'env',
    file: 'config.yaml',
    line: 5,
    via: { file: 'pod.yaml', line: 9 },
  });
});

test('stringData shadows data, and both are secret', () => {
  const { row } = run([`${secret('s', 'A: b2xk')}stringData:\n  A: new\n`, pod('envFrom: [{secretRef: {name: s}}]')]);
  expect(row('A')).toMatchObject({
    value: 'new',
    secret: true,
    winner: { line: 7 },
    shadowed: [{ value: 'old', line: 5, secret: true }],
  });
});

test('secrecy and unknown parts carry through expansion, into args too', () => {
  const { row, container } = run([
    secret('s', 'P: hunter2', 'stringData'),
    pod(`
args: ["--url=$(URL)"]
envFrom: [{secretRef: {name: s}}]
env:
  - {name: IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
  - {name: URL, value: "db://u:$(P)@$(IP)/$$x"}`),
  ]);
  expect(row('URL')).toMatchObject({ secret: true, value: ['db://u:hunter2@', { unknown: 'pod IP' }, '/$x'] });
  expect(row('URL').winner.steps.map(({ text, outcome }) => `${text} ${outcome}`)).toEqual([
    '$(P) expanded',
    '$(IP) expanded',
    '$$ escape',
  ]);
  expect(container.words[0].secret).toBe(true);
  expect(row('IP').secret).toBeUndefined();
});

test('a skipped optional reference stays visible under the value that it leaves', () => {
  const { row } = run([
    configMap('c', 'A: low'),
    pod(
      'envFrom: [{configMapRef: {name: c}}]\nenv: [{name: A, valueFrom: {configMapKeyRef: {name: c, key: no-such, optional: true}}}]',
    ),
  ]);
  expect(row('A')).toMatchObject({ value: 'low', shadowed: [{ fate: 'skipped' }] });
});

test('the entries of an env block that a duplicate key dropped are listed as removed', () => {
  const { container, warnings } = run([pod('env:\n  - {name: A, value: a}\nenv:\n  - {name: B, value: b}')]);
  expect(container.unset).toMatchObject([{ name: 'A', candidates: [{ fate: 'removed', value: 'a', line: 9 }] }]);
  expect(warnings).toEqual(['duplicate-key']);
});

test('an entry that a missing dash swallowed is listed under its own name', () => {
  const { container, row } = run([pod('env:\n  - name: A\n    value: a\n    name: B\n    value: b')]);
  expect(container.unset).toMatchObject([{ name: 'A', candidates: [{ fate: 'removed', value: 'a' }] }]);
  expect(row('B').shadowed).toEqual([]);
});

test('the runtime sets HOSTNAME below the kubelet, where no reference sees it', () => {
  const { row, value } = run([pod('env: [{name: A, value: $(HOSTNAME)}]')]);
  expect(row('HOSTNAME')).toMatchObject({ value: 'web', winner: { layer: 'runtime' } });
  expect(value('A')).toBe('$(HOSTNAME)');
});

test('a blocked container still lists what it would get', () => {
  const { container, value, finding } = run(
    [pod('envFrom: [{configMapRef: {name: gone}}]\nenv: [{name: A, value: a}]')],
    { complete: true },
  );
  expect([container.status, value('A')]).toEqual(['blocked', 'a']);
  expect(finding('missing-object')).toMatchObject({
    line: 8,
    realError: 'configmap "gone" not found',
    containers: [container.id],
  });
});

test('helm template output names its template in each origin', () => {
  const { row } = run({ 'all.yaml': `---\n# Source: shop/templates/pod.yaml\n${pod('env: [{name: A, value: a}]')}` });
  expect(row('A').winner).toMatchObject({ line: 10, helmSource: 'shop/templates/pod.yaml' });
});

test('containers that share all four names have ids of their own', () => {
  const { report } = run(['- {name: A, value: a}\n', '- {name: B, value: b}\n']);
  expect(new Set(report.containers.map(({ id }) => id)).size).toBe(2);
});

test('a removed reference gives the removal as its reason, not the state of its Secret', () => {
  const { container } = run([pod('env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: k}}}]\nenv: []')]);
  expect(container.unset[0].candidates[0].reason).toMatch(/^The key env is written twice/);
});
