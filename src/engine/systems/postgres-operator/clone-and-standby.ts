import { at, booleanAt, type MapNode, textAt } from '../../model/node.ts';
import { literal, secretEntry } from '../entries.ts';
import { type Database, fieldIfSet, secretNameOf, settingEntry, settingIfSet } from './database.ts';
import { postgresReleases } from './releases.ts';

const clonesWithEmptyPrefix = postgresReleases.change(
  '1.8.2',
  'A clone from WAL gets an empty CLONE_WAL_BUCKET_SCOPE_PREFIX, which spec.env could set before. With s3_wal_path it loses the empty CLONE_WAL_BUCKET_SCOPE_SUFFIX.',
);
export const standbyCombines = postgresReleases.change(
  '2.0.0',
  'A standby can have both a host and a WAL path, and a primary slot. irsa_role_arn adds the AWS role of a clone or a standby.',
);

function roleEntries(prefix: string, database: Database): MapNode[] {
  const role = standbyCombines.in(database.releases)
    ? settingIfSet(`${prefix}_AWS_ROLE_ARN`, database, 'irsa_role_arn')
    : [];
  const token = '/var/run/secrets/eks.amazonaws.com/serviceaccount/token';
  return role.flatMap((entry) => [entry, literal(`${prefix}_AWS_WEB_IDENTITY_TOKEN_FILE`, token, at(entry, 'value'))]);
}

function configuredBucket(database: Database): MapNode[] {
  const google = settingIfSet('CLONE_WAL_GS_BUCKET', database, 'wal_gs_bucket');
  const buckets = [
    settingIfSet('CLONE_WAL_S3_BUCKET', database, 'wal_s3_bucket'),
    google.flatMap((entry) => [
      entry,
      ...settingIfSet('CLONE_GOOGLE_APPLICATION_CREDENTIALS', database, 'gcp_credentials'),
    ]),
    settingIfSet('CLONE_AZURE_STORAGE_ACCOUNT', database, 'wal_az_storage_account'),
  ];
  return buckets.find((entries) => entries.length > 0) ?? [];
}

function fromWal(database: Database): MapNode[] {
  const clone = at(database.spec, 'clone');
  const field = (name: string, key: string): MapNode[] => fieldIfSet(`CLONE_${name}`, database, 'clone', key);
  const fixed = (name: string, value: string, key = 'timestamp'): MapNode =>
    literal(`CLONE_${name}`, value, at(clone, key) ?? at(clone, 'timestamp'));
  const isNewer = clonesWithEmptyPrefix.in(database.releases);
  const uid = textAt(clone, 'uid');
  const pathStyle = booleanAt(clone, 's3_force_path_style');
  const location = textAt(clone, 's3_wal_path')
    ? [...field('WALE_S3_PREFIX', 's3_wal_path'), ...(isNewer ? [] : [fixed('WAL_BUCKET_SCOPE_SUFFIX', '')])]
    : [...configuredBucket(database), fixed('WAL_BUCKET_SCOPE_SUFFIX', uid ? `/${uid}` : '', 'uid')];
  return [
    location,
    fixed('METHOD', 'CLONE_WITH_WALE'),
    field('TARGET_TIME', 'timestamp'),
    isNewer ? fixed('WAL_BUCKET_SCOPE_PREFIX', '') : [],
    field('AWS_ENDPOINT', 's3_endpoint'),
    field('WALE_S3_ENDPOINT', 's3_endpoint'),
    field('AWS_ACCESS_KEY_ID', 's3_access_key_id'),
    field('AWS_SECRET_ACCESS_KEY', 's3_secret_access_key'),
    pathStyle === undefined ? [] : fixed('AWS_S3_FORCE_PATH_STYLE', pathStyle ? '1' : '0', 's3_force_path_style'),
  ].flat();
}

function fromBaseBackup(database: Database): MapNode[] {
  const source = at(database.spec, 'clone', 'cluster');
  const secret = secretNameOf(database, database.config.text('replication_username'), textAt(source));
  return [
    literal('CLONE_METHOD', 'CLONE_WITH_BASEBACKUP', source),
    ...fieldIfSet('CLONE_HOST', database, 'clone', 'cluster'),
    literal('CLONE_PORT', '5432', source),
    settingEntry('CLONE_USER', database, 'replication_username'),
    secretEntry('CLONE_PASSWORD', secret, 'password', source),
  ];
}

export function cloneEntries(database: Database): MapNode[] {
  const scope = fieldIfSet('CLONE_SCOPE', database, 'clone', 'cluster');
  if (scope.length === 0) return [];
  const method = textAt(database.spec, 'clone', 'timestamp') ? fromWal(database) : fromBaseBackup(database);
  return [...scope, ...method, ...roleEntries('CLONE', database)];
}

export function standbyEntries(database: Database): MapNode[] {
  if (!at(database.spec, 'standby')) return [];
  const field = (name: string, key: string): MapNode[] => fieldIfSet(`STANDBY_${name}`, database, 'standby', key);
  const combines = standbyCombines.in(database.releases);
  const host = field('HOST', 'standby_host').flatMap((entry) => [
    entry,
    ...field('PORT', 'standby_port'),
    ...(combines ? field('PRIMARY_SLOT_NAME', 'standby_primary_slot_name') : []),
  ]);
  const paths =
    combines || host.length === 0
      ? [...field('WALE_S3_PREFIX', 's3_wal_path'), ...field('WALE_GS_PREFIX', 'gs_wal_path')]
      : [];
  const wal = paths
    .slice(0, 1)
    .flatMap((entry) => [
      entry,
      literal('STANDBY_METHOD', 'STANDBY_WITH_WALE', at(entry, 'value')),
      literal('STANDBY_WAL_BUCKET_SCOPE_PREFIX', '', at(entry, 'value')),
    ]);
  return [...host, ...wal, ...roleEntries('STANDBY', database)];
}
