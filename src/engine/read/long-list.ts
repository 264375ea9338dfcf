import { listNode, mapNode } from '../model/build.ts';
import type { Caches } from '../model/caches.ts';
import { entriesAt, itemsAt } from '../model/node.ts';
import type { SourceText } from '../model/origin.ts';
import type { Dialect } from './dialect.ts';
import type { Document } from './document.ts';
import { linesOf, readYaml } from './documents.ts';

/** A shorter document is parsed whole within a frame or two. */
const WORTH_CUTTING = 16 * 1024;

/** A long `List` as its head, each of its items, and its tail. It gives nothing for any other document. */
export function cutLongList(source: SourceText, read: (piece: SourceText) => Document): Document[] | undefined {
  const { file, text, indent, within, helmSource } = source;
  const head = text.length > WORTH_CUTTING ? /^items: *\n(?=( *)- )/m.exec(text) : null;
  if (!head) return undefined;

  const pieces: Document[] = [];
  let start = 0;
  let { firstLine } = source;
  const take = (end: number): void => {
    const piece = read({ file, text: text.slice(start, end), firstLine, indent, within, helmSource });
    pieces.push(piece);
    firstLine += linesOf(piece);
    start = end;
  };
  take(head.index + head[0].length);
  const boundary = new RegExp(`\\n(?=(${head[1]}- )|[^\\s#])`, 'g');
  let found: RegExpExecArray | null;
  do {
    boundary.lastIndex = start;
    found = boundary.exec(text);
    take(found ? found.index + 1 : text.length);
  } while (found?.[1]);
  take(text.length);
  return pieces;
}

/**
 * Reads a document, and a long `List` one item at a time. `kubectl get -o yaml` prints a whole cluster as one List;
 * in pieces it needs a fraction of the memory, and an edit re-reads one item.
 */
export function readItemByItem(source: SourceText, dialect: Dialect, caches?: Caches): Document {
  const cut = cutLongList(source, (piece) => readYaml(piece, dialect, caches));
  if (!cut) return readYaml(source, dialect, caches);
  const items = cut.slice(1, -1);
  const fields = [...cut.slice(0, 1), ...cut.slice(-1)];
  const pieces = [...fields, ...items];
  const problem = pieces.find((piece) => piece.problem)?.problem;
  // An alias may reach into another item.
  if (problem?.kind === 'alias') return readYaml(source, dialect, caches);
  const entries = fields.flatMap(({ root }) => [...entriesAt(root)]);
  const list = listNode(items.flatMap(({ root }) => itemsAt(root)));
  const root = mapNode([...entries, ['items', list]], fields[0]?.root);
  return { source, root, problem, repeats: pieces.flatMap((piece) => piece.repeats) };
}
