import { expect, test } from 'vitest';
import { pod, run } from '../support/manifests.ts';

const HEAD = 'apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: a}\n';

// Each answer is what kubectl 1.34.3 gave for `patch --local --type=merge -p {} -o json`.
test.each([
  ['s:\n  a: [\n  "x",\n  "y"\n  ]\n', { a: ['x', 'y'] }],
  ['s:\n  - a: {\n  b: 1,\n  c: [\n 2]\n}\n    d: 1\n', [{ a: { b: 1, c: [2] }, d: 1 }]],
  ['s:\n  a: "x\n  y"\n', { a: 'x y' }],
  ["s:\n  a: 'x\ny\n\nz'\n", { a: 'x y\nz' }],
  ['s: "a"#c\n', 'a'],
  ['s: |#c\n  a\n', 'a\n'],
  ['s: "a\\\'b"\n', "a'b"],
  ['s: [-]\n', ['-']],
  ['s: a\rt: b\r', 'a'],
  ['s:\ta\n', 'a'],
  ['s: !!set {a}\n', { a: null }],
  ['s: !!omap [a: 1]\n', [{ a: 1 }]],
])('kubectl reads %j, which YAML 1.2 may not', (text, value) => {
  const { report, warnings } = run([HEAD + text]);
  expect([report.manifests[0].s, warnings]).toEqual([value, []]);
});

test.each([
  's: [http://x?a=b]\n',
  's: [:8080]\n',
  's: "a\\/b"\n',
  's: "\\ud83d\\ude00"\n',
  's: a\x01b\n',
  's: a\u2028b\n',
  '\t\ns: 1\n',
  's: &a.b 1\n',
  's: {"a": 1, // why\n  "b": 2}\n',
])('kubectl refuses %j, which YAML 1.2 allows', (text) => {
  expect(run([HEAD + text]).finding('yaml-syntax')).toMatchObject({ severity: 'error', line: 4 });
});

test('lines and columns are the file’s own after a list with too little indentation', () => {
  const { row } = run([pod('args: [\n"a",\n"b"\n]\nenv: [{name: A, value: a}]')]);
  expect(row('A').winner).toMatchObject({ value: 'a', line: 12, column: 30, endColumn: 31 });
});

test('text after the end of a document is named as skipped', () => {
  expect(run([`${HEAD}...\nkind: Other\n`]).finding('skipped-text').line).toBe(5);
});

test.each(['s: "a" hunter2\n', 's: *hunter2\n', 's: |hunter2\n', 's: !e!hunter2 a\n'])(
  'the error for %j does not quote it',
  (text) => {
    expect(run([HEAD + text]).finding('yaml-syntax').message).not.toContain('hunter2');
  },
);

test.each([
  [`\`\`\`yaml\n${HEAD}\`\`\`\n`, 'Markdown fence', 1],
  [HEAD.replace('kind: ', 'kind:\u00a0'), 'no-break', 2],
  ['// a pod\n{\n  "kind": "Pod"\n}\n', '// or /*', 1],
  [`${HEAD}<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> main\n`, 'merge conflict', 4],
])('the error for %j names its cause', (text, cause, line) => {
  expect(run([text], { complete: true }).finding('yaml-syntax')).toMatchObject({
    line,
    summary: expect.stringContaining(cause),
  });
});

test('a kind that the core group lacks is no custom resource', () => {
  expect(run([HEAD.replace('example.com/', '')]).warnings).toEqual(['unknown-kind']);
});

test('the value of an unrendered template is unknown, not empty', () => {
  expect(run([pod('env:\n  - name: A\n    value: {{ .Values.a }}')]).value('A')).toEqual([
    { unknown: 'a value that is not text' },
  ]);
});

test('a half-typed key is told that it has no colon', () => {
  expect(run([`${HEAD}spe\n`]).finding('yaml-syntax')).toMatchObject({
    line: 4,
    summary: expect.stringContaining('no colon'),
  });
});
