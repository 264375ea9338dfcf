import type { Caches } from '../model/caches.ts';
import { flat } from '../model/lists.ts';
import type { Scalar } from '../model/node.ts';
import { type Origin, originIn, originOf, type SourceText } from '../model/origin.ts';
import { SECRET_HINT } from '../model/secret-names.ts';
import { parseOnce } from '../read/cache.ts';
import { kubectlDialect } from '../read/dialect.ts';
import type { Document } from '../read/document.ts';
import { countLines, embeddedSource, readYaml, splitDocuments } from '../read/documents.ts';
import { cutLongList } from '../read/long-list.ts';
import { parseJson } from '../read/parse-json.ts';
import { readQuickly } from '../read/quick-yaml.ts';
import { continuedHits, objectStarts, unplacedHits, wholeLinesOf } from './broken.ts';
import { commentHits } from './comments.ts';
import { distinct, type Extra, type Hit, moved, NO_HITS, type Seen } from './hit.ts';
import { inlineHits } from './inline.ts';
import { lineHits, looksLikeSecret } from './lines.ts';
import { type Target, Walk } from './walk.ts';

export interface ScanOptions {
  /** True for a chart's values. */
  readonly isValues?: boolean;
  /** Reads comments too, which nothing but a link or a saved file holds. */
  readonly withComments?: boolean;
  /** Finds further secrets in a value, by what one file cannot tell. */
  readonly more?: (seen: Seen, origin: Origin) => readonly Hit[];
  readonly caches?: Caches;
}

interface Scan extends ScanOptions {
  readonly target?: Target;
  /** The number of strings that the text is inside of. */
  readonly depth: number;
}

/** A document, an item of a long List, or a line that separates two documents and has more on it. */
export interface Piece {
  readonly offset: number;
  readonly source: SourceText;
  readonly documents: readonly Document[];
  /** True for one that says no kind and follows a Secret, as after a `---` that was put in its middle. */
  readonly followsSecret: boolean;
}

/** Past this, a string is read line by line. */
const DEEPEST = 4;

export const extraIn = (source: SourceText, { more }: ScanOptions): Extra | undefined =>
  more && ((seen, start, end) => more(seen, originIn(source, start, end)));

