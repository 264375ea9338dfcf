import { expect, test } from 'vitest';
import { COMMANDS, FLAGS, SETTING_FLAGS } from '../../src/cli/usage.ts';
import * as library from '../../src/index.ts';
// What the first release offered to programs. Names may be added to the product, and this file is never edited.
import released from './interface.json' with { type: 'json' };

test('the library keeps its exports, systems and rules', () => {
  expect(Object.keys(library)).toEqual(expect.arrayContaining(released.exports));
  expect(library.listSystems().map(({ id }) => id)).toEqual(expect.arrayContaining(released.systems));
  expect(Object.fromEntries(library.listRules().map(({ name, severity }) => [name, severity]))).toMatchObject(
    released.rules,
  );
});

test('each flag keeps its letter and its form', () => {
  const forms = Object.entries(FLAGS).map(([name, flag]) => [name, { ...flag, takesValue: 'value' in flag }]);
  expect(Object.fromEntries(forms)).toMatchObject(released.flags);
  expect(Object.keys(SETTING_FLAGS)).toEqual(expect.arrayContaining(released.settingFlags));
});

test.each(Object.entries(released.commands))('%s keeps its flags, its formats and its default format', (name, was) => {
  const { flags, formats = [] } = COMMANDS[name];
  const oldFormats = 'formats' in was ? was.formats : [];
  expect(flags).toEqual(expect.arrayContaining(was.flags));
  expect(formats).toEqual(expect.arrayContaining(oldFormats));
  expect(formats[0]).toBe(oldFormats[0]);
});
