// Tekton and Argo Workflows put parameters into a container's text before it becomes a pod.
import { composed, withContent, withPast } from '../../builders/gitops/composed.ts';
import { plainNode, stringNode, withEntry } from '../../model/build.ts';
import type { Caveat } from '../../model/caveat.ts';
import { at, contentOf, itemsAt, type MapNode, type Node, type Scalar, scalarAt } from '../../model/node.ts';
import { concatAll, partsOf, sizeOf, unknown, type Value } from '../../model/value.ts';
import { nameOf } from '../entries.ts';
import type { Built } from './operator-env.ts';
import { caveatAt } from './pods.ts';

/** A node that may rest on a default, which a run that is not among the files can replace. */
type Assumable<N extends Node> = N & { readonly isAssumed?: boolean };

/** What a placeholder stands for, or undefined where it is none of the program's. */
export type Lookup = (name: string) => Scalar | undefined;

/** Linux takes no longer variable, and parameters that refer to each other could grow without end. */
const LONGEST_VALUE = 128 * 1024;
const SUBSTITUTED_FIELDS = ['image', 'env', 'envFrom', 'command', 'args', 'volumeMounts', 'resources'];

export const unknownNode = (label: string): Scalar => stringNode(unknown(label));

function mapScalars<N extends Node>(node: N, edit: (scalar: Scalar) => Scalar): N {
  if (node.type === 'scalar') return edit(node) as N;
  if (node.type === 'list') return { ...node, items: node.items.map((item) => mapScalars(item, edit)) };
  return { ...node, entries: new Map(Array.from(node.entries, ([key, child]) => [key, mapScalars(child, edit)])) };
}

export const assumed = <N extends Node>(node: N): N =>
  mapScalars(node, (scalar): Assumable<Scalar> => ({ ...scalar, isAssumed: true }));

function isAssumed(node: Assumable<Node> | undefined): boolean {
  if (node?.type === 'list') return node.items.some(isAssumed);
  return node?.type === 'map' ? [...node.entries.values()].some(isAssumed) : node?.isAssumed === true;
}

/** A passed value, with the default that it displaces. */
export function passedOver<N extends Node>(value: N, fallback: Node | undefined): N {
  if (fallback?.type !== 'scalar' || value.replaces) return value;
  return {
    ...value,
    replaces: {
      node: fallback,
      loss: 'shadowed',
      reason: 'This default of the parameter is not used, as a value is passed.',
      cause: value,
    },
  };
}

/** `pattern` has one group, for the name. A text that is one placeholder takes the place of the parameter's value. */
function substitutedScalar(node: Scalar, pattern: RegExp, lookup: Lookup): Assumable<Scalar> {
  const used: Scalar[] = [];
  const pieces: Value[] = [];
  for (const part of typeof node.value === 'string' ? partsOf(contentOf(node)) : []) {
    let copied = 0;
    for (const { 0: whole, 1: name = '', index } of typeof part === 'string' ? part.matchAll(pattern) : []) {
      const found = lookup(name.trim());
      if (!found) continue;
      used.push(found);
      pieces.push(String(part).slice(copied, index), contentOf(found));
      copied = index + whole.length;
    }
    pieces.push(typeof part === 'string' ? part.slice(copied) : [part]);
  }
  const [first] = used;
  if (!first) return node;
  if (first.source && pieces.length === 3 && pieces[0] === '' && pieces[2] === '')
    return withPast({ ...withContent(first, contentOf(first)), writer: node.writer ?? first.writer }, node.replaces);
  const size = pieces.reduce((sum, piece) => sum + sizeOf(piece), 0);
  const text = withContent(node, size > LONGEST_VALUE ? unknown('too long to work out') : concatAll(pieces));
  const inputs = used.filter(({ source }) => source);
  return { ...(inputs.length > 0 ? composed(node, text, inputs) : text), isAssumed: [node, ...used].some(isAssumed) };
}

export const substituted = <N extends Node>(node: N, pattern: RegExp, lookup: Lookup): N =>
  mapScalars(node, (scalar) => substitutedScalar(scalar, pattern, lookup));

/** A reference to an object or key that only a run names is an unknown value, and no missing one. */
function settledEntry(entry: Node): Node {
  const secret = at(entry, 'valueFrom', 'secretKeyRef');
  const reference = secret ?? at(entry, 'valueFrom', 'configMapKeyRef');
  const [name, key] = [scalarAt(reference, 'name'), scalarAt(reference, 'key')];
  if (entry.type !== 'map' || !name || !key || !(name.parts ?? key.parts)) return entry;
  const label = `key ${key.text} of ${secret ? 'Secret' : 'ConfigMap'} ${name.text}`
    .replaceAll('‹', '(')
    .replaceAll('›', ')');
  const value = { ...stringNode(unknown(label), reference), writer: entry.writer, secret: secret !== undefined };
  return withEntry(withEntry(entry, 'valueFrom', undefined), 'value', value);
}

const openKeyOf = (source: Node): string | undefined =>
  ['configMapRef', 'secretRef'].find((key) => scalarAt(source, key, 'name')?.parts);

function settledSource(source: Node): Node {
  const key = openKeyOf(source);
  return key && source.type === 'map' ? withEntry(source, [key, 'optional'], plainNode(true)) : source;
}

/** The container with its parameters filled in, in the fields that bear on its variables. */
export function withParameters(container: MapNode, pattern: RegExp, lookup: Lookup): MapNode {
  const entries = new Map(container.entries);
  for (const key of SUBSTITUTED_FIELDS) {
    const field = entries.get(key);
    if (field) entries.set(key, substituted(field, pattern, lookup));
  }
  for (const [key, settled] of [
    ['env', settledEntry],
    ['envFrom', settledSource],
  ] as const) {
    const list = entries.get(key);
    if (list?.type === 'list') entries.set(key, { ...list, items: list.items.map(settled) });
  }
  return { ...container, entries };
}

/** What a run may change in a pod's containers. `subject` is the resource in words. */
export function parameterCaveats(containers: readonly Built[], subject: string): Caveat[] {
  const [entries = [], sources = []] = ['env', 'envFrom'].map((key) =>
    containers.flatMap(({ container }) => itemsAt(container, key)),
  );
  const source = sources.find((each) => isAssumed(each) || openKeyOf(each));
  const doubtful = entries.filter(isAssumed);
  return [
    ...(source
      ? [caveatAt(source, `An envFrom of ${subject} depends on a parameter, so a run may bring in other keys.`)]
      : []),
    ...doubtful
      .slice(0, 1)
      .map((entry) =>
        caveatAt(
          entry,
          `The parameters of ${subject} have their defaults here, and a run may pass other values.`,
          doubtful.map(nameOf),
        ),
      ),
  ];
}
