import { expect, test } from 'vitest';
import { valueText } from '../../src/index.ts';
import { configMap, run } from '../support/manifests.ts';
import { app, env, fates, fromConfigMap, lineOf, object, valuesOf } from './objects.ts';

const ON = { webhooks: ['datadog'] };
const ENABLED = { 'admission.datadoghq.com/enabled': 'true' };
const mode = (name) => ({ ...ENABLED, 'admission.datadoghq.com/config.mode': name });
const tags = (values) =>
  Object.fromEntries(Object.entries(values).map(([tag, value]) => [`tags.datadoghq.com/${tag}`, value]));

const workload = (labels, { container, metadata, annotations, spec } = {}) =>
  object(
    'apps/v1',
    'Deployment',
    { name: 'api', ...metadata },
    {
      spec: {
        selector: { matchLabels: { app: 'api' } },
        template: {
          metadata: { labels: { app: 'api', ...labels }, annotations },
          spec: { containers: [app(container)], ...spec },
        },
      },
    },
  );

const injected = (container) =>
  Object.fromEntries(
    container.ownEnv
      .filter(({ winner }) => winner.layer === 'datadog')
      .map(({ name, value }) => [name, valueText(value).replace(/‹.*?›/g, '?')]),
  );

test('does nothing until it is switched on, and says that it is off', () => {
  const { container, finding } = run([workload(ENABLED)]);
  expect(injected(container)).toEqual({});
  expect(finding('webhook-off').message).toContain('datadog');
});

test('puts its entries in front, where the container’s own can refer to them', () => {
  const container = { env: env({ DD_VERSION: 'mine', TAG: '$(DD_ENV)' }) };
  const labels = { ...mode('hostip'), ...tags({ env: 'prod', version: 'v2' }) };
  const { report, files, warnings } = run(
    [workload(labels, { container, spec: { initContainers: [app({ name: 'first' })] } })],
    ON,
  );
  const [first, main] = report.containers;
  expect(injected(main)).toEqual({
    DD_ENV: 'prod',
    DD_INTERNAL_POD_UID: '?',
    DD_EXTERNAL_ENV: 'it-false,cn-app,pu-?',
    DD_ENTITY_ID: '?',
    DD_AGENT_HOST: '?',
  });
  expect(injected(first)).toMatchObject({ DD_EXTERNAL_ENV: 'it-true,cn-first,pu-?', DD_VERSION: 'v2' });
  expect([valuesOf(main).TAG, fates(main, 'DD_VERSION')]).toEqual(['prod', ['env wins', 'datadog ignored']]);
  expect(lineOf(files, main.env.find(({ name }) => name === 'DD_ENV').winner)).toBe('tags.datadoghq.com/env: prod');
  expect([warnings, report.caveats]).toEqual([[], []]);
});

test('beats envFrom, until the name is pinned', () => {
  const labels = { ...ENABLED, ...tags({ env: 'prod' }) };
  const result = run(
    [workload(labels, { container: { envFrom: fromConfigMap('c') } }), configMap('c', 'DD_ENV: dev')],
    ON,
  );
  expect([result.value('DD_ENV'), result.fixed('webhook-beats-envfrom').value('DD_ENV')]).toEqual(['prod', 'dev']);
});

test('takes the Deployment’s tags only where the pod has none', () => {
  const metadata = { labels: tags({ env: 'outer' }) };
  const envFor = (labels) => run([workload({ ...ENABLED, ...labels }, { metadata })], ON).value('DD_ENV');
  expect([envFor({}), envFor(tags({ service: 'api' }))]).toEqual(['outer', undefined]);
});

test('gives sockets in place of the host, and doubts the three where no mode is given', () => {
  const { value, container } = run([workload(mode('Socket'))], ON);
  expect([value('DD_AGENT_HOST'), injected(container).DD_TRACE_AGENT_URL]).toEqual([undefined, 'unix://?']);
  expect(run([workload(ENABLED)], ON).container.caveats[0].variables).toContain('DD_AGENT_HOST');
});

const settings = {
  ENABLED: 'true',
  MUTATE_UNLABELLED: 'true',
  INJECT_CONFIG_MODE: 'service',
  INJECT_CONFIG_LOCAL_SERVICE_NAME: 'dd',
};
const metadata = { name: 'agent', namespace: 'watch' };
const admissionController = { mutateUnlabelled: true, agentCommunicationMode: 'service' };
test.each([
  [
    'dd.watch.svc.cluster.local',
    workload(
      {},
      {
        metadata,
        container: {
          env: Object.entries(settings).map(([name, value]) => ({ name: `DD_ADMISSION_CONTROLLER_${name}`, value })),
        },
      },
    ),
  ],
  [
    '?.svc.cluster.local',
    object('datadoghq.com/v2alpha1', 'DatadogAgent', metadata, { spec: { features: { admissionController } } }),
  ],
])('follows the Cluster Agent’s settings to %s', (host, agent) => {
  expect(injected(run([workload({}), agent], ON).container).DD_AGENT_HOST).toBe(host);
  expect(injected(run([workload({ 'admission.datadoghq.com/enabled': 'false' }), agent], ON).container)).toEqual({});
});

test.each([
  ['a label of the Deployment', workload({}, { metadata: { labels: ENABLED } })],
  ['an annotation', workload({}, { annotations: ENABLED })],
  ['lower case', workload({ 'admission.datadoghq.com/enabled': 'True' })],
  ['kube-system', workload(ENABLED, { metadata: { namespace: 'kube-system' } })],
])('injects nothing, and speaks of %s', (words, text) => {
  const { container, finding } = run([text], ON);
  expect(injected(container)).toEqual({});
  expect(finding('webhook-skips-pod').summary).toContain(words);
});

test('names the injection of a library as a caveat', () => {
  const annotations = { 'admission.datadoghq.com/java-lib.version': 'v1' };
  expect(run([workload(mode('hostip'), { annotations })], ON).container.caveats[0].message).toContain(
    'tracing libraries',
  );
});
