import { EMPTY, type Lesson, NOT_SET } from './lesson.ts';
import { APP, configMap, deployment, documents, service } from './manifests.ts';

const inApp = (row: string, ...objects: readonly string[]): Pick<Lesson, 'topic' | 'scenario' | 'subject'> => ({
  topic: 'Kubernetes',
  scenario: {
    files: { 'app.yaml': documents(...objects) },
    view: { container: APP, row, file: 'app.yaml' },
  },
  subject: { variable: row },
});

export const KUBERNETES_LESSONS: readonly Lesson[] = [
  {
    id: 'env-and-envfrom',
    title: 'env against envFrom',
    intro: 'The container sets `LOG_LEVEL` in `env`. Further down, `envFrom` reads a ConfigMap that sets it too.',
    ...inApp(
      'LOG_LEVEL',
      deployment(`
        env:
          - name: LOG_LEVEL
            value: debug
        envFrom:
          - configMapRef:
              name: settings`),
      configMap('settings', 'LOG_LEVEL: info'),
    ),
    question: 'What is `LOG_LEVEL` in the container?',
    choices: ['debug', 'info', NOT_SET],
    answer: 'debug',
    explanation: 'The kubelet reads all of `envFrom` first and then `env`, wherever the two stand in the file.',
    twist: {
      label: 'Take the value out of the entry',
      edit: { file: 'app.yaml', from: '              value: debug\n', to: '' },
      answer: EMPTY,
      explanation: 'An entry without a value sets the empty string, and that beats the ConfigMap like any other value.',
    },
  },
  {
    id: 'envfrom-order',
    title: 'Two sources in envFrom',
    intro: 'A Secret and a ConfigMap both have the key `REGION`. The container lists the Secret first.',
    ...inApp(
      'REGION',
      deployment(`
        envFrom:
          - secretRef:
              name: account
          - configMapRef:
              name: defaults`),
      'apiVersion: v1\nkind: Secret\nmetadata:\n  name: account\nstringData:\n  REGION: eu-west-1\n',
      configMap('defaults', 'REGION: us-east-1'),
    ),
    question: 'What is `REGION` in the container?',
    choices: ['eu-west-1', 'us-east-1', NOT_SET],
    answer: 'us-east-1',
    explanation: 'The last source in the list wins. A Secret has no priority over a ConfigMap.',
    twist: {
      label: 'Give the ConfigMap a prefix',
      edit: { file: 'app.yaml', from: '- configMapRef:', to: '- prefix: DEFAULT_\n              configMapRef:' },
      answer: 'eu-west-1',
      explanation: 'The ConfigMap now sets `DEFAULT_REGION`, which leaves `REGION` to the Secret.',
    },
  },
  {
    id: 'service-links',
    title: 'A Service next door',
    intro: 'The program reads `REDIS_PORT` and falls back to 6379. Its manifest sets no variable at all.',
    ...inApp('REDIS_PORT', deployment(''), service('redis', 6379, '10.96.0.12')),
    question: 'What is `REDIS_PORT` in the container?',
    choices: [NOT_SET, '6379', 'tcp://10.96.0.12:6379'],
    answer: 'tcp://10.96.0.12:6379',
    explanation:
      'Every Service in the namespace adds variables named after it, whichever pods it selects. `REDIS_PORT` is a URL; the number is in `REDIS_SERVICE_PORT`.',
    twist: {
      label: 'Turn Service links off',
      edit: { file: 'app.yaml', from: '      containers:', to: '      enableServiceLinks: false\n      containers:' },
      answer: NOT_SET,
      explanation: 'Only the eight `KUBERNETES_*` variables stay. The DNS name `redis` works as before.',
    },
  },
  {
    id: 'reference-order',
    title: 'Where $(VAR) looks',
    intro: '`DB_URL` refers to `DB_HOST`, and the same `env` list defines it.',
    ...inApp(
      'DB_URL',
      deployment(`
        env:
          - name: DB_URL
            value: postgres://$(DB_HOST)/shop
          - name: DB_HOST
            value: db.internal`),
    ),
    question: 'What is `DB_URL` in the container?',
    choices: ['postgres://db.internal/shop', 'postgres:///shop', 'postgres://$(DB_HOST)/shop'],
    answer: 'postgres://$(DB_HOST)/shop',
    explanation:
      'A reference sees `envFrom`, Service links and the entries above it. One that finds nothing stays as written, with no error.',
    twist: {
      label: 'Move DB_HOST up',
      edit: {
        file: 'app.yaml',
        from: `DB_URL
              value: postgres://$(DB_HOST)/shop
            - name: DB_HOST
              value: db.internal`,
        to: `DB_HOST
              value: db.internal
            - name: DB_URL
              value: postgres://$(DB_HOST)/shop`,
      },
      answer: 'postgres://db.internal/shop',
      explanation: '`DB_HOST` is now set by the time the kubelet reaches `DB_URL`.',
    },
  },
  {
    id: 'double-dollar',
    title: 'Two dollar signs',
    intro: 'This value holds `$$` and no reference.',
    ...inApp(
      'PRICE_BAND',
      deployment(`
        env:
          - name: PRICE_BAND
            value: "up to $$"`),
    ),
    question: 'What is `PRICE_BAND` in the container?',
    choices: ['up to $$', 'up to $', 'up to 1'],
    answer: 'up to $',
    explanation:
      'In `env`, `command` and `args`, every `$$` becomes `$`, whatever the quotes. Generated passwords break this way. Values from ConfigMaps and Secrets are left alone.',
    twist: {
      label: 'Double each dollar sign',
      edit: { file: 'app.yaml', from: '$$', to: '$$$$' },
      answer: 'up to $$',
      explanation: 'Each pair gives one dollar sign, and the result is not scanned again.',
    },
  },
  {
    id: 'optional-references',
    title: 'An optional key that is missing',
    intro: '`env` takes `TIMEOUT` from an optional key that the ConfigMap `tuning` lacks. `envFrom` has it too.',
    ...inApp(
      'TIMEOUT',
      deployment(`
        envFrom:
          - configMapRef:
              name: defaults
        env:
          - name: TIMEOUT
            valueFrom:
              configMapKeyRef:
                name: tuning
                key: timeout
                optional: true`),
      configMap('defaults', 'TIMEOUT: 30s'),
      configMap('tuning', 'retries: "3"'),
    ),
    question: 'What is `TIMEOUT` in the container?',
    choices: [EMPTY, '30s', NOT_SET],
    answer: '30s',
    explanation:
      'The kubelet skips the whole entry, so the lower layer shows through. Without `optional`, the container would not start.',
    twist: {
      label: 'Add the key, with no text',
      edit: { file: 'app.yaml', from: '  retries: "3"', to: '  retries: "3"\n  timeout: ""' },
      answer: EMPTY,
      explanation: 'An empty key is present, so the entry counts and beats `envFrom`.',
    },
  },
  {
    id: 'duplicates',
    title: 'One name, twice',
    intro: 'A chart appends its own entries to yours, and `WORKERS` ends up in the list twice.',
    ...inApp(
      'WORKERS',
      deployment(`
        env:
          - name: WORKERS
            value: "8"
          - name: QUEUE
            value: orders
          - name: WORKERS
            value: "2"`),
    ),
    question: 'What is `WORKERS` in the container?',
    choices: ['8', '2', NOT_SET],
    answer: '2',
    explanation:
      'The last entry wins. `kubectl apply` only warns, but server-side apply refuses the object, and removing one copy later can delete both from the live object.',
    twist: {
      label: 'Drop the second entry',
      edit: { file: 'app.yaml', from: '            - name: WORKERS\n              value: "2"\n', to: '' },
      answer: '8',
      explanation: 'With one entry for each name, every way of applying gives the same result.',
    },
  },
  {
    id: 'downward-api',
    title: 'Whose label?',
    intro: 'The Deployment has the label `version: v2`, and the container reads that label with `fieldRef`.',
    ...inApp(
      'VERSION',
      deployment(`
        envFrom:
          - configMapRef:
              name: defaults
        env:
          - name: VERSION
            valueFrom:
              fieldRef:
                fieldPath: metadata.labels['version']`).replace('  name: api\n', '$&  labels:\n    version: v2\n'),
      configMap('defaults', 'VERSION: dev'),
    ),
    question: 'What is `VERSION` in the container?',
    choices: ['v2', 'dev', EMPTY],
    answer: EMPTY,
    explanation:
      '`fieldRef` reads the pod, whose labels come from the template. A missing label gives the empty string, which still beats `envFrom`.',
    twist: {
      label: 'Label the pod template',
      edit: { file: 'app.yaml', from: '      labels: { app: api }', to: '      labels: { app: api, version: v2 }' },
      answer: 'v2',
      explanation: 'The pod now has the label.',
    },
  },
];
