import { describe, expect, test } from 'vitest';
import { reach, valueText } from '../../../src/index.ts';
import { configMap, run } from '../../support/manifests.ts';
import { deployment, env, fates, fromConfigMap, object, valuesOf } from '../objects.ts';

const collector = (spec = {}, name = 'otel') =>
  object('opentelemetry.io/v1beta1', 'OpenTelemetryCollector', name, { spec });

test('adds the operator’s entries after spec.env, where their names are free', () => {
  const resources = { limits: { memory: '1Ki', cpu: '1500m' } };
  const { container, warnings } = run([
    collector({
      mode: 'statefulset',
      resources,
      env: env({ GOMEMLIMIT: '800B', ME: '$(POD_NAME)' }),
      args: { set: '$(POD_NAME)', config: 'x' },
    }),
  ]);
  expect(valuesOf(container)).toMatchObject({
    GOMEMLIMIT: '800B',
    GOMAXPROCS: '2',
    POD_NAME: 'otel-collector-0',
    ME: '$(POD_NAME)',
  });
  expect(container.args).toEqual(['--config=/conf/collector.yaml', '--set=otel-collector-0']);
  expect(fates(container, 'GOMEMLIMIT')).toEqual(['env wins', 'operator ignored']);
  expect(warnings).toEqual(['forward-reference']);
});

test('hides GOMEMLIMIT of envFrom', () => {
  const { value, warnings } = run([
    collector({ envFrom: fromConfigMap('c'), resources: { limits: { memory: '1Ki' } } }),
    configMap('c', 'GOMEMLIMIT: 800B'),
  ]);
  expect([value('GOMEMLIMIT'), warnings]).toEqual(['1024', ['operator-beats-envfrom']]);
});

test.each([
  [{ service: { pipelines: { metrics: { receivers: ['kubeletstats/a'] } } } }, true],
  ['service: {pipelines: {metrics: {receivers: [kubelet_stats]}}}', true],
  [{ receivers: { kubeletstats: {} } }, false],
])('with the config %j, K8S_NODE_NAME is set: %s', (config, isSet) => {
  expect('K8S_NODE_NAME' in valuesOf(run([collector({ config })]).container)).toBe(isSet);
});

test('names a target allocator as left out', () => {
  expect(run([collector({ targetAllocator: { enabled: true } })]).finding('kind-not-modelled').message).toContain(
    'allocator',
  );
});

describe('a sidecar', () => {
  const sidecar = collector({ mode: 'sidecar', env: env({ A: 'b' }) });
  const asking = (value) => deployment({}, {}, { 'sidecar.opentelemetry.io/inject': value });
  const listed = ({ report }) => report.containers.map(({ kind, container, role }) => `${kind} ${container} ${role}`);

  test('goes into the pod that asks for it', () => {
    const result = run([asking('true'), sidecar]);
    expect(listed(result)).toEqual(['Deployment otc-container sidecar', 'Deployment app regular']);
    expect(valueText(result.value('OTEL_RESOURCE_ATTRIBUTES')).replace(/‹.*?›/g, '?').replaceAll('k8s.', '')).toBe(
      'deployment.name=api,deployment.uid=?,namespace.name=default,node.name=?,pod.name=?,pod.uid=?,replicaset.name=api-?,replicaset.uid=?',
    );
    expect([result.value('A'), result.warnings]).toEqual(['b', []]);
    expect(listed(run([asking('otel'), sidecar], { kubernetes: '1.28' }))[1]).toBe('Deployment otc-container regular');
  });

  test('stands alone where no pod asks for it', () => {
    expect(listed(run([deployment(), sidecar]))).toEqual([
      'Deployment app regular',
      'OpenTelemetryCollector otc-container regular',
    ]);
  });

  test('is not added where two could be meant', () => {
    const result = run([asking('true'), sidecar, collector({ mode: 'sidecar' }, 'second')]);
    expect([listed(result), result.warnings]).toEqual([['Deployment app regular'], ['webhook-skips-pod']]);
  });
});

test('reach counts the containers of all five operators', () => {
  const envFrom = fromConfigMap('shared');
  const key = env({ LOG_LEVEL: { configMapKeyRef: { name: 'shared', key: 'LOG_LEVEL' } } });
  const { report } = run([
    configMap('shared', 'LOG_LEVEL: info'),
    collector({ envFrom }),
    object('postgresql.cnpg.io/v1', 'Cluster', 'a', { spec: { envFrom } }),
    object('kafka.strimzi.io/v1', 'KafkaConnect', 'b', { spec: { template: { connectContainer: { env: key } } } }),
    object('tekton.dev/v1', 'Task', 'c', { spec: { steps: [{ envFrom }] } }),
    object('argoproj.io/v1alpha1', 'WorkflowTemplate', 'd', {
      spec: { templates: [{ name: 't', container: { envFrom } }] },
    }),
  ]);
  expect(reach(report, 'LOG_LEVEL')[0].summary).toContain('5 containers');
});
