import { EMPTY, type Lesson, NOT_SET } from './lesson.ts';
import { APP, deployment, documents, READS_SETTINGS, service } from './manifests.ts';

export const KUSTOMIZE_LESSONS: readonly Lesson[] = [
  {
    id: 'overlays',
    title: 'An overlay’s ConfigMap',
    topic: 'kustomize',
    intro: 'The base generates a ConfigMap with two keys. The overlay generates one of the same name, with one key.',
    scenario: {
      files: {
        'prod/kustomization.yaml': `resources:
  - ../base
configMapGenerator:
  - name: settings
    behavior: replace
    literals:
      - LOG_LEVEL=warn
`,
        'base/kustomization.yaml': `resources:
  - app.yaml
configMapGenerator:
  - name: settings
    envs:
      - settings.env
`,
        'base/settings.env': 'LOG_LEVEL=debug\nTIMEOUT=30s\n',
        'base/app.yaml': READS_SETTINGS,
      },
      settings: { kustomizeRoot: 'prod' },
      view: { container: APP, row: 'TIMEOUT', file: 'prod/kustomization.yaml' },
    },
    question: 'What is `TIMEOUT` in the container of `prod`?',
    subject: { variable: 'TIMEOUT' },
    choices: ['30s', EMPTY, NOT_SET],
    answer: NOT_SET,
    explanation: '`behavior: replace` discards every key of the base, and not only those that the overlay names.',
    twist: {
      label: 'Merge instead',
      edit: { file: 'prod/kustomization.yaml', from: 'behavior: replace', to: 'behavior: merge' },
      answer: '30s',
      explanation: 'A merge keeps the base’s keys. The overlay still wins `LOG_LEVEL`.',
    },
  },
  {
    id: 'patch-order',
    title: 'Where a patched entry lands',
    topic: 'kustomize',
    intro: 'In the base, `DB_URL` stands below the `DB_HOST` that it refers to. A patch changes only `DB_URL`.',
    scenario: {
      files: {
        'patch.yaml': `apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  template:
    spec:
      containers:
        - name: app
          env:
            - name: DB_URL
              value: postgres://$(DB_HOST)/prod
`,
        'app.yaml': deployment(`
        env:
          - name: DB_HOST
            value: db.internal
          - name: DB_URL
            value: postgres://$(DB_HOST)/dev`),
        'kustomization.yaml': 'resources:\n  - app.yaml\npatches:\n  - path: patch.yaml\n',
      },
      view: { container: APP, row: 'DB_URL', file: 'patch.yaml' },
    },
    question: 'What is `DB_URL` in the container?',
    subject: { variable: 'DB_URL' },
    choices: ['postgres://db.internal/prod', 'postgres://db.internal/dev', 'postgres://$(DB_HOST)/prod'],
    answer: 'postgres://$(DB_HOST)/prod',
    explanation:
      'A strategic merge patch moves its entries to the top of the list. `DB_URL` now stands above `DB_HOST`, so the kubelet cannot expand it.',
    twist: {
      label: 'Name DB_HOST in the patch',
      edit: { file: 'patch.yaml', from: '- name: DB_URL', to: '- name: DB_HOST\n            - name: DB_URL' },
      answer: 'postgres://db.internal/prod',
      explanation: 'The name alone is enough: the entry keeps the base’s value, and takes the patch’s order.',
    },
  },
  {
    id: 'vars-in-volumes',
    title: 'One var, two fields',
    topic: 'kustomize',
    intro:
      '`$(NFS_SERVER)` is a kustomize var, used in `env` and in a volume. The build runs on kustomize 2.0.3, which kubectl had up to 1.20.',
    scenario: {
      files: {
        'app.yaml': documents(
          `${deployment(`
        env:
          - name: FILE_SERVER
            value: $(NFS_SERVER)`)}      volumes:
        - name: shared
          nfs:
            server: $(NFS_SERVER)
            path: /exports
`,
          service('files', 2049, '10.96.0.20'),
        ),
        'kustomization.yaml': `resources:
  - app.yaml
vars:
  - name: NFS_SERVER
    objref: { apiVersion: v1, kind: Service, name: files }
    fieldref: { fieldpath: spec.clusterIP }
`,
      },
      settings: { kustomize: '2.0.3' },
      view: { container: APP, row: 'FILE_SERVER', file: 'app.yaml' },
    },
    question: '`FILE_SERVER` becomes 10.96.0.20. What is `nfs.server` in the built manifest?',
    subject: { kind: 'Deployment', path: ['spec', 'template', 'spec', 'volumes', 0, 'nfs', 'server'] },
    choices: ['10.96.0.20', '$(NFS_SERVER)', EMPTY],
    answer: '$(NFS_SERVER)',
    explanation:
      'kustomize replaces vars only in a fixed list of fields, and says nothing about the others. The kubelet expands no volume either.',
    twist: {
      label: 'Build with kustomize 5.8.1',
      settings: { kustomize: '5.8.1' },
      answer: '10.96.0.20',
      explanation:
        '`nfs.server` joined the list in 3.5.5. In a StatefulSet or a CronJob, and in `nfs.path`, a var still needs a `varReference` entry.',
    },
  },
  {
    id: 'bare-keys',
    title: 'A key without =',
    topic: 'kustomize',
    intro: 'The env file has a line with just `RELEASE`. The shell that runs kustomize 4.5.7 has `RELEASE=v42`.',
    scenario: {
      files: {
        'settings.env': 'LOG_LEVEL=info\nRELEASE\n',
        'kustomization.yaml':
          'resources:\n  - app.yaml\nconfigMapGenerator:\n  - name: settings\n    envs:\n      - settings.env\n',
        'app.yaml': READS_SETTINGS,
      },
      settings: { kustomize: '4.5.7', buildEnv: { RELEASE: 'v42' } },
      view: { container: APP, row: 'RELEASE', file: 'settings.env' },
    },
    question: 'What is `RELEASE` in the container?',
    subject: { variable: 'RELEASE' },
    choices: ['v42', EMPTY, NOT_SET],
    answer: 'v42',
    explanation: 'Before kustomize 5.0.0, such a line takes its value from the shell that ran the build.',
    twist: {
      label: 'Build with kustomize 5.8.1',
      settings: { kustomize: '5.8.1' },
      answer: EMPTY,
      explanation:
        'From 5.0.0 the value is empty, and the build gives no error. Upgrading kubectl is enough to get this.',
    },
  },
];
