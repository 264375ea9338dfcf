import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { resolve } from '../../src/index.ts';
import { decodeLink } from '../../src/scenario/link.ts';
import { APP, inTurn, useShell } from './shell.ts';

const { folder, call, run, start } = useShell();
const onApp = (command, options = {}) => call(command, { cwd: folder({ 'app.yaml': APP }), ...options });
const REJECTED = APP.replace('value: debug', 'value: yes');
const podWith = (...env) => JSON.stringify({ name: 'app', image: 'a', env });

describe('use', () => {
  test('--version and --help exit 0', async () => {
    const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
    expect(run('--version')).toEqual({ code: 0, out: `${version}\n`, err: '' });
    expect(await call('--help')).toMatchObject({ code: 0, out: expect.stringContaining('whyenv explain NAME PATH…') });
    expect((await call('check -h')).out).toContain('One of text, json, sarif, github');
  });

  test('a process exits 1 on an error in its standard input, and 2 on a wrong use', () => {
    expect(run('check -', { input: REJECTED })).toMatchObject({ code: 1, out: expect.stringContaining('wrong-type') });
    expect(run('check')).toMatchObject({ code: 2, out: '', err: expect.stringContaining('Usage') });
  });

  test.each([
    ['reslove app.yaml', 'Did you mean resolve?'],
    ['app.yaml', 'Did you mean whyenv resolve app.yaml?'],
    ['resolve', 'Usage: whyenv resolve PATH…'],
    ['explain app.yaml', 'Usage: whyenv explain NAME PATH…'],
    ['check app.yaml --serif', 'Did you mean --sarif?'],
    ['check app.yaml --namespace', 'argument missing'],
    ['resolve app.yaml --sarif', 'takes no --sarif'],
    ['check app.yaml --json --sarif', 'cannot be both'],
    ['check app.yaml --format xml', 'must be one of text, json, sarif'],
    ['check app.yaml --fail-on fatal', 'must be one of error, warning, info'],
    ['check app.yaml --ignore not-provide', 'Did you mean not-provided?'],
    ['check app.yaml --kubernetes latest', '--kubernetes takes a release number'],
    ['check app.yaml --webhook istio', '--webhook takes'],
    ['check app.yaml --image api', 'IMAGE=FILE'],
    ['check gone.yaml', 'Cannot read gone.yaml: no such file or directory.'],
    ['resolve app.yaml -c web', 'The input has default/Pod/api/app.'],
    ['link app.yaml --url example', 'has to begin with http'],
    ['--port eighty', '--port takes a number'],
  ])('whyenv %s exits 2', async (command, message) => {
    const { code, out, err } = await onApp(command);
    expect({ code, out, lines: err.trim().split('\n').length }).toEqual({ code: 2, out: '', lines: 1 });
    expect(err).toContain(message);
  });
});

describe('resolve', () => {
  test('prints each variable above those that it beat, and counts the links', async () => {
    const { code, out } = await onApp('resolve app.yaml');
    expect(code).toBe(0);
    expect(out).toMatch(/^default \/ Pod api \/ app {2}starts \(app.yaml:23\)\n/);
    expect(out).toMatch(
      /LOG_LEVEL +debug +env \(app.yaml:28\)\n +shadowed +INFO +envFrom: ConfigMap api \(app.yaml:5\)/,
    );
    expect(out).toContain('and 14 Service links');
    expect(out).not.toContain('REDIS_SERVICE_HOST');
    expect((await onApp('resolve app.yaml --all')).out).toMatch(/REDIS_SERVICE_HOST +‹clusterIP of Service redis›/);
  });

  test('--json prints the library’s report', async () => {
    const report = JSON.parse(JSON.stringify(resolve({ files: { 'app.yaml': APP } })));
    const { out } = await onApp('resolve app.yaml --json --show-secrets');
    expect(JSON.parse(out)).toEqual(report);
    expect(out).toBe(`${JSON.stringify(JSON.parse(out), null, 2)}\n`);
  });

  test('exports one container', async () => {
    expect((await onApp('resolve app.yaml --format shell')).out).toMatch(/^export LOG_LEVEL='?debug'?$/m);
    const two = `${APP}    - {name: side, image: b}\n`;
    expect(await call('resolve - --format dotenv', { input: two })).toMatchObject({
      code: 2,
      err: expect.stringContaining('Choose one container'),
    });
    expect((await call('resolve - -c api/side', { input: two })).out).not.toContain('LOG_LEVEL');
  });

  test('says why there is no container', async () => {
    expect(await call('resolve -', { input: 'kind: [' })).toMatchObject({
      code: 1,
      out: expect.stringMatching(/^stdin.yaml:1: error: .*\nThe input has no container/),
    });
  });
});

