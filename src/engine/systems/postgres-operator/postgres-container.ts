import { dataOf } from '../../kubelet/data.ts';
import { objectNode, stringNode } from '../../model/build.ts';
import type { ApiObject } from '../../model/cluster.ts';
import { defineRule, type Finding } from '../../model/finding.ts';
import { at, itemsAt, type MapNode, mapsAt, type Scalar, textAt } from '../../model/node.ts';
import { headOriginOf } from '../../model/origin.ts';
import { fieldEntry, ignored, literal, secretEntry, withItems } from '../entries.ts';
import { cloneEntries, standbyEntries } from './clone-and-standby.ts';
import {
  clusterName,
  type Database,
  hasUnknownKeys,
  keysOf,
  passwordEntry,
  scopeSuffix,
  settingEntry,
  settingIfSet,
  sourceFinding,
} from './database.ts';
import { majorsOf } from './defaults.ts';
import { CLONE, EnvList, OPERATOR, POD_CONFIGMAP, POD_SECRET, SPEC_ENV, STANDBY, TLS, WAL } from './env-list.ts';
import { splitName } from './operators.ts';
import { postgresReleases } from './releases.ts';
import { resourcesOf } from './resources.ts';
import { spiloConfiguration, stringMapJson } from './spilo-configuration.ts';
import { tlsEntries } from './tls.ts';

const envFromIgnored = defineRule(
  'postgres-envfrom-ignored',
  'warning',
  'This release of postgres-operator has no `spec.envFrom`.',
  'List each name in `spec.env`, with `valueFrom`.',
);

export const specEnvComesFirst = postgresReleases.change(
  '1.9.0',
  'spec.env stands before the clone and standby entries. Both are kept, so the later one still wins. Before, the entry of spec.env was dropped.',
);
const needsPodSources = postgresReleases.change(
  '1.9.0',
  'A missing pod ConfigMap or pod Secret stops the cluster. Before, the operator went on without it.',
);
const hasBootstrapLabels = postgresReleases.change('1.15.0', 'KUBERNETES_BOOTSTRAP_LABELS is set.');
const readsEnvFrom = postgresReleases.change(
  '2.0.0',
  'spec.envFrom becomes the envFrom of postgres, below every env entry.',
);

function desiredVersion({ spec, config, releases }: Database): Scalar {
  const version = at(spec, 'postgresql', 'version');
  const minimal = Number(config.text('minimal_major_version'));
  // Release 1 looks versions up in a table, and takes one that is not there for zero.
  const isKnown = readsEnvFrom.in(releases) || minimal <= majorsOf(releases).newest;
  const upgrades = config.text('major_version_upgrade_mode') === 'full' && isKnown && Number(textAt(version)) < minimal;
  if (!upgrades) return stringNode(textAt(version) ?? '', version);
  return stringNode(
    config.text('target_major_version'),
    config.node('target_major_version') ?? config.node('major_version_upgrade_mode'),
  );
}

function ownEntries(database: Database): MapNode[] {
  const { spec, config, releases } = database;
  const switched = (name: string, key: string, value = 'true'): MapNode[] =>
    config.isOn(key) ? [{ ...settingEntry(name, database, key), ...literal(name, value, config.node(key)) }] : [];
  const labels = config.map('cluster_labels');
  const inKubernetes = [
    literal('DCS_ENABLE_KUBERNETES_API', 'true'),
    hasBootstrapLabels.in(releases)
      ? switched('KUBERNETES_BOOTSTRAP_LABELS', 'enable_pod_disruption_budget', '{"critical-operation":"true"}')
      : [],
    switched('KUBERNETES_USE_CONFIGMAPS', 'kubernetes_use_configmaps'),
  ].flat();
  return [
    literal('SCOPE', clusterName(database)),
    literal('PGROOT', '/home/postgres/pgdata/pgroot'),
    fieldEntry('POD_IP', 'status.podIP'),
    fieldEntry('POD_NAMESPACE', 'metadata.namespace'),
    settingEntry('PGUSER_SUPERUSER', database, 'super_username'),
    settingEntry('KUBERNETES_SCOPE_LABEL', database, 'cluster_name_label'),
    settingEntry('KUBERNETES_ROLE_LABEL', database, 'pod_role_label'),
    passwordEntry('PGPASSWORD_SUPERUSER', database, 'super_username'),
    settingEntry('PGUSER_STANDBY', database, 'replication_username'),
    passwordEntry('PGPASSWORD_STANDBY', database, 'replication_username'),
    settingEntry('PAM_OAUTH2', database, 'pam_configuration'),
    settingEntry('HUMAN_ROLE', database, 'pam_role_name'),
    switched('ENABLE_WAL_PATH_COMPAT', 'enable_spilo_wal_path_compat'),
    config.isOn('enable_pgversion_env_var') ? literal('PGVERSION', desiredVersion(database)) : [],
    literal('KUBERNETES_LABELS', labels.size > 0 ? stringMapJson(labels) : 'null', config.node('cluster_labels')),
    literal('SPILO_CONFIGURATION', spiloConfiguration(database), at(spec, 'patroni') ?? at(spec, 'postgresql')),
    config.text('etcd_host') ? settingEntry('ETCD_HOST', database, 'etcd_host') : inKubernetes,
  ].flat();
}

