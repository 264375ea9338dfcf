import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseAllDocuments, stringify } from 'yaml';
import { applyFix, createEngine, resolve } from '../../src/index.ts';
import { loadCases, scenarioOf } from '../support/cases.ts';
import { edit, seeded } from '../support/mutate.ts';

const suites = ['kubernetes', 'kustomize', 'vcluster', 'postgres-operator', 'olm'].map((suite) =>
  loadCases(suite).map(scenarioOf),
);
const anyOf = (values) => fc.noBias(fc.constantFrom(...values));
const scenario = fc.tuple(fc.oneof(...suites.map(anyOf)), fc.boolean()).map(([{ files, settings }, complete]) => ({
  files,
  settings: { ...settings, complete, webhooks: ['opentelemetry', 'eks-irsa'] },
}));
const fileEdit = fc.tuple(fc.noBias(fc.nat()), edit);

function edited({ files, settings }, [which, apply]) {
  const paths = Object.keys(files);
  const path = paths[which % paths.length];
  return { files: { ...files, [path]: apply(files[path]) }, settings };
}

/** Everything in a report that names a file: candidates, findings, edits, steps and notes. */
function origins(top) {
  const objects = new Set([top]);
  for (const object of objects) {
    for (const child of Object.values(object)) if (typeof child === 'object' && child !== null) objects.add(child);
  }
  return [...objects].filter(({ file }) => typeof file === 'string');
}

function expectSound({ files, settings }) {
  const report = resolve({ files, settings });
  expect(report.findings.find(({ rule }) => rule === 'internal-error')?.message).toBeUndefined();
  const lines = new Map(Object.entries(files).map(([path, text]) => [path, text.split('\n')]));
  const isInside = (file, line, column) => column >= 1 && column <= lines.get(file)?.[line - 1]?.length + 1;
  const outside = origins([report.containers, report.findings, report.kustomize]).filter(
    ({ file, line, column, endLine, endColumn }) =>
      !isInside(file, line, column) || !isInside(file, endLine, endColumn),
  );
  expect(outside).toEqual([]);
  for (const { id, status } of report.containers.filter((each) => each.status !== 'starts')) {
    expect(
      report.findings.some(({ severity, containers }) => severity === 'error' && containers?.includes(id)),
      status,
    ).toBe(true);
  }
  return report;
}

test('edited and truncated cases give a report whose origins lie inside their files', () => {
  fc.assert(
    fc.property(
      scenario,
      fc.array(fileEdit, { maxLength: 3 }),
      (start, edits) => void expectSound(edits.reduce(edited, start)),
    ),
    seeded(400),
  );
});

const WRONG = [
  null,
  0,
  -1.5,
  true,
  '',
  'text',
  '__proto__',
  [],
  [null],
  ['text'],
  [[]],
  [{}],
  {},
  { name: 1 },
  { constructor: {} },
];

function withWrongField(text, which, wrong) {
  const documents = parseAllDocuments(text, { uniqueKeys: false });
  if (documents.some(({ errors }) => errors.length > 0) || /[&*]\w|\{\{/.test(text)) return text;
  const roots = documents.map((document) => document.toJS());
  const slots = [];
  const collect = (parent) => {
    for (const [key, child] of Object.entries(parent)) {
      slots.push([parent, key]);
      if (typeof child === 'object' && child !== null) collect(child);
    }
  };
  collect(roots);
  if (slots.length === 0) return text;
  const [parent, key] = slots[which % slots.length];
  parent[key] = wrong;
  return roots.map((root) => stringify(root)).join('---\n');
}

test('so do cases with a field of the wrong type', () => {
  const wrongField = fc.tuple(fc.noBias(fc.nat()), fc.noBias(fc.nat()), anyOf(WRONG));
  fc.assert(
    fc.property(
      scenario,
      wrongField,
      (start, [file, field, wrong]) =>
        void expectSound(edited(start, [file, (text) => withWrongField(text, field, wrong)])),
    ),
    seeded(400),
  );
});

test('a scenario of any shape gives a report', () => {
  const settings = fc.dictionary(
    fc.constantFrom(
      'namespace',
      'complete',
      'kubernetes',
      'kustomizeRoot',
      'buildEnv',
      'webhooks',
      'images',
      '__proto__',
    ),
    fc.jsonValue(),
  );
  const shaped = fc.record({ files: fc.oneof(fc.constant(suites[1][0].files), fc.jsonValue()), settings });
  fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), shaped), (input) => {
      expect(resolve(input).findings.map(({ rule }) => rule)).not.toContain('internal-error');
    }),
    seeded(300),
  );
});

test('a result from the cache equals a fresh one after any edits', () => {
  const shift = fc.tuple(
    fc.nat(),
    fc.constant((text) => `# moved\n${text}`),
  );
  const setting = fc.constantFrom(
    { complete: true },
    { complete: false },
    { namespace: 'other' },
    { kubernetes: '1.29' },
    { kustomize: '4.5.7' },
    { vcluster: '0.15.0' },
  );
  const step = fc.oneof(fileEdit, fileEdit, shift, setting, fc.constant('undo'));
  fc.assert(
    fc.property(scenario, fc.array(step, { minLength: 1, maxLength: 5 }), (start, steps) => {
      const states = [start];
      for (const each of steps) {
        const last = states.at(-1);
        if (each === 'undo') states.push(states.at(-2) ?? last);
        else
          states.push(Array.isArray(each) ? edited(last, each) : { ...last, settings: { ...last.settings, ...each } });
      }
      const cached = states.map((state) => JSON.stringify(resolve(state))).at(-1);
      const fresh = JSON.stringify(createEngine().resolve(states.at(-1)));
      if (cached !== fresh) expect(JSON.parse(cached)).toEqual(JSON.parse(fresh));
    }),
    seeded(120),
  );
});

test('every fix that the cases are offered takes its finding away and breaks no file', () => {
  const count = (report, rules) => report.findings.filter(({ rule }) => rules.includes(rule)).length;
  const failures = [];
  let tried = 0;
  for (const { files, settings } of suites.flat()) {
    const before = resolve({ files, settings });
    for (const finding of before.findings) {
      for (const fix of finding.fixes ?? []) {
        const after = resolve({ files: applyFix(files, fix), settings });
        const isSame = (other) => isDeepStrictEqual([other.message, other.line], [finding.message, finding.line]);
        const broken = ['yaml-syntax', 'internal-error'];
        const remains = after.findings.filter(isSame).length >= before.findings.filter(isSame).length;
        if (remains || count(after, broken) > count(before, broken)) failures.push(`${fix.title}: ${finding.message}`);
        tried += 1;
      }
    }
  }
  expect(failures).toEqual([]);
  expect(tried).toBeGreaterThan(50);
});
