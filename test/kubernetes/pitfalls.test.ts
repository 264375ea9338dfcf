import { describe, expect, test } from 'vitest';
import { configMap, pod, run, secret, service } from '../support/manifests.ts';

describe('Service links', () => {
  test('a Service named after a fragile program is a warning, and the fix turns links off', () => {
    const result = run([service('kafka', 9092), pod('', 'confluentinc/cp-kafka:7')]);
    expect(result.finding('service-link-port')).toMatchObject({ severity: 'warning', variable: 'KAFKA_PORT', line: 3 });
    expect(result.finding('service-link-port').remedy).toContain('another value will not help');
    expect(result.fixed('service-link-port').row('KAFKA_PORT')).toBeUndefined();
  });

  test('so is one whose workload has that name, whatever its image is called', () => {
    expect(run([service('vllm', 8000), pod('').replace('name: web', 'name: vllm')]).warnings).toEqual([
      'service-link-port',
    ]);
  });

  test('a container that sets the host will read the port, and the fix sets the number', () => {
    const result = run([service('postgres', 5432), pod('env:\n  - name: POSTGRES_HOST\n    value: postgres')]);
    expect(result.finding('service-link-port').remedy).toContain('POSTGRES_SERVICE_PORT');
    expect(result.fixed('service-link-port', 1)).toMatchObject({ warnings: [] });
    expect(result.fixed('service-link-port', 1).value('POSTGRES_PORT')).toBe('5432');
  });

  test.each([
    ['api', 'API_PORT', 'whichever it selects'],
    ['registry', 'REGISTRY_PORT', 'next start'],
    ['mysql-service', 'MYSQL_SERVICE_PORT', 'not the _SERVICE_PORT link of mysql'],
  ])('Service %s gets a note where nothing shows that it is read', (name, variable, words) => {
    const { finding } = run([service(name, 80), pod('')]);
    expect(finding('service-link-port')).toMatchObject({
      severity: 'info',
      variable,
      summary: expect.stringContaining(words),
    });
  });

  test('two Services that make one name give an unknown value', () => {
    const { value, warnings } = run([service('db', 1), service('db-service', 2), pod('')]);
    expect([value('DB_SERVICE_PORT'), warnings]).toEqual([
      [{ unknown: 'link of Service db or Service db-service' }],
      ['service-link-collision'],
    ]);
  });

  test('hundreds of Services are counted', () => {
    const result = run([...Array.from({ length: 375 }, (_, index) => service(`s${index}`, 80)), pod('')]);
    expect(result.finding('many-services').summary).toMatch(/^375 Services add 2,633 variables and about [\d,]+ bytes/);
    expect(result.fixed('many-services').warnings).toEqual([]);
  });

  test('links do not cross namespaces', () => {
    const { container, finding } = run([service('jenkins', 80, 'ci'), pod('args: [$(JENKINS_SERVICE_HOST)]')]);
    expect(container.args).toEqual(['$(JENKINS_SERVICE_HOST)']);
    expect(finding('undefined-reference').message).toMatch(/namespace ci.*DNS name/);
  });
});

