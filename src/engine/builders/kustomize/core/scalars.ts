import { LIMITS } from '../../../limits.ts';
import { stringNode, withEntry } from '../../../model/build.ts';
import { isNull, type MapNode, mapAt, type Node, type Scalar } from '../../../model/node.ts';
import type { Span } from '../../../model/origin.ts';
import { unknown } from '../../../model/value.ts';
import { kubectlDialect } from '../../../read/dialect.ts';
import { kustomizeDialect, timestamp } from './dialect.ts';
import { credited, mapChildren } from './edit.ts';
import { kustomizeReleases } from './releases.ts';
import { fail, type Run, refuse, type Step } from './run.ts';

export const spelledNull = kustomizeReleases.change(
  '5.0.0',
  'An annotation that is null becomes the text null. Before, it became empty.',
);

/** The type that kustomize remembers for a scalar, apart from its text and its quotes. `any` is none yet. */
export type Tag = 'string' | 'integer' | 'float' | 'boolean' | 'null' | 'date' | 'any';

/** A scalar with what only the build needs to know of it. */
export interface BuiltScalar extends Scalar {
  /** Set where `value` does not tell. */
  readonly tag?: Tag;
  /** The same for the fields of an object that hold one node in kustomize, so that they change together. */
  readonly share?: string;

  /** The vars that were replaced in it. */
  readonly vars?: readonly string[];
  /** For a name that the build changed, the one that was written. */
  readonly firstText?: string;
  /** The text that gave it a value which does not fit its `tag`. */
  readonly clash?: Span;
}

export function plainTag(text: string): Tag {
  const value = kustomizeDialect.plain(text);
  if (typeof value === 'number') return /^[-+]?(0x.*|0[ob]\d+|[\d_]+)$/i.test(text) ? 'integer' : 'float';
  if (typeof value === 'string') return timestamp(text) ? 'date' : 'string';
  return value === null ? 'null' : 'boolean';
}

export const tagOf = ({ tag, value, text }: BuiltScalar): Tag =>
  tag ?? (value === text ? 'string' : typeof value === 'boolean' ? 'boolean' : plainTag(text));

/** True for a scalar that vars are replaced in, and that a patch puts in quotes where it looks like something else. */
export const isText = (scalar: BuiltScalar): boolean => /string|any/.test(tagOf(scalar));

/** Gives a scalar the value that kustomize prints for this text, type and style. */
export function typed(run: Run, scalar: BuiltScalar, tag: Tag, blame: Span = scalar): BuiltScalar {
  const { text, style } = scalar;
  const natural = tag === 'string' ? tag : plainTag(text);
  const isWhole = tag === 'float' && natural === 'integer';
  const fits = tag === 'any' || tag === natural || isWhole;
  run.mayClash ||= !fits;
  const isTyped = fits && tag !== 'string' && (style === 'plain' || isWhole);
  return { ...scalar, value: isTyped ? kustomizeDialect.plain(text) : text, tag, clash: fits ? undefined : blame };
}

/** Fails where a text does not fit its field's type. kustomize notices only when it prints the object. */
export function checkTypes(node: Node): void {
  if (node.type !== 'scalar') {
    for (const child of node.type === 'list' ? node.items : node.entries.values()) checkTypes(child);
    return;
  }
  const { clash, tag }: BuiltScalar = node;
  if (!clash) return;
  fail(clash, `The field keeps its type, ${tag}, and the text written to it is no ${tag}.`, {
    remedy: 'Give the field a quoted placeholder.',
  });
}

/** True for a string that kubectl would read as something else without quotes. */
export const looksTyped = (text: string): boolean =>
  text !== '' && text.length < 64 && typeof kubectlDialect.plain(text) !== 'string';

const freshStyle = (text: string): Scalar['style'] =>
  text.includes('\n') ? 'block' : looksTyped(text) ? 'double' : 'plain';

/** A string as a generator or a label writes it: quoted only where it must be. */
export const freshString = (text: string, from?: Span): BuiltScalar => ({
  ...stringNode(text, from),
  style: freshStyle(text),
});

/** The same field with another string in it, as after a rename. Such a change is no part of a variable's history. */
export function renamed(run: Run, old: Node | undefined, text: string, from?: Span): BuiltScalar {
  if (old?.type !== 'scalar') return freshString(text, from);
  const { firstText = old.text }: BuiltScalar = old;
  return old.text === text
    ? old
    : inPlaceOf(run, old, { ...old, text, value: text, tag: 'string', clash: undefined, firstText });
}

/** Notes that `next` was written into the very node `old`, which other fields may hold too. */
export function inPlaceOf(run: Run, { share }: BuiltScalar, next: BuiltScalar): BuiltScalar {
  if (share === undefined) return next;
  const shared = { ...next, share };
  run.overwritten.set(share, shared);
  return shared;
}

/** A map whose values are all strings with their old text, as kustomize rewrites labels, annotations and merged data. */
export function asStrings(map: MapNode, spellsNull = false): MapNode {
  return mapChildren(map, (child) => {
    const old: BuiltScalar = child.type === 'scalar' && (spellsNull || !isNull(child)) ? child : stringNode('', child);
    const { text, style, share, value, tag } = old;
    if (value === text && !share && !tag && (style === 'plain') === (freshStyle(text) === 'plain')) return old;
    return { ...old, value: text, style: freshStyle(text), tag: undefined, share: undefined, clash: undefined };
  });
}

/** Rewrites `metadata.labels` or `metadata.annotations` as strings, and drops the map where it is empty. */
export function withStringMetadata(run: Run, object: MapNode, field: 'labels' | 'annotations'): MapNode {
  const old = mapAt(object, 'metadata')?.entries.get(field);
  const strings =
    old?.type === 'map' && old.entries.size > 0 ? asStrings(old, spelledNull.in(run.settings)) : undefined;
  return strings === old ? object : withEntry(object, ['metadata', field], strings);
}

export function checkLength(run: Run, scalar: BuiltScalar): BuiltScalar {
  if (scalar.text.length > LIMITS.expandedValue) refuse(run.at, 'expandedValue', 'characters in one value');
  run.spend(scalar.text.length >> 3);
  return scalar;
}

/** A field as a replacement or a var reads it out of an object. From a Secret's `data` that is base64. */
export function copiedFrom(step: Step, kind: string, topField: string | undefined, field: Node): Node {
  const isSecret = kind === 'Secret' && /^(data|stringData)$/.test(topField ?? '');
  const copy = credited(step, field, 0, isSecret);
  const isEncoded = isSecret && topField === 'data' && copy.type === 'scalar' && copy.parts;
  return isEncoded ? { ...copy, parts: unknown('base64 of a value that is not known') } : copy;
}
