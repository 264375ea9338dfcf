import { stringify } from 'yaml';
import { base64, object, oneLine, oneWord, pod } from './plants.ts';

// Secrets that only a chart, Flux or Argo CD makes such: nothing about their names or their text marks them.

const TEMPLATES = {
  'templates/secret.yaml': `apiVersion: v1
kind: Secret
metadata: {name: db}
data:
  A: {{ .Values.a | default "x" | toString | b64enc | quote }}
  {{- range $key, $value := .Values.more }}
  {{ $key }}: {{ $value | b64enc }}
  {{- end }}
stringData:
  B: {{ printf "db://app:%s/x" (.Values.b | default "x" | urlquery) | quote }}
  C: {{ toYaml .Values.config | quote }}
  D: {{ tpl (.Values.d | default "x") . | quote }}
  E: {{ .Files.Get "files/e.txt" | quote }}
`,
  'templates/optional.yaml': `{{- if .Values.enabled }}
apiVersion: v1
kind: Secret
metadata: {name: optional}
stringData:
  A: {{ .Values.optional | quote }}
{{- end }}
{{- if .Values.broken }}{{ fail (printf "cannot use %s" .Values.a) }}{{ end }}
{{- range .Values.objects }}
---
{{ toYaml . }}
{{- end }}
`,
  'templates/pod.yaml': `apiVersion: v1
kind: Pod
metadata: {name: api}
spec:
  containers:
    - name: app
      image: app
      envFrom: [{secretRef: {name: db}}]
      env:
        - {name: DB_PASSWORD, value: {{ .Values.login | default "x" | quote }} }
        - {name: LEVEL, value: {{ .Values.level | quote }} }
        - {name: SAME, value: {{ .Values.a | default "x" | quote }} }
`,
};

/** A chart whose values `a`, `b`, `config`, `d`, `more` and `optional` go into Secrets. */
export const chartIn = (folder, values = {}, more = {}) =>
  Object.fromEntries(
    Object.entries({
      'Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
      'values.yaml': [{ level: 'info', ...values }],
      ...TEMPLATES,
      ...more,
    }).map(([path, text]) => [`${folder}/${path}`, text]),
  );

