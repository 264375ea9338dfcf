// Installs the package outside the checkout, from `npm pack` and from a git URL, and uses it as a newcomer would.
// It checks the working tree's files, committed or not, and leaves the checkout as it is. Given a tarball that
// `npm pack` has just made, it uses that one.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const PROJECT = fileURLToPath(new URL('..', import.meta.url));
const TIME_LIMIT = { timeout: 600_000, killSignal: 'SIGKILL' };

const MANIFESTS = `apiVersion: v1
kind: ConfigMap
metadata: {name: api}
data: {LEVEL: info}
---
apiVersion: v1
kind: Pod
metadata: {name: api}
spec:
  containers:
    - name: app
      image: api
      envFrom: [{configMapRef: {name: api}}]
      env: [{name: LEVEL, value: debug}]
`;

const PROGRAM = `import { type Report, resolve, valueText, whyNot } from 'whyenv';

const report: Report = resolve({ files: { 'app.yaml': ${JSON.stringify(MANIFESTS)} } });
for (const container of report.containers) {
  const row = container.env.find(({ name }) => name === 'LEVEL');
  console.log(row && valueText(row.value), whyNot(report, container, 'level').hints[0]?.kind);
}
// @ts-expect-error The types are real ones, and refuse a scenario without files.
export const wrong = () => resolve({});
`;

function run(cwd, command, args, { input, code = 0 } = {}) {
  const { status, stdout, stderr, error } = spawnSync(command, args, { cwd, input, encoding: 'utf8', ...TIME_LIMIT });
  assert.equal(status, code, `${command} ${args.join(' ')} exited ${status}\n${error ?? ''}${stdout}${stderr}`);
  return stdout;
}

function commitAll(cwd) {
  run(cwd, 'git', ['init']);
  run(cwd, 'git', ['add', '.']);
  const identity = ['user.name=whyenv', 'user.email=whyenv@example.invalid', 'commit.gpgsign=false'];
  run(cwd, 'git', [...identity.flatMap((setting) => ['-c', setting]), 'commit', '-m', 'Add the files']);
}

function copyProject(copy) {
  const listed = run(PROJECT, 'git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']).split('\0');
  for (const path of listed) if (path && existsSync(join(PROJECT, path))) cpSync(join(PROJECT, path), join(copy, path));
  commitAll(copy);
}

function pack(copy, destination) {
  symlinkSync(join(PROJECT, 'node_modules'), join(copy, 'node_modules'), 'junction');
  const [{ filename }] = JSON.parse(run(copy, 'npm', ['pack', '--json', '--pack-destination', destination]));
  return join(destination, filename);
}

async function whileServing(cwd, bin, args, use) {
  const server = spawn(bin, [...args, '--no-open'], { cwd, stdio: ['ignore', 'pipe', 'ignore'], ...TIME_LIMIT });
  try {
    const [line] = await once(server.stdout, 'data', { signal: AbortSignal.timeout(60_000) });
    await use(new URL(String(line).trim()));
  } finally {
    server.kill();
  }
}

async function fetchText(address) {
  const response = await fetch(address, { signal: AbortSignal.timeout(60_000) });
  assert.equal(response.status, 200, String(address));
  return response.text();
}

async function checkServing(cwd, bin) {
  await whileServing(cwd, bin, [], async (address) => {
    const script = /<script[^>]* src="([^"]+)"/.exec(await fetchText(address))?.[1];
    assert.ok(script, 'The page has no script.');
    await fetchText(new URL(script, address));
    const assets = readdirSync(join(cwd, 'node_modules/whyenv/dist/assets'));
    assert.ok(
      assets.some((name) => name.startsWith('engine.worker')),
      'The site has no engine.',
    );
    for (const name of assets) await fetchText(new URL(`assets/${name}`, address));
  });
  await whileServing(cwd, bin, ['open', 'app.yaml'], async (address) => {
    const { files } = JSON.parse(await fetchText(new URL(address.hash.replace('#open=', 'open/'), address)));
    assert.equal(files['app.yaml'], MANIFESTS);
  });
}

function checkCommands(cwd, bin) {
  const expect = (command, pattern, options) => assert.match(run(cwd, bin, command.split(' '), options), pattern);
  expect('--version', /^\d+\.\d+\.\d+/);
  expect('--help', /whyenv explain/);
  expect('resolve app.yaml', /LEVEL +debug.*\n +shadowed +info/);
  expect('resolve - --json', /"winner"/, { input: MANIFESTS });
  expect('explain LEVEL app.yaml', /env beats envFrom/);
  expect('reach LEVEL app.yaml', /shadowed in default/);
  expect('check app.yaml', /no findings/);
  expect('check - --sarif', /"level": "error"/, { input: MANIFESTS.replace('debug', 'yes'), code: 1 });
  expect('check', /^$/, { code: 2 });
  expect('check-pod - app.yaml', /differs +LEVEL/, { input: 'LEVEL=info\n', code: 1 });
  expect('link app.yaml', /#v1=[\w-]+\n$/);
}

function checkChartAndDiff(cwd, bin) {
  const chart = join(cwd, 'chart');
  mkdirSync(join(chart, 'templates'), { recursive: true });
  writeFileSync(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: api\nversion: 1.0.0\n');
  writeFileSync(join(chart, 'values.yaml'), 'level: debug\n');
  writeFileSync(join(chart, 'templates/app.yaml'), MANIFESTS.replace('debug', '{{ .Values.level | upper | quote }} '));
  assert.match(run(cwd, bin, ['explain', 'LEVEL', 'chart']), /LEVEL=DEBUG/);

  commitAll(chart);
  run(chart, bin, ['diff', '--exit-code']);
  writeFileSync(join(chart, 'values.yaml'), 'level: trace\n');
  assert.match(run(chart, bin, ['diff', '--exit-code'], { code: 1 }), /LEVEL +DEBUG → TRACE/);
}

function checkLibrary(cwd) {
  writeFileSync(join(cwd, 'program.ts'), PROGRAM);
  const tsc = join(PROJECT, 'node_modules/typescript/bin/tsc');
  run(cwd, process.execPath, [tsc, 'program.ts', '--strict', '--module', 'nodenext', '--target', 'es2023']);
  assert.equal(run(cwd, process.execPath, ['program.js']), 'debug spelling\n');
}

async function checkInstall(cwd, source) {
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{ "private": true, "type": "module" }\n');
  writeFileSync(join(cwd, 'app.yaml'), MANIFESTS);
  run(cwd, 'npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', source]);
  const bin = join(cwd, 'node_modules/.bin/whyenv');
  checkCommands(cwd, bin);
  assert.match(run(cwd, join(cwd, 'node_modules/.bin/kubectl-whyenv'), []), /--from-cluster/);
  checkChartAndDiff(cwd, bin);
  await checkServing(cwd, bin);
  checkLibrary(cwd);
}

const scratch = mkdtempSync(join(tmpdir(), 'whyenv-package-'));
try {
  const copy = join(scratch, 'whyenv');
  copyProject(copy);
  const tarball = process.argv[2] ? resolve(process.argv[2]) : pack(copy, scratch);

  await checkInstall(join(scratch, 'from-tarball'), tarball);
  console.log('From npm pack: the commands, the app and the typed library work.');
  await checkInstall(join(scratch, 'from-git'), `git+${pathToFileURL(copy)}`);
  console.log('From a git URL: the commands, the app and the typed library work.');
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
