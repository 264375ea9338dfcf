import { describe, expect, test } from 'vitest';
import { resolve } from '../../src/index.ts';
import { disagreements, loadCases, scenarioOf } from '../support/cases.ts';

const namesOf = (manifests) => manifests.map(({ kind, metadata }) => `${kind} ${metadata.name}`);

describe.each(['kustomize', 'kustomize-extra'])('%s', (suite) => {
  test.each(loadCases(suite).map((each) => [each.name, each]))('%s', (_, testCase) => {
    expect(disagreements(testCase)).toEqual([]);
    const { manifests, findings, kustomize } = resolve(scenarioOf(testCase));
    expect(kustomize.failed).toBe(testCase.expect.manifests === undefined);
    if (kustomize.failed) {
      const { file, line } = findings.find(({ rule }) => rule === 'kustomize-build-failed');
      expect(testCase.files[file].split('\n').length).toBeGreaterThanOrEqual(line);
      expect(manifests).toEqual([]);
    } else if (testCase.settings?.kustomize !== '2.0.3') {
      expect(namesOf(manifests)).toEqual(namesOf(testCase.expect.manifests));
    }
  });
});
