import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { kubectlDialect } from '../../src/engine/read/dialect.ts';
import { parseYaml } from '../../src/engine/read/parse-yaml.ts';
import { readQuickly } from '../../src/engine/read/quick-yaml.ts';
import { loadCases } from '../support/cases.ts';
import { edit, seeded } from '../support/mutate.ts';

const documents = ['kubernetes', 'kustomize', 'olm']
  .flatMap(loadCases)
  .flatMap(({ files }) => Object.entries(files))
  .filter(([path]) => path.endsWith('.yaml'))
  .flatMap(([, text]) => text.split(/^---.*\n/m));

/** Gives whether the quick reader took the text. */
function agrees(text) {
  const source = { file: 'a.yaml', text, firstLine: 1 };
  const quick = readQuickly(source, kubectlDialect);
  if (!quick) return false;
  const { root, problem, repeats } = parseYaml(source, kubectlDialect);
  expect([text, problem?.text, repeats.length]).toEqual([text, undefined, 0]);
  if (!isDeepStrictEqual(quick, root)) expect(quick, JSON.stringify(text)).toEqual(root);
  return true;
}

test('it takes most documents, and gives the nodes of the full parser', () => {
  expect(documents.filter(agrees).length / documents.length).toBeGreaterThan(0.9);
});

test('it agrees on edited documents', () => {
  const edited = fc.tuple(fc.noBias(fc.constantFrom(...documents)), fc.array(edit, { minLength: 1, maxLength: 3 }));
  fc.assert(
    fc.property(edited, ([text, edits]) => void agrees(edits.reduce((each, apply) => apply(each), text))),
    seeded(3000),
  );
});

test('it agrees on folded, quoted and block text', () => {
  const text = fc.string({
    unit: fc.constantFrom('word', 'a', ' ', ' ', '\n', '\t', ':', '#', '"', "'", '\\', '-', ',', 'é'),
    size: 'medium',
  });
  const value = fc.dictionary(
    fc.constantFrom('a', 'b', 'f:c', '1', 'x y'),
    fc.oneof(text, fc.array(text, { maxLength: 2 }), fc.record({ k: text })),
  );
  const options = fc.record({
    defaultStringType: fc.constantFrom('PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE', 'BLOCK_FOLDED', 'BLOCK_LITERAL'),
    defaultKeyType: fc.constant('PLAIN'),
    indentSeq: fc.boolean(),
    lineWidth: fc.constantFrom(0, 24),
  });
  fc.assert(
    fc.property(value, options, fc.array(edit, { maxLength: 1 }), (data, style, edits) => {
      agrees(edits.reduce((each, apply) => apply(each), stringify(data, style)));
    }),
    seeded(3000),
  );
});

test.each(['{}', '[]', 'null', '"a"', 'two\n  lines', '{a: [b]} # c'])(
  'it takes %j below its key, as toYaml prints it',
  (value) => {
    expect(agrees(`a:\n  ${value}\nb:\n  -\n    ${value.replace('\n', '\n  ')}\n`)).toBe(true);
  },
);

test('it agrees on whatever stands alone below a key, or in place of a document', () => {
  const text = fc.string({ unit: fc.constantFrom('a', ' ', '  ', '\n', ':', '#', '"', '-', '{}', '[', ']', '|', '.') });
  fc.assert(
    fc.property(fc.constantFrom('', 'k:\n ', 'k:\n  ', '-\n  '), text, (key, value) => void agrees(`${key}${value}\n`)),
    seeded(3000),
  );
});
