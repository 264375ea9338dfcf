import { describe, expect, test } from 'vitest';
import { listSystems } from '../../src/engine/catalog.ts';
import { resolve } from '../../src/engine/resolve.ts';
import { maskReport } from '../../src/scenario/mask.ts';
import { redact } from '../../src/scenario/redact.ts';
import { prepareShare } from '../../src/scenario/share.ts';
import { loadCases, scenarioOf } from '../support/cases.ts';

const redacted = (text, path = 'app.yaml') => redact({ files: { [path]: text } }).scenario.files[path];

const pod = (env) => `apiVersion: v1
kind: Pod
metadata: { name: api }
spec:
  containers:
    - name: app
      image: app
      env:
${env.map(([name, value]) => `        - name: ${name}\n          value: ${value}\n`).join('')}`;

const secret = (body) => `apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n${body}`;

const winnersOf = (scenario) =>
  resolve(scenario).containers.map(({ id, status, env }) => ({
    id,
    status,
    env: env.map(({ name, winner, shadowed }) => [
      name,
      ...[winner, ...shadowed].map((each) => `${each.layer} ${each.file}:${each.line}`),
    ]),
  }));

describe.each(['kubernetes', 'kustomize', 'vcluster', 'postgres-operator', 'olm'])('the %s cases', (suite) => {
  const cases = loadCases(suite).map((each) => [each.name, scenarioOf(each)]);

  test('keep their statuses, winners and shadowed candidates, line for line', () => {
    for (const [name, scenario] of cases) {
      const share = prepareShare(scenario);
      expect.soft(winnersOf(share.scenario), name).toEqual(winnersOf(scenario));
      expect.soft(share.changed, name).toEqual([]);
    }
  });

  test('are not changed by a second redaction', () => {
    for (const [name, scenario] of cases) {
      const once = redact(scenario).scenario;
      expect.soft(redact(once).scenario, name).toEqual(once);
    }
  });
});

test('equal secrets get one placeholder, and others another', () => {
  expect(
    redacted(
      pod([
        ['A_TOKEN', 'one'],
        ['B_TOKEN', 'two'],
        ['C_TOKEN', 'one'],
      ]),
    ),
  ).toBe(
    pod([
      ['A_TOKEN', 'REDACTED-1'],
      ['B_TOKEN', 'REDACTED-2'],
      ['C_TOKEN', 'REDACTED-1'],
    ]),
  );
});

test('a secret added to a redacted scenario gets a number of its own', () => {
  const text = secret(`data:\n  A: ${btoa('REDACTED-12')}\nstringData:\n  B: new\n`);
  expect(redacted(text)).toBe(text.replace('new', 'REDACTED-13'));
});

test('the faults of a secret stay: a trailing newline, $$ and a reference', () => {
  expect(redacted(secret(`data:\n  A: ${btoa('hunter\n')}\n`))).toContain(btoa('REDACTED-1\n'));
  expect(
    redacted(
      pod([
        ['PASSWORD', 'pa$$word'],
        ['TOKEN', '$(PASSWORD)'],
      ]),
    ),
  ).toBe(
    pod([
      ['PASSWORD', 'REDACTED-1$$REDACTED-2'],
      ['TOKEN', '$(PASSWORD)'],
    ]),
  );
});

test('a URL loses its password and nothing else', () => {
  expect(redacted(pod([['URL', 'postgres://app:p@ss@db:5432/shop']]))).toContain(
    'postgres://app:REDACTED-1@db:5432/shop',
  );
});

test('a connection string that is made of references stays whole', () => {
  const text = pod([['DB_DSN', 'postgres://$(USER):$(PASSWORD)@$(HOST)/$(DB)']]);
  expect(redacted(text)).toBe(text);
});

test('in a Secret, a comment that explains stays and one that notes a value goes', () => {
  const text = secret('data:\n  # Ask the database team to rotate this.\n  # was hunter\n  A: "" # hunter2\n');
  expect(redacted(text)).toBe(text.replace('was hunter', 'REDACTED-1').replace('hunter2', 'REDACTED-2'));
});

test('a copy of a secret is found under any name', () => {
  const text = `${pod([['CONNECT', 'user=app key=hunter2hunter2']])}---\n${secret('stringData:\n  A: hunter2hunter2\n')}`;
  expect(redacted(text)).toBe(text.replaceAll('hunter2hunter2', 'REDACTED-1'));
});

