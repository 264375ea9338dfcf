import { describe, expect, test } from 'vitest';
import { findingsAboutVariable } from '../../src/engine/query/findings-about.ts';
import { checkEnv, exportTable, reach, resolve, whyNot } from '../../src/index.ts';
import { configMap, pod, run, secret } from '../support/manifests.ts';

const custom = (apiVersion, kind, spec) =>
  `${JSON.stringify({ apiVersion, kind, metadata: { name: 'x' }, spec }, null, 1).replace('{', '# object\n{')}\n`;
const overriders = ({ ownEnv }) =>
  Object.fromEntries(
    ownEnv.filter(({ winner }) => winner.layer !== 'runtime').map((row) => [row.name, row.mayBeOverriddenBy]),
  );

test('files that lack nothing have no caveat', () => {
  const { report, container } = run([pod('envFrom: [{configMapRef: {name: c}}]'), configMap('c', 'A: b')]);
  expect([report.caveats, container.caveats]).toEqual([[], undefined]);
  expect(whyNot(report, container, 'B').summary).toBe('Nothing in the files sets B in this container.');
});

test('an object that is not provided is one caveat, and bears on the names that it can give', () => {
  const reader = (name, body) => pod(body).replace('name: web', `name: ${name}`);
  const { report } = run([
    reader('a', 'env: [{name: URL, valueFrom: {secretKeyRef: {name: db, key: url}}}]'),
    reader('b', 'envFrom: [{secretRef: {name: db}}]'),
  ]);
  expect(report.caveats).toMatchObject([
    { message: expect.stringMatching(/^Secret db .*not provided/), file: 'app.yaml', line: 8 },
  ]);
  expect(report.caveats[0].containers).toEqual(['default/Pod/a/app', 'default/Pod/b/app']);
  const [a, b] = report.containers.map((container) => whyNot(report, container, 'OTHER'));
  expect([a.caveats.length, b.caveats.length]).toEqual([0, 1]);
  expect(b.summary).not.toMatch(/nothing/i);
});

test('an unreadable document is a caveat of every answer', () => {
  const files = {
    'app.yaml': [pod('envFrom: [{configMapRef: {name: c}}]'), configMap('c', 'A: b')].join('---\n'),
    'more.yaml': 'kind: [\n',
  };
  const { report, container } = run(files);
  expect(report.caveats).toMatchObject([{ file: 'more.yaml' }]);
  expect(whyNot(report, container, 'B').summary).toContain('as far as the files tell');
  expect(reach(report, 'A')[0].caveats).toHaveLength(1);
  expect(checkEnv({ files }, report, container, 'A=c\n').variables[0].causes[0].file).toBe('more.yaml');
  for (const format of ['markdown', 'dotenv', 'shell', 'json'] as const)
    expect(exportTable({ files }, container, format)).toContain('A document cannot be read');
});

describe('a custom resource without a pod template', () => {
  test.each([
    ['rabbitmq.com/v1beta1', 'RabbitmqCluster', {}],
    ['elasticsearch.k8s.elastic.co/v1', 'Elasticsearch', { version: '8', nodeSets: [{ count: 3 }] }],
    ['sparkoperator.k8s.io/v1beta2', 'SparkApplication', { driver: { envVars: { A: 'b' } } }],
    ['k8s.keycloak.org/v2alpha1', 'Keycloak', { instances: 1 }],
    ['redis.redis.opstreelabs.in/v1beta2', 'Redis', { kubernetesConfig: { image: 'redis' } }],
    ['helm.cattle.io/v1', 'HelmChart', { chart: 'web' }],
    ['example.org/v1', 'Widget', { a: { resources: { limits: { memory: '1Gi' } } } }],
  ])('%s %s is named', (apiVersion, kind, spec) => {
    const { report } = run([custom(apiVersion, kind, spec), configMap('c', 'A: b')]);
    expect(report.caveats).toMatchObject([{ message: expect.stringContaining(`${kind} x`), containers: [] }]);
    expect(reach(report, 'A')[0].summary).toContain('there may be more');
  });

  test.each([
    ['kafka.strimzi.io/v1beta2', 'KafkaTopic', { replicas: 3, partitions: 1 }],
    ['kyverno.io/v1', 'ClusterPolicy', { rules: [{ validate: { pattern: { spec: { containers: [] } } } }] }],
    ['monitoring.coreos.com/v1', 'ServiceMonitor', { selector: { matchLabels: { env: 'prod' } } }],
    ['image.toolkit.fluxcd.io/v1', 'ImageRepository', { image: 'api' }],
    ['keda.sh/v1alpha1', 'ScaledObject', { minReplicaCount: 1, scaleTargetRef: { name: 'api' } }],
    ['example.org/v1', 'Backup', { env: 'prod', resources: { requests: { storage: '1Gi' } } }],
  ])('%s %s is not', (apiVersion, kind, spec) => {
    expect(run([custom(apiVersion, kind, spec)]).report.caveats).toEqual([]);
  });

  test('does not bear on another workload’s container', () => {
    expect(run([pod(''), custom('a.b/v1', 'DbCluster', {})]).container.caveats).toBeUndefined();
  });
});

