import type { Condition, Derivation, MissingKey } from '../model/derivation.ts';
import type { Node, Past, Scalar, Writer } from '../model/node.ts';
import type { SourceText, Span } from '../model/origin.ts';
import type { Dialect } from '../read/dialect.ts';
import type { Document } from '../read/document.ts';
import { parseYaml } from '../read/parse-yaml.ts';
import { readQuickly } from '../read/quick-yaml.ts';
import { conditionsOf, Sources } from './trace.ts';
import { type Piece, PieceIndex, type TracedText, valueOfPieces } from './traced-text.ts';

class TextDerivation implements Derivation {
  readonly template: Span | undefined;
  readonly whole: Node | undefined;
  readonly #pieces: readonly Piece[];

  constructor(template: Span | undefined, whole: Node | undefined, pieces: readonly Piece[]) {
    this.template = template;
    this.whole = whole;
    this.#pieces = pieces;
  }

  get inputs(): readonly Node[] {
    return [...new Sources().add([{ pieces: this.#pieces }]).nodes];
  }

  get missing(): readonly MissingKey[] {
    return [...new Sources().add([{ pieces: this.#pieces }]).missing];
  }

  get conditions(): readonly Condition[] {
    return conditionsOf(new Sources().add([{ pieces: this.#pieces }]).decisions);
  }
}

/**
 * Reads one YAML document from traced text. A node has the place, writer and history of a values node that is the whole
 * of it; any other has the place of the template's text, and `writer`.
 */
export function readTraced({ text, pieces }: TracedText, dialect: Dialect, writer?: Writer): Document {
  const source: SourceText = { file: '', text, firstLine: 1 };
  const root = readQuickly(source, dialect);
  const document = root ? { source, root, repeats: [] } : parseYaml(source, dialect);
  const index = new PieceIndex(pieces);
  const place = ({ start, end }: Span): Span =>
    index.slice(start, end).find((each) => each.at)?.at ?? { start: 0, end: 0 };
  const past = (earlier: Past): Past => ({ ...earlier, node: move(earlier.node), cause: undefined });
  const move = (node: Node): Node => {
    const own = node.type === 'scalar' ? index.slice(node.start, node.end) : index.slice(node.start, node.start + 1);
    const [only, other] = new Sources().add([{ pieces: own }], 1).nodes;
    const isWhole = !other && node.type === 'scalar' && only?.type === 'scalar' && only.text === node.text;
    const whole = isWhole ? only : undefined;
    const template = place(node);
    const { source, start, end, keyStart } = whole ?? template;
    const base = {
      source,
      start,
      end,
      keyStart,
      writer: whole ? whole.writer : writer,
      replaces: node.replaces ? past(node.replaces) : whole?.replaces,
      derivation: new TextDerivation(template, whole, own),
    };
    if (node.type === 'list') return { ...node, ...base, items: node.items.map(move) };
    if (node.type === 'map') {
      return { ...node, ...base, entries: new Map(Array.from(node.entries, ([key, child]) => [key, move(child)])) };
    }
    const parts: Scalar['parts'] = own.some((each) => each.of?.unknown) ? valueOfPieces(own) : undefined;
    return { ...node, ...base, parts };
  };
  const { problem } = document;
  return {
    source,
    root: document.root && move(document.root),
    problem: problem && { ...problem, ...place(problem) },
    repeats: document.repeats.map((each) => ({ ...each, earlier: move(each.earlier), later: move(each.later) })),
  };
}
