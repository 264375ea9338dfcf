import { readFileSync } from 'node:fs';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../src/engine/limits.ts';
import { formatScenarioFile, parseScenarioFile } from '../../src/scenario/file.ts';
import { decodeLink, encodeLink } from '../../src/scenario/link.ts';
import { toolsThatCut } from '../../src/scenario/link-length.ts';

const frozen = (name) => readFileSync(new URL(`frozen/${name}`, import.meta.url), 'utf8');
const LINKS = JSON.parse(frozen('v1-links.json'));
const SCENARIO = JSON.parse(frozen('v1.whyenv.json'));
const linkOf = (bytes, options?) => `#v1=${deflateRawSync(bytes, options).toString('base64url')}`;
const kindOf = (link) => decodeLink(link).kind ?? 'opened';
const seeded = { seed: 5, numRuns: 300 };

describe('released formats', () => {
  test('a v1 link gives its files, settings and view', () => {
    expect(decodeLink(`https://example.org/whyenv/?embed${LINKS.everything}`)).toEqual({
      ok: true,
      scenario: SCENARIO,
    });
    expect(decodeLink(LINKS.smallest)).toEqual({ ok: true, scenario: { files: {} } });
  });

  test('a v1 link gives its comparison', () => {
    expect(decodeLink(LINKS.comparison).scenario.view.compare).toEqual({
      left: { settings: { vcluster: null } },
      right: { container: 'default/Pod/api/app' },
    });
  });

  test('a v1 file opens, also as an editor on Windows saves it', () => {
    const text = frozen('v1.whyenv.json');
    expect(parseScenarioFile(text)).toEqual({ ok: true, scenario: SCENARIO });
    expect(parseScenarioFile(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual({ ok: true, scenario: SCENARIO });
    expect(JSON.parse(formatScenarioFile(SCENARIO))).toEqual(SCENARIO);
  });

  test('a new link is raw deflate in base64url, which zlib reads', () => {
    const link = encodeLink(SCENARIO);
    expect(link).toMatch(/^#v1=[\w-]+$/);
    expect(JSON.parse(inflateRawSync(Buffer.from(link.slice(4), 'base64url')).toString())).toEqual(SCENARIO);
  });
});

test('any text comes back as it went in', () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('__proto__', '\ud800', '\uFEFFa\r\n', ''));
  fc.assert(
    fc.property(fc.array(fc.tuple(text, text)), (entries) => {
      const files = Object.fromEntries(entries);
      expect(Object.entries(decodeLink(encodeLink({ files })).scenario.files)).toEqual(Object.entries(files));
    }),
    seeded,
  );
});

describe('a link that cannot be opened says why', () => {
  test.each([0, 1, 9])('cut off at any length, at deflate level %i', (level) => {
    const link = linkOf(JSON.stringify(SCENARIO), { level });
    const kinds = Array.from({ length: link.length - 4 }, (_, index) => kindOf(link.slice(0, index + 2)));
    expect(new Set(kinds)).toEqual(new Set(['cut-off']));
  });

  test('cut off in a long link of many blocks', () => {
    const text = fc.sample(fc.string({ minLength: 20 }), { seed: 1, numRuns: 12_000 }).join('\n');
    const link = encodeLink({ files: { 'a.yaml': text } });
    for (const length of [2000, 4000, 40_000, 65_536, link.length - 9]) {
      expect(kindOf(link.slice(0, length))).toBe('cut-off');
    }
    expect(kindOf(`${link.slice(0, 2000)}…`)).toBe('cut-off');
  });

  test.each([
    ['no deflate stream', '#v1=_____w'],
    ['no JSON', linkOf('hello')],
    ['no UTF-8', linkOf(Buffer.from('{"files":{"a":"\xff"}}', 'latin1'))],
    ['no files', linkOf('{}')],
    ['a file that is no text', linkOf('{"files":{"a":1}}')],
    ['a setting of the wrong type', linkOf('{"files":{},"settings":{"buildEnv":[]}}')],
    ['a stray character', `${LINKS.everything.slice(0, 200)}!${LINKS.everything.slice(200)}`],
    ['another kind of fragment', '#section-2'],
  ])('corrupt: %s', (_, link) => expect(kindOf(link)).toBe('corrupt'));

  test('a newer format', () => {
    expect(decodeLink('#v2=anything')).toMatchObject({ kind: 'newer-format', message: expect.stringContaining('v2') });
    expect(parseScenarioFile('{"version":2,"files":[]}').kind).toBe('newer-format');
  });

  test('past the input limit, before the rest is inflated', () => {
    const packed = deflateRawSync(Buffer.alloc(2 * LIMITS.inputSize, ' '));
    // Were the end read, this damage would make the link corrupt instead.
    packed.fill(0xff, packed.length - 2000);
    expect(decodeLink(`#v1=${packed.toString('base64url')}`)).toMatchObject({
      kind: 'too-large',
      message: expect.stringContaining('64 MiB'),
    });
  });

  test('too many files', () => {
    const files = Object.fromEntries(Array.from({ length: LIMITS.files + 1 }, (_, index) => [index, '']));
    expect(kindOf(encodeLink({ files }))).toBe('too-large');
  });
});

test('what mail and chat tools do to a whole link is harmless', () => {
  const link = LINKS.everything;
  for (const sent of [`${link}).`, link.replace(/.{70}/g, '$&\r\n'), link.replace('=', '%3D'), `${link}==`]) {
    expect(decodeLink(sent)).toEqual({ ok: true, scenario: SCENARIO });
  }
});

describe('fuzzing', () => {
  const answers = (link) => {
    const opened = decodeLink(link);
    if (opened.ok) expect(Object.values(opened.scenario.files).every((text) => typeof text === 'string')).toBe(true);
    else expect(['cut-off', 'corrupt', 'newer-format', 'too-large']).toContain(opened.kind);
  };

  test('any fragment gets an answer', () => {
    const bytes = fc.uint8Array({ maxLength: 300 }).map((each) => Buffer.from(each).toString('base64url'));
    const prefix = fc.constantFrom('', '#', '#v1=', '#v0=', '#v01=');
    fc.assert(
      fc.property(prefix, fc.oneof(bytes, fc.string({ unit: 'binary' })), (head, rest) => answers(head + rest)),
      { ...seeded, numRuns: 3000 },
    );
  });

  test('any damage to a link gets an answer', () => {
    const damage = fc.tuple(fc.nat(LINKS.everything.length), fc.nat(3), fc.string({ maxLength: 3 }));
    const apply = (link, [at, cut, put]) => link.slice(0, at) + put + link.slice(at + cut);
    fc.assert(
      fc.property(fc.array(damage, { minLength: 1, maxLength: 3 }), (all) =>
        answers(all.reduce(apply, LINKS.everything)),
      ),
      { ...seeded, numRuns: 3000 },
    );
  });

  test('any JSON gets an answer', () => {
    const files = fc.oneof(fc.constant({}), fc.jsonValue());
    const view = fc.oneof(
      fc.jsonValue(),
      fc.record({ compare: fc.record({ left: fc.jsonValue(), right: fc.jsonValue() }) }),
    );
    const data = fc.oneof(
      fc.jsonValue(),
      fc.record({ files, settings: fc.jsonValue(), view }, { requiredKeys: ['files'] }),
    );
    fc.assert(
      fc.property(data, (each) => answers(linkOf(JSON.stringify(each)))),
      seeded,
    );
  });
});

test('a long link names the tools that would cut it', () => {
  expect(toolsThatCut(2000)).toEqual([]);
  expect(toolsThatCut(5000)).toEqual(['Discord', 'Slack']);
});
