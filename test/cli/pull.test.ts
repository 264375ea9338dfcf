import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { helmRelease as fluxRelease, source, yaml } from '../gitops/repository.ts';
import { useShell } from './shell.ts';
import { chartFiles, dependsOn, fluxFiles, helmRelease, packaged, valuesIn } from './shop.ts';

const { folder, call, start } = useShell();

/** Nothing listens here. Only the stand-in for helm is given this address. */
const URL = 'http://127.0.0.1:1/charts';

const ARCHIVES = {
  'web-1.0.0.tgz': await packaged('web'),
  'web-1.2.0.tgz': await packaged('web', { version: '1.2.0' }),
  'queue-3.0.0.tgz': await packaged('queue', { version: '3.0.0' }),
};

/** Stands in for helm: notes its arguments, and copies the version that is asked for, or else the newest. */
const HELM = `#!/bin/sh
here=$(dirname "$0")
echo "$*" | sed 's/ --destination .*//' >> "$here/calls"
name=$(basename "$2")
while [ $# -gt 0 ]; do
  case $1 in --version) version=$2 ;; --destination) to=$2 ;; esac
  shift
done
file="$here/$name-$version.tgz"
[ -f "$file" ] || file=$(ls "$here/$name"-*.tgz 2>/dev/null | tail -1)
[ -n "$file" ] || { echo "Error: chart \\"$name\\" not found in http://me:hunter2@127.0.0.1:1" >&2; exit 1; }
cp "$file" "$to"
`;

function withHelm(files, helm = HELM) {
  const [bin, cache, cwd] = [folder({ helm, ...ARCHIVES }), folder({}), folder(files)];
  chmodSync(join(bin, 'helm'), 0o755);
  const env = { PATH: `${bin}${delimiter}${process.env.PATH}`, WHYENV_CACHE: cache };
  const calls = () =>
    existsSync(join(bin, 'calls')) ? readFileSync(join(bin, 'calls'), 'utf8').trim().split('\n').sort() : [];
  return { bin, cwd, env, calls, whyenv: (command) => call(command, { cwd, env }) };
}

const clusterOf = (url) => ({
  ...fluxFiles(url),
  'apps/next.yaml': helmRelease('next', 'web', '>=1.1.0'),
  'clusters/prod/argo.yaml': `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: jobs, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: jobs}
  source: {repoURL: "${url}", chart: queue, targetRevision: 3.0.0}
`,
});

const CLUSTER_VALUES = {
  'web-web': { CHART: '1.0.0 in shop', REGION: 'east' },
  'next-web': { CHART: '1.2.0 in shop' },
  'jobs-queue': { CHART: '3.0.0 in jobs' },
};

const inflating = (url) => ({
  'kustomization.yaml': `helmCharts:\n- {name: web, repo: "${url}", version: 1.0.0, releaseName: k, valuesInline: {logLevel: warn}}\n`,
});

test('helm runs only with --pull, which renders a whole cluster and asks again only for a range', async () => {
  const { bin, cwd, calls, whyenv } = withHelm(clusterOf(URL));
  expect(JSON.parse((await whyenv('resolve . --json')).out).containers).toEqual([]);
  expect(calls()).toEqual([]);
  expect(valuesIn((await whyenv('resolve . --json --pull')).out)).toMatchObject(CLUSTER_VALUES);
  expect(calls()).toEqual([
    `pull queue --repo ${URL} --version 3.0.0`,
    `pull web --repo ${URL} --version 1.0.0`,
    `pull web --repo ${URL} --version >=1.1.0`,
  ]);
  expect(readdirSync(cwd).sort()).toEqual(['apps', 'clusters']);

  for (const name of ['calls', ...Object.keys(ARCHIVES)]) rmSync(join(bin, name));
  const offline = await whyenv('explain LOG_LEVEL clusters/prod --pull -c next-web');
  expect(calls()).toEqual([`pull web --repo ${URL} --version >=1.1.0`]);
  expect(offline.err).toMatch(/not found in http:\/\/127.0.0.1:1\. The copy from an earlier pull is used/);
  expect(offline.out).toMatch(/Set logLevel in .*\(web-1.2.0.tgz\/values.yaml:1\)/s);
});

