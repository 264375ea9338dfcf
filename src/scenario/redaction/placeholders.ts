import { decodeBase64, encodeBase64 } from '../../engine/model/base64.ts';
import type { SecretRange } from '../../engine/model/secrecy.ts';

function isJsonObject(text: string): boolean {
  try {
    return text.startsWith('{') && typeof JSON.parse(text) === 'object';
  } catch {
    return false;
  }
}

/** The highest number among a text's placeholders, those in base64 too. */
function highestIn(text: string): number {
  const encoded =
    text.match(/(?:UkVEQUNURUQt|eyJyZWRhY3RlZCI6IlJFREFDVEVE)(?:[A-Za-z\d]{4}){0,3}[A-Za-z\d]{2,4}/g) ?? [];
  const plain = encoded.map((each) => decodeBase64(each.padEnd(Math.ceil(each.length / 4) * 4, '=')).text);
  let highest = 0;
  for (const [, number] of (text + plain.join()).matchAll(/REDACTED-(\d{1,9})/g))
    highest = Math.max(highest, Number(number));
  return highest;
}

/** Hands out placeholders, the same one for the same text. */
export class Placeholders {
  readonly #numbers = new Map<string, number>();
  #last: number;

  /** Texts that were redacted before bring numbers of their own. */
  constructor(texts: readonly string[]) {
    this.#last = texts.reduce((most, text) => Math.max(most, highestIn(text)), 0);
  }

  get isUsed(): boolean {
    return this.#last > 0;
  }

  of(value: string): string {
    const number = this.#numbers.get(value.trim()) ?? ++this.#last;
    this.#numbers.set(value.trim(), number);
    return `REDACTED-${number}`;
  }

  /** What takes the place of a range that reads `written`. A fault of the value stays, since that is often what is shared. */
  write({ value, form }: SecretRange, written: string): string {
    // A number where a string belongs gets the object rejected, and the redacted one must be rejected too.
    if (form === 'number') return '0';
    const placeholder = this.of(value);
    if (form === 'bytes') return btoa(`${placeholder}\xff`);
    const core = value.trim();
    const isEncoded = form === 'base64';
    // The API server checks that a registry login is JSON. Its quotes are escaped as those that they replace.
    const quote = isEncoded ? '"' : /(?<!\\)\\*"/.exec(written)?.[0];
    const json = quote && isJsonObject(core) ? `{${quote}redacted${quote}:${quote}${placeholder}${quote}}` : undefined;
    const nul = core.includes('\0') ? (isEncoded || written.includes('\0') ? '\0' : '\\0') : '';
    const text = json ?? placeholder + nul;
    return isEncoded ? encodeBase64(value.replace(core, () => text)) : text;
  }
}
