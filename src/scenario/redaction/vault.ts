import { decodeBase64, encodeBase64 } from '../../engine/model/base64.ts';
import type { Files } from '../../engine/scenario.ts';

export const PLACEHOLDER = /REDACTED-\d+/g;

/** A stretch of text to replace. */
export type Range = readonly [start: number, end: number];

/** Copies of a secret are only looked for from this length on; shorter ones match ordinary words. */
const COPY_LENGTH = 8;
const REFERENCE = /\$\$|\$\(([\w.-]{1,128})\)|\$\{(\w{1,128})\}|\$(\w{1,128})/g;
/** What stands between the references of a connection string. */
const JOINT = /^(?:[a-z+]{2,16}:\/\/|@tcp\(|\)?[:@/]?)$/;
const DEFINITION = /name["']?: {0,4}["']?([\w.-]{1,253})|(?<![\w$.-])([\w.-]{1,128})["']?[:=]/g;
/** A placeholder, also in base64, and a Helm action without a string in it. */
const NOTHING_TO_HIDE =
  /^(?:REDACTED-\d+|\{"redacted":"REDACTED-\d+"\}|UkVEQUNURUQt[\w+/=]{4,12}|\{\{-? ?(?:\.Values|if |else|end|range |with )[^"`{}]*\}\})$/;

function isJson(text: string): boolean {
  try {
    return typeof JSON.parse(text) === 'object';
  } catch {
    return false;
  }
}

/** Hands out placeholders, the same one for the same text, and remembers what they stand for. */
export class Vault {
  readonly #files: Files;
  readonly #numbers = new Map<string, number>();
  readonly #copies = new Set<string>();
  readonly #lengthsByStart = new Map<string, Set<number>>();
  #names: Set<string> | undefined;
  /** The highest number in use. Files that were redacted before bring their own. */
  #last = 0;

  constructor(files: Files) {
    this.#files = files;
    for (const text of Object.values(files)) {
      const encoded = text.match(/UkVEQUNURUQt(?:[A-Za-z\d]{4})?[A-Za-z\d]{2,4}/g) ?? [];
      const plain = encoded.map((each) => decodeBase64(each.padEnd(Math.ceil(each.length / 4) * 4, '=')).text);
      for (const [, number] of (text + plain.join()).matchAll(/REDACTED-(\d{1,9})/g))
        this.#last = Math.max(this.#last, Number(number));
    }
  }

  /** Whether the files have an object, a key or a variable of this name. */
  defines(name: string): boolean {
    this.#names ??= new Set(
      Object.values(this.#files).flatMap((text) =>
        Array.from(text.matchAll(DEFINITION), (found) => found[1] ?? found[2] ?? ''),
      ),
    );
    return this.#names.has(name);
  }

  get hasPlaceholders(): boolean {
    return this.#last > 0;
  }

  get hasCopies(): boolean {
    return this.#copies.size > 0;
  }

  /** Notes a secret so that it is also found where nothing marks it as one. Words like `postgres` are not. */
  watch(secret: string): void {
    const isDistinct = secret.length >= 20 || (/\d/.test(secret) && /[A-Za-z]/.test(secret));
    if (secret.length < COPY_LENGTH || !isDistinct || secret.includes('REDACTED-')) return;
    for (const form of [secret, encodeBase64(secret).replace(/==?$/, '')]) {
      const start = form.slice(0, COPY_LENGTH);
      this.#copies.add(form);
      this.#lengthsByStart.set(start, (this.#lengthsByStart.get(start) ?? new Set<number>()).add(form.length));
    }
  }

  copiesIn(text: string): Range[] {
    const ranges: Range[] = [];
    for (let at = 0; this.hasCopies && at + COPY_LENGTH <= text.length; at += 1) {
      let longest = 0;
      for (const length of this.#lengthsByStart.get(text.slice(at, at + COPY_LENGTH)) ?? []) {
        if (length > longest && this.#copies.has(text.slice(at, at + length))) longest = length;
      }
      if (longest === 0) continue;
      ranges.push([at, at + longest]);
      at += longest - 1;
    }
    return ranges;
  }

  /** A placeholder between the white space at the text's ends, which is often the very fault being shared. */
  replace(text: string, watch = true): string {
    const core = text.trim();
    if (core === '' || NOTHING_TO_HIDE.test(core)) return text;
    if (watch) this.watch(core);
    const number = this.#numbers.get(core) ?? ++this.#last;
    this.#numbers.set(core, number);
    const start = text.length - text.trimStart().length;
    return `${text.slice(0, start)}REDACTED-${number}${text.slice(start + core.length)}`;
  }

  /** Replaces a value that a Secret holds. JSON stays JSON, since the API server checks that for registry logins. */
  hide(text: string): string {
    const placeholder = this.replace(text);
    if (placeholder === text) return text;
    if (text.includes('\0')) return `${placeholder}\0`;
    return text.startsWith('{') && isJson(text) ? `{"redacted":"${placeholder.trim()}"}` : placeholder;
  }

  /** Base64 that is broken, or that is not text, stays so: both decide whether a container starts. */
  hideBase64(encoded: string): string {
    if (NOTHING_TO_HIDE.test(encoded)) return encoded;
    const { text, isUtf8, badByte } = decodeBase64(encoded);
    if (badByte !== undefined) return this.replace(encoded);
    this.watch(encoded.trim());
    return isUtf8 ? encodeBase64(this.hide(text)) : btoa(`${this.replace(encoded).trim()}\xff`);
  }

  /** Replaces all but `$$` and references to variables, so that expansion takes the same steps. */
  hideAroundReferences(text: string): string {
    const hasEscape = text.includes('$$');
    const hidePiece = (piece: string): string => (JOINT.test(piece) && !hasEscape ? piece : this.replace(piece, false));
    let result = '';
    let done = 0;
    for (const found of text.matchAll(REFERENCE)) {
      const name = found[1] ?? found[2] ?? found[3];
      const isConventional = name !== undefined && !found[3] && /^[A-Z]+(?:_[A-Z\d]+)*$/.test(name);
      // Without brackets, `$name` is more likely a piece of the password than a reference.
      const isPiece = found[3] !== undefined && /[a-z]/.test(found[3]);
      if (name !== undefined && !isConventional && (isPiece || !this.defines(name))) continue;
      result += hidePiece(text.slice(done, found.index)) + found[0];
      done = found.index + found[0].length;
    }
    if (done === 0) return this.hide(text);
    if (hasEscape) this.watch(text.trim());
    return result + hidePiece(text.slice(done));
  }
}

/** Runs `hide` on what is between the quotes at a text's ends, closed or not, and keeps those. */
export function insideQuotes(text: string, hide: (inner: string) => string): string {
  const open = /^ ?["']/.exec(text)?.[0] ?? '';
  const close = open && text.length > open.length && text.endsWith(open.trim()) ? open.trim() : '';
  return open + hide(text.slice(open.length, text.length - close.length)) + close;
}
