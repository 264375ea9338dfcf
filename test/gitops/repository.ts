import { readdirSync, readFileSync, statSync } from 'node:fs';
import { expect } from 'vitest';
import { stringify } from 'yaml';
import { resolve } from '../../src/index.ts';
import { recorded } from '../support/cases.ts';

export const URL_OF_FILES = 'https://git.example.com/team/fleet.git';

export const yaml = (...objects) =>
  objects
    .map((each) => stringify(each, { compat: 'yaml-1.1', lineWidth: 0, aliasDuplicateObjects: false }))
    .join('---\n');

const object = (apiVersion, kind, name, namespace, rest) => ({
  apiVersion,
  kind,
  metadata: { name, namespace },
  ...rest,
});

export const source = (kind, name, spec, namespace = 'flux-system') =>
  object('source.toolkit.fluxcd.io/v1', kind, name, namespace, { spec });

export const OWN_SOURCE = { kind: 'GitRepository', name: 'flux-system', namespace: 'flux-system' };

export const kustomization = (name, path, spec = {}) =>
  object('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', name, 'flux-system', {
    spec: { path, sourceRef: OWN_SOURCE, ...spec },
  });

export const helmRelease = (name, spec = {}) =>
  object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', name, 'shop', {
    spec: { chart: spec.chartRef ? undefined : { spec: { chart: './charts/web', sourceRef: OWN_SOURCE } }, ...spec },
  });

export const applicationSpec = (from, more = {}) => ({
  project: 'default',
  destination: { server: 'https://kubernetes.default.svc', namespace: 'shop' },
  ...(Array.isArray(from)
    ? { sources: from.map((each) => ({ repoURL: URL_OF_FILES, ...each })) }
    : { source: { repoURL: URL_OF_FILES, ...from } }),
  ...more,
});

export const application = (name, from, more) =>
  object('argoproj.io/v1alpha1', 'Application', name, 'argocd', { spec: applicationSpec(from, more) });

export const applicationSet = (generators, name, spec, more = {}) =>
  object('argoproj.io/v1alpha1', 'ApplicationSet', 'set', 'argocd', {
    spec: { generators, template: { metadata: { name }, spec }, ...more },
  });

export const configMap = (name, data, namespace = 'flux-system') =>
  object('v1', 'ConfigMap', name, namespace, { data });

export const secret = (name, stringData, namespace = 'flux-system') =>
  object('v1', 'Secret', name, namespace, { stringData });

export function pod(name, env = {}, container = {}, namespace = 'shop') {
  const list = Object.entries(env).map(([key, value]) => ({ name: key, value }));
  return object('v1', 'Pod', name, namespace ?? undefined, {
    spec: { containers: [{ name: 'app', image: 'web:1', env: list, ...container }] },
  });
}

/** A chart whose pod has each key of `env` as a variable. */
export const chart = (folder = 'charts/web', version = '1.0.0', defaults = { LEVEL: 'chart' }) => ({
  [`${folder}/Chart.yaml`]: yaml({ apiVersion: 'v2', name: 'web', version }),
  [`${folder}/values.yaml`]: yaml({ env: defaults }),
  [`${folder}/templates/pod.yaml`]: `apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}
spec:
  containers:
    - name: app
      image: web:{{ .Chart.Version }}
      env:
        {{- range $name, $value := .Values.env }}
        - name: {{ $name }}
          value: {{ $value | quote }}
        {{- end }}
`,
});

/** What SOPS writes for a value. */
export const ciphertext = (data = 'Zm9vYmFy') =>
  ['ENC[AES256_GCM', `data:${data}`, `iv:${'A'.repeat(43)}=`, 'tag:AAAA', 'type:str]'].join();

export const encrypted = (fields) => ({ ...fields, sops: { mac: ciphertext(), version: '3.9.0' } });

export function filesOf(name) {
  const top = new URL(`faults/${name}/`, import.meta.url);
  const paths = readdirSync(top, { recursive: true }).filter((path) => statSync(new URL(path, top)).isFile());
  return Object.fromEntries(paths.map((path) => [path, readFileSync(new URL(path, top), 'utf8')]));
}

/** Resolves files that are given as text, as an object, or as a list of objects. */
export function open(given, settings = {}) {
  const files = Object.fromEntries(
    Object.entries(given).map(([path, each]) => [path, typeof each === 'string' ? each : yaml(...[each].flat())]),
  );
  const report = resolve({ files, settings });
  expect(report.findings.filter(({ rule }) => rule === 'internal-error')).toEqual([]);
  const container = (name) => report.containers.find(({ workload }) => name === undefined || workload === name);
  const own = (name) => container(name).ownEnv.filter(({ winner }) => /^env/.test(winner.layer));
  const textAt = ({ file, line }) => `${file}: ${files[file].split('\n')[line - 1].trim()}`;
  return {
    files,
    report,
    container,
    textAt,
    env: (name) => Object.fromEntries(own(name).map((row) => [row.name, recorded(row.value)])),
    row: (variable, name) => own(name).find((row) => row.name === variable),
    finding: (wanted) => report.findings.find(({ rule }) => rule === wanted),
    statuses: Object.fromEntries(report.containers.map((each) => [`${each.namespace}/${each.workload}`, each.status])),
    problems: report.findings.filter(({ severity }) => severity !== 'info').map(({ rule }) => rule),
    caveats: report.caveats.map(({ message }) => message).join('\n'),
  };
}
