import { dataOf } from '../../kubelet/data.ts';
import { stringNode } from '../../model/build.ts';
import type { ApiObject, Cluster } from '../../model/cluster.ts';
import type { EnvEntry } from '../../model/env-entry.ts';
import { defineRule, type Finding } from '../../model/finding.ts';
import { at, type Node, type Scalar, scalarAt, textAt } from '../../model/node.ts';
import { headOriginOf } from '../../model/origin.ts';
import { byText } from '../../model/prose.ts';
import type { Releases } from '../../model/release.ts';
import { concat, unknown } from '../../model/value.ts';
import { literal, secretEntry } from '../entries.ts';
import type { Config } from './config.ts';
import { DEFAULTS } from './defaults.ts';
import { postgresReleases } from './releases.ts';

export const notCreated = defineRule(
  'postgres-not-created',
  'error',
  'postgres-operator gives up before it makes a pod.',
  'Mend the name or the setting that the message names.',
);
const sourceNotProvided = defineRule(
  'postgres-source-not-provided',
  'warning',
  'A ConfigMap or Secret that postgres-operator’s configuration names is not among the files.',
  'Add the object to the files. If it does not exist, create it or clear the setting.',
);

/** One `postgresql` object, with all that the operator knows when it handles it. */
export interface Database {
  readonly owner: ApiObject;
  readonly spec: Node | undefined;
  readonly config: Config;
  readonly operatorNamespace: string;
  readonly cluster: Cluster;
  readonly releases: Releases;
}

export const clusterName = ({ owner }: Database): Scalar => stringNode(owner.name, at(owner.node, 'metadata', 'name'));

/** `/` and the object's uid. */
export function scopeSuffix({ owner }: Database): Scalar {
  const uid = scalarAt(owner.node, 'metadata', 'uid');
  return stringNode(concat('/', textAt(uid) || unknown(`uid of postgresql ${owner.name}`)), uid);
}

export function secretNameOf({ owner, config }: Database, user: string, cluster = owner.name): string {
  const fields = new Map([
    ['username', user.replaceAll('_', '-')],
    ['cluster', cluster],
    ['tprkind', 'postgresql'],
    ['tprgroup', 'acid.zalan.do'],
  ]);
  // An empty template rejects the cluster, which is then shown as it would be with the usual one.
  const template = config.text('secret_name_template') || DEFAULTS.secret_name_template;
  return template.replace(/\{(\w+)\}/g, (whole, field: string) => fields.get(field) ?? whole);
}

/** The password of the user that a setting names. */
export const passwordEntry = (name: string, database: Database, setting: string): EnvEntry =>
  secretEntry(name, secretNameOf(database, database.config.text(setting)), 'password', clusterName(database));

export const settingEntry = (name: string, { config }: Database, key: string): EnvEntry => ({
  ...literal(name, config.scalar(key)),
  label: `the operator’s ${config.node(key) ? '' : 'default '}${key}`,
});

/** Nothing where the setting is empty. */
export const settingIfSet = (name: string, database: Database, key: string): EnvEntry[] =>
  database.config.text(key) ? [settingEntry(name, database, key)] : [];

/** An entry from a field of the manifest, or nothing where that is empty. */
export function fieldIfSet(name: string, { spec }: Database, ...path: string[]): EnvEntry[] {
  const node = scalarAt(spec, ...path);
  return node && textAt(node) ? [{ ...literal(name, node), label: `spec.${path.join('.')}` }] : [];
}

export const keysOf = (object: ApiObject | undefined): string[] =>
  object ? [...dataOf(object).keys()].sort(byText) : [];

export const hasUnknownKeys = (object: ApiObject | undefined, { cluster }: Database): boolean =>
  object ? object.moreKeys !== undefined : !cluster.settings.complete;

/** What to say of an object that a setting names and the files lack, or whose keys they do not all give. */
export function sourceFinding(
  database: Database,
  kind: string,
  key: string,
  object: ApiObject | undefined,
  realError?: string,
): Finding[] {
  const { config, cluster, releases } = database;
  const source = `${kind} ${config.text(key)}`;
  const place = headOriginOf(config.node(key));
  if (!config.text(key) || (object && !object.moreKeys)) return [];
  if (object || !cluster.settings.complete) {
    const cause = object?.moreKeys ?? `${source} is not provided.`;
    const summary = `${cause} The operator adds the keys of ${key} to env, so the table may lack some.`;
    return [sourceNotProvided({ at: place, summary, remedy: `Add the ${kind} as the cluster has it.` })];
  }
  const effect = realError ? 'makes no pod' : `${postgresReleases.chosen(releases)} goes on without it`;
  const summary = `${source}, which ${key} names, does not exist. The operator ${effect}.`;
  return [
    notCreated({
      at: place,
      severity: realError ? undefined : 'warning',
      summary,
      remedy: 'Create it, or clear the setting.',
      realError,
    }),
  ];
}
