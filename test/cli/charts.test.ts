import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { decodeLink } from '../../src/scenario/link.ts';
import { writeFiles } from '../support/files.ts';
import { inTurn, useShell } from './shell.ts';
import { chartFiles, dependsOn, packaged, valuesIn } from './shop.ts';

const { folder, call } = useShell();
const SHOP = {
  ...chartFiles('chart', { name: 'app' }),
  'prod.yaml': 'logLevel: warn\ndb: {host: db.prod}\ntracing: true\n',
};

test('helm’s flags mean what they do for helm, from any folder', async () => {
  const top = folder({
    ...SHOP,
    'work/a.yaml': 'extra: {A: a, B: a}',
    'work/b.yaml': 'extra: {B: b}',
    'work/x,y.txt': 'text',
  });
  const { out } = await call(
    `resolve --json shop ../chart -f ../prod.yaml --values a.yaml,b.yaml -f - --set extra.C=1,extra.D=1 --set-json extra.C=2 --set-string extra.D=007
     --set-file extra.E=x\\,y.txt --set-literal extra.F=a,b -n web --kube-version 1.29.0 -a x/v1`.split(/\s+/),
    { cwd: join(top, 'work'), input: 'db: {port: 1}' },
  );
  expect(valuesIn(out)['shop-app']).toMatchObject({
    ...{ LOG_LEVEL: 'warn', DB_URL: 'db://db.prod:1', CHART: '1.0.0 in web', KUBE: '29 true' },
    ...{ A: 'a', B: 'b', C: '1', D: '007', E: 'text', F: 'a,b' },
  });
});

test('explain names the user’s line, or the key to set, and the way through the template', async () => {
  const explain = async (name, more = '') =>
    (await call(`explain ${name} chart -f prod.yaml ${more}`, { cwd: folder(SHOP) })).out;
  expect(await explain('DB_URL')).toMatch(
    /\n {2}Edit prod.yaml:2, or set db.port in prod.yaml\.\n.*db.host .*\(prod.yaml:2\).*db.port.*\(chart\/values.yaml:4\).*\(chart\/templates\/deployment.yaml:14\)/s,
  );
  expect(await explain('LOG_LEVEL', '--set db.port=1,logLevel=debug')).toMatch(
    /LOG_LEVEL=debug\n {2}Change --set logLevel\.\n.*with warn \(prod.yaml:1\).*with info \(chart\/values.yaml:1\)/s,
  );
  expect(await explain('TRACING')).toMatch(
    /No value of yours gives it.*deployment.yaml:18\)\n +tracing .*\(prod.yaml:3\)/s,
  );
});

test.each(['db.host', 'prod.yaml:2'])('reach %s follows a value to its variables', async (subject) => {
  expect((await call(`reach ${subject} chart -f prod.yaml`, { cwd: folder(SHOP) })).out).toMatch(
    /^default \/ Helm release release-name \/ db.host \(prod.yaml:2\)\n.*\n {2}✔ wins in .* as DB_URL/,
  );
});

test('a packaged chart is read with the packages in it, and never mixed with a folder of its name', async () => {
  const cache = await packaged('cache', {}, { 'cache/charts/disk-1.0.0.tgz': await packaged('disk') });
  const cwd = folder({
    'app.tgz': await packaged('app', {}, { 'app/charts/cache-1.0.0.tgz': cache }),
    ...chartFiles('app', { version: '2.0.0' }),
    'app/charts/cache-1.0.0.tgz': cache,
    ...chartFiles('shared/queue'),
    'cut.tgz': cache.subarray(0, 60),
  });
  symlinkSync('../../shared/queue', join(cwd, 'app/charts/queue'));
  const { out } = await call('resolve app.tgz --json --release-name r --set cache.disk.logLevel=x', { cwd });
  expect(valuesIn(out)).toMatchObject({ 'r-app': { CHART: '1.0.0 in default' }, 'r-disk': { LOG_LEVEL: 'x' } });
  expect(JSON.parse(out).containers.map(({ file }) => file)).toContain('app.tgz/templates/deployment.yaml');
  expect(Object.keys(valuesIn((await call('resolve app --json --name-template r', { cwd })).out)).sort()).toEqual([
    'r-app',
    'r-cache',
    'r-disk',
    'r-queue',
  ]);
  expect((await call('diff app.tgz app', { cwd })).out).toMatch(/CHART.*1\.0\.0 in default.*2\.0\.0 in default/s);
  expect(await call('check cut.tgz', { cwd })).toMatchObject({
    code: 2,
    err: expect.stringContaining('cut.tgz is cut off'),
  });
});

