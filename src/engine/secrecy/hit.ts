import type { SecrecyLevel, SecretText } from '../model/secrecy.ts';
import { isDoubtful, isWords, judgeValue } from '../model/secret-values.ts';

/** A secret in some text, by its offsets there. It begins and ends with a character that is not white space. */
export interface Hit extends SecretText {
  readonly start: number;
  readonly end: number;
  /** See `SecretRange`. Default: its end. */
  readonly breaksAt?: number;
}

export type Verdict = Omit<SecretText, 'value'>;

/** A value that a scan comes across. */
export interface Seen {
  readonly text: string;
  readonly name: string;
  /** True where it is, or may become, a variable's value or an argument. */
  readonly isValue: boolean;
  readonly isComment?: boolean;
  /** True for all of a file. Its parts follow, unless it is a secret as a whole. */
  readonly isFile?: boolean;
}

/** Finds further secrets in a value, by what one file cannot tell. */
export type Extra = (seen: Seen, start: number, end: number) => readonly Hit[];

export const NO_HITS: readonly Hit[] = [];

/** Every verdict and hit has every field, since V8 is slow to add one to a copy. */
export const verdictOf = (level: SecrecyLevel, reason: string, name?: string): Verdict => ({
  level,
  reason,
  name,
  partOf: undefined,
  form: undefined,
  isUnplaced: undefined,
});

export const guessed = (reason: string, name?: string): Verdict => verdictOf('guessed', reason, name);

export function hitOf(verdict: Verdict, value: string, start: number, end: number, breaksAt?: number): Hit {
  const { level, reason, name, partOf, form, isUnplaced } = verdict;
  return { level, reason, name, partOf, form, isUnplaced, value, start, end, breaksAt };
}

export const moved = (hits: readonly Hit[], by: number): Hit[] =>
  hits.map((hit) =>
    hitOf(hit, hit.value, hit.start + by, hit.end + by, hit.breaksAt === undefined ? undefined : hit.breaksAt + by),
  );

