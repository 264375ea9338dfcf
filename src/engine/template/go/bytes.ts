const encoder = new TextEncoder();
const MOST_ARGUMENTS = 8192;
const STRAY_BYTE = /[\udc80-\udcff]/u;
/** One well-formed UTF-8 sequence of two bytes or more, or any other byte above 127. */
const HIGH_BYTES =
  /[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf])[\x80-\xbf]|[\x80-\xff]/g;

export const isAscii = (text: string): boolean => !/[\x80-\uffff]/.test(text);

/** The bytes of a Go string, one to a character, for the functions that count and cut bytes. */
export function toBinary(text: string): string {
  if (isAscii(text)) return text;
  return binaryOf(bytesOf(text));
}

/** The reverse of `toBinary`. A byte that is not UTF-8 becomes a lone surrogate, so none is lost. */
export function fromBinary(binary: string): string {
  return binary.replace(HIGH_BYTES, (bytes) => {
    const first = bytes.charCodeAt(0);
    if (bytes.length === 1) return String.fromCharCode(0xdc00 + first);
    let code = first & (0x7f >> bytes.length);
    for (let at = 1; at < bytes.length; at += 1) code = (code << 6) | (bytes.charCodeAt(at) & 0x3f);
    return String.fromCodePoint(code);
  });
}

export function binaryOf(bytes: Uint8Array): string {
  let binary = '';
  for (let at = 0; at < bytes.length; at += MOST_ARGUMENTS) {
    binary += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + MOST_ARGUMENTS));
  }
  return binary;
}

export const bytesOfBinary = (binary: string): Uint8Array => Uint8Array.from(binary, (byte) => byte.charCodeAt(0));

export function bytesOf(text: string): Uint8Array {
  const bytes = encoder.encode(text);
  if (!STRAY_BYTE.test(text)) return bytes;
  // The encoder has given each stray byte the three of U+FFFD.
  let read = 0;
  let written = 0;
  for (const character of text) {
    const code = character.codePointAt(0) as number;
    const end = read + (code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4);
    if (code >= 0xdc80 && code <= 0xdcff) bytes[written++] = code & 0xff;
    else while (read < end) bytes[written++] = bytes[read++] as number;
    read = end;
  }
  return bytes.subarray(0, written);
}

export const byteLength = (text: string): number => (isAscii(text) ? text : bytesOf(text)).length;

const PAST_D7FF = /[\ud800-\uffff]/;

/** Go orders strings by their bytes, which differs from JavaScript's order only past U+D7FF. */
export function compareStrings(a: string, b: string): number {
  if (a === b) return 0;
  return (PAST_D7FF.test(a) || PAST_D7FF.test(b) ? toBinary(a) < toBinary(b) : a < b) ? -1 : 1;
}

/** For each entry of a map. */
export const STEPS_TO_SORT = 3;

export function sortedEntries<Child>(entries: ReadonlyMap<string, Child>): [string, Child][] {
  const keys = [...entries.keys()];
  keys.sort(keys.some((key) => PAST_D7FF.test(key)) ? compareStrings : undefined);
  return keys.map((key) => [key, entries.get(key) as Child]);
}
