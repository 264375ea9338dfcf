import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { packTar } from 'modern-tar';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../src/engine/limits.ts';
import { unpackChart } from '../../src/intake/archive.ts';
import { decodeText } from '../../src/intake/decode.ts';
import { tarOf, tgzOf } from '../support/archives.ts';
import { seeded } from '../support/mutate.ts';

const CHART = 'apiVersion: v2\nname: shop\nversion: 1.0.0\n';
const messageFor = async (bytes, allowance) => (await unpackChart('shop.tgz', bytes, allowance)).message;

describe('a packaged chart', () => {
  it('unpacks to text files, with each packaged dependency as a folder', async () => {
    const common = await tgzOf({ 'common/Chart.yaml': 'name: common' });
    const redis = await tgzOf({ 'redis/Chart.yaml': 'name: redis', 'redis/charts/common-2.0.0.tgz': common });
    const long = `templates/${'long-'.repeat(30)}.yaml`;
    const shop = await tgzOf({
      'shop/Chart.yaml': CHART,
      [`shop/${long}`]: 'é',
      'shop\\values.yaml': 'a: 1\r\n',
      'shop/._values.yaml': Buffer.from([0, 5]),
      'shop/logo.png': Buffer.from([137, 0]),
      'shop/charts/redis-1.2.0.tgz': redis,
    });
    expect(await unpackChart('in/shop-1.0.0.tgz', shop)).toEqual({
      ok: true,
      files: {
        'in/shop-1.0.0/Chart.yaml': CHART,
        [`in/shop-1.0.0/${long}`]: 'é',
        'in/shop-1.0.0/values.yaml': 'a: 1\r\n',
        'in/shop-1.0.0/charts/redis-1.2.0/Chart.yaml': 'name: redis',
        'in/shop-1.0.0/charts/redis-1.2.0/charts/common-2.0.0/Chart.yaml': 'name: common',
      },
      skipped: [{ path: 'in/shop-1.0.0/logo.png', reason: 'binary' }],
    });
  });

  it('does not follow a link', async () => {
    const tar = await packTar([
      { header: { name: 'shop/Chart.yaml', size: CHART.length }, body: CHART },
      { header: { name: 'shop/values.yaml', size: 0, type: 'symlink', linkname: '../other.yaml' } },
    ]);
    expect((await unpackChart('shop.tgz', gzipSync(tar))).skipped).toEqual([
      { path: 'shop/values.yaml', reason: 'a link' },
    ]);
  });

  it.each(['shop/../../x', '../x', '/x/y', 'shop//x', 'shop/a/../../x', 'shop\\..\\x', 'c:/x', 'shop/c:/x'])(
    'is refused for the path %s',
    async (name) => {
      const bytes = await tgzOf({ 'shop/Chart.yaml': CHART, [name]: '' });
      expect(await messageFor(bytes)).toBe(`shop.tgz has a path outside itself: ${name}.`);
    },
  );

  it('is refused past a limit, which its dependencies count towards', async () => {
    const zeros = gzipSync(Buffer.alloc(2 ** 20));
    expect(await messageFor(Buffer.concat(Array(1000).fill(zeros)))).toBe('shop.tgz unpacks past the limit of 64 MB.');

    const dependency = await tgzOf({ 'a/Chart.yaml': CHART, 'a/big': 'x'.repeat(60_000) });
    const two = await tgzOf({ 's/Chart.yaml': CHART, 's/charts/a.tgz': dependency, 's/charts/b.tgz': dependency });
    expect(await messageFor(two, { bytes: 100_000, files: 99 })).toMatch(/^shop\/charts\/b.tgz unpacks past .* MB/);
    expect(await messageFor(two, { bytes: 1e6, files: 6 })).toMatch(/^shop\/charts\/b.tgz unpacks past .* files/);

    let nested = dependency;
    for (let depth = 0; depth < LIMITS.archiveNesting; depth += 1)
      nested = await tgzOf({ 'a/Chart.yaml': CHART, 'a/charts/a.tgz': nested });
    expect(await messageFor(nested)).toContain('archives inside one another');
  });

  it('is refused where it is no chart, no archive, or not whole', async () => {
    expect(await messageFor(await tgzOf({ 'Chart.yaml': CHART }))).toContain('not a packaged chart');
    expect(await messageFor(Buffer.from('<html>Not found</html>'))).toContain('not a gzipped tar archive');
    expect(await messageFor((await tgzOf({ 'shop/Chart.yaml': CHART })).subarray(0, -9))).toContain('cut off');
  });

  it('is refused or stays in its folder, whichever bytes are damaged', async () => {
    const inner = await tgzOf({ 'a/Chart.yaml': CHART });
    const tar = await tarOf({ 's/Chart.yaml': CHART, [`s/${'é'.repeat(90)}`]: 'a: 1', 's/charts/a.tgz': inner });
    const whole = await unpackChart('shop.tgz', gzipSync(tar));
    const damage = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.constantFrom(0, 46, 47, 55, 120, 255)), { minLength: 1 });
    const damaged = (bytes, changes) => {
      const copy = Buffer.from(bytes);
      for (const [at, byte] of changes) copy[at % copy.length] = byte;
      return copy;
    };
    const holds = async (changes) => {
      const zipped = await unpackChart('shop.tgz', damaged(gzipSync(tar), changes));
      if (zipped.ok) expect(zipped).toEqual(whole);
      const { ok, files, message } = await unpackChart('shop.tgz', gzipSync(damaged(tar, changes)));
      if (!ok) expect(message).toMatch(/^shop/);
      else for (const path of Object.keys(files)) expect(path).toMatch(/^shop(?:\/(?!\.\.(?:\/|$))[^/]+)+$/);
    };
    await fc.assert(fc.asyncProperty(damage, holds), seeded(100));
  });
});

it('bytes become text by their byte order mark, which stays', () => {
  const text = '\uFEFFA=é\r\n';
  const little = Buffer.from(text, 'utf16le');
  for (const bytes of [Buffer.from(text), little, Buffer.from(little).swap16()]) expect(decodeText(bytes)).toBe(text);
  expect(decodeText(Buffer.from([137, 80, 0]))).toBeUndefined();
});
