import type { ListNode, MapNode, Node, Scalar } from '../model/node.ts';
import type { SourceText, Span } from '../model/origin.ts';
import type { Dialect } from '../read/dialect.ts';
import type { Document } from '../read/document.ts';
import { parseYaml } from '../read/parse-yaml.ts';
import { readQuickly } from '../read/quick-yaml.ts';
import { replaceInText } from './edit-text.ts';
import { type Piece, PieceIndex, type TracedText } from './traced-text.ts';

/** Takes steps from the limit on the work of a set of templates, and throws a `LimitError` past it. */
export interface Budget {
  spend(steps: number): void;
}

/** Pays for each line, and each sign that may begin a value, before a parser meets them. */
export function payForSigns(text: string, steps: number, budget: Budget): void {
  const sign = /[\n,[{]|- (?=- )/g;
  while (sign.test(text)) budget.spend(steps);
}

/** `beforeFullParse` is called for a text that is no everyday YAML, and so takes many times as long. */
export function parseRendered(source: SourceText, dialect: Dialect, beforeFullParse?: () => void): Document {
  const root = readQuickly(source, dialect);
  if (root) return { source, root, repeats: [] };
  beforeFullParse?.();
  return parseYaml(source, dialect);
}

const isMark = (each: Piece): boolean => each.text === '' && (each.role === 'key' || each.role === 'skipped-lines');

const sizeOf = (node: MapNode | ListNode): number => (node.type === 'map' ? node.entries.size : node.items.length);

/** Traced text that is read as YAML or JSON: it finds the pieces behind each node. */
export class RenderedText {
  readonly source: SourceText;
  readonly index: PieceIndex;

  constructor(given: TracedText) {
    const { text, pieces } = given.text.includes('\r\n') ? replaceInText(given, '\r\n', [LINE_BREAK]) : given;
    this.source = { file: '', text, firstLine: 1 };
    this.index = new PieceIndex(pieces);
  }

  /** The pieces of a scalar's text, inside its quotes. */
  piecesOf({ start, end, style, text }: Scalar): Piece[] {
    if (style === 'block') return this.index.slice(start, end);
    if (style !== 'plain') return this.index.slice(start + 1, end - 1);
    let last = end;
    while (text === '' && this.source.text[last] === ' ') last += 1;
    const pieces = this.index.slice(start, last);
    // Lines that a branch would have printed at either end of a bare value would not have been a part of it.
    while (pieces.length > 0 && isMark(pieces.at(-1) as Piece)) pieces.pop();
    while (pieces.length > 0 && isMark(pieces[0] as Piece)) pieces.shift();
    return pieces;
  }

  /** The offset of the key or dash in front of a node, or else of the node. */
  leadOffset({ keyStart, start }: Node): number {
    if (keyStart !== undefined) return keyStart;
    const { text } = this.source;
    let at = start - 1;
    while (text[at] === ' ' || text[at] === '\n') at -= 1;
    return text[at] === '-' ? at : start;
  }

  /** The pieces of the key or dash in front of a node. */
  leadOf(node: Node): Piece[] {
    const start = this.leadOffset(node);
    const end = node.keyStart === undefined ? start + 1 : this.source.text.indexOf(':', start);
    return this.index.slice(start, Math.max(start + 1, end)).filter((each) => each.text !== '');
  }

  /** The pieces of a map or list, with the marks of the branches that were skipped straight after it. */
  piecesAround({ start, end }: Node): Piece[] {
    const next = /\S|$/g;
    next.lastIndex = end;
    return this.index.slice(start, next.exec(this.source.text)?.index ?? end);
  }

  /** Where a range was written: exactly, as far as it is one piece of a file's text, or else the text that printed it. */
  spanOf({ start, end }: Span): Span | undefined {
    const { pieces, starts } = this.index;
    let index = this.index.indexAt(start);
    while (index < pieces.length - 1 && !pieces[index]?.at) index += 1;
    const { at, role } = pieces[index] ?? {};
    if (!at || role !== 'copy') return at;
    const from = Math.min(at.end, at.start + Math.max(0, start - (starts[index] as number)));
    return { source: at.source, start: from, end: Math.min(at.end, from + end - start) };
  }

  /** The template's text for a node. One whose key a template spells out is on that line, whatever prints its value. */
  templateSpanOf(node: Node): Span | undefined {
    const { keyStart, start, end } = node;
    const lead = keyStart ?? start;
    const index = this.index.indexAt(lead);
    const { at, role } = this.index.pieces[index] ?? {};
    if (!at?.source || role !== 'copy') return this.spanOf(node);
    const shift = at.start - (this.index.starts[index] as number);
    const { source } = at;
    const ownKeyStart = keyStart === undefined ? undefined : keyStart + shift;
    if (end + shift <= at.end) return { source, start: start + shift, end: end + shift, keyStart: ownKeyStart };
    const from = Math.min(start + shift, at.end);
    const lineEnd = source.text.indexOf('\n', from);
    return { source, start: from, end: lineEnd < 0 ? source.text.length : lineEnd, keyStart: ownKeyStart };
  }

  pieceAt(offset: number): Piece | undefined {
    return this.index.pieces[this.index.indexAt(offset)];
  }

  /** The mark of the printed map or list that a node is, where nothing was added to it. */
  markOf(node: MapNode | ListNode): Piece | undefined {
    const { pieces, starts } = this.index;
    for (let at = this.index.indexAt(node.start) - 1; at >= 0 && starts[at] === node.start; at -= 1) {
      const each = pieces[at] as Piece;
      if (each.role === 'key' && each.of?.entry?.type === node.type && sizeOf(each.of.entry) === sizeOf(node))
        return each;
    }
    return undefined;
  }
}

const LINE_BREAK: Piece = { text: '\n', role: 'layout', at: undefined, of: undefined, when: undefined };
