import fc from 'fast-check';
import { expect, it } from 'vitest';
import { changeBetween } from '../../src/app/editor/text-change.ts';
import { seeded } from '../support/mutate.ts';

it('a change covers only what differs', () => {
  expect(changeBetween('a: 80 # port', 'a: "80" # port')).toEqual({ start: 3, end: 5, text: '"80"' });
});

it('a change gives the new text, and begins and ends between whole characters', () => {
  const pieces = fc.array(fc.constantFrom('a', 'b', '\r\n', '\n', '😀', '😁', '🨀'), { maxLength: 6 });
  fc.assert(
    fc.property(pieces, pieces, (from, to) => {
      const [before, after] = [from.join(''), to.join('')];
      const { start, end, text } = changeBetween(before, after);
      expect(before.slice(0, start) + text + before.slice(end)).toBe(after);
      const positions = [0, ...from.map((_, index) => from.slice(0, index + 1).join('').length)];
      expect(positions).toEqual(expect.arrayContaining([start, end]));
    }),
    seeded(1000, 7),
  );
});
