import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseAllDocuments, visit } from 'yaml';
import { listSystems, resolve } from '../../src/index.ts';
import { LESSONS } from '../../src/lessons/index.ts';
import { loadCases } from '../support/cases.ts';
import { seeded } from '../support/mutate.ts';

const SCENARIOS = [
  ...['vcluster', 'postgres-operator', 'olm'].flatMap(loadCases),
  ...LESSONS.slice(-4).map(({ scenario }) => scenario),
];
const WRONG = [null, '', 0, -1, 1e21, true, 'text', '__proto__', [], ['text'], [null], [{}], {}, { name: {} }];
const releasesOf = (setting) =>
  fc.constantFrom(
    ...listSystems()
      .find((system) => system.setting === setting)
      .offered.map(({ version }) => version),
  );

/** The files with the value of one map entry, counted through all documents, replaced. */
function withWrongValue(files, choice, value) {
  const parsed = Object.entries(files).map(([path, text]) => [path, parseAllDocuments(text)]);
  const pairs = [];
  for (const document of parsed.flatMap(([, documents]) => documents))
    visit(document, { Pair: (_, pair) => void pairs.push([document, pair]) });
  const [document, pair] = pairs[choice % pairs.length];
  pair.value = document.createNode(value);
  return Object.fromEntries(parsed.map(([path, documents]) => [path, documents.map(String).join('')]));
}

test('no system fails on a field of the wrong type, in any release', () => {
  const settings = fc.record({
    complete: fc.boolean(),
    webhooks: fc.constant(['opentelemetry', 'eks-irsa']),
    ...Object.fromEntries(['vcluster', 'postgresOperator', 'olm'].map((setting) => [setting, releasesOf(setting)])),
  });
  const property = fc.property(
    fc.constantFrom(...SCENARIOS),
    fc.nat(500),
    fc.constantFrom(...WRONG),
    settings,
    ({ files }, choice, value, chosen) => {
      const report = resolve({ files: withWrongValue(files, choice, value), settings: chosen });
      expect(report.findings.filter(({ rule }) => rule === 'internal-error')).toEqual([]);
      expect(JSON.stringify([report.findings, report.containers.map(({ ownEnv }) => ownEnv)])).not.toMatch(
        /NaN|Infinity|\[object /,
      );
    },
  );
  fc.assert(property, seeded(150, 4));
});

test('no operator fails on a field of the wrong type', () => {
  const files = { 'app.yaml': readFileSync(new URL('operators/resources.yaml', import.meta.url), 'utf8') };
  const property = fc.property(fc.nat(500), fc.constantFrom(...WRONG), (choice, value) => {
    const report = resolve({ files: withWrongValue(files, choice, value), settings: { webhooks: ['datadog'] } });
    expect(report.findings.filter(({ rule }) => rule === 'internal-error')).toEqual([]);
    expect(JSON.stringify([report.findings, report.caveats])).not.toMatch(/NaN|undefined[^-]|\[object /);
  });
  fc.assert(property, seeded(20, 4));
});
