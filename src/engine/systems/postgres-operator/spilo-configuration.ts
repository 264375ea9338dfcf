import { booleanAt, entriesAt, itemsAt, type Node, numberAt, textAt } from '../../model/node.ts';
import { byText } from '../../model/prose.ts';
import type { Database } from './database.ts';
import { postgresReleases } from './releases.ts';

const hasFailsafe = postgresReleases.change('1.9.0', 'SPILO_CONFIGURATION has failsafe_mode.');
const noPamUser = postgresReleases.change('1.11.0', 'SPILO_CONFIGURATION no longer lists the PAM role under users.');
const usesScram = postgresReleases.change(
  '2.0.0',
  'SPILO_CONFIGURATION has scram-sha-256 for auth-host, where it had md5.',
);

/** The parameters that Patroni reads on each node. All others go to the shared store. */
const LOCAL_PARAMETER =
  /^(?:archive_command|shared_(?:buffers|preload_libraries)|logging_collector|log_(?:destination|directory|filename|file_mode|rotation_age|truncate_on_rotation)|ssl(?:_(?:ca|crl|cert|key)_file)?|bg_mon\.(?:listen_address|history_buckets)|pg_stat_statements\.track_utility|extwlist\.(?:extensions|custom_path))$/;
const INITDB_FLAGS = ['data-checksums', 'debug', 'no-locale', 'noclean', 'nosync', 'sync-only'];

type Member = readonly [key: string, json: string | undefined];

/** As Go's encoder writes a string. */
const quoted = (text: string): string =>
  JSON.stringify(text).replace(
    /[<>&\u2028\u2029]/g,
    (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** Members keep their order, which those of a JavaScript object with keys like `1` would not. */
const struct = (members: readonly Member[]): string =>
  `{${members.flatMap(([key, json]) => (json === undefined ? [] : `${quoted(key)}:${json}`)).join()}}`;

const sortedMap = (members: readonly Member[]): string => struct(members.toSorted(([a], [b]) => byText(a, b)));
const unlessEmpty = (json: string): string | undefined => (json.length > 2 ? json : undefined);

export const stringMapJson = (map: Iterable<readonly [string, Node]>): string =>
  sortedMap(Array.from(map, ([key, value]) => [key, quoted(textAt(value) ?? '')]));

/** The fewest digits that give the same 32-bit float again. */
function float32Json(value: number): string {
  const single = Math.fround(value);
  let digits = 1;
  while (digits < 9 && Math.fround(Number(single.toPrecision(digits))) !== single) digits += 1;
  return String(Number(single.toPrecision(digits)));
}

function initdbJson({ spec, releases }: Database): string {
  const given = [...entriesAt(spec, 'patroni', 'initdb')].sort(([a], [b]) => byText(a, b));
  const options = new Map([
    ['auth-host', usesScram.in(releases) ? 'scram-sha-256' : 'md5'],
    ['auth-local', 'trust'],
    ...given.map(([key, value]) => [key, textAt(value) ?? ''] as const),
  ]);
  const items = Array.from(options, ([key, value]) =>
    value === 'true' && INITDB_FLAGS.includes(key) ? quoted(key) : struct([[key, quoted(value)]]),
  );
  return `[${items.join()}]`;
}

function failsafeJson({ spec, config, releases }: Database): string | undefined {
  const key = 'enable_patroni_failsafe_mode';
  const mode = booleanAt(spec, 'patroni', 'failsafe_mode') ?? (config.text(key) ? config.isOn(key) : undefined);
  return hasFailsafe.in(releases) ? mode?.toString() : undefined;
}

export function spiloConfiguration(database: Database): string {
  const { spec, config, releases } = database;
  const parameters = (isLocal: boolean): string | undefined =>
    unlessEmpty(
      stringMapJson(
        [...entriesAt(spec, 'postgresql', 'parameters')].filter(([key]) => LOCAL_PARAMETER.test(key) === isLocal),
      ),
    );
  const number = (key: string, print: (value: number) => string = String): Member => {
    const value = numberAt(spec, 'patroni', key) ?? 0;
    return [key, value > 0 ? print(value) : undefined];
  };
  const flag = (key: string): Member => [key, booleanAt(spec, 'patroni', key) ? 'true' : undefined];
  const binDir = `/usr/lib/postgresql/${textAt(spec, 'postgresql', 'version') ?? ''}/bin`;
  const rules = itemsAt(spec, 'patroni', 'pg_hba').map((rule) => quoted(textAt(rule) ?? ''));
  const slots = Array.from(
    entriesAt(spec, 'patroni', 'slots'),
    ([name, slot]): Member => [name, stringMapJson(entriesAt(slot))],
  );
  const local = struct([
    ['bin_dir', config.isOn('enable_pgversion_env_var') ? undefined : quoted(binDir)],
    ['parameters', parameters(true)],
    ['pg_hba', unlessEmpty(`[${rules.join()}]`)],
  ]);
  const dcs = struct([
    ...['ttl', 'loop_wait', 'retry_timeout'].map((key) => number(key)),
    number('maximum_lag_on_failover', float32Json),
    flag('synchronous_mode'),
    flag('synchronous_mode_strict'),
    number('synchronous_node_count'),
    ['postgresql', unlessEmpty(struct([['parameters', parameters(false)]]))],
    ['slots', unlessEmpty(sortedMap(slots))],
    ['failsafe_mode', failsafeJson(database)],
  ]);
  const users = struct([[config.text('pam_role_name'), '{"password":"","options":["CREATEDB","NOLOGIN"]}']]);
  const bootstrap = struct([
    ['initdb', initdbJson(database)],
    ['users', noPamUser.in(releases) ? undefined : users],
    ['dcs', dcs],
  ]);
  return struct([
    ['postgresql', local],
    ['bootstrap', bootstrap],
  ]);
}
