import { describe, expect, test } from 'vitest';
import { configMap, pod, run, service } from '../support/manifests.ts';

describe('a reference in a probe or a hook', () => {
  const sources = `envFrom: [{configMapRef: {name: db}}]
env:
- {name: PORT, value: "80"}
- {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
- {name: URL, value: "http://a:$(PORT)"}
`;
  const runWith = (handler) => run([pod(sources + handler), configMap('db', 'DB_USER: shop')]);
  const exec = (words) => `readinessProbe: {exec: {command: ${JSON.stringify(words)}}}`;

  test.each([
    [
      exec(['ping', '$(DB_USER)']),
      'DB_USER',
      'keeps $(DB_USER) as written: a probe sees only the literal values of env, and DB_USER comes from ConfigMap db.',
    ],
    [exec(['ping', '$(POD)']), 'POD', 'gets an empty text'],
    [exec(['ping', '$(URL)']), 'URL', 'as it is written in env'],
    [exec(['ping', '$(KUBERNETES_SERVICE_HOST)']), 'KUBERNETES_SERVICE_HOST', 'comes from Service kubernetes'],
    [exec(['ping', '$(HOSTNAME)']), 'HOSTNAME', 'is not among them'],
    [exec(['ping', '$PORT']), 'PORT', 'no shell runs this text'],
    [exec(['sh', '-c', 'ping $(DB_USER)']), 'DB_USER', 'runs it as a command'],
    ['livenessProbe: {httpGet: {port: 80, path: /$(PORT)}}', 'PORT', 'only the command of an exec probe'],
    ['lifecycle: {preStop: {exec: {command: [stop, $(PORT)]}}}', 'PORT', 'nothing in a hook'],
  ])('%s', (handler, variable, words) => {
    const { finding, container } = runWith(handler);
    expect(finding('reference-in-probe')).toMatchObject({
      variable,
      line: 13,
      summary: expect.stringContaining(words),
    });
    expect(container.status).toBe('starts');
  });

  test.each([[['ping', '$(PORT)']], [['ping', '$$(DB_USER)']], [['sh', '-c', 'ping $DB_USER $(hostname) $(cat /a)']]])(
    '%j is sound',
    (words) => {
      expect(runWith(exec(words)).warnings).toEqual([]);
    },
  );

  test('is left alone in a program of another language', () => {
    expect(runWith(exec(['python', '-c', 'import os\nos.system("ping $PORT")'])).warnings).toEqual([]);
  });

  test('in a script is mended by leaving it to the shell', () => {
    const mended = runWith(exec(['sh', '-c', 'ping $(DB_USER)'])).fixed('reference-in-probe');
    expect(mended.files['app.yaml']).toContain('"ping $DB_USER"');
    expect(mended.warnings).toEqual([]);
  });
});

describe('an address as the host of a URL', () => {
  const reader = (value) =>
    pod(`env:\n- {name: IP, valueFrom: {fieldRef: {fieldPath: status.hostIP}}}\n- name: URL\n  value: ${value}`);
  const live = (address, value = 'https://$(IP):9400') =>
    `${reader(value).replace('{name: web}', '{name: live, uid: u}')}status: {hostIP: "${address}"}\n`;
  const severities = (files) =>
    run(files)
      .report.findings.filter(({ rule }) => rule === 'ipv6-without-brackets')
      .map(({ severity }) => severity);

  test('needs brackets where it is IPv6, and the fix adds them', () => {
    const result = run([live('2001:db8::2')]);
    expect(result.finding('ipv6-without-brackets')).toMatchObject({ severity: 'warning', variable: 'URL', line: 11 });
    const mended = result.fixed('ipv6-without-brackets');
    expect([mended.value('URL'), mended.warnings]).toEqual(['https://[2001:db8::2]:9400', []]);
    expect(severities([live('10.0.0.2')])).toEqual([]);
  });

  test('is a note while its family is unknown, and a warning once the files show IPv6', () => {
    const text = reader('https://$(IP):9400');
    expect(severities([text])).toEqual(['info']);
    expect(severities([text, live('2001:db8::2')])).toEqual(['warning', 'warning']);
    expect(severities([text, `${service('db', 80)}  ipFamilies: [IPv6]\n`])).toEqual(['warning']);
  });

  test('in front of a port and outside a URL, is left alone until the files show IPv6', () => {
    const text = reader('$(IP):8125');
    expect([severities([text]), severities([text, `${service('db', 80)}  ipFamilies: [IPv6]\n`])]).toEqual([
      [],
      ['warning'],
    ]);
  });

  test.each([
    ['$(IP):8125', 1],
    ['redis://user@$(IP)/0', 1],
    ['http://fd00::1:8080/a', 1],
    ['http://[$(IP)]:80', 0],
    ['http://[fd00::1]:80', 0],
    ['ip=$(IP)', 0],
    ['http://a/?ip=$(IP)', 0],
    ['http://cafe:80', 0],
  ])('%s', (value, count) => {
    expect(severities([live('2001:db8::2', value)])).toHaveLength(count);
  });

  test('is found in args and in a ConfigMap', () => {
    const listener = pod(
      'env: [{name: IP, value: "::"}]\nargs: ["--listen=$(IP):80"]\nenvFrom: [{configMapRef: {name: c}}]',
    );
    expect(severities([listener, configMap('c', 'URL: http://fd00::1:80')])).toHaveLength(2);
  });
});
