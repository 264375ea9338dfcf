import { execFileSync } from 'node:child_process';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseConfig } from '../../src/cli/config/parse.ts';
import { isBlank } from '../../src/engine/query/emptiness.ts';
import { findSilencers } from '../../src/engine/query/silence.ts';
import { writeFiles } from '../support/files.ts';
import { configMap, pod } from '../support/manifests.ts';
import { useShell } from './shell.ts';
import { chartFiles } from './shop.ts';

const { call, folder } = useShell();

const twice = (name) => `  - {name: ${name}, value: a}\n  - {name: ${name}, value: b}\n`;
const faulty = (...names) => pod(`env:\n${names.map(twice).join('')}`);
const CHART = {
  'chart/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
  'chart/values.yaml': '',
  'chart/templates/pod.yaml': pod('env: [{name: PORT, value: {{ required "port is needed" .Values.port }} }]'),
};
const found = ({ out }) =>
  JSON.parse(out).findings.map((each) => `${each.file}:${each.line} ${each.severity} ${each.rule}`);

function git(cwd, ...commands) {
  for (const command of commands) {
    const args = `-c user.name=test -c user.email=test@example.org ${command}`.split(' ');
    execFileSync('git', args, { cwd, timeout: 30_000, env: { PATH: process.env.PATH } });
  }
}

describe('the config', () => {
  const cwd = folder({
    ...CHART,
    '.git/HEAD': '',
    '.whyenv.yaml': `ignore: [examples/]
rules: {duplicate-env: error, file-not-read: off}
settings: {kubernetes: 1.30, namespace: shop}
builds:
  prod: {path: chart, values: env/prod.yaml, namespace: prod}
  staging: {path: chart, values: [env/staging.yaml]}
`,
    'env/prod.yaml': 'port: http\n',
    'env/staging.yaml': 'port: 80\n',
    'examples/broken.yaml': 'apiVersion: v1\nkind: [',
    'k8s/pod.yaml': faulty('A'),
  });

  test('gives ignored paths, severities and builds, in place of a chart with its defaults', async () => {
    const { code, out } = await call('check .', { cwd });
    expect(out).toMatch(/^env\/staging.yaml:1: error: .*\[wrong-type\] \(in staging\)$/m);
    expect(out).toMatch(/^k8s\/pod.yaml:10: error: .*\[duplicate-env\]$/m);
    expect(out).toContain('Checked 3 containers of 3 builds: 2 errors.');
    expect(code).toBe(1);
  });

  test('serves the other commands from any folder, and a flag beats it', async () => {
    const { out } = await call('explain PORT --build prod --set port=grpc', { cwd: join(cwd, 'env') });
    expect(out).toMatch(/^prod\W+Pod.*\n +PORT=grpc/);
  });

  test('does not hide a path that is named outright, and can be left out', async () => {
    expect(found(await call('check examples --json', { cwd }))).toEqual(['examples/broken.yaml:2 error yaml-syntax']);
    expect(found(await call('check k8s --json --no-config', { cwd }))).toEqual([
      'k8s/pod.yaml:10 warning duplicate-env',
    ]);
  });

  test.each([
    ['ignore: [a\nrules: {}', /\.whyenv\.yaml:2: /],
    ['- a', ':1: The config must be a map.'],
    ['\nignores: [a]', ':2: There is no key ignores. Did you mean ignore?'],
    ['rules:\n  duplicate-envs: off', ':2: There is no rule duplicate-envs. Did you mean duplicate-env?'],
    [
      'rules:\r\n  duplicate-env: fatal',
      ':2: rules.duplicate-env must be one of error, warning, info, off, not "fatal".',
    ],
    ['settings:\n  kubernetes: latest', ':2: settings.kubernetes takes a release number'],
    ['settings:\n  pull: true', ':2: There is no key settings.pull.'],
    ['builds:\n  a: {}', ':2: builds.a needs a path'],
    [
      'builds:\n  a:\n    path: chart\n    values:\n      - gone.yaml',
      ':5: builds.a.values[0] names gone.yaml, which does not',
    ],
    ['builds:\n  a:\n    path: k8s\n    set: [a=b]', ':4: builds.a.set is for a Helm chart'],
  ])('names the line of a fault: %j', (text, message) => {
    expect(() => parseConfig(join(cwd, '.whyenv.yaml'), text)).toThrow(message);
  });

  test('keeps a release as it is written, and may be empty', () => {
    const flagsOf = (text) => parseConfig(join(cwd, '.whyenv.yaml'), text).flags;
    expect(flagsOf('settings: {kubernetes: 1.30}\nfailOn: warning')).toEqual({
      kubernetes: '1.30',
      'fail-on': 'warning',
    });
    expect(flagsOf('# nothing yet\n')).toEqual({});
  });
});

