import type { Json, Node, Scalar } from '../model/node.ts';
import { type Decision, joinDecisions, type Trace } from './trace.ts';
import { chosenPiece, type Piece, piece, type TracedText } from './traced-text.ts';

/** A method of a Go value, which checks and gets its arguments as a function does. */
export interface Method {
  /** The Go types of the parameters, as in `string int ...any`. */
  readonly parameters: string;
  call(...args: Datum[]): Datum;
}

export type Methods = Readonly<Record<string, Method>>;

interface Typed<Kind extends string, Content> extends Trace {
  readonly kind: Kind;
  readonly value: Content;
  /** The name of its Go type, as `%T` prints it. */
  readonly type: string;
  /** A method called `String` decides how the value is printed. */
  readonly methods?: Methods;
}

export type Nil = Typed<'nil', null>;
export type Bool = Typed<'bool', boolean>;
export type Int = Typed<'int', bigint>;
export type Float = Typed<'float', number>;
/** A byte that is not UTF-8 is kept as the lone surrogate U+DC00 plus the byte. */
export type Str = Typed<'string', string>;
export type List = Typed<'list', readonly Datum[]>;
/** As in Go, `set` and `merge` change the map itself, and every copy of the datum sees that. */
export type Dict = Typed<'map', Map<string, Datum>>;

export interface Fields {
  readonly fields: ReadonlyMap<string, Datum>;
  /** What `toYaml` and `toJson` print, where that is not the fields under their own names. */
  readonly json?: Datum;
}

/** A struct, or a pointer to one where `type` begins with `*`. */
export type Struct = Typed<'struct', Fields>;

/** A Go value in a template, with where it came from. */
export type Datum = Nil | Bool | Int | Float | Str | List | Dict | Struct;

export const MAP_TYPE = 'map[string]interface {}';
export const LIST_TYPE = '[]interface {}';

/** Every datum has every field, in one order, which keeps the interpreter's property reads fast. */
function make<D extends Datum>(kind: D['kind'], value: D['value'], type: string, trace?: Trace, methods?: Methods): D {
  return {
    kind,
    value,
    type,
    methods,
    node: trace?.node,
    from: trace?.from,
    when: trace?.when,
    pieces: trace?.pieces,
    unknown: trace?.unknown,
    missing: trace?.missing,
  } as D;
}

export const nil = (trace?: Trace): Nil => make('nil', null, '<nil>', trace);
export const bool = (value: boolean, trace?: Trace): Bool => make('bool', value, 'bool', trace);
export const float = (value: number, trace?: Trace): Float => make('float', value, 'float64', trace);
export const str = (value: string, trace?: Trace): Str => make('string', value, 'string', trace);

export function int(value: bigint | number, type = 'int', trace?: Trace): Int {
  return make('int', BigInt(value), type, trace);
}

export function list(items: readonly Datum[], type = LIST_TYPE, methods?: Methods): List {
  return make('list', items, type, undefined, methods);
}

export const stringList = (items: readonly string[]): List =>
  list(
    items.map((item) => str(item)),
    '[]string',
  );

export function dict(entries?: Iterable<readonly [string, Datum]>, type = MAP_TYPE, methods?: Methods): Dict {
  return make('map', new Map(entries), type, undefined, methods);
}

const NIL_ITEMS: readonly Datum[] = [];
class NilMap extends Map<string, Datum> {}

/** Go's nil slice and nil map, which are empty, and print as `null`. */
export const nilList = (type = LIST_TYPE): List => list(NIL_ITEMS, type);
export const nilDict = (): Dict => make('map', new NilMap(), MAP_TYPE);
export const isNilCollection = ({ value }: Datum): boolean => value === NIL_ITEMS || value instanceof NilMap;

export function struct(type: string, fields: Readonly<Record<string, Datum>>, methods?: Methods, json?: Datum): Struct {
  return make('struct', { fields: new Map(Object.entries(fields)), json }, type, undefined, methods);
}

/** The same value under a named Go type, as `.Values` is a `common.Values`. A map is shared, not copied. */
export function typed<D extends Datum>(datum: D, type: string, methods = datum.methods): D {
  return make(datum.kind, datum.value, type, datum, methods);
}

