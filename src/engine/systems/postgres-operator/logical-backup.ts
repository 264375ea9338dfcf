import { objectNode } from '../../model/build.ts';
import type { Finding } from '../../model/finding.ts';
import { at, type MapNode } from '../../model/node.ts';
import { fieldEntry, literal } from '../entries.ts';
import {
  clusterName,
  type Database,
  fieldIfSet,
  hasUnknownKeys,
  passwordEntry,
  scopeSuffix,
  settingEntry,
  settingIfSet,
  sourceFinding,
} from './database.ts';
import { CRONJOB_SECRET, EnvList, OPERATOR } from './env-list.ts';
import { entriesOfSecret } from './postgres-container.ts';
import { postgresReleases } from './releases.ts';

const hasAzure = postgresReleases.change('1.9.0', 'The logical backup gets its Azure settings.');
const readsSecret = postgresReleases.change(
  '1.11.0',
  'The keys of logical_backup_cronjob_environment_secret override the logical backup’s variables.',
);
const oneProvider = postgresReleases.change(
  '1.12.0',
  'The logical backup gets only its own provider’s settings, a bucket prefix, and spec.logicalBackupRetention.',
);
const omitsEmptyCredentials = postgresReleases.change(
  '1.13.0',
  'The logical backup gets Google credentials and an Azure key only where they are set.',
);

function ownEntries(database: Database): MapNode[] {
  const { config, releases } = database;
  const setting = (key: string): MapNode =>
    settingEntry(`LOGICAL_BACKUP_${key.toUpperCase()}`, database, `logical_backup_${key}`);
  const credential = (key: string): MapNode[] =>
    config.text(`logical_backup_${key}`) || !omitsEmptyCredentials.in(releases) ? [setting(key)] : [];
  const isNewer = oneProvider.in(releases);
  const retention = isNewer ? fieldIfSet('LOGICAL_BACKUP_S3_RETENTION_TIME', database, 'logicalBackupRetention') : [];
  const identity = [
    literal('SCOPE', clusterName(database)),
    settingEntry('CLUSTER_NAME_LABEL', database, 'cluster_name_label'),
    fieldEntry('POD_NAMESPACE', 'metadata.namespace'),
  ];
  const connection = [
    fieldIfSet('PG_VERSION', database, 'postgresql', 'version')[0] ?? literal('PG_VERSION', ''),
    literal('PGPORT', '5432'),
    settingEntry('PGUSER', database, 'super_username'),
    settingEntry('PGDATABASE', database, 'super_username'),
    literal('PGSSLMODE', 'require'),
    passwordEntry('PGPASSWORD', database, 'super_username'),
  ];
  const bucket = ['provider', 's3_bucket'].map(setting);
  const suffix = literal('LOGICAL_BACKUP_S3_BUCKET_SCOPE_SUFFIX', scopeSuffix(database));
  const s3 = [...['s3_region', 's3_endpoint', 's3_sse'].map(setting), retention[0] ?? setting('s3_retention_time')];
  const awsKeys = ['access_key_id', 'secret_access_key'].flatMap((key) =>
    settingIfSet(`AWS_${key.toUpperCase()}`, database, `logical_backup_s3_${key}`),
  );
  const google = credential('google_application_credentials');
  const azure = [
    ...['azure_storage_account_name', 'azure_storage_container'].map(setting),
    ...credential('azure_storage_account_key'),
  ];
  if (!isNewer)
    return [identity, bucket, s3, suffix, google, hasAzure.in(releases) ? azure : [], connection, awsKeys].flat();
  const byProvider = new Map([
    ['s3', [...s3, ...awsKeys]],
    ['gcs', google],
    ['az', azure],
  ]);
  return [
    identity,
    connection,
    bucket,
    setting('s3_bucket_prefix'),
    suffix,
    byProvider.get(config.text('logical_backup_provider')) ?? [],
  ].flat();
}

export function backupContainer(database: Database): { container: MapNode; findings: readonly Finding[] } {
  const { owner, spec, config, cluster, releases } = database;
  const key = 'logical_backup_cronjob_environment_secret';
  const name = readsSecret.in(releases) ? config.text(key) : '';
  const secret = cluster.get('Secret', owner.namespace, name);
  const mayBeOverriddenBy = name && hasUnknownKeys(secret, database) ? [`Secret ${name}`] : undefined;
  const list = new EnvList(releases).push(
    OPERATOR,
    ownEntries(database).map((entry) => ({ ...entry, mayBeOverriddenBy })),
  );
  if (name) {
    const realError = `could not read Secret CronjobEnvironmentSecretName: secrets "${name}" not found`;
    list.push(CRONJOB_SECRET, entriesOfSecret(secret));
    list.findings.push(...sourceFinding(database, 'Secret', key, secret, realError));
  }
  return {
    container: list.into(objectNode({ name: 'logical-backup' }, at(spec, 'enableLogicalBackup'))),
    findings: list.findings,
  };
}
