import { describe, expect, test } from 'vitest';
import { listSystems, valueText } from '../../src/index.ts';
import { configMap, run } from '../support/manifests.ts';
import { app, deployment, deploymentSpec, env, fates, fromConfigMap, object, valuesOf } from './objects.ts';

const injected = (container, layer) =>
  container.ownEnv.filter(({ winner }) => winner.layer === layer).map(({ name }) => name);

test('each preset names the release whose source was read', () => {
  const presets = listSystems().filter(({ activation }) => activation === 'webhook');
  expect(presets.map(({ id, evidence }) => [id, evidence.readFrom])).toEqual([
    ['opentelemetry', 'opentelemetry-operator 0.158.0'],
    ['eks-irsa', 'amazon-eks-pod-identity-webhook 0.6.17'],
    ['datadog', 'datadog-agent at commit 2a080d5f'],
  ]);
});

describe('EKS IRSA', () => {
  const ON = { webhooks: ['eks-irsa'] };
  const ROLE = 'arn:aws:iam::111122223333:role/api';
  const account = (annotations = {}) =>
    object('v1', 'ServiceAccount', {
      name: 'default',
      annotations: { 'eks.amazonaws.com/role-arn': ROLE, ...annotations },
    });

  test('does nothing until it is switched on, and says that it is off', () => {
    const { value, finding } = run([account(), deployment()]);
    expect(value('AWS_ROLE_ARN')).toBeUndefined();
    expect(finding('webhook-off').message).toContain('eks-irsa');
  });

  test('adds the role, and a region that only the cluster knows', () => {
    expect(valuesOf(run([account(), deployment()], ON).container)).toMatchObject({
      AWS_ROLE_ARN: ROLE,
      AWS_WEB_IDENTITY_TOKEN_FILE: '/var/run/secrets/eks.amazonaws.com/serviceaccount/token',
      AWS_STS_REGIONAL_ENDPOINTS: 'regional',
      AWS_REGION: [{ unknown: 'the cluster’s AWS region' }],
    });
  });

  test('shadows a region from envFrom, and leaves both names out once it is pinned', () => {
    const result = run(
      [account(), configMap('aws', 'AWS_REGION: eu-north-1'), deployment({ envFrom: fromConfigMap('aws') })],
      ON,
    );
    expect(fates(result.container, 'AWS_REGION')).toEqual(['eks-irsa wins', 'envFrom shadowed']);
    const mended = result.fixed('webhook-beats-envfrom');
    expect(mended.value('AWS_REGION')).toBe('eu-north-1');
    expect(fates(mended.container, 'AWS_DEFAULT_REGION')).toEqual(['eks-irsa ignored']);
    expect(mended.warnings).toEqual([]);
  });

  test('adds its entries below a reference to them', () => {
    const { value, finding } = run([account(), deployment({ env: env({ COPY: '$(AWS_ROLE_ARN)' }) })], ON);
    expect(value('COPY')).toBe('$(AWS_ROLE_ARN)');
    expect(finding('forward-reference').summary).toContain('injected below this line');
  });

  test('follows the annotations and the node’s system', () => {
    const spec = { initContainers: [app({ name: 'init' })], nodeSelector: { 'kubernetes.io/os': 'windows' } };
    const files = [
      account({ 'eks.amazonaws.com/sts-regional-endpoints': 'false' }),
      deployment({}, spec, { 'eks.amazonaws.com/skip-containers': 'app' }),
    ];
    const [init, skipped] = run(files, ON).report.containers;
    expect(injected(init, 'eks-irsa')).toEqual([
      'AWS_DEFAULT_REGION',
      'AWS_REGION',
      'AWS_ROLE_ARN',
      'AWS_WEB_IDENTITY_TOKEN_FILE',
    ]);
    expect(valuesOf(init).AWS_WEB_IDENTITY_TOKEN_FILE).toMatch(/^C:\\var\\run\\/);
    expect(injected(skipped, 'eks-irsa')).toEqual([]);
  });

  test('leaves a pod from a cluster alone, and asks for a ServiceAccount that is not provided', () => {
    const live = object(
      'v1',
      'Pod',
      { name: 'web', uid: '1' },
      { spec: { containers: [app()] }, status: { phase: 'Running' } },
    );
    expect(run([account(), live], ON).value('AWS_ROLE_ARN')).toBeUndefined();
    expect(run([deployment({}, { serviceAccountName: 'api' })], ON).finding('webhook-skips-pod').remedy).toContain(
      'get serviceaccount api',
    );
  });
});

