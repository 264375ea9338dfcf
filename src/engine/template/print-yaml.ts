import { type Datum, type Dict, dict, type List, type Str } from './datum.ts';
import { isCollection, isTrue } from './derive.ts';
import { childOf, collectionMark, jsonShape, keyPiece } from './formats/json-shape.ts';
import { compareKeys, yamlString } from './formats/yaml-scalar.ts';
import { byteLength } from './go/bytes.ts';
import { printedPieces } from './go/format.ts';
import { formatFloat } from './go/numbers.ts';
import { append, type Piece, piece, type TracedText, tracedText } from './traced-text.ts';

/** A longer key is written after a `?`. */
const LONGEST_SIMPLE_KEY = 128;

class YamlPrinter {
  readonly pieces: Piece[] = [];
  readonly #isPretty: boolean;
  #column = 0;

  constructor(isPretty: boolean) {
    this.#isPretty = isPretty;
  }

  #layout(text: string): void {
    if (text) this.pieces.push(piece(text, 'layout'));
  }

  /** A literal block may have ended the line already. */
  newLine(indent: number): void {
    this.#layout((this.#column < 0 ? '' : '\n') + ' '.repeat(indent));
    this.#column = indent;
  }

  #string(text: string, indent: number, width = this.#isPretty ? Infinity : 80): string {
    return yamlString(text, { column: this.#column, indent, width }, this.#isPretty);
  }

  #shape(datum: Datum): Datum {
    if (!this.#isPretty) return jsonShape(datum);
    if (datum.kind !== 'struct') return datum;
    return dict(
      Array.from(datum.value.fields, ([name, child]) => [name.toLowerCase(), child]),
      datum.type,
    );
  }

  /** The way through JSON makes an integer of each whole number that fits one. */
  #float(value: number): string {
    if (!Number.isFinite(value)) return Number.isNaN(value) ? '.nan' : value > 0 ? '.inf' : '-.inf';
    const isWhole = !this.#isPretty && Number.isInteger(value) && value > -(2 ** 63) && value < 2 ** 64;
    return isWhole ? String(value) : formatFloat(value);
  }

  #text(datum: Str, indent: number): void {
    const text = this.#string(datum.value, indent);
    const mark = text[0] === '"' || text[0] === "'" ? text[0] : '';
    this.#layout(mark);
    const body = mark ? text.slice(1, -1) : text;
    append(this.pieces, printedPieces(datum, body));
    this.#layout(mark);
    if (text.endsWith('\n')) this.#column = -1;
  }

  /** `indent` is that of the key or dash in front, and `after` which of the two it is. */
  value(given: Datum, indent: number, after?: 'key' | 'dash'): void {
    const datum = this.#shape(given);
    const inner = after ? indent + 2 : 0;
    if (isCollection(datum) && isTrue(datum)) {
      const own = after === 'key' && datum.kind === 'list' && !this.#isPretty ? indent : inner;
      if (after === 'key') this.newLine(own);
      else if (after) this.#space();
      this.pieces.push(...collectionMark(datum));
      if (datum.kind === 'list') this.#list(datum, own);
      else this.#map(datum, own, given.kind === 'struct' && this.#isPretty);
      return;
    }
    if (after) this.#space();
    if (datum.kind === 'string') this.#text(datum, inner || 2);
    else if (isCollection(datum)) {
      this.pieces.push(...collectionMark(datum), piece(datum.kind === 'map' ? '{}' : '[]', 'value', undefined, datum));
    } else
      this.pieces.push(
        ...printedPieces(datum, datum.kind === 'float' ? this.#float(datum.value) : String(datum.value)),
      );
  }

  #space(): void {
    this.pieces.push(SPACE);
    this.#column += 1;
  }

  #key(text: string, child: Datum): void {
    this.pieces.push(keyPiece(text, child));
    this.#column = text.endsWith('\n') ? -1 : this.#column + text.length;
  }

  #list(datum: List, indent: number): void {
    for (let index = 0; index < datum.value.length; index += 1) {
      const child = childOf(datum, datum.value[index] as Datum);
      if (index > 0) this.newLine(indent);
      this.#key('-', child);
      this.value(child, indent, 'dash');
    }
  }

  #map(datum: Dict, indent: number, keepsOrder: boolean): void {
    const keys = [...datum.value.keys()];
    if (!keepsOrder) keys.sort((a, b) => compareKeys(a, b, this.#isPretty));
    for (let index = 0; index < keys.length; index += 1) {
      const key = keys[index] as string;
      const child = childOf(datum, datum.value.get(key) as Datum);
      if (index > 0) this.newLine(indent);
      if (!/[\n\r]/.test(key) && byteLength(key) <= LONGEST_SIMPLE_KEY) {
        this.#key(`${this.#string(key, indent, Infinity)}:`, child);
        this.value(child, indent, 'key');
        continue;
      }
      this.#key('? ', child);
      this.#key(this.#string(key, indent + 2), child);
      this.newLine(indent);
      this.#key(':', child);
      this.value(child, indent, 'dash');
    }
  }
}

const SPACE = piece(' ', 'layout');

/**
 * A value as sigs.k8s.io/yaml prints it, with the last line break; or, with `isPretty`, as go-yaml v3 does. It throws a
 * `CallError` for a number that JSON cannot hold.
 */
export function printYaml(datum: Datum, isPretty = false): TracedText {
  const printer = new YamlPrinter(isPretty);
  printer.value(datum, 0);
  printer.newLine(0);
  return tracedText(printer.pieces);
}
