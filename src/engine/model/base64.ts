export interface Decoded {
  /** The bytes as UTF-8, with U+FFFD for each sequence that is not. */
  readonly text: string;
  readonly isUtf8: boolean;
  /** Where Go's decoder gives up. `text` is then empty. */
  readonly badByte?: number;
}

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });
const toUtf8 = new TextEncoder();

function firstBadByte(encoded: string): number | undefined {
  if (encoded.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(encoded)) return undefined;
  const stray = encoded.search(/[^A-Za-z0-9+/\r\n]/);
  const digits = (stray < 0 ? encoded : encoded.slice(0, stray)).replace(/[\r\n]/g, '').length;
  const rest = digits % 4;
  if (stray < 0) return rest === 0 ? undefined : encoded.length - rest;
  const padding = encoded.slice(stray).replace(/[\r\n]/g, '');
  if (rest < 2 || !padding.startsWith('=')) return stray;
  return padding === '='.repeat(4 - rest) ? undefined : stray + Math.min(4 - rest, padding.length);
}

/** Decodes as the API server does: padded standard base64, in which line breaks are ignored and spaces are not. */
export function decodeBase64(encoded: string): Decoded {
  const badByte = firstBadByte(encoded);
  if (badByte !== undefined) return { text: '', isUtf8: true, badByte };
  const binary = atob(encoded);
  if (!/[\x80-\xff]/.test(binary)) return { text: binary, isUtf8: true };
  const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
  const text = utf8.decode(bytes);
  const again = toUtf8.encode(text);
  return { text, isUtf8: again.length === bytes.length && again.every((byte, index) => byte === bytes[index]) };
}

export function encodeBase64(text: string): string {
  if (/^[ -~]*$/.test(text)) return btoa(text);
  return btoa(Array.from(toUtf8.encode(text), (byte) => String.fromCharCode(byte)).join(''));
}
