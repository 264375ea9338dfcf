import { listNode, mapNode } from '../../../model/build.ts';
import { derived } from '../../../model/caches.ts';
import { booleanAt, isNull, type MapNode, mapsAt, type Node } from '../../../model/node.ts';
import { checkDepth, mapChildren, withChild } from './edit.ts';
import { type Gvk, hasGvk, rawAt } from './resources.ts';
import { fail, type Step } from './run.ts';

/** A field in the objects of some kinds. An empty part matches all. */
export interface FieldSpec extends Gvk {
  readonly path: string;
  readonly steps: readonly string[];
  readonly create: boolean;
  /** For a name reference, what it names. */
  readonly refersTo?: Gvk;
  /** Where a configuration gives it. */
  readonly at?: Node;
}

/** Splits at a separator that has no backslash in front of it. */
export function splitPath(path: string, separator: '/' | '.'): string[] {
  const steps = path.split(separator === '/' ? /(?<!\\)\// : /(?<!\\)\./);
  return (steps.length > 1 && steps[0] === '' ? steps.slice(1) : steps).map((step) =>
    step.replaceAll(`\\${separator}`, separator),
  );
}

export const fieldSpec = ({ group, version, kind }: Gvk, path: string, create = false): FieldSpec => ({
  group,
  version,
  kind,
  path,
  steps: splitPath(path, '/'),
  create,
});

export const gvkAt = (node: Node): Gvk => ({
  group: rawAt(node, 'group'),
  version: rawAt(node, 'version'),
  kind: rawAt(node, 'kind'),
});

export const specsAt = (node: Node | undefined, field: string): FieldSpec[] =>
  mapsAt(node, field).map((at) => ({ ...fieldSpec(gvkAt(at), rawAt(at, 'path'), booleanAt(at, 'create')), at }));

const widthOf = ({ group, version, kind, refersTo }: FieldSpec): number =>
  refersTo ? 0 : [group, version, kind].filter((part) => !part).length;

/**
 * Adds specs to a list, the narrowest first. kustomize drops a spec that would select one in the list,
 * so a path that is given for one kind can cost all other kinds theirs.
 */
export function mergeSpecs(specs: readonly FieldSpec[], incoming: readonly FieldSpec[]): readonly FieldSpec[] {
  if (incoming.length === 0 || incoming === specs) return specs;
  const keyOf = ({ path, refersTo }: FieldSpec): string => path + JSON.stringify(refersTo);
  const byPath = new Map<string, FieldSpec[]>();
  const merged: FieldSpec[] = [];
  for (const [index, spec] of [...specs, ...incoming.toSorted((a, b) => widthOf(a) - widthOf(b))].entries()) {
    const peers = byPath.get(keyOf(spec)) ?? [];
    const same = index < specs.length ? undefined : peers.find((peer) => hasGvk(peer, spec));
    if (same && same.create !== spec.create) {
      fail(spec.at ?? same.at, `${spec.path} is configured twice, with and without create.`, {
        realError: 'conflicting fieldspecs',
      });
    }
    if (same) continue;
    peers.push(spec);
    byPath.set(keyOf(spec), peers);
    merged.push(spec);
  }
  return merged.length === specs.length ? specs : merged;
}

/** Gives a field its new node. The field is undefined where it is about to be created. */
export type FieldEdit = (field: Node | undefined) => Node | undefined;

/** Edits every field that a path reaches, through all items of the lists on the way. */
export function editFields(step: Step, object: MapNode, spec: FieldSpec, edit: FieldEdit, mayCreate = false): MapNode {
  const create = mayCreate && spec.create;
  const walk = <N extends Node>(node: N, depth: number): N => {
    if (node.type === 'list') return mapChildren(node, (item) => walk(item, depth));
    if (node.type === 'scalar') {
      if (isNull(node)) return node;
      fail(node, `kustomize looks for ${spec.path} in here, and finds a plain value where it needs a map or a list.`);
    }
    const written = spec.steps[depth] ?? '';
    const key = written.endsWith('[]') ? written.slice(0, -2) : written;
    const isMade = create && key === written;
    let child = node.entries.get(key);
    if (!child && !isMade) return node;
    if (isMade && isNull(child)) child = undefined;
    if (key !== written && child && isNull(child)) child = listNode([], child);
    const changed = depth === spec.steps.length - 1 ? edit(child) : walk(child ?? mapNode([]), depth + 1);
    return changed ? (withChild(step, node, key, changed) as N) : node;
  };
  step.run.spend(1);
  checkDepth(step, spec.steps.length);
  return walk(object, 0);
}

const indexOf = derived((_: readonly FieldSpec[]) => new Map<string, FieldSpec[]>());

/** The specs that apply to an object. */
export function specsFor(specs: readonly FieldSpec[], gvk: Gvk): readonly FieldSpec[] {
  const byType = indexOf(specs);
  const type = `${gvk.group}/${gvk.version}/${gvk.kind}`;
  const found = byType.get(type) ?? specs.filter((spec) => hasGvk(gvk, spec));
  if (byType.size < 1000) byType.set(type, found);
  return found;
}
