import { closest, distance } from 'fastest-levenshtein';
import { quoteValue, renameKey } from '../../../fixes/edits.ts';
import { isNull, type MapNode, type Node } from '../../../model/node.ts';
import type { Change, Releases } from '../../../model/release.ts';
import { mapChildren } from '../core/edit.ts';
import { fail } from '../core/run.ts';

/** A field that only some releases know. */
export class Since {
  readonly shape: Shape;
  readonly isKnown: (releases: Releases) => boolean;
  readonly from: string;

  constructor(change: Change, shape: Shape, isKnown = change.in) {
    this.shape = shape;
    this.isKnown = isKnown;
    this.from = change.from;
  }
}

export type Fields = { readonly [field: string]: Shape | Since };

/** The Go type that a piece of configuration is decoded into. `strings` is a map of them. */
export type Shape = 'string' | 'boolean' | 'number' | 'strings' | 'any' | readonly [Shape] | Fields;

export interface Reading {
  readonly releases: Releases;
  /** A kustomization refuses unknown fields and numbers for strings; the files that it names let both pass. */
  readonly isStrict: boolean;
}

const isList = (shape: Shape): shape is readonly [Shape] => Array.isArray(shape);

function wrongType(node: Node, field: string, wanted: string): never {
  const found = node.type === 'scalar' ? typeof node.value : node.type;
  const fix = node.type === 'scalar' && wanted === 'string' ? quoteValue(node) : undefined;
  const remedy = fix ? 'Quote it.' : found === 'map' && wanted === 'string' ? 'Quote text that holds ": ".' : undefined;
  return fail(node, `${field} needs a ${wanted} here, and this is a ${found}.`, { remedy, fixes: [fix] });
}

function decodeFields(node: MapNode, fields: Fields, reading: Reading): MapNode {
  const names = Object.keys(fields);
  const entries = new Map<string, Node>();
  for (const [key, child] of node.entries) {
    const name = names.find((each) => each.toLowerCase() === key.toLowerCase()) ?? '';
    const field = fields[name];
    if (field && !(field instanceof Since && !field.isKnown(reading.releases))) {
      if (!isNull(child)) entries.set(name, decode(child, field instanceof Since ? field.shape : field, reading, name));
    } else if (reading.isStrict) {
      const realError = `unknown field "${key}"`;
      if (field instanceof Since) {
        const remedy = `Choose a release that has it: it came with ${field.from}.`;
        fail(child, `kustomize ${reading.releases.kustomize} has no field ${name}.`, { remedy, realError });
      }
      const near = closest(key.slice(0, 40), names);
      const isNear = distance(key.slice(0, 40), near) <= 2;
      fail(child, `kustomize knows no field ${key} here.`, {
        remedy: isNear ? `The nearest is ${near}.` : undefined,
        fixes: [isNear ? renameKey(child, key, near) : undefined],
        realError,
      });
    }
  }
  return { ...node, entries };
}

/** Checks a node as Go's JSON decoder does, and gives it with its field names in their usual case and without nulls. */
export function decode(node: Node, shape: Shape, reading: Reading, field = 'The file'): Node {
  if (shape === 'any') return node;
  if (shape === 'string' || shape === 'boolean' || shape === 'number') {
    if (node.type !== 'scalar') return wrongType(node, field, shape);
    if (typeof node.value === shape) return node;
    if (shape !== 'string' || (reading.isStrict && !isNull(node))) return wrongType(node, field, shape);
    const text = String(node.value ?? '');
    return { ...node, value: text, text };
  }
  if (isList(shape)) {
    if (node.type !== 'list') return wrongType(node, field, 'list');
    return mapChildren(node, (item) => decode(item, shape[0], reading, field));
  }
  if (node.type === 'scalar' && isNull(node)) return { ...node, type: 'map', entries: new Map() };
  if (node.type !== 'map') return wrongType(node, field, 'map');
  if (shape === 'strings') return mapChildren(node, (child) => decode(child, 'string', reading, field));
  return decodeFields(node, shape, reading);
}
