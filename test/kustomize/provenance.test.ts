import { expect, test } from 'vitest';
import { configMap, run } from '../support/manifests.ts';
import { app, FROM_CFG, jsonPatched, overlay, patched, story, storyOf, withEnvFile } from './trees.ts';

const GENERATOR = 'configMapGenerator:\n- name: cfg\n  envs: [app.env]\n';
const TWO = app('env:\n  - name: A\n    value: base\n  - name: B\n    value: kept');
const unset = ({ container }, name) => container.unset.find((each) => each.name === name).candidates;

test('a value runs from an env file through a merging generator to a patch, each a layer', () => {
  const fields =
    'configMapGenerator:\n- name: cfg\n  behavior: merge\n  literals:\n  - LEVEL=warn\npatches: [{path: patch.yaml}]\n';
  const more = {
    'base/app.env': '# defaults\nPORT=80\nLEVEL=info\n',
    'prod/patch.yaml': app('env:\n  - name: LEVEL\n    value: debug'),
  };
  const { row, container } = run(overlay(app(FROM_CFG), fields, more, GENERATOR));
  expect(storyOf(row('LEVEL'))).toEqual([
    'wins debug prod/patch.yaml:10',
    'shadowed warn prod/kustomization.yaml:6',
    'shadowed info base/app.env:3',
  ]);
  expect(storyOf(row('PORT'))).toEqual(['wins 80 base/app.env:2']);
  const columns = [row('LEVEL').winner, ...row('LEVEL').shadowed].map(({ layerId }) =>
    container.layers.findIndex(({ id }) => id === layerId),
  );
  expect(columns.map((index) => container.layers[index].title)).toEqual(['prod', 'prod', 'base']);
  expect(columns).toEqual([...new Set(columns)].sort((a, b) => b - a));
});

test('an entry that a patch only names stays the base’s own', () => {
  const { row } = run(patched(TWO, app('env:\n  - name: B\n  - name: A\n    value: prod')));
  expect(storyOf(row('A'))).toEqual(['wins prod prod/patch.yaml:11', 'shadowed base base/app.yaml:10']);
  expect(storyOf(row('B'))).toEqual(['wins kept base/app.yaml:12']);
});

test('an inline patch has exact lines, in a file with CRLF too', () => {
  const patch = app('env:\n  - name: A\n    value: prod').replace(/^(?=.)/gm, '    ');
  const files = overlay(TWO, `patches:\n- patch: |-\n${patch}`);
  files['prod/kustomization.yaml'] = files['prod/kustomization.yaml'].replaceAll('\n', '\r\n');
  expect(run(files).row('A').winner).toMatchObject({ file: 'prod/kustomization.yaml', line: 13, column: 22 });
});

test.each([
  ['$patch: delete', patched(TWO, app('env:\n  - name: A\n    $patch: delete')), 'prod/patch.yaml:9'],
  ['a list that is replaced', patched(TWO, app('env:\n  - name: C\n  - $patch: replace')), 'prod/patch.yaml:10'],
  ['env: null', patched(TWO, app('env: null')), 'prod/patch.yaml:8'],
  ['a JSON remove', jsonPatched(TWO, '\n- {op: remove, path: /spec/containers/0/env/0}\n'), 'prod/ops.yaml:2'],
  [
    'a JSON add over the list',
    jsonPatched(TWO, '- {op: add, path: /spec/containers/0/env, value: []}\n'),
    'prod/ops.yaml:1',
  ],
  [
    'another entry in its place',
    jsonPatched(TWO, '- {op: replace, path: /spec/containers/0/env/0, value: {name: Z}}\n'),
    'prod/ops.yaml:1',
  ],
])('a variable lost to %s is listed as removed, with the patch’s line', (_, files, place) => {
  const [candidate] = unset(run(files), 'A');
  expect(story([candidate])).toEqual(['removed base base/app.yaml:10']);
  expect(`${candidate.cause.file}:${candidate.cause.line}`).toBe(place);
});

test('the keys of an envFrom source that a patch dropped are listed, although the object has a hash', () => {
  const files = { ...patched(app(FROM_CFG), app('envFrom: []'), GENERATOR), 'base/app.env': 'PORT=80\n' };
  expect(story(unset(run(files), 'PORT'))).toEqual(['removed 80 base/app.env:1']);
});