function walEntries(database: Database): MapNode[] {
  const bucket = (name: string, key: string, scope: string): MapNode[] =>
    settingIfSet(name, database, key).flatMap((entry) => [
      entry,
      literal(`${scope}_BUCKET_SCOPE_SUFFIX`, scopeSuffix(database)),
      literal(`${scope}_BUCKET_SCOPE_PREFIX`, '', at(entry, 'value')),
    ]);
  return [
    ...bucket('WAL_S3_BUCKET', 'wal_s3_bucket', 'WAL'),
    ...bucket('WAL_GS_BUCKET', 'wal_gs_bucket', 'WAL'),
    ...bucket('AZURE_STORAGE_ACCOUNT', 'wal_az_storage_account', 'WAL'),
    ...settingIfSet('GOOGLE_APPLICATION_CREDENTIALS', database, 'gcp_credentials'),
    ...bucket('LOG_S3_BUCKET', 'log_s3_bucket', 'LOG'),
  ];
}

/** One reference for each key. */
export const entriesOfSecret = (secret: ApiObject | undefined): MapNode[] =>
  keysOf(secret).map((key) => secretEntry(key, secret?.name ?? '', key, secret && dataOf(secret).get(key)?.node));

/** The values are copied, so the kubelet expands `$(VAR)` in them. */
function entriesOfConfigMap(configMap: ApiObject): MapNode[] {
  const { namespace, name } = configMap;
  return keysOf(configMap).map((key) => ({
    ...literal(key, dataOf(configMap).get(key)?.node ?? ''),
    label: `the pod ConfigMap ${name}`,
    holder: { kind: 'ConfigMap', namespace, name, key },
  }));
}

function addPodEnvironment(list: EnvList, database: Database): void {
  const { owner, config, cluster, operatorNamespace, releases } = database;
  const failure = (text: string): string | undefined =>
    needsPodSources.in(releases) ? `could not generate Spilo env vars: could not read ${text}` : undefined;
  const secretName = config.text('pod_environment_secret');
  const secret = cluster.get('Secret', owner.namespace, secretName);
  const [namespace, name] = splitName(config.text('pod_environment_configmap'), operatorNamespace);
  const configMap = cluster.get('ConfigMap', namespace, name) ?? cluster.get('ConfigMap', owner.namespace, name);
  list.addIfNew(POD_SECRET, entriesOfSecret(secret));
  if (secretName && hasUnknownKeys(secret, database)) list.addUnknownSource(`Secret ${secretName}`);
  list.addIfNew(POD_CONFIGMAP, configMap ? entriesOfConfigMap(configMap) : []);
  if (name && hasUnknownKeys(configMap, database)) list.addUnknownSource(`ConfigMap ${name}`);
  list.findings.push(
    ...sourceFinding(database, 'Secret', 'pod_environment_secret', secret, failure('Secret PodEnvironmentSecretName')),
    ...sourceFinding(
      database,
      'ConfigMap',
      'pod_environment_configmap',
      configMap,
      failure(`PodEnvironmentConfigMap: configmaps "${name}" not found`),
    ),
  );
}

function withEnvFrom(container: MapNode, { spec, releases }: Database, findings: Finding[]): MapNode {
  const entries = itemsAt(spec, 'envFrom');
  if (readsEnvFrom.in(releases) || entries.length === 0) return withItems(container, 'envFrom', entries);
  const reason = `postgres-operator has no spec.envFrom before ${readsEnvFrom.from}.`;
  const summary = `None of these keys arrives. ${reason} kubectl refuses the field, and laxer clients drop it.`;
  findings.push(
    envFromIgnored({
      at: headOriginOf(at(spec, 'envFrom')),
      summary,
      remedy: 'List each name in spec.env, with valueFrom.',
    }),
  );
  return withItems(
    container,
    'envFrom',
    [],
    entries.map((entry) => ignored(entry, reason)),
  );
}

/** The `postgres` container, and the list behind its `env`. */
export function postgresContainer(database: Database): { container: MapNode; list: EnvList } {
  const { spec, config, releases } = database;
  const list = new EnvList(releases).push(OPERATOR, ownEntries(database));
  if (specEnvComesFirst.in(releases)) list.addIfNew(SPEC_ENV, mapsAt(spec, 'env'));
  list.push(CLONE, cloneEntries(database)).push(STANDBY, standbyEntries(database));
  if (!specEnvComesFirst.in(releases)) list.addIfNew(SPEC_ENV, mapsAt(spec, 'env'));
  addPodEnvironment(list, database);
  list.addIfNew(WAL, walEntries(database));
  list.addIfNew(TLS, tlsEntries(database, 'SSL_CERTIFICATE_FILE', 'SSL_PRIVATE_KEY_FILE', 'SSL_CA_FILE'));
  const image = at(spec, 'dockerImage') ?? config.node('docker_image');
  const container = objectNode(
    { name: 'postgres', image, resources: resourcesOf(at(spec, 'resources'), database, true) },
    spec,
  );
  return { container: withEnvFrom(list.into(container), database, list.findings), list };
}
