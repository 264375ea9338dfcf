import { tgzOf } from '../support/archives.ts';

const DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }}-{{ .Chart.Name }}}
spec:
  selector: {matchLabels: {app: a}}
  template:
    metadata: {labels: {app: a}}
    spec:
      containers:
        - name: {{ .Chart.Name }}
          image: a:1
          env:
            - {name: LOG_LEVEL, value: {{ .Values.logLevel | quote }}}
            - {name: DB_URL, value: "db://{{ .Values.db.host }}:{{ .Values.db.port }}"}
            - {name: CHART, value: "{{ .Chart.Version }} in {{ .Release.Namespace }}"}
            - {name: KUBE, value: "{{ .Capabilities.KubeVersion.Minor }} {{ .Capabilities.APIVersions.Has "x/v1" }}"}
            - {name: MODE, value: fixed}
            {{- if .Values.tracing }}
            - {name: TRACING, value: "on"}
            {{- end }}
            {{- range $name, $value := .Values.extra }}
            - {name: {{ $name }}, value: {{ $value | toString | quote }}}
            {{- end }}
`;

/** A chart's files under `folder`. `more` goes into its Chart.yaml. */
export const chartFiles = (folder, { name = folder.split('/').at(-1), version = '1.0.0', more = '' } = {}) => ({
  [`${folder}/Chart.yaml`]: `apiVersion: v2\nname: ${name}\nversion: ${version}\n${more}`,
  [`${folder}/values.yaml`]: 'logLevel: info\ndb:\n  host: localhost\n  port: 5432\ntracing: false\nextra: {}\n',
  [`${folder}/templates/deployment.yaml`]: DEPLOYMENT,
});

export const packaged = (name, options = {}, files = {}) => tgzOf({ ...chartFiles(name, options), ...files });

export const dependsOn = (name, version, repository) =>
  `dependencies:\n  - {name: ${name}, version: "${version}", repository: "${repository}"}\n`;

export const helmRelease = (name, chart, version, values = '{}') => `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: ${name}, namespace: shop}
spec:
  interval: 1h
  chart: {spec: {chart: "${chart}", version: "${version}", sourceRef: {kind: HelmRepository, name: charts}}}
  values: ${values}
`;

/** A Flux repository whose cluster deploys `apps`, with one release of the chart `web` at `url`. */
export const fluxFiles = (url) => ({
  'clusters/prod/apps.yaml': `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: flux-system}
spec:
  interval: 1h
  prune: true
  path: ./apps
  sourceRef: {kind: GitRepository, name: flux-system}
  postBuild: {substitute: {ZONE: east}}
`,
  'apps/source.yaml': `apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: charts, namespace: shop}
spec: {interval: 1h, url: "${url}"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: defaults, namespace: shop}
data:
  values.yaml: |
    extra:
      REGION: west
`,
  'apps/web.yaml': `${helmRelease('web', 'web', '1.0.0', '\n    extra:\n      REGION: ${ZONE}\n      DB_PASSWORD: hunter2hunter2')}  valuesFrom: [{kind: ConfigMap, name: defaults}]\n`,
});

/** Each container's variables by name, from `resolve --json`. */
export const valuesIn = (json) =>
  Object.fromEntries(
    JSON.parse(json).containers.map(({ workload, ownEnv }) => [
      workload,
      Object.fromEntries(ownEnv.map(({ name, value }) => [name, value])),
    ]),
  );