describe('a comment', () => {
  test.each([
    ['# whyenv-ignore: a\n- name: A\n  value: b\n- name: B', ['a 1-3']],
    ['- name: A # whyenv-ignore: a, b -- on purpose\r\n  value: b\r\n- name: B', ['a 1-2', 'b 1-2']],
    ['# whyenv-ignore a\n# more\nenv:\n- name: A\n\n- name: B\nargs: []', ['a 1-6']],
    ['{{- /* whyenv-ignore: a */}}\nkey: {{ .Values.b }}\nnext: 1', ['a 1-2']],
    ['url: http://host/#whyenv-ignore: a', []],
  ])('covers one entry: %j', (text, expected) => {
    expect(findSilencers({ 'a.yaml': text }).map(({ rule, from, to }) => `${rule} ${from}-${to}`)).toEqual(expected);
  });

  test('silences one finding, and is reported where it silences none', async () => {
    const input = `${faulty('A', 'B').replace('A, value: b}', '$& # whyenv-ignore: duplicate-env')}# whyenv-ignore: duplicate-evn\n# whyenv-ignore: missing-key\n`;
    expect(found(await call('check - --json', { input }))).toEqual([
      'stdin.yaml:12 warning duplicate-env',
      'stdin.yaml:14 warning invalid-ignore',
      'stdin.yaml:15 info unused-ignore',
    ]);
  });

  test('that silences a build’s failure leaves a caveat', async () => {
    const cwd = folder({ 'kustomization.yaml': 'resources:\n  - gone.yaml # whyenv-ignore: kustomize-needs-file\n' });
    const { code, out } = await call('check .', { cwd });
    expect(out).toContain('Left out: 1 silenced finding. Not all could be checked');
    expect(code).toBe(0);
  });
});

test('--since reports what the branch added, past moved lines, renames and later commits to the revision', async () => {
  const cwd = folder({ 'old.yaml': faulty('A', 'B', 'C') });
  git(cwd, 'init -qb main', 'add -A', 'commit -qm first', 'branch topic');
  writeFiles(cwd, { 'old.yaml': faulty('B', 'C') });
  git(cwd, 'commit -qam mended', 'checkout -q topic');
  renameSync(join(cwd, 'old.yaml'), join(cwd, 'new.yaml'));
  writeFiles(cwd, { 'new.yaml': faulty('D', 'A', 'B', 'C') });
  expect(await call('check . --since main --fail-on warning', { cwd })).toMatchObject({
    code: 1,
    out: expect.stringMatching(
      /^new.yaml:10: warning: .*\bD\b.*\nChecked 1 container: 1 new warning. Left out: 3 earlier findings.\n$/,
    ),
  });
  expect(await call('check . --since mian', { cwd })).toMatchObject({
    code: 2,
    err: expect.stringContaining('no revision mian'),
  });
});

test('an annotation has its path from the workspace, and no text can end it', async () => {
  const workspace = folder({ 'k8s/a,b: 50%\n::c.yaml': faulty('A') });
  const options = { cwd: join(workspace, 'k8s'), env: { GITHUB_WORKSPACE: workspace } };
  const [annotation, summary, end] = (await call('check . --format github', options)).out.split('\n');
  expect(annotation).toMatch(
    /^::warning file=k8s\/a%2Cb%3A 50%25%0A%3A%3Ac\.yaml,line=10,col=\d+,endColumn=\d+,title=whyenv duplicate-env::a,b: 50%25%0A::c/,
  );
  expect([summary, end]).toEqual(['Checked 1 container: 1 warning.', '']);
});

test('each SARIF rule has a full description and help', async () => {
  const { rules } = JSON.parse((await call('check - --sarif', { input: faulty('A') })).out).runs[0].tool.driver;
  for (const { id, shortDescription, fullDescription, help } of rules) {
    expect(fullDescription.markdown).toContain(shortDescription.text);
    expect(help.text).toContain(`# whyenv-ignore: ${id}`);
  }
  expect(rules.map(({ id }) => id)).toContain('no-containers');
  const advice = rules.map(({ shortDescription, help }) =>
    help.markdown.split('\n')[0].slice(shortDescription.text.length),
  );
  expect(advice.filter((text) => !/^ [A-Z].{15,}\.$/.test(text))).toEqual([]);
  expect(rules.find(({ id }) => id === 'many-services').help.text).toContain('Set enableServiceLinks: false');
});

test('empty files and an input without containers are said, and fail on request', async () => {
  expect(['', '\uFEFF\r\n', '---\n# Source: a\n--- # b\n...\n', '# a\nb: c'].map(isBlank)).toEqual([
    true,
    true,
    true,
    false,
  ]);
  const cwd = folder({ 'out/config.yaml': configMap('a', 'B: c'), 'out/app.yaml': '', 'none.yaml': '# later\n' });
  const said = await call('check out none.yaml', { cwd });
  expect(said.out.match(/^\S+ \w+|\[.*\]/gm).join(' ')).toBe(
    'whyenv: info [no-containers] none.yaml:1: info [empty-file] out/app.yaml:1: info [empty-file] Checked 0',
  );
  expect([said.code, (await call('check out --fail-on-empty', { cwd })).code]).toEqual([0, 1]);
});

