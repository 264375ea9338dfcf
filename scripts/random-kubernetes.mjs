#!/usr/bin/env node
// Prints random scenarios as JSON Lines, for a recorder to ask a real kubelet about.
// Usage: random-kubernetes.mjs COUNT [SEED] [KUBERNETES RELEASE]
import fc from 'fast-check';
import { stringify } from 'yaml';

const [count = '100', seed = '1', kubernetes] = process.argv.slice(2);

const pick = (...values) => fc.constantFrom(...values);
/** Mostly `usual`, since one fault refuses a whole workload and hides all else in it. */
const rarely = (odd, usual, ratio = 60) => fc.oneof({ arbitrary: usual, weight: ratio }, { arbitrary: odd, weight: 1 });
const maybe = (arbitrary, oneIn = 3) => rarely(arbitrary, fc.constant(undefined), oneIn - 1);
const some = (arbitrary, maxLength, minLength = 0) => fc.array(arbitrary, { minLength, maxLength, size: 'max' });

const KEYS = [
  'A',
  'B',
  'C',
  'a',
  'P_A',
  'PORT',
  'DB_PORT',
  'DB_SERVICE_HOST',
  'KUBERNETES_PORT',
  'x.y',
  'x-y',
  '__proto__',
];
const key = rarely(pick('1ST', '.a', '-'), pick(...KEYS), 12);
const name = rarely(
  pick('1ST', 'a b', 'a:b', 'é', 'A=B', '', '$(A)', '..', 'A)'),
  pick(...KEYS, 'JOB_COMPLETION_INDEX', 'HOSTNAME', 'PATH'),
);
const reference = fc
  .oneof(name, pick('DB_SERVICE_PORT', 'CACHE_1_PORT_53_UDP', 'DB_SERVICE_PORT_HTTP_ALT', 'NONE'))
  .map((each) => `$(${each})`);
const piece = fc.oneof(
  reference,
  reference,
  pick('v', 'w ', '$', '$$', '(', ')', '$(', '${A}', '$A', '\\', '\n', '"', "'", '#', ': ', '1'),
  rarely(pick('é', '😀'), pick('x'), 6),
);
const text = some(piece, 4).map((pieces) => pieces.join(''));
const object = rarely(pick('gone', 'Bad', 'kube-root-ca.crt-2'), pick('one', 'two'), 25);
const optional = rarely(pick(false, undefined), pick(true), 2);

const fieldPath = rarely(
  pick('metadata.labels', 'status.phase', "metadata.labels['a b']", 'spec.restartPolicy', "metadata.labels['']"),
  pick(
    ...['metadata.name', 'metadata.namespace', 'metadata.uid', 'spec.nodeName', 'spec.serviceAccountName'],
    ...['status.podIP', 'status.podIPs', 'status.hostIP', 'status.hostIPs'],
    ...[
      'app',
      'none',
      'job-name',
      'controller-uid',
      'batch.kubernetes.io/job-name',
      'pod-template-hash',
      'controller-revision-hash',
    ].map((each) => `metadata.labels['${each}']`),
    ...['apps.kubernetes.io/pod-index', 'statefulset.kubernetes.io/pod-name', 'pod-template-generation'].map(
      (each) => `metadata.labels['${each}']`,
    ),
    ...[
      'note',
      'Note',
      'batch.kubernetes.io/job-completion-index',
      'kubernetes.io/config.source',
      'kubernetes.io/limit-ranger',
    ].map((each) => `metadata.annotations['${each}']`),
  ),
);
const resourceOf = (resource, divisors) =>
  fc.record({
    resource: pick(`limits.${resource}`, `requests.${resource}`),
    divisor: maybe(rarely(pick('2', '1024', '10m'), pick(...divisors), 30), 2),
    containerName: maybe(rarely(pick('nope', 'init0'), pick('app0'), 6), 4),
  });
const SIZES = ['1', '1k', '1M', '1Ki', '1Mi', '1Gi', '1024Ki', 1000, '0'];
const keyReference = fc.record({ name: object, key, optional });
const valueFrom = fc.oneof(
  fc.record({ configMapKeyRef: keyReference }),
  fc.record({ secretKeyRef: keyReference }),
  fc.record({ fieldRef: fc.record({ fieldPath }) }),
  fc.record({
    resourceFieldRef: fc.oneof(
      resourceOf('cpu', ['1m', '1', 1, '1000m']),
      resourceOf('memory', SIZES),
      resourceOf('ephemeral-storage', SIZES),
    ),
  }),
);
const entry = fc.oneof(
  fc.record({ name, value: rarely(pick(null, undefined), rarely(pick(1, true), text, 150), 15) }),
  fc.record({ name, valueFrom, value: rarely(pick('', null), rarely(pick('v'), pick(undefined), 150), 15) }),
);
const source = fc.record({ name: object, optional });
const prefix = maybe(rarely(pick('1', 'a:', '='), pick('P_', 'DB_', ''), 30));
const envFrom = fc.oneof(fc.record({ prefix, configMapRef: source }), fc.record({ prefix, secretRef: source }));

const amounts = (cpu, memory) =>
  fc.record({
    cpu: maybe(pick(...cpu), 2),
    memory: maybe(pick(...memory), 2),
    'ephemeral-storage': maybe(pick(...memory), 5),
  });
