import { EMPTY, type Lesson, NOT_SET } from './lesson.ts';
import { APP, configMap, documents, READS_SETTINGS, service } from './manifests.ts';

const topic = 'Operators and webhooks';

const POSTGRES = `apiVersion: acid.zalan.do/v1
kind: postgresql
metadata:
  name: acid-copy
spec:
  teamId: acid
  numberOfInstances: 1
  volume: { size: 1Gi }
  postgresql: { version: "14" }
  env:
    - name: CLONE_WAL_BUCKET_SCOPE_PREFIX
      value: shop-
  clone:
    cluster: acid-shop
    timestamp: "2024-05-01T12:00:00+00:00"
    s3_wal_path: s3://backups/wal
`;

const SUBSCRIPTION = `apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: gauge
spec:
  name: gauge
  source: catalog
  sourceNamespace: olm
  config:
    envFrom:
      - configMapRef:
          name: site
status:
  installedCSV: gauge.v1.2.0
`;

const CSV = `apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: gauge.v1.2.0
spec:
  displayName: Gauge
  install:
    strategy: deployment
    spec:
      deployments:
        - name: gauge
          spec:
            selector:
              matchLabels: { app: gauge }
            template:
              metadata:
                labels: { app: gauge }
              spec:
                containers:
                  - name: manager
                    image: example.com/gauge:1.2.0
                    env:
                      - name: LOG_LEVEL
                        value: info
`;

const INSTRUMENTATION = `apiVersion: opentelemetry.io/v1alpha1
kind: Instrumentation
metadata:
  name: tracing
spec:
  exporter:
    endpoint: http://collector:4318
`;

const AGENT = ' --require /otel-auto-instrumentation-nodejs/autoinstrumentation.js';

export const SYSTEM_LESSONS: readonly Lesson[] = [
  {
    id: 'vcluster',
    title: 'The same pod in a vcluster',
    topic,
    intro: 'A ConfigMap sets `REDIS_PORT`, and the namespace has a Service `redis`. The pod runs in a vcluster.',
    scenario: {
      files: {
        'app.yaml': documents(
          configMap('settings', 'REDIS_PORT: "6379"'),
          service('redis', 80, '10.96.0.12'),
          READS_SETTINGS,
        ),
      },
      settings: { vcluster: '0.36.1' },
      view: { container: APP, row: 'REDIS_PORT', file: 'app.yaml' },
    },
    question: 'What is `REDIS_PORT` in the container?',
    subject: { variable: 'REDIS_PORT' },
    choices: ['6379', '80', 'tcp://10.96.0.12:80'],
    answer: 'tcp://10.96.0.12:80',
    explanation:
      'On an ordinary cluster the ConfigMap wins. vcluster writes the Service links into `env`, and `env` beats `envFrom`.',
    twist: {
      label: 'Name it in env',
      edit: {
        file: 'app.yaml',
        from: 'envFrom:',
        to: `env:
            - name: REDIS_PORT
              valueFrom:
                configMapKeyRef: { name: settings, key: REDIS_PORT }
          envFrom:`,
      },
      answer: '6379',
      explanation: 'vcluster leaves out a link whose name is in `env`. Turning Service links off works too.',
    },
  },
  {
    id: 'postgres-clone',
    title: 'spec.env against a clone',
    topic,
    intro:
      'From 1.9.0, postgres-operator’s documentation ranks `spec.env` above the clone section. Both set this variable, and the clone section leaves it empty.',
    scenario: {
      files: { 'db.yaml': POSTGRES },
      settings: { postgresOperator: '1.9.0' },
      view: {
        container: 'default/postgresql/acid-copy/postgres',
        row: 'CLONE_WAL_BUCKET_SCOPE_PREFIX',
        file: 'db.yaml',
      },
    },
    question: 'What is `CLONE_WAL_BUCKET_SCOPE_PREFIX` in the container?',
    subject: { variable: 'CLONE_WAL_BUCKET_SCOPE_PREFIX' },
    choices: ['shop-', EMPTY, NOT_SET],
    answer: EMPTY,
    explanation:
      '`spec.env` does come first in the list that the operator writes. But both entries are kept, and the kubelet takes the last.',
    twist: {
      label: 'Go back to 1.8.1',
      settings: { postgresOperator: '1.8.1' },
      answer: 'shop-',
      explanation:
        'Up to 1.8.1 the clone section did not set this name. In no release does `spec.env` beat one that it sets.',
    },
  },
  {
    id: 'olm-envfrom',
    title: 'envFrom in a Subscription',
    topic,
    intro: 'A Subscription hands a ConfigMap to its operator with `config.envFrom`. The cluster runs OLM 0.27.0.',
    scenario: {
      files: {
        'subscription.yaml': documents(SUBSCRIPTION, configMap('site', 'REGION: north', 'LOG_LEVEL: debug')),
        'csv.yaml': CSV,
      },
      settings: { olm: '0.27.0' },
      view: { container: 'default/ClusterServiceVersion/gauge/manager', row: 'REGION', file: 'subscription.yaml' },
    },
    question: 'What is `REGION` in the operator’s container?',
    subject: { variable: 'REGION' },
    choices: ['north', EMPTY, NOT_SET],
    answer: NOT_SET,
    explanation: 'Before 0.28.0, OLM accepts the field and never reads it.',
    twist: {
      label: 'Upgrade to OLM 0.28.0',
      settings: { olm: '0.28.0' },
      answer: 'north',
      explanation: 'The keys now arrive, but they lose to the CSV’s `env`: `LOG_LEVEL` is still `info`.',
    },
  },
  {
    id: 'webhooks',
    title: 'A webhook’s blind spot',
    topic,
    intro: 'A ConfigMap sets `NODE_OPTIONS`. The OpenTelemetry operator uses the same variable to load its agent.',
    scenario: {
      files: {
        'app.yaml': documents(
          configMap('settings', 'NODE_OPTIONS: --max-old-space-size=512'),
          READS_SETTINGS.replace(
            '    spec:\n',
            '      annotations:\n        instrumentation.opentelemetry.io/inject-nodejs: "true"\n$&',
          ),
          INSTRUMENTATION,
        ),
      },
      settings: { webhooks: ['opentelemetry'] },
      view: { container: APP, row: 'NODE_OPTIONS', file: 'app.yaml' },
    },
    question: 'What is `NODE_OPTIONS` in the container?',
    subject: { variable: 'NODE_OPTIONS' },
    choices: ['--max-old-space-size=512', AGENT, `--max-old-space-size=512${AGENT}`],
    answer: AGENT,
    explanation: 'The webhook looks only at `env`. It finds no such entry and adds its own, which beats `envFrom`.',
    twist: {
      label: 'Pass it through env',
      edit: {
        file: 'app.yaml',
        from: 'envFrom:',
        to: 'env:\n            - name: NODE_OPTIONS\n              value: $(NODE_OPTIONS)\n          envFrom:',
      },
      answer: `--max-old-space-size=512${AGENT}`,
      explanation: 'The webhook adds to a literal value, and the kubelet then fills the reference from `envFrom`.',
    },
  },
];
