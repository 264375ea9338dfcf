import { describe, expect, test } from 'vitest';
import { disagreements, loadCases } from '../support/cases.ts';

describe.each(['vcluster', 'postgres-operator', 'olm'])('recordings of %s', (suite) => {
  test.each(loadCases(suite))('$name', (testCase) => {
    expect(disagreements(testCase)).toEqual([]);
  });
});
