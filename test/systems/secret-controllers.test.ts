import { expect, test } from 'vitest';
import { run, secret } from '../support/manifests.ts';
import { deployment, env, fates, fromConfigMap, object } from './objects.ts';

const READER = deployment({ envFrom: [{ secretRef: { name: 'db' } }] });
const external = (spec, name = 'db') => object('external-secrets.io/v1', 'ExternalSecret', name, { spec });
const data = [{ secretKey: 'USER', remoteRef: { key: 'db' } }];

const read = (...objects) => run([...objects, READER], { complete: true });
const keysOf = ({ container }) =>
  container.ownEnv.filter(({ winner }) => winner.layer === 'envFrom').map(({ name }) => name);

test('an ExternalSecret makes its target, with unknown values that point at their keys', () => {
  const { row, container, warnings } = read(external({ target: { name: 'db' }, data }, 'vault'));
  expect(row('USER')).toMatchObject({ value: [{ unknown: 'key USER of Secret db' }], secret: true });
  expect(row('USER').winner).toMatchObject({ line: 9, source: 'Secret db, made by ExternalSecret vault' });
  expect([container.status, ...warnings]).toEqual(['starts']);
});

test('a key that data lacks blocks the container, unless dataFrom may bring it', () => {
  const reader = deployment({ env: env({ OTHER: { secretKeyRef: { name: 'db', key: 'other' } } }) });
  const status = (spec) => run([external(spec), reader], { complete: true }).container.status;
  expect([status({ data }), status({ data, dataFrom: [{ extract: { key: 'db' } }] })]).toEqual(['blocked', 'starts']);
  expect(read(external({ dataFrom: [{ extract: { key: 'db' } }] })).container.openSources[0].reason).toContain(
    'dataFrom',
  );
});

test('a template’s keys replace the fetched ones, unless it merges', () => {
  const template = { data: { URL: 'postgres://{{ .USER }}' } };
  expect(keysOf(read(external({ data, target: { template } })))).toEqual(['URL']);
  expect(keysOf(read(external({ data, target: { template: { ...template, mergePolicy: 'Merge' } } })))).toEqual([
    'USER',
    'URL',
  ]);
});

test('a template’s key without an action has its text for a value, and is secret', () => {
  const template = { data: { HOST: 'db.example', URL: 'postgres://{{ .USER }}' } };
  const { row, value } = read(external({ data, target: { template } }));
  expect(row('HOST')).toMatchObject({ value: 'db.example', secret: true });
  expect(value('URL')).toEqual([{ unknown: 'key URL of Secret db' }]);
});

test('the creation policy may merge into a Secret, or make none', () => {
  const merged = read(external({ data, target: { creationPolicy: 'Merge' } }), secret('db', 'HOST: db', 'stringData'));
  expect([keysOf(merged), merged.value('HOST')]).toEqual([['HOST', 'USER'], 'db']);
  expect(read(external({ data, target: { creationPolicy: 'None' } })).container.status).toBe('blocked');
});

const UNKNOWN_USER = [{ unknown: 'key USER of Secret db' }];
const written = (metadata = {}, fields = {}) =>
  object('v1', 'Secret', { name: 'db', ...metadata }, { stringData: { USER: 'placeholder', HOST: 'db' }, ...fields });
const outcomeOf = ({ value, warnings }) => [value('USER'), value('HOST'), warnings];

test.each([
  [undefined, [UNKNOWN_USER, undefined, ['secret-overwritten']]],
  ['Orphan', [UNKNOWN_USER, undefined, ['secret-overwritten']]],
  ['Merge', [UNKNOWN_USER, 'db', []]],
  ['CreateOrMerge', [UNKNOWN_USER, 'db', []]],
  ['None', ['placeholder', 'db', []]],
])('creationPolicy %s over a Secret of the files', (creationPolicy, outcome) => {
  expect(outcomeOf(read(written(), external({ data, target: { creationPolicy } })))).toEqual(outcome);
});

test('the values that a controller displaces stay as candidates', () => {
  const { container, row } = read(written(), external({ data }));
  expect([fates(container, 'USER'), fates(container, 'HOST')]).toEqual([
    ['envFrom wins', 'envFrom shadowed'],
    ['envFrom removed'],
  ]);
  expect(row('USER').shadowed[0]).toMatchObject({ value: 'placeholder', line: 6, secret: true });
});

