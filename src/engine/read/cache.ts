import type { Cache, Caches } from '../model/caches.ts';
import type { Node, Past } from '../model/node.ts';
import type { SourceText, Span } from '../model/origin.ts';
import type { Document } from './document.ts';

export type Parser = (source: SourceText) => readonly Document[];

interface Entry {
  readonly parse: Parser;
  readonly source: SourceText;
  readonly documents: readonly Document[];
  lastUse: number;
}

/** Text that may stay cached beyond twice what the last resolve read, so that switching between overlays stays cheap. */
const SPARE_CHARACTERS = 4 * 1024 * 1024;
/** The same text in more places than this, as in a file of empty documents, is not worth telling apart. */
const MOST_PLACES = 16;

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
    const moveValue = (node: Node): Node => {
      const { start, end, keyStart } = node;
      if (node.type === 'list') return { type: 'list', source, start, end, keyStart, items: node.items.map(move) };
      if (node.type === 'scalar')
        return { type: 'scalar', source, start, end, keyStart, value: node.value, text: node.text, style: node.style };
      const entries = new Map<string, Node>();
      node.entries.forEach((child, key) => void entries.set(key, move(child)));
      return { type: 'map', source, start, end, keyStart, entries };
    };
    // Beside its place and its value, a parser gives a node nothing but `replaces`.
    const move = (node: Node): Node =>
      node.replaces ? { ...moveValue(node), replaces: movePast(node.replaces) } : moveValue(node);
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

class ParseCache implements Cache {
  readonly #entriesByParser = new Map<Parser, Map<string, Entry[]>>();
  #order: Entry[] = [];
  #lastOrder: readonly Entry[] = [];
  #resolves = 0;
  #cachedCharacters = 0;
  #readCharacters = 0;

  #entryFor(source: SourceText, parse: Parser): Entry {
    let byText = this.#entriesByParser.get(parse);
    if (!byText) {
      byText = new Map();
      this.#entriesByParser.set(parse, byText);
    }
    const places = byText.get(source.text) ?? [];
    const known = places.find((each) => isSamePlace(each.source, source));
    if (known) return known;
    const twin = places[0];
    // A slice keeps its whole file alive, and each edit makes a new file; joining makes a copy that does not.
    const text = twin?.source.text ?? ` ${source.text}`.slice(1);
    const { file, firstLine, indent, within, helmSource } = source;
    const own = { file, text, firstLine, indent, within, helmSource };
    const entry = { parse, source: own, documents: twin ? moved(twin.documents, own) : parse(own), lastUse: -1 };
    const kept = places.filter((each) => this.#isInUse(each) || each.source.file !== source.file).slice(-MOST_PLACES);
    this.#cachedCharacters += (kept.length + 1 - places.length) * own.text.length;
    byText.set(own.text, [...kept, entry]);
    return entry;
  }

  /** The resolve before this one may have been of another revision, which will want its documents again. */
  #isInUse({ lastUse }: Entry): boolean {
    return lastUse >= this.#resolves - 1;
  }

  parse(source: SourceText, parse: Parser): readonly Document[] {
    // A resolve mostly reads what the last one did, in the same order. Comparing a text costs less than hashing it.
    const expected = this.#lastOrder[this.#order.length];
    const isExpected =
      expected?.parse === parse && isSamePlace(expected.source, source) && expected.source.text === source.text;
    const entry = isExpected ? expected : this.#entryFor(source, parse);
    this.#order.push(entry);
    if (entry.lastUse !== this.#resolves) this.#readCharacters += source.text.length;
    entry.lastUse = this.#resolves;
    return entry.documents;
  }

  trim(): void {
    if (this.#cachedCharacters > 2 * this.#readCharacters + SPARE_CHARACTERS) {
      this.#cachedCharacters = 0;
      for (const byText of this.#entriesByParser.values()) {
        for (const [text, places] of byText) {
          const used = places.filter((each) => this.#isInUse(each));
          this.#cachedCharacters += used.length * text.length;
          if (used.length > 0) byText.set(text, used);
          else byText.delete(text);
        }
      }
    }
    [this.#lastOrder, this.#order] = [this.#order, []];
    this.#resolves += 1;
    this.#readCharacters = 0;
  }
}

/**
 * With `caches`, a text is parsed once. The same text in the same place then gives the same nodes again, which is what
 * lets later stages tell by identity that nothing has changed.
 */
export const parseOnce = (source: SourceText, parse: Parser, caches: Caches | undefined): readonly Document[] =>
  caches ? caches.of(ParseCache).parse(source, parse) : parse(source);