const HIGH = [
  ['500m', 1, '1.5', 0.75, '0.7501', '1e0'],
  ['128Mi', '129M', '0.25Gi', 2e8, '1.5e8', '134217728500m'],
];
const LOW = [
  ['1m', '100m', 0.1, '0.0001', 0],
  ['1Mi', '64M', '1000Ki', '1e6', 0],
];
const resources = fc.record({ limits: maybe(amounts(...HIGH), 2), requests: maybe(amounts(...LOW), 2) });
const container = fc.record({
  envFrom: some(envFrom, 3),
  env: some(entry, 7),
  command: maybe(some(text, 2)),
  args: maybe(some(text, 3), 2),
  resources: maybe(resources, 2),
});
const podSpec = fc.record({
  containers: some(container, 2, 1),
  initContainers: maybe(some(fc.tuple(container, maybe(pick('Always'))), 1, 1), 8),
  enableServiceLinks: maybe(fc.boolean()),
  serviceAccountName: maybe(pick('runner'), 6),
  resources: maybe(fc.record({ limits: amounts(['4'], ['2Gi']).map(({ cpu, memory }) => ({ cpu, memory })) }), 15),
});

const WORKLOADS = [
  'Pod',
  'Deployment',
  'StatefulSet',
  'DaemonSet',
  'ReplicaSet',
  'ReplicationController',
  'Job',
  'CronJob',
];

function workload([kind, { containers, initContainers, ...rest }, isIndexed]) {
  const labels = { app: 'web' };
  const spec = {
    ...rest,
    restartPolicy: kind.endsWith('Job') ? 'Never' : undefined,
    initContainers: initContainers?.map(([each, restartPolicy], index) => ({
      name: `init${index}`,
      image: 'app',
      restartPolicy,
      ...each,
    })),
    containers: containers.map((each, index) => ({ name: `app${index}`, image: 'app', ...each })),
  };
  const template = { metadata: { labels, annotations: { note: '$(A)' } }, spec };
  const head = (apiVersion) => ({ apiVersion, kind, metadata: { name: 'web', labels: { none: 'outer' } } });
  const job = { template, ...(isIndexed && { completionMode: 'Indexed', completions: 2 }) };
  if (kind === 'Pod') return { ...head('v1'), spec, metadata: { name: 'web', ...template.metadata } };
  if (kind === 'ReplicationController') return { ...head('v1'), spec: { template } };
  if (kind === 'Job') return { ...head('batch/v1'), spec: job };
  if (kind === 'CronJob') return { ...head('batch/v1'), spec: { schedule: '0 0 1 1 *', jobTemplate: { spec: job } } };
  const more = kind === 'StatefulSet' ? { serviceName: 'web', ordinals: isIndexed ? { start: 3 } : undefined } : {};
  return { ...head('apps/v1'), spec: { selector: { matchLabels: labels }, template, ...more } };
}

const data = (value) => some(fc.tuple(key, rarely(pick(null), value, 25)), 7).map(Object.fromEntries);
const encoded = rarely(
  pick('password', 'YQ', '/w=='),
  text.map((each) => Buffer.from(each).toString('base64')),
  90,
);
const core = (kind, objectName, fields) =>
  fc.record(fields).map((rest) => ({ apiVersion: 'v1', kind, metadata: { name: objectName }, ...rest }));
const configMap = (objectName) =>
  core('ConfigMap', objectName, { data: data(text), binaryData: maybe(pick({ BIN: 'YQ==' }), 8) });
const secret = (objectName) =>
  core('Secret', objectName, { data: maybe(data(encoded), 2), stringData: maybe(data(text), 2) });
const PORTS = [
  { port: 80 },
  { name: 'http-alt', port: 8080, targetPort: 1 },
  { name: 'dns', port: 53, protocol: 'UDP' },
  { name: 's', port: 53, protocol: 'SCTP' },
];
const service = (objectName, address) =>
  core('Service', objectName, {
    spec: fc.record({
      ports: fc.shuffledSubarray(PORTS.slice(1), { minLength: 1 }).chain((ports) => pick(ports, [PORTS[0]])),
      clusterIP: pick(undefined, undefined, 'None', address),
    }),
  });
const limitRange = core('LimitRange', 'limits', {
  spec: fc
    .record({
      type: pick('Container'),
      default: maybe(amounts(...HIGH), 2),
      defaultRequest: maybe(amounts(['100m'], ['64M']), 2),
      max: maybe(amounts(['2'], ['1Gi'])),
      min: maybe(amounts(['1m'], ['1k'])),
    })
    .map((item) => ({ limits: [item] })),
});

const objects = fc.tuple(
  maybe(limitRange, 4),
  ...['one', 'two'].flatMap((each) => [configMap(each), secret(each)]),
  maybe(fc.oneof(configMap('one'), secret('one')), 5),
  maybe(service('db', '10.100.0.9'), 2),
  maybe(service('cache-1', '10.100.0.10'), 3),
  fc.tuple(pick(...WORKLOADS), podSpec, fc.boolean()).map(workload),
);
const style = fc.record({
  collectionStyle: pick('any', 'any', 'flow'),
  defaultStringType: pick('PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE'),
  indentSeq: fc.boolean(),
});

for (const [index, [documents, options]] of fc
  .sample(fc.tuple(objects, style), { numRuns: Number(count), seed: Number(seed), unbiased: true })
  .entries()) {
  const written = documents
    .filter(Boolean)
    .map((each) => `# object\n${stringify(each, { ...options, version: '1.1', aliasDuplicateObjects: false })}`);
  const settings = { namespace: 'test', kubernetes };
  console.log(
    JSON.stringify({ name: `random-${seed}-${index}`, files: { 'app.yaml': written.join('---\n') }, settings }),
  );
}
