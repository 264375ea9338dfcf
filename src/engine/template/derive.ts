import { chosen, type Datum, type Dict, holding, isNilCollection, type List, traced, withWhen } from './datum.ts';
import type { Decision, Trace } from './trace.ts';
import type { Piece } from './traced-text.ts';

export const isCollection = (datum: Datum): datum is List | Dict => datum.kind === 'list' || datum.kind === 'map';

/** The label of a value's first unknown part, if it has one. */
export function unknownIn(datum: Datum): string | undefined {
  if (datum.unknown) return datum.unknown;
  if (datum.pieces) return datum.pieces.find((each) => each.of?.unknown)?.of?.unknown;
  if (!isCollection(datum)) return undefined;
  for (const child of datum.value.values()) {
    const label = unknownIn(child);
    if (label) return label;
  }
  return undefined;
}

function tracedDeeply(datum: Datum, trace: Trace): Datum {
  if (!isCollection(datum) || isNilCollection(datum)) return traced(datum, trace);
  const value =
    datum.kind === 'list'
      ? datum.value.map((item) => tracedDeeply(item, trace))
      : new Map(Array.from(datum.value, ([key, child]) => [key, tracedDeeply(child, trace)]));
  return traced(holding(datum, value), trace);
}

/** A new value, and all that it holds, as computed from `args`. It is unknown where one of them is. */
export function derived(result: Datum, args: readonly Datum[]): Datum {
  let unknown = result.unknown;
  for (const each of args) unknown ??= unknownIn(each);
  return tracedDeeply(result, { from: args, unknown });
}

/** A value without what it holds: enough for a question about its type or its keys. */
export const shellOf = ({ node, when, missing }: Datum): Trace => ({ node, when, missing });

/** The items of a list, each with what chose the list. */
export const itemsOf = ({ value, when }: List): readonly Datum[] =>
  when ? value.map((item) => chosen(item, when)) : value;

export function isTrue(datum: Datum): boolean {
  switch (datum.kind) {
    case 'list':
      return datum.value.length > 0;
    case 'map':
      return datum.value.size > 0;
    case 'float':
      return datum.value !== 0;
    default:
      return Boolean(datum.value);
  }
}

const FALLBACKS = new Set(['or', 'default', 'coalesce']);

/** `or false true` would be true whatever its first argument were, so that one does not decide it. */
function withoutPassedOver(when: Decision | undefined, holds: boolean): Decision | undefined {
  let rest = when;
  while (
    rest?.test &&
    rest.test.holds !== holds &&
    (holds ? FALLBACKS.has(rest.test.keyword) : rest.test.keyword === 'and')
  ) {
    rest = rest.outer;
  }
  return rest;
}

/** An unknown part may be empty, so any known one is surer. */
const doubtOf = ({ of, when }: Piece): number => (of?.unknown ? Number.MAX_SAFE_INTEGER : (when?.depth ?? 0));

/** One piece is enough to make a text not empty: the one that depends on the least. */
function surestPiece(pieces: readonly Piece[]): Piece[] {
  let surest: Piece | undefined;
  for (const each of pieces) {
    if (each.text !== '' && (!surest || doubtOf(each) < doubtOf(surest))) surest = each;
  }
  return surest ? [surest] : [];
}

/**
 * What decides that a text differs from a constant. Where it is put together from several values, one piece of fixed
 * text that the constant lacks is enough, as the `{` is for `ne (toJson $map) "null"`.
 */
export function differenceOf(text: Datum, constant: Datum): Trace {
  const { pieces, when } = text;
  if (!pieces || constant.kind !== 'string' || constant.node || constant.from || constant.pieces) return text;
  if (pieces.filter(({ of }) => of).length < 2) return text;
  const surest = surestPiece(pieces.filter((each) => !each.of && !constant.value.includes(each.text)));
  return surest.length > 0 ? { when, pieces: surest } : text;
}

/** What decides whether a value counts as true. */
export function truthOf(datum: Datum): Trace {
  const holds = isTrue(datum);
  const when = withoutPassedOver(datum.when, holds);
  if (!holds) return withWhen(datum, when);
  if (datum.pieces) return { when, pieces: surestPiece(datum.pieces) };
  if (!isCollection(datum)) return withWhen(datum, when);
  const size = datum.kind === 'list' ? datum.value.length : datum.value.size;
  return { node: datum.node, when, from: size > 1 ? undefined : [{ when: datum.value.values().next().value?.when }] };
}