test('a Secret that was read from a cluster gives the values, and an immutable one stays', () => {
  expect(outcomeOf(read(written({ uid: 'u' }), external({ data })))).toEqual(['placeholder', 'db', []]);
  const kept = ['placeholder', 'db', ['secret-not-written']];
  expect(outcomeOf(read(written({}, { immutable: true }), external({ data })))).toEqual(kept);
  expect(outcomeOf(read(written(), external({ data, target: { immutable: true } })))).toEqual(kept);
});

test('a merged dataFrom may overwrite any key', () => {
  const { row, container } = read(
    written(),
    external({ dataFrom: [{ extract: { key: 'db' } }], target: { creationPolicy: 'Merge' } }),
  );
  expect(row('HOST').mayBeOverriddenBy).toEqual(['the dataFrom of ExternalSecret db']);
  expect(container.caveats).toHaveLength(1);
});

test('Merge makes no Secret, and waits for one that another object makes', () => {
  const merging = (creationPolicy) => external({ data, target: { name: 'db', creationPolicy } }, 'extra');
  expect(['Merge', 'CreateOrMerge'].map((policy) => read(merging(policy)).container.status)).toEqual([
    'blocked',
    'starts',
  ]);
  expect(keysOf(read(merging('Merge'), external({ data: [{ secretKey: 'HOST' }] })))).toEqual(['HOST', 'USER']);
});

test.each([
  [{ patch: 'true' }, [UNKNOWN_USER, 'db', []]],
  [{ patch: 'true', managed: 'true' }, [UNKNOWN_USER, 'db', []]],
  [{ managed: 'true' }, [UNKNOWN_USER, undefined, ['secret-overwritten']]],
  [{ patch: 'false' }, ['placeholder', 'db', ['secret-not-written']]],
])('a SealedSecret over a Secret with %j', (words, outcome) => {
  const annotations = Object.fromEntries(
    Object.entries(words).map(([word, text]) => [`sealedsecrets.bitnami.com/${word}`, text]),
  );
  const sealed = object('bitnami.com/v1alpha1', 'SealedSecret', 'db', { spec: { encryptedData: { USER: 'AgBy' } } });
  expect(outcomeOf(read(written({ annotations }), sealed))).toEqual(outcome);
});

test('a target may be a ConfigMap, and then there is no Secret', () => {
  const asConfigMap = external({ data, target: { manifest: { apiVersion: 'v1', kind: 'ConfigMap' } } });
  const { value, warnings } = run([asConfigMap, deployment({ envFrom: fromConfigMap('db') })], { complete: true });
  expect([value('USER'), warnings]).toEqual([[{ unknown: 'key USER of ConfigMap db' }], []]);
  expect(read(asConfigMap).container.status).toBe('blocked');
});

const clusterWide = (spec) =>
  object('external-secrets.io/v1', 'ClusterExternalSecret', 'shared', {
    spec: { externalSecretName: 'db', externalSecretSpec: { data }, ...spec },
  });
const namespace = (labels) => object('v1', 'Namespace', { name: 'default', labels });
const byTeam = { matchLabels: { team: 'shop' } };

test.each([
  [{ namespaces: ['default'] }, {}, 'starts'],
  [{ namespaces: ['other'] }, {}, 'blocked'],
  [{ namespaceSelector: {} }, {}, 'starts'],
  [{ namespaceSelectors: [{ matchLabels: { a: 'b' } }, byTeam] }, { team: 'shop' }, 'starts'],
  [{ namespaceSelector: byTeam }, { team: 'other' }, 'blocked'],
])('a ClusterExternalSecret with %j, for the labels %j', (spec, labels, status) => {
  expect(read(clusterWide(spec), namespace(labels)).container.status).toBe(status);
});

test('a ClusterExternalSecret may select a namespace whose labels are not provided', () => {
  const { value, container, warnings } = run([clusterWide({ namespaceSelector: byTeam }), READER]);
  expect([value('USER'), warnings]).toEqual([UNKNOWN_USER, []]);
  expect(container.caveats[0].message).toContain('only if it selects Namespace default');
});

test('a SealedSecret has the keys of encryptedData and of its template', () => {
  const spec = { encryptedData: { USER: 'AgBy' }, template: { data: { URL: '{{ .USER }}' } } };
  expect(keysOf(read(object('bitnami.com/v1alpha1', 'SealedSecret', 'db', { spec })))).toEqual(['USER', 'URL']);
});

test('a Certificate makes its secretName', () => {
  expect(keysOf(read(object('cert-manager.io/v1', 'Certificate', 'site', { spec: { secretName: 'db' } })))).toEqual([
    'tls.crt',
    'tls.key',
  ]);
});
