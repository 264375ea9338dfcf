import { expect, test } from 'vitest';
import { run, secret } from '../support/manifests.ts';
import { deployment, env, object } from './objects.ts';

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

test('the creation policy may merge into a Secret, or make none', () => {
  const merged = read(external({ data, target: { creationPolicy: 'Merge' } }), secret('db', 'HOST: db', 'stringData'));
  expect([keysOf(merged), merged.value('HOST')]).toEqual([['HOST', 'USER'], 'db']);
  expect(read(external({ data, target: { creationPolicy: 'None' } })).container.status).toBe('blocked');
});

test('the Secret itself, where the files have it, gives the values', () => {
  expect(read(external({ data }), secret('db', 'USER: shop', 'stringData')).value('USER')).toBe('shop');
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
