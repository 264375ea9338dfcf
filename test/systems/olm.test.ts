import { describe, expect, test } from 'vitest';
import { configMap, run } from '../support/manifests.ts';
import { annotation, app, deploymentSpec, env, fates, fromConfigMap, object, valuesOf } from './objects.ts';

const API = 'operators.coreos.com/v1alpha1';
const ALL_MODES = ['OwnNamespace', 'SingleNamespace', 'MultiNamespace', 'AllNamespaces'];

const csv = (container = {}, { metadata, modes = ALL_MODES, annotations, pod, ...spec } = {}) =>
  object(
    API,
    'ClusterServiceVersion',
    { name: 'gauge.v1', ...metadata },
    {
      spec: {
        installModes: modes.map((type) => ({ type, supported: true })),
        install: {
          spec: {
            deployments: [
              { name: 'gauge', spec: deploymentSpec({ containers: [app(container)], ...pod }, annotations) },
            ],
          },
        },
        ...spec,
      },
    },
  );
const subscription = (config, fields = { status: { installedCSV: 'gauge.v1' } }, metadata = 'gauge') =>
  object(API, 'Subscription', metadata, { ...fields, spec: { name: 'gauge', config, ...fields.spec } });
const group = (spec, name = 'group') => object('operators.coreos.com/v1', 'OperatorGroup', name, { spec });
const proxy = (fields) => object('config.openshift.io/v1', 'Proxy', 'cluster', fields);

describe('config.envFrom', () => {
  const site = configMap('site', 'REGION: north\nLOG_LEVEL: debug');
  const config = subscription({ envFrom: fromConfigMap('site') });
  const files = [site, config, csv({ env: env({ LOG_LEVEL: 'info' }) })];

  test('before 0.28.0 its keys are listed as ignored, with a warning that names them', () => {
    const { container, finding } = run(files, { olm: '0.27.0' });
    expect(fates(container, 'REGION')).toEqual(['subscription ignored']);
    expect(container.unset[0].candidates[0]).toMatchObject({
      value: 'north',
      line: 5,
      reason: expect.stringContaining('0.28.0'),
    });
    expect(finding('olm-envfrom-ignored').summary).toContain('REGION and LOG_LEVEL of ConfigMap site never arrive');
  });

  test('the fixes bring the keys in one by one, until the warning is gone', () => {
    const mended = run(files, { olm: '0.27.0' }).fixed('olm-envfrom-ignored').fixed('olm-envfrom-ignored');
    expect(valuesOf(mended.container)).toMatchObject({ REGION: 'north', LOG_LEVEL: 'debug' });
    expect(mended.finding('olm-envfrom-ignored')).toBeUndefined();
  });

  test('no key reference is offered to a release that would discard it', () => {
    expect(run(files, { olm: '0.17.0' }).finding('olm-envfrom-ignored').fixes).toBeUndefined();
  });

  test('from 0.28.0 a key loses to the CSV’s env, and the fix edits the Subscription', () => {
    const result = run(files, { olm: '0.28.0' });
    expect(fates(result.container, 'LOG_LEVEL')).toEqual(['env wins', 'subscription shadowed']);
    expect(result.finding('olm-envfrom-loses').variable).toBe('LOG_LEVEL');
    expect(result.fixed('olm-envfrom-loses').row('LOG_LEVEL')).toMatchObject({
      value: 'debug',
      winner: { layer: 'subscription' },
    });
  });

  test('a Subscription without its CSV gets a table, and the command that prints the CSV', () => {
    const { container, value, finding } = run([site, config]);
    expect(container).toMatchObject({ kind: 'Subscription', status: 'starts' });
    expect(value('REGION')).toBe('north');
    expect(finding('olm-csv-not-provided').remedy).toContain('kubectl get csv gauge.v1 -n default -o yaml');
    for (const complete of [false, true])
      expect(run([site, config], { olm: '0.20.0', complete }).warnings).toContain('olm-envfrom-ignored');
  });
});

