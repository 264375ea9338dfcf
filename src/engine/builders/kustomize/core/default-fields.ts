import { type Caches, Recent } from '../../../model/caches.ts';
import { isAtLeast, type Releases } from '../../../model/release.ts';
import { type FieldSpec, fieldSpec } from './field-specs.ts';
import { kustomizeReleases } from './releases.ts';
import type { Gvk } from './resources.ts';

const varsInAnnotations = kustomizeReleases.change('3.5.4', 'vars are replaced in metadata.annotations.');
export const varsInNfs = kustomizeReleases.change(
  '3.5.5',
  'vars are replaced in the nfs.server of a pod’s volumes, except in a StatefulSet or CronJob.',
);
const templatesByKind = kustomizeReleases.change(
  '5.0.0',
  'includeTemplates reaches the templates of each built-in workload. Before, it reached spec.template of any kind that had labels there, and so no CronJob.',
);

export const FIELD_LISTS = [
  'namespace',
  'namePrefix',
  'nameSuffix',
  'commonLabels',
  'labels',
  'templateLabels',
  'commonAnnotations',
  'images',
  'replicas',
  'varReference',
  'nameReference',
] as const;

/** The fields that each of kustomize's steps works on, under the names that a configuration uses. */
export type FieldLists = Readonly<Record<(typeof FIELD_LISTS)[number], readonly FieldSpec[]>>;

/** `Kind`, `version/Kind` or `group/version/Kind`, where a part may be empty. */
function parseType(type: string): Gvk {
  const [kind = '', version = '', group = ''] = type.split('/').reverse();
  return { group, version, kind };
}

/** Each path in each type; both are separated by spaces. A path that ends in `!` is created. */
const specs = (types: string, paths: string, base = ''): FieldSpec[] =>
  types
    .split(' ')
    .flatMap((type) =>
      paths.split(' ').map((path) => fieldSpec(parseType(type), base + path.replace('!', ''), path.endsWith('!'))),
    );

const TEMPLATE = 'spec/template/spec/';
const POD_SPECS = new Map([
  ['Pod', 'spec/'],
  ['PodTemplate', 'template/spec/'],
  ['CronJob', `spec/jobTemplate/${TEMPLATE}`],
]);
const WORKLOADS = 'Pod Deployment DaemonSet StatefulSet Job CronJob';

const inPods = (kinds: string, paths: string): FieldSpec[] =>
  kinds.split(' ').flatMap((kind) => specs(kind, paths, POD_SPECS.get(kind) ?? TEMPLATE));

const inContainers = (paths: string, lists = ['containers', 'initContainers']): string =>
  lists.flatMap((list) => paths.split(' ').map((path) => `${list}/${path}`)).join(' ');

const naming = (type: string, ...fields: FieldSpec[][]): FieldSpec[] =>
  fields.flat().map((spec) => ({ ...spec, refersTo: parseType(type) }));

const RBAC = 'rbac.authorization.k8s.io//';
const ADMISSION = 'admissionregistration.k8s.io//';
const BINDINGS = `${RBAC}RoleBinding ${RBAC}ClusterRoleBinding`;
const NGINX = 'metadata/annotations/nginx.ingress.kubernetes.io\\/';

