#!/usr/bin/env node
// Inputs for the benchmarks. Run alone, it prints a cluster of that many apps: generate.mjs [APPS]
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function object(apiVersion, kind, name, namespace, body) {
  return [
    `apiVersion: ${apiVersion}`,
    `kind: ${kind}`,
    'metadata:',
    `  name: ${name}`,
    `  namespace: ${namespace}`,
    ...body,
    '',
  ].join('\n');
}

const service = (name, namespace) =>
  object('v1', 'Service', name, namespace, [
    'spec:',
    `  selector: {role: ${name}}`,
    '  ports:',
    '    - {name: grpc, port: 9000}',
  ]);

const configMap = (name, namespace, keys) =>
  object('v1', 'ConfigMap', name, namespace, ['data:', ...times(keys, (key) => `  OPTION_${key}: ${name}-${key}`)]);

const secret = (name, namespace) =>
  object('v1', 'Secret', name, namespace, [
    'data:',
    ...times(5, (key) => `  API_KEY_${key}: ${btoa(`${name}/${key}`)}`),
  ]);

function containers(name) {
  const main = [
    '- name: main',
    `  image: example.com/${name}:3`,
    '  args: ["--bind=$(ADDRESS):$(OPTION_19)"]',
    '  envFrom:',
    `    - configMapRef: {name: ${name}}`,
    `    - secretRef: {name: ${name}}`,
    '  env:',
    '    - name: ADDRESS',
    '      valueFrom:',
    '        fieldRef: {fieldPath: status.podIP}',
    ...times(10, (key) => [`    - name: OPTION_${key}`, `      value: $(OPTION_${key + 10})/replaced`]).flat(),
  ];
  const backend = `$(${name.toUpperCase().replaceAll('-', '_')}_SERVICE_HOST)`;
  const helper = [
    '- name: exporter',
    '  image: example.com/exporter:1',
    '  env:',
    '    - name: TARGET',
    `      value: ${backend}`,
  ];
  return ['containers:', ...[...main, ...helper].map((line) => `  ${line}`)];
}

const workloadSpec = (name) => [
  'spec:',
  '  selector:',
  `    matchLabels: {role: ${name}}`,
  '  template:',
  '    metadata:',
  `      labels: {role: ${name}}`,
  '    spec:',
  ...containers(name).map((line) => `      ${line}`),
];

const deployment = (name, namespace) => object('apps/v1', 'Deployment', name, namespace, workloadSpec(name));

/** What the controllers make of a Deployment. */
function running(name, namespace) {
  const ownedBy = (kind, owner) => [
    `  labels: {role: ${name}}`,
    '  ownerReferences:',
    `    - {apiVersion: apps/v1, kind: ${kind}, name: ${owner}, uid: ${owner}, controller: true}`,
  ];
  const pod = ['spec:', ...containers(name).map((line) => `  ${line}`), 'status:', '  podIP: 10.0.0.7'];
  return [
    object('apps/v1', 'ReplicaSet', `${name}-7d9f`, namespace, [...ownedBy('Deployment', name), ...workloadSpec(name)]),
    object('v1', 'Pod', `${name}-7d9f-x2b4`, namespace, [...ownedBy('ReplicaSet', `${name}-7d9f`), ...pod]),
  ];
}

const app = (name, namespace, keys = 21) => [
  service(name, namespace),
  configMap(name, namespace, keys),
  secret(name, namespace),
  deployment(name, namespace),
];

const apps = (count, perNamespace) =>
  times(count, (index) => app(`job-${index}`, `unit-${Math.floor(index / perNamespace)}`)).flat();

/** A busy cluster: each app has two containers, a Service, a ConfigMap and a Secret. 1,000 apps are about 2.4 MB. */
export const cluster = (count, perNamespace = 50) => apps(count, perNamespace).join('---\n');

function asList(objects) {
  const items = objects.map((text) => `- ${text.trimEnd().replaceAll('\n', '\n  ')}\n`);
  return `apiVersion: v1\nitems:\n${items.join('')}kind: List\n`;
}

/** The same objects as `kubectl get -o yaml` prints them. */
export const clusterAsList = (count) => asList(apps(count, 50));

/** One namespace of a running cluster: each app also has its ReplicaSet and a Pod. */
export const dump = (count) =>
  asList(times(count, (index) => [...app(`job-${index}`, 'unit'), ...running(`job-${index}`, 'unit')]).flat());

export const oneConfigMap = (keys) => app('job', 'unit', keys).join('---\n');

/** A base, and a root that includes that many overlays of it. */
export function overlays(count) {
  const overlay = (index) => [
    `overlays/${index}/kustomization.yaml`,
    `resources: [../../base]\nnamespace: unit-${index}\nconfigMapGenerator:\n  - {name: job, behavior: merge, literals: [OPTION_15=${index}]}\n`,
  ];
  return {
    'kustomization.yaml': `resources:\n${times(count, (index) => `  - overlays/${index}\n`).join('')}`,
    'base/kustomization.yaml': 'resources: [app.yaml]\n',
    'base/app.yaml': app('job', 'default').join('---\n').replaceAll('  namespace: default\n', ''),
    ...Object.fromEntries(times(count, overlay)),
  };
}

export function writeFiles(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

if (import.meta.url === pathToFileURL(process.argv[1]).href)
  process.stdout.write(cluster(Number(process.argv[2] ?? 1000)));
