import type { ListNode, MapNode, Node, Scalar } from '../model/node.ts';
import type { SourceText } from '../model/origin.ts';
import type { Dialect } from '../read/dialect.ts';
import type { Document } from '../read/document.ts';
import { parseYaml } from '../read/parse-yaml.ts';
import { readQuickly } from '../read/quick-yaml.ts';
import { replaceInText } from './edit-text.ts';
import { type Piece, PieceIndex, type TracedText } from './traced-text.ts';

export function parseRendered(source: SourceText, dialect: Dialect): Document {
  const root = readQuickly(source, dialect);
  return root ? { source, root, repeats: [] } : parseYaml(source, dialect);
}

const isMark = (each: Piece): boolean => each.text === '' && (each.role === 'key' || each.role === 'skipped-lines');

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

  pieceAt(offset: number): Piece | undefined {
    return this.index.pieces[this.index.indexAt(offset)];
  }

  /** The mark of the printed map or list that a node is, where nothing was added to it. */
  markOf(node: MapNode | ListNode): Piece | undefined {
    const sizeOf = (each: Node | undefined): number | undefined =>
      each?.type !== node.type ? undefined : each.type === 'map' ? each.entries.size : each.items.length;
    const { pieces, starts } = this.index;
    for (let at = this.index.indexAt(node.start) - 1; at >= 0 && starts[at] === node.start; at -= 1) {
      const each = pieces[at] as Piece;
      if (each.role === 'key' && sizeOf(each.of?.entry) === sizeOf(node)) return each;
    }
    return undefined;
  }
}

const LINE_BREAK: Piece = { text: '\n', role: 'layout', at: undefined, of: undefined, when: undefined };
