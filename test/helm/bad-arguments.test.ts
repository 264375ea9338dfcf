import fc from 'fast-check';
import { expect, test } from 'vitest';
import { helmFlags } from '../../src/cli/input/helm-args.ts';
import { SET_FLAGS } from '../../src/engine/builders/helm/args/flags.ts';
import { shellWord, splitHelmCommand } from '../../src/engine/builders/helm/args/split-command.ts';
import { resolve } from '../../src/index.ts';
import { chartFiles } from '../cli/shop.ts';
import { edit, seeded } from '../support/mutate.ts';

const files = { ...chartFiles('app'), 'prod.yaml': 'logLevel: warn\n', 'note.txt': 'text' };
const LINE = `$ helm upgrade --install shop ./app -n web -fprod.yaml \\\n  --set 'extra.A=a\\,b,list[1].x={1,2}' --set-json "extra={\\"B\\": [1]}" --kube-version=1.30 | tee log`;
const ASSIGNMENTS = [
  'extra.A=1,db.host=a\\,b',
  'list[0][1].a={x,y},logLevel=null',
  'extra={"A": "b"}',
  '{"db": {"port": 1}}',
  'extra.A=note.txt',
];

const edited = (text) =>
  fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) => edits.reduce((whole, each) => each(whole), text));

/** A line renders or fails with an error, and each place in it is one of its arguments. */
function expectAnswer(helmArgs) {
  const { failed, findings } = resolve({ files, settings: { helmArgs } });
  expect(findings.filter(({ rule }) => rule === 'internal-error')).toEqual([]);
  if (failed) expect(findings[0].severity).toBe('error');
  for (const { file, line } of findings) if (file === 'helmArgs') expect(helmArgs[line - 1]).toBeDefined();
}

test('a pasted helm command with slips in it renders or is refused', () => {
  expect(resolve({ files, settings: { helmArgs: splitHelmCommand(LINE) } }).containers).toHaveLength(1);
  fc.assert(
    fc.property(edited(LINE), (line) => expectAnswer(splitHelmCommand(line) ?? ['app'])),
    seeded(150),
  );
});

test('any --set with slips in it renders or is refused', () => {
  const assignment = fc.constantFrom(...ASSIGNMENTS).chain(edited);
  fc.assert(
    fc.property(fc.constantFrom(...SET_FLAGS), assignment, (flag, text) => expectAnswer(['app', flag, text])),
    seeded(200),
  );
});

test('words that are quoted for a shell are split into the same words', () => {
  const words = fc.array(fc.string({ unit: fc.constantFrom(...`a -'"\\$#;|=,\n{}()é`) }), { maxLength: 4 });
  fc.assert(
    fc.property(words, (each) => {
      expect(splitHelmCommand(`helm template app ${each.map(shellWord).join(' ')}`)).toEqual(['app', ...each]);
    }),
    seeded(300),
  );
});

test('a path that the command line puts into --set-file is read whatever its name', () => {
  const names = fc.string({ unit: fc.constantFrom(...'a,{}= é'), minLength: 1 });
  fc.assert(
    fc.property(names, (name) => {
      const helmArgs = ['app', ...helmFlags({ 'set-file': ['extra.A=x,extra.B=y'] }, () => name)];
      const { ownEnv } = resolve({ files: { ...files, [name]: 'text' }, settings: { helmArgs } }).containers[0];
      expect(ownEnv.filter(({ value }) => value === 'text').map((row) => row.name)).toEqual(['A', 'B']);
    }),
    seeded(30),
  );
});
