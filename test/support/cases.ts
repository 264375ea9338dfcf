import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { resolve } from '../../src/engine/resolve.ts';

/** The cases of `test/cases/<suite>.jsonl`. Each `expect` was recorded from the real program. */
export function loadCases(suite) {
  const lines = readFileSync(new URL(`../cases/${suite}.jsonl`, import.meta.url), 'utf8').split('\n');
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

/** Cases were recorded on a cluster that held nothing else. */
export const scenarioOf = ({ files, settings }) => ({ files, settings: { complete: true, ...settings } });

/** A value in the notation of recordings, where a run of unknown parts is one mark. */
export function recorded(value) {
  const text = typeof value === 'string' ? value : value.map((part) => (part.unknown ? '⟦?⟧' : part)).join('');
  return text.replace(/(⟦\?⟧){2,}/g, '⟦?⟧');
}

const nameOf = ({ namespace, kind, workload, container }) => [namespace, kind, workload, container].join('/');

function compareMaps(label, actual, expected) {
  return [...new Set([...actual.keys(), ...expected.keys()])]
    .filter((key) => !isDeepStrictEqual(actual.get(key), expected.get(key)))
    .map((key) => `${label} ${key}: ${JSON.stringify(actual.get(key))}, not ${JSON.stringify(expected.get(key))}`);
}

function compareContainer(actual, expected) {
  const name = nameOf(expected);
  if (actual?.status !== expected.status) return [`${name}: ${actual?.status ?? 'absent'}, not ${expected.status}`];
  if (expected.status !== 'starts') return [];
  const handedOver = (env, { command = [], args = [] }) =>
    new Map([
      ...env.map(([variable, value]) => [`$${variable}`, recorded(value)]),
      ['command', command.map(recorded)],
      ['args', args.map(recorded)],
    ]);
  const rows = actual.env.filter(({ winner }) => winner.layer !== 'runtime' && winner.layer !== 'image');
  const env = rows.map((row) => [row.name, row.value]);
  return compareMaps(name, handedOver(env, actual), handedOver(Object.entries(expected.env), expected));
}

const byName = (objects) =>
  new Map(
    JSON.parse(JSON.stringify(objects)).map((each) => [
      `${each.kind} ${each.metadata?.namespace}/${each.metadata?.name}`,
      each,
    ]),
  );

/** How the engine's answer departs from a case's recording, a line for each difference. */
export function disagreements(testCase) {
  const report = resolve(scenarioOf(testCase));
  const { containers, manifests, error } = testCase.expect;
  const found = report.findings.filter(({ rule }) => rule === 'internal-error').map(({ message }) => message);
  const needsError = error !== undefined || containers?.some(({ status }) => status !== 'starts');
  if (needsError && !report.findings.some(({ severity }) => severity === 'error')) found.push('no error finding');
  if (manifests) found.push(...compareMaps('manifest', byName(report.manifests), byName(manifests)));
  if (!containers && error === undefined) return found;
  const unmatched = [...report.containers];
  for (const expected of containers ?? []) {
    const namesakes = unmatched.filter((each) => nameOf(each) === nameOf(expected));
    const actual = namesakes.find((each) => compareContainer(each, expected).length === 0) ?? namesakes[0];
    if (actual) unmatched.splice(unmatched.indexOf(actual), 1);
    found.push(...compareContainer(actual, expected));
  }
  return [...found, ...unmatched.filter(({ status }) => status === 'starts').map((each) => `${nameOf(each)} starts`)];
}