test('a healthy repository is quiet, with other tools’ files, a remote chart and two environments in it', async () => {
  const cwd = folder({
    '.github/workflows/ci.yaml': 'jobs: {a: {steps: [{run: "echo apiVersion: v1, kind: Pod"}]}}\n',
    'skaffold.yaml': 'apiVersion: skaffold/v3\nkind: Config\n',
    'redis/kustomization.yaml': 'helmCharts: [{name: redis, repo: "https://charts.example.com", version: 1.0.0}]\n',
    'staging/pod.yaml': pod('env: [{name: A, value: a}]'),
    'production/pod.yaml': pod('env: [{name: A, value: b}]'),
  });
  const checked = await call('check . --fail-on warning --json', { cwd });
  expect([checked.code, ...found(checked)]).toEqual([0, 'redis/kustomization.yaml:1 info kustomize-partial']);
  expect(JSON.parse(checked.out).caveats).toHaveLength(1);
});

test('diff and --since take a chart with the values of each named build', async () => {
  const cwd = folder({
    ...CHART,
    '.whyenv.yaml': 'builds:\n  prod: {path: chart, values: prod.yaml}\n  dev: {path: chart}\n',
    'chart/values.yaml': 'port: a\n',
    'prod.yaml': 'port: b\n',
  });
  git(cwd, 'init -qb main', 'add -A', 'commit -qm first');
  writeFiles(cwd, { 'chart/values.yaml': 'port: c\n', 'prod.yaml': 'port: d\nprot: e\n' });
  const { changes, idleEdits } = JSON.parse((await call('diff --json', { cwd })).out);
  expect(changes.map(({ build, before, after }) => `${build} ${before} ${after}`)).toEqual(['prod b d', 'dev a c']);
  expect(idleEdits.filter(({ file, reachesOthers }) => file === 'chart/values.yaml' && !reachesOthers)).toEqual([]);
  expect(JSON.parse((await call('check . --since HEAD --json', { cwd })).out).findings).toMatchObject([
    { file: 'prod.yaml', line: 2, builds: ['prod'] },
  ]);
});

test('values that no build is made with are noted, inside a nested chart and outside it', async () => {
  const cwd = folder({
    ...chartFiles('charts/shop'),
    ...chartFiles('charts/jobs'),
    'charts/shop/values-prod.yaml': 'logLevel: warn\n',
    'charts/shop/ci/lint-values.yaml': 'logLevel: debug\n',
    'deploy/eu.yaml': 'logLevel: warn\n',
    'deploy/us.yaml': '# whyenv-ignore: helm-values-not-used\nlogLevel: warn\n',
    'mkdocs.yaml': 'site_name: shop\n',
    'named.yaml': 'builds: {prod: {path: charts/shop, values: [charts/shop/values-prod.yaml]}}\n',
  });
  const noted = async (words) =>
    JSON.parse((await call(`check --json ${words}`, { cwd })).out).findings.map(({ rule, file }) => `${rule} ${file}`);
  const [inside, outside] = ['charts/shop/values-prod.yaml', 'deploy/eu.yaml'].map(
    (file) => `helm-values-not-used ${file}`,
  );
  expect(await noted('.')).toEqual([inside, outside]);
  expect(await noted('charts/shop')).toEqual([inside]);
  expect(await noted('. --config named.yaml')).toEqual([outside]);
  expect(await noted('charts/shop -f deploy/eu.yaml')).toEqual([]);
});

test('a dependency that is yet to be fetched, and another program’s template, fail only a check that names them', async () => {
  const chart = (dependency) => `apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies:\n  - ${dependency}\n`;
  const cwd = folder({
    'apps/shop/Chart.yaml': chart('{name: db, version: 1.0.0, repository: https://charts.example}'),
    'roles/pool/templates/pool.yaml': 'apiVersion: v1\nkind: List\nitems:\n  {% for each in pool %}\n  - {{ each }}\n',
    'k8s/pod.yaml': pod('env: []'),
  });
  const check = async (path) => found(await call(`check --json ${path}`, { cwd }));
  const [dependency, template] = ['apps/shop/Chart.yaml:5', 'roles/pool/templates/pool.yaml:4'];
  expect(await check('.')).toEqual([
    `${dependency} info helm-missing-dependency`,
    `${template} info unrendered-template`,
  ]);
  expect(await check('apps/shop')).toContain(`${dependency} error helm-missing-dependency`);
  expect(await check('roles/pool/templates')).toContain(`${template} error unrendered-template`);

  writeFiles(cwd, { 'apps/shop/Chart.yaml': chart('{name: db, version: 1.0.0}') });
  expect(await check('.')).toContain(`${dependency} error helm-missing-dependency`);
});
