import { describe, expect, test } from 'vitest';
import { configMap, run, secret } from '../support/manifests.ts';
import { annotation, app, deployment, deploymentSpec, env, fates, fromConfigMap, object, valuesOf } from './objects.ts';

const API = 'acid.zalan.do/v1';
const BASE = { teamId: 'acid', numberOfInstances: 1, volume: { size: '1Gi' }, postgresql: { version: '14' } };
const CLONE = { cluster: 'acid-old', timestamp: '2024-05-01T12:00:00+00:00', s3_wal_path: 's3://old' };

const postgres = (spec = {}, metadata = {}) =>
  object(API, 'postgresql', { name: 'acid-db', ...metadata }, { spec: { ...BASE, ...spec } });
const flat = (data, metadata = 'postgres-operator') => object('v1', 'ConfigMap', metadata, { data });
const nested = (configuration) =>
  object(API, 'OperatorConfiguration', 'main', { configuration: { kubernetes: {}, ...configuration } });
const operator = (values) =>
  object('apps/v1', 'Deployment', 'operator', {
    spec: deploymentSpec({
      containers: [app({ image: 'ghcr.io/zalando/postgres-operator:v2.0.1', env: env(values) })],
    }),
  });
const at = (postgresOperator) => ({ postgresOperator, complete: true });
const named = ({ report }, name) => report.containers.find(({ container }) => container === name);

describe('spec.env against a clone', () => {
  const files = [postgres({ env: env({ CLONE_WALE_S3_PREFIX: 's3://mine', TZ: 'UTC' }), clone: CLONE })];

  test('from 1.9.0 both entries are kept, and the clone’s wins', () => {
    const result = run(files, at('1.9.0'));
    expect(fates(result.container, 'CLONE_WALE_S3_PREFIX')).toEqual(['clone wins', 'spec.env shadowed']);
    expect(result.finding('postgres-section-beats-env')).toMatchObject({
      variable: 'CLONE_WALE_S3_PREFIX',
      remedy: 'Set spec.clone.s3_wal_path instead.',
    });
    const mended = result.fixed('postgres-section-beats-env');
    expect(mended.value('CLONE_WALE_S3_PREFIX')).toBe('s3://mine');
    expect(mended.finding('postgres-section-beats-env')).toBeUndefined();
  });

  test('before, the entry of spec.env is dropped', () => {
    const { container, finding } = run(files, at('1.8.2'));
    expect(fates(container, 'CLONE_WALE_S3_PREFIX')).toEqual(['clone wins', 'spec.env ignored']);
    expect(finding('postgres-entry-dropped').variable).toBe('CLONE_WALE_S3_PREFIX');
  });

  test('the notes show the written list, the documented order and the real one', () => {
    const [written, documented, real] = run(files).container.notes;
    const entries = written.items.filter(({ label }) => label === 'CLONE_WALE_S3_PREFIX');
    expect(entries.map(({ detail, lost }) => [detail, lost])).toEqual([
      ['spec.env', true],
      ['clone', false],
    ]);
    expect(documented.items.slice(0, 4).map(({ label }) => label)).toEqual([
      'operator',
      'spec.env',
      'clone',
      'standby',
    ]);
    expect(real.items.slice(0, 4).map(({ label }) => label)).toEqual(['operator', 'clone', 'standby', 'spec.env']);
  });
});

test('each source is a layer, and overriding by design is no warning', () => {
  const { container, report } = run([
    postgres({ env: env({ WAL_S3_BUCKET: 'own' }), clone: CLONE, standby: { standby_host: 'primary' } }),
    flat({ pod_environment_secret: 'pod', pod_environment_configmap: 'pod', wal_s3_bucket: 'main' }),
    secret('pod', 'WAL_S3_BUCKET: hidden', 'stringData'),
    configMap('pod', 'WAL_S3_BUCKET: shared'),
  ]);
  const layers = ['wal-settings', 'pod-configmap', 'pod-secret', 'spec.env', 'standby', 'clone', 'operator'];
  expect(container.layers.map(({ layer }) => layer).slice(-7)).toEqual(layers);
  expect(fates(container, 'WAL_S3_BUCKET')).toEqual([
    'spec.env wins',
    'pod-secret ignored',
    'pod-configmap ignored',
    'wal-settings ignored',
  ]);
  expect(container.env.find(({ name }) => name === 'WAL_S3_BUCKET').shadowed[0].secret).toBe(true);
  expect(report.findings.filter(({ rule }) => rule.startsWith('postgres-'))).toEqual([]);
});

