import { describe, expect, test } from 'vitest';
import { disagreements, loadCases } from '../support/cases.ts';

describe.each(['kubernetes', 'kubernetes-extra'])('the recordings in %s.jsonl', (suite) => {
  test.each(loadCases(suite).map((each) => [each.name, each]))('%s', (_name, testCase) => {
    expect(disagreements(testCase)).toEqual([]);
  });
});
