import { expect, test } from 'vitest';
import { checkEnv, resolve } from '../../src/index.ts';
import { configMap, env, file, from, keyRef, pod, secret, service } from './manifests.ts';

const links = (name, ip, port) => {
  const [url, stem] = [`tcp://${ip}:${port}`, `${name}_PORT_${port}_TCP`];
  return `${name}_SERVICE_HOST=${ip}\n${name}_SERVICE_PORT=${port}\n${stem}=${url}\n${stem}_PROTO=tcp\n${stem}_PORT=${port}\n${stem}_ADDR=${ip}\n${name}_PORT=${url}\n`;
};
const ANY_POD = `PATH=/bin\nHOSTNAME=p\nHOME=/root\nKUBERNETES_SERVICE_PORT_HTTPS=443\n${links('KUBERNETES', '10.96.0.1', 443)}`;

function check(files, output, settings = {}, base = ANY_POD) {
  const scenario = { files, settings };
  const report = resolve(scenario);
  const result = checkEnv(scenario, report, report.containers[0], base + output);
  return { ...result, notable: result.variables.filter(({ routine }) => !routine) };
}

const kinds = ({ causes }) => causes.map(({ kind }) => kind);

test('a pod that agrees matches throughout, and fills the unknown parts', () => {
  const own = env({ IP: { fieldRef: { fieldPath: 'status.podIP' } }, URL: 'http://$(IP):80', TEXT: 'one\nTWO=2\n' });
  const { counts, filled } = check(
    file(pod('p', { env: own }), service('db')),
    `URL=http://10.1.2.3:80\nTEXT=one\nTWO=2\n\nIP=10.1.2.3\n${links('DB', '10.96.0.7', 80)}`,
  );
  expect(counts).toEqual({ differs: 0, missing: 0, unexplained: 0, matches: 21 });
  expect(Object.fromEntries(filled)).toMatchObject({ 'pod IP': '10.1.2.3', 'clusterIP of Service db': '10.96.0.7' });
});

test('variables differ, are missing or are unexplained, each with likely causes', () => {
  const files = file(configMap('c', { LEVEL: 'info', NEW: '1' }), pod('p', { envFrom: [from('c')] }));
  const { notable } = check(files, 'LEVEL=warn\nNODE_VERSION=20\nAWS_ROLE_ARN=arn\n');
  expect(notable.map((each) => [each.name, each.verdict, kinds(each)])).toEqual([
    ['LEVEL', 'differs', ['stale-pod', 'webhook']],
    ['NEW', 'missing', ['stale-pod']],
    ['AWS_ROLE_ARN', 'unexplained', ['webhook', 'image']],
    ['NODE_VERSION', 'unexplained', ['image', 'stale-pod']],
  ]);
  expect(notable[0].causes[0]).toMatchObject({ text: expect.stringContaining('ConfigMap c'), line: 1 });
});

test('it knows what vcluster would give, and what a cluster without it would', () => {
  const files = file(pod('p', { envFrom: [from('c')] }), configMap('c', { REDIS_PORT: '6379' }), service('redis'));
  const output = links('REDIS', '10.96.0.7', 80);
  expect(check(files, output).notable).toMatchObject([
    {
      name: 'REDIS_PORT',
      causes: [
        { text: 'This is what vcluster would give.', settings: { vcluster: expect.any(String) } },
        { kind: 'other-source' },
      ],
    },
  ]);
  const [plain] = check(files, output.replace(/REDIS_PORT=.*/, 'REDIS_PORT=6379'), { vcluster: '0.15.0' }).notable;
  expect(plain.causes[0]).toMatchObject({
    text: 'This is what a cluster without vcluster would give.',
    settings: { vcluster: null },
  });
});

test('it knows what another release would give', () => {
  const { notable } = check(file(pod('p', { envFrom: [from('c')] }), configMap('c', { '1ST': 'x' })), '');
  expect(notable[0].causes[0].text).toMatch(/^This is what Kubernetes 1\.2\d would give/);
});