const helm = (args, files = {}) => ({
  files: { ...chartIn('shop'), ...files },
  settings: { helmArgs: ['shop', 'shop', ...args] },
});
const withValues = (values, ...args) => helm(['-f', 'prod.yaml', ...args], { 'prod.yaml': [values] });
const escaped = (secret) => secret.replace(/[\\,{]/g, '\\$&');

const custom = (apiVersion, kind, name, spec) => ({ apiVersion, kind, metadata: { name, namespace: 'default' }, spec });
const source = custom('source.toolkit.fluxcd.io/v1', 'GitRepository', 'flux-system', { url: 'https://git.example/a' });
const sourceRef = { kind: 'GitRepository', name: 'flux-system' };
const helmRelease = (spec, chart = './shop') =>
  custom('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'shop', { chart: { spec: { chart, sourceRef } }, ...spec });
const flux = (spec, ...objects) => ({
  files: { ...chartIn('shop'), 'cluster/all.yaml': [source, helmRelease(spec), ...objects] },
});
const substituted = (postBuild, app, ...objects) => ({
  files: {
    'cluster/all.yaml': [
      source,
      custom('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', 'apps', {
        path: './apps',
        prune: true,
        targetNamespace: 'default',
        sourceRef,
        postBuild,
      }),
      ...objects,
    ],
    'apps/app.yaml': app,
  },
});
const application = (settings) => ({
  files: {
    ...chartIn('shop'),
    'apps/shop.yaml': [
      custom('argoproj.io/v1alpha1', 'Application', 'shop', {
        project: 'default',
        source: { repoURL: 'https://git.example/a', path: 'shop', helm: settings },
        destination: { server: 'https://kubernetes.default.svc', namespace: 'default' },
      }),
    ],
  },
});
const vars = (kind, rest) => object(kind, 'vars', { metadata: { name: 'vars', namespace: 'default' }, ...rest });
const from = (kind, rest = {}) => [{ kind, name: 'vars', ...rest }];
const usesA = [pod({ env: [{ name: 'PLAIN', value: 'x ${A} ${A^^} ${A:1}' }], args: ['--x=${A}'] })];
const fillsSecret = [
  pod({ envFrom: [{ secretRef: { name: 'db' } }] }),
  object('Secret', 'db', { stringData: { A: 'x${A}' } }),
];

export const CHART_PLANTS = {
  'a values file': (s) => withValues({ a: s }),
  'a default of the chart': (s) => ({ files: chartIn('shop', { a: s }) }),
  'a value that another overrides': (s) => withValues({ a: s }, '--set', 'a=other'),
  'a value that goes through functions': (s) => withValues({ b: s, d: s }),
  'a map of values': (s) => withValues({ more: { X: s }, config: { deep: [{ x: s }] } }),
  'a Secret among the values': (s) => withValues({ objects: [object('Secret', 'extra', { stringData: { A: s } })] }),
  'a value that is read into a secret name': (s) => withValues({ login: s }),
  'a value of a Secret that is switched off': (s) => withValues({ optional: s }),
  'a value of a render that fails': (s) => withValues({ a: s, broken: true }),
  'a values file that is not in use': (s) => helm([], { 'values-prod.yaml': [{ a: s }] }),
  'a file of the chart': (s) => helm([], { 'shop/files/e.txt': s }),
  'a file of the chart whose path is worked out, and a copy of it': (s) => {
    const word = `${s.replace(/\W/g, '')}7`;
    return helm(['--set', `level=${word}`], {
      'shop/templates/pod.yaml': `${TEMPLATES['templates/pod.yaml']}        {{ .Files.Get (print "docs/" "env.yaml") }}\n`,
      'shop/docs/env.yaml': `- {name: URL, value: password=${word}}`,
    });
  },
  '--set': (s) => helm(['--set', `level=warn,a=${escaped(s)}`]),
  '--set-string': (s) => helm([`--set-string=a=${escaped(s)}`]),
  '--set-json': (s) => helm(['--set-json', `config=${JSON.stringify({ x: [s] })}`]),
  '--set-literal': (s) => helm(['--set-literal', `a=${s}`]),
  '--set-file': (s) => helm(['--set-file', 'a=a.txt'], { 'a.txt': s }),
  'a flag of one side of a comparison': (s) => ({
    ...helm([]),
    view: { compare: { left: {}, right: { settings: { helmArgs: ['shop', 'shop', '--set-literal', `a=${s}`] } } } },
  }),
  'the values of a HelmRelease': (s) => flux({ values: { a: s, more: { X: s } } }),
  'a value named key': (s) => flux({ values: { config: { key: s } } }),
  'values from a Secret': (s) =>
    flux({ valuesFrom: from('Secret') }, vars('Secret', { data: { 'values.yaml': base64(stringify({ level: s })) } })),
  'a targetPath from a Secret': (s) =>
    flux(
      { valuesFrom: from('Secret', { valuesKey: 'x', targetPath: 'level' }) },
      vars('Secret', { stringData: { x: s.replace(/=/g, '') } }),
    ),
  'values from a ConfigMap': (s) =>
    flux(
      { valuesFrom: from('ConfigMap') },
      vars('ConfigMap', { data: { 'values.yaml': stringify({ level: 'warn', a: s, config: { key: s } }) } }),
    ),
  'a targetPath from a ConfigMap': (s) =>
    flux(
      { valuesFrom: from('ConfigMap', { valuesKey: 'x', targetPath: 'a' }) },
      vars('ConfigMap', { data: { x: oneWord(s) } }),
    ),
  'a release without its chart': (s) => ({
    files: {
      'all.yaml': [
        helmRelease({ values: { db: { password: s }, env: { API_TOKEN: s } }, valuesFrom: from('Secret') }, 'absent'),
        vars('Secret', { stringData: { 'values.yaml': stringify({ level: s, list: [s] }) } }),
      ],
    },
  }),
  'substituteFrom a Secret': (s) =>
    substituted({ substituteFrom: from('Secret') }, usesA, vars('Secret', { stringData: { A: s } })),
  'substitute into a Secret': (s) => substituted({ substitute: { A: oneWord(s) } }, fillsSecret),
  'substituteFrom a ConfigMap into a Secret': (s) =>
    substituted({ substituteFrom: from('ConfigMap') }, fillsSecret, vars('ConfigMap', { data: { A: oneWord(s) } })),
  'a default of a variable in a Secret': (s) =>
    substituted({ substitute: { B: 'b' } }, [object('Secret', 'db', { stringData: { A: `\${A:=${oneWord(s)}}` } })]),
  'a SOPS file with a value that is not encrypted': (s) =>
    substituted(
      { substituteFrom: from('Secret') },
      usesA,
      vars('Secret', {
        stringData: { A: s, B: 'ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:str]' },
        sops: { mac: 'ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:str]', version: '3.9.0' },
      }),
    ),
  'the valuesObject of an Application': (s) => application({ valuesObject: { a: s } }),
  'the values of an Application': (s) => application({ values: stringify({ a: s }) }),
  'a parameter of an Application': (s) => application({ parameters: [{ name: 'a', value: oneLine(s) }] }),
  'the values of kustomize’s helmCharts': (s) => ({
    files: {
      ...chartIn('charts/shop'),
      'kustomization.yaml': [{ helmCharts: [{ name: 'shop', releaseName: 'shop', valuesInline: { a: s } }] }],
    },
  }),
};