test('open hands the pulled charts to the app', async () => {
  const { cwd, env } = withHelm(fluxFiles(URL));
  const [address] = await once(start('open . --pull --no-open --port 0', { cwd, env }).stdout, 'data');
  const { files, view } = await (await fetch(String(address).trim().replace('#open=', 'open/'))).json();
  expect(Object.keys(files)).toEqual(expect.arrayContaining(['apps/web.yaml', '.charts/web-1.0.0/Chart.yaml']));
  expect(view.file).toMatch(/^apps\//);
});

test('dependencies come from their repository at the locked version, by an alias, or from a folder', async () => {
  const more = `${dependsOn('web', '1.x', URL)}  - {name: queue, version: 3.0.0, repository: "@mine"}\n  - {name: lib, version: 1.0.0, repository: "file://../lib"}\n`;
  const { calls, whyenv } = withHelm({
    ...chartFiles('app', { more }),
    'app/Chart.lock': dependsOn('web', '1.0.0', URL),
    ...chartFiles('lib'),
  });
  const values = valuesIn((await whyenv('resolve r app --json --pull --set web.logLevel=warn')).out);
  expect(Object.keys(values).sort()).toEqual(['r-app', 'r-lib', 'r-queue', 'r-web']);
  expect(values['r-web']).toMatchObject({ LOG_LEVEL: 'warn', CHART: '1.0.0 in default' });
  expect(calls()).toEqual(['pull mine/queue --version 3.0.0', `pull web --repo ${URL} --version 1.0.0`]);
});

test('a chart is named as for helm, or by a kustomization', async () => {
  const { calls, whyenv } = withHelm(inflating(URL));
  expect(valuesIn((await whyenv('resolve r mine/web --version 1.0.0 --json --pull')).out)['r-web'].CHART).toBe(
    '1.0.0 in default',
  );
  expect(valuesIn((await whyenv('resolve . --json --pull')).out)['k-web'].LOG_LEVEL).toBe('warn');
  expect(calls()).toEqual(['pull mine/web --version 1.0.0', `pull web --repo ${URL} --version 1.0.0`]);
  expect(await whyenv('resolve mine/gone --pull')).toMatchObject({
    code: 2,
    err: expect.stringContaining('"gone" not found'),
  });
});

test('diff shows what a new version of a remote chart changes', async () => {
  const side = (name, version) => ({
    [`${name}/kustomization.yaml`]: inflating(URL)['kustomization.yaml'].replace('1.0.0', version),
  });
  const { whyenv } = withHelm({ ...side('old', '1.0.0'), ...side('new', '1.2.0') });
  expect(JSON.parse((await whyenv('diff old new --pull --json')).out).changes).toMatchObject([
    { name: 'CHART', before: '1.0.0 in default', after: '1.2.0 in default' },
  ]);
});

test('text that could pass for a flag or a command is not handed to helm, and the other releases are still shown', async () => {
  const { calls, whyenv } = withHelm({
    ...fluxFiles(URL),
    'apps/a.yaml': helmRelease('a', '--untardir=x', '1.0.0'),
    'apps/b.yaml': helmRelease('b', 'b', '--untar'),
    'apps/c.yaml': helmRelease('c', 'c; echo $(id)', '1.0.0'),
    'apps/d.yaml': helmRelease('d', '../d', '1.0.0'),
    'apps/e.yaml': helmRelease('e', 'gone', '1.0.0'),
  });
  const { out, err } = await whyenv('resolve . --json --pull');
  expect(calls()).toEqual([`pull gone --repo ${URL} --version 1.0.0`, `pull web --repo ${URL} --version 1.0.0`]);
  expect(Object.keys(valuesIn(out))).toEqual(['web-web']);
  expect(err.match(/is not pulled/g)).toHaveLength(4);
  expect(err).not.toContain('hunter2');
});

/** The archives' names and the refusals are those of Helm 4.2.0 with a registry on loopback. */
const OCI_HELM = `#!/bin/sh
here=$(dirname "$0")
asked=$(echo "$*" | sed 's/ --destination .*//')
echo "$asked" >> "$here/calls"
for to; do :; done
case \${asked##*/} in
  *--version\\ latest*) echo 'Error: improper constraint: "latest"' >&2; exit 1 ;;
  open*--plain-http) cp "$here/web-1.0.0.tgz" "$to/open-1.0.0.tgz" ;;
  open*) echo 'Error: Get "https://127.0.0.1:1/v2/": http: server gave HTTP response to HTTPS client' >&2; exit 1 ;;
  web@*) cp "$here/web-1.0.0.tgz" "$to/$(echo \${2##*/} | tr : -).tgz" ;;
  mirrored*) cp "$here/queue-3.0.0.tgz" "$to/mirrored-3.0.0.tgz" ;;
  *) cp "$here/web-1.2.0.tgz" "$to" ;;
esac
`;

test('a chart in a registry is pulled by its digest, under another name, and without TLS only on request', async () => {
  const [registry, digest] = ['oci://127.0.0.1:1/charts', `sha256:${'ab'.repeat(32)}`];
  const release = (name, chart, ref) => [
    source('OCIRepository', name, { url: `${registry}/${chart}`, ref, insecure: true }, 'shop'),
    fluxRelease(name, { chartRef: { kind: 'OCIRepository', name } }),
  ];
  const releases = [
    ...release('pinned', 'web', { digest }),
    ...release('floating', 'web', undefined),
    ...release('mirror', 'mirrored', { tag: '3.0.0' }),
    ...release('bare', 'open', { tag: '1.0.0' }),
  ];
  const { bin, calls, whyenv } = withHelm({ 'clusters/prod/all.yaml': yaml(...releases) }, OCI_HELM);
  const { out, err } = await whyenv('resolve . --json --pull');
  expect(
    Object.entries(valuesIn(out))
      .map(([name, { CHART }]) => `${name} ${CHART}`)
      .sort(),
  ).toEqual(['floating-web 1.2.0 in shop', 'mirror-queue 3.0.0 in shop', 'pinned-web 1.0.0 in shop']);
  expect(JSON.parse(out).findings.map(({ summary }) => summary)).toEqual([
    'HelmRelease floating asks for web latest, and web-1.2.0.tgz, which stands in for it, is 1.2.0.',
  ]);
  expect(err).toContain('give --plain-http');
  const [open, mirrored] = [`pull ${registry}/open --version 1.0.0`, `pull ${registry}/mirrored --version 3.0.0`];
  expect(calls()).toEqual([mirrored, open, `pull ${registry}/web`, `pull ${registry}/web@${digest}`]);

  rmSync(join(bin, 'calls'));
  expect((await whyenv('explain CHART . --pull')).out).toMatch(/1 Helm release is not rendered.*lists its values\.\n/);
  expect(calls()).toEqual([open, `pull ${registry}/web`]);
  expect(Object.keys(valuesIn((await whyenv('resolve . --json --pull --plain-http')).out))).toContain('bare-web');
});

test('without helm, --pull says so', async () => {
  const { cwd, env } = withHelm(fluxFiles(URL));
  expect(await call('resolve . --pull', { cwd, env: { ...env, PATH: cwd } })).toMatchObject({
    code: 2,
    err: expect.stringContaining('--pull needs helm'),
  });
});

const hasHelm = spawnSync('helm', ['version'], { timeout: 30_000 }).status === 0;

test.runIf(hasHelm)('the real helm pulls from a chart repository on loopback', async () => {
  const entries = { web: ['1.2.0', '1.0.0'], queue: ['3.0.0'] };
  const entryOf = (name) => (version) => ({ apiVersion: 'v2', name, version, urls: [`${name}-${version}.tgz`] });
  const index = {
    apiVersion: 'v1',
    entries: Object.fromEntries(Object.entries(entries).map(([name, all]) => [name, all.map(entryOf(name))])),
  };
  const served = { ...ARCHIVES, 'index.yaml': JSON.stringify(index) };
  const server = createServer(({ url }, response) => response.end(served[url.slice(1)])).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const resolved = async (files, args) => {
    const home = folder({});
    const env = { HOME: home, KUBECONFIG: join(home, 'none') };
    return valuesIn(await text(start(`resolve --json --pull ${args}`, { cwd: folder(files), env }).stdout));
  };
  expect(await resolved(clusterOf(url), '.')).toMatchObject(CLUSTER_VALUES);
  expect(await resolved(inflating(url), '.')).toMatchObject({ 'k-web': { LOG_LEVEL: 'warn' } });
  expect(await resolved(chartFiles('app', { more: dependsOn('web', '1.x', url) }), 'r app')).toMatchObject({
    'r-web': { CHART: '1.2.0 in default' },
  });
  expect(await resolved({}, `r web --repo ${url} --version 1.0.0`)).toMatchObject({
    'r-web': { CHART: '1.0.0 in default' },
  });
  expect(Object.keys(await resolved({}, `r ${url}/queue-3.0.0.tgz`))).toEqual(['r-queue']);
});
