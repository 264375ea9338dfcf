import { chosen, type Datum, dict, isNilCollection, nil, str, traced } from '../datum.ts';
import { CallError } from '../error.ts';
import { toBinary } from '../go/bytes.ts';
import { formatFloat } from '../go/numbers.ts';
import { type Piece, piece } from '../traced-text.ts';

/** A value as Go's JSON encoder sees it: a struct is a map, bytes are base64, and a nil map or list is null. */
export function jsonShape(datum: Datum): Datum {
  if (datum.kind === 'struct')
    return traced(jsonShape(datum.value.json ?? dict(datum.value.fields, datum.type)), datum);
  if (datum.kind === 'string' && datum.type === '[]uint8') return str(btoa(toBinary(datum.value)), { from: [datum] });
  if (datum.kind === 'float' && !Number.isFinite(datum.value)) {
    throw new CallError(`json: unsupported value: ${formatFloat(datum.value)}`);
  }
  return isNilCollection(datum) ? nil(datum) : datum;
}

/** The empty piece in front of a printed map or list, by which the reader knows it again. */
export function collectionMark({ node, from, when }: Datum): Piece[] {
  return node || from ? [piece('', 'key', undefined, { entry: node, from }, when)] : [];
}

/** The key or the dash in front of a child. */
export const keyPiece = (text: string, child: Datum): Piece =>
  piece(text, 'key', undefined, child.node && { entry: child.node }, child.when);

export const childOf = (parent: Datum, child: Datum): Datum => (parent.when ? chosen(child, parent.when) : child);