describe('a partial build marks the rows that its missing file could change', () => {
  const base = {
    'base/kustomization.yaml': 'resources: [pod.yaml]\nconfigMapGenerator: [{name: c, literals: [A=1, B=1]}]\n',
    'base/pod.yaml': pod('envFrom: [{configMapRef: {name: c}}]\nenv: [{name: C, value: "1"}, {name: D, value: $(A)}]'),
  };
  const built = (more) =>
    overriders(run({ ...base, 'top/kustomization.yaml': `resources: [../base]\n${more}\n` }).container);

  test('an env file, which cannot repeat its own generator’s keys or beat env', () => {
    const gap = ['top/x.env'];
    expect(built('configMapGenerator: [{name: c, behavior: merge, envs: [x.env], literals: [B=2]}]')).toEqual({
      A: gap,
      B: undefined,
      C: undefined,
      D: gap,
    });
  });

  test.each(['patches: [{path: x.yaml}]', 'patchesStrategicMerge: [x.yaml]', 'replacements: [{path: x.yaml}]'])(
    '%s',
    (more) => {
      expect(Object.values(built(more))).toEqual(Array(4).fill(expect.arrayContaining(['top/x.yaml'])));
    },
  );

  test('a component', () => {
    expect(built('components: [../extra]').C).toEqual(['extra']);
  });

  test('a patch for other objects, and a resource, change none', () => {
    expect(built('patches: [{path: x.yaml, target: {kind: Service}}]').C).toBeUndefined();
    const files = { ...base, 'top/kustomization.yaml': 'resources: [../base, x.yaml]\n' };
    expect(Object.values(overriders(run(files).container))).toEqual(Array(4).fill(undefined));
  });
});

describe('a withheld value', () => {
  const documents = [
    pod(
      'args: [--token=REDACTED-4]\nenvFrom: [{secretRef: {name: s}}]\nenv: [{name: URL, value: "db://me:$(PW)@db"}, {name: RAW, value: UkVEQUNURUQtNQ==}]',
    ),
    secret(
      's',
      `PW: ${btoa('REDACTED-8')}\nLOGIN: ${btoa('{"redacted":"REDACTED-2"}')}\nKEY: ${btoa('REDACTED-3\n\n\n')}`,
    ),
  ];
  const { files, report, container, value, row } = run(documents);

  test('is an unknown with the same winner', () => {
    expect(value('URL')).toEqual(['db://me:', { unknown: 'withheld value 8' }, '@db']);
    expect([value('LOGIN'), value('KEY')]).toEqual([
      [{ unknown: 'withheld value 2' }],
      [{ unknown: 'withheld value 3' }],
    ]);
    expect(container.args).toEqual([['--token=', { unknown: 'withheld value 4' }]]);
    expect(row('PW').winner).toMatchObject({ layer: 'envFrom', source: 'Secret s' });
    expect(report.caveats).toMatchObject([{ variables: ['PW', 'LOGIN', 'KEY', 'URL', 'RAW'] }]);
  });

  test.each(['markdown', 'dotenv', 'shell', 'json'] as const)('is no value of the %s export', (format) => {
    const text = exportTable({ files }, container, format, { includeSecrets: true });
    expect(text).not.toMatch(/REDACTED|UkVEQUNURUQt|^(?:export )?(?:PW|URL|KEY)=/m);
  });

  test('matches whatever a pod has, while the text around it still counts', () => {
    const verdicts = (host) =>
      checkEnv({ files }, report, container, `PW=x\nLOGIN={}\nRAW=eA==\nKEY=a\nb\nURL=db://me:x@${host}\n`)
        .variables.filter(({ routine }) => !routine)
        .map(({ name }) => name);
    expect([verdicts('db'), verdicts('other')]).toEqual([[], ['URL']]);
  });
});

describe('the findings about a variable', () => {
  const rulesOf = ({ report, container }, name) =>
    findingsAboutVariable(report, container, name).map(({ rule }) => rule);

  test('have a shell’s reference to it in args', () => {
    const resolved = run([pod('args: ["--port=${PORT}"]\nenv: [{name: PORT, value: "1"}, {name: OTHER, value: "1"}]')]);
    expect([rulesOf(resolved, 'PORT'), rulesOf(resolved, 'OTHER')]).toEqual([['shell-syntax'], []]);
  });

  test('have a webhook that is off', () => {
    const asking = pod('').replace(
      '{name: web}',
      '{name: web, annotations: {instrumentation.opentelemetry.io/inject-java: "true"}}',
    );
    expect(rulesOf(run([asking]), 'JAVA_TOOL_OPTIONS')).toContain('webhook-off');
  });

  test('have a reference that was not renamed', () => {
    const files = {
      'kustomization.yaml':
        'resources: [pod.yaml]\nconfigMapGenerator: [{name: c, namespace: other, literals: [A=1]}]\n',
      'pod.yaml': pod('envFrom: [{configMapRef: {name: c}}]'),
    };
    expect(rulesOf(run(files), 'A')).toContain('reference-not-renamed');
  });
});

describe('a Dockerfile that names no image', () => {
  const withFile = (path, image, base = 'ubuntu') =>
    resolve({ files: { 'pod.yaml': pod('', image), [path]: `FROM ${base}\nENV EDITOR=vim\n` } });
  const editor = (report) => report.containers[0].ownEnv.find(({ name }) => name === 'EDITOR');

  test.each([
    ['.devcontainer/Containerfile', 'acme/api'],
    ['Dockerfile.test', 'acme/api'],
    ['worker/Dockerfile', 'acme/api'],
    ['Dockerfile', 'postgres:17'],
    ['Dockerfile', 'acme/base:1', 'acme/base:2'],
  ])('%s is not taken for %s', (...given: [string, string, string?]) => {
    expect(editor(withFile(...given))).toBeUndefined();
  });

  test('is called a guess where it is taken', () => {
    const report = withFile('Dockerfile', 'acme/api');
    expect(editor(report).winner.source).toContain('a guess');
    expect(report.caveats).toMatchObject([{ file: 'Dockerfile', variables: ['EDITOR'] }]);
  });
});