/** A placeholder, also in base64, a value that SOPS encrypted, and a template's action that holds no literal. */
const NOTHING_TO_HIDE =
  /^(?:REDACTED-\d+\0?|\{"redacted":"REDACTED-\d+"\}|UkVEQUNURUQt[\w+/=]{4,12}|ENC\[\w+,data:\S*\]|\{\{-? ?(?:[.$]\w|(?:if|else|end|range|with|include|toYaml|template)\b)(?:[^"`{}]|(?<=(?:include|template) )"[\w.-]+")*\}\})$/;

/** An action that works on other values, and whose only texts are the messages of `required`. */
const isComputed = (text: string): boolean =>
  /^\{\{[^{}]*\.Values\.[^{}]*\}\}$/.test(text) && !/["`]/.test(text.replace(/required "[^"]*"/g, ''));

export const hasNothingToHide = (text: string): boolean =>
  text === '' || NOTHING_TO_HIDE.test(text) || isComputed(text);

/** A range of a text, less the white space at its ends, which is often the very fault being shared. */
export function hitIn(text: string, verdict: Verdict, from = 0, to = text.length): Hit[] {
  const range = text.slice(from, to);
  const value = range.trim();
  if (hasNothingToHide(value)) return [];
  const start = from + range.length - range.trimStart().length;
  return [hitOf(verdict, value, start, start + value.length)];
}

const REFERENCE = /\$\$|\$\(([\w.-]{1,128})\)|\$\{([\w.]{1,128})(?:\}|:?[-=])|\$([A-Z][A-Z\d_]{1,127})(?![a-z])/g;
/** What stands between the references of a connection string. */
const JOINT = /^(?:[a-z+]{2,16}:\/\/|@tcp\(|\)?[:@/]?|Bearer |Basic )$/;

/** A range, less its `$$` and its references to variables, so that expansion takes the same steps without it. */
export function hitsAround(text: string, verdict: Verdict, from = 0, to = text.length): Hit[] {
  const range = text.slice(from, to);
  if (!range.includes('$') || hasNothingToHide(range.trim())) return hitIn(text, verdict, from, to);
  const hasEscape = range.includes('$$');
  const hits: Hit[] = [];
  let [done, isOpen] = [from, false];
  const take = (end: number): void => {
    const close = isOpen ? done + text.slice(done, end).indexOf('}') : -1;
    for (const [a, b] of close < done
      ? [[done, end]]
      : [
          [done, close],
          [close + 1, end],
        ]) {
      if (hasEscape || !JOINT.test(text.slice(a, b))) hits.push(...hitIn(text, verdict, a, b));
    }
  };
  for (const { 0: whole, 1: round, 2: curly, 3: bare, index } of range.matchAll(REFERENCE)) {
    const name = round ?? curly ?? bare;
    // Nothing expands in a Secret but Flux's variables.
    if (verdict.level === 'certain' && !/^[A-Z][A-Z\d_]*$/.test(curly ?? '')) continue;
    // Anything else is more likely a piece of the password.
    if (
      name !== undefined &&
      !(isWords(name) && (name === name.toUpperCase() || whole === range || /[_.-]/.test(name)))
    )
      continue;
    take(from + index);
    [done, isOpen] = [from + index + whole.length, curly !== undefined && !whole.endsWith('}')];
  }
  if (done === from) return hitIn(text, verdict, from, to);
  take(to);
  return hits;
}

/** The range between the quotes at a range's ends, closed or not. */
export function insideQuotes(text: string, from = 0, to = text.length): [number, number] {
  const range = text.slice(from, to).trimEnd();
  const open = /^\s*["']/.exec(range)?.[0] ?? '';
  const close = open && range.length > open.length ? new RegExp(`${open.at(-1)},?$`).exec(range)?.[0] : '';
  return [from + open.length, from + range.length - (close?.length ?? 0)];
}

export const namedVerdict = (level: SecrecyLevel, name: string): Verdict =>
  verdictOf(level, level === 'doubtful' ? 'under a name that hints at a secret' : 'under a secret name', name);

/** The value of a variable, key or flag, where its name makes it a secret. */
export function namedHits(name: string, text: string, from = 0, to = text.length): readonly Hit[] {
  const level = judgeValue(name, text.slice(from, to));
  return level ? hitsAround(text, namedVerdict(level, name), from, to) : NO_HITS;
}

/** A word of a script or a configuration file, with the name that stands in front of it. */
const WORD = /(?:([\w.-]{1,64})["']? ?[:=] ?["']?)?(?<![\w+/.-])([A-Za-z\d][\w+!-]{9,255})(?![\w+/.(-])/dg;
const MOST_DOUBTS = 5;

/** A value, or the words in a longer one, that only their looks speak against. */
export function doubtfulHits(name: string, text: string): readonly Hit[] {
  const verdict = { level: 'doubtful', name, reason: 'random-looking text' } as const;
  if (isDoubtful(name, text)) return hitIn(text, verdict);
  if (!/\S\s+\S/.test(text) || text.includes('-----BEGIN')) return NO_HITS;
  const hits = Array.from(text.matchAll(WORD)).flatMap(({ 1: key = '', 2: word = '', indices }) =>
    /\d/.test(word) && isDoubtful(key, word) ? hitIn(text, verdict, ...(indices?.[2] ?? [0, 0])) : [],
  );
  // Many of them make it data, such as a dashboard with its ids.
  return hits.length > MOST_DOUBTS ? NO_HITS : hits;
}

const RANK = { certain: 0, guessed: 1, doubtful: 2 } as const;

/** In the order of the text, without those that say nothing new. A guess may still overlap what is certain. */
export function distinct(hits: readonly Hit[]): readonly Hit[] {
  if (hits.length < 2) return hits;
  const sorted = hits.toSorted(
    (a, b) =>
      a.start - b.start ||
      b.end - a.end ||
      RANK[a.level] - RANK[b.level] ||
      Number(a.isUnplaced ?? 0) - Number(b.isUnplaced ?? 0),
  );
  const reach = [-1, -1, -1];
  const kept = sorted.filter(({ level, end }) => {
    if (reach.some((furthest, rank) => rank <= RANK[level] && furthest >= end)) return false;
    reach[RANK[level]] = end;
    return true;
  });
  // Once a part of a doubtful value is hidden, the doubt is settled.
  return kept.filter((hit, index) => hit.level !== 'doubtful' || (kept[index + 1]?.start ?? hit.end) >= hit.end);
}
