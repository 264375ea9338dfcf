import { listNode, objectNode, stringNode, withEntry } from '../model/build.ts';
import type { Manifest } from '../model/manifest.ts';
import { at, listAt, type MapNode, type Node } from '../model/node.ts';

const has = (node: Node, ...keys: readonly string[]): boolean => keys.some((key) => at(node, key) !== undefined);

const isContainer = (node: Node): boolean =>
  has(node, 'env', 'envFrom') || (has(node, 'image') && has(node, 'name', 'command', 'args'));

const named = (container: Node): Node =>
  container.type === 'map' && !has(container, 'name')
    ? withEntry(container, 'name', stringNode('container'))
    : container;

const specOf = (containers: readonly Node[], from: Node): MapNode =>
  objectNode({ containers: listNode(containers.map(named), from) }, from);

/** The pod spec that a part of a manifest stands for, with a word for that part. */
function recognise(node: Node): { fragment: string; spec: Node; metadata?: Node } | undefined {
  if (node.type === 'list') {
    const { items } = node;
    const asField = (field: string): MapNode => specOf([objectNode({ [field]: node }, node)], node);
    if (items.some(isContainer)) return { fragment: 'list of containers', spec: specOf(items, node) };
    if (items.some((item) => has(item, 'configMapRef', 'secretRef'))) {
      return { fragment: 'envFrom list', spec: asField('envFrom') };
    }
    const isEnv = items.some((item) => has(item, 'name') && has(item, 'value', 'valueFrom'));
    return isEnv ? { fragment: 'env list', spec: asField('env') } : undefined;
  }
  if (node.type !== 'map' || at(node, 'kind') || at(node, 'apiVersion')) return undefined;
  if (listAt(node, 'containers') || listAt(node, 'initContainers')) return { fragment: 'pod spec', spec: node };
  if (isContainer(node))
    return { fragment: has(node, 'name', 'image') ? 'container' : 'env list', spec: specOf([node], node) };
  const inner = at(node, 'spec') ?? at(node, 'template') ?? at(node, 'jobTemplate');
  const found = inner && recognise(inner);
  return found && { ...found, metadata: found.metadata ?? (inner === found.spec ? at(node, 'metadata') : undefined) };
}

/** Makes a Pod round a bare container, pod spec, pod template or `env` list. */
export function wrapFragment(root: Node): Manifest | undefined {
  const found = recognise(root);
  if (!found) return undefined;
  const given = found.metadata?.type === 'map' ? found.metadata : objectNode({});
  const metadata = withEntry(given, 'name', stringNode('pasted'));
  return {
    node: objectNode({ apiVersion: 'v1', kind: 'Pod', metadata, spec: found.spec }, root),
    fragment: found.fragment,
  };
}