describe('references', () => {
  test('the fix moves a definition above its use, with its comment and what it needs', () => {
    const result = run([
      pod(
        'env:\n  - name: URL\n    value: $(HOST)/x\n  - name: ZONE\n    value: eu\n  # the server\n  - name: HOST\n    value: db.$(ZONE)',
      ),
    ]);
    expect(result.finding('forward-reference').summary).toContain('app.yaml:14');
    const after = result.fixed('forward-reference');
    expect([after.value('URL'), after.warnings]).toEqual(['db.eu/x', []]);
    expect(after.files['app.yaml']).toContain('# the server\n        - name: HOST');
  });

  test('two entries that need each other get no fix', () => {
    expect(
      run([pod('env:\n  - {name: A, value: $(B)}\n  - {name: B, value: $(A)}')]).finding('forward-reference').fixes,
    ).toBeUndefined();
  });

  test('an optional entry above that was skipped is no forward reference', () => {
    const skipped = '{name: A, valueFrom: {secretKeyRef: {name: s, key: k, optional: true}}}';
    const { warnings, finding } = run([pod(`env: [${skipped}, {name: B, value: $(A)}]`)], { complete: true });
    expect([warnings, finding('undefined-reference').summary]).toEqual([
      ['undefined-reference'],
      expect.stringContaining('skipped'),
    ]);
  });

  test('of two later definitions, the finding names the nearer', () => {
    const env = 'env:\n  - {name: B, value: $(A)}\n  - {name: A, value: a}\n  - {name: A, value: b}';
    expect(run([pod(env)]).finding('forward-reference').summary).toContain('app.yaml:10');
  });

  test('a misspelt name is mended', () => {
    const result = run([pod('env: [{name: DB_HOST, value: db}, {name: URL, value: $(DB_HOTS)}]')]);
    expect(result.fixed('undefined-reference').value('URL')).toBe('db');
  });

  test('a reference that gets a value which is later replaced is noted', () => {
    const { finding } = run([
      configMap('c', 'A: old'),
      pod('envFrom: [{configMapRef: {name: c}}]\nenv: [{name: B, value: $(A)}, {name: A, value: new}]'),
    ]);
    expect(finding('reference-to-earlier-value').variable).toBe('B');
  });

  test('a reference inside a ConfigMap value is never expanded', () => {
    const { finding } = run([
      configMap('c', 'HOST: db\nURL: redis://$(HOST)'),
      pod('envFrom: [{configMapRef: {name: c}}]'),
    ]);
    expect(finding('reference-in-data')).toMatchObject({ severity: 'warning', variable: 'URL', line: 6 });
  });

  test('shell syntax without a shell is rewritten', () => {
    const result = run([pod('args: ["${IP}:$IP_PORT/$IP"]\nenv: [{name: IP, value: a}, {name: IP_PORT, value: b}]')]);
    expect(result.fixed('shell-syntax').container.args).toEqual(['a:b/a']);
  });

  test.each([
    'command: [sh, -c, "echo ${IP} $(date) $$HOME"]',
    'command: [/bin/bash]\nargs: [-ec, "echo $IP $(hostname -f)"]',
    'args: [-c, "echo ${IP}"]',
  ])('a script is left alone: %s', (words) =>
    expect(run([pod(`${words}\nenv: [{name: IP, value: a}]`)]).warnings).toEqual([]),
  );

  test('$$ loses a dollar, and the finding does not quote the password', () => {
    const result = run([pod('env: [{name: PASSWORD, value: pa$$word}]')]);
    expect(result.value('PASSWORD')).toBe('pa$word');
    expect(JSON.stringify(result.report.findings)).not.toContain('pa$');
    expect(result.fixed('lost-dollar').value('PASSWORD')).toBe('pa$$word');
    expect(result.fixed('lost-dollar').warnings).toEqual([]);
  });

  test('PATH replaces the image’s', () => {
    expect(run([pod('env: [{name: PATH, value: "/app:$(PATH)"}]')]).warnings).toEqual(['path-replaced']);
  });
});

describe('values', () => {
  const user = pod('envFrom: [{secretRef: {name: s}}]');

  test.each(['test\n', 'tests\n', 'tester\n', 'test\r\n', 'é\n'])(
    'the newline is stripped from the base64 of %j',
    (text) => {
      const result = run([secret('s', `A: ${Buffer.from(text).toString('base64')}`), user]);
      expect(result.finding('trailing-newline').remedy).toContain('echo -n');
      expect(result.finding('trailing-newline').fixes[0].edits[0].text).toMatch(/^=*$/);
      expect(result.fixed('trailing-newline').value('A')).toBe(text.trimEnd());
    },
  );

  test.each(['A: |\n  test', 'A: >\n  test', 'A: "test\\n"'])('the newline is stripped from %j', (data) => {
    expect(
      run([secret('s', data, 'stringData'), user])
        .fixed('trailing-newline')
        .value('A'),
    ).toBe('test');
  });

  test('a certificate may end in a newline', () => {
    expect(run([secret('s', 'A: |\n  one\n  two', 'stringData'), user]).warnings).toEqual([]);
  });

  test.each(['yes', 'on', '8080', '1e3'])('an unquoted %s is quoted', (word) => {
    const result = run([pod(`env:\n  - name: A\n    value: ${word} # why`)]);
    expect([result.container.status, result.fixed('wrong-type').value('A')]).toEqual(['rejected', word]);
  });

  test('a NUL byte cannot reach a process', () => {
    expect(run([secret('s', 'A: YQBi'), user]).warnings).toEqual(['unusable-value']);
  });
});