describe('config.env', () => {
  const base = csv({ env: env({ LEVEL: 'info', HTTP_PROXY: 'own' }) });

  test('shadows the CSV’s entry, which stays visible', () => {
    expect(fates(run([base, subscription({ env: env({ LEVEL: 'debug' }) })]).container, 'LEVEL')).toEqual([
      'subscription wins',
      'env shadowed',
    ]);
  });

  test('an override after a new name is lost from 0.14.0 to 0.17.0, and the fix moves it up', () => {
    const files = [base, subscription({ env: env({ NEW: '1', LEVEL: 'debug' }) })];
    const result = run(files, { olm: '0.14.0' });
    expect(fates(result.container, 'LEVEL')).toEqual(['env wins', 'subscription ignored']);
    expect(result.fixed('olm-override-lost').value('LEVEL')).toBe('debug');
    expect(run(files, { olm: '0.13.0' }).value('LEVEL')).toEqual([{ unknown: expect.any(String) }]);
  });

  test('0.11.0 adds no empty value and blanks a proxy variable, and 0.10 reads no config', () => {
    const files = [
      base,
      subscription({ env: env({ LEVEL: 'debug', BLANK: '' }) }),
      proxy({ status: { noProxy: '.local' } }),
    ];
    const seen = (olm) => ['LEVEL', 'BLANK', 'HTTP_PROXY', 'NO_PROXY'].map(run(files, { olm }).value);
    expect(seen('0.10.1')).toEqual(['info', undefined, 'own', undefined]);
    expect(seen('0.11.0')).toEqual(['debug', undefined, '', '.local']);
    expect(seen('0.12.0')).toEqual(['debug', '', 'own', '.local']);
  });

  test('a repeated new name rejects the Deployment, and dropping one mends it', () => {
    const twice = subscription({ env: [...env({ NEW: '1' }), ...env({ NEW: '2' })] });
    const result = run([base, twice]);
    expect(result.container.status).toBe('rejected');
    expect(result.fixed('olm-invalid-merge').value('NEW')).toBe('2');
    expect(result.fixed('olm-invalid-merge').container.status).toBe('starts');
    expect(run([twice]).container.status).toBe('starts');
  });

  test('from 0.29.0 a repeat in an init container refuses the CSV too', () => {
    const files = [
      csv({}, { pod: { initContainers: [app({ name: 'init', env: [...env({ A: '1' }), ...env({ A: '2' })] })] } }),
    ];
    expect(['0.28.0', '0.29.0'].map((olm) => run(files, { olm }).container.status)).toEqual(['starts', 'rejected']);
  });

  test('an unquoted number is rejected, and can be quoted', () => {
    const result = run([base, subscription({ env: [{ name: 'PORT', value: 80 }] })]);
    expect(result.container.status).toBe('rejected');
    expect(result.fixed('wrong-type').container.status).toBe('starts');
  });
});

test('a Proxy with only a spec gives nothing, and says so', () => {
  const { container, warnings } = run([csv(), proxy({ spec: { httpProxy: 'http://proxy' } })]);
  expect(fates(container, 'HTTP_PROXY')).toEqual(['proxy ignored']);
  expect(warnings).toContain('olm-proxy-ignored');
});

describe('pairing', () => {
  const named = (name) => csv({}, { metadata: { name } });
  const configured = (fields, ...csvs) =>
    run([subscription({ env: env({ MINE: '1' }) }, fields), ...csvs])
      .report.containers.map(valuesOf)
      .filter(({ MINE }) => MINE)
      .map(({ OPERATOR_CONDITION_NAME }) => OPERATOR_CONDITION_NAME);

  test('goes by currentCSV, then startingCSV, then the package name, then the only CSV', () => {
    const csvs = ['gauge.v1', 'gauge.v2', 'gauge.v3'].map(named);
    expect(configured({ status: { currentCSV: 'gauge.v3' }, spec: { startingCSV: 'gauge.v2' } }, ...csvs)).toEqual([
      'gauge.v3',
    ]);
    expect(configured({ spec: { startingCSV: 'gauge.v2' } }, ...csvs)).toEqual(['gauge.v2']);
    expect(configured({}, named('gauges.v9'), named('gauge.v1'))).toEqual(['gauge.v1']);
    expect(configured({}, named('other.v1'))).toEqual(['other.v1']);
  });

  test('installs one bundle for each of two namespaces, and leaves out copies', () => {
    const subscriptions = ['a', 'b'].map((namespace) => subscription({}, {}, { name: 'gauge', namespace }));
    const copy = csv({}, { metadata: { namespace: 'c', labels: { 'olm.copiedFrom': 'a' } } });
    const { report, finding } = run([csv(), copy, ...subscriptions]);
    expect(report.containers.map(({ namespace }) => namespace)).toEqual(['a', 'b']);
    expect(finding('olm-paired').severity).toBe('info');
  });
});

