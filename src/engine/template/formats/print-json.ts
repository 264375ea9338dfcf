import { type Datum, piecesOf } from '../datum.ts';
import { mapPieces } from '../edit-text.ts';
import { sortedEntries } from '../go/bytes.ts';
import { printed, printedPieces } from '../go/format.ts';
import { hex } from '../go/quote.ts';
import { type Piece, piece, type TracedText, tracedText } from '../traced-text.ts';
import { childOf, collectionMark, jsonShape, keyPiece } from './json-shape.ts';

export interface JsonStyle {
  readonly isIndented?: boolean;
  /** Leaves `<`, `>` and `&` as they are. */
  readonly isRaw?: boolean;
}

const QUOTE = piece('"', 'layout');

function escapeJson(text: string, isRaw: boolean | undefined): string {
  const escaped = JSON.stringify(text).slice(1, -1);
  return escaped.replace(/[<>&\u2028\u2029]|\\\\|\\ud[89a-f]../g, (found) => {
    if (found.length > 1) return found.length > 2 ? '\\ufffd' : found;
    return isRaw && found < '\x80' ? found : `\\u${hex(found.charCodeAt(0), 4)}`;
  });
}

/** As Go's encoding/json prints a value. It throws a `CallError` for a number that JSON cannot hold. */
export function printJson(root: Datum, { isIndented, isRaw }: JsonStyle = {}): TracedText {
  const pieces: Piece[] = [];
  const layout = (text: string): void => void (text && pieces.push(piece(text, 'layout')));
  const print = (given: Datum, lineStart: string): void => {
    const datum = jsonShape(given);
    if (datum.kind === 'string') {
      pieces.push(QUOTE);
      for (const each of mapPieces(piecesOf(datum), (text) => escapeJson(text, isRaw))) pieces.push(each);
      pieces.push(QUOTE);
    } else if (datum.kind === 'list' || datum.kind === 'map') {
      const inner = isIndented ? `${lineStart}  ` : '';
      const isSorted = datum.kind === 'map' && given.kind === 'map';
      let isFirst = true;
      pieces.push(
        ...collectionMark(datum),
        piece(datum.kind === 'map' ? '{' : '[', 'layout', undefined, undefined, datum.when),
      );
      for (const [key, each] of isSorted ? sortedEntries(datum.value) : datum.value.entries()) {
        const child = childOf(datum, each);
        layout(isFirst ? inner : `,${inner}`);
        if (typeof key === 'string')
          pieces.push(keyPiece(`"${escapeJson(key, isRaw)}":${isIndented ? ' ' : ''}`, child));
        print(child, inner);
        isFirst = false;
      }
      layout((isFirst ? '' : lineStart) + (datum.kind === 'map' ? '}' : ']'));
    } else {
      const isPlain =
        datum.kind === 'nil' || (datum.kind === 'float' && !Object.is(datum.value, -0)) || datum.kind === 'int';
      pieces.push(...printedPieces(datum, isPlain ? String(datum.value) : printed(datum)));
    }
  };
  print(root, isIndented ? '\n' : '');
  return tracedText(pieces);
}