describe('entries', () => {
  test.each([
    ['block', 'env:\n  - name: A\n    value: a\n  - name: A\n    value: b'],
    ['flow', 'env: [{name: A, value: a}, {name: A, value: b}]'],
  ])('a duplicate in a %s list is dropped, in a CRLF file too', (_style, env) => {
    const result = run([`\uFEFF${pod(env).replaceAll('\n', '\r\n')}`]);
    expect(result.finding('duplicate-env').message).toMatch(/\$setElementOrder.*second time/);
    const after = result.fixed('duplicate-env');
    expect([after.value('A'), after.warnings]).toEqual(['b', []]);
    expect(after.files['app.yaml']).not.toMatch(/[^\r]\n/);
  });

  test('a duplicate that the later one reads is not offered for dropping', () => {
    expect(
      run([pod('env: [{name: A, value: a}, {name: A, value: $(A)b}]')]).finding('duplicate-env').fixes,
    ).toBeUndefined();
  });

  test('an entry without a value hides that of envFrom', () => {
    const result = run([
      configMap('c', 'A: a'),
      pod('envFrom: [{configMapRef: {name: c}}]\nenv:\n  - name: A\n  - {name: B, value: b}'),
    ]);
    expect([result.value('A'), result.fixed('empty-hides-value').value('A')]).toEqual(['', 'a']);
  });

  test('ordinary overriding is no finding', () => {
    const { report } = run([
      configMap('c', 'A: a\nCACHE_PORT: "1"'),
      service('cache', 1),
      pod('envFrom: [{configMapRef: {name: c}}]\nenv: [{name: A, value: ""}]'),
    ]);
    expect(report.findings).toEqual([]);
  });
});

describe('advice that would do harm', () => {
  test('links are not turned off where a reference reads one', () => {
    const result = run([service('db', 5432), pod('env: [{name: URL, value: "$(DB_SERVICE_HOST):$(DB_PORT)"}]')]);
    expect(result.finding('service-link-port').fixes.map(({ title }) => title)).toEqual(['Set DB_PORT to 5432']);
  });

  test('a variable that a shell runs may use shell syntax', () => {
    const entries = 'env: [{name: A, value: x}, {name: JOB, value: "echo ${A}"}]';
    expect(run([pod(`${entries}\ncommand: [sh, -c, $(JOB)]`)]).warnings).toEqual([]);
    expect(run([pod(`${entries}\ncommand: [echo, $(JOB)]`)]).warnings).toEqual(['shell-syntax']);
  });

  test('a newline is reported where it is written, and not where a reference brings it', () => {
    const entries = 'envFrom: [{secretRef: {name: db}}]\nenv: [{name: LOGIN, value: "as $(USER)"}]';
    const { report } = run([secret('db', 'USER: dGVzdAo='), pod(entries)]);
    expect(report.findings.map(({ rule, variable }) => [rule, variable])).toEqual([['trailing-newline', 'USER']]);
  });

  test.each([
    ['LD_LIBRARY_PATH', '/x:$(LD_LIBRARY_PATH)', 'Write out the whole value'],
    ['HOST', '$(HOSTNAME)', 'fieldRef to metadata.name'],
    ['B', '$(X)', 'Define X in env'],
    ['B', '$(a)', 'Did you mean $(A)?'],
  ])('%s=%s has a way out that fits', (name, value, words) => {
    const { finding } = run([pod(`env: [{name: A, value: a}, {name: ${name}, value: "${value}"}]`)]);
    expect(finding('undefined-reference').remedy).toContain(words);
  });
});
