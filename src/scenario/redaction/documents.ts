import { kubectlDialect } from '../../engine/read/dialect.ts';
import { countLines } from '../../engine/read/documents.ts';
import { parseJson } from '../../engine/read/parse-json.ts';
import type { Context } from './context.ts';
import { redactInline } from './inline.ts';
import { redactLines, type Suspicion } from './lines.ts';
import { type Mark, Marker, type Target } from './marks.ts';
import { holdsSecret, isSwitch } from './names.ts';
import { redactRepaired } from './repair.ts';
import { rewriteScalar } from './rewrite.ts';
import { type Leaf, readSyntax, textsAt } from './syntax.ts';
import { insideQuotes } from './vault.ts';

/** Documents inside strings inside documents. Past this, text is redacted line by line. */
const DEEPEST = 4;

interface Place {
  readonly context: Context;
  /** The line of the file on which the text begins. */
  readonly line: number;
  readonly depth: number;
}

function redactEmbedded(text: string, target: Target, place: Place): string {
  if (!/^\s*[[{]|\n./.test(text) && target !== 'secret') return redactInline(text, place.context.vault);
  if (place.depth >= DEEPEST) return redactLines(text, place.context.vault, 'all');
  return redactDocuments(text, target, place.context, place.line, place.depth + 1);
}

function redactLiteral(text: string, isSecret: boolean, place: Place): string {
  const { vault, answers, file } = place.context;
  const equals = text.indexOf('=');
  const [head, value] = [text.slice(0, equals + 1), text.slice(equals + 1)];
  if (isSecret) return head + insideQuotes(value, (inner) => vault.hide(inner));
  const isEntry = /^[\w.-]+=$/.test(head) && !isSwitch(value);
  const unquoted = value.replace(/^(["'])(.*)\1$/s, '$2');
  if (isEntry && (holdsSecret(head.slice(0, -1)) || answers.isSecret(file, place.line, unquoted))) {
    return head + insideQuotes(value, (inner) => vault.hideAroundReferences(inner));
  }
  return isEntry ? head + redactEmbedded(value, 'other', place) : redactEmbedded(text, 'unknown', place);
}

function redactValue(text: string, mark: Mark, line: number, place: Place): string {
  const { vault, answers, file } = place.context;
  const hideNamed = (): string => (isSwitch(text) ? text : vault.hideAroundReferences(text));
  switch (mark) {
    case 'base64':
      return vault.hideBase64(text);
    case 'secret':
      return vault.hide(text);
    case 'named':
      return hideNamed();
    case 'unnamed':
      return answers.isSecret(file, line, text) === false ? redactEmbedded(text, 'other', place) : hideNamed();
    case 'value':
      return answers.isSecret(file, line, text) ? hideNamed() : redactEmbedded(text, 'other', place);
    case 'secret-literal':
    case 'literal':
      return redactLiteral(text, mark === 'secret-literal', place);
    case 'secret-patch':
      return redactEmbedded(text, 'secret', place);
    case 'patch':
      return redactEmbedded(text, 'other', place);
    case 'text':
      return answers.isSecret(file, line, text) ? hideNamed() : redactEmbedded(text, 'unknown', place);
    case 'identity':
      return /[@?\s]/.test(text) && text.includes('://') ? redactInline(text, vault) : text;
  }
}

function redactLeaf(leaf: Leaf, written: string, mark: Mark, place: Place): string {
  const isPlain = !/^["'|>]/.test(written) && !leaf.tag?.endsWith('str');
  const typed = isPlain ? kubectlDialect.plain(leaf.text) : leaf.text;
  if (typed === null || typeof typed === 'boolean') return written;
  const inner = written.startsWith('|') ? { ...place, line: place.line + 1 } : place;
  const isBinary = leaf.tag?.endsWith('binary') && /base64|secret|named/.test(mark);
  const text = redactValue(leaf.text, isBinary ? 'base64' : mark, place.line, inner);
  if (text === leaf.text) return written;
  // A number where a string belongs gets the object rejected, and the redacted one must be rejected too.
  return typeof typed === 'number' ? '0' : rewriteScalar(written, leaf.text, text);
}

const suspicionOf = (...marks: (Mark | undefined)[]): Suspicion => {
  if (marks.some((mark) => mark === 'base64' || mark === 'secret' || mark === 'secret-literal')) return 'all';
  return marks.includes('named') ? 'values' : 'none';
};

/** Redacts the comments in the text between two values. Neighbouring lines are read together, as one snippet. */
function redactComments(gap: string, suspicion: Suspicion, followsSecret: boolean, context: Context): string {
  if (!gap.includes('#')) return gap;
  const lines = gap.split('\n');
  const starts = lines.map((line) => line.search(/(?<!\S)#/));
  const comments = lines.map((line, index) => ((starts[index] ?? -1) < 0 ? '' : line.slice(starts[index])));
  const redacted = redactLines(comments.join('\n'), context.vault, suspicion).split('\n');
  if (followsSecret) redacted[0] = redactLines(comments[0] ?? '', context.vault, 'all');
  return lines
    .map((line, index) => (comments[index] ? line.slice(0, starts[index]) + redacted[index] : line))
    .join('\n');
}

/** For text without a tree. */
function redactLoose(text: string, target: Target, { context }: Place): string {
  // Which files a broken secretGenerator reads cannot be told, so every word after it may name one.
  const generator = /secretGenerator.*?(?=\n(?!literals|envs?|files)[a-z]\w+:|$)/is.exec(text)?.[0] ?? '';
  for (const word of generator.match(/[\w./-]+/g) ?? [])
    context.use(word, /\.ya?ml$/.test(word) ? 'secret-file' : 'secret-env');
  return redactLines(text, context.vault, target === 'secret' ? 'all' : 'none');
}

function redactDocument(text: string, target: Target, place: Place): string {
  const redactSound = (sound: string): string => redactTree(sound, target, place) ?? sound;
  return redactTree(text, target, place) ?? redactLoose(redactRepaired(text, redactSound), target, place);
}

/** Gives undefined where the text is not a map or a list. */
function redactTree(text: string, target: Target, place: Place): string | undefined {
  const { context } = place;
  const syntax = readSyntax(text);
  const root = syntax?.root;
  if (!syntax || !root || root.type === 'leaf') return undefined;
  const marker = new Marker(context);
  marker.walk(root, 'text', target);
  const isSecret = textsAt(root, 'kind').includes('Secret');
  let result = '';
  let done = 0;
  let line = place.line;
  let before: Mark | undefined;
  const addGap = (end: number, after?: Mark): void => {
    const gap = text.slice(done, end);
    const opensSecret = gap.includes('#') && /^\s{0,64}(?:stringData|literals):/m.test(gap) && /secret/i.test(text);
    const suspicion = isSecret || opensSecret ? 'all' : suspicionOf(before, after);
    result += redactComments(gap, suspicion, before === 'named', context);
    line += countLines(gap);
  };
  for (const leaf of syntax.leaves) {
    const mark = marker.marks.get(leaf) ?? 'text';
    const written = text.slice(leaf.start, leaf.end);
    addGap(leaf.start, mark);
    result += redactLeaf(leaf, written, mark, { ...place, line });
    line += countLines(written);
    done = leaf.end;
    before = mark;
  }
  addGap(text.length);
  return result;
}

/** Cuts a text where kubectl does: round each `---` line, or after each of a row of JSON values. */
function pieces(text: string): string[] {
  const values = /^\s*\{/.test(text) && /\}\s*\{/.test(text) ? parseJson({ file: '', text, firstLine: 1 }) : [];
  const ends = values.flatMap(({ root }) => (root ? [root.end] : []));
  if (ends.length > 1) return [0, ...ends].map((start, index) => text.slice(start, ends[index]));
  return text.split(/((?<![^\n])---(?!--)[^\n]*\n?)/);
}

/** Redacts YAML or JSON and keeps its layout: every line stays at its number. */
export function redactDocuments(text: string, target: Target, context: Context, firstLine = 1, depth = 0): string {
  let line = firstLine;
  const redacted = pieces(text).map((piece) => {
    const place = { context, line, depth };
    line += countLines(piece);
    if (!/^---(?!--)/.test(piece)) return redactDocument(piece, target, place);
    return `---${redactDocument(piece.slice(3), target, place)}`;
  });
  return redacted.join('');
}
