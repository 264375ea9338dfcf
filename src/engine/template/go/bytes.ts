const encoder = new TextEncoder();
const strictDecoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
const STRAY_BYTE = /([\udc80-\udcff])/u;
/** One well-formed UTF-8 sequence of two bytes or more, or any other byte above 127. */
const HIGH_BYTES =
  /[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf])[\x80-\xbf]|[\x80-\xff]/g;

export const isAscii = (text: string): boolean => !/[\x80-\uffff]/.test(text);

/** The bytes of a Go string, one to a character, for the functions that count and cut bytes. */
export function toBinary(text: string): string {
  if (isAscii(text)) return text;
  return text.replace(/[\x80-\uffff]+/g, (run) =>
    run
      .split(STRAY_BYTE)
      .map((part, index) =>
        index % 2 === 1 ? String.fromCharCode(part.charCodeAt(0) & 0xff) : binaryOf(encoder.encode(part)),
      )
      .join(''),
  );
}

/** The reverse of `toBinary`. A byte that is not UTF-8 becomes a lone surrogate, so none is lost. */
export function fromBinary(binary: string): string {
  return binary.replace(HIGH_BYTES, (bytes) =>
    bytes.length === 1 ? String.fromCharCode(0xdc00 + bytes.charCodeAt(0)) : strictDecoder.decode(bytesOfBinary(bytes)),
  );
}

export const binaryOf = (bytes: Uint8Array): string => Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');

export const bytesOfBinary = (binary: string): Uint8Array => Uint8Array.from(binary, (byte) => byte.charCodeAt(0));

export const bytesOf = (text: string): Uint8Array =>
  STRAY_BYTE.test(text) ? bytesOfBinary(toBinary(text)) : encoder.encode(text);

export const byteLength = (text: string): number => toBinary(text).length;

/** Go orders strings by their bytes, which differs from JavaScript's order only past U+D7FF. */
export function compareStrings(a: string, b: string): number {
  if (a === b) return 0;
  if (/[\ud800-\uffff]/.test(a) || /[\ud800-\uffff]/.test(b)) return toBinary(a) < toBinary(b) ? -1 : 1;
  return a < b ? -1 : 1;
}

export const sortedEntries = <Child>(entries: ReadonlyMap<string, Child>): [string, Child][] =>
  [...entries].sort((a, b) => compareStrings(a[0], b[0]));
