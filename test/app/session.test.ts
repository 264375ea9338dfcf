import { expect, it } from 'vitest';
import { annotations } from '../../src/app/editor/tasks.ts';
import { allManifests, rowsAt } from '../../src/app/inspector/tasks.ts';
import { WHOLE_TABLE } from '../../src/app/state/table-query.ts';
import { Session } from '../../src/app/worker/session.ts';
import { configMap, deployment, service, stream } from '../browser/support/manifests.ts';

const API = deployment(
  'api',
  'envFrom: [{ configMapRef: { name: base } }]\nenv:\n- { name: PLAIN, value: a }\n- { name: LEVEL, value: debug }',
);
const WEB = deployment('web', 'env:\n- { name: ONLY_WEB, value: b }');
const TEXT = stream(API, WEB, configMap('base', 'LEVEL: info'), service('ledger'));
const lineOf = (part) => TEXT.slice(0, TEXT.indexOf(part)).split('\n').length;

const send = (session, text, query = {}) =>
  session.update({ files: [['app.yaml', text]], resolve: true, loaded: false, query: { ...WHOLE_TABLE, ...query } });

function started(text = TEXT) {
  const session = new Session();
  send(session, text);
  return session;
}

it('conflicts come first, links are folded, and each layer counts the rows that it wins and loses', () => {
  const { lines, columns } = send(new Session(), TEXT).table;
  expect(lines.items.map((line) => line.row?.name ?? line.type)).toEqual([
    'LEVEL',
    'PLAIN',
    'HOME',
    'HOSTNAME',
    'PATH',
    'links',
  ]);
  expect(columns.map(({ layer, wins, loses }) => [layer, wins > 0, loses])).toEqual([
    ['runtime', true, 0],
    ['service', true, 0],
    ['envFrom', false, 1],
    ['env', true, 0],
  ]);
});

it('a layer narrows the table to its rows, unless it is another container’s', () => {
  const names = (layer) => send(new Session(), TEXT, { layer }).table.lines.items.map((line) => line.row?.name);
  expect(names('envFrom:0')).toEqual(['LEVEL']);
  expect(names('service')).toContain('LEDGER_SERVICE_HOST');
  expect(names('envFrom:7')).toEqual(names(undefined));
});

it('the list of containers is sent again only when it changes', () => {
  const session = started();
  expect(send(session, TEXT.replace('debug', 'trace')).overview.containers).toBeUndefined();
  expect(send(session, TEXT.replace(WEB, '')).overview.containers).toHaveLength(1);
});

it('typing keeps the table through a syntax error and a new name, but deleting the workload does not', () => {
  const session = started();
  expect(send(session, TEXT.replace('value: debug }', 'value: "debug }')).table.container.workload).toBe('api');
  expect(send(session, TEXT.replace('name: api', 'name: api2')).table).toMatchObject({
    stale: false,
    container: { workload: 'api2' },
  });
  expect(send(session, TEXT.replace(API, '')).table.container.workload).toBe('web');
});

it.each([
  ['LEVEL', undefined],
  ['lev', undefined],
  ['LEV', 'LEV'],
  ['nothing.like.it', 'nothing.like.it'],
])('the filter %s asks about %s', (filter, asked) => {
  expect(send(new Session(), TEXT, { filter }).table.asked).toBe(asked);
});

it('a line gives the rows that it feeds, or the other container that it belongs to', () => {
  const at = (part) => rowsAt(started().context, { file: 'app.yaml', line: lineOf(part), query: WHOLE_TABLE });
  expect(at('LEVEL: info')).toEqual({ names: ['LEVEL'], index: 0 });
  expect(at('ONLY_WEB')).toEqual({ names: [], elsewhere: 'default/Deployment/web/app' });
});

it('the editor is told which values lose, and to what', () => {
  const { lost } = annotations(started().context, { file: 'app.yaml', from: 1, to: 200 });
  expect(lost).toMatchObject([{ line: lineOf('LEVEL: info'), label: 'shadowed by env' }]);
});

it('built manifests hold no secret value until it is revealed', () => {
  const secret = 'apiVersion: v1\nkind: Secret\nmetadata: { name: s }\nstringData: { note: planted-1 }\n';
  const fields = 'env:\n- { name: DB_PASSWORD, value: planted-2 }\n- { name: COPY, value: planted-1 }';
  const { context } = started(stream(secret, deployment('api', fields), configMap('c', 'API_TOKEN: planted-3')));
  expect(allManifests(context, false)).not.toContain('planted');
  expect(allManifests(context, true).match(/planted/g)).toHaveLength(4);
});

it('another overlay shows the same workload, under the name that it has there', () => {
  const files = Object.entries({
    'base/kustomization.yaml': 'resources: [app.yaml]',
    'base/app.yaml': TEXT,
    'prod/kustomization.yaml': 'resources: [../base]',
    'staging/kustomization.yaml': 'resources: [../base]\nnamePrefix: stg-\nnamespace: staging',
    'copy/kustomization.yaml': 'resources: [app.yaml]\nnameSuffix: -copy',
    'copy/app.yaml': TEXT,
  });
  const session = new Session();
  const view = { container: 'default/Deployment/web/app' };
  const shownIn = (kustomizeRoot) =>
    session.update({ files, settings: { kustomizeRoot }, view, resolve: true, loaded: false, query: WHOLE_TABLE }).table
      .container.workload;
  expect(['prod', 'staging', 'copy', 'prod'].map(shownIn)).toEqual(['web', 'stg-web', 'web-copy', 'web']);
});

it('where a release without its chart takes the place of all containers, its values are shown', () => {
  const release = `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: web }
spec:
  interval: 1h
  chart: { spec: { chart: web, sourceRef: { kind: HelmRepository, name: acme } } }
  values: { envoy: 1, env: { LEVEL: info } }
`;
  const { table, values } = send(started(), release);
  expect(table).toBeUndefined();
  expect(values.lines.items.map(({ row }) => row.name)).toEqual(['env.LEVEL', 'envoy']);
});