test('names that only point at a secret keep their values, and nothing is called redacted', () => {
  const text = `${pod([
    ['PASSWORD_FILE', '/run/db'],
    ['USE_TOKEN', '"true"'],
    ['URL', 'http://db:80/a@b'],
  ])}  automountServiceAccountToken: false
  imagePullSecrets: [{ name: registry }]
  volumes: [{ name: tls, secret: { secretName: tls, defaultMode: 256 } }] # for the proxy\r\n`;
  expect(redact({ files: { 'app.yaml': text } })).toEqual({
    scenario: { files: { 'app.yaml': text } },
    lines: [],
    buildEnv: [],
    items: [],
  });
});

test('a half-typed document loses its secrets and none of its other text', () => {
  const text = `${pod([
    ['HOST', 'db'],
    ['PASSWORD', 'hunter'],
  ])}        - name: PORT\n          value: "54`;
  expect(redacted(text)).toBe(text.replace('hunter', 'REDACTED-1'));
});

test('the actions of a Helm template stay', () => {
  const text = `{{- if .Values.db }}\n${secret('stringData:\n  A: {{ .Values.db.password }}\n  B: hunter\n')}{{- end }}\n`;
  expect(redacted(text)).toBe(text.replace('hunter', 'REDACTED-1'));
});

test('line ends and the byte order mark stay', () => {
  const text = `\uFEFF${pod([['TOKEN', 'hunter']]).replaceAll('\n', '\r\n')}`;
  expect(redacted(text)).toBe(text.replace('hunter', 'REDACTED-1'));
});

test('a share says that it is redacted and where, unless secrets are asked for', () => {
  const scenario = { files: { 'app.yaml': pod([['TOKEN', 'hunter']]) } };
  expect(prepareShare(scenario)).toMatchObject({
    scenario: { redacted: true },
    lines: [{ file: 'app.yaml', line: 10, text: 'value: REDACTED-1' }],
  });
  const whole = prepareShare(scenario, { includeSecrets: true }).scenario;
  expect([whole.files, whole.redacted]).toEqual([scenario.files, undefined]);
});

test('a scenario is no longer called redacted once its placeholders are gone', () => {
  const flagOf = (value) => redact({ files: { 'app.yaml': pod([['A', value]]) }, redacted: true }).scenario.redacted;
  expect([flagOf('REDACTED-1'), flagOf('plain')]).toEqual([true, undefined]);
});

test('a user name stays only where its Secret is named after it', () => {
  const named = (user) => secret(`stringData:\n  username: ${user}\n  password: db\n`);
  expect(redacted(named('db'))).toBe(named('db').replace('password: db', 'password: REDACTED-1'));
  expect(redacted(named('admin'))).toContain('username: REDACTED-1');
});

describe('releases', () => {
  const newest = (id) => listSystems().find((system) => system.id === id).newest;
  const pinned = (scenario) => prepareShare(scenario).scenario.settings;
  const firstOf = (suite) => ({ files: loadCases(suite)[0].files });

  test('of the systems in use are written down, and no other is switched on', () => {
    expect(pinned({ files: { 'app.yaml': pod([]) } })).toEqual({ kubernetes: newest('kubernetes') });
    expect(pinned(firstOf('kustomize')).kustomize).toBe(newest('kustomize'));
    expect(pinned(firstOf('olm')).olm).toBe(newest('olm'));
    expect(pinned(firstOf('postgres-operator')).postgresOperator).toMatch(/^\d/);
    expect(pinned(firstOf('vcluster')).vcluster).toBeUndefined();
  });

  test('that were chosen stay', () => {
    expect(pinned({ files: {}, settings: { kubernetes: '1.29' } })).toEqual({ kubernetes: '1.29' });
  });
});

test('a password stays masked in a value that references make very long', () => {
  const password = ['Zq7v', 'Kx2L', 'w9Rt'].join('');
  const entries = [
    ['URL', `postgres://app:${password}@db`],
    ['FILL', 'x'.repeat(5000)],
    ['BROUGHT_IN', '$(FILL) $(URL)'],
    ['WRITTEN', `$(FILL) redis://:${password}2@cache`],
  ];
  const { ownEnv } = maskReport(resolve({ files: { 'app.yaml': pod(entries) } })).containers[0];
  expect(ownEnv.filter(({ secret }) => secret).map(({ name }) => name)).toEqual(['URL', 'BROUGHT_IN', 'WRITTEN']);
  expect(JSON.stringify(ownEnv)).not.toContain(password);
});
