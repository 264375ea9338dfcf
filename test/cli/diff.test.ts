import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { writeFiles } from '../support/files.ts';
import { pod } from '../support/manifests.ts';
import { useShell } from './shell.ts';
import { chartFiles } from './shop.ts';

const shell = useShell();

const TREE = {
  '.gitignore': 'secret.env\n',
  'base/kustomization.yaml':
    'resources: [pod.yaml]\nconfigMapGenerator: [{name: c, envs: [app.env]}]\nsecretGenerator: [{name: s, envs: [secret.env]}]\n',
  'base/pod.yaml': pod('envFrom: [{secretRef: {name: s}}, {configMapRef: {name: c}}]'),
  'base/levels/ä b.env': 'LEVEL=first\n',
  'base/secret.env': 'KEY=hidden\n',
  'prod/kustomization.yaml': 'namespace: prod\nresources: [../base]\n',
  'staging/kustomization.yaml': 'namespace: staging\nresources: [../base]\n',
};

/** Two commits on main, and one on a branch from the first. The env file is a link, and its secret is ignored. */
function repository() {
  const cwd = shell.folder(TREE);
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.org', ...args], {
      cwd,
      encoding: 'utf8',
      timeout: 30_000,
      env: { PATH: process.env.PATH },
    }).trim();
  const set = (level) => writeFileSync(join(cwd, 'base/levels/ä b.env'), `LEVEL=${level}\n`);
  symlinkSync('levels/ä b.env', join(cwd, 'base/app.env'));
  git('init', '-qb', 'main');
  git('add', '-A');
  git('commit', '-qm', 'first');
  git('checkout', '-qb', 'topic');
  set('topic');
  git('commit', '-qam', 'topic');
  git('checkout', '-q', 'main');
  set('second');
  git('commit', '-qam', 'second');
  return { cwd, git, set };
}

test('takes revisions as git diff does, from any folder, and writes nothing', async () => {
  const { cwd, git, set } = repository();
  set('staged');
  git('add', '-A');
  set('edited');
  const index = readFileSync(join(cwd, '.git/index'));
  const told = async (words) => {
    const { changes } = JSON.parse((await shell.call(`diff --json ${words}`, { cwd: join(cwd, 'prod') })).out);
    return changes.map(({ build, before, after, causes }) => `${build} ${before}>${after} ${causes[0].file}`).join();
  };
  const inBoth = (change) => `prod ${change} base/app.env,staging ${change} base/app.env`;
  expect(await told('')).toBe(inBoth('staged>edited'));
  expect(await told('--staged')).toBe(inBoth('second>staged'));
  expect(await told('HEAD~1 -- .')).toBe('prod first>edited base/app.env');
  expect(await told('main topic')).toBe(inBoth('second>topic'));
  expect(await told('main...topic')).toBe(inBoth('first>topic'));
  expect(readFileSync(join(cwd, '.git/index')).equals(index)).toBe(true);

  const { code, out } = await shell.call('diff --exit-code', { cwd });
  expect([code, out]).toEqual([
    1,
    expect.stringMatching(/^base\/app.env:1\n {2}~ LEVEL {2}staged → edited\n {6}in 2 containers/),
  ]);
  expect((await shell.call('diff --exit-code HEAD HEAD', { cwd })).code).toBe(0);
  expect(await shell.call('diff mian', { cwd })).toMatchObject({
    code: 2,
    err: expect.stringContaining('no revision mian'),
  });
});

test('an edit of values that no chart is rendered with does not pass for no change, whatever the file is called', async () => {
  const { cwd, git } = repository();
  const withLevel = (level) => ({
    'values-prod.yaml': `level: ${level}\n`,
    'deploy/prod.yaml': `# Production\ntracing: true\nlogLevel: ${level}\n`,
    'charts/shop/envs/eu.yaml': `logLevel: ${level}\n`,
    'deploy/comment.yaml': `# ${level}\nlogLevel: info\n`,
    'mkdocs.yaml': `site_name: ${level}\n`,
  });
  writeFiles(cwd, { ...chartFiles('charts/shop'), ...withLevel('warn'), 'deploy/gone.yaml': 'tracing: true\n' });
  git('add', '-A');
  writeFiles(cwd, withLevel('error'));
  rmSync(join(cwd, 'deploy/gone.yaml'));
  const told = async (words, options = { cwd }) => {
    const { caveats, changes } = JSON.parse((await shell.call(`diff --json ${words}`, options)).out);
    return [
      ...caveats.map(({ side, file, line }) => `${side} ${file}:${line}`).sort(),
      ...changes.map(({ name }) => name),
    ];
  };
  const others = ['after values-prod.yaml:1', 'before deploy/gone.yaml:1'];
  expect(await told('')).toEqual(['after charts/shop/envs/eu.yaml:1', 'after deploy/prod.yaml:3', ...others]);
  writeFiles(cwd, { '.whyenv.yaml': 'builds: {prod: {path: charts/shop, values: [deploy/prod.yaml]}}\n' });
  expect(await told('')).toEqual(['after charts/shop/envs/eu.yaml:1', ...others, 'LOG_LEVEL']);

  const side = (name) => ({ ...chartFiles(name, { name: 'shop' }), [`${name}/prod.yaml`]: `logLevel: ${name}\n` });
  const folders = shell.folder({ ...side('old'), ...side('new') });
  expect(await told('--no-index old new', { cwd: folders })).toEqual(['after prod.yaml:1']);
});

