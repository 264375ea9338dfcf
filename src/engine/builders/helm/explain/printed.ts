import { CONTAINER_LISTS } from '../../../api-server/validate-pod.ts';
import { derived } from '../../../model/caches.ts';
import {
  entriesAt,
  itemsAt,
  type MapNode,
  mapsAt,
  type Node,
  type Scalar,
  scalarAt,
  textAt,
} from '../../../model/node.ts';
import { isWithin, joinPath } from '../../../model/paths.ts';
import { type Value, valueText } from '../../../model/value.ts';
import type { Container, Row } from '../../../report.ts';
import type { Render } from '../render/render-release.ts';

/** A container of the report, with what the chart printed for it. */
export interface PrintedContainer {
  readonly container: Container;
  readonly spec: MapNode;
}

/** A variable whose value the chart printed, into `env` or into a ConfigMap or Secret. */
export interface PrintedValue extends PrintedText {
  readonly row: Row;
  /** For a value in `env`. */
  readonly entry?: Node;
}

/** What the chart printed for a variable, or for an item of `command` or `args`. */
export interface PrintedText {
  readonly container: Container;
  /** The variable's name, or `args[0]`. */
  readonly name: string;
  readonly variable?: string;
  readonly value: Value;
  /** Before `$(VAR)` is expanded. */
  readonly written: Value;
  readonly node: Scalar;
}

const POD_SPECS = [['spec'], ['spec', 'template', 'spec'], ['spec', 'jobTemplate', 'spec', 'template', 'spec']];

/** The release's objects by kind, each with its name and namespace. */
const objectsIn = derived(({ manifests }: Render) => {
  const byKind = new Map<string, { name: string; namespace?: string; node: MapNode }[]>();
  for (const { node, defaultNamespace } of manifests) {
    const kind = textAt(node, 'kind') ?? '';
    const object = {
      name: textAt(node, 'metadata', 'name') ?? '',
      namespace: textAt(node, 'metadata', 'namespace') || defaultNamespace,
      node,
    };
    if (!byKind.get(kind)?.push(object)) byKind.set(kind, [object]);
  }
  return byKind;
});

/** `isRenamed` allows for a prefix, a suffix or a namespace that kustomize has given it since. */
function objectOf(
  render: Render,
  kind: string,
  namespace: string,
  name: string,
  isRenamed: boolean,
): MapNode | undefined {
  const objects = objectsIn(render).get(kind) ?? [];
  const same = objects.findLast((each) => each.name === name && each.namespace === namespace);
  const within = isRenamed
    ? objects.filter((each) => name.includes(each.name)).sort((a, b) => b.name.length - a.name.length)
    : [];
  return (same ?? within[0])?.node;
}

/** The containers that a release makes. */
export function printedContainers(render: Render, containers: readonly Container[]): PrintedContainer[] {
  const find = (isRenamed: boolean): PrintedContainer[] =>
    containers.flatMap((container) => {
      if (isRenamed && !isWithin(joinPath('', container.file ?? '..'), render.request.chart)) return [];
      const object = objectOf(render, container.kind, container.namespace, container.workload, isRenamed);
      const specs = object
        ? POD_SPECS.flatMap((path) => CONTAINER_LISTS.flatMap((list) => mapsAt(object, ...path, list)))
        : [];
      const spec = specs.find((each) => textAt(each, 'name') === container.container);
      return spec ? [{ container, spec }] : [];
    });
  const same = find(false);
  return same.length > 0 ? same : find(true);
}

/** The winners that the chart printed. One that a later patch has replaced has another writer, and is left out. */
export function printedValues(render: Render, { container, spec }: PrintedContainer): PrintedValue[] {
  const entries = new Map(itemsAt(spec, 'env').map((entry) => [textAt(entry, 'name'), entry]));
  return container.ownEnv.flatMap((row): PrintedValue[] => {
    const { name, value } = row;
    const { holder, file } = row.winner;
    const object =
      holder?.key === undefined ? undefined : objectOf(render, holder.kind, holder.namespace, holder.name, true);
    const entry = holder ? undefined : entries.get(name);
    const held = (field: string): Node | undefined => entriesAt(object, field).get(holder?.key ?? '');
    const node = holder
      ? (held('stringData') ?? held('data'))
      : entry?.type === 'map'
        ? entry.entries.get('value')
        : undefined;
    return node?.type === 'scalar' && (node.source?.file === file || !scalarAt(node))
      ? [{ container, name, variable: name, value, written: row.winner.written ?? value, row, node, entry }]
      : [];
  });
}

/** The same for the items of `command` and `args`. */
export function printedWords({ container, spec }: PrintedContainer): PrintedText[] {
  return (['command', 'args'] as const).flatMap((field) => {
    const items = itemsAt(spec, field);
    return container.words
      .filter((word) => word.field === field)
      .flatMap(({ value, written }, index) => {
        const node = items[index];
        const isPrinted = node?.type === 'scalar' && node.text === valueText(written);
        return isPrinted ? [{ container, name: `${field}[${index}]`, value, written, node }] : [];
      });
  });
}
