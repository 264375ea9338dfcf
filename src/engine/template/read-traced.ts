import type { Condition, Derivation, MissingKey } from '../model/derivation.ts';
import type { ListNode, MapNode, Node, Past, Scalar, Writer } from '../model/node.ts';
import type { Span } from '../model/origin.ts';
import type { Value } from '../model/value.ts';
import type { Dialect } from '../read/dialect.ts';
import type { Document } from '../read/document.ts';
import { piecesOf } from './datum.ts';
import { replacedEnvLists } from './origins/replaced-lists.ts';
import { encodedBy, historyOf, hostOf, isSpelledOut, partsOf, wholeOf } from './origins/scalar.ts';
import { type Budget, parseRendered, RenderedText } from './rendered-text.ts';
import { conditionsOf, decide, Sources } from './trace.ts';
import { type Piece, type TracedText, valueOfPieces } from './traced-text.ts';

const NOWHERE: Span = { start: 0, end: 0 };

class TextDerivation implements Derivation {
  readonly whole: Node | undefined;
  readonly #text: RenderedText;
  /** The node as it was read from the rendered text. */
  readonly #node: Node;

  constructor(text: RenderedText, node: Node, whole: Node | undefined) {
    this.whole = whole;
    this.#text = text;
    this.#node = node;
  }

  get #pieces(): readonly Piece[] {
    return this.#node.type === 'scalar' ? this.#text.piecesOf(this.#node) : [];
  }

  get template(): Span | undefined {
    return this.#text.templateSpanOf(this.#node);
  }

  get inputs(): readonly Node[] {
    return [...new Sources().add([{ pieces: this.#pieces }]).nodes];
  }

  get missing(): readonly MissingKey[] {
    return [...new Sources().add([{ pieces: this.#pieces }]).missing];
  }

  get conditions(): readonly Condition[] {
    const { decisions } = new Sources().add([{ pieces: this.#pieces }]);
    const lead = this.#text.leadOf(this.#node);
    for (const { when } of lead) if (when) decisions.add(when);
    // A key that is printed from a value exists because of that value.
    const printed = lead.filter(
      ({ role, of }) => role === 'value' && of && of.node !== this.#text.pieceAt(this.#node.start)?.of?.node,
    );
    if (printed.length > 0)
      decisions.add(decide({ keyword: 'key', at: printed[0]?.at, holds: true, by: { pieces: printed } }));
    return conditionsOf(decisions);
  }

  get decoded(): Value | undefined {
    const encoded = this.#node.type === 'scalar' ? encodedBy(this.#node, this.#pieces) : undefined;
    return encoded && valueOfPieces(piecesOf(encoded));
  }
}

/** Gives the nodes that were read from rendered text their places in the files. */
class Placer {
  readonly #text: RenderedText;
  readonly #writer: Writer | undefined;
  readonly #budget: Budget | undefined;

  constructor(text: RenderedText, writer: Writer | undefined, budget: Budget | undefined) {
    this.#budget = budget;
    this.#text = text;
    this.#writer = writer;
  }

  place(node: Node): Node {
    this.#budget?.spend(6);
    return node.type === 'scalar' ? this.#scalar(node) : this.#collection(node);
  }

  /** A key that the rendered text has twice. */
  #repeated(node: Node, place: Span): Past | undefined {
    return node.replaces && { ...node.replaces, node: this.place(node.replaces.node), cause: place };
  }

  /** The text of a values file is its writer's, also where a template prints it. */
  #writerAt(node: Node): Writer | undefined {
    const lead = this.#text.pieceAt(this.#text.leadOffset(node));
    return (lead?.role === 'copy' && lead.of?.node?.writer) || this.#writer;
  }

  #scalar(node: Scalar): Scalar {
    const pieces = this.#text.piecesOf(node);
    const hasValues = !isSpelledOut(node, pieces);
    const whole = hasValues ? wholeOf(node, pieces) : undefined;
    const own = whole ?? hostOf(pieces);
    const place = own ?? this.#text.templateSpanOf(node) ?? NOWHERE;
    return {
      type: 'scalar',
      source: place.source,
      start: place.start,
      end: place.end,
      keyStart: place.keyStart,
      value: node.value,
      text: node.text,
      style: node.style,
      writer: own ? (own.writer ?? this.#writer) : this.#writerAt(node),
      replaces: this.#repeated(node, place) ?? (hasValues ? historyOf(node, pieces, own) : undefined),
      parts: hasValues ? partsOf(node, pieces) : undefined,
      secret: (hasValues && pieces.some(({ of }) => of?.node?.type === 'scalar' && of.node.secret)) || undefined,
      derivation: new TextDerivation(this.#text, node, whole),
    };
  }

  #collection(node: MapNode | ListNode): Node {
    const whole = this.#text.markOf(node)?.of?.entry;
    const place = whole ?? this.#text.templateSpanOf(node) ?? NOWHERE;
    const { source, start, end, keyStart } = place;
    const writer = whole?.writer ?? this.#writerAt(node);
    const replaces = this.#repeated(node, place);
    const derivation = new TextDerivation(this.#text, node, whole);
    if (node.type === 'list') {
      const items = node.items.map((item) => this.place(item));
      return { type: 'list', source, start, end, keyStart, items, writer, replaces, derivation };
    }
    const entries = new Map<string, Node>();
    node.entries.forEach((child, key) => void entries.set(key, this.place(child)));
    const isContainer = entries.has('image') && entries.has('name');
    const lost =
      whole?.type === 'map' ? whole.lost : isContainer ? replacedEnvLists(this.#text.piecesAround(node)) : undefined;
    return { type: 'map', source, start, end, keyStart, entries, writer, replaces, lost, derivation };
  }
}

export interface TracedDocument extends Document {
  /** The values that are printed on the line of its problem. */
  readonly suspects: readonly Node[];
}

function valuesOnLine({ source: { text }, index }: RenderedText, offset: number): Node[] {
  const end = text.indexOf('\n', offset);
  const pieces = index.slice(text.lastIndexOf('\n', offset - 1) + 1, end < 0 ? text.length : end);
  return [...new Sources().add([{ pieces }]).nodes];
}

/**
 * Reads one YAML document from traced text. A node has the place, writer and history of a values node that is the whole
 * of it; any other has the place of the template's text, and `writer`.
 */
export function readTraced(traced: TracedText, dialect: Dialect, writer?: Writer, budget?: Budget): TracedDocument {
  const text = new RenderedText(traced);
  const { source, root, problem, repeats } = parseRendered(text.source, dialect);
  const placer = new Placer(text, writer, budget);
  return {
    source,
    root: root && placer.place(root),
    problem: problem && { kind: problem.kind, text: problem.text, ...(text.spanOf(problem) ?? NOWHERE) },
    suspects: problem ? valuesOnLine(text, problem.start) : [],
    repeats: repeats.map((each) => ({ ...each, earlier: placer.place(each.earlier), later: placer.place(each.later) })),
  };
}
