import { encodeBase64 } from '../model/base64.ts';
import type { SecretText } from '../model/secrecy.ts';
import { kindOfName } from '../model/secret-names.ts';
import { isWords, looksRandom } from '../model/secret-values.ts';
import { distinct, guessed, type Hit, NO_HITS } from './hit.ts';

/** Copies are only looked for from this length on; shorter secrets match ordinary text. */
const SHORTEST = 6;
const SLOTS = 1 << 16;
const VERDICT = guessed('a copy of a secret');

const slotAt = (text: string, at: number): number => {
  let slot = 0;
  for (let index = at; index < at + SHORTEST; index += 1) slot = (slot * 31 + text.charCodeAt(index)) & (SLOTS - 1);
  return slot;
};

/** False for what a Secret holds beside its secrets: a word like `postgres`, a host, a port. */
function isDistinct(value: string, name = ''): boolean {
  if (value.length < SHORTEST || /^\d{1,11}$|^[\d.:]+[.:]\d+$/.test(value)) return false;
  if (looksRandom(value)) return true;
  if (/^[a-z]+:\/\/[^@]*$/.test(value) || /user|host|database|name$|region|bucket/i.test(name)) return false;
  if (!isWords(value) || /^[A-Za-z]+\d+(?:[A-Za-z]+\d*)*$/.test(value)) return true;
  const kind = kindOfName(name);
  const isNamed = kind !== undefined && kind !== 'about';
  const hasNumber = value.length >= 8 && /\d/.test(value);
  return isNamed ? value.length >= 16 || hasNumber : hasNumber && kind === undefined && !/[./:]/.test(value);
}

/** The texts to look for, as they are and in base64. */
export function copyForms({ value, name, form }: SecretText): string[] {
  const text = value.trim();
  if (form === 'number' || !isDistinct(text, name)) return [];
  return text.length > 4096 ? [text] : [text, encodeBase64(text).replace(/=+$/, '')];
}

/** Finds known secrets where nothing marks them as such. */
export class Copies {
  readonly #texts: ReadonlySet<string>;
  readonly #lengthsByStart = new Map<string, Set<number>>();
  /** Rules out most places without making a string of each. */
  readonly #slots = new Uint8Array(SLOTS);
  readonly #base: Copies | undefined;

  /** `base` finds further texts. */
  constructor(texts: readonly string[], base?: Copies) {
    this.#base = base;
    this.#texts = new Set(texts);
    for (const text of this.#texts) {
      const start = text.slice(0, SHORTEST);
      this.#lengthsByStart.set(start, (this.#lengthsByStart.get(start) ?? new Set<number>()).add(text.length));
      this.#slots[slotAt(text, 0)] = 1;
    }
  }

  in(text: string): readonly Hit[] {
    let hits: Hit[] | undefined;
    for (let at = 0; this.#texts.size > 0 && at + SHORTEST <= text.length; at += 1) {
      if (!this.#slots[slotAt(text, at)]) continue;
      let longest = 0;
      for (const length of this.#lengthsByStart.get(text.slice(at, at + SHORTEST)) ?? []) {
        const fits = length > longest && at + length <= text.length;
        if (fits && this.#texts.has(text.slice(at, at + length))) longest = length;
      }
      if (longest === 0) continue;
      hits ??= [];
      hits.push({ ...VERDICT, value: text.slice(at, at + longest), start: at, end: at + longest });
      at += longest - 1;
    }
    const inBase = this.#base?.in(text) ?? NO_HITS;
    return hits ? distinct([...hits, ...inBase]) : inBase;
  }
}
