import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { byText } from './prose.ts';

const isMap = (value: unknown): value is object => typeof value === 'object' && value !== null && !Array.isArray(value);

/** A short text that tells two pieces of JSON apart, whatever the order of their keys, and shows nothing of them. */
export function fingerprintOf(json: unknown): string {
  const text = JSON.stringify([json], (_, each: unknown) =>
    isMap(each) ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => byText(a, b))) : each,
  );
  return bytesToHex(sha256(utf8ToBytes(text))).slice(0, 12);
}
