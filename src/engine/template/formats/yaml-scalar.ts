import { kubectlDialect } from '../../read/dialect.ts';
import { hex } from '../go/quote.ts';

/** Where a scalar is printed. */
export interface Room {
  readonly column: number;
  /** Of the scalar's further lines. */
  readonly indent: number;
  /** The column past which a line is folded at its next space. */
  readonly width: number;
}

const BREAK = /[\n\r\x85\u2028\u2029]/;
/** go-yaml takes every character outside the Basic Multilingual Plane as unprintable too. */
const UNPRINTABLE = /[^\n -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/;
const UNPRINTABLE_BUT_TAB = /[^\t\n -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/;
const NOT_PLAIN = /^(?:[ #,[\]{}&*!|>'"%@`]|[-?](?:[ \t]|$)|---|\.\.\.)|:(?:[ \t]|$)| #| $|[\t\u2028\u2029]/;
const TIMESTAMP =
  /^\d{4}-(\d\d?)-(\d\d?)(?:[Tt](\d\d?):(\d\d?):(\d\d?)(?:[.,]\d+)?(?:Z|[-+]\d\d:\d\d)| +(\d\d?):(\d\d?):(\d\d?)(?:[.,]\d+)?)?$/;
const BASE_60 = /^[-+]?\d[\d_]*(?::[0-5]?\d)+(?:\.[\d_]*)?$/;
const ESCAPES: Readonly<Record<string, string>> = {
  '\0': '0',
  '\x07': 'a',
  '\b': 'b',
  '\t': 't',
  '\n': 'n',
  '\v': 'v',
  '\f': 'f',
  '\r': 'r',
  '\x1b': 'e',
  '"': '"',
  '\\': '\\',
  '\x85': 'N',
  '\u2028': 'L',
  '\u2029': 'P',
};

function isTimestamp(text: string): boolean {
  const [month, day, hour = 0, minute = 0, second = 0] =
    TIMESTAMP.exec(text)?.slice(1).filter(Boolean).map(Number) ?? [];
  if (month === undefined || day === undefined) return false;
  const date = new Date(Date.UTC(2000 + (Number(text.slice(0, 4)) % 400), month - 1, day));
  return date.getUTCMonth() === month - 1 && hour < 24 && minute < 60 && second < 60;
}

const readsAsOther = (text: string): boolean =>
  typeof kubectlDialect.plain(text) !== 'string' ||
  ((text[0] as string) <= '9' && (BASE_60.test(text) || isTimestamp(text)));

/** Breaks at each lone space that comes past the width. `canBreak` may allow more. */
function folded(words: readonly string[], column: number, { indent, width }: Room, isDouble = false): string {
  let text = words[0] as string;
  let at = column + [...text].length;
  for (let index = 1; index < words.length; index += 1) {
    const word = words[index] as string;
    const isInner = isDouble ? word !== '' || index < words.length - 1 : word !== '';
    const breaks = at > width && words[index - 1] !== '' && isInner;
    const lead = breaks && word === '' ? '\\' : '';
    text += (breaks ? `\n${' '.repeat(indent)}${lead}` : ' ') + word;
    at = (breaks ? indent + lead.length : at + 1) + [...word].length;
  }
  return text;
}

function quoted(mark: string, body: string, room: Room): string {
  const column = room.column + mark.length;
  return (
    mark + (column + body.length <= room.width ? body : folded(body.split(' '), column, room, mark === '"')) + mark
  );
}

function escapeOne(character: string): string {
  const code = character.codePointAt(0) as number;
  const digits =
    code < 0x100
      ? `x${hex(code, 2).toUpperCase()}`
      : code < 0x10000
        ? `u${hex(code, 4).toUpperCase()}`
        : `U${hex(code, 8).toUpperCase()}`;
  return `\\${ESCAPES[character] ?? digits}`;
}

function literal(text: string, indent: number): string {
  const chomping = !text.endsWith('\n') ? '-' : text === '\n' || text.endsWith('\n\n') ? '+' : '';
  const body = text.replace(/^(?=[^\n])/gm, ' '.repeat(indent));
  return `|${/^[ \n]/.test(text) ? '2' : ''}${chomping}\n${body}`;
}

/** A string in the style that go-yaml picks for it. A literal block keeps its last line break. */
export function yamlString(given: string, room: Room, allowsTab = false): string {
  if (/^[a-zA-Z][\w./-]{5,}$/.test(given)) return given;
  const text = given.replace(/\p{Cs}/gu, '\ufffd');
  const isSpecial = (allowsTab ? UNPRINTABLE_BUT_TAB : UNPRINTABLE).test(text);
  if (text.includes('\n')) {
    if (!isSpecial && !/ (?:[\n\u2028\u2029]|$)/.test(text)) return literal(text, room.indent);
  } else if (!isSpecial && !BREAK.test(text) && !readsAsOther(text) && !(allowsTab && text.includes('\t'))) {
    return NOT_PLAIN.test(text) ? quoted("'", text.replaceAll("'", "''"), room) : quoted('', text, room);
  }
  // After a byte order mark go-yaml escapes every character.
  if (text.startsWith('\ufeff')) return `"${Array.from(text, escapeOne).join('')}"`;
  return quoted('"', text.replace(/["\\\u2028\u2029]|[^ -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/gu, escapeOne), room);
}

const isLetter = (character: string): boolean =>
  character > '9' && (character < '\x80' ? /[a-z]/i : /\p{L}/u).test(character);
const isDigit = (character: string | undefined): boolean =>
  character !== undefined && character >= '0' && character <= '9';

function digitsAt(text: string, start: number): string {
  let end = start;
  while (isDigit(text[end])) end += 1;
  return text.slice(start, end);
}

/** go-yaml's order of keys: digits by their number, and letters after all else. In v3 a letter after a digit comes first. */
export function compareKeys(a: string, b: string, isV3 = false): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at += 1;
  const left = a[at];
  const right = b[at];
  if (left === undefined || right === undefined) return a.length - b.length;
  const isLeftLetter = isLetter(left);
  const isRightLetter = isLetter(right);
  if (isLeftLetter && isRightLetter) return left < right ? -1 : 1;
  if (isLeftLetter || isRightLetter) return isLeftLetter === (isV3 && isDigit(a[at - 1])) ? -1 : 1;
  const lead = (left === '0' || right === '0') && /[1-9]0*$/.test(a.slice(0, at)) ? '1' : '0';
  const leftDigits = digitsAt(a, at);
  const rightDigits = digitsAt(b, at);
  return (
    Number(lead + leftDigits) - Number(lead + rightDigits) ||
    leftDigits.length - rightDigits.length ||
    (left < right ? -1 : 1)
  );
}
