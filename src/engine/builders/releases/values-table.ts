import type { DeployedRelease, ValuesRow } from '../../gitops-report.ts';
import { mapNode, writtenBy } from '../../model/build.ts';
import { into, intoNamed, type Traced, trace } from '../../model/history.ts';
import { contentOf, type MapNode, type Node, type Past, textAt, type Writer } from '../../model/node.ts';
import { entryOriginOf, headOriginOf, originOf } from '../../model/origin.ts';
import { baseName } from '../../model/paths.ts';
import type { Value } from '../../model/value.ts';
import { kubectlDialect } from '../../read/dialect.ts';
import { readDocuments } from '../../read/documents.ts';
import { decryptedDocument } from '../../read/sops.ts';
import type { Candidate } from '../../report.ts';
import type { BuildContext } from '../builder.ts';
import type { ValuesLayer } from '../chart-renderer.ts';
import { assign, BadAssignment } from '../helm/values/assign.ts';
import { mergeValues } from '../helm/values/merge.ts';

const LAYER = 'values';

function writerOf(layer: ValuesLayer, rank: number): Writer {
  const { title, detail } = layer.kind === 'file' ? { title: baseName(layer.path), detail: 'values file' } : layer;
  return { id: `${LAYER}:${rank}`, title, detail, rank };
}

function withLayer(values: MapNode, layer: ValuesLayer, writer: Writer, { files, caches }: BuildContext): MapNode {
  if (layer.kind === 'inline') return mergeValues(values, writtenBy(layer.values, writer));
  if (layer.kind === 'file') {
    const file = files.files.get(layer.path);
    const roots = file ? readDocuments(file.name, file.text, kubectlDialect, caches).map(({ root }) => root) : [];
    const maps = roots.filter((root) => root?.type === 'map').map((root) => decryptedDocument(root, writer.title));
    return maps.reduce((merged, root) => mergeValues(merged, writtenBy(root, writer)), values);
  }
  try {
    return assign(values, layer, { writer });
  } catch (error) {
    if (error instanceof BadAssignment) return values;
    throw error;
  }
}

function shownValue(node: Node): Value {
  if (node.type === 'scalar') return node.value === null ? 'null' : contentOf(node);
  const size = node.type === 'map' ? node.entries.size : node.items.length;
  return (node.type === 'map' ? '{…}' : '[…]').replace('…', size > 0 ? '…' : '');
}

function rowOf(
  name: string,
  variable: string,
  node: Node,
  past: readonly Past[],
  writers: readonly Writer[],
): ValuesRow {
  const candidateOf = (each: Node, fate: Candidate['fate'], reason: string): Candidate => {
    // What a patch or a variable has displaced belongs to the layer in which that happened.
    const {
      id = '',
      title = '',
      detail,
    } = (each.writer && writers.includes(each.writer) ? each.writer : node.writer) ?? {};
    const isSecret = each.type === 'scalar' && each.secret;
    const inputs = each.derivation?.inputs.flatMap((input) => originOf(input) ?? []);
    return {
      ...(each.type === 'scalar' ? originOf(each) : entryOriginOf(each)),
      layer: LAYER,
      layerId: id,
      value: shownValue(each),
      ...(isSecret && { secret: true }),
      source: detail ? `${title}, ${detail}` : title,
      fate,
      reason,
      ...(inputs?.length && { inputs }),
    };
  };
  const winner = candidateOf(
    node,
    'wins',
    'It is the strongest layer that sets this key. The chart’s own defaults lie below all of them.',
  );
  const shadowed = past.map((each) => ({
    ...candidateOf(each.node, each.loss, each.reason),
    cause: headOriginOf(each.cause),
  }));
  return {
    name,
    variable,
    value: winner.value,
    secret: winner.secret,
    winner,
    shadowed,
    conflict: shadowed.length > 0,
    link: false,
  };
}

function* rowsOf(
  place: Traced,
  node: Node,
  path: string,
  variable: string,
  writers: readonly Writer[],
): Generator<ValuesRow> {
  if (node.type === 'map' && node.entries.size > 0) {
    const name = path.endsWith(']') ? textAt(node, 'name') : undefined;
    for (const [key, child] of node.entries) {
      if (name && key === 'name' && node.entries.size > 1) continue;
      // Below the name of a variable, these only say where its value comes from.
      const isInner = /^(?:value|valueFrom)$/.test(key) || path.includes('.valueFrom');
      const inner = `${path && `${path}.`}${key.replaceAll('.', '\\.')}`;
      yield* rowsOf(into(place, key), child, inner, isInner ? (name ?? variable) : key, writers);
    }
  } else if (node.type === 'list' && node.items.length > 0) {
    const names = new Set<string>();
    for (const [index, item] of node.items.entries()) {
      const name = textAt(item, 'name');
      const isNamed = name !== undefined && !names.has(name) && names.add(name);
      const own = /^([A-Za-z_]\w*)=/.exec(textAt(item) ?? '')?.[1] ?? variable;
      yield* rowsOf(
        isNamed ? intoNamed(place, name) : trace(item),
        item,
        `${path}[${isNamed ? name : index}]`,
        own,
        writers,
      );
    }
  } else if (path) yield rowOf(path, variable, node, place.past, writers);
}

/** A release's merged values as a table, for want of the containers that its chart would make of them. */
export function valuesTable(
  layers: readonly ValuesLayer[],
  context: BuildContext,
): Pick<DeployedRelease, 'layers' | 'values'> {
  const writers = layers.map(writerOf);
  const merged = layers.reduce(
    (values, layer, index) => withLayer(values, layer, writers[index] as Writer, context),
    mapNode([]),
  );
  return {
    layers: writers.map(({ id, title, detail }) => ({ id, layer: LAYER, title, detail })),
    values: [...rowsOf(trace(merged), merged, '', '', writers)],
  };
}
