import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { valueText } from '../../src/engine/model/value.ts';
import { evaluateDockerfile } from '../../src/engine/runtime/dockerfile/evaluate.ts';
import { seeded } from '../support/mutate.ts';

const build = (text) => evaluateDockerfile('Dockerfile', text, () => undefined);
const envOf = (text) => Object.fromEntries(build(text).env.map(({ name, value }) => [name, valueText(value)]));

describe('as BuildKit builds it', () => {
  const DEFAULT_PATH = 'PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
  const lines = readFileSync(new URL('./buildkit.jsonl', import.meta.url), 'utf8')
    .trim()
    .split('\n');
  test.each(lines.map((line) => JSON.parse(line)))('$about', ({ dockerfile, env = [], error }) => {
    expect(build(dockerfile).fault !== undefined).toBe(error !== undefined);
    const assignments = Object.entries(envOf(dockerfile)).map((pair) => pair.join('='));
    expect(assignments.sort()).toEqual(env.filter((each) => each !== DEFAULT_PATH).sort());
  });
});

describe('what only the build knows', () => {
  test('a base image’s variables are unknown, PATH among them', () => {
    expect(envOf('FROM golang:1.22\nENV BIN=$GOPATH/bin LEVEL=${LEVEL:-info}')).toEqual({
      PATH: '‹PATH of base image golang:1.22›',
      BIN: '‹GOPATH of base image golang:1.22›/bin',
      LEVEL: '‹LEVEL of the build, or its default›',
    });
  });

  test('an ARG without a default is unknown, and one with a default says so', () => {
    const { env } = build('FROM scratch\nARG COMMIT\nARG PORT=80\nENV REV=git-$COMMIT LISTEN=:$PORT');
    expect(env).toMatchObject([
      { name: 'REV', value: ['git-', { unknown: 'build argument COMMIT' }], source: 'Dockerfile ENV' },
      { name: 'LISTEN', value: ':80', source: 'Dockerfile ENV with the default of ARG PORT' },
    ]);
  });

  test('a value built from a token is secret', () => {
    const { env } = build('FROM scratch\nARG NPM_TOKEN=abc\nENV A=x$NPM_TOKEN\nENV B=$A C=plain');
    expect(env.map(({ secret }) => secret)).toEqual([true, true, undefined]);
  });
});

test('each variable points at its own pair, across continuation lines', () => {
  const { env } = build('FROM scratch\r\nENV A=1 \\\r\n  # note\r\n    BB="x \\\r\ny"\r\nENV C old form\r\n');
  expect(env.map(({ origin }) => [origin.line, origin.column, origin.endLine, origin.endColumn])).toEqual([
    [2, 5, 2, 8],
    [4, 5, 5, 3],
    [6, 5, 6, 15],
  ]);
});

test('a fault has a line and quotes no value', () => {
  const { fault } = build('FROM scratch\nRUN true\nENV PASSWORD="hunter2\n');
  expect(fault).toMatchObject({ at: { line: 3 }, text: 'A double quote is never closed.' });
});

test.each([
  ['doubling', `FROM scratch\nENV A=x\n${'ENV A=$A$A\n'.repeat(60)}`],
  ['doubling of unknown parts', `FROM base\n${'ENV A=$A$A\n'.repeat(60)}`],
  ['nesting', `FROM scratch\nENV A=${'${B:-'.repeat(20_000)}`],
  [
    'stages that each copy many variables',
    `FROM scratch AS a\n${'ENV A=1\n'.repeat(20_000)}${'FROM a\n'.repeat(20_000)}`,
  ],
  ['size', `FROM scratch\n${'#'.repeat(2 ** 21)}`],
])('%s ends at a limit', (_, text) => {
  expect(build(text).fault).toMatchObject({ isLimit: true, text: expect.stringContaining('limit') });
});

test('a pattern that would backtrack without end gives an unknown value', () => {
  expect(envOf(`FROM scratch\nENV A=${'a'.repeat(200)}\nENV B=\${A##${'*a'.repeat(30)}b}`).B).toBe('‹A after an edit›');
});

describe('fuzzing', () => {
  const options = seeded(3000, 6);

  test('any text gives variables or a fault, at places inside the file', () => {
    const piece = fc.oneof(
      fc.constantFrom(
        '\nENV ',
        '\nARG ',
        '\nFROM a',
        ' AS a',
        '\nONBUILD ENV ',
        '\nRUN <<E',
        '\nE\n',
        'A=',
        '__proto__=',
      ),
      fc.constantFrom('$A', '${A', ':-', ':+', '#', '%', '/', '*', '}', '"', "'", '\\', '\\\n', '\r\n', ' ', '`'),
      fc.string({ unit: 'binary', maxLength: 2 }),
    );
    const property = fc.property(fc.array(piece, { maxLength: 25, size: 'max' }), (pieces) => {
      const text = `FROM scratch\nENV A=${pieces.join('')}`;
      const lines = text.split('\n');
      const { env, fault } = build(text);
      for (const place of [...env.map(({ origin }) => origin), fault?.at].filter(Boolean)) {
        expect(place.column).toBeLessThanOrEqual(lines[place.line - 1].length + 1);
        expect(place.endColumn).toBeLessThanOrEqual(lines[place.endLine - 1].length + 1);
      }
    });
    fc.assert(property, options);
  });

  test('a quoted value comes back as it was', () => {
    const line = fc.string({
      unit: fc.oneof(fc.constantFrom(...'$"\'\\ {}#='), fc.string({ unit: 'grapheme', minLength: 1, maxLength: 1 })),
    });
    const property = fc.property(line, (value) => {
      expect(envOf(`FROM scratch\nENV A="${value.replace(/["$\\]/g, '\\$&')}" B=1`)).toEqual({ A: value, B: '1' });
    });
    fc.assert(property, options);
  });
});
