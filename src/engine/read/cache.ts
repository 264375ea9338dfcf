import type { Node, Past } from '../model/node.ts';
import type { SourceText, Span } from '../model/origin.ts';
import type { Document } from './document.ts';

export type Parser = (source: SourceText) => readonly Document[];

interface Entry {
  readonly parse: Parser;
  readonly source: SourceText;
  readonly documents: readonly Document[];
  lastRun: number;
}

/** Text that may stay cached beyond twice what the last run read, so that switching between overlays stays cheap. */
const SPARE_CHARACTERS = 4 * 1024 * 1024;
/** The same text in more places than this, as in a file of empty documents, is not worth telling apart. */
const MOST_PLACES = 16;

const entriesByParser = new Map<Parser, Map<string, Entry[]>>();
let order: Entry[] = [];
let lastOrder: readonly Entry[] = [];
let run = 0;
let cachedCharacters = 0;
let readCharacters = 0;

/** The same documents at another place. Copying a tree is far cheaper than parsing it. */
function moved(documents: readonly Document[], place: SourceText): Document[] {
  return documents.map((document) => {
    const source = { ...place, text: document.source.text };
    const moveSpan = <S extends Span>(span: S): S => ({ ...span, source });
    const movePast = (past: Past): Past => ({
      ...past,
      node: move(past.node),
      cause: past.cause && moveSpan(past.cause),
    });
    const move = (node: Node): Node => {
      const copy = node.replaces ? { ...node, source, replaces: movePast(node.replaces) } : { ...node, source };
      if (copy.type === 'list') copy.items = copy.items.map(move);
      if (copy.type === 'map') copy.entries = new Map(Array.from(copy.entries, ([key, child]) => [key, move(child)]));
      return copy;
    };
    return {
      source,
      root: document.root && move(document.root),
      problem: document.problem && moveSpan(document.problem),
      unread: document.unread && moveSpan(document.unread),
      repeats: document.repeats.map((each) => ({ ...each, earlier: move(each.earlier), later: move(each.later) })),
    };
  });
}

const isSamePlace = (a: SourceText, b: SourceText): boolean =>
  a.file === b.file &&
  a.firstLine === b.firstLine &&
  a.indent === b.indent &&
  a.helmSource === b.helmSource &&
  (a.within === b.within || JSON.stringify(a.within) === JSON.stringify(b.within));

function entryFor(source: SourceText, parse: Parser): Entry {
  let byText = entriesByParser.get(parse);
  if (!byText) {
    byText = new Map();
    entriesByParser.set(parse, byText);
  }
  const places = byText.get(source.text) ?? [];
  let entry = places.find((each) => isSamePlace(each.source, source));
  if (!entry) {
    const twin = places[0];
    // A slice keeps its whole file alive, and each edit makes a new file; joining makes a copy that does not.
    const text = twin?.source.text ?? ` ${source.text}`.slice(1);
    const { file, firstLine, indent, within, helmSource } = source;
    const own = { file, text, firstLine, indent, within, helmSource };
    entry = { parse, source: own, documents: twin ? moved(twin.documents, own) : parse(own), lastRun: -1 };
    const kept = places.filter((each) => each.lastRun === run || each.source.file !== source.file).slice(-MOST_PLACES);
    cachedCharacters += (kept.length + 1 - places.length) * own.text.length;
    byText.set(own.text, [...kept, entry]);
  }
  return entry;
}

/**
 * Parses a text once. The same text in the same place gives the same nodes again, which is what lets later stages
 * keep their results in a WeakMap.
 */
export function parseOnce(source: SourceText, parse: Parser): readonly Document[] {
  // A run mostly reads what the last one did, in the same order. Comparing a text costs less than hashing it.
  const expected = lastOrder[order.length];
  const isExpected =
    expected?.parse === parse && isSamePlace(expected.source, source) && expected.source.text === source.text;
  const entry = isExpected ? expected : entryFor(source, parse);
  order.push(entry);
  if (entry.lastRun !== run) readCharacters += source.text.length;
  entry.lastRun = run;
  return entry.documents;
}

/** Ends one resolve, and lets go of texts that it did not read once they take too much room. */
export function endRun(): void {
  if (cachedCharacters > 2 * readCharacters + SPARE_CHARACTERS) {
    for (const byText of entriesByParser.values()) {
      for (const [text, places] of byText) {
        const used = places.filter((each) => each.lastRun === run);
        if (used.length > 0) byText.set(text, used);
        else byText.delete(text);
      }
    }
    cachedCharacters = readCharacters;
  }
  [lastOrder, order] = [order, []];
  run += 1;
  readCharacters = 0;
}

/** Forgets every parsed text, and with them all that later stages derived. Results never depend on it. */
export function clearCache(): void {
  entriesByParser.clear();
  [lastOrder, order] = [[], []];
  cachedCharacters = 0;
}