function nameReferences(): FieldSpec[] {
  const inAllPods = (paths: string): FieldSpec[] => inPods(`${WORKLOADS} ReplicaSet PodTemplate`, paths);
  const inMostPods = (path: string): FieldSpec[] => inPods(`${WORKLOADS} ReplicationController`, path);
  const sources = (kind: string): string =>
    `${inContainers(`env/valueFrom/${kind}KeyRef/name envFrom/${kind}Ref/name`)} volumes/projected/sources/${kind}/name`;
  const roles = specs('Role ClusterRole', 'rules/resourceNames');
  return [
    ...['Deployment', 'ReplicationController', 'ReplicaSet', 'StatefulSet'].map((kind) =>
      naming(kind, specs('HorizontalPodAutoscaler', 'spec/scaleTargetRef/name')),
    ),
    naming(
      'v1/ConfigMap',
      inAllPods(`${sources('configMap')} volumes/configMap/name`),
      roles,
      specs('Node', 'spec/configSource/configMap'),
      specs('Ingress', 'fastcgi-params-configmap', NGINX),
    ),
    naming(
      'v1/Secret',
      inAllPods(`${sources('secret')} volumes/secret/secretName imagePullSecrets/name`),
      roles,
      specs('Ingress', 'spec/tls/secretName metadata/annotations/ingress.kubernetes.io\\/auth-secret'),
      specs('Ingress', 'auth-secret auth-tls-secret', NGINX),
      specs('ServiceAccount', 'imagePullSecrets/name'),
      specs('StorageClass', 'secretName adminSecretName userSecretName secretRef', 'parameters/'),
      specs('serving.knative.dev/v1/Service', 'containers/env/valueFrom/secretKeyRef/name', TEMPLATE),
      specs('PersistentVolume', 'spec/azureFile/secretName'),
    ),
    naming(
      'v1/Service',
      specs('apps//StatefulSet', 'spec/serviceName'),
      specs('Ingress', 'serviceName service/name', 'spec/rules/http/paths/backend/'),
      specs('Ingress', 'spec/backend/serviceName spec/defaultBackend/service/name'),
      specs('apiregistration.k8s.io//APIService', 'spec/service/name'),
      specs(
        `${ADMISSION}ValidatingWebhookConfiguration ${ADMISSION}MutatingWebhookConfiguration`,
        'webhooks/clientConfig/service',
      ),
    ),
    naming(`${RBAC}Role`, specs(`${RBAC}RoleBinding`, 'roleRef/name')),
    naming(`${RBAC}ClusterRole`, specs(BINDINGS, 'roleRef/name')),
    naming('v1/ServiceAccount', specs(BINDINGS, 'subjects'), inMostPods('serviceAccountName')),
    naming('v1/PersistentVolumeClaim', inMostPods('volumes/persistentVolumeClaim/claimName')),
    naming(
      'v1/PersistentVolume',
      specs('PersistentVolumeClaim', 'spec/volumeName'),
      specs('ClusterRole', 'rules/resourceNames'),
    ),
    naming(
      'storage.k8s.io/v1/StorageClass',
      specs('PersistentVolume PersistentVolumeClaim', 'spec/storageClassName'),
      specs('StatefulSet', 'spec/volumeClaimTemplates/spec/storageClassName'),
    ),
    naming('scheduling.k8s.io/v1/PriorityClass', inMostPods('priorityClassName')),
    naming(
      `${ADMISSION}ValidatingAdmissionPolicy`,
      specs(`${ADMISSION}ValidatingAdmissionPolicyBinding`, 'spec/policyName'),
    ),
  ].flat();
}

const varReferences = (): FieldSpec[] => [
  ...inPods(`${WORKLOADS} ReplicaSet`, inContainers('command args env/value volumeMounts/mountPath')),
  ...inPods('Pod Deployment DaemonSet Job ReplicaSet', 'volumes/nfs/server'),
  ...specs('Deployment', 'spec/template/metadata/annotations'),
  ...specs('Ingress', 'spec/rules/host spec/tls/hosts spec/tls/secretName'),
  ...specs('Service', 'spec/ports/port spec/ports/targetPort'),
  ...specs('StatefulSet', 'spec/volumeClaimTemplates/spec/nfs/server'),
  ...specs('PersistentVolume', 'spec/nfs/server'),
  // kustomize's own path for a CronJob lacks a spec, and so misses the pod's volumes.
  ...specs('CronJob', 'spec/jobTemplate/spec/template/volumes/nfs/server'),
  ...specs('', 'metadata/labels metadata/annotations'),
];

const inTemplates = (field: string): FieldSpec[] => [
  ...specs('', `metadata/${field}!`),
  ...specs('v1/ReplicationController Deployment ReplicaSet DaemonSet batch//Job', `spec/template/metadata/${field}!`),
  ...specs(field === 'labels' ? 'apps//StatefulSet' : 'StatefulSet', `spec/template/metadata/${field}!`),
  ...(field === 'labels' ? specs('apps//StatefulSet', 'spec/volumeClaimTemplates[]/metadata/labels!') : []),
  ...specs('batch//CronJob', `metadata/${field}! spec/template/metadata/${field}!`, 'spec/jobTemplate/'),
];

function selectors(): FieldSpec[] {
  const during = 'DuringSchedulingIgnoredDuringExecution';
  const terms = ['podAffinity', 'podAntiAffinity'].flatMap((affinity) => [
    `affinity/${affinity}/preferred${during}/podAffinityTerm`,
    `affinity/${affinity}/required${during}`,
  ]);
  return [
    specs('v1/Service v1/ReplicationController', 'spec/selector!'),
    specs('Deployment ReplicaSet DaemonSet apps//StatefulSet', 'spec/selector/matchLabels!'),
    specs('batch//Job policy//PodDisruptionBudget', 'spec/selector/matchLabels'),
    specs('batch//CronJob', 'spec/jobTemplate/spec/selector/matchLabels'),
    ...[...terms, 'topologySpreadConstraints'].map((term) =>
      specs('apps//Deployment apps//StatefulSet', `${term}/labelSelector/matchLabels`, TEMPLATE),
    ),
    ...['', 'ingress/from/', 'egress/to/'].map((peer) =>
      specs('networking.k8s.io//NetworkPolicy', `spec/${peer}podSelector/matchLabels`),
    ),
  ].flat();
}

