import { expect, it } from 'vitest';
import { readsAs } from '../../src/app/lessons/reads-as.ts';

const LESSON = { files: { 'app.yaml': 'spec:\n  links: false\n  env:\n    - name: A\n    - name: B\n' } };
const typed = (text, settings?) => readsAs({ files: { 'app.yaml': text }, settings }, LESSON);

it('an edit by hand counts wherever the key is put and however it is laid out', () => {
  expect(typed(LESSON.files['app.yaml'])).toBe(true);
  expect(typed('spec:\r\n  env: [{ name: "A" }, { name: B }] # mine\r\n  links: false', { webhooks: [] })).toBe(true);
});

it('another value, order of a list, setting or file is a change, and so is broken text', () => {
  expect(typed('spec: { links: "false", env: [{ name: A }, { name: B }] }')).toBe(false);
  expect(typed('spec: { links: false, env: [{ name: B }, { name: A }] }')).toBe(false);
  expect(typed('spec: { links: *nowhere')).toBe(false);
  expect(typed('spec: *nowhere')).toBe(false);
  expect(typed(LESSON.files['app.yaml'], { vcluster: '0.15.0' })).toBe(false);
  expect(readsAs({ files: { ...LESSON.files, 'more.yaml': '' } }, LESSON)).toBe(false);
});
