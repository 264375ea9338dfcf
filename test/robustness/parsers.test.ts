import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonical, parseQuantity } from '../../src/engine/api-server/quantity.ts';
import { Expander } from '../../src/engine/kubelet/expand.ts';
import { decodeBase64, encodeBase64 } from '../../src/engine/model/base64.ts';
import { configMap, pod, run } from '../support/manifests.ts';
import { seeded } from '../support/mutate.ts';

const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), size: 'medium', maxLength: 14 });

const VALUES = new Map([
  ['A', '$(B)'],
  ['B', '$$'],
  ['', 'empty'],
]);
const expand = (text) =>
  new Expander((name) => ({ outcome: 'expanded', reason: '', value: VALUES.get(name) ?? `$(${name})` })).expand(text)
    .value;

test('expansion agrees with the rule written as one pattern', () => {
  const byPattern = (text) =>
    text.replace(/\$\$|\$\(([^)]*)\)/g, (found, name) => (found === '$$' ? '$' : (VALUES.get(name) ?? found)));
  fc.assert(
    fc.property(
      textOf('$', '$', '(', ')', '$(', 'A', 'B', '{', '\\', '\n'),
      (text) => void expect(expand(text)).toBe(byPattern(text)),
    ),
    seeded(3000),
  );
});

test('doubling each dollar protects any text', () => {
  fc.assert(
    fc.property(
      textOf('$', '(', ')', 'A', 'é', '😀'),
      (text) => void expect(expand(text.replace(/\$/g, '$$$$'))).toBe(text),
    ),
    seeded(1000),
  );
});

test('the canonical form of a quantity reads back as the same amount', () => {
  fc.assert(
    fc.property(
      textOf('0', '1', '5', '1024', '000', '.', '-', '+', 'e', 'E', 'm', 'k', 'Ki', 'M', 'Gi', 'n').map((text) =>
        text.slice(0, 9),
      ),
      (text) => {
        const quantity = parseQuantity(text);
        if (quantity && canonical(quantity).length < 100)
          expect(parseQuantity(canonical(quantity)).nanos).toBe(quantity.nanos);
      },
    ),
    seeded(3000),
  );
});

test('base64 gives back any text, and never throws on what is not base64', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), textOf('A', 'Q', '=', '\n', ' ', '/', 'é'), (text, noise) => {
      expect(decodeBase64(encodeBase64(text))).toEqual({ text, isUtf8: true });
      const { badByte, text: decoded } = decodeBase64(noise);
      if (badByte === undefined) expect(decoded).toBe(Buffer.from(noise, 'base64').toString());
    }),
    seeded(1000),
  );
});

test.each(['__proto__', 'constructor', 'toString', 'hasOwnProperty'])(
  '%s is an ordinary name, key, file and setting',
  (name) => {
    const files = Object.fromEntries([
      [name, configMap('c', `${name}: low`)],
      ['pod.yaml', pod(`envFrom: [{configMapRef: {name: c}}]\nenv: [{name: ${name}, value: $(${name})er}]`)],
    ]);
    const { row, report, warnings } = run(files, { buildEnv: Object.fromEntries([[name, 'x']]) });
    expect(row(name)).toMatchObject({ value: 'lower', shadowed: [{ value: 'low', file: name }] });
    expect([Object.keys(report.manifests[0].data), warnings]).toEqual([[name], []]);
  },
);
