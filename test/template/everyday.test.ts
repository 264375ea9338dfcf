import fc from 'fast-check';
import { expect, test } from 'vitest';
import { everydayAction } from '../../src/engine/template/syntax/everyday.ts';
import { parseTemplate } from '../../src/engine/template/syntax/parse.ts';
import { nodeText } from '../../src/engine/template/syntax/tree.ts';
import { seeded } from '../support/mutate.ts';

const WORDS = String.raw`f g true nil if end . .a .a.B $ $.a $x $y "s" "\n" "\q" "}}" 0 12 08 1.5 ( (f ) .a) ).b | | := é`;

/** This escape is no everyday one, so it sends an action to the full parser. */
const UNUSUAL = String.raw`"\x41"`;

function outcome(action) {
  try {
    const { main, functions } = parseTemplate(`{{ $x := 1 }}{{ ${action} }}`);
    return { functions: [...functions.keys()], read: () => nodeText(main.statements[1].pipeline) };
  } catch ({ message }) {
    return { message };
  }
}

test('an action that is parsed only when it runs gives what it would have given at once', () => {
  let lazy = 0;
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...WORDS.split(' ')), { minLength: 1, maxLength: 4 }), (words) => {
      const action = `f ${words.join(' ')}`;
      if (!everydayAction(`${action} }}`, 0)) return;
      lazy += 1;
      const [quick, full] = [outcome(action), outcome(`${action} ${UNUSUAL}`)];
      expect([quick.message, quick.functions]).toEqual([full.message, full.functions]);
      if (quick.read) expect(`${quick.read()} ${UNUSUAL}`).toBe(full.read());
    }),
    seeded(2000),
  );
  expect(lazy).toBeGreaterThan(300);
});

test('a fault in a branch that is not taken still fails the template', () => {
  expect(() => parseTemplate('{{ if false }}{{ quote $y }}{{ end }}')).toThrow('undefined variable "$y"');
});
