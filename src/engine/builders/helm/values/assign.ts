import { createScanner } from 'jsonc-parser';
import { listNode, mapNode, plainNode, stringNode } from '../../../model/build.ts';
import type { Json, ListNode, MapNode, Node, Scalar, Writer } from '../../../model/node.ts';
import type { Span } from '../../../model/origin.ts';
import { withUnknownsOf } from '../../../read/embedded-inputs.ts';
import type { Assignments } from '../../chart-renderer.ts';
import { mergeValues, overriding } from './merge.ts';

/** Helm's own limits. */
const MOST_INDEX = 65536;
const MOST_LEVELS = 30;

/** Why Helm refuses the text of a flag. The message quotes nothing that may be a part of a value. */
export class BadAssignment extends Error {
  /** Where the key begins that is at fault. */
  readonly offset: number;
  /** True where the key has no `=`, as after a comma that was meant to be a part of a value. */
  readonly lacksValue: boolean;

  constructor(message: string, offset: number, lacksValue = false) {
    super(message);
    this.offset = offset;
    this.lacksValue = lacksValue;
  }
}

export interface AssignOptions {
  readonly writer?: Writer;
  /** For `--set-file`: the content of the file at a path, which stands at `at`. */
  readFile?(path: string, at: Span): Scalar;
}

/** Follows Helm's parser, which builds the values as it reads and whose oddities at the end of the text count. */
class Assigner {
  readonly #layer: Assignments;
  readonly #options: AssignOptions;
  readonly #isLiteral: boolean;
  readonly #isInPlace: boolean;
  /** The entries of the maps that this flag has made. Nothing else holds them yet, so they need no copy for each key. */
  readonly #unshared = new Map<MapNode, Map<string, Node>>();
  #at = 0;
  #keyStart = 0;
  #listItems = 0;
  /** Set once the text has ended where a key should follow. */
  #isOver = false;

  constructor(layer: Assignments, options: AssignOptions) {
    const { from, text, flag } = layer;
    this.#layer = layer;
    this.#options = options;
    this.#isLiteral = flag === '--set-literal';
    this.#isInPlace = from.source?.text.slice(from.start, from.end) === text.replaceAll('\n', ' ');
  }

