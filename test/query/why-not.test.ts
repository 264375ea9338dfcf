import { expect, test } from 'vitest';
import { resolve, whyNot } from '../../src/index.ts';
import { configMap, env, file, from, keyRef, pod, secret, service } from './manifests.ts';

function ask(name, files, settings = {}) {
  const report = resolve({ files, settings });
  return whyNot(report, report.containers[0], name);
}

/** The hints but the last, which is always that the image may set it. */
const hints = (name, ...documents) => ask(name, file(...documents)).hints.slice(0, -1);
const saying = (words) => expect.stringContaining(words);

test('a name that is set needs no hint', () => {
  expect(ask('A', file(pod('p', { env: env({ A: '1' }) })))).toMatchObject({ isSet: true, hints: [] });
});

test('a name that nothing resembles may only come from the image', () => {
  const answer = ask('FOO', file(pod('p', { env: env({ BAR: '1', FOX: '1' }) })));
  expect(answer).toMatchObject({ isSet: false, hints: [{ kind: 'image', text: saying('api:1') }] });
});

test.each([
  ['LOG_LEVEL', 'log_level', 'case sensitive'],
  ['LOG_LEVEL', 'LOG-LEVEL', 'separators'],
  ['DATABASE_URL', 'DATABSE_URL', 'misspelt'],
  ['HOST', 'HSOT', 'misspelt'],
  ['REDIS_HOST', 'REDIS_ADDR', 'last word'],
  ['MODE', 'MODE ', 'white space'],
  ['MODE', 'export MODE', 'export'],
])('%s finds the near spelling %j', (asked, set, words) => {
  expect(hints(asked, pod('p', { env: env({ [set]: '1' }) }))).toMatchObject([
    { kind: 'spelling', variable: set, text: saying(words), line: 1 },
  ]);
});

test('a prefix on envFrom renames the key, and a missing one is noticed too', () => {
  const map = configMap('c', { PORT: '1' });
  expect(hints('PORT', pod('p', { envFrom: [from('c', 'APP_')] }), map)).toMatchObject([
    { kind: 'prefix', variable: 'APP_PORT', text: saying('prefix APP_') },
  ]);
  expect(hints('APP_PORT', pod('p', { envFrom: [from('c')] }), map)).toMatchObject([
    { kind: 'prefix', variable: 'PORT', text: saying('without the prefix APP_') },
  ]);
});

test('a key that env reads under another name', () => {
  expect(
    hints('url', pod('p', { env: env({ DATABASE: keyRef('c', 'url') }) }), configMap('c', { url: 'x' })),
  ).toMatchObject([{ kind: 'renamed', variable: 'DATABASE' }]);
});

test.each([
  ['nothing refers to it', [pod('p', {})]],
  ['reads only other keys', [pod('p', { env: env({ B: keyRef('c', 'B') }) })]],
  ['as a volume', [pod('p', {}, { volumes: [{ name: 'v', configMap: { name: 'c' } }] })]],
  ['this container does not refer to it', [pod('p', {}), pod('q', { envFrom: [from('c')] })]],
])('a key is not read: %s', (words, pods) => {
  expect(hints('TIMEOUT', configMap('c', { TIMEOUT: '1', B: '2' }), ...pods)[0]).toMatchObject({
    kind: 'unreferenced',
    text: saying(words),
    line: 1,
  });
});

test('a key in another namespace', () => {
  expect(hints('TIMEOUT', pod('p', {}), secret('s@prod', { TIMEOUT: 'hunter2' }))).toMatchObject([
    { kind: 'other-namespace', text: saying('namespace prod'), line: 2 },
  ]);
});

test('a line inside a value is no variable, and the hint does not quote it', () => {
  const found = hints(
    'TIMEOUT',
    pod('p', { envFrom: [{ secretRef: { name: 's' } }] }),
    secret('s', { 'app.env': 'A=1\nTIMEOUT=hunter2\n' }),
  );
  expect(found).toMatchObject([{ kind: 'inside-value', text: saying('app.env') }]);
  expect(JSON.stringify(found)).not.toContain('hunter2');
});

test('other containers come with their ids, those of the same pod first', () => {
  const set = { env: env({ TIMEOUT: '1' }) };
  const report = resolve({ files: file(pod('q', set), pod('p', [{}, { name: 'side', ...set }])) });
  expect(whyNot(report, report.containers[1], 'TIMEOUT').hints.slice(0, -1)).toMatchObject([
    { kind: 'other-container', container: 'default/Pod/p/side', text: saying('do not share') },
    { kind: 'other-container', container: 'default/Pod/q/app' },
  ]);
});

test.each([
  ['do not cross namespaces', 'DB_SERVICE_HOST', pod('p', {}), service('db@other')],
  ['headless', 'DB_SERVICE_HOST', pod('p', {}), service('db', { clusterIP: 'None' })],
  ['enableServiceLinks: false', 'DB_PORT', pod('p', {}, { enableServiceLinks: false }), service('db')],
  ['no port of this name', 'DB_SERVICE_PORT_GRPC', pod('p', {}), service('db')],
  ['A Service named my-db', 'MY_DB_SERVICE_HOST', pod('p', {}), service('other')],
])('a Service link is absent: %s', (words, name, ...documents) => {
  expect(hints(name, ...documents).map(({ text }) => text)).toContainEqual(saying(words));
});

test('ignored and skipped sources come first', () => {
  const binary = configMap('c', {}, { binaryData: { TIMEOUT: 'MQ==' } });
  expect(hints('TIMEOUT', pod('p', { envFrom: [from('c')] }), binary)).toMatchObject([
    { kind: 'lost', text: saying('binaryData'), line: 2 },
  ]);
  expect(
    hints('TIMEOUT', pod('p', { env: env({ TIMEOUT: keyRef('c', 'x', true) }) }), configMap('c', {})),
  ).toMatchObject([{ kind: 'lost', text: saying('skipped') }]);
});

test('a variable that a patch removed points at the patch', () => {
  const patch = 'patches:\n- target: {kind: Pod}\n  patch: |\n    - {op: remove, path: /spec/containers/0/env/0}\n';
  const files = {
    ...file(pod('p', { env: env({ TIMEOUT: '1', B: '2' }) })),
    'kustomization.yaml': `resources: [app.json]\n${patch}`,
  };
  expect(ask('TIMEOUT', files).hints[0]).toMatchObject({
    kind: 'lost',
    text: saying('removed'),
    file: 'kustomization.yaml',
    line: 5,
  });
});

test('an object that was not provided may set the name, if its prefix fits', () => {
  const files = file(pod('p', { envFrom: [from('absent', 'APP_')] }));
  expect(ask('APP_MODE', files)).toMatchObject({
    summary: saying('may'),
    hints: [{ kind: 'not-provided', text: saying('key MODE') }, { kind: 'image' }],
  });
  expect(ask('MODE', files).hints).toMatchObject([{ kind: 'image' }]);
});

test.each(['__proto__', 'constructor', '', '(', '.*'])('%j is a name like any other', (name) => {
  expect(ask(name, file(pod('p', { env: env({ LEVEL: '1' }) }), configMap('c', { B: '1' }))).hints).toMatchObject([
    { kind: 'image' },
  ]);
});
