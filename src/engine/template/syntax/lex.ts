import { hex, quote, quoteCharacter } from '../go/quote.ts';

export type TokenType =
  | 'text'
  | '{{'
  | '}}'
  | '('
  | ')'
  | '|'
  | ':='
  | '='
  | 'dot'
  | 'field'
  | 'variable'
  | 'word'
  | 'string'
  | 'character'
  | 'number'
  | 'other'
  | 'error'
  | 'EOF';

export interface Token {
  readonly type: TokenType;
  /** As written. For an error, Go's message; for a template's own text, nothing. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
  /** Whether white space stands before it, inside an action. */
  readonly isSpaced: boolean;
}

const STRING = /"(?:[^"\\\n]|\\[^\n])*"/y;
const CHARACTER = /'(?:[^'\\\n]|\\[^\n])*'/y;
const NUMBER =
  /[-+]?(?:0[xX][\da-fA-F_]*(?:\.[\da-fA-F_]*)?(?:[pP][-+]?[\d_]*)?|0[oO][0-7_]*|0[bB][01_]*|[\d_]*(?:\.[\d_]*)?(?:[eE][-+]?[\d_]*)?)i?/y;
export const ASCII_NAME = /\w*/y;
const NAME = /[\p{L}\p{Nd}_]*/uy;

const isSpace = (code: number): boolean => code === 32 || code === 10 || code === 9 || code === 13;
const isDigit = (code: number): boolean => code >= 48 && code <= 57;

/** Where the match of a sticky pattern at `from` ends, or -1. */
export function matchEnd(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

function describeCharacter(text: string, at: number): string {
  const code = text.codePointAt(at) as number;
  const quoted = quoteCharacter(String.fromCodePoint(code));
  const isPrintable = !/^'\\[^\\']/.test(quoted);
  return `U+${hex(code, 4).toUpperCase()}${isPrintable ? ` '${String.fromCodePoint(code)}'` : ''}`;
}

/** Cuts a template into tokens as Go's lexer does, with the white space that `{{-` and `-}}` trim left out. */
export class Lexer {
  readonly #text: string;
  #at: number;
  #isInAction: boolean;
  #isSpaced = false;
  #parentheses = 0;

  /** `inAction` is an offset to begin at, inside an action. */
  constructor(text: string, inAction?: number) {
    this.#text = text;
    this.#at = inAction ?? 0;
    this.#isInAction = inAction !== undefined;
  }

  /** Passes over the rest of an action, up to its closing `}}` or `-}}` at `offset`, and gives that. */
  closeAt(offset: number): Token {
    const trims = this.#text[offset] === '-';
    const end = offset + (trims ? 3 : 2);
    this.#isInAction = false;
    this.#at = trims ? this.#pastSpaces(end) : end;
    return { type: '}}', text: '}}', start: offset, end, isSpaced: this.#isSpaced };
  }

  next(): Token {
    return this.#isInAction ? this.#inAction() : this.#outside();
  }

  #token(type: TokenType, end: number, text = this.#text.slice(this.#at, end)): Token {
    const token = { type, text, start: this.#at, end, isSpaced: this.#isSpaced };
    this.#at = end;
    return token;
  }

  #error(message: string): Token {
    return this.#token('error', this.#at, message);
  }

  #pastSpaces(from: number): number {
    const text = this.#text;
    let at = from;
    while (at < text.length && isSpace(text.charCodeAt(at))) at += 1;
    return at;
  }

  #outside(): Token {
    const text = this.#text;
    for (;;) {
      if (this.#at >= text.length) return this.#token('EOF', this.#at);
      const open = text.indexOf('{{', this.#at);
      if (open < 0) return this.#token('text', text.length, '');
      const trims = text[open + 2] === '-' && isSpace(text.charCodeAt(open + 3));
      let end = open;
      while (trims && end > this.#at && isSpace(text.charCodeAt(end - 1))) end -= 1;
      if (end > this.#at) return this.#token('text', end, '');
      this.#at = open;
      const inside = open + (trims ? 4 : 2);
      if (!text.startsWith('/*', inside)) {
        this.#isInAction = true;
        this.#parentheses = 0;
        return this.#token('{{', inside, '{{');
      }
      const close = text.indexOf('*/', inside + 2) + 2;
      if (close < 2) return this.#error('unclosed comment');
      if (text.startsWith('}}', close)) this.#at = close + 2;
      else if (isSpace(text.charCodeAt(close)) && text.startsWith('-}}', close + 1)) {
        this.#at = this.#pastSpaces(close + 4);
      } else return this.#error('comment ends before closing delimiter');
    }
  }

  #inAction(): Token {
    const text = this.#text;
    const at = this.#pastSpaces(this.#at);
    this.#isSpaced = at > this.#at;
    this.#at = at;
    const character = text[at];
    const trims = character === '-' && this.#isSpaced && text.startsWith('}}', at + 1);
    if (trims || (character === '}' && text[at + 1] === '}')) {
      if (this.#parentheses > 0) return this.#error('unclosed left paren');
      return this.closeAt(at);
    }
    if (character === undefined) return this.#error('unclosed action');
    if (character >= 'a' && character <= 'z') return this.#name('word', at);
    switch (character) {
      case '.':
        return isDigit(text.charCodeAt(at + 1)) ? this.#number() : this.#name('field', at + 1);
      case '$':
        return this.#name('variable', at + 1);
      case '"':
        return this.#quoted('string', matchEnd(STRING, text, at), 'quoted string');
      case '`':
        return this.#quoted('string', text.indexOf('`', at + 1) + 1, 'raw quoted string');
      case "'":
        return this.#quoted('character', matchEnd(CHARACTER, text, at), 'character constant');
      case '|':
      case '=':
        return this.#token(character, at + 1, character);
      case ':':
        return text[at + 1] === '=' ? this.#token(':=', at + 2) : this.#error('expected :=');
      case '(':
      case ')':
        this.#parentheses += character === '(' ? 1 : -1;
        return this.#parentheses < 0
          ? this.#error('unexpected right paren')
          : this.#token(character, at + 1, character);
    }
    if (character === '-' || character === '+' || (character >= '0' && character <= '9')) return this.#number();
    if (this.#nameEnd(at) > at) return this.#name('word', at);
    if (character > ' ' && character <= '~') return this.#token('other', at + 1);
    return this.#error(`unrecognized character in action: ${describeCharacter(text, at)}`);
  }

  #quoted(type: TokenType, end: number, what: string): Token {
    return end > 0 ? this.#token(type, end) : this.#error(`unterminated ${what}`);
  }

  #nameEnd(from: number): number {
    const end = matchEnd(ASCII_NAME, this.#text, from);
    return this.#text.charCodeAt(end) > 127 ? matchEnd(NAME, this.#text, end) : end;
  }

  #name(type: TokenType, from: number): Token {
    const text = this.#text;
    const end = this.#nameEnd(from);
    const next = text[end];
    if (next === undefined || ' .,|:)(\n\t\r'.includes(next) || text.startsWith('}}', end)) {
      return this.#token(type === 'field' && end === from ? 'dot' : type, end);
    }
    return this.#error(`bad character ${describeCharacter(text, end)}`);
  }

  #number(): Token {
    const end = matchEnd(NUMBER, this.#text, this.#at);
    if (this.#nameEnd(end) === end) return this.#token('number', end);
    return this.#error(`bad number syntax: ${quote(this.#text.slice(this.#at, end + 1))}`);
  }
}
