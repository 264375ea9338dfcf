import { type Functions, simple } from '../function.ts';
import { fromBinary, toBinary } from '../go/bytes.ts';
import { withCase } from './strings.ts';

const upper = (text: string): string => withCase(text, 'toUpperCase');
const lower = (text: string): string => withCase(text, 'toLowerCase');

/** A number belongs to the word before it, unless small letters follow it: `bld4_floor`, but `http_2xx`. */
const WORD =
  /\p{N}+[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}]*|(?:\p{Lu}+(?![\p{Ll}\p{Lo}])|\p{Lu}?[\p{Ll}\p{Lo}]+)(?:\p{N}+(?![\p{Ll}\p{Lo}\p{N}]))?|\p{N}+|[^\p{L}\p{N}\p{P}\s]+/gu;

function connected(text: string, connector: string): string {
  let lastEnd = -1;
  const spaced = text.replace(WORD, (word, start: number) => {
    const isAdjacent = start === lastEnd;
    lastEnd = start + word.length;
    return isAdjacent ? connector + word : word;
  });
  return lower(spaced.replace(/[-_\s]/g, connector));
}

function pascalCase(text: string): string {
  if (/^[-_\s]+$/.test(text)) return text + text.at(-1);
  return text.replace(/(^[-_\s]*|[-_\s])(\p{Lu}+|[^-_\s])/gu, (_, lead: string, head: string, start: number) => {
    const [first = '', ...rest] = head;
    return (start === 0 && !/^[^-_\s]/.test(text) ? lead : '') + upper(first) + lower(rest.join(''));
  });
}

/** goutils' `AbbreviateFull`, in bytes. */
function abbreviated(text: string, wanted: number, width: number): string {
  if (text.length <= width) return text;
  const offset = Math.min(wanted, text.length - (width - 3));
  if (offset <= 4) return `${text.slice(0, width - 3)}...`;
  if (width < 7) return '';
  return `...${offset + width - 3 < text.length ? abbreviated(text.slice(offset), 0, width - 3) : text.slice(3 - width)}`;
}

function wrapped(text: string, wanted: number, lineBreak: string, breaksWords: boolean): string {
  const binary = toBinary(text);
  const width = Math.max(1, wanted);
  const lines: string[] = [];
  let start = 0;
  while (binary.length - start > width) {
    if (binary[start] === ' ') {
      start += 1;
      continue;
    }
    const space = binary.slice(start, start + width + 1).lastIndexOf(' ');
    const end = space >= 0 ? start + space : breaksWords ? start + width : binary.indexOf(' ', start + width);
    if (end < 0) break;
    lines.push(binary.slice(start, end));
    start = binary[end] === ' ' ? end + 1 : end;
  }
  return [...lines, binary.slice(start)].map(fromBinary).join(lineBreak || '\n');
}

/** goutils takes each byte for a character in these, and so garbles all but ASCII. */
const BYTE_SPACES = /[\t-\r \x85\xa0]+/g;

export const wordFunctions: Functions = {
  title: simple('string', (text: string) => text.replace(/(?<=^|\s|(?![\w])[\0-\x7f])\p{L}/gu, upper)),
  untitle: simple('string', (text: string) => text.replace(/(?<!\S)\S/gu, lower)),
  swapcase: simple('string', (text: string) =>
    text.replace(/\p{L}/gu, (letter) => (letter === lower(letter) ? upper(letter) : lower(letter))),
  ),
  snakecase: simple('string', (text: string) => connected(text, '_')),
  kebabcase: simple('string', (text: string) => connected(text, '-')),
  camelcase: simple('string', pascalCase),
  nospace: simple('string', (text: string) => {
    const binary = toBinary(text);
    const kept = binary.replace(BYTE_SPACES, '');
    return kept === binary ? text : kept;
  }),
  initials: simple('string', (text: string) =>
    toBinary(text)
      .split(BYTE_SPACES)
      .map((word) => word[0] ?? '')
      .join(''),
  ),
  abbrev: simple('int string', (width: number, text: string) =>
    width < 4 ? text : fromBinary(abbreviated(toBinary(text), 0, width)),
  ),
  abbrevboth: simple('int int string', (left: number, width: number, text: string) =>
    width < 4 || (left > 0 && width < 7) ? text : fromBinary(abbreviated(toBinary(text), left, width)),
  ),
  wrap: simple('int string', (width: number, text: string) => wrapped(text, width, '\n', false)),
  wrapWith: simple('int string string', function (width: number, lineBreak: string, text: string) {
    this.session.spendText((text.length / Math.max(1, width)) * lineBreak.length);
    return wrapped(text, width, lineBreak, true);
  }),
};
