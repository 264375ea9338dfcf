import { expect, test } from 'vitest';
import { hasOtherFiles, isReplaced } from '../../src/app/state/replaced.ts';

const MINE = 'apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\nstringData:\n  password: mine\n';
const THEIRS = 'kind: ConfigMap\napiVersion: v1\nmetadata: {name: shop}\ndata: {LEVEL: info, REGION: north}\n';
const BEFORE = { 'app.yaml': MINE };

// Reveal ends with the first, and pasted pod output with the second.
test.each([
  ['an edit', { 'app.yaml': MINE.replace('mine', 'other') }, false, false],
  ['a new name', { 'db.yaml': MINE }, false, false],
  ['a new, empty file', { ...BEFORE, 'new.yaml': '' }, false, false],
  ['a further file', { ...BEFORE, 'theirs.yaml': THEIRS }, true, false],
  ['a paste over all of it', { 'app.yaml': THEIRS }, true, true],
  ['its removal', {}, true, true],
])('whether %s brings other text, and replaces a file', (_, after, isOther, isGone) => {
  expect([hasOtherFiles(BEFORE, after), isReplaced('app.yaml', BEFORE, after)]).toEqual([isOther, isGone]);
});
