import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { matchValue } from '../../src/engine/query/reality/match.ts';
import { parsePrintenv } from '../../src/engine/query/reality/printenv.ts';
import { seeded } from '../support/mutate.ts';

const parse = (output, expected = {}) =>
  Object.fromEntries(parsePrintenv(output, new Map(Object.entries(expected))).variables);
const PEM = '-----BEGIN KEY-----\nMIIBVgIBADANBg\nabc=\n-----END KEY-----';

test.each([
  ['plain lines', 'A=1\nB=\nC=x=y \n', { A: '1', B: '', C: 'x=y ' }],
  ['a terminal’s CRLF and a byte order mark', '\uFEFFA=1\r\nB=2\r\n', { A: '1', B: '2' }],
  ['a carriage return in one value', 'A=1\r\nB=2\n', { A: '1\r', B: '2' }],
  [
    'prompts and kubectl’s notice',
    '$ kubectl exec api -- env\nDefaulted container "app" out of: app, log\nA=1\nme@box:~$ \n',
    { A: '1' },
  ],
  ['a value that ends in a newline', 'A=1\n\nB=2\n\n\n', { A: '1\n', B: '2' }],
  ['indented and unnamed lines', 'A={\n  x=1\n}\nB=2', { A: '{\n  x=1\n}', B: '2' }],
  ['a PEM block', `KEY=${PEM}\nB=2`, { KEY: PEM, B: '2' }],
  ['wrapped base64', 'A=QUJD\nc2VjcmV0IQ==\nDEBUG=\n', { A: 'QUJD\nc2VjcmV0IQ==', DEBUG: '' }],
  ['the output of env -0', 'A=1\nB=2\0C=3\n\0', { A: '1\nB=2', C: '3\n' }],
  ['a prompt in front of env -0', '$ kubectl exec api -- env -0\nA=1\0B=2\0$ ', { A: '1', B: '2' }],
  ['CRLF below a prompt without it', '$ kubectl exec -t api -- env\nA=1\r\nB=2\r\n$ ', { A: '1', B: '2' }],
  ['mixed line ends', 'HOSTNAME=api\r\nA=1\r\nB=2\nC=3\r\n', { HOSTNAME: 'api', A: '1', B: '2', C: '3' }],
  ['zsh’s mark behind HOME', 'A=5%\nHOME=/root%   \n$ ', { A: '5%', HOME: '/root' }],
  ['a last value that ends in a percent sign', 'A=5%', { A: '5%' }],
  ['carriage returns alone', 'A=1\rB=2\r', { A: '1', B: '2' }],
  ['an indent', 'I get:\n\n    A=1\n    B=2\n', { A: '1', B: '2' }],
  ['a quotation', '> A=1\n> B=2\n', { A: '1', B: '2' }],
  ['fences', '```\nA=1\n```\nand\n```\nB=2\n```', { A: '1', B: '2' }],
  [
    'lines copied at full width',
    'A=1    \nKUBERNETES_SERVICE_PORT=443  \n',
    { A: '1', KUBERNETES_SERVICE_PORT: '443' },
  ],
  ['a sentence below HOME', 'HOME=/root\n\nWhy is it wrong?', { HOME: '/root' }],
  ['prompts between two outputs', 'A=1\nbox% env\nB=2\nI have no name!@api:/$ env\nC=3', { A: '1', B: '2', C: '3' }],
  ['no variables', 'error: pod not found', {}],
])('%s', (_, output, variables) => {
  expect(parse(output)).toEqual(variables);
});

test.each([
  '➜  shop git:(main) ✗ ',
  '\nshop on  main [!] via 🐹 v1.22\n❯ ',
  '(base) me@box:~$ ',
  '(base) ➜  ~ ',
  'PS C:\\Users\\me> ',
  'C:\\Users\\me>',
  'command terminated with exit code 1\n/ # ',
  '╭─ ~/shop  main\n╰─ ',
  'shop ⎈ prod ▶',
  'shop>',
])('what follows the last variable is no part of it: %s', (prompt) => {
  expect(parse(`${prompt}kubectl exec api -- env A=0\nA=1\nB=2\n${prompt}`)).toEqual({ A: '1', B: '2' });
});