test('explain gives the account of a variable, or why there is none', async () => {
  const { out } = await onApp('explain TARGET app.yaml');
  expect(out).toContain('TARGET=redis:6379');
  expect(out).toMatch(/\$\(REDIS_PORT\) gives 6379\..*\(app.yaml:6\)/);
  expect((await onApp('explain LOG_LEVEL app.yaml')).out).toMatch(
    /✗ shadowed: ConfigMap api, with INFO \(app.yaml:5\).*\n +env beats envFrom/,
  );
  expect(await onApp('explain LOGLEVEL app.yaml')).toMatchObject({
    code: 0,
    out: expect.stringContaining('- LOG_LEVEL is set, by env.'),
  });
});

test.each(['LOG_LEVEL', 'api/LOG_LEVEL', 'app.yaml:5'])('reach %s says where the key loses', async (key) => {
  expect((await onApp(`reach ${key} app.yaml`)).out).toContain('✗ shadowed in default / Pod api / app as LOG_LEVEL');
});

test('check-pod exits 1 where the pod differs', async () => {
  const differing = await onApp('check-pod - app.yaml', { input: 'LOG_LEVEL=debug\nREDIS_PORT=tcp://10.0.0.1:80\n' });
  expect(differing).toMatchObject({
    code: 1,
    out: expect.stringMatching(/differs +REDIS_PORT\n.*6379.*\n.*tcp:.*\n.*This is what vcluster would give/),
  });
  expect((await onApp('check-pod - app.yaml', { input: 'LOG_LEVEL=debug\n' })).code).toBe(0);
});

describe('check', () => {
  test('exits 1 on an error, which it prints as file:line', async () => {
    expect(await onApp('check app.yaml')).toEqual({ code: 0, out: 'Checked 1 container: no findings.\n', err: '' });
    expect(await call('check -', { input: REJECTED })).toMatchObject({
      code: 1,
      out: expect.stringMatching(/^stdin.yaml:28: error: .*\[[a-z-]+\]\n/),
    });
  });

  test('a warning fails only with --fail-on, and not once it is ignored', async () => {
    const input = 'envFrom: [{configMapRef: {name: absent}}]\n';
    const codes = await inTurn(
      ['', '--fail-on warning', '--fail-on warning --ignore not-provided'],
      async (flags) => (await call(`check - ${flags}`, { input })).code,
    );
    expect(codes).toEqual([0, 1, 0]);
  });

  test('writes SARIF, with each result tied to its rule and to a relative URI', async () => {
    const { code, out } = await call('check . --sarif', { cwd: folder({ 'my app/a#1.yaml': REJECTED }) });
    const { version, runs } = JSON.parse(out);
    const [result] = runs[0].results;
    expect({ code, version, level: result.level }).toEqual({ code: 1, version: '2.1.0', level: 'error' });
    expect(runs[0].tool.driver.rules[result.ruleIndex].id).toBe(result.ruleId);
    expect(result.locations[0].physicalLocation).toEqual({
      artifactLocation: { uri: 'my%20app/a%231.yaml' },
      region: { startLine: 28, startColumn: 29, endLine: 28, endColumn: 39 },
    });
  });
});

