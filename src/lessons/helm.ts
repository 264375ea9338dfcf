import { EMPTY, type Lesson, NOT_SET } from './lesson.ts';
import { APP, deployment } from './manifests.ts';

/** The chart `api`, with one Deployment. */
const chart = (defaults: string, container: string): Record<string, string> => ({
  'chart/Chart.yaml': 'apiVersion: v2\nname: api\nversion: 1.0.0\n',
  'chart/values.yaml': defaults,
  'chart/templates/deployment.yaml': deployment(container),
});

export const HELM_LESSONS: readonly Lesson[] = [
  {
    id: 'helm-lists',
    title: 'Two values files',
    topic: 'Helm',
    intro:
      'The release is installed with `-f common.yaml -f prod.yaml`. Each file adds one variable through `extraEnv`.',
    scenario: {
      files: {
        'prod.yaml': 'extraEnv:\n  - name: REGION\n    value: eu-west-1\n',
        'common.yaml': 'extraEnv:\n  - name: TIMEOUT\n    value: 30s\n',
        ...chart(
          'extraEnv: []\n',
          `
        env:
          {{- toYaml .Values.extraEnv | nindent 12 }}`,
        ),
      },
      settings: { helmArgs: ['api', 'chart', '-f', 'common.yaml', '-f', 'prod.yaml'] },
      view: { container: APP, row: 'TIMEOUT', file: 'prod.yaml' },
    },
    question: 'What is `TIMEOUT` in the container?',
    subject: { variable: 'TIMEOUT' },
    choices: ['30s', EMPTY, NOT_SET],
    answer: NOT_SET,
    explanation: 'Helm merges maps, but never lists. The `extraEnv` of the later file replaces the earlier one whole.',
    twist: {
      label: 'Repeat the entry in prod.yaml',
      edit: { file: 'prod.yaml', from: 'extraEnv:\n', to: 'extraEnv:\n  - name: TIMEOUT\n    value: 30s\n' },
      answer: '30s',
      explanation: 'The last list has to be complete. A chart that takes its variables as a map has no such trap.',
    },
  },
  {
    id: 'helm-numbers',
    title: 'A million rows',
    topic: 'Helm',
    intro: 'The template passes `rowLimit` through `quote`, and `prod.yaml` raises it to a million.',
    scenario: {
      files: {
        'prod.yaml': 'rowLimit: 1000000\n',
        ...chart(
          'rowLimit: 500\n',
          `
        env:
          - name: ROW_LIMIT
            value: {{ .Values.rowLimit | quote }}`,
        ),
      },
      settings: { helmArgs: ['api', 'chart', '-f', 'prod.yaml'] },
      view: { container: APP, row: 'ROW_LIMIT', file: 'prod.yaml' },
    },
    question: 'What is `ROW_LIMIT` in the container?',
    subject: { variable: 'ROW_LIMIT' },
    choices: ['1000000', '1e+06', '500'],
    answer: '1e+06',
    explanation:
      'Helm reads every number in a values file as a float, and prints a float of a million or more with an exponent.',
    twist: {
      label: 'Quote it in prod.yaml',
      edit: { file: 'prod.yaml', from: '1000000', to: '"1000000"' },
      answer: '1000000',
      explanation: 'In quotes it is text, which arrives as you wrote it.',
    },
  },
  {
    id: 'helm-default',
    title: 'Turning a feature off',
    topic: 'Helm',
    intro: 'The template falls back on `true` where `telemetry` has no value. `prod.yaml` sets it to `false`.',
    scenario: {
      files: {
        'prod.yaml': 'telemetry: false\n',
        ...chart(
          '# telemetry: true\n',
          `
        env:
          - name: TELEMETRY
            value: {{ .Values.telemetry | default true | quote }}`,
        ),
      },
      settings: { helmArgs: ['api', 'chart', '-f', 'prod.yaml'] },
      view: { container: APP, row: 'TELEMETRY', file: 'chart/templates/deployment.yaml' },
    },
    question: 'What is `TELEMETRY` in the container?',
    subject: { variable: 'TELEMETRY' },
    choices: ['false', 'true', EMPTY],
    answer: 'true',
    explanation: '`default` takes `false`, `0` and an empty text for no value at all.',
    twist: {
      label: 'Quote it in prod.yaml',
      edit: { file: 'prod.yaml', from: 'false', to: '"false"' },
      answer: 'false',
      explanation: 'The text `"false"` is not empty, so `default` keeps it. Take care: an `if` on it would hold, too.',
    },
  },
];
