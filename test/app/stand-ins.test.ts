import { parseSync } from 'vite';
import { expect, it } from 'vitest';
import { partsOf } from '../../scripts/stand-ins/parts.ts';

const LONG = `'${'x'.repeat(60)}'`;

/** What may be moved out of `statements`, other than the body of the function that holds them. */
function movable(statements) {
  const code = `async function* outer(a, { b = DEFAULT }) { this; ${statements.replaceAll('LONG', LONG)} }`;
  return partsOf(parseSync('a.js', code).program.body[0])
    .map(({ start, end, form, locals }) => `${form} (${locals}) ${code.slice(start, end).replaceAll(LONG, 'LONG')}`)
    .filter((part) => part !== 'expression () LONG');
}

it.each([
  ['return f(a, b, DEFAULT, x.a, { b: 1 }, LONG);', ['expression (a,b) f(a, b, DEFAULT, x.a, { b: 1 }, LONG)']],
  ['for (const [c] of a) f(c, LONG);', ['expression (c) f(c, LONG)']],
  ['try {} catch (c) { f(c, LONG); }', ['expression (c) f(c, LONG)']],
  ['switch (a) { case 1: const c = 1; f(c, LONG); }', ['expression (c) f(c, LONG)']],
  ['{ const c = 1; } f(c, LONG);', ['expression () f(c, LONG)']],
  ['f(later, LONG); function later() {}', ['expression (later) f(later, LONG)']],
  ['if (a) { f(b); throw LONG; }', ['block (b) { f(b); throw LONG; }']],
  ['if (a) { f(b); return LONG; }', ['last block (b) { f(b); return LONG; }']],
])('the site’s build may move a part of %s, with the locals that it uses', (statements, parts) => {
  expect(movable(statements)).toEqual(parts);
});

it.each([
  'f(this, LONG);',
  'f(await a, LONG);',
  'f(yield a, LONG);',
  'f(arguments, LONG);',
  'let c = 0; c += f(LONG, c);',
  'let c; f(() => c, LONG); [c] = a;',
  'f(() => c, LONG); const c = 1;',
  'for (const c of a) { if (c) continue; throw LONG; }',
  'if (a) { if (b) return; throw LONG; }',
])('it leaves in place %s, which would mean something else in a function of its own', (statements) => {
  expect(movable(statements)).toEqual([]);
});