test('a secret in --set is in no output and no link', async () => {
  const cwd = folder(SHOP);
  const onShop = (command) => call(`${command} chart -f prod.yaml --set extra.DB_PASSWORD=hunter2hunter2`, { cwd });
  for (const command of ['resolve --json', 'explain DB_PASSWORD']) {
    const { out, err } = await onShop(command);
    expect(out).toContain('DB_PASSWORD');
    expect(out + err).not.toContain('hunter2');
  }
  const { scenario } = decodeLink((await onShop('link')).out);
  expect(scenario.settings.helmArgs.slice(0, 5)).toEqual(['release-name', 'chart', '-f', 'prod.yaml', '--set']);
  expect(JSON.stringify(scenario)).not.toContain('hunter2');
});

test('a link opens at the strongest values file', async () => {
  const { out } = await call('link chart -f prod.yaml', { cwd: folder(SHOP) });
  expect(decodeLink(out).scenario.view).toEqual({ file: 'prod.yaml' });
});

test('diff renders both revisions with the flags, also with a values file from outside the repository', async () => {
  const [cwd, outside] = [folder(SHOP), folder({ 'mine.yaml': 'db: {port: 9}' })];
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], { cwd, timeout: 30_000 });
  git('init', '-q');
  git('add', '.');
  git('commit', '-qm', 'a');
  writeFiles(cwd, { 'prod.yaml': SHOP['prod.yaml'].replace('db.prod', 'db.new') });
  const { changes } = JSON.parse(
    (await call(`diff --json chart -f prod.yaml -f ${join(outside, 'mine.yaml')}`, { cwd })).out,
  );
  expect(changes).toMatchObject([{ name: 'DB_URL', before: 'db://db.prod:9', after: 'db://db.new:9' }]);
});

test('--server-side decides whether a name may stand twice', async () => {
  const cwd = folder(SHOP);
  const statusWith = async (flags) =>
    (await call(`resolve ${flags} chart --set extra.MODE=b`, { cwd })).out.split(/ +/)[6];
  expect(await inTurn(['--server-side=false', '--helm 3.19.0 --server-side'], statusWith)).toEqual([
    'starts',
    'rejected',
  ]);
});

test('flags are added to those of a saved scenario', async () => {
  const saved = JSON.stringify({ files: SHOP, settings: { helmArgs: ['r', 'chart', '-f', 'prod.yaml'] } });
  const cwd = folder({ 'a.whyenv.json': saved, 'mine.yaml': 'db: {port: 9}' });
  expect(valuesIn((await call('resolve a.whyenv.json --json -f mine.yaml', { cwd })).out)['r-app'].DB_URL).toBe(
    'db://db.prod:9',
  );
});

test.each([
  ['resolve -f prod.yaml', 2, 'Give the chart'],
  ['resolve prod.yaml --set a=b', 2, '--set is for a Helm chart'],
  ['resolve . --set a=b', 2, 'Name one of chart and needy'],
  ['resolve chart -f gone.yaml', 2, 'Cannot read gone.yaml'],
  ['resolve oci://127.0.0.1/a --version 1.0.0', 2, '--pull fetches it'],
  ['check chart --server-side=no', 2, 'takes true or false'],
  ['resolve chart --set a', 1, '--set: error: Helm cannot read'],
  ['resolve needy', 0, '--pull fetches web with your helm.'],
])('whyenv %s exits %i', async (command, code, message) => {
  const cwd = folder({ ...SHOP, ...chartFiles('needy', { more: dependsOn('web', '1.x', 'http://127.0.0.1:1') }) });
  const result = await call(command, { cwd });
  expect(result.code).toBe(code);
  expect(result.err + result.out).toContain(message);
});
