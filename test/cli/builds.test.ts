import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { APP, inTurn, useShell } from './shell.ts';
import { chartFiles, fluxFiles, valuesIn } from './shop.ts';

const { folder, call } = useShell();

const podWith = (name, env) =>
  `apiVersion: v1\nkind: Pod\nmetadata: {name: ${name}}\nspec: {containers: [{name: app, image: a, env: [${env}]}]}\n`;

const podOf = (name) =>
  `apiVersion: v1\nkind: Pod\nmetadata: {name: ${name}}\nspec:\n  containers:\n  - {name: app, image: a, envFrom: [{configMapRef: {name: c}}], env: [{name: LANG, value: C}]}\n`;
const rootOf = (name, literals) => ({
  [`${name}/kustomization.yaml`]: `resources: [pod.yaml]\nconfigMapGenerator: [{name: c, literals: [${literals}]}]\n`,
  [`${name}/pod.yaml`]: podOf(`${name}-pod`),
});
const ROOTS = { ...rootOf('a', 'A=1'), ...rootOf('b', 'TZ=UTC, LANG=en'), ...rootOf('c', 'TZ=CET') };
const BROKEN = { 'd/kustomization.yaml': 'configMapGenerator: [{name: c, literals: [NO_EQUALS]}]\n' };

describe('several builds', () => {
  const onRoots = (command, more = {}) => call(command, { cwd: folder({ ...ROOTS, ...more }) });

  test('before a name is denied, the other builds are searched', async () => {
    expect((await onRoots('reach TZ .')).out).toBe(
      'TZ is no key of a ConfigMap or Secret in this build.\nIt is in 2 other builds: b and c. --all-builds shows what it reaches.\n',
    );
    expect((await onRoots('explain TZ .')).out).toMatch(/\nTZ is set in 2 other builds: b and c\./);
    expect((await onRoots('explain NONE .', BROKEN)).out).toMatch(
      /It is not set in 2 other builds\.\nNot known for d: the build fails/,
    );
    expect(await onRoots('resolve . -c b-pod')).toMatchObject({
      out: expect.stringContaining('UTC'),
      err: expect.stringContaining('Built b.'),
    });
  });

  test('that search takes the builds that mention the name first, and says what it left', async () => {
    const padding = { 'b/pod.yaml': `${podOf('b-pod')}#${'-'.repeat(2 ** 22)}\n` };
    expect((await onRoots('explain ZONE .', { ...rootOf('d', 'ZONE=x'), ...padding })).out).toMatch(
      /ZONE is set in 1 other build: d\..*\nNot searched: 1 other build\./,
    );
  });

  test('--all-builds shows the builds that have the name, and counts the rest', async () => {
    expect((await onRoots('explain TZ . --all-builds')).out).toMatch(
      /^== b ==\n.*TZ=UTC.*\n== c ==\n.*TZ=CET.*\nIt is not set in 1 other build\.\n$/s,
    );
    expect((await onRoots('reach TZ . --all-builds', BROKEN)).out).toMatch(
      /^== b ==.*== c ==.*It is not in 1 other build\.\nNot known for d/s,
    );
    expect((await onRoots('resolve . --all-builds -c c-pod')).out.match(/^== .*/gm)).toEqual(['== c ==']);
  });

  test('named roots and charts each give a report', async () => {
    const { reports } = JSON.parse((await onRoots('resolve c a web --json', chartFiles('web'))).out);
    expect(reports.map(({ build, containers }) => [build.id, containers[0].workload])).toEqual([
      ['c', 'c-pod'],
      ['a', 'a-pod'],
      ['web', 'release-name-web'],
    ]);
  });

  test('each report is masked by what is secret in its own build', async () => {
    const files = {
      ...chartFiles('one'),
      ...chartFiles('two'),
      'two/values.yaml': 'db: {}\nextra: {DB_PASSWORD: hunter2hunter2}\nlogLevel: a',
    };
    const { out } = await call('resolve one two --json --set extra.API_TOKEN=swordfish99x', { cwd: folder(files) });
    expect(JSON.parse(out).reports[1].manifests).toHaveLength(1);
    expect(out).not.toMatch(/hunter2|swordfish/);
  });

  test.each(['c', 'configmap/c'])('reach %s takes the whole ConfigMap', async (subject) => {
    expect((await onRoots(`reach ${subject} b`)).out).toMatch(
      /^default \/ ConfigMap c-\w+\n {2}It has 2 keys.*\n {2}TZ .*\n {4}✔ wins in default \/ Pod b-pod.*\n {2}LANG .*\n {4}✗ shadowed in /,
    );
  });
});

