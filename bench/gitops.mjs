// A made-up Flux repository against `helm template` for each of its releases. bench/run.mjs calls it.
import { join } from 'node:path';
import { stringify } from 'yaml';
import { times, writeFiles } from './generate.mjs';

const RELEASES = 100;
const RELEASES_OF_A_NAMESPACE = 10;
const MOST_MEGABYTES = 500;

const yaml = (...objects) => objects.map((each) => stringify(each, { aliasDuplicateObjects: false })).join('---\n');
const metadata = `metadata:
  name: {{ include "app.name" . }}
  labels: {{- include "app.labels" . | nindent 4 }}`;

const CHART = {
  'Chart.yaml': yaml({ apiVersion: 'v2', name: 'app', version: '1.0.0' }),
  'values.yaml': yaml({ port: 8080, settings: { TZ: 'UTC', LOG_LEVEL: 'info' }, containers: {} }),
  'templates/_helpers.tpl': `{{- define "app.name" }}{{ .Values.nameOverride | default .Release.Name | trunc 63 }}{{ end }}
{{- define "app.labels" -}}
app.kubernetes.io/name: {{ include "app.name" . }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version }}
{{- end }}`,
  'templates/configmap.yaml': `apiVersion: v1
kind: ConfigMap
${metadata}
data: {{- toYaml .Values.settings | nindent 2 }}
`,
  'templates/service.yaml': `apiVersion: v1
kind: Service
${metadata}
spec:
  selector: {{- include "app.labels" . | nindent 4 }}
  ports:
    - port: {{ .Values.port }}
`,
  'templates/deployment.yaml': `apiVersion: apps/v1
kind: Deployment
${metadata}
spec:
  selector:
    matchLabels: {{- include "app.labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "app.labels" . | nindent 8 }}
      annotations:
        checksum: {{ include (print .Template.BasePath "/configmap.yaml") . | sha256sum }}
    spec:
      containers:
        {{- range $name, $container := .Values.containers }}
        - name: {{ $name }}
          image: {{ required "An image is needed." $container.image }}
          envFrom:
            - configMapRef:
                name: {{ include "app.name" $ }}
          env:
            {{- range $key, $value := $container.env }}
            - name: {{ $key }}
              value: {{ tpl $value $ | quote }}
            {{- end }}
        {{- end }}
`,
};

const namespaceOf = (index) => `team-${Math.floor(index / RELEASES_OF_A_NAMESPACE)}`;
const folderOf = (index) => `apps/${namespaceOf(index)}/app-${index}`;
const flux = (group, version, kind, name, spec, namespace) => ({
  apiVersion: `${group}.toolkit.fluxcd.io/${version}`,
  kind,
  metadata: { name, namespace },
  spec,
});
const sourceRef = { kind: 'GitRepository', name: 'flux-system' };
const kustomization = (name, spec) =>
  flux('kustomize', 'v1', 'Kustomization', name, { sourceRef, ...spec }, 'flux-system');

function valuesOf(index, domain) {
  const options = Object.fromEntries(times(10, (key) => [`OPTION_${key}`, `option-${index}-${key}`]));
  const env = { ...options, URL: `https://{{ .Release.Name }}.${domain}` };
  return {
    settings: { LOG_LEVEL: 'warn' },
    containers: { app: { image: `example.com/app:${index}`, env }, proxy: { image: 'example.com/proxy:1', env: {} } },
  };
}

/** Each release has a Kustomization of its own, which its parent patches to give it the cluster's variables. */
export function fleet(count) {
  const postBuild = { substituteFrom: [{ kind: 'ConfigMap', name: 'vars' }] };
  const patches = [
    { target: { kind: 'Kustomization' }, patch: yaml([{ op: 'add', path: '/spec/postBuild', value: postBuild }]) },
  ];
  const vars = {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'vars', namespace: 'flux-system' },
    data: { DOMAIN: 'example.com' },
  };
  const files = {
    'clusters/prod/apps.yaml': yaml(vars, kustomization('apps', { path: './apps', patches })),
    'apps/kustomization.yaml': yaml({ resources: times(count, (index) => `../${folderOf(index)}/ks.yaml`) }),
  };
  for (const [path, text] of Object.entries(CHART)) files[`charts/app/${path}`] = text;
  for (let index = 0; index < count; index += 1) {
    const [name, folder] = [`app-${index}`, folderOf(index)];
    const spec = {
      releaseName: name,
      chartRef: { kind: 'OCIRepository', name },
      values: valuesOf(index, `\${DOMAIN}`),
    };
    files[`${folder}/ks.yaml`] = yaml(
      kustomization(name, { path: `./${folder}/app`, targetNamespace: namespaceOf(index) }),
    );
    files[`${folder}/app/kustomization.yaml`] = yaml({ resources: ['source.yaml', 'release.yaml'] });
    files[`${folder}/app/source.yaml`] = yaml(
      flux('source', 'v1', 'OCIRepository', name, { url: 'oci://example.com/charts/app', ref: { tag: '1.0.0' } }),
    );
    files[`${folder}/app/release.yaml`] = yaml(flux('helm', 'v2', 'HelmRelease', name, spec));
  }
  return files;
}

/** The files after a change to one variable of one release. */
export function editRelease(files, index) {
  const path = `${folderOf(index)}/app/release.yaml`;
  return { ...files, [path]: files[path].replace(`option-${index}-0`, 'edited') };
}

/** Helm is handed values that are already substituted, so its time leaves out all that Flux does. */
function helmTime(helm, folder, wallTime) {
  writeFiles(join(folder, 'app'), CHART);
  const values = times(RELEASES, (index) => [`app-${index}`, yaml(valuesOf(index, 'example.com'))]);
  writeFiles(join(folder, 'values'), Object.fromEntries(values));
  const loop =
    'for values in "$1"/values/*; do "$0" template "$(basename "$values")" "$1/app" -f "$values" || exit; done';
  return wallTime('sh', '-c', loop, helm, folder);
}

export function reportFleet({ helm, folder, measure, wallTime, report }) {
  const [ours, large] = [measure('release-edit', 'fleet', RELEASES), measure('resolve', 'fleet', 10 * RELEASES)];
  const real = helmTime(helm, join(folder, 'fleet'), wallTime);
  report(`${RELEASES} releases under Flux, against \`helm template\` for each`, ours.ms, real, 'ms', 1);
  report(`${RELEASES} releases: peak memory, against its limit`, ours.megabytes, MOST_MEGABYTES, 'MB', 1);
  report(`${RELEASES} releases: rendered again after an edit to one`, ours.rebuilt, 1, 'release', 1);
  report(`${RELEASES} releases: after that edit, against the first resolve`, ours.edit, ours.ms, 'ms');
  report(`1,000 releases, against ${RELEASES}`, large.ms, ours.ms, 'ms', 12);
}