test('behavior: replace removes the keys that it does not list', () => {
  const fields = 'configMapGenerator:\n- name: cfg\n  behavior: replace\n  literals: [A=new]\n';
  const result = run(overlay(app(FROM_CFG), fields, { 'base/app.env': 'A=old\nB=gone\n' }, GENERATOR));
  expect(storyOf(result.row('A'))).toEqual(['wins new prod/kustomization.yaml:5', 'shadowed old base/app.env:1']);
  expect(unset(result, 'B')[0]).toMatchObject({ fate: 'removed', line: 2, cause: { line: 4 } });
});

test('a patch of a reference keeps the old reference as a candidate', () => {
  const reference = (name, key) =>
    app(`env:\n  - name: A\n    valueFrom: {configMapKeyRef: {name: ${name}, key: ${key}}}`);
  const base = [reference('one', 'x'), configMap('one', 'x: first'), configMap('two', 'z: second')].join('---\n');
  const { row } = run(patched(base, reference('two', 'z')));
  expect(storyOf(row('A'))).toEqual(['wins second base/app.yaml:22', 'shadowed first base/app.yaml:16']);
});

test('a repeated name that any patch collapses stays visible', () => {
  const { row } = run(patched(app('env:\n  - {name: A, value: one}\n  - {name: A, value: two}'), app('tty: true')));
  expect(storyOf(row('A'))).toEqual(['wins two base/app.yaml:10', 'shadowed one base/app.yaml:9']);
});

const copying = (kind) => `replacements:
- source: {kind: ${kind}, name: cfg, fieldPath: data.HOST}
  targets: [{select: {kind: Pod}, fieldPaths: ['spec.containers.0.env.[name=A].value']}]
`;

test('a replacement’s value points at its source, and the old one at the path that overwrote it', () => {
  const { row } = run(overlay(TWO, copying('ConfigMap'), { 'base/app.env': '\nHOST=db\n' }, GENERATOR));
  expect(storyOf(row('A'))).toEqual(['wins db base/app.env:2', 'shadowed base base/app.yaml:10']);
  expect(row('A').shadowed[0].cause).toMatchObject({ file: 'prod/kustomization.yaml', line: 4 });
});

test('what a replacement or a var copies out of a Secret is secret, and in base64', () => {
  const secret = GENERATOR.replace('configMap', 'secret');
  const variable =
    'vars: [{name: V, objref: {apiVersion: v1, kind: Secret, name: cfg}, fieldref: {fieldpath: data.HOST}}]\n';
  const base = TWO.replace('kept', 'x-$(V)');
  const { row } = run(overlay(base, copying('Secret') + variable, { 'base/app.env': 'HOST=db\n' }, secret));
  expect(row('A')).toMatchObject({ value: 'ZGI=', secret: true });
  expect(row('B')).toMatchObject({ value: 'x-ZGI=', secret: true });
});

test.each(['configMap', 'secret'])(
  'a bare key of a %s generator follows the release and the build environment',
  (kind) => {
    const files = withEnvFile('TAG\n', kind);
    const buildEnv = { TAG: 'v2' };
    const dataOf = ({ report }) => report.manifests[0].data;

    const filled = run(files, { kustomize: '4.5.7', buildEnv });
    expect(filled.row('TAG').winner).toMatchObject({ value: 'v2', layer: 'buildEnv', file: 'app.env', line: 1 });
    expect(filled.report.kustomize.bareKeys).toEqual(['TAG']);

    const open = run(files, { kustomize: '4.5.7' });
    expect(open.value('TAG')).toEqual([{ unknown: 'TAG of the build environment' }]);
    expect(dataOf(open)).toEqual({ TAG: '' });
    expect(run(files, { kustomize: '4.5.7', complete: true }).value('TAG')).toBe('');
    expect(run(files, { kustomize: '4.5.7', buildEnv: {} }).value('TAG')).toBe('');

    const modern = run(files, { buildEnv });
    expect(modern.value('TAG')).toBe('');
    expect(modern.row('TAG').shadowed).toMatchObject([{ fate: 'ignored', layer: 'buildEnv', value: 'v2' }]);
    for (const result of [filled, open, modern]) expect(result.warnings).toEqual(['env-file-bare-key']);
  },
);

test('an unknown part survives a replacement into part of a value', () => {
  const fields = copying('ConfigMap').replace("']}]", "'], options: {delimiter: ':', index: 1}}]");
  const files = overlay(TWO.replace('base', 'app:old'), fields, { 'base/app.env': 'HOST\n' }, GENERATOR);
  expect(run(files, { kustomize: '4.5.7' }).value('A')).toEqual(['app:', { unknown: 'HOST of the build environment' }]);
});
