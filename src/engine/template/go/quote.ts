import { fromBinary, toBinary } from './bytes.ts';

const LETTERS = 'abfnrtv\\';
const CHARACTERS = '\x07\b\f\n\r\t\v\\';
const NOT_PRINTABLE = /["\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu;
const NOT_ASCII = /["\\]|[^ -~]/gu;

export const hex = (code: number, digits: number): string => code.toString(16).padStart(digits, '0');

function escapeOne(character: string): string {
  const letter = character === '"' ? '"' : LETTERS[CHARACTERS.indexOf(character)];
  if (letter) return `\\${letter}`;
  const code = character.codePointAt(0) as number;
  if (code < 0x80 || (code >= 0xdc80 && code <= 0xdcff)) return `\\x${hex(code & 0xff, 2)}`;
  return code < 0x10000 ? `\\u${hex(code, 4)}` : `\\U${hex(code, 8)}`;
}

/** What `strconv.Quote` puts between the quotes. */
export function escapeText(text: string, onlyAscii = false): string {
  return /^[ !#-[\]-~]*$/.test(text) ? text : text.replace(onlyAscii ? NOT_ASCII : NOT_PRINTABLE, escapeOne);
}

export const quote = (text: string, onlyAscii = false): string => `"${escapeText(text, onlyAscii)}"`;

export function quoteCharacter(character: string, onlyAscii = false): string {
  if (character === "'") return "'\\''";
  return `'${character === '"' ? character : escapeText(character, onlyAscii)}'`;
}

const ESCAPE = /\\(?:x([\da-fA-F]{2})|([0-3][0-7]{2})|u([\da-fA-F]{4})|U([\da-fA-F]{8})|([\s\S]))/g;

/** The text of a Go string or character literal, or nothing where it has a bad escape. */
export function unquote(literal: string): string | undefined {
  const body = literal.slice(1, -1);
  if (literal[0] === '`') return body.replaceAll('\r', '');
  if (!body.includes('\\')) return body;
  let isValid = true;
  const binary = toBinary(body).replace(
    ESCAPE,
    (_, byte?: string, octal?: string, short?: string, long?: string, letter?: string) => {
      if (byte ?? octal) return String.fromCharCode(byte ? Number.parseInt(byte, 16) : Number(`0o${octal}`));
      const code = Number.parseInt(short ?? long ?? '', 16);
      if (code < 0xd800 || (code > 0xdfff && code <= 0x10ffff)) return toBinary(String.fromCodePoint(code));
      const character = letter === literal[0] ? letter : letter && CHARACTERS[LETTERS.indexOf(letter)];
      if (!character) isValid = false;
      return character ?? '';
    },
  );
  return isValid ? fromBinary(binary) : undefined;
}
