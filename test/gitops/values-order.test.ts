import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../support/mutate.ts';
import { configMap, helmRelease, open, yaml } from './repository.ts';

// Flux's merging with maps that are shared as they are in Go. whyenv has to reach the same with nodes that never change.
const isMap = (value) => typeof value === 'object' && !Array.isArray(value);

function merge(weak, strong) {
  const result = { ...weak };
  for (const [key, value] of Object.entries(strong))
    result[key] = isMap(value) && isMap(result[key]) ? merge(result[key], value) : value;
  return result;
}

function assign(map, [key, ...rest], text) {
  if (rest.length === 0) map[key] = text;
  else {
    map[key] ??= typeof rest[0] === 'number' ? [] : {};
    assign(map[key], rest, text);
  }
}

function fluxValues(values, entries) {
  let result = {};
  for (const { path, text, document } of entries) {
    result = merge(result, document ?? values);
    if (path) assign(result, path, text);
  }
  return merge(result, values);
}

const PATHS = [
  ['top'],
  ['a', 'p'],
  ['a', 'q'],
  ['a', 'b', 'p'],
  ['a', 'b', 'q'],
  ['c', 'p'],
  ['a', 'list', 0, 'p'],
  ['list', 0, 'p'],
];
const spelled = (path) => path.join('.').replace('.0', '[0]');
const leaves = (value, path = []) =>
  typeof value === 'string'
    ? [[spelled(path), value]]
    : Object.entries(value).flatMap(([key, child]) => leaves(child, [...path, key]));

function documentOf(paths, text) {
  const document = {};
  for (const path of paths) assign(document, path, text);
  return document;
}

test('valuesFrom, targetPath and values merge as they do in Flux, in any order', () => {
  const entry = fc.oneof(fc.record({ path: fc.constantFrom(...PATHS) }), fc.record({ paths: fc.subarray(PATHS) }));
  const chart = { spec: { chart: 'absent', sourceRef: { kind: 'HelmRepository', name: 'r' } } };
  fc.assert(
    fc.property(fc.subarray(PATHS), fc.array(entry, { maxLength: 4 }), (inline, drawn) => {
      const entries = drawn.map(({ path, paths }, index) => {
        const text = `from${index}`;
        return { path, text, document: paths && documentOf(paths, text) };
      });
      const valuesFrom = entries.map(({ path, text }) => ({
        kind: 'ConfigMap',
        name: 'c',
        valuesKey: text,
        targetPath: path && spelled(path),
      }));
      const data = Object.fromEntries(entries.map(({ text, document }) => [text, document ? yaml(document) : text]));
      const values = documentOf(inline, 'inline');
      const { report } = open({
        'cluster/a.yaml': [helmRelease('a', { chart, values, valuesFrom }), configMap('c', data, 'shop')],
      });
      expect(Object.fromEntries(report.gitops.releases[0].values.map(({ name, value }) => [name, value]))).toEqual(
        Object.fromEntries(leaves(fluxValues(values, entries))),
      );
    }),
    seeded(150),
  );
});
