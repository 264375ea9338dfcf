import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { buildFolder } from '../../src/engine/builders/kustomize/api.ts';
import { searcher } from '../../src/engine/builders/kustomize/core/regex.ts';
import { parseEnvFile } from '../../src/engine/builders/kustomize/generate/env-file.ts';
import { Caches } from '../../src/engine/model/caches.ts';
import { FileSet } from '../../src/engine/model/file-set.ts';
import { createEngine, resolve } from '../../src/index.ts';
import { loadCases } from '../support/cases.ts';
import { configMap, run } from '../support/manifests.ts';
import { seeded } from '../support/mutate.ts';
import { app, FROM_CFG, jsonPatched, overlay } from './trees.ts';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const POD = app('env: [{name: A, value: a}]');

describe('input past a limit is refused by name', () => {
  const levels = (count, resources) =>
    Object.fromEntries([
      ['d0/kustomization.yaml', 'resources: []'],
      ...times(count, (index) => [`d${index + 1}/kustomization.yaml`, `resources: [${resources(`../d${index}`)}]`]),
    ]);
  const doubling =
    '- source: {name: web, fieldPath: spec.containers.0.image}\n  targets: [{select: {name: web}, fieldPaths: [spec.containers.0.image], options: {delimiter: ",", index: -1}}]\n';
  const selecting = (pattern) =>
    overlay(POD, `patches: [{path: p.yaml, target: {name: "${pattern}"}}]\n`, { 'prod/p.yaml': POD });

  test.each([
    ['500 kustomizations inside one another', levels(600, (below) => below)],
    ['20,000 included kustomizations', levels(60, (below) => `${below}, ${below}`)],
    ['200 levels in one object', jsonPatched(POD, `- {op: add, path: ${'/a'.repeat(300)}}\n`)],
    [
      '2,097,152 characters in one value',
      overlay(POD.replace('example.com/app', 'x'.repeat(1_100_000)), `replacements:\n${doubling.repeat(60)}`),
    ],
    ['5,000 states in one regular expression', selecting('a{1000}'.repeat(6))],
  ])('%s', (limit, files) => {
    const { report, finding } = run(files);
    expect(finding('input-limit').message).toContain(limit);
    expect(report.kustomize.failed).toBe(true);
  });

  test('but 450 overlays, one inside the other, are built', () => {
    expect(run(levels(450, (below) => below)).report.kustomize).toMatchObject({ failed: false, root: 'd450' });
  });
});

describe('patterns', () => {
  const matches = (pattern, text) => searcher({ spend() {}, patterns: new Map() }, pattern, { start: 0, end: 0 })(text);

  test('that would make RegExp backtrack without end get an answer', () => {
    expect(matches('^(a+)+b$', 'a'.repeat(5000))).toBe(false);
  });

  test('agree with RegExp on the syntax that both have', () => {
    const { pattern } = fc.letrec((tie) => ({
      atom: fc.oneof(
        { maxDepth: 2 },
        fc.constantFrom('a', 'b', '.', '[ab]', '[^a]', '\\.', '\\w'),
        tie('pattern').map((inner) => `(${inner})`),
      ),
      pattern: fc
        .array(
          fc.tuple(tie('atom'), fc.constantFrom('', '', '*', '+', '?', '{2}', '{1,2}', '{1,}', '*?', '|', '$', '|^')),
          { minLength: 1, maxLength: 3 },
        )
        .map((parts) => parts.flat().join('')),
    }));
    const text = fc.string({ unit: fc.constantFrom('a', 'b', '.'), maxLength: 6 });
    const agrees = (written, subject) =>
      [written, `^(?:${written})$`].every((each) => matches(each, subject) === new RegExp(each).test(subject));
    fc.assert(fc.property(pattern, text, agrees), seeded(1500, 3));
  });
});