/** The same value with another trace. */
export function traced<D extends Datum>(datum: D, trace: Trace): D {
  return make(datum.kind, datum.value, datum.type, trace, datum.methods);
}

/** The same value, chosen by `when` alone. A spread would give it another hidden class than `make` does. */
export function withWhen<D extends Datum>(datum: D, when: Decision | undefined): D {
  if (when === datum.when) return datum;
  const { kind, value, type, methods, node, from, pieces, unknown, missing } = datum;
  return { kind, value, type, methods, node, from, when, pieces, unknown, missing } as D;
}

/** The same trace and type for another content. */
export function holding<D extends Datum>(datum: D, value: D['value']): D {
  return make(datum.kind, value, datum.type, datum, datum.methods);
}

/** The same value, which `decision` also chose. */
export function chosen<D extends Datum>(datum: D, decision: Decision | undefined): D {
  return decision ? withWhen(datum, joinDecisions(datum.when, decision)) : datum;
}

export const textDatum = ({ text, pieces }: TracedText): Str => str(text, { pieces });

/** The lines of a literal block (`|`) of the values, each with its own place. */
function linesOfBlock(text: Str): Piece[] | undefined {
  const { node, value } = text;
  const source = node?.type === 'scalar' && node.style === 'block' && node.value === value ? node.source : undefined;
  if (!node || source?.text[node.start] !== '|' || value === '') return undefined;
  let lineStart = source.text.indexOf('\n', node.start) + 1;
  return value.split(/(?<=\n)/).map((line) => {
    const lineEnd = source.text.indexOf('\n', lineStart) + 1 || source.text.length;
    const start = Math.max(
      lineStart,
      lineEnd - line.length - (line.endsWith('\n') || source.text[lineEnd - 1] !== '\n' ? 0 : 1),
    );
    lineStart = lineEnd;
    return piece(line, 'copy', { source, start, end: start + line.length }, text);
  });
}

/** The pieces of a string. One that has none of its own is a single piece. */
export function piecesOf(text: Str): readonly Piece[] {
  const { pieces, when } = text;
  if (!pieces) return linesOfBlock(text) ?? [piece(text.value, 'value', undefined, text)];
  return when ? pieces.map((each) => chosenPiece(each, when)) : pieces;
}

export const textOfDatum = (text: Str): TracedText => ({ text: text.value, pieces: piecesOf(text) });

/**
 * Values for a template. Numbers are float64, as when Go reads them from a file, but for those that `isInteger`
 * picks, which are int64. The maps are new, so a template that changes them changes no node.
 */
export function fromNode(node: Node, isInteger?: (scalar: Scalar) => boolean): Datum {
  if (node.type === 'map') {
    const entries = new Map<string, Datum>();
    node.entries.forEach((child, key) => void entries.set(key, fromNode(child, isInteger)));
    return make('map', entries, MAP_TYPE, { node });
  }
  if (node.type === 'list') {
    const items = node.items.map((item) => fromNode(item, isInteger));
    return make('list', items, LIST_TYPE, { node });
  }
  const { value, parts } = node;
  if (typeof value === 'number') {
    if (!isInteger?.(node)) return float(value, { node });
    return int(/^[-+]?[1-9]\d*$/.test(node.text) ? BigInt(node.text) : Math.trunc(value), 'int64', { node });
  }
  if (typeof value !== 'string') return value === null ? nil({ node }) : bool(value, { node });
  if (parts === undefined || typeof parts === 'string') return str(value, { node });
  const pieces = parts.map((part) =>
    typeof part === 'string'
      ? piece(part, 'value', undefined, { node })
      : piece('unknown', 'value', undefined, { node, unknown: part.unknown }),
  );
  return str(pieces.map((each) => each.text).join(''), { node, pieces });
}

/** Data that no file holds. Numbers are float64. */
export function fromJson(json: Json): Datum {
  if (json === null) return nil();
  if (Array.isArray(json)) return list(json.map(fromJson));
  if (typeof json === 'object') return dict(Object.entries(json).map(([key, child]) => [key, fromJson(child)]));
  if (typeof json === 'number') return float(json);
  return typeof json === 'string' ? str(json) : bool(json);
}
