import { objectNode, stringNode } from '../../model/build.ts';
import { at, booleanAt, type MapNode, numberAt, textAt } from '../../model/node.ts';
import { unknown } from '../../model/value.ts';
import { literal, secretEntry } from '../entries.ts';
import { clusterName, type Database, fieldIfSet, secretNameOf, settingEntry } from './database.ts';
import { EnvList, OPERATOR } from './env-list.ts';
import { postgresReleases } from './releases.ts';
import { infrastructureRoles } from './roles.ts';
import { joinPath, tlsEntries } from './tls.ts';

const hasTls = postgresReleases.change(
  '1.9.0',
  'A pooler gets the paths of its certificate and key. Without privateKeyFile both are wrong.',
);
const tlsMended = postgresReleases.change('1.10.0', 'A pooler gets the same TLS paths as postgres, the CA’s included.');
const listsRoles = postgresReleases.change('2.0.0', 'A pooler gets INFRASTRUCTURE_ROLES.');

const PREFIX = 'CONNECTION_POOLER_';

/** What follows the cluster's name in that of each pooler. */
export function poolersOf({ spec }: Database): string[] {
  const hasMaster = booleanAt(spec, 'enableConnectionPooler') ?? at(spec, 'connectionPooler') !== undefined;
  return [
    ...(hasMaster ? ['pooler'] : []),
    ...(booleanAt(spec, 'enableReplicaConnectionPooler') ? ['pooler-repl'] : []),
  ];
}

function sizeEntries({ spec, config }: Database): MapNode[] {
  const pooler = at(spec, 'connectionPooler');
  const usualInstances = Math.max(Number(config.text('connection_pooler_number_of_instances')), config.isFlat ? 1 : 2);
  const connections =
    numberAt(pooler, 'maxDBConnections') ?? Number(config.text('connection_pooler_max_db_connections') || 60);
  const each = Math.trunc(connections / (numberAt(pooler, 'numberOfInstances') || usualInstances));
  const from = at(pooler, 'maxDBConnections') ?? config.node('connection_pooler_max_db_connections');
  const share = (name: string, divisor: number): MapNode =>
    literal(PREFIX + name, String(Math.trunc(each / divisor)), from);
  return [
    share('DEFAULT_SIZE', 2),
    share('MIN_SIZE', 4),
    share('RESERVE_SIZE', 4),
    literal(`${PREFIX}MAX_CLIENT_CONN`, '10000'),
    share('MAX_DB_CONN', 1),
  ];
}

function roleEntries(database: Database): MapNode[] {
  if (!listsRoles.in(database.releases)) return [];
  const { roles, isPartial } = infrastructureRoles(database);
  const [first, second] = roles;
  const value = isPartial || second ? unknown('the infrastructure roles, in random order') : first?.name;
  return value ? [literal('INFRASTRUCTURE_ROLES', { ...stringNode(value, first?.from), secret: true })] : [];
}

function poolerTls(database: Database): MapNode[] {
  const names = [`${PREFIX}CLIENT_TLS_CRT`, `${PREFIX}CLIENT_TLS_KEY`, `${PREFIX}CLIENT_CA_FILE`] as const;
  if (tlsMended.in(database.releases)) return tlsEntries(database, ...names);
  const tls = at(database.spec, 'tls');
  if (!hasTls.in(database.releases) || !textAt(tls, 'secretName')) return [];
  // 1.9.0 puts the key's default into the certificate's variable.
  const key = textAt(tls, 'privateKeyFile') ?? '';
  const certificate = key ? textAt(tls, 'certificateFile') || 'tls.crt' : 'tls.key';
  const from = at(tls, 'secretName');
  return [literal(names[0], joinPath('/tls', certificate), from), literal(names[1], joinPath('/tls', key), from)];
}

export function poolerContainer(database: Database, variant: string): MapNode {
  const { owner, spec, config, releases } = database;
  const chosen = (name: string, key: string): MapNode =>
    fieldIfSet(name, database, 'connectionPooler', key)[0] ?? settingEntry(name, database, `connection_pooler_${key}`);
  const ownUser = at(spec, 'connectionPooler', 'user');
  const secret = secretNameOf(database, textAt(ownUser) || config.text('connection_pooler_user'));
  const list = new EnvList(releases).push(OPERATOR, [
    literal('PGHOST', owner.name + variant.replace('pooler', ''), clusterName(database)),
    literal('PGPORT', '5432'),
    secretEntry('PGUSER', secret, 'username', ownUser),
    chosen('PGSCHEMA', 'schema'),
    secretEntry('PGPASSWORD', secret, 'password', ownUser),
    literal(`${PREFIX}PORT`, '5432'),
    chosen(`${PREFIX}MODE`, 'mode'),
    ...sizeEntries(database),
    ...roleEntries(database),
    ...poolerTls(database),
  ]);
  const from =
    variant === 'pooler'
      ? (at(spec, 'enableConnectionPooler') ?? at(spec, 'connectionPooler'))
      : at(spec, 'enableReplicaConnectionPooler');
  return list.into(objectNode({ name: 'connection-pooler' }, from));
}