test('it knows what another overlay would give', () => {
  const overlay = (level) => `resources: [../base]\nconfigMapGenerator:\n- {name: c, literals: [LEVEL=${level}]}\n`;
  const files = {
    'base/kustomization.yaml': 'resources: [pod.json]\n',
    'base/pod.json': pod('p', { envFrom: [from('c')] }),
    'prod/kustomization.yaml': overlay('warn'),
    'staging/kustomization.yaml': overlay('debug'),
  };
  expect(check(files, 'LEVEL=debug\n', { kustomizeRoot: 'prod' }).notable[0].causes).toMatchObject([
    { settings: { kustomizeRoot: 'staging' } },
  ]);
});

test('it knows what a modelled webhook would give', () => {
  const annotations = { 'eks.amazonaws.com/role-arn': 'arn:aws:iam::1:role/api' };
  const account = JSON.stringify({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'api', annotations } });
  const { notable } = check(
    file(pod('p', {}, { serviceAccountName: 'api' }), account),
    'AWS_ROLE_ARN=arn:aws:iam::1:role/api\n',
  );
  expect(notable[0].causes).toMatchObject([
    { kind: 'setting', settings: { webhooks: [expect.stringMatching(/irsa/)] } },
  ]);
});

test('a shell’s variables and the links of other Services are routine', () => {
  const { notable, variables } = check(file(pod('p', {})), `TERM=xterm\nSHLVL=1\n${links('MY_DB', '10.96.0.9', 5432)}`);
  expect(notable).toEqual([]);
  expect(variables.find(({ name }) => name === 'MY_DB_PORT').causes[0].text).toContain('Service my-db');
});

test('an object that was not provided explains an override and an extra', () => {
  const files = file(
    pod('p', { envFrom: [from('c'), { secretRef: { name: 'absent' } }] }),
    configMap('c', { MODE: 'a' }),
  );
  expect(check(files, 'MODE=b\nEXTRA=c\n').notable.map((each) => [kinds(each)[0], each.secret])).toEqual([
    ['not-provided', true],
    ['not-provided', true],
  ]);
});

test('what may be secret is marked, and no cause quotes a value', () => {
  const own = env({ A: { secretKeyRef: { name: 's', key: 'k' } }, B: 'plain', C: 'x', D: keyRef('absent', 'url') });
  const { variables, filled } = check(
    file(pod('p', { env: own }), secret('s', { k: 'hunter1' })),
    'A=hunter2\nB=other\nC=db://u:hunter3@h\nD=db://u:hunter4@h\nE=hunter5\n',
  );
  expect(variables.filter((each) => each.secret).map(({ name }) => name)).toEqual(['A', 'C', 'E', 'D']);
  expect(JSON.stringify([variables.map(({ causes }) => causes), [...filled]])).not.toContain('hunter');
});

test('output that was filtered is not blamed for what it lacks', () => {
  const result = check(file(pod('p', { env: env({ A: '1', B: '2' }) })), 'A=0\n', {}, '');
  expect(result).toMatchObject({ isPartial: true, notable: [{ name: 'A', verdict: 'differs' }] });
});

test('output of another container is noticed', () => {
  const files = file(pod('p', [{ env: env({ A: '1' }) }, { name: 'side', env: env({ B: '2', C: '3' }) }]));
  expect(check(files, 'B=2\nC=3\n').likelier.id).toBe('default/Pod/p/side');
  expect(check(files, 'A=2\n').likelier).toBeUndefined();
});

test('text that is no output of env, or far too much of it, is refused', () => {
  expect(check(file(pod('p', {})), 'Error from server (NotFound)', {}, '').problem).toContain('NAME=value');
  expect(check(file(pod('p', {})), 'A'.repeat(2 ** 25)).problem).toContain('limit of 16 MiB');
});

test('routine variables are counted apart, and a manifest is refused', () => {
  const { counts, notableCounts } = check(file(pod('p', {})), 'PWD=/\nSHLVL=1\nEXTRA=1\n');
  expect([counts.unexplained, notableCounts.unexplained]).toEqual([3, 1]);
  const manifest = 'apiVersion: v1\nkind: ConfigMap\ndata:\n  a.env: |\n    A=1\n';
  expect(check(file(pod('p', {})), manifest, {}, '').problem).toContain('manifest');
});
