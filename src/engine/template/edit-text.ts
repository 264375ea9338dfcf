import { type Piece, piece, slicePiece, type TracedText, tracedText } from './traced-text.ts';

export interface TextEdit {
  readonly start: number;
  readonly end: number;
  readonly pieces: readonly Piece[];
}

/** What is left of a piece whose text is cut away: that it could have had some. */
const emptied = (each: Piece): Piece => (each.text === '' ? each : piece('', 'value', each.at, each.of, each.when));

/** Replaces ranges, which are in order and apart. What is put in a value's place still counts as made from it. */
export function spliceText(whole: TracedText, edits: readonly TextEdit[]): TracedText {
  if (edits.length === 0) return whole;
  const pieces: Piece[] = [];
  let [offset, next, done] = [0, 0, 0];
  for (const each of whole.pieces) {
    const end = offset + each.text.length;
    if (each.text === '') pieces.push(each);
    for (let edit = edits[next]; edit && each.text !== '' && edit.start < end; edit = edits[++next]) {
      if (edit.start > done) pieces.push(slicePiece(each, done - offset, edit.start - offset));
      if (each.of) pieces.push(emptied(each));
      for (const added of edit.pieces)
        pieces.push(piece(added.text, added.role, added.at ?? each.at, added.of, added.when ?? each.when));
      done = edit.end;
    }
    if (done < end) pieces.push(slicePiece(each, done - offset, each.text.length));
    done = Math.max(done, end);
    offset = end;
  }
  for (const edit of edits.slice(next)) pieces.push(...edit.pieces);
  return tracedText(pieces);
}

/** Replaces each occurrence of `search`, which is not empty. */
export function replaceInText(whole: TracedText, search: string, pieces: readonly Piece[]): TracedText {
  const edits: TextEdit[] = [];
  for (let at = whole.text.indexOf(search); at >= 0; at = whole.text.indexOf(search, at + search.length)) {
    edits.push({ start: at, end: at + search.length, pieces });
  }
  return spliceText(whole, edits);
}

/** Keeps a range, and the marks of skipped branches around it: their text would have been kept too. */
export function trimText(whole: TracedText, start: number, end: number): TracedText {
  if (start === 0 && end === whole.text.length) return whole;
  if (start >= end) return { text: '', pieces: whole.pieces.map(emptied) };
  const pieces: Piece[] = [];
  let offset = 0;
  for (const each of whole.pieces) {
    const { length } = each.text;
    if (length === 0) pieces.push(each);
    else if (offset < end && offset + length > start) pieces.push(slicePiece(each, start - offset, end - offset));
    offset += length;
  }
  return { text: whole.text.slice(start, end), pieces };
}

/** Puts `padding` after each line break. */
export function padLines(pieces: readonly Piece[], padding: string, padded: Piece[]): Piece[] {
  const pad = piece(padding, 'layout');
  for (let index = 0; index < pieces.length; index += 1) {
    const each = pieces[index] as Piece;
    const { text } = each;
    let lineEnd = text.indexOf('\n');
    if (lineEnd < 0) padded.push(each);
    else if (each.role !== 'copy')
      padded.push(piece(text.replaceAll('\n', `\n${padding}`), each.role, each.at, each.of, each.when));
    else {
      let start = 0;
      for (; lineEnd >= 0; lineEnd = text.indexOf('\n', start)) {
        padded.push(slicePiece(each, start, lineEnd + 1));
        if (padding) padded.push(pad);
        start = lineEnd + 1;
      }
      if (start < text.length) padded.push(slicePiece(each, start, text.length));
    }
  }
  return padded;
}

/** Changes the text of each piece by itself, as for escaping or a change of case. */
export function mapPieces(pieces: readonly Piece[], change: (text: string) => string): Piece[] {
  return pieces.map((each) => {
    const text = change(each.text);
    const role = each.role === 'copy' && text.length !== each.text.length ? 'value' : each.role;
    return text === each.text ? each : piece(text, role, each.at, each.of, each.when);
  });
}