describe('a Flux repository', () => {
  const FLUX = fluxFiles('https://charts.example');

  test('is read from its top, wherever the command runs, and a release without its chart shows its values', async () => {
    const { code, out } = await call('resolve .', { cwd: join(folder(FLUX), 'clusters/prod') });
    expect(code).toBe(0);
    expect(out).toMatch(/^shop \/ Helm release web {2}not rendered \(..\/..\/apps\/web.yaml:6\)\n/);
    expect(out).toMatch(/extra.REGION +east .*\n +shadowed +west .*\(..\/..\/apps\/source.yaml:12\)/);
    expect(out).toContain('helm pull web --repo https://charts.example --version 1.0.0');
    expect(out).toContain('extra.DB_PASSWORD');
    expect(out).not.toContain('hunter2');
  });

  test('has those values searched by explain and reach', async () => {
    const cwd = folder(FLUX);
    expect((await call('explain REGION .', { cwd })).out).toMatch(
      /not rendered.*extra.REGION=east.*shadowed.*west.*Deployed from clusters\/prod\n +by Kustomization flux-system\/apps.*\n +by HelmRelease shop\/web.*helm pull web/s,
    );
    expect((await call('explain LOG_LEVEL .', { cwd })).out).toContain('1 Helm release is not rendered');
    expect((await call('reach apps/source.yaml:12 .', { cwd })).out).toMatch(
      /extra.REGION \(apps\/source.yaml:12\) is shadowed/,
    );
  });

  test('takes a chart that is named beside it for the remote one', async () => {
    const [cwd, elsewhere] = [folder(FLUX), folder(chartFiles('web'))];
    expect((await call(`explain REGION clusters/prod ${join(elsewhere, 'web')}`, { cwd })).out).toMatch(
      /^shop \/ Deployment web-web \/ web .*web\/templates\/deployment.yaml:10\)\n {2}REGION=east\n {2}Edit .*clusters\/prod\/apps.yaml:9.*Deployed from/s,
    );
  });

  test('says so where a part is named without the cluster that deploys it', async () => {
    const { out, err } = await call('resolve apps --json', {
      cwd: folder({ ...FLUX, ...chartFiles('charts/web'), '.git/HEAD': '' }),
    });
    expect(valuesIn(out)['web-web'].REGION).toBe('${ZONE}');
    expect(err).toContain('apps is built without the patches and variables that it gets from clusters/prod.');
  });
});

test('--compact states the Service links once, and holds all that --json does', async () => {
  const cwd = folder({ 'app.yaml': `${APP}    - {name: side, image: b}\n` });
  const [full, { serviceLinks, containers, ...rest }] = await inTurn(['--json', '--compact'], async (flag) =>
    JSON.parse((await call(`resolve app.yaml ${flag}`, { cwd })).out),
  );
  expect(serviceLinks).toHaveLength(1);
  const expanded = containers.map(({ serviceLinks: position, ...container }) => {
    expect(container.env).toBeUndefined();
    const links = serviceLinks[position].filter(({ name }) => !container.ownEnv.some((own) => own.name === name));
    return { ...container, env: [...container.ownEnv, ...links] };
  });
  expect({ ...rest, containers: expanded }).toEqual(full);
});

test('--all-builds takes the config’s builds in place of a chart with its defaults', async () => {
  const cwd = folder({
    ...chartFiles('shop'),
    ...chartFiles('jobs'),
    'eu.yaml': 'logLevel: warn\n',
    'us.yaml': 'logLevel: error\n',
    '.whyenv.yaml': 'builds: {eu: {path: shop, values: [eu.yaml]}, us: {path: shop, values: [us.yaml]}}\n',
  });
  const told = async (flags) =>
    (await call(`explain LOG_LEVEL . --all-builds ${flags}`, { cwd })).out.match(/^== \w+|LOG_LEVEL=\w+/gm).join(' ');
  expect(await told('')).toBe('== eu LOG_LEVEL=warn == us LOG_LEVEL=error == jobs LOG_LEVEL=info');
  expect(await told('-c jobs')).toBe('== jobs LOG_LEVEL=info');
  expect((await call('resolve . --all-builds -c gone', { cwd })).code).toBe(2);
});

test('a name that another container of the build has is not blamed on another build’s text', async () => {
  const cwd = folder({
    'a/kustomization.yaml': 'resources: [pods.yaml]\n',
    'a/pods.yaml': `${podWith('has', '{name: PORT, value: "80"}')}---\n${podWith('lacks', '')}`,
    'b/kustomization.yaml': 'resources: [pod.yaml]\n',
    'b/pod.yaml': podWith('other', '{name: PORT, value: "81"}'),
  });
  expect((await call('explain PORT . -c lacks', { cwd })).out).toContain('a/pods.yaml:4 sets it for another');
});

test('a pipeline’s manifests do not stand for what the cluster holds', async () => {
  const service = (port) => `apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {ports: [{port: ${port}}]}\n`;
  const cwd = folder({
    'a/kustomization.yaml': 'resources: [all.yaml]\n',
    'a/all.yaml': `${podWith('api', '')}---\n${service(80)}`,
    '.github/release/service.yaml': service(81),
  });
  expect((await call('check .', { cwd })).out.match(/\[[\w-]+\]$/gm)).toEqual(['[service-link-port]']);
});
