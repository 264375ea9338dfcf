import { encodeBase64 } from '../model/base64.ts';
import { derived } from '../model/caches.ts';
import type { SecretText } from '../model/secrecy.ts';
import { kindOfName } from '../model/secret-names.ts';
import { isWords, looksRandom } from '../model/secret-values.ts';
import { distinct, guessed, type Hit, hitOf, NO_HITS } from './hit.ts';

/** Copies are only looked for from this length on; shorter secrets match ordinary text. */
const SHORTEST = 6;
const SLOTS = 1 << (3 * SHORTEST);
const VERDICT = guessed('a copy of a secret');

/** A hash of the last `SHORTEST` characters: each step shifts a sixth of the one before out of it. */
const nextSlot = (slot: number, code: number): number => ((slot << 3) ^ code) & (SLOTS - 1);

/** False for what a Secret holds beside its secrets: a word like `postgres`, a host, a port. */
function isDistinct(value: string, name = ''): boolean {
  if (/^\d{1,11}$|^[\d.:]+[.:]\d+$/.test(value)) return false;
  if (looksRandom(value)) return true;
  if (/^[a-z]+:\/\/[^@]*$/.test(value) || /user|host|database|name$|region|bucket/i.test(name)) return false;
  if (!isWords(value) || /^[A-Za-z]+\d+(?:[A-Za-z]+\d*)*$/.test(value)) return true;
  const kind = kindOfName(name);
  const isNamed = kind !== undefined && kind !== 'about';
  const hasNumber = value.length >= 8 && /\d/.test(value);
  return isNamed ? value.length >= 16 || hasNumber : hasNumber && kind === undefined && !/[./:]/.test(value);
}

/** The texts to look for, as they are and in base64. */
function formsOf({ value, form }: SecretText): string[] {
  const text = value.trim();
  if (form === 'number' || text.length < SHORTEST) return [];
  return text.length > 4096 ? [text] : [text, encodeBase64(text).replace(/=+$/, '')];
}

const isWorthFinding = derived(({ value, name }: SecretText): boolean => isDistinct(value.trim(), name));

/** Finds known secrets where nothing marks them as such. */
export class Copies {
  /** Whether a secret is distinct enough is judged only once a copy turns up. */
  readonly #secretsByText = new Map<string, SecretText[]>();
  readonly #lengthsByStart = new Map<string, Set<number>>();
  /** Rules out most places without making a string of each. */
  readonly #slots: Uint8Array;
  readonly #base: Copies | undefined;

  /** `base` finds further texts. */
  constructor(secrets: readonly SecretText[], base?: Copies) {
    this.#base = base;
    this.#slots = new Uint8Array(secrets.length > 0 ? SLOTS : 0);
    for (const secret of secrets) for (const text of formsOf(secret)) this.#add(text, secret);
  }

  #add(text: string, secret: SecretText): void {
    if (this.#secretsByText.get(text)?.push(secret)) return;
    this.#secretsByText.set(text, [secret]);
    let slot = 0;
    for (let at = 0; at < SHORTEST; at += 1) slot = nextSlot(slot, text.charCodeAt(at));
    this.#slots[slot] = 1;
    const start = text.slice(0, SHORTEST);
    if (!this.#lengthsByStart.get(start)?.add(text.length)) this.#lengthsByStart.set(start, new Set([text.length]));
  }

  /** The length of the longest copy that begins here, or 0. */
  #longestAt(text: string, start: number): number {
    let longest = 0;
    for (const length of this.#lengthsByStart.get(text.slice(start, start + SHORTEST)) ?? []) {
      const fits = length > longest && start + length <= text.length;
      if (fits && this.#secretsByText.get(text.slice(start, start + length))?.some(isWorthFinding)) longest = length;
    }
    return longest;
  }

  in(text: string): readonly Hit[] {
    const slots = this.#slots;
    let hits: Hit[] | undefined;
    let slot = 0;
    for (let at = 0, done = 0; slots.length > 0 && at < text.length; at += 1) {
      slot = nextSlot(slot, text.charCodeAt(at));
      const start = at + 1 - SHORTEST;
      const length = start >= done && slots[slot] ? this.#longestAt(text, start) : 0;
      if (length === 0) continue;
      done = start + length;
      hits ??= [];
      hits.push(hitOf(VERDICT, text.slice(start, done), start, done));
    }
    const inBase = this.#base?.in(text) ?? NO_HITS;
    return hits ? distinct([...hits, ...inBase]) : inBase;
  }
}
