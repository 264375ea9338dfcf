import { fromBase32, toBase32 } from '@exodus/bytes/base32.js';
import { sha1 } from '@noble/hashes/legacy.js';
import { sha256, sha512 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { decodeBase64 } from '../../model/base64.ts';
import { chosen, piecesOf, type Str, str } from '../datum.ts';
import { derived, unknownIn } from '../derive.ts';
import { type Functions, simple, type TemplateFunction, tracing } from '../function.ts';
import { binaryOf, bytesOf, fromBinary, toBinary } from '../go/bytes.ts';
import { piece } from '../traced-text.ts';

const digest = (hash: (bytes: Uint8Array) => Uint8Array): TemplateFunction =>
  simple('string', function (text: string) {
    this.session.spend(text.length / 16);
    return bytesToHex(hash(bytesOf(text)));
  });

function adler32(text: string): string {
  let [low, high] = [1, 0];
  for (const byte of bytesOf(text)) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return String(high * 65536 + low);
}

/** Where Go's base32 decoder gives up. */
function badBase32Byte(text: string): number | undefined {
  const stray = text.search(/[^A-Z2-7]/);
  const rest = (stray < 0 ? text.length : stray) % 8;
  if (stray < 0) return rest === 0 ? undefined : text.length - rest;
  return [2, 4, 5, 7].includes(rest) && text.slice(stray) === '='.repeat(8 - rest) ? undefined : stray;
}

export const encodingFunctions: Functions = {
  b64enc: tracing('string', (text: Str) => {
    const encoded = btoa(toBinary(text.value));
    return str(encoded, {
      pieces: [piece(encoded, 'value', undefined, { from: [text], unknown: unknownIn(text), encodes: text })],
    });
  }),
  b64dec: tracing('string', (text: Str) => {
    const [only, more] = piecesOf(text).filter((each) => each.text !== '');
    const original = more ? undefined : only?.of?.encodes;
    if (original && btoa(toBinary(original.value)) === text.value) return chosen(original, only?.when);
    const { badByte } = decodeBase64(text.value);
    const decoded =
      badByte === undefined ? fromBinary(atob(text.value)) : `illegal base64 data at input byte ${badByte}`;
    return derived(str(decoded), [text]);
  }),
  b32enc: simple('string', (text: string) => toBase32(bytesOf(text), { padding: true })),
  b32dec: simple('string', (given: string) => {
    const text = given.replace(/[\r\n]/g, '');
    const badByte = badBase32Byte(text);
    if (badByte !== undefined) return `illegal base32 data at input byte ${badByte}`;
    // Go ignores the spare bits of the last digit, which the library refuses unless they are filled up to whole bytes.
    const length = Math.floor((text.replace(/=+$/, '').length * 5) / 8);
    return fromBinary(binaryOf(fromBase32(text.replaceAll('=', 'A')).subarray(0, length)));
  }),
  sha1sum: digest(sha1),
  sha256sum: digest(sha256),
  sha512sum: digest(sha512),
  adler32sum: simple('string', adler32),
};
