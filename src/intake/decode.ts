import { getBOMEncoding } from '@exodus/bytes/encoding-browser.js';

/**
 * A file's text: UTF-8, or UTF-16 where a byte order mark says so. The mark stays in the text, since kustomize hashes it.
 * Undefined for a binary file.
 */
export function decodeText(bytes: Uint8Array): string | undefined {
  const text = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { ignoreBOM: true }).decode(bytes);
  return text.includes('\0') ? undefined : text;
}
