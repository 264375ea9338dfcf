import { EMPTY, type Lesson } from './lesson.ts';
import { deployment } from './manifests.ts';

const kustomization = (name: string, path: string, rest = ''): string => `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: ${name}
  namespace: flux-system
spec:
  interval: 10m
  prune: true
  sourceRef: { kind: GitRepository, name: flux-system }
  path: ${path}
${rest}`;

const REFERENCE = `\${DOMAIN}`;
const TARGET = '  targetNamespace: shop\n';
const VARIABLES = `  postBuild:
    substitute:
      DOMAIN: example.com
`;

export const GITOPS_LESSONS: readonly Lesson[] = [
  {
    id: 'flux-variables',
    title: 'A parent’s variables',
    topic: 'Flux and Argo CD',
    intro:
      'The Kustomization `apps` has the variable `DOMAIN`. It deploys the Kustomization `api`, which deploys the workload.',
    scenario: {
      files: {
        'cluster/apps.yaml': kustomization('apps', './apps', VARIABLES),
        'apps/api.yaml': kustomization('api', './api', TARGET),
        'api/app.yaml': deployment(`
        env:
          - name: PUBLIC_HOST
            value: api.${REFERENCE}`),
      },
      settings: { kustomizeRoot: 'cluster' },
      view: { container: 'shop/Deployment/api/app', row: 'PUBLIC_HOST', file: 'cluster/apps.yaml' },
    },
    question: 'What is `PUBLIC_HOST` in the container?',
    subject: { variable: 'PUBLIC_HOST' },
    choices: ['api.example.com', 'api.', `api.${REFERENCE}`],
    answer: `api.${REFERENCE}`,
    explanation:
      '`apps` substitutes only in its own output, which is the object `api`. That inherits nothing, and a Kustomization without variables substitutes nothing.',
    twist: {
      label: 'Give api the variable',
      edit: { file: 'apps/api.yaml', from: TARGET, to: TARGET + VARIABLES },
      answer: 'api.example.com',
      explanation: 'Now the Kustomization that builds the Deployment has `DOMAIN`. Its line is an input of the value.',
    },
  },
  {
    id: 'argo-values',
    title: 'Two kinds of inline values',
    topic: 'Flux and Argo CD',
    intro: 'An Application sets `logLevel` under `values`. Later, someone adds `region` under `valuesObject`.',
    scenario: {
      files: {
        'argo/api.yaml': `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: api
  namespace: argocd
spec:
  project: default
  destination: { name: in-cluster, namespace: shop }
  source:
    repoURL: https://git.example.com/team/fleet.git
    path: chart
    helm:
      values: |
        logLevel: debug
      valuesObject:
        region: eu-west-1
`,
        'chart/Chart.yaml': 'apiVersion: v2\nname: api\nversion: 1.0.0\n',
        'chart/values.yaml': 'logLevel: info\nregion: us-east-1\n',
        'chart/templates/app.yaml': deployment(`
        env:
          - name: LOG_LEVEL
            value: {{ .Values.logLevel | quote }}
          - name: REGION
            value: {{ .Values.region | quote }}`),
      },
      settings: { kustomizeRoot: 'argo' },
      view: { container: 'shop/Deployment/api/app', row: 'LOG_LEVEL', file: 'argo/api.yaml' },
    },
    question: 'What is `LOG_LEVEL` in the container?',
    subject: { variable: 'LOG_LEVEL' },
    choices: ['debug', 'info', EMPTY],
    answer: 'info',
    explanation:
      'Argo CD does not merge the two. Where `valuesObject` is present it ignores `values` whole, so the chart’s default is left.',
    twist: {
      label: 'Move it into valuesObject',
      edit: {
        file: 'argo/api.yaml',
        from: 'values: |\n        logLevel: debug\n      valuesObject:',
        to: 'valuesObject:\n        logLevel: debug',
      },
      answer: 'debug',
      explanation: 'With both keys in one place, both override the chart’s defaults.',
    },
  },
];
