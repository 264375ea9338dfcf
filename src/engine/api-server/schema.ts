import * as published from './schema.generated.ts';

// What the releases after the generated schema add, read from the Go types of k8s.io/api. The notation is the same,
// and a second `@` names the release that took a field away again.

export const { OLDEST_SCHEMA } = published;
export const NEWEST_SCHEMA = '1.37';

/** Each with its first release, and whether it has a namespace. */
const LATER_KINDS: readonly (readonly [string, string, boolean])[] = [
  ['admissionregistration.k8s.io/v1 MutatingAdmissionPolicy', '1.36', false],
  ['admissionregistration.k8s.io/v1 MutatingAdmissionPolicyBinding', '1.36', false],
  ['certificates.k8s.io/v1 ClusterTrustBundle', '1.37', false],
  ['certificates.k8s.io/v1 PodCertificateRequest', '1.37', true],
  ['resource.k8s.io/v1 DeviceTaintRule', '1.37', false],
  ['storagemigration.k8s.io/v1 StorageVersionMigration', '1.37', false],
];

const [DEFAULT_USER, USER] = [{ defaultUser: 'int64@1.37' }, { user: 'int64@1.37' }];

const LATER_FIELDS: typeof published.TYPES = {
  ClusterTrustBundleProjection: USER,
  ConfigMapVolumeSource: DEFAULT_USER,
  DownwardAPIVolumeFile: USER,
  DownwardAPIVolumeSource: DEFAULT_USER,
  EmptyDirVolumeSource: { mode: 'int32@1.37' },
  GRPCAction: { mode: 'string@1.37' },
  HTTPGetAction: { protocol: 'string@1.37' },
  JobSpec: { scheduling: 'any@1.37' },
  KeyToPath: USER,
  PodCertificateProjection: { userAnnotations: '{}string@1.35', ...USER },
  PodSpec: { workloadRef: 'any@1.35@1.36', schedulingGroup: 'any@1.36', evictionResponders: 'any@1.37' },
  ProjectedVolumeSource: DEFAULT_USER,
  SecretVolumeSource: DEFAULT_USER,
  ServiceAccountTokenProjection: USER,
  VolumeMount: { bindMountOptions: '[]string@1.37' },
};

export const KINDS: typeof published.KINDS = Object.fromEntries([
  ...Object.entries(published.KINDS).map(([key, [first, last, hasNamespace]]) => [
    key,
    [first, last === published.NEWEST_SCHEMA ? NEWEST_SCHEMA : last, hasNamespace],
  ]),
  ...LATER_KINDS.map(([key, first, hasNamespace]) => [key, [first, NEWEST_SCHEMA, hasNamespace]]),
]);

export const TYPES: typeof published.TYPES = Object.fromEntries(
  Object.entries(published.TYPES).map(([type, fields]) => [type, { ...fields, ...LATER_FIELDS[type] }]),
);