test('before the first commit, all that is staged is new', async () => {
  const { cwd, git } = repository();
  git('checkout', '-q', '--orphan', 'fresh');
  const { containers } = JSON.parse((await shell.call('diff --staged --json', { cwd })).out);
  expect(containers.map(({ build, change }) => `${build} ${change}`)).toEqual(['prod added', 'staging added']);
  expect(await shell.call('check . --since HEAD', { cwd })).toMatchObject({ code: 0, err: '' });
});

test('a deleted file that a kustomization still names is a new error, and a run of lines is one place', async () => {
  const { cwd } = repository();
  rmSync(join(cwd, 'base/app.env'));
  rmSync(join(cwd, 'staging'), { recursive: true });
  const { out } = await shell.call('diff', { cwd });
  expect(out).toMatch(/base\/kustomization.yaml:2: error: .*app\.env.*kustomize build fails/);
  expect(out).toContain('staging/kustomization.yaml:1-2 (removed)');
});

test('compares two folders, outside any repository', async () => {
  const files = Object.entries({ old: 'a', new: 'b' }).map(([name, value]) => [
    `${name}/pod.yaml`,
    pod(`env: [{name: A, value: ${value}}]`),
  ]);
  const cwd = shell.folder(Object.fromEntries(files));
  const { code, out } = await shell.call('diff old new', { cwd, env: { GIT_CEILING_DIRECTORIES: join(cwd, '..') } });
  expect([code, out]).toEqual([0, expect.stringMatching(/^new\/pod.yaml:8\n {2}~ A {2}a → b\n/)]);
});

test('the action writes the summary and keeps one comment of its own', async () => {
  const { cwd, git } = repository();
  const marker = '<!-- whyenv diff: default -->';
  const comments = Array.from({ length: 100 }, (_, id) => ({
    id,
    body: id === 0 ? marker : 'hello',
    user: { type: 'User', id: 1 },
  }));
  const writes: string[] = [];
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', 'http://localhost');
    const answer = (status, body) => response.writeHead(status).end(JSON.stringify(body));
    if (pathname === '/user') return answer(403, {});
    const page = Number(searchParams.get('page'));
    if (request.method === 'GET') return answer(200, comments.slice((page - 1) * 100, page * 100));
    if (request.headers.authorization !== 'Bearer may-write') return answer(403, {});
    writes.push(`${request.method} ${pathname}`);
    comments[100] = { id: 100, user: { type: 'Bot', id: 2 }, ...((await json(request)) as { body: string }) };
    return answer(200, {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const out = shell.folder({
    event: JSON.stringify({ pull_request: { number: 7, base: { sha: git('rev-parse', 'main') } } }),
  });
  const run = (env) =>
    shell.runAction({
      cwd,
      env: {
        GITHUB_API_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
        GITHUB_REPOSITORY: 'acme/shop',
        GITHUB_EVENT_PATH: join(out, 'event'),
        GITHUB_STEP_SUMMARY: join(out, 'summary'),
        GITHUB_OUTPUT: join(out, 'output'),
        INPUT_COMMENT: 'true',
        INPUT_TOKEN: 'may-write',
        INPUT_HEAD: 'topic',
        ...env,
      },
    });

  expect(await run({ INPUT_TOKEN: 'of-a-fork', INPUT_FAIL_ON_CHANGE: 'true' })).toMatchObject({
    code: 1,
    out: expect.stringMatching(/^::warning::.*403/),
  });
  expect(readFileSync(join(out, 'summary'), 'utf8')).toContain('| `LEVEL` | `first` | `topic` |');
  expect(await run({})).toEqual({ code: 0, out: '' });
  expect(comments[100].body).toContain('`topic`');
  await run({ INPUT_HEAD: 'main' });
  expect(comments[100].body).toContain('No environment changes');
  expect(writes).toEqual(['POST /repos/acme/shop/issues/7/comments', 'PATCH /repos/acme/shop/issues/comments/100']);
  expect(readFileSync(join(out, 'output'), 'utf8')).toBe('changed=true\nchanged=true\nchanged=false\n');
});

test('action.yml hands each of its inputs to the script, and the page lists them', () => {
  const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
  const { inputs, runs } = parse(read('action.yml'));
  for (const name of Object.keys(inputs)) {
    const variable = name.toUpperCase().replaceAll('-', '_');
    expect(runs.steps.at(-1).env[`INPUT_${variable}`]).toContain(`inputs.${name}`);
    expect(read('src/cli/action/main.ts')).toContain(`('${variable}')`);
    expect(read('docs/diff.md')).toContain(`\`${name}\``);
  }
});