test('a name that differs only by case is listed as not set', () => {
  const { container, finding } = run([postgres({ env: env({ scope: 'mine' }) })]);
  expect(fates(container, 'scope')).toEqual(['spec.env ignored']);
  expect(finding('postgres-entry-dropped').summary).toContain('SCOPE from the operator comes earlier');
});

describe('the configuration', () => {
  const both = [
    postgres(),
    flat({ super_username: 'flat' }),
    flat({ super_username: 'other' }, 'other'),
    nested({ users: { super_username: 'nested' } }),
  ];
  const superuser = (...more) => run([...both, ...more]).value('PGUSER_SUPERUSER');

  test('is the one that the operator’s Deployment names', () => {
    expect(superuser()).toBe('nested');
    expect(superuser(operator({ CONFIG_MAP_NAME: 'other' }))).toBe('other');
    expect(superuser(operator({ CONFIG_MAP_NAME: 'other', POSTGRES_OPERATOR_CONFIGURATION_OBJECT: 'main' }))).toBe(
      'nested',
    );
    expect(superuser(operator({}))).toBe('postgres');
  });

  test('gives the default for an empty nested value, and nothing for an empty flat one', () => {
    expect(run([postgres(), nested({ teams_api: { pam_role_name: '' } })]).value('HUMAN_ROLE')).toBe('zalandos');
    const { value } = run([
      postgres(),
      flat({ pam_role_name: '', enable_pgversion_env_var: '', enable_spilo_wal_path_compat: 'T' }),
    ]);
    expect(['HUMAN_ROLE', 'PGVERSION', 'ENABLE_WAL_PATH_COMPAT'].map(value)).toEqual(['', undefined, 'true']);
  });

  test('has another name for failsafe mode in 1.9.0', () => {
    const files = [postgres(), nested({ patroni: { failsafe_mode: true } })];
    expect(run(files, at('1.9.0')).value('SPILO_CONFIGURATION')).toContain('"failsafe_mode":true');
    expect(run(files, at('1.10.0')).value('SPILO_CONFIGURATION')).toContain('"failsafe_mode":false');
  });

  test('is not read from the wrong section', () => {
    const { value, finding } = run([postgres(), nested({ kubernetes: { wal_s3_bucket: 'main' } })]);
    expect(value('WAL_S3_BUCKET')).toBeUndefined();
    expect(finding('postgres-crd').remedy).toContain('configuration.aws_or_gcp');
  });

  test('marks the rows that a pod ConfigMap which is not provided could override', () => {
    const { row } = run([postgres(), flat({ pod_environment_configmap: 'pod', wal_s3_bucket: 'main' })]);
    expect([row('WAL_S3_BUCKET').mayBeOverriddenBy, row('SCOPE').mayBeOverriddenBy]).toEqual([
      ['ConfigMap pod'],
      undefined,
    ]);
  });

  test('is said to be assumed where it is not provided', () => {
    expect(run([postgres()]).finding('postgres-config-not-provided').severity).toBe('info');
    expect(
      run([postgres(), operator({ CONFIG_MAP_NAME: 'gone' })]).finding('postgres-config-not-provided').severity,
    ).toBe('warning');
  });

  test('may leave a cluster unwatched', () => {
    const isWatched = (...files) => !run(files).finding('postgres-not-watched');
    expect(isWatched(postgres({}, { namespace: 'shop' }), flat({}))).toBe(false);
    expect(isWatched(postgres({}, { namespace: 'shop' }), flat({ watched_namespace: '*' }))).toBe(true);
    const annotated = postgres({}, { annotations: { 'acid.zalan.do/controller': 'second' } });
    expect([{}, { CONTROLLER_ID: 'second' }].map((values) => isWatched(annotated, operator(values)))).toEqual([
      false,
      true,
    ]);
  });

  test('names a pod ConfigMap whose absence rejects only a complete cluster', () => {
    const files = [postgres(), flat({ pod_environment_configmap: 'pod', pod_environment_secret: 'pod' })];
    expect(run(files).container.status).toBe('starts');
    expect(run(files).warnings).toContain('postgres-source-not-provided');
    expect(['1.8.2', '1.9.0'].map((release) => run(files, at(release)).container.status)).toEqual([
      'starts',
      'rejected',
    ]);
  });
});

