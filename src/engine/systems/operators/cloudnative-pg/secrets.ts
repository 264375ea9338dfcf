import { stringNode } from '../../../model/build.ts';
import type { ApiObject } from '../../../model/cluster.ts';
import { at, booleanAt, type Node, type Scalar, scalarAt, textAt } from '../../../model/node.ts';
import { concat, unknown, type Value } from '../../../model/value.ts';
import { madeSecret } from '../../made.ts';

export const PORT = 5432;

/** Percent-encodes as Go's net/url does, which leaves other marks alone in each part of a URL. */
const escaped = (text: string, kept = ''): string =>
  Array.from(new TextEncoder().encode(text), (byte) => {
    const character = String.fromCharCode(byte);
    const isPlain = /[-\w.~]/.test(character) || kept.includes(character);
    return isPlain ? character : `%${byte.toString(16).toUpperCase().padStart(2, '0')}`;
  }).join('');

function credentials(owner: ApiObject, suffix: string, database: Scalar, user: Scalar): ApiObject {
  const [name, host] = [`${owner.name}-${suffix}`, `${owner.name}-rw`];
  const password = unknown(`password in Secret ${name}`);
  const path = `:${PORT}/${escaped(database.text, '$&+,/:;=@')}`;
  const uri = (address: string): Value =>
    concat(`postgresql://${escaped(user.text, '$&+,;=')}:`, password, `@${address}${path}`);
  const jdbc = (address: string): Value =>
    concat(
      `jdbc:postgresql://${address}${path}?password=`,
      password,
      `&user=${escaped(user.text).replaceAll('%20', '+')}`,
    );
  const [short, full] = [`${host}.${owner.namespace}`, `${host}.${owner.namespace}.svc.cluster.local`];
  const composed = Object.entries({
    password,
    host,
    port: String(PORT),
    // The line break is the operator's, so it stays out of the text that findings ask the user to mend.
    pgpass: concat(
      `${host}:${PORT}:${database.text}:${user.text}:`,
      unknown(`password in Secret ${name}, and a line break`),
    ),
    uri: uri(short),
    'jdbc-uri': jdbc(short),
    'fqdn-uri': uri(full),
    'fqdn-jdbc-uri': jdbc(full),
  }).map(([key, value]) => [key, stringNode(value, at(owner.node, 'metadata', 'name'))] as const);
  return madeSecret(owner, owner.namespace, name, [
    ['username', user],
    ['user', user],
    ['dbname', database],
    ...composed,
  ]);
}

function isReplica({ node, name }: ApiObject): boolean {
  const replica = at(node, 'spec', 'replica');
  if (!replica) return false;
  return booleanAt(replica, 'enabled') ?? (textAt(replica, 'self') || name) !== textAt(replica, 'primary');
}

const givenAt = (node: Node | undefined, key: string): Scalar | undefined =>
  textAt(node, key) ? scalarAt(node, key) : undefined;

function appSecret(owner: ApiObject): ApiObject[] {
  const bootstrap = at(owner.node, 'spec', 'bootstrap');
  const copied = at(bootstrap, 'recovery') ?? at(bootstrap, 'pg_basebackup');
  const method = copied ?? at(bootstrap, 'initdb');
  const named = givenAt(method, 'database');
  const hasNoDatabase = copied ? isReplica(owner) : !named && textAt(method, 'import', 'type') === 'monolith';
  if (hasNoDatabase || textAt(method, 'secret', 'name')) return [];
  const database = named ?? stringNode('app', at(owner.node, 'metadata', 'name'));
  return [credentials(owner, 'app', database, givenAt(method, 'owner') ?? database)];
}

function superuserSecret(owner: ApiObject): ApiObject[] {
  const enabled = scalarAt(owner.node, 'spec', 'enableSuperuserAccess');
  if (enabled?.value !== true || textAt(owner.node, 'spec', 'superuserSecret', 'name')) return [];
  return [credentials(owner, 'superuser', stringNode('*', enabled), stringNode('postgres', enabled))];
}

function certificates(owner: ApiObject): ApiObject[] {
  const isOwn = (field: string): boolean => Boolean(textAt(owner.node, 'spec', 'certificates', field));
  const wanted = [
    ['ca', 'ca', !isOwn('serverCASecret') || !isOwn('clientCASecret')],
    ['server', 'tls', !isOwn('serverTLSSecret')],
    ['replication', 'tls', !isOwn('replicationTLSSecret')],
  ] as const;
  return wanted.flatMap(([suffix, stem, isMade]) => {
    const name = `${owner.name}-${suffix}`;
    const keys = [`${stem}.crt`, `${stem}.key`].map(
      (key) => [key, stringNode(unknown(`key ${key} of Secret ${name}`), at(owner.node, 'metadata', 'name'))] as const,
    );
    return isMade ? madeSecret(owner, owner.namespace, name, keys) : [];
  });
}

/** The Secrets that the operator makes for a Cluster. It leaves one of the same name alone. */
export const secretsOf = (owner: ApiObject): ApiObject[] => [
  ...appSecret(owner),
  ...superuserSecret(owner),
  ...certificates(owner),
];
