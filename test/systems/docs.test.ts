import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SYSTEMS } from '../../src/engine/systems/index.ts';
import { OPERATORS } from '../../src/engine/systems/operators/index.ts';
import { listRules } from '../../src/index.ts';

const pageOf = (name) => readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), 'utf8');
const systemPage = (system) =>
  pageOf(system.activation === 'webhook' ? 'webhooks' : OPERATORS.includes(system) ? 'operators' : system.id);

test.each(SYSTEMS.filter(({ releases }) => releases))('the page of $id lists the declared boundaries', (system) => {
  const table = systemPage(system).split('## Releases')[1].replaceAll('`', '').replace(/ +/g, ' ');
  const declared = system.releases.boundaries.map(({ from, change }) => `| ${from} | ${change} |`);
  expect(table.match(/^\| \d.*/gm).sort()).toEqual(declared.sort());
});

test.each(SYSTEMS.filter(({ evidence }) => evidence.readFrom))(
  'the page of $id names the releases that were read',
  (system) => {
    for (const release of system.evidence.readFrom.split(/, | and /)) expect(systemPage(system)).toContain(release);
  },
);

test('the pages name only rules that exist', () => {
  const named = SYSTEMS.flatMap(
    (system) => systemPage(system).match(/(?<=`)(?:vcluster|postgres|olm|webhook|operator)-[-a-z]+(?=`)/g) ?? [],
  );
  const rules = named.filter((name) => name !== 'postgres-operator' && name !== 'vcluster-rewrite-hosts');
  expect(rules.length).toBeGreaterThan(10);
  expect(listRules().map(({ name }) => name)).toEqual(expect.arrayContaining(rules));
});