describe('the Secrets', () => {
  /** What an application in `namespace` reads from a user's Secret. */
  function read(user, key, files, namespace = 'default') {
    const name = `${user}.acid-db.credentials.postgresql.acid.zalan.do`;
    const reader = deployment({ env: env({ READ: { secretKeyRef: { name, key, optional: true } } }) });
    return run([reader.replace('name: api', `name: api\n  namespace: ${namespace}`), ...files], {
      complete: true,
    }).value('READ');
  }

  test('include those of schemas, streams and other namespaces', () => {
    const spec = {
      streams: [{}],
      users: { 'web.reader': [] },
      preparedDatabases: { shop: { schemas: { sales: { defaultUsers: true } } } },
    };
    const files = [postgres(spec), flat({ enable_cross_namespace_secret: 'true' })];
    expect(read('shop-sales-owner-user', 'username', files)).toBe('shop_sales_owner_user');
    expect(read('shop-owner-user', 'username', files)).toBeUndefined();
    expect(read('fes-user', 'username', files)).toBe('fes_user');
    expect(read('web.reader', 'username', files, 'web')).toBe('web.reader');
  });

  test('hold the given password of an infrastructure role, and several roles make the pooler’s list unknown', () => {
    const files = [
      postgres({ enableConnectionPooler: true }),
      flat({
        infrastructure_roles_secret_name: 'roles',
        infrastructure_roles_secrets: 'secretname:more,userkey:user,passwordkey:word',
      }),
      secret('roles', 'user1: monitor\npassword1: first', 'stringData'),
      secret('more', 'user: robot\nword: second', 'stringData'),
    ];
    expect(['monitor', 'robot'].map((user) => read(user, 'password', files))).toEqual(['first', 'second']);
    expect(valuesOf(named(run(files), 'connection-pooler')).INFRASTRUCTURE_ROLES).toEqual([
      { unknown: expect.any(String) },
    ]);
  });

  test('replace one of the files that has another user’s name', () => {
    const given = (user) =>
      secret(
        'postgres.acid-db.credentials.postgresql.acid.zalan.do',
        `username: ${user}\npassword: mine`,
        'stringData',
      );
    expect(read('postgres', 'password', [postgres(), given('postgres')])).toBe('mine');
    expect(read('postgres', 'password', [postgres(), given('root')])).toEqual([
      { unknown: 'generated password of postgres' },
    ]);
  });

  test('do not exist for a cluster that the operator refuses', () => {
    expect(
      read('postgres', 'username', [
        postgres({ teamId: 'other' }),
        flat({ enable_team_id_clustername_prefix: 'true' }),
      ]),
    ).toBeUndefined();
  });
});

test('field references see inherited annotations over the pod’s, and bounded resources', () => {
  const amount = (resource) => ({ resourceFieldRef: { resource, divisor: '1Mi' } });
  const spec = {
    env: env({ NOTE: annotation('note'), REQUEST: amount('requests.memory'), LIMIT: amount('limits.memory') }),
    podAnnotations: { note: 'pod' },
    resources: { requests: { memory: '600Mi' }, limits: { memory: '300Mi' } },
  };
  const files = [
    postgres(spec, { annotations: { note: 'object' } }),
    flat({ inherited_annotations: 'note', max_memory_request: '400Mi' }),
  ];
  expect(['NOTE', 'REQUEST', 'LIMIT'].map(run(files, at('1.11.0')).value)).toEqual(['object', '400', '600']);
  expect(run(files, at('1.10.1')).container.status).toBe('rejected');
  const raised = [
    postgres({ ...spec, resources: { limits: { memory: '700Mi' } } }),
    flat({ set_memory_request_to_limit: 'true' }),
  ];
  expect(run(raised, at('1.10.1')).value('REQUEST')).toBe('700');
});

test('TLS paths are cleaned, and an absolute one stays', () => {
  const { value } = run([
    postgres({ tls: { secretName: 'tls', certificateFile: '/etc/a.crt', privateKeyFile: './keys//a.key' } }),
  ]);
  expect(['SSL_CERTIFICATE_FILE', 'SSL_PRIVATE_KEY_FILE'].map(value)).toEqual(['/etc/a.crt', '/tls/keys/a.key']);
});

test('what a sidecar or an old release does not take stays visible', () => {
  const envFrom = fromConfigMap('extra');
  const result = run(
    [postgres({ envFrom, sidecars: [{ name: 'side', image: 'x', envFrom }] }), configMap('extra', 'EXTRA: "1"')],
    at('1.15.0'),
  );
  for (const name of ['postgres', 'side']) expect(fates(named(result, name), 'EXTRA')).toEqual(['envFrom ignored']);
  expect(result.warnings).toEqual(
    expect.arrayContaining(['postgres-envfrom-ignored', 'postgres-sidecar-field-ignored']),
  );
});

