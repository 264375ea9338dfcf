import { expect, it } from 'vitest';
import { EXAMPLE, isExample } from '../../src/app/workbench/example.ts';

const TEXT = EXAMPLE.files['app.yaml'];

it('the example stays one through a little typing, and not once it holds the reader’s own', () => {
  expect(isExample({ 'app.yaml': `x${TEXT}` })).toBe(true);
  expect(isExample({ 'app.yaml': TEXT.replace('debug', 'warn').replace('correct', 'wrong') })).toBe(true);
  expect(isExample({ 'app.yaml': `${TEXT}---\n` })).toBe(false);
  expect(isExample({ 'app.yaml': TEXT.replaceAll(/api|redis/g, 'web') })).toBe(false);
  expect(isExample({ 'app.yaml': TEXT, 'new.yaml': '' })).toBe(false);
});