function allFields(): FieldLists {
  const images = 'containers[]/image! initContainers[]/image! volumes[]/image/reference!';
  const conversion = 'spec/conversion/webhook/clientConfig/service/namespace';
  return {
    namespace: [
      ...specs('v1/Namespace', 'metadata/name!'),
      ...specs('apiregistration.k8s.io//APIService', 'spec/service/namespace!'),
      ...specs('apiextensions.k8s.io//CustomResourceDefinition', conversion),
    ],
    namePrefix: specs('', 'metadata/name'),
    nameSuffix: specs('', 'metadata/name'),
    commonLabels: [...selectors(), ...inTemplates('labels')],
    labels: [],
    templateLabels: inTemplates('labels'),
    commonAnnotations: inTemplates('annotations'),
    images: [...specs('', images, 'spec/'), ...specs('', images, TEMPLATE)],
    replicas: specs('Deployment ReplicationController ReplicaSet StatefulSet', 'spec/replicas!'),
    varReference: varReferences(),
    nameReference: nameReferences(),
  };
}

/** The release that first had a field, by a pattern for `list:referred kind:kind:path`. */
const ARRIVALS: readonly [from: string, field: RegExp][] = [
  ['2.1.0', /^var.*((Job:.*initContainers|ReplicaSet:.*)\/(command|args|env)|CronJob:.*mountPath|secretName)/],
  ['2.1.0', /ConfigMap:CronJob:.*initContainers\/envFrom|CronJob:.*projected|ServiceAccount:Job|:StorageClass:P/],
  ['3.0.0', /auth-tls-secret|Service:spec\/ports/],
  ['3.1.0', /:(Pod|ReplicaSet|DaemonSet|Job):.*projected|PersistentVolume:ClusterRole|StorageClass:StatefulSet/],
  [varsInAnnotations.from, /^varReference:::metadata\/annotations/],
  [varsInNfs.from, /nfs\/server|:PriorityClass:/],
  ['3.7.0', /StatefulSet:Horizontal|Secret:Service:/],
  ['3.8.2', /^images|^namespace::APIService/],
  ['3.8.3', /^namespace::Namespace/],
  ['3.8.5', /^varReference::Deployment:.*annotations/],
  ['3.8.6', /Ingress:.*service\/name/],
  ['3.8.9', /topologySpread|ConfigMap:(Cluster)?Role:|azureFile/],
  ['4.0.2', /fastcgi/],
  ['4.1.0', /conversion/],
  ['4.5.4', /:PodTemplate:(?!.*volumes\/configMap)/],
  ['5.4.3', /ValidatingAdmissionPolicy/],
  ['5.7.0', /image\/reference/],
];

/** Two fields were once written less exactly. */
function asOf(release: string, spec: FieldSpec): FieldSpec {
  if (spec.kind === 'Namespace' && !isAtLeast(release, '5.0.2')) return { ...spec, version: '' };
  return isAtLeast(release, '2.1.0') || !spec.path.includes('[]')
    ? spec
    : fieldSpec(spec, spec.path.replace('[]', ''), spec.create);
}

function fieldsOfRelease(release: string): FieldLists {
  const later = ARRIVALS.filter(([from]) => !isAtLeast(release, from));
  const lists = Object.entries(allFields()).map(([list, fields]) => [
    list,
    fields
      .filter(
        ({ refersTo, kind, path }) =>
          !later.some(([, field]) => field.test([list, refersTo?.kind, kind, path].join(':'))),
      )
      .map((spec) => asOf(release, spec)),
  ]);
  const templates = templatesByKind.in({ kustomize: release })
    ? {}
    : { templateLabels: specs('', 'spec/template/metadata/labels') };
  return { ...Object.fromEntries(lists), ...templates } as FieldLists;
}

class FieldsByRelease extends Recent<readonly [string, FieldLists]> {}

export function defaultFields(releases: Releases, caches: Caches): FieldLists {
  const release = kustomizeReleases.chosen(releases);
  return caches.of(FieldsByRelease).get(
    ([known]) => known === release,
    () => [release, fieldsOfRelease(release)],
  )[1];
}

export const OWN_LABELS = specs('', 'metadata/labels!');