function read(source: SourceText, depth: number, caches?: Caches): readonly Document[] {
  const json = /^\s*[[{]/.test(source.text) ? parseOnce(source, parseJson, caches) : [];
  if (json.length > 0 && !json.at(-1)?.problem) return json;
  if (depth === 0) return [readYaml(source, kubectlDialect, caches)];
  // Most strings are no YAML, and the full reader is slow to say so.
  const root = readQuickly(source, kubectlDialect);
  if (root || !/\b(?:kind|op)["']?:/.test(source.text)) return [{ source, root, repeats: [] }];
  return [readYaml(source, kubectlDialect)];
}

function partOf(whole: SourceText, start: number, end: number, linesBefore: number): SourceText {
  return { ...whole, text: whole.text.slice(start, end), firstLine: whole.firstLine + linesBefore };
}

/** Cuts a text as the engine's reader does, so that both get their nodes from one parse. */
export function piecesOf(whole: SourceText, options: ScanOptions, depth = 0): Piece[] {
  const pieces: Piece[] = [];
  let done = 0;
  const add = (source: SourceText, offset: number): Document => {
    const documents = read(source, depth, options.caches);
    const before = pieces.at(-1);
    const isPart = before !== undefined && !/^[ -]{0,4}["']?(?:kind|apiVersion)\b|^[ \t]*[[{]/m.test(source.text);
    const followsSecret = isPart && (before.followsSecret || looksLikeSecret(before.source.text));
    pieces.push({ offset, source, documents, followsSecret });
    done = offset + source.text.length;
    return documents[0] as Document;
  };
  const addGap = (end: number): void => {
    const text = end - done > 4 ? whole.text.slice(done, end).replace(/^---/gm, '   ') : '';
    const last = pieces.at(-1)?.source;
    if (text.trim() !== '')
      add({ ...whole, text, firstLine: last ? last.firstLine + countLines(last.text) : whole.firstLine }, done);
  };
  splitDocuments(whole, (source) => {
    const next = whole.text.startsWith('---', done) ? whole.text.indexOf('\n', done) + 1 : done;
    const offset = whole.text.indexOf(source.text.slice(0, 40), next);
    addGap(offset);
    done = offset;
    // The items of a SecretList do not say their kind, and an alias may reach into another item.
    const isWhole = source.text.length > 16_000 && /^kind: SecretList|: \*\w/m.test(source.text);
    const isCut = !isWhole && cutLongList(source, (part) => add(part, done)) !== undefined;
    return isCut ? { source, repeats: [] } : add(source, offset);
  });
  addGap(whole.text.length);
  return pieces;
}

function innerHits(scalar: Scalar, from: number, target: Target | undefined, scan: Scan): readonly Hit[] {
  const text = scalar.text.slice(from);
  const isLines = text.includes('\n') && /\n.|^[\w."'-]+:\s/.test(text);
  if (!isLines && target !== 'secret' && !/^\s*[[{]/.test(text)) return inlineHits(scalar.text);
  if (!scan.more && !SECRET_HINT.test(text) && !/data|env\//i.test(text)) return inlineHits(scalar.text);
  const embedded = from === 0 && scalar.value === text ? embeddedSource(scalar) : undefined;
  const source = embedded ?? { file: scalar.source?.file ?? '', text, firstLine: 1, within: originOf(scalar) };
  const inner = { more: scan.more, target, withComments: true, depth: scan.depth + 1 };
  if (inner.depth > DEEPEST) return moved(lineHits(text, { isSecret: true }), from);
  const hits = piecesOf(source, inner, inner.depth).flatMap((piece) => moved(scanPiece(piece, inner), piece.offset));
  // What a number would do to an object says nothing of a file that an object holds.
  return moved(hits, from).map((hit) => (hit.form === 'number' ? { ...hit, form: undefined } : hit));
}

function scanPiece(
  { source, documents, followsSecret }: Omit<Piece, 'offset'>,
  scan: Scan,
  mayCut = true,
): readonly Hit[] {
  const { text } = source;
  const extra = extraIn(source, scan);
  const isBroken = documents.some(
    ({ problem, unread, root }) => problem || unread || (root?.type ?? 'scalar') === 'scalar',
  );
  const isRepeated = documents.some(({ repeats }) => repeats.some(({ key }) => key === 'kind'));
  const starts = mayCut && (isBroken || isRepeated) ? objectStarts(text) : [];
  if (starts.length > 1) {
    let lines = 0;
    return starts.flatMap((start, index) => {
      const part = partOf(source, start, starts[index + 1] ?? text.length, lines);
      lines += countLines(part.text);
      const piece = {
        source: part,
        documents: read(part, scan.depth),
        followsSecret: followsSecret && index === 0,
      };
      return moved(scanPiece(piece, scan, false), start);
    });
  }

  const hits: (readonly Hit[])[] = [];
  const isOnlyComments = isBroken && !/^[ \t]*[^#\s]/m.test(text);
  if (isOnlyComments && !scan.withComments) return NO_HITS;
  let isSecret = followsSecret && !isOnlyComments;
  let needsLines = isBroken || isSecret;
  for (const { root } of documents) {
    if (!root || root.type === 'scalar') continue;
    const walk = new Walk(root, {
      isSound: !isBroken,
      isValues: scan.isValues === true,
      // A file that an object holds is a Secret only if it says so.
      target: scan.target ?? (scan.depth > 0 && !/\b(?:apiVersion|op)\b/.test(text) ? 'other' : undefined),
      extra,
      inner: (scalar, from, target) => innerHits(scalar, from, target, scan),
    });
    hits.push(walk.hits);
    needsLines ||= walk.hasDamagedGenerator;
    const isRoot = (node: unknown): boolean =>
      documents.length === 1 &&
      (node === root || (root.type === 'list' && root.items.length === 1 && node === root.items[0]));
    for (const node of walk.damaged) {
      const start = text.lastIndexOf('\n', node.start) + 1;
      const from = /^[\s-]*$/.test(text.slice(start, node.start)) ? start : node.start;
      if (isRoot(node)) [isSecret, needsLines] = [true, true];
      else hits.push(moved(lineHits(text.slice(from, node.end), { isSecret: true }), from));
    }
    const hasComments = scan.withComments && documents.length === 1;
    if (hasComments) hits.push(commentHits(text, walk, walk.secrets.some(isRoot), extra));
  }
  isSecret ||=
    isBroken &&
    (scan.target === 'secret' || looksLikeSecret(isOnlyComments ? text.replace(/^([ \t]*)#+ ?/gm, '$1') : text));
  if (isBroken && !isSecret && !isOnlyComments && (scan.depth === 0 || /\bop\b/.test(text))) {
    hits.push(unplacedHits(text), continuedHits(text));
    for (const { start, end } of mayCut ? wholeLinesOf(text) : []) {
      const line = {
        file: source.file,
        text: text.slice(start, end),
        firstLine: 1,
        within: originIn(source, start, end),
      };
      const piece = { source: line, documents: read(line, 0), followsSecret: false };
      const own = piece.documents[0]?.problem ? [] : scanPiece(piece, scan, false);
      hits.push(moved(own, start).map((hit) => (hit.level === 'certain' ? { ...hit, level: 'guessed' } : hit)));
    }
  }
  if (needsLines) hits.push(lineHits(text, { isSecret, extra }));
  if (isBroken && extra) hits.push(extra({ name: '', text, isValue: false, isComment: isOnlyComments }, 0, 0));
  return distinct(flat(hits));
}

/** The secrets of one piece of a YAML or JSON file, with offsets in that piece. */
export const pieceHits = (piece: Piece, options: ScanOptions): readonly Hit[] =>
  scanPiece(piece, { depth: 0, ...options });
