import { encodeBase64 } from '../../model/base64.ts';
import { type Node, type Past, type Scalar, textOf } from '../../model/node.ts';
import { concatAll, unknown, type Value } from '../../model/value.ts';
import { piecesOf, type Str } from '../datum.ts';
import { formatFloat } from '../go/numbers.ts';
import { conditionsOf, Sources, type Test } from '../trace.ts';
import { type Piece, valueOfPieces } from '../traced-text.ts';

const filled = (pieces: readonly Piece[]): Piece[] => pieces.filter((each) => each.text !== '');

const CHOOSERS = new Set(['default', 'coalesce', 'merge']);

/** True for text that a template spells out, and on which no value has a bearing: most of what a chart prints. */
export function isSpelledOut({ text }: Scalar, pieces: readonly Piece[]): boolean {
  if (text.startsWith('true') || text.startsWith('false')) return false;
  return pieces.every(({ of, when }) => !of && !(when?.test && CHOOSERS.has(when.test.keyword)));
}

/** What a template encoded, where a scalar is that base64 and nothing else. */
export function encodedBy({ text }: Scalar, pieces: readonly Piece[]): Str | undefined {
  return pieces.find((each) => each.of?.encodes && each.text === text)?.of?.encodes;
}

function printsAs(node: Scalar, text: string): boolean {
  const { value } = node;
  if (text === textOf(node) || text === String(value)) return true;
  return typeof value === 'number' && text === formatFloat(value);
}

const isBoolean = (text: string): boolean => text === 'true' || text === 'false';

const innermostTest = ({ of, when }: Piece): Test | undefined => (of?.when ?? when)?.test;

/**
 * The value that a template's own text repeats, as in `ternary "true" "false" .Values.debug` or `default false .Values.debug`.
 * Of several, the overridden one.
 */
function mirroredBy(text: string, only: Piece): Scalar | undefined {
  const test = innermostTest(only);
  const isFallback = !!test && !test.holds && CHOOSERS.has(test.keyword);
  const isMirror = isBoolean(text) && test?.alternative?.includes(text === 'true' ? 'false' : 'true');
  if (!test || !(isFallback || isMirror)) return undefined;
  const { nodes, decisions } = new Sources().add([test.by]);
  const all = [...new Set([...nodes, ...conditionsOf(decisions).flatMap(({ values }) => values)])];
  const [node, other] = all.length > 1 ? all.filter(({ replaces }) => replaces) : all;
  if (other || node?.type !== 'scalar' || String(node.value) !== text) return undefined;
  return typeof node.value === 'boolean' || (isFallback && node.value === 0) ? node : undefined;
}

function wholeOfText(text: string, pieces: readonly Piece[]): Scalar | undefined {
  const printing = text === '' ? pieces : filled(pieces);
  const first = printing[0];
  if (!first || (!isBoolean(text) && printing.every(({ of }) => !of))) return undefined;
  const [node, other] = new Sources().add([{ pieces: printing }], 1).nodes;
  if (!node) return printing.length === 1 ? mirroredBy(text, first) : undefined;
  // A file's own text is never a value, though it may happen to read the same.
  const isOwn = printing.every(({ of, role }) => of || role !== 'copy' || text === '');
  return !other && isOwn && node.type === 'scalar' && printsAs(node, text) ? node : undefined;
}

/** The scalar of the values that is all of a rendered one, as it is or in base64. */
export function wholeOf(scalar: Scalar, pieces: readonly Piece[]): Scalar | undefined {
  const encoded = encodedBy(scalar, pieces);
  if (encoded) return wholeOfText(encoded.value, piecesOf(encoded));
  if (scalar.style !== 'block') return wholeOfText(scalar.text, pieces);
  // A block's header and line breaks are the template's, whatever stands in it.
  const body = pieces.filter(({ of, text }, index) => of || (index > 0 && text.trim() !== ''));
  return wholeOfText(scalar.text, body) ?? wholeOfText(scalar.text.replace(/\n$/, ''), body);
}

/** The string of the values that is the template of a whole scalar, by way of `tpl`. */
export function hostOf(pieces: readonly Piece[]): Scalar | undefined {
  const node = pieces[0]?.of?.node;
  const isTemplate = node?.type === 'scalar' && node.style !== 'block' && node.text.includes('{{');
  return isTemplate && pieces.at(-1)?.of?.node === node ? node : undefined;
}

/** The earlier scalars that a node replaced, each encoded as the rendered one is. */
function scalarHistory(past: Past | undefined, isEncoded: boolean): Past | undefined {
  if (!past) return undefined;
  const { node } = past;
  const replaces = scalarHistory(node.replaces, isEncoded);
  if (node.type !== 'scalar' || node.value === null) return replaces;
  const text = isEncoded ? encodeBase64(textOf(node)) : undefined;
  return { ...past, node: text === undefined ? { ...node, replaces } : { ...node, replaces, text, value: text } };
}

/** A false, 0 or emptied value that `default` or its kin passed over for the whole of a scalar. */
function passedOver(pieces: readonly Piece[], own: Scalar | undefined): Past | undefined {
  const printing = filled(pieces);
  const test = printing.length === 1 ? innermostTest(printing[0] as Piece) : undefined;
  const node: Node | undefined = test?.by.node;
  if (!test || test.holds || !CHOOSERS.has(test.keyword) || node === own) return undefined;
  if (node?.type !== 'scalar' || node.value === null || (node.value === '' && !node.replaces)) return undefined;
  const reason = `The template’s ${test.keyword} takes ${node.value === '' ? 'an empty text' : node.value} for no value at all, and uses another.`;
  return { node: { ...node, replaces: node.replaces ?? own?.replaces }, loss: 'shadowed', reason, cause: test.at };
}

/** What a rendered scalar displaced. `own` is the node of the values whose place it has. */
export function historyOf(scalar: Scalar, pieces: readonly Piece[], own: Scalar | undefined): Past | undefined {
  const encoded = encodedBy(scalar, pieces);
  const past = passedOver(encoded ? piecesOf(encoded) : pieces, own) ?? own?.replaces;
  return scalarHistory(past, encoded !== undefined);
}

/** A scalar's text with an unknown part for each stand-in, where it has any. */
export function partsOf({ text }: Scalar, pieces: readonly Piece[]): Value | undefined {
  const standIns = pieces.filter(({ of, text: standIn }) => of?.unknown && standIn !== '');
  if (standIns.length === 0) return undefined;
  if (pieces.map((each) => each.text).join('') === text) return valueOfPieces(pieces);
  // Escapes or folded lines stand between the pieces and the text, so the stand-ins are sought in it.
  const parts: Value[] = [];
  let done = 0;
  for (const { of, text: standIn } of standIns) {
    const at = text.indexOf(standIn, done);
    const part = unknown(of?.unknown as string);
    if (at < 0) return part;
    parts.push(text.slice(done, at), part);
    done = at + standIn.length;
  }
  return concatAll([...parts, text.slice(done)]);
}