test('link prints a redacted link with its releases pinned, and each setting in it', async () => {
  const flags =
    '-n shop --complete --kubernetes v1.31.2-eks-1 --kustomize 4.5.7 --build-env A=b=c --build-env MINE --vcluster 0.15.0 --postgres-operator 1.9.0 --olm 0.27.0 --webhook eks-irsa --image api=Dockerfile';
  const cwd = folder({ 'app.yaml': APP, Dockerfile: 'FROM scratch\n' });
  const full = await call(`link app.yaml --show-secrets --url https://docs.example/whyenv/ ${flags}`, {
    cwd,
    env: { MINE: 'x' },
  });
  expect(full.out).toMatch(/^https:\/\/docs\.example\/whyenv\/#v1=[\w-]+\n$/);
  expect(decodeLink(full.out).scenario.settings).toEqual({
    namespace: 'shop',
    complete: true,
    kubernetes: '1.31.2',
    kustomize: '4.5.7',
    buildEnv: { A: 'b=c', MINE: 'x' },
    vcluster: '0.15.0',
    postgresOperator: '1.9.0',
    olm: '0.27.0',
    webhooks: ['eks-irsa'],
    images: { api: 'Dockerfile' },
  });
  const { scenario } = decodeLink((await onApp('link app.yaml')).out);
  expect(scenario).toMatchObject({ redacted: true, settings: { kubernetes: expect.any(String) } });
  expect(scenario.files['app.yaml']).toContain('LOG_LEVEL: INFO');
  expect(scenario.files['app.yaml']).not.toContain('hunter2');
});

test('link names what it hid and what it doubts on stderr, and takes a switch for each', async () => {
  const cwd = folder({ 'app.yaml': APP.replace('value: debug', 'value: Zq7vKx2Lw9Rt') });
  expect((await call('link app.yaml', { cwd })).err).toMatch(
    /Redacted 1 value.*url at app.yaml:11.*doubtful.*LOG_LEVEL at app/s,
  );
  const { scenario } = decodeLink((await call('link app.yaml --hide LOG_LEVEL --keep app.yaml:11', { cwd })).out);
  expect(scenario.files['app.yaml']).toMatch(/hunter2.*value: REDACTED-1/s);
});

describe('the terminal', () => {
  test.each([
    'resolve',
    'resolve --json',
    'resolve --format markdown',
    'resolve --format dotenv',
    'explain DB',
    'check-pod env.txt --all',
  ])('%s masks a secret until it is asked for', async (command) => {
    const cwd = folder({ 'app.yaml': APP, 'env.txt': 'DB=hunter2hunter2\nOTHER=hunter2\n' });
    const { out, err } = await call(`${command} app.yaml`, { cwd });
    expect(out + err).not.toContain('hunter2');
    expect((await call(`${command} app.yaml --show-secrets`, { cwd })).out).toContain('hunter2hunter2');
  });

  test.each(['resolve', 'resolve --json', 'explain A', 'check', 'check --sarif'])(
    '%s lets no control character through',
    async (command) => {
      const value = '\u001b[2J\u009b\u007f\u202e\r';
      const cwd = folder({ 'a\u001b[1m.json': podWith({ name: 'A', value }, { name: `B${value}`, value: '1' }) });
      const { out, err } = await call([...command.split(' '), 'a\u001b[1m.json'], { cwd });
      expect((out + err).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
      expect(out).toContain('\\u001b[2J\\u009b\\u007f\\u202e');
    },
  );

  test('a value that could be misread is quoted', async () => {
    const input = podWith(
      { name: 'A', value: '' },
      { name: 'B', value: 'x ' },
      { name: 'C', value: '"x"' },
      { name: 'D', value: 'a\\n' },
    );
    expect((await call('resolve -', { input })).out).toMatch(/A +"" .*\n +B +"x " .*\n +C +"\\"x\\"" .*\n +D +a\\n /);
  });

  test('colour is for terminals, and NO_COLOR beats even FORCE_COLOR', async () => {
    const isColoured = async (env) => (await onApp('resolve app.yaml', { env })).out.includes('\u001b[');
    expect(await inTurn([{}, { FORCE_COLOR: '1' }, { FORCE_COLOR: '1', NO_COLOR: '1' }], isColoured)).toEqual([
      false,
      true,
      false,
    ]);
  });

  test.each([
    ['resolve - --json', 'x', 0],
    ['check -', 1, 1],
  ])('%s keeps its exit code, and says nothing, when its reader goes away', async (command, value, code) => {
    const child = start(command);
    child.stdout.destroy();
    child.stdin.end(podWith(...Array.from({ length: 500 }, (_, index) => ({ name: `V${index}`, value }))));
    expect(await Promise.all([text(child.stderr), once(child, 'exit')])).toEqual(['', [code, null]]);
  });
});
