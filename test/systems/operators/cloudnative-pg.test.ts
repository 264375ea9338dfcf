import { describe, expect, test } from 'vitest';
import { valueText } from '../../../src/index.ts';
import { configMap, run, secret } from '../../support/manifests.ts';
import { deployment, env, fates, field, fromConfigMap, lineOf, object, valuesOf } from '../objects.ts';

const cluster = (spec = {}, metadata = 'db') =>
  object('postgresql.cnpg.io/v1', 'Cluster', metadata, { spec: { instances: 1, ...spec } });

describe('an instance', () => {
  test('has the operator’s entries, and then those of spec.env', () => {
    const { container, row, files, warnings, report } = run([
      cluster({ env: env({ TZ: 'UTC', WAL: '$(PGDATA)/pg_wal', TMPDIR: '/scratch' }) }),
    ]);
    expect(container).toMatchObject({ kind: 'Cluster', workload: 'db', container: 'postgres', status: 'starts' });
    expect(valuesOf(container)).toMatchObject({
      POD_NAME: 'db-1',
      HOSTNAME: 'db-1',
      NAMESPACE: 'default',
      CLUSTER_NAME: 'db',
      PGHOST: '/controller/run',
      WAL: '/var/lib/postgresql/data/pgdata/pg_wal',
      TMPDIR: '/scratch',
      DB_RW_SERVICE_PORT_POSTGRES: '5432',
    });
    expect(lineOf(files, row('TZ').winner)).toBe('value: UTC');
    expect(fates(container, 'TMPDIR')).toEqual(['env wins', 'operator shadowed']);
    expect([warnings, report.caveats]).toEqual([[], []]);
  });

  test.each(['PGTZ', 'pgdata', 'CNPG_X', 'NAMESPACE', 'Pod_Name'])(
    'is refused with %s, until that is dropped',
    (name) => {
      const { container, finding, fixed } = run([cluster({ env: env({ A: 'b', [name]: 'x' }) })]);
      expect(container.status).toBe('rejected');
      expect(finding('operator-refuses-env').realError).toContain(`env[1].name: Invalid value: "${name}"`);
      expect(fixed('operator-refuses-env').container.status).toBe('starts');
    },
  );

  test('takes reserved names from envFrom, but for those that the operator sets', () => {
    const { value, finding, warnings } = run([
      cluster({ envFrom: fromConfigMap('c') }),
      configMap('c', 'PGTZ: UTC\nPGPORT: "6432"'),
    ]);
    expect([value('PGTZ'), value('PGPORT'), warnings]).toEqual(['UTC', '5432', ['operator-beats-envfrom']]);
    expect(finding('operator-beats-envfrom').variable).toBe('PGPORT');
  });

  test('does not take a label that the operator may add for empty', () => {
    const label = (key) => field(`metadata.labels['${key}']`);
    const { value } = run([
      cluster({ inheritedMetadata: { labels: { team: 'a' } }, env: env({ TEAM: label('team'), ROLE: label('role') }) }),
    ]);
    expect([value('TEAM'), value('ROLE')]).toEqual(['a', [{ unknown: 'label role' }]]);
  });

  test.each([[{ A: 'b' }], [['A=b']], [[{ name: 'A', value: 1 }]]])('is refused with the env %j', (written) => {
    expect(run([cluster({ env: written })]).container.status).toBe('rejected');
  });

  test('names a plugin and a pod patch as caveats', () => {
    const metadata = { name: 'db', annotations: { 'cnpg.io/podPatch': '[]' } };
    const { report } = run([cluster({ plugins: [{ name: 'barman' }] }, metadata)]);
    expect(report.caveats.map(({ message }) => message).join()).toMatch(/Plugin barman.*podPatch/);
  });
});

describe('the Secrets', () => {
  const reading = (name, spec, ...more) =>
    run([deployment({ envFrom: [{ secretRef: { name } }] }), cluster(spec), ...more], { complete: true });
  const texts = ({ container }) =>
    Object.fromEntries(container.ownEnv.map(({ name, value }) => [name, valueText(value).replace(/‹.*?›/g, '?')]));

  test('give an app all but the password', () => {
    const result = reading('db-app', { bootstrap: { initdb: { database: 'shop', owner: 'a@b' } } });
    expect(texts(result)).toMatchObject({
      username: 'a@b',
      user: 'a@b',
      password: '?',
      dbname: 'shop',
      host: 'db-rw',
      port: '5432',
      pgpass: 'db-rw:5432:shop:a@b:?',
      uri: 'postgresql://a%40b:?@db-rw.default:5432/shop',
      'fqdn-jdbc-uri': 'jdbc:postgresql://db-rw.default.svc.cluster.local:5432/shop?password=?&user=a%40b',
    });
    expect(lineOf(result.files, result.row('dbname').winner)).toBe('database: shop');
    expect([result.container.status, result.warnings]).toEqual(['starts', []]);
  });

  test.each([
    ['db-app', {}, { dbname: 'app', user: 'app' }],
    ['db-app', { bootstrap: { recovery: { database: 'shop' } } }, { dbname: 'shop', user: 'shop' }],
    ['db-superuser', { enableSuperuserAccess: true }, { uri: 'postgresql://postgres:?@db-rw.default:5432/%2A' }],
    ['db-ca', {}, { 'ca.crt': '?' }],
    ['db-replication', {}, { 'tls.key': '?' }],
  ])('include %s for %j', (name, spec, values) => {
    expect(texts(reading(name, spec))).toMatchObject(values);
  });

  test.each([
    ['db-superuser', {}],
    ['db-app', { bootstrap: { initdb: { secret: { name: 'own' } } } }],
    ['db-app', { bootstrap: { initdb: { import: { type: 'monolith' } } } }],
    ['db-app', { bootstrap: { pg_basebackup: {} }, replica: { primary: 'other' } }],
    ['db-server', { certificates: { serverTLSSecret: 'own' } }],
    ['db-app', { env: env({ PGTZ: 'UTC' }) }],
  ])('lack %s for %j', (name, spec) => {
    expect(reading(name, spec).container.status).toBe('blocked');
  });

  test('give way to one among the files', () => {
    expect(reading('db-app', {}, secret('db-app', 'user: mine', 'stringData')).value('user')).toBe('mine');
  });

  test('have no other keys', () => {
    const reader = deployment({ env: env({ URL: { secretKeyRef: { name: 'db-app', key: 'url' } } }) });
    expect(run([reader, cluster()]).finding('missing-key').remedy).toBe('Did you mean uri?');
  });
});

test('a Pooler keeps the user’s PGUSER, and replaces NAMESPACE', () => {
  const containers = [{ name: 'pgbouncer', env: env({ PGUSER: 'me', NAMESPACE: 'mine' }) }];
  const { container, value, warnings } = run([
    object('postgresql.cnpg.io/v1', 'Pooler', 'pool', { spec: { template: { spec: { containers } } } }),
  ]);
  expect(['PGUSER', 'NAMESPACE', 'POOLER_NAME'].map(value)).toEqual(['me', 'default', 'pool']);
  expect(fates(container, 'NAMESPACE')).toEqual(['operator wins', 'env shadowed']);
  expect(warnings).toEqual(['operator-overrides-env']);
});