  assignAll(values: MapNode): MapNode {
    if (this.#layer.flag === '--set-json' && isJsonObject(this.#layer.text))
      return mergeValues(values, this.#fromJson(this.#parseJson(this.#layer.text.length), 0) as MapNode);
    let result = values;
    while (!this.#isOver) {
      this.#keyStart = this.#at;
      result = this.#intoMap(result, 0);
    }
    return result;
  }

  #fail(message: string, lacksValue = false): never {
    throw new BadAssignment(message, this.#keyStart, lacksValue);
  }

  #span(start: number, end = this.#at): Span {
    const { from } = this.#layer;
    if (!this.#isInPlace) return from;
    return { ...from, start: from.start + start, end: from.start + end, keyStart: from.start + this.#keyStart };
  }

  #own<N extends Node>(node: N): N {
    const { from } = this.#layer;
    const own = { ...node, writer: this.#options.writer };
    if (node.type !== 'scalar') return own;
    const parts = withUnknownsOf(from, node.text);
    return {
      ...own,
      ...(from.secret && { secret: true }),
      ...(from.derivation && { derivation: from.derivation }),
      ...(typeof parts !== 'string' && { parts }),
    };
  }

  /** Reads past the first of `stops`. `stop` is absent at the end of the text. */
  #until(stops: string): { text: string; stop?: string; span: Span } {
    const [whole, start] = [this.#layer.text, this.#at];
    let text = '';
    while (this.#at < whole.length) {
      const character = whole[this.#at++] ?? '';
      if (stops.includes(character)) return { text, stop: character, span: this.#span(start, this.#at - 1) };
      text += character === '\\' && !this.#isLiteral ? (whole[this.#at++] ?? '') : character;
    }
    this.#at = whole.length;
    return { text, span: this.#span(start) };
  }

  #withEntry(map: MapNode, key: string, child: Node): MapNode {
    if (this.#unshared.get(map)?.set(key, child)) return map;
    const entries = new Map(map.entries).set(key, child);
    const copy = { ...map, entries };
    this.#unshared.set(copy, entries);
    return copy;
  }

  #intoMap(map: MapNode, level: number): MapNode {
    const { text: key, stop, span } = this.#until(this.#isLiteral ? '=[.' : '=[,.');
    const present = map.entries.get(key);
    const set = (child: Node): MapNode => (key ? this.#withEntry(map, key, child) : map);
    if (stop === ',' || (!stop && key)) this.#fail('key has no value', true);
    if (stop === '=') {
      this.#isOver = this.#at === this.#layer.text.length;
      return set(overriding(this.#value(), present));
    }
    if (stop === '[') {
      const index = this.#index();
      if (present && present.type !== 'list') this.#fail('unable to parse key: an earlier value is no list');
      return set(this.#intoList(present ?? this.#own(listNode([], span)), index, level));
    }
    if (stop === '.') {
      if (level >= MOST_LEVELS)
        this.#fail(`value name nested level is greater than maximum supported nested level of ${MOST_LEVELS}`);
      if (present && present.type !== 'map') this.#fail('unable to parse key: an earlier value is no map');
      const inner = this.#intoMap(present ?? this.#own(mapNode([], span)), level + 1);
      if (inner.entries.size === 0 && !this.#isOver) this.#fail('key map has no value');
      return inner.entries.size > 0 ? set(inner) : map;
    }
    this.#isOver = true;
    return map;
  }

  #index(): number {
    const { text, stop } = this.#until(']');
    if (!stop || !/^[-+]?\d+$/.test(text)) this.#fail('error parsing index');
    const index = Number(text);
    if (index < 0) this.#fail(`negative ${index} index not allowed`);
    if (index > MOST_INDEX) this.#fail(`index of ${text} is greater than maximum supported index of ${MOST_INDEX}`);
    return index;
  }

  #intoList(list: ListNode, index: number, level: number): ListNode {
    const { text, stop, span } = this.#until('[.=');
    if (text) this.#fail('unexpected data at end of array index');
    if (level > 10 * MOST_LEVELS) this.#fail('lists are nested too deeply');
    const present = list.items[index];
    let item: Node;
    if (stop === '=') item = overriding(this.#value(), present);
    else if (stop === '[') {
      const inner = this.#index();
      if (present && present.type !== 'list' && (present.type === 'map' || present.value !== null))
        this.#fail('unable to parse key: an earlier value is no list');
      item = this.#intoList(present?.type === 'list' ? present : this.#own(listNode([], span)), inner, level + 1);
    } else if (stop === '.') {
      item = this.#intoMap(present?.type === 'map' ? present : this.#own(mapNode([], span)), level);
    } else {
      this.#isOver = true;
      return list;
    }
    // Where the text ends early, as in `a[0].b=`, Helm keeps only what it has changed in an item that was there.
    if (this.#isOver && !this.#endsWithValue() && (!present || (stop === '[' && present.type !== 'list'))) return list;
    this.#listItems += Math.max(index + 1, list.items.length);
    if (this.#listItems > 16 * MOST_INDEX) this.#fail('the lists are too long');
    const gap = Array.from({ length: index + 1 - list.items.length }, () => this.#own(plainNode(null, span)));
    return { ...list, items: [...list.items, ...gap].with(index, item) };
  }

  /** These two take an empty value at the end of the text as they take any other. */
  #endsWithValue(): boolean {
    return (this.#isLiteral || this.#layer.flag === '--set-json') && this.#layer.text.endsWith('=');
  }

  #value(): Node {
    const { text, flag } = this.#layer;
    const start = this.#at;
    if (flag === '--set-json') return this.#jsonValue();
    if (this.#isLiteral || start === text.length) return this.#own(stringNode(this.#until('').text, this.#span(start)));
    if (text[start] !== '{') return this.#typed(this.#until(','));
    this.#at += 1;
    const items: Node[] = [];
    for (let stop: string | undefined = ','; stop === ','; ) {
      const item = this.#until(',}');
      if (!item.stop) this.#fail("list must terminate with '}'");
      items.push(this.#typed(item));
      stop = item.stop;
    }
    const list = this.#own(listNode(items, this.#span(start)));
    if (text[this.#at] === ',') this.#at += 1;
    return list;
  }

  #typed({ text, span }: { text: string; span: Span }): Scalar {
    const { flag } = this.#layer;
    if (flag === '--set-file' && this.#options.readFile) return this.#own(this.#options.readFile(text, span));
    const word = flag === '--set' ? text.toLowerCase() : '';
    if (word === 'true' || word === 'false' || word === 'null')
      return this.#own({ ...plainNode(word === 'null' ? null : word === 'true', span), text });
    const whole = /^(?:0|[1-9]\d{0,18}|[-+]\d{1,99})$/.test(word) ? BigInt(word) : undefined;
    if (whole === undefined || BigInt.asIntN(64, whole) !== whole) return this.#own(stringNode(text, span));
    return this.#own({ ...plainNode(Number(whole), span), text: String(whole) });
  }

  /** Skips white space, and is true where that reaches the end or goes past a comma. */
  #endsHere(): boolean {
    const { text } = this.#layer;
    while (/\s/.test(text[this.#at] ?? '')) this.#at += 1;
    if (text[this.#at] !== ',') return this.#at === text.length;
    this.#at += 1;
    return true;
  }

  #jsonValue(): Node {
    if (this.#endsHere()) return this.#own(plainNode(null, this.#span(this.#at)));
    const start = this.#at;
    const value = this.#fromJson(this.#parseJson(jsonEnd(this.#layer.text, start)), start);
    this.#endsHere();
    return value;
  }

  #parseJson(end: number): Json {
    const text = this.#layer.text.slice(this.#at, end);
    this.#at = end;
    try {
      return JSON.parse(text);
    } catch {
      return this.#fail('the value is no JSON');
    }
  }

  #fromJson(value: Json, start: number, level = 0): Node {
    if (level > 10 * MOST_LEVELS) this.#fail('the value is nested too deeply');
    const span = this.#span(start);
    const child = (each: Json): Node => this.#fromJson(each, start, level + 1);
    if (typeof value === 'string') return this.#own(stringNode(value, span));
    if (Array.isArray(value)) return this.#own(listNode(value.map(child), span));
    if (typeof value !== 'object' || value === null) return this.#own(plainNode(value, span));
    return this.#own(
      mapNode(
        Object.entries(value).map(([key, each]) => [key, child(each)]),
        span,
      ),
    );
  }
}

export const isJsonObject = (text: string): boolean => text.trimStart().startsWith('{');

/** Where the JSON value ends that begins at `start`. */
function jsonEnd(text: string, start: number): number {
  const scanner = createScanner(text, true);
  scanner.setPosition(start);
  let depth = 0;
  do {
    scanner.scan();
    const first = text[scanner.getTokenOffset()] ?? '';
    depth += Number(first === '[' || first === '{') - Number(first === ']' || first === '}');
  } while (depth > 0 && scanner.getPosition() < text.length);
  return scanner.getPosition();
}

/** The values after one flag. An index edits the list that earlier layers have made. Throws `BadAssignment`. */
export const assign = (values: MapNode, layer: Assignments, options: AssignOptions = {}): MapNode =>
  new Assigner(layer, options).assignAll(values);
