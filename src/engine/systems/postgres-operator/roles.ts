import { dataOf } from '../../kubelet/data.ts';
import { stringNode } from '../../model/build.ts';
import type { ApiObject } from '../../model/cluster.ts';
import { at, booleanAt, entriesAt, itemsAt, type Scalar, textAt } from '../../model/node.ts';
import type { Span } from '../../model/origin.ts';
import { unknown, valueText } from '../../model/value.ts';
import { madeSecret } from '../made.ts';
import { type Database, keysOf, secretNameOf } from './database.ts';
import { splitName } from './operators.ts';

/** A Postgres role that gets a Secret. */
export interface Role {
  readonly name: string;
  /** The text that asks for it. */
  readonly from?: Span;
  readonly namespace?: string;
  readonly password?: Scalar;
}

/** A Secret that defines roles. Without `userKey`, it has `user1` and `password1`, `user2` and so on. */
interface RoleSource {
  readonly secret: readonly [namespace: string, name: string];
  readonly userKey?: string;
  readonly passwordKey?: string;
  readonly defaultUser?: string;
}

function roleSources({ config, operatorNamespace }: Database): RoleSource[] {
  const key = 'infrastructure_roles_secrets';
  const flat = new Map([...config.map(key)].map(([name, value]) => [name.trim(), value]));
  const definitions = config.isFlat ? [flat] : itemsAt(config.node(key)).map((item) => entriesAt(item));
  const listed = definitions.map((fields) => {
    const field = (name: string): string => textAt(fields.get(name))?.trim() ?? '';
    const secret = splitName(field('secretname'), config.isFlat ? 'default' : operatorNamespace);
    return {
      secret,
      userKey: field('userkey'),
      passwordKey: field('passwordkey'),
      defaultUser: config.isFlat ? field('defaultuservalue') : '',
    };
  });
  const numbered = { secret: splitName(config.text('infrastructure_roles_secret_name'), operatorNamespace) };
  return [...listed, numbered].filter(({ secret }) => secret[1]);
}

function rolesIn(
  secret: ApiObject,
  { userKey, passwordKey = '', defaultUser }: RoleSource,
  { cluster }: Database,
): Role[] {
  const data = new Map(dataOf(secret));
  const role = (name: string | undefined, key: string, from?: Span): Role[] => {
    const password = data.get(key);
    return name && password?.value ? [{ name, from, password: stringNode(password.value, password.node) }] : [];
  };
  const named = (key: string, password: string): Role[] =>
    role(valueText(data.get(key)?.value ?? '') || defaultUser, password, data.get(key)?.node);
  const roles = userKey === undefined ? [] : named(userKey, passwordKey);
  // The operator deletes the keys that it has read while it counts up to their number, so it can stop early.
  for (let index = 1; userKey === undefined && index <= data.size && data.has(`user${index}`); index += 1) {
    roles.push(...named(`user${index}`, `password${index}`));
    for (const key of ['user', 'password', 'inrole']) data.delete(key + index);
  }
  // A ConfigMap of the same name describes further roles, whose passwords are under their names.
  return [
    ...roles,
    ...keysOf(cluster.get('ConfigMap', secret.namespace, secret.name)).flatMap((name) => role(name, name)),
  ];
}

/** `isPartial`: a Secret that may define more is not provided. */
export function infrastructureRoles(database: Database): { roles: Role[]; isPartial: boolean } {
  const { cluster } = database;
  const found = roleSources(database).map((source) => ({ source, secret: cluster.get('Secret', ...source.secret) }));
  const roles = found.flatMap(({ source, secret }) => (secret ? rolesIn(secret, source, database) : []));
  const isPartial = found.some(({ secret }) => (secret ? secret.madeBy !== undefined : !cluster.settings.complete));
  return { roles: [...new Map(roles.map((role) => [role.name, role])).values()], isPartial };
}

function preparedRoles({ spec }: Database, mayCross: boolean): Role[] {
  return [...entriesAt(spec, 'preparedDatabases')].flatMap(([name, prepared]) => {
    const schemas = [...entriesAt(prepared, 'schemas')].filter(
      ([, schema]) => booleanAt(schema, 'defaultRoles') !== false,
    );
    const namespace = mayCross ? textAt(prepared, 'secretNamespace') : undefined;
    return [[name, prepared] as const, ...schemas.map(([schema, node]) => [`${name}_${schema}`, node] as const)]
      .filter(([, node]) => booleanAt(node, 'defaultUsers'))
      .flatMap(([prefix, node]) =>
        ['owner', 'reader', 'writer'].map((kind) => ({
          name: `${prefix}_${kind}_user`,
          from: at(node, 'defaultUsers'),
          namespace,
        })),
      );
  });
}

function rolesOf(database: Database, hasPooler: boolean): Role[] {
  const { spec, config } = database;
  const configured = (key: string): Role => ({ name: config.text(key), from: config.node(key) });
  const system = [configured('super_username'), configured('replication_username')];
  const isFree = ({ name }: Role): boolean =>
    name !== '' && !config.list('protected_role_names').includes(name) && !system.some((role) => role.name === name);
  const poolerUser = at(spec, 'connectionPooler', 'user');
  const chosen = { name: textAt(poolerUser) ?? '', from: poolerUser };
  if (hasPooler) system.push(isFree(chosen) ? chosen : configured('connection_pooler_user'));
  if (itemsAt(spec, 'streams').length > 0) system.push({ name: 'fes_user', from: at(spec, 'streams') });
  const mayCross = config.isOn('enable_cross_namespace_secret');
  const users = Array.from(entriesAt(spec, 'users'), ([name, from]) => ({
    name,
    from,
    namespace: mayCross && name.includes('.') ? name.split('.')[0] : undefined,
  }));
  // Of two roles with one name, the later holds.
  return [
    ...[...users, ...infrastructureRoles(database).roles].filter(isFree),
    ...preparedRoles(database, mayCross),
    ...system,
  ];
}

/** The Secrets that the operator writes. It keeps one of the files, unless that belongs to another user. */
export function credentialSecrets(database: Database, hasPooler: boolean): ApiObject[] {
  const { owner, cluster } = database;
  const roles = new Map(rolesOf(database, hasPooler).map((role) => [role.name, role]));
  return [...roles.values()].flatMap(({ name, from, namespace, password }) => {
    const place = [namespace || owner.namespace, secretNameOf(database, name)] as const;
    const given = cluster.get('Secret', ...place);
    if (given && (given.madeBy || dataOf(given).get('username')?.value === name)) return [];
    return madeSecret(owner, ...place, [
      ['username', stringNode(name, from)],
      ['password', password ?? stringNode(unknown(`generated password of ${name}`), from)],
    ]);
  });
}
