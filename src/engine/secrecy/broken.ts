import { isWords } from '../model/secret-values.ts';
import { guessed, type Hit, hitsAround, moved } from './hit.ts';
import { inlineHits } from './inline.ts';
import { base64Hits, isBase64Text } from './secret-objects.ts';

const MOST_LINES = 200;

/** Where objects begin in a text that lacks a `---` or has a mistyped one, or in a List that cannot be read whole. */
export function objectStarts(text: string): number[] {
  // An alias may reach from a Secret into another item.
  const hasItems = /^items:/m.test(text) && !/: \*\w/.test(text);
  const hasSeveral = (text.match(/^kind:/gm)?.length ?? 0) > 1;
  const starts = new Set([0]);
  let keys = new Set<string>();
  const marks = /^(?:(\w+):|( {0,2}- (?:apiVersion|kind):)| ?[-–—_=]{1,8} *$)/gm;
  for (const { 0: line, 1: key, 2: item, index } of text.matchAll(marks)) {
    if (item) {
      if (hasItems) starts.add(index);
    } else if (key === undefined) {
      if (!hasSeveral || !keys.has('kind')) continue;
      starts.add(index).add(index + line.length + 1);
      keys = new Set();
    } else if (hasSeveral && keys.has(key)) {
      starts.add(index);
      keys = new Set([key]);
    } else keys.add(key);
  }
  return [...starts].filter((start) => start < text.length);
}

/** The lines of a broken document that may be read by themselves: JSON, a flow map, or a string with a document in it. */
export function wholeLinesOf(text: string): { start: number; end: number }[] {
  const lines = text.matchAll(/^[ \t-]*(\{.*\}|["']?\w+["']?: +(?:[[{].*[\]}]|["'].*(?:\\n|\{).*["'])),?[ \t]*$/dgm);
  return Array.from(lines, ({ indices }) => ({ start: indices?.[1]?.[0] ?? 0, end: indices?.[1]?.[1] ?? 0 })).slice(
    0,
    MOST_LINES,
  );
}

/** The secrets in strings that go on over lines with a backslash, which may stand in the middle of a name or a value. */
export function continuedHits(text: string): Hit[] {
  const strings = text.includes('\\\n') ? [...text.matchAll(/"((?:[^"\\\n]|\\[\s\S]){1,8192})"/g)] : [];
  return strings.flatMap(({ 0: whole, 1: written = '', index }) => {
    if (!written.includes('\\\n')) return [];
    const kept = [...written.matchAll(/\\\n[ \t]*|\\.|./g)].filter(([piece]) => !piece.includes('\n'));
    // One character for each piece, without its backslash.
    const joined = kept.map(([piece]) => (piece === '\\n' ? '\n' : piece.at(-1))).join('');
    const offsetOf = (at: number): number => index + 1 + (kept[at]?.index ?? 0);
    const isData = /\bdata\b/.test(text) && isBase64Text(joined) && !isWords(joined);
    const hits = isData ? base64Hits(joined, guessed('base64 that may go into a Secret')) : inlineHits(joined);
    return hits.map((hit) => ({
      ...hit,
      start: offsetOf(hit.start),
      end: offsetOf(hit.end - 1) + (kept[hit.end - 1]?.[0].length ?? 0),
      breaksAt: index + whole.length,
    }));
  });
}

/** The values of a broken patch that do not say where they go: base64 for some `data`, and a variable by its position. */
export function unplacedHits(text: string): Hit[] {
  const isUnplaced = true;
  const encoded = /\bdata\b/.test(text) ? [...text.matchAll(/(?<=: ["']?)[A-Za-z\d+/]{8,}={0,2}(?=["',]*$)/gm)] : [];
  const inData = encoded
    .filter(([value]) => isBase64Text(value) && !isWords(value))
    .flatMap(({ 0: value, index }) =>
      moved(base64Hits(value, { ...guessed('base64 that may go into a Secret'), isUnplaced }), index),
    );
  const byPosition = text.matchAll(/\/env\/\d{1,4}\/value\\?",\s*\\?"value\\?":\s*\\?"((?:[^"\\]|\\.){1,4096})/dgs);
  const verdict = { ...guessed('a patch of a variable that it does not name'), isUnplaced };
  return [
    ...inData,
    ...Array.from(byPosition).flatMap(({ indices }) => hitsAround(text, verdict, ...(indices?.[1] ?? [0, 0]))),
  ];
}