describe('the env-file parser', () => {
  const unit = fc.constantFrom(
    'A',
    'b',
    '=',
    '#',
    ' ',
    '\t',
    '\u00a0',
    '\n',
    '\r\n',
    '\r',
    '"',
    '\uFEFF',
    'é',
    '😀',
    '$',
  );

  test('gives only keys that stand where it says, whatever the text', () => {
    const check = (text) => {
      const shown = text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
      for (const { key, value, line, start, valueStart, end } of parseEnvFile(text).entries) {
        expect(key).toMatch(/^[^=# \t\r\n\u00a0][^=\n]*$/);
        expect(shown.slice(start, end)).toBe(value === undefined ? key : `${key}=${value}`);
        expect(shown.slice(valueStart, end)).toBe(value ?? '');
        expect(shown.slice(0, start).split('\n')).toHaveLength(line);
      }
    };
    fc.assert(fc.property(fc.string({ unit, maxLength: 40, size: 'max' }), check), seeded(2000, 3));
  });

  test('reads back any values that were written, with either line end', () => {
    const value = fc.string({ unit: unit.filter((each) => !/[\r\n]/.test(each)) });
    const check = (values, lineEnd, mark) => {
      const { entries } = parseEnvFile(mark + values.map((each, index) => `K${index}=${each}`).join(lineEnd));
      expect(entries.map((entry) => [entry.key, entry.value])).toEqual(
        values.map((each, index) => [`K${index}`, each]),
      );
    };
    fc.assert(
      fc.property(fc.array(value), fc.constantFrom('\n', '\r\n'), fc.constantFrom('', '\uFEFF'), check),
      seeded(500, 3),
    );
  });
});

test('an edit leaves the manifests that it does not touch the same objects', () => {
  const fields = 'namePrefix: p-\ncommonLabels: {a: b}\nconfigMapGenerator: [{name: cfg, envs: [a.env]}]\n';
  const files = overlay(`${app(FROM_CFG)}---\n${configMap('other', 'A: one')}`, fields, { 'prod/a.env': 'B=1\n' });
  const context = { settings: { namespace: 'default', complete: false }, caches: new Caches(), builders: new Map() };
  const build = (each) => buildFolder({ ...context, files: new FileSet(each) }, 'prod').manifests;
  const before = build(files);
  const after = build({ ...files, 'base/app.yaml': files['base/app.yaml'].replace('one', 'two') });
  expect(after.map((manifest, index) => manifest === before[index])).toEqual([true, false, true]);
});

test('a damaged tree gives findings inside its files, and the same report with and without the caches', () => {
  const cases = [...loadCases('kustomize'), ...loadCases('kustomize-extra')];
  const junk = fc.constantFrom(
    '',
    ' null',
    ' []',
    ' {}',
    ' 1',
    ' [[a]]',
    ' {a: [b]}',
    ' __proto__',
    ' "*"',
    ' ..',
    ' /',
  );
  const release = fc.constantFrom(undefined, undefined, '4.5.7', '4.2.0', '2.0.3');
  const checkDamage = ({ files, settings }, [fileIndex, lineIndex, text]) => {
    const name = Object.keys(files)[fileIndex % Object.keys(files).length];
    const lines = files[name].split('\n');
    const index = lineIndex % lines.length;
    const damaged = lines.with(index, lines[index].replace(/(?<=:|^ *-)( .*)?$/, text)).join('\n');
    const scenario = { files: { ...files, [name]: damaged }, settings };
    const cached = resolve(scenario);
    for (const { rule, file, line, message } of cached.findings) {
      expect(rule, message).not.toBe('internal-error');
      if (file !== undefined) expect(scenario.files[file].split('\n').length).toBeGreaterThanOrEqual(line);
    }
    expect(JSON.stringify(cached)).toBe(JSON.stringify(createEngine().resolve(scenario)));
  };
  // Each damaged tree meets the caches as the whole tree and the earlier damages have left them.
  const check = ({ files, settings }, kustomize, damages) => {
    const whole = { files, settings: { ...settings, kustomize } };
    resolve(whole);
    for (const damage of damages) checkDamage(whole, damage);
  };
  const damages = fc.array(fc.tuple(fc.nat(), fc.nat(), junk), { minLength: 3, maxLength: 3 });
  fc.assert(fc.property(fc.constantFrom(...cases), release, damages, check), seeded(120, 3));
});