describe('the OperatorGroup', () => {
  const reader = { env: env({ WATCH: annotation('olm.targetNamespaces') }) };
  const namespace = (name, labels) => object('v1', 'Namespace', { name, labels });

  test('selects by expressions, and is unknown where no pasted Namespace matches', () => {
    const selector = {
      matchExpressions: [
        { key: 'team', operator: 'Exists' },
        { key: 'tier', operator: 'NotIn', values: ['test'] },
      ],
    };
    const namespaces = [
      namespace('z', { team: 'a' }),
      namespace('b', { team: 'b', tier: 'prod' }),
      namespace('c', { team: 'c', tier: 'test' }),
      namespace('d'),
    ];
    expect(run([csv(reader), group({ selector }), ...namespaces]).value('WATCH')).toBe('b,z');
    expect(run([csv(reader), group({ selector })]).value('WATCH')).toEqual([{ unknown: expect.any(String) }]);
  });

  test('may be absent where the CSV came from a cluster', () => {
    expect(run([csv(reader, { metadata: { annotations: { 'olm.targetNamespaces': 'x' } } })]).value('WATCH')).toBe('x');
  });

  test.each([
    [['default'], ['OwnNamespace'], 'starts'],
    [['other'], ['OwnNamespace'], 'rejected'],
    [['other'], ['SingleNamespace'], 'starts'],
    [['a', 'b'], ['MultiNamespace'], 'starts'],
    [['a', 'default'], ['MultiNamespace'], 'rejected'],
  ])('with the targets %j and the modes %j, the operator %s', (targetNamespaces, modes, status) => {
    expect(run([csv({}, { modes }), group({ targetNamespaces })]).container.status).toBe(status);
  });

  test('must be the only one', () => {
    expect(run([csv(), group({}), group({}, 'second')]).container.status).toBe('rejected');
  });
});

test('a webhook’s deployment gets a Service and a hash, and from 0.15.0 to 0.18.2 loses its annotations', () => {
  const webhookdefinitions = [
    { deploymentName: 'gauge' },
    { deploymentName: 'gauge', containerPort: 9443 },
    { deploymentName: 'gauge' },
  ];
  const reads = env({ OWN: annotation('own'), HASH: annotation('olmcahash') });
  const files = [csv({ env: reads }, { webhookdefinitions, annotations: { own: 'kept' } })];
  expect(valuesOf(run(files).container)).toMatchObject({
    GAUGE_SERVICE_SERVICE_PORT: '443',
    GAUGE_SERVICE_SERVICE_PORT_9443: '9443',
    HASH: [{ unknown: 'annotation olmcahash' }],
  });
  expect(['0.14.2', '0.15.0', '0.18.2', '0.18.3'].map((olm) => run(files, { olm }).value('OWN'))).toEqual([
    'kept',
    '',
    '',
    'kept',
  ]);
});

describe('a forward reference', () => {
  const entries = env({ URL: '$(HOST)', HOST: 'db' });

  test.each([
    ['the Subscription', [csv(), subscription({ env: entries })]],
    ['the CSV', [csv({ env: entries })]],
  ])('within %s is mended by a move', (_, files) => {
    expect(run(files).fixed('forward-reference').value('URL')).toBe('db');
  });

  test('from an entry that is replaced in place is not, whatever the order', () => {
    const { finding, value } = run([csv({ env: env({ URL: 'x' }) }), subscription({ env: entries.toReversed() })]);
    expect(value('URL')).toBe('$(HOST)');
    expect(finding('forward-reference')).toMatchObject({
      summary: expect.stringContaining('URL takes the place of the entry it replaces'),
      remedy: 'Write the value out.',
    });
  });
});

test('without the CSV, what it may define or override is in doubt', () => {
  const config = { envFrom: fromConfigMap('site'), env: env({ URL: '$(HOST)' }) };
  const { row, finding } = run([configMap('site', 'REGION: north'), subscription(config)]);
  expect(row('REGION').mayBeOverriddenBy).toEqual(['the CSV']);
  expect(row('URL').value).toEqual([{ unknown: 'HOST, if the CSV has it' }]);
  expect(finding('undefined-reference')).toBeUndefined();
});

test('an ordinary config.env draws no warning about releases that had none', () => {
  expect(run([csv(), subscription({ env: env({ REGION: 'north' }) })]).warnings).toEqual([]);
});

test('a lost value of the Proxy is reported at its line', () => {
  const status = { httpProxy: 'http://proxy', noProxy: 'local' };
  const { finding } = run([proxy({ status }), csv({ env: env({ NO_PROXY: 'a' }) })], { olm: '0.17.0' });
  expect(finding('olm-override-lost')).toMatchObject({ variable: 'NO_PROXY', file: 'app.yaml', line: 7 });
});