test('the two poolers have one name and two ids', () => {
  const { report } = run([postgres({ enableConnectionPooler: true, enableReplicaConnectionPooler: true })]);
  expect(report.containers.slice(1).map((each) => [each.id, valuesOf(each).PGHOST])).toEqual([
    ['default/postgresql/acid-db/pooler/connection-pooler', 'acid-db'],
    ['default/postgresql/acid-db/pooler-repl/connection-pooler', 'acid-db-repl'],
  ]);
});

test('the logical backup follows its release, and needs its Secret', () => {
  const backup = (data, release) =>
    named(run([postgres({ enableLogicalBackup: true }), flat(data)], at(release)), 'logical-backup');
  const credentials = (release) =>
    valuesOf(backup({ logical_backup_provider: 'gcs' }, release)).LOGICAL_BACKUP_GOOGLE_APPLICATION_CREDENTIALS;
  expect(['1.12.0', '1.13.0'].map(credentials)).toEqual(['', undefined]);
  const status = (release) => backup({ logical_backup_cronjob_environment_secret: 'gone' }, release).status;
  expect(['1.10.1', '1.11.0'].map(status)).toEqual(['starts', 'rejected']);
});

test.each([
  ['sidecars that are switched off', { sidecars: [{ name: 'side' }] }, { enable_sidecars: 'false' }, '2.0.1'],
  ['init containers that are switched off', { initContainers: [app()] }, { enable_init_containers: 'false' }, '2.0.1'],
  ['an invalid user name', { users: { Admin: [] } }, {}, '2.0.1'],
  ['a Postgres version that is too old', { postgresql: { version: '13' } }, {}, '2.0.1'],
  ['an unquoted parameter', { postgresql: { version: '14', parameters: { max_connections: 10 } } }, {}, '2.0.1'],
  ['a timestamp without an offset', { clone: { ...CLONE, timestamp: '2024-05-01T12:00:00Z' } }, {}, '2.0.1'],
  ['init_containers', { init_containers: [app()] }, {}, '2.0.1'],
  ['a standby with a host and a path', { standby: { standby_host: 'a', s3_wal_path: 's3://a' } }, {}, '1.15.0'],
])('a cluster is rejected for %s', (_, spec, data, release) => {
  const { container, report } = run([postgres(spec), flat(data)], at(release));
  expect(container.status).toBe('rejected');
  expect(report.findings[0]).toMatchObject({ severity: 'error', file: 'app.yaml' });
});

test('a manifest that only the assumed release refuses gets a warning', () => {
  const { container, finding } = run([postgres({ postgresql: { version: '12' } })]);
  expect([container.status, finding('postgres-crd').severity]).toEqual(['starts', 'warning']);
});

describe('the kubelet’s traps in the operator’s list', () => {
  test('a forward reference within spec.env is mended by a move', () => {
    const result = run([postgres({ env: env({ URL: '$(HOST)', HOST: 'db' }) })]);
    expect(result.fixed('forward-reference').value('URL')).toBe('db');
  });

  test('values of the pod ConfigMap are expanded, in the order of their keys', () => {
    const site = configMap('site', 'ZONE: eu\nHOST: db.$(ZONE)\nWORD: pa$$word');
    const result = run([postgres(), flat({ pod_environment_configmap: 'site' }), site]);
    expect([result.value('HOST'), result.value('WORD')]).toEqual(['db.$(ZONE)', 'pa$word']);
    expect(result.finding('forward-reference').summary).toContain('keys of the pod ConfigMap site are sorted by name');
    expect(result.fixed('lost-dollar').value('WORD')).toBe('pa$$word');
  });

  test('a shell runs archive_command, so its syntax is no slip', () => {
    const parameters = { archive_command: 'cp %p $PGROOT/$(date)' };
    expect(run([postgres({ postgresql: { version: '14', parameters } })]).warnings).toEqual([]);
  });

  test('an entry with two sources is not blamed on a patch', () => {
    const entry = { name: 'A', value: 'a', valueFrom: annotation('a') };
    expect(run([postgres({ env: [entry] })]).finding('invalid-env').remedy).toBe('Keep one of them.');
  });
});

test('a cronjob Secret that is not provided may override any variable of the backup', () => {
  const files = [postgres({ enableLogicalBackup: true }), flat({ logical_backup_cronjob_environment_secret: 'more' })];
  const row = named(run(files), 'logical-backup').env.find(({ name }) => name === 'PGPORT');
  expect(row.mayBeOverriddenBy).toEqual(['Secret more']);
});
