import { holdsSecret, isSwitch } from './names.ts';
import type { Range, Vault } from './vault.ts';

/** In each, the first group is the secret. Every repetition is bounded, or ends the match. */
const SHAPES = [
  /:\/\/[^\s:/]{0,128}:(?!\d{1,5}[/,]|\/)(\S{1,256}?)@(?=[^\s@/,]{0,256}(?:[\s/,]|$))/dg,
  /:\/\/([\w-]{20,256})@/dg,
  /(?<![^\s="'])[\w.-]{1,64}:(\S{1,256})@(?:tcp|unix)\(/dg,
  /\b(?:Bearer|Basic) (?=[a-z]{0,64}[A-Z\d])(?![A-Z][a-z]{1,20}\b)([\w.~+/=-]{8,})/dg,
  /(?<![\w-])((?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_live_|eyJ[\w-]{8,512}\.eyJ)[\w.-]{16,})/dg,
  /\/env\/\d{1,4}\/value", ?"value": ?"((?:[^"\\]|\\.){1,4096})/dg,
  /hooks\.slack\.com\/services\/([\w/]+)/dg,
];
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,32}PRIVATE KEY[A-Z ]{0,8}-----/g;
const ASSIGNMENT = /(?<![\w.-])([\w.-]{1,128})(\\?["']? {0,4}= {0,4}|\\?["']: {0,4}|: {1,4}|["']?, {0,4}| {1,4})/g;
const NAME_THEN_VALUE = /name\\?["']?: {0,4}\\?["']?([\w.-]{1,128})\\?["']?, {0,4}\\?["']?value\\?["']?: {0,4}/g;

function quotedAt(text: string, start: number, quote: string): Range {
  let end = start;
  while (end < text.length && text[end] !== '\n' && !text.startsWith(quote, end)) end += text[end] === '\\' ? 2 : 1;
  return [start, Math.min(end, text.length)];
}

/** The value that starts here: what is inside its quotes, or else the rest of the word. */
function valueAt(text: string, start: number, isInQuery: boolean): Range {
  const quote = /^\\?["']/.exec(text.slice(start, start + 2))?.[0];
  if (quote) return quotedAt(text, start + quote.length, quote);
  const stop = isInQuery ? /[\s&]/g : /(?<!\\)\s|;(?=[A-Za-z ]{1,32}=|\s|$)|["'](?=[\s,\]}]|$)/g;
  stop.lastIndex = start;
  return [start, stop.exec(text)?.index ?? text.length];
}

function assignedIn(text: string, pattern: RegExp): Range[] {
  const ranges: Range[] = [];
  let done = 0;
  for (const found of text.matchAll(pattern)) {
    const [whole, name = '', separator = ':'] = found;
    const start = found.index + whole.length;
    // Only a flag takes its value from the next word.
    const takesNext =
      /[:=]/.test(separator) || (name.startsWith('-') && !/^["']?-(?:-|\w{1,3}\b)/.test(text.slice(start, start + 6)));
    if (found.index < done || !takesNext || !holdsSecret(name)) continue;
    const before = text[found.index - 1] ?? '';
    // In `"--password=a b"` the quotes are round the name too.
    const isQuotedWhole =
      separator === '=' &&
      /["']/.test(before) &&
      text[start] !== before &&
      text
        .slice(start, start + 1024)
        .split('\n')[0]
        ?.includes(before);
    const range = isQuotedWhole ? quotedAt(text, start, before) : valueAt(text, start, /[?&]/.test(before));
    if (!isSwitch(text.slice(...range))) ranges.push(range);
    done = range[1];
  }
  return ranges;
}

function privateKeysIn(text: string): Range[] {
  const ranges: Range[] = [];
  for (const found of text.matchAll(PRIVATE_KEY)) {
    const start = found.index + found[0].length;
    if (start < (ranges.at(-1)?.[1] ?? 0)) continue;
    const end = text.indexOf('-----END', start);
    ranges.push([start, end < 0 ? text.length : end]);
  }
  return ranges;
}

/** Most values match no pattern, and one search is far cheaper than a `matchAll` for each. */
const ANY_PATTERN = new RegExp([...SHAPES, PRIVATE_KEY, ASSIGNMENT].map(({ source }) => source).join('|'));

function secretRanges(text: string, vault: Vault): Range[] {
  if (!ANY_PATTERN.test(text)) return vault.copiesIn(text);
  const shaped = SHAPES.flatMap((shape) => Array.from(text.matchAll(shape), (found) => found.indices?.[1] as Range));
  const assigned = [ASSIGNMENT, NAME_THEN_VALUE].flatMap((pattern) => assignedIn(text, pattern));
  const merged: Range[] = [];
  for (const range of shaped.concat(assigned, privateKeysIn(text), vault.copiesIn(text)).sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && range[0] <= last[1]) merged[merged.length - 1] = [last[0], Math.max(last[1], range[1])];
    else merged.push(range);
  }
  return merged;
}

/** Redacts inside a text: passwords in URLs, `--password=…`, well-known token forms and copies of known secrets. */
export function redactInline(text: string, vault: Vault): string {
  if (text.length < 6) return text;
  let result = '';
  let done = 0;
  for (const [start, end] of secretRanges(text, vault)) {
    const lines = text.slice(start, end).split('\n');
    result += text.slice(done, start) + lines.map((line) => vault.hideAroundReferences(line)).join('\n');
    done = end;
  }
  return result + text.slice(done);
}
