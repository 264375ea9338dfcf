import type { Releases } from '../../model/release.ts';
import { postgresReleases } from './releases.ts';

/** The settings that bear on env, by their section in an OperatorConfiguration. The top level has no name. */
const SECTIONS: readonly (readonly [section: string, keys: RegExp])[] = [
  [
    '',
    /^(etcd_host|enable_(pgversion_env_var|spilo_wal_path_compat|team_id_\w+)|kubernetes_use_configmaps|sidecars|sidecar_docker_images|set_memory_request_to_limit|docker_image|ignore_resources_\w+)$/,
  ],
  ['users', /^(super|replication)_username$/],
  [
    'kubernetes',
    /^(cluster_(labels|name_label)|pod_(role_label|environment_\w+|service_account_name)|secret_name_template|enable_(pod_disruption_budget|sidecars|init_containers|cross_namespace_secret)|inherited_\w+|custom_pod_annotations|infrastructure_roles_\w+|watched_namespace)$/,
  ],
  ['teams_api', /^(pam_\w+|protected_role_names)$/],
  ['aws_or_gcp', /^(wal_\w+|gcp_credentials|log_s3_bucket|irsa_role_arn|kube_iam_role)$/],
  ['major_version_upgrade', /major_version/],
  ['patroni', /failsafe_mode$/],
  ['connection_pooler', /^connection_pooler_/],
  ['logical_backup', /^logical_backup_/],
  ['postgres_pod_resources', /^(default|min|max)_(cpu|memory)_/],
  ['scalyr', /^scalyr_/],
];

export const sectionOf = (key: string): string | undefined => SECTIONS.find(([, keys]) => keys.test(key))?.[0];

export const isSection = (key: string): boolean => SECTIONS.some(([section]) => section === key);

/** As a ConfigMap spells them. */
export const DEFAULTS = {
  enable_pgversion_env_var: 'true',
  super_username: 'postgres',
  replication_username: 'standby',
  cluster_labels: 'application:spilo',
  cluster_name_label: 'cluster-name',
  pod_role_label: 'spilo-role',
  secret_name_template: '{username}.{cluster}.credentials.{tprkind}.{tprgroup}',
  enable_pod_disruption_budget: 'true',
  enable_sidecars: 'true',
  enable_init_containers: 'true',
  pod_service_account_name: 'postgres-pod',
  pam_role_name: 'zalandos',
  pam_configuration: 'https://info.example.com/oauth2/tokeninfo?access_token= uid realm=/employees',
  protected_role_names: 'admin,cron_admin',
  enable_patroni_failsafe_mode: 'false',
  connection_pooler_number_of_instances: '2',
  connection_pooler_max_db_connections: '60',
  connection_pooler_mode: 'transaction',
  connection_pooler_schema: 'pooler',
  connection_pooler_user: 'pooler',
  logical_backup_provider: 's3',
  logical_backup_s3_bucket_prefix: 'spilo',
  scalyr_server_url: 'https://upload.eu.scalyr.com',
};

const usesConfigMaps = postgresReleases.change('2.0.0', 'kubernetes_use_configmaps is on by default.');
export const noDefaultResources = postgresReleases.change(
  '1.11.0',
  'Pods have no default or minimum resources, a limit is raised to its request, and huge pages are passed on.',
);

const OLD_RESOURCES = {
  default_cpu_request: '100m',
  default_memory_request: '100Mi',
  default_cpu_limit: '1',
  default_memory_limit: '500Mi',
  min_cpu_limit: '250m',
  min_memory_limit: '250Mi',
};

/** The Postgres versions that a release accepts. The default target of an upgrade is the newest of them. */
export interface Majors {
  readonly oldest: number;
  readonly minimal: number;
  readonly newest: number;
}

const MAJORS = (
  [
    ['2.0.0', 14, 14, 18],
    ['1.14.0', 13, 13, 17],
    ['1.13.0', 12, 12, 16],
    ['1.11.0', 11, 12, 16],
    ['1.9.0', 10, 11, 15],
  ] as const
).map(([from, oldest, minimal, newest]) => ({
  oldest,
  minimal,
  newest,
  change: postgresReleases.change(
    from,
    `Postgres ${oldest} to ${newest} is accepted. A full upgrade moves anything older than ${minimal} to ${newest}.`,
  ),
}));

export const majorsOf = (releases: Releases): Majors =>
  MAJORS.find(({ change }) => change.in(releases)) ?? { oldest: 9.5, minimal: 9.6, newest: 14 };

export function defaultsOf(releases: Releases): ReadonlyMap<string, string> {
  const { minimal, newest } = majorsOf(releases);
  return new Map([
    ...Object.entries(DEFAULTS),
    ...Object.entries(noDefaultResources.in(releases) ? {} : OLD_RESOURCES),
    ['kubernetes_use_configmaps', String(usesConfigMaps.in(releases))],
    ['minimal_major_version', String(minimal)],
    ['target_major_version', String(newest)],
  ]);
}