test('an expected last value is whole, whatever follows it', () => {
  expect(parse('A=1\nB=2\nsome prompt of my own', { B: '2' })).toEqual({ A: '1', B: '2' });
});

test('names need not be a shell’s', () => {
  const variables = { A: '1', 'Logging:LogLevel': 'Debug', '2FA_ENABLED': 'yes', 'app.hosts[0].name': 'a' };
  expect(
    parse(
      Object.entries(variables)
        .map((pair) => pair.join('='))
        .join('\n'),
    ),
  ).toEqual(variables);
});

test('an expected value tells its own lines from the next variable', () => {
  expect(parse('CONF=a=1\nb=2\nb=3\n', { CONF: 'a=1\nb=2' })).toEqual({ CONF: 'a=1\nb=2', b: '3' });
  expect(parse('my name=1\nB=x', { 'my name': '2', B: 'x\n' })).toEqual({ 'my name': '1', B: 'x\n' });
});

test('an unknown part is filled only where the text around it tells', () => {
  const [a, b] = [{ unknown: 'a' }, { unknown: 'b' }];
  expect(matchValue(['tcp://', a, ':', b], 'tcp://10.0.0.1:80')).toEqual([
    ['a', '10.0.0.1'],
    ['b', '80'],
  ]);
  expect(matchValue([a, '-', b], 'x-y-z')).toEqual([
    ['a', undefined],
    ['b', undefined],
  ]);
  expect(matchValue([a, b], 'xy')).toEqual([
    ['a', undefined],
    ['b', undefined],
  ]);
  expect(matchValue(['ab', a, 'ba'], 'aba')).toBeUndefined();
});

describe('fuzzing', () => {
  const options = seeded(2000, 6);
  const text = fc.string({
    unit: fc.constantFrom('\n', '\n', '=', 'A', 'b', ' ', '$', '#', 'é', '-----BEGIN ', 'QUJDYWJjZA=='),
  });
  const environment = fc.dictionary(fc.constantFrom('A', 'b', 'A.b', 'x y', '__proto__', 'PATH'), text, { minKeys: 1 });
  const printed = (variables, end) =>
    Object.entries(variables)
      .map((pair) => pair.join('=') + end)
      .join('');

  test('expected values come back whatever they hold, with or without a terminal', () => {
    const property = fc.property(environment, fc.boolean(), (variables, isTerminal) => {
      const output = printed(variables, '\n');
      expect(Object.entries(parse(isTerminal ? output.replaceAll('\n', '\r\n') : output, variables))).toEqual(
        Object.entries(variables),
      );
    });
    fc.assert(property, options);
  });

  test('env -0 needs no expectation', () => {
    const property = fc.property(environment, (variables) => {
      expect(Object.entries(parse(printed(variables, '\0')))).toEqual(Object.entries(variables));
    });
    fc.assert(property, options);
  });

  test('any text gives only lines that stand in it', () => {
    const property = fc.property(fc.oneof(text, fc.string({ unit: 'binary' })), (output) => {
      for (const pair of parsePrintenv(output).variables)
        for (const line of pair.join('=').split('\n')) expect(output).toContain(line);
    });
    fc.assert(property, options);
  });

  test('a value matches every text that filling it can give, and what it fills is right', () => {
    const short = fc.string({ unit: fc.constantFrom('a', 'b', ':'), maxLength: 3 });
    const property = fc.property(
      short,
      fc.array(fc.tuple(short, short), { minLength: 1, maxLength: 4 }),
      (head, pairs) => {
        const value = [head, ...pairs.flatMap(([, known], index) => [{ unknown: String(index) }, known])];
        const fillings = matchValue(value, head + pairs.flat().join(''));
        expect(fillings).toHaveLength(pairs.length);
        for (const [label, filled] of fillings) expect([undefined, pairs[label][0]]).toContain(filled);
      },
    );
    fc.assert(property, options);
  });
});

test('behind a value that is whole, any printable name begins a variable', () => {
  expect(parse('A=1\nmy name=2\n@x=3\n', { A: '1' })).toEqual({ A: '1', 'my name': '2', '@x': '3' });
});

test('zsh’s mark is no part of the last value, where the files know that value', () => {
  expect(parse('A=1%\nB=2%\nbox% ', { A: '1', B: '2' })).toEqual({ A: '1%', B: '2' });
});
