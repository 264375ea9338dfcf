import { describe, expect, test } from 'vitest';
import { checkEnv, reach, resolve, whyNot } from '../../src/index.ts';
import { loadCases, scenarioOf } from '../support/cases.ts';

const NAMES = ['namespace', 'kind', 'workload', 'container'];

describe.each(['kubernetes', 'kustomize', 'vcluster', 'postgres-operator', 'olm'])('the %s recordings', (suite) => {
  const started = loadCases(suite).flatMap((recording) => {
    const scenario = scenarioOf(recording);
    const report = resolve(scenario);
    return (recording.expect.containers ?? []).flatMap((real) => {
      const [container, namesake] = report.containers.filter((each) => NAMES.every((key) => each[key] === real[key]));
      return real.status === 'starts' && !namesake ? [{ name: recording.name, scenario, report, container, real }] : [];
    });
  });

  test('what the kubelet really sent, printed as env would, passes the check', () => {
    const faults = started.flatMap(({ name, scenario, report, container, real }) => {
      const output = Object.entries(real.env).map((pair) => `${pair.join('=').replaceAll('⟦?⟧', '10.0.0.1')}\n`);
      // No process can be given a NUL.
      if (output.some((line) => line.includes('\0'))) return [];
      const { variables, problem } = checkEnv(scenario, report, container, output.join(''));
      return (
        problem ?? variables.filter(({ routine }) => !routine).map((each) => `${name}: ${each.name} ${each.verdict}`)
      );
    });
    expect(started.length).toBeGreaterThan(10);
    expect(faults).toEqual([]);
  });

  test('each key that wins is said to reach its container, and each lost name is explained', () => {
    for (const { name, report, container } of started) {
      for (const { name: variable, winner } of container.ownEnv) {
        if (winner.holder?.key === undefined) continue;
        const use = { container: container.id, variable, fate: 'wins' };
        expect(reach(report, winner.holder).uses, name).toContainEqual(expect.objectContaining(use));
      }
      for (const row of container.unset) expect(whyNot(report, container, row.name).hints[0].kind, name).toBe('lost');
    }
  });
});
