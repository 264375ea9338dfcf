import { whyNot } from '../../src/index.ts';
import { indent, run } from '../support/manifests.ts';

export const TEMPLATE = 'chart/templates/pod.yaml';

/** A Pod whose container's own lines begin on line 8. */
export const podTemplate = (container, name = 'web') => `apiVersion: v1
kind: Pod
metadata: {name: ${name}}
spec:
  containers:
    - name: app
      image: example.org/app:1
${indent(container.replace(/^\n/, ''), 6)}
`;

export const description = (name, more = '') => `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n${more}`;

/** Renders a chart of one Pod. `prod` is the user's values file, and `args` follow it. */
export function release({ container = '', defaults = '', prod, files, args = [], settings }) {
  const result = run(
    {
      'chart/Chart.yaml': description('shop'),
      'chart/values.yaml': defaults,
      [TEMPLATE]: podTemplate(container),
      ...(prod !== undefined && { 'prod.yaml': prod }),
      ...files,
    },
    { helmArgs: ['shop', 'chart', ...(prod === undefined ? [] : ['-f', 'prod.yaml']), ...args], ...settings },
  );
  return { ...result, why: (name) => whyNot(result.report, result.container, name) };
}

export const EXTRA_ENV = `{{- with .Values.extraEnv }}
{{- toYaml . | nindent 8 }}
{{- end }}`;

/** `env` with one entry on lines 9 and 10, and then the user's `extraEnv`. */
export const envWith = (value, name = 'X') => `env:\n  - name: ${name}\n    value: ${value}\n${EXTRA_ENV}`;

export const place = (located) => `${located.file}:${located.line}`;
