import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { listSystems, resolve } from '../../src/index.ts';
import { pod, run } from '../support/manifests.ts';
import { description, release } from './chart.ts';

const read = (name) => readFileSync(new URL(`recordings/${name}`, import.meta.url), 'utf8');
const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === 'error');

describe('helm template', () => {
  test.each(read('template.jsonl').trim().split('\n').map(JSON.parse))('$name', ({ files, args, answers }) => {
    for (const { releases, manifests = [], error } of answers) {
      for (const helm of releases) {
        const report = resolve({ files, settings: { helm, helmArgs: ['shop', 'chart', ...args] } });
        expect(report.manifests, helm).toEqual(manifests);
        if (error === undefined) continue;
        const [first] = errorsOf(report);
        expect(first.rule, helm).toMatch(/^helm-/);
        const isOfToday = ['3.19.0', '4.2.0'].includes(helm);
        if (isOfToday && first.rule === 'helm-template-error') expect(error, helm).toContain(first.realError);
      }
    }
  });
});

test('the page on Helm lists the declared boundaries', () => {
  const { boundaries } = listSystems().find(({ id }) => id === 'helm');
  const rows = read('../../../docs/helm.md').match(/^\| [34]\.\d.*/gm);
  expect(rows.map((row) => row.replace(/ +/g, ' '))).toEqual(
    boundaries.map(({ from, change }) => `| ${from} | ${change} |`),
  );
});

describe('helm install, on a real API server', () => {
  test.each(JSON.parse(read('install.json')))('$name', ({ object, args = [], errors }) => {
    const files = { 'Chart.yaml': description('shop'), 'templates/all.yaml': JSON.stringify(object) };
    for (const [helm, error] of Object.entries(errors)) {
      const settings = { helm, complete: true, helmArgs: ['install', 'shop', '.', ...args] };
      const found = errorsOf(resolve({ files, settings })).filter(({ rule }) => !rule.startsWith('missing-'));
      expect(found.length > 0, helm).toBe(error !== null);
      for (const { rule, realError } of found)
        if (rule === 'server-side-duplicate') expect(error).toContain(realError.replace(/^[^:]*: /, ''));
    }
  });
});

test('server-side apply follows the builder unless the setting says otherwise', () => {
  const container = 'env: [{name: A, value: "1"}, {name: A, value: "2"}]';
  const statusOf = (settings) =>
    [release({ container, settings }), run([pod(container)], settings)].map((each) => each.container.status);
  expect(
    [{}, { helm: '3.19.0' }, { serverSideApply: false }, { helm: '3.19.0', serverSideApply: true }].map(statusOf),
  ).toEqual([
    ['rejected', 'starts'],
    ['starts', 'starts'],
    ['starts', 'starts'],
    ['rejected', 'rejected'],
  ]);
});
