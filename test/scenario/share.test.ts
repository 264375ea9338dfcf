import { describe, expect, test } from 'vitest';
import { resolve } from '../../src/engine/resolve.ts';
import { outcomeOf } from '../../src/scenario/outcome.ts';
import { prepareShare } from '../../src/scenario/share.ts';
import { loadCases, scenarioOf } from '../support/cases.ts';
import { chartIn } from './chart-plants.ts';
import { object, pod, write } from './plants.ts';

const env = { DB_PASSWORD: 'hunter', CODE: 'Zq7vKx2Lw9Rt', CITY: 'Tromso', LEVEL: 'debug', URL: 'x://$(CITY)/path' };
const APP = write({
  files: {
    'app.yaml': [
      pod({
        envFrom: [{ configMapRef: { name: 'api' } }],
        env: Object.entries(env).map(([name, value]) => ({ name, value })),
      }),
      object('ConfigMap', 'api', { data: { LEVEL: 'verbose' } }),
    ],
  },
});
const valuesLeft = (options) => {
  const text = prepareShare(APP, options).scenario.files['app.yaml'];
  return ['hunter', 'Zq7vKx2Lw9Rt', 'Tromso', 'debug', 'verbose', '$(CITY)'].filter((each) => text.includes(each));
};
const outcomesOf = (scenario) => resolve(scenario).containers.map((each) => outcomeOf(each, false));

test('a share lists what it hid without its text, and the doubtful values that it left', () => {
  const { items } = prepareShare(APP);
  expect(items.map(({ name, hidden, excerpt }) => [name, hidden, excerpt])).toEqual([
    ['DB_PASSWORD', true, undefined],
    ['CODE', false, 'Zq7vKx2Lw9Rt'],
  ]);
});

test('each can be switched, by its name or its place, and so can a value that is not listed', () => {
  const [password] = prepareShare(APP).items;
  expect(valuesLeft({ keep: [password.id], hide: ['CODE', 'CITY'] })).toEqual([
    'hunter',
    'debug',
    'verbose',
    '$(CITY)',
  ]);
  expect(prepareShare(APP, { hide: ['CITTY'] }).unmatched).toEqual(['CITTY']);
});

test('a password inside a value is listed under that value’s name', () => {
  const scenario = write({ files: { 'app.yaml': [pod({ env: [{ name: 'DB', value: 'db://app:hunter@db' }] })] } });
  expect(prepareShare(scenario).items).toMatchObject([{ name: 'DB', reason: 'a password in a URL' }]);
  expect(prepareShare(scenario, { keep: ['DB'] }).lines).toEqual([]);
});

describe('strict mode', () => {
  test('hides every value, and keeps references', () => {
    expect(valuesLeft({ strict: true })).toEqual(['$(CITY)']);
  });

  test.each(['kubernetes', 'kustomize', 'postgres-operator'])('keeps the winners of the %s cases', (suite) => {
    for (const each of loadCases(suite).filter((_, index) => index % 12 === 0)) {
      const scenario = scenarioOf(each);
      expect
        .soft(outcomesOf(prepareShare(scenario, { strict: true }).scenario), each.name)
        .toEqual(outcomesOf(scenario));
    }
  });

  test('leaves in a value that steers a template, and says so', () => {
    const extra = `{{ if eq .Values.mode "cluster" }}${JSON.stringify(pod({}, { name: 'peer' }))}{{ end }}`;
    const files = {
      ...chartIn('shop', {}, { 'templates/peer.yaml': extra }),
      'prod.yaml': 'mode: cluster\nlevel: loud\n',
    };
    const share = prepareShare(write({ files, settings: { helmArgs: ['shop', 'shop', '-f', 'prod.yaml'] } }), {
      strict: true,
    });
    expect(share.scenario.files['prod.yaml']).toMatch(/^mode: cluster\nlevel: REDACTED-\d\n$/);
    expect(share.items.filter(({ hidden }) => !hidden)).toMatchObject([
      { name: 'mode', reason: 'a winner depends on it' },
    ]);
  });
});

test('a chart’s plain default that a Secret repeats is no secret where it also stands in the open', () => {
  const { items } = prepareShare(write({ files: chartIn('shop', { a: 'cluster.local', b: 'hunter' }) }));
  expect(items).toMatchObject([{ name: 'b', level: 'certain', hidden: true }]);
});

test('a link to a chart carries only what the render reads', () => {
  const unread = { 'README.md': '# Shop', 'ci/values.yaml': 'a: b\n', 'files/unused.txt': 'x' };
  const files = { ...chartIn('shop', {}, unread), ...chartIn('other'), 'prod.yaml': 'level: warn\n' };
  const scenario = write({ files, settings: { helmArgs: ['shop', 'shop', '-f', 'prod.yaml'] } });
  const shared = prepareShare(scenario).scenario;
  expect(Object.keys(shared.files).sort()).toEqual([...Object.keys(chartIn('shop')), 'prod.yaml'].sort());
  expect(outcomesOf(shared)).toEqual(outcomesOf(scenario));
});