describe('OpenTelemetry', () => {
  const ON = { webhooks: ['opentelemetry'] };
  const asking = (values) =>
    Object.fromEntries(
      Object.entries(values).map(([key, value]) => [`instrumentation.opentelemetry.io/${key}`, value]),
    );
  const instrumentation = (spec = {}, metadata = 'tracing') =>
    object('opentelemetry.io/v1alpha1', 'Instrumentation', metadata, { spec });
  const inject = (language, container = {}, spec = {}, ...more) =>
    run([deployment(container, {}, asking({ [`inject-${language}`]: 'true' })), instrumentation(spec), ...more], ON);
  const AGENT = ' --require /otel-auto-instrumentation-nodejs/autoinstrumentation.js';

  test('adds its entries in the operator’s order, with the attributes last', () => {
    const spec = {
      exporter: { endpoint: 'http://$(OTEL_NODE_IP):4318' },
      propagators: ['b3', 'baggage'],
      sampler: { type: 'traceidratio', argument: '0.5' },
    };
    const { container, value } = inject('nodejs', {}, spec);
    expect(injected(container, 'opentelemetry').join(' ').replaceAll('OTEL_', '')).toBe(
      'NODE_IP POD_IP NODE_OPTIONS METRICS_EXPORTER SERVICE_NAME EXPORTER_OTLP_ENDPOINT RESOURCE_ATTRIBUTES_POD_NAME RESOURCE_ATTRIBUTES_NODE_NAME PROPAGATORS TRACES_SAMPLER TRACES_SAMPLER_ARG RESOURCE_ATTRIBUTES',
    );
    expect(value('OTEL_EXPORTER_OTLP_ENDPOINT')).toEqual(['http://', { unknown: expect.any(String) }, ':4318']);
    expect(['OTEL_SERVICE_NAME', 'OTEL_PROPAGATORS'].map(value)).toEqual(['api', 'b3,baggage']);
    expect(valueText(value('OTEL_RESOURCE_ATTRIBUTES')).replace(/‹.*?›/g, '?').split(',')).toEqual([
      'k8s.container.name=app',
      'k8s.deployment.name=api',
      'k8s.namespace.name=default',
      'k8s.node.name=?',
      'k8s.pod.name=?',
      'k8s.replicaset.name=api-?',
      'service.instance.id=default.?.app',
      'service.namespace=default',
      'service.version=1.4',
    ]);
  });

  test('shadows NODE_OPTIONS from envFrom, and the fix has both merged', () => {
    const result = inject(
      'nodejs',
      { envFrom: fromConfigMap('node') },
      {},
      configMap('node', 'NODE_OPTIONS: --trace-gc'),
    );
    expect(result.value('NODE_OPTIONS')).toBe(AGENT);
    expect(result.finding('webhook-beats-envfrom').summary).toContain('shadowed, not merged');
    const mended = result.fixed('webhook-beats-envfrom');
    expect(mended.value('NODE_OPTIONS')).toBe(`--trace-gc${AGENT}`);
    expect(mended.warnings).toEqual([]);
  });

  test.each([
    ['java', 'JAVA_TOOL_OPTIONS', 'mine -javaagent:/otel-auto-instrumentation-java-app/javaagent.jar'],
    [
      'python',
      'PYTHONPATH',
      '/otel-auto-instrumentation-python/opentelemetry/instrumentation/auto_instrumentation:mine:/otel-auto-instrumentation-python',
    ],
    ['dotnet', 'DOTNET_SHARED_STORE', 'mine:/otel-auto-instrumentation-dotnet/store'],
  ])('for %s it adds to a literal %s, and skips a container that has it by reference', (language, name, merged) => {
    expect(inject(language, { env: env({ [name]: 'mine' }) }).value(name)).toBe(merged);
    const { container, finding } = inject(language, {
      env: env({ [name]: { configMapKeyRef: { name: 'a', key: 'b' } } }),
    });
    expect(injected(container, 'opentelemetry')).toEqual([]);
    expect(finding('webhook-skips-pod').variable).toBe(name);
  });

  test('ranks the container over the language’s env, and that over the common env', () => {
    const { value, container } = inject(
      'python',
      { env: env({ A: 'own' }) },
      { python: { env: env({ A: 'python', B: 'python' }) }, env: env({ B: 'common', C: 'common' }) },
    );
    expect(['A', 'B', 'C'].map(value)).toEqual(['own', 'python', 'common']);
    expect(fates(container, 'A')).toEqual(['env wins', 'opentelemetry ignored']);
  });

  test('keeps the container’s own attributes, and breaks a pod that has them by reference', () => {
    const text = valueText(
      inject('sdk', { env: env({ OTEL_RESOURCE_ATTRIBUTES: 'service.version=9' }) }).value('OTEL_RESOURCE_ATTRIBUTES'),
    );
    expect(text).toMatch(/^service\.version=9,k8s\.container\.name=app,.*service\.namespace=default$/);
    const { container, warnings } = inject('sdk', {
      env: env({ OTEL_RESOURCE_ATTRIBUTES: { fieldRef: { fieldPath: 'metadata.name' } } }),
    });
    expect([container.status, ...warnings]).toEqual(['rejected', 'webhook-invalid-pod']);
  });

  test('takes the Instrumentation that the namespace names, and the containers that the pod names', () => {
    const files = [
      deployment(
        {},
        { containers: [app(), app({ name: 'second' })] },
        asking({ 'inject-sdk': 'true', 'container-names': 'second' }),
      ),
      object('v1', 'Namespace', { name: 'default', annotations: asking({ 'inject-sdk': 'shared/central' }) }),
      instrumentation({ env: env({ FROM: 'local' }) }),
      instrumentation({ env: env({ FROM: 'central' }) }, { name: 'central', namespace: 'shared' }),
    ];
    expect(run(files, ON).report.containers.map((each) => valuesOf(each).FROM)).toEqual([undefined, 'central']);
  });

  test.each([
    ['no Instrumentation', { 'inject-java': 'true' }, []],
    ['several Instrumentations', { 'inject-java': 'true' }, [instrumentation(), instrumentation({}, 'second')]],
    ['two languages without container names', { 'inject-java': 'true', 'inject-python': 'true' }, [instrumentation()]],
    ['a language that needs a flag', { 'inject-go': 'true' }, [instrumentation()]],
    ['an unknown platform', { 'inject-python': 'true', 'otel-python-platform': 'bionic' }, [instrumentation()]],
  ])('injects nothing, with a warning, for %s', (_, annotations, more) => {
    const { container, warnings } = run([deployment({}, {}, asking(annotations)), ...more], ON);
    expect([...injected(container, 'opentelemetry'), ...warnings]).toEqual(['webhook-skips-pod']);
  });

  const asked = (annotations, spec = {}) => run([deployment({}, spec, asking(annotations)), instrumentation()], ON);

  test.each([
    ['a space in the list of another language', { 'python-container-names': 'a, b' }, 'python-container-names may'],
    ['a space in the list of nginx', { 'inject-nginx-container-names': 'a b' }, 'inject-nginx-container-names may'],
    ['a container that the pod lacks', { 'container-names': 'typo' }, 'The pod has app.'],
    ['a name in two lists', { 'container-names': 'app', 'java-container-names': 'app' }, 'a container twice'],
  ])('injects nothing, and says why, for %s', (_, annotations, words) => {
    const { container, warnings, finding, files } = asked({ 'inject-java': 'true', ...annotations });
    expect([...injected(container, 'opentelemetry'), ...warnings]).toEqual(['webhook-skips-pod']);
    const { message, line } = finding('webhook-skips-pod');
    expect(message).toContain(words);
    expect(files['app.yaml'].split('\n')[line - 1]).toContain(Object.keys(annotations).at(-1));
  });

  test.each([
    ['spaces', { 'inject-java': 'true', 'python-container-names': 'a, b' }],
    ['a misspelt container', { 'inject-java': 'true', 'container-names': 'apq' }],
    ['a misspelt language', { 'inject-Java': 'true' }],
  ])('injects once %s is mended by the fix', (_, annotations) => {
    const { value, warnings } = asked(annotations).fixed('webhook-skips-pod');
    expect([value('OTEL_SERVICE_NAME'), warnings]).toEqual(['api', []]);
  });

  test('injects the containers that exist, and names the one that does not', () => {
    const { value, finding } = asked({ 'inject-java': 'true', 'container-names': 'app,worker' });
    expect(value('OTEL_SERVICE_NAME')).toBe('api');
    expect(finding('webhook-skips-pod').summary).toMatch(/injects only app\..*"worker"/);
  });

  test('lets a Namespace name containers that only other pods have', () => {
    const annotations = asking({ 'inject-java': 'true', 'container-names': 'app,worker' });
    const namespace = object('v1', 'Namespace', { name: 'default', annotations });
    expect(run([deployment(), namespace, instrumentation()], ON).warnings).toEqual([]);
  });

  test('says that an annotation on the Deployment does not reach the pod', () => {
    const metadata = { name: 'api', annotations: asking({ 'inject-java': 'true' }) };
    const misplaced = object('apps/v1', 'Deployment', metadata, { spec: deploymentSpec({ containers: [app()] }) });
    expect(run([misplaced, instrumentation()], ON).finding('webhook-skips-pod').remedy).toContain('pod template');
  });
});
