import { expect, test } from 'vitest';
import { HOSTILE } from '../../bench/hostile.mjs';
import { LIMITS } from '../../src/index.ts';
import { run } from '../support/manifests.ts';

test.each(Object.entries(HOSTILE).filter(([, { refusal }]) => refusal))(
  '%s is refused by name',
  (_what, { files, settings, refusal }) => {
    expect(run(files(), settings).finding('input-limit')?.message).toContain(refusal);
  },
);

test('the limit on size is above 50 MB', () => {
  expect(LIMITS.inputSize).toBeGreaterThan(50_000_000);
});
