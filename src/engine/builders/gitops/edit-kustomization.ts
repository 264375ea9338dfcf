import { listNode, withEntry } from '../../model/build.ts';
import { at, booleanAt, itemsAt, type MapNode, type Node, type Scalar, textAt } from '../../model/node.ts';
import { joinPath } from '../../model/paths.ts';
import type { Tree } from './tree.ts';

/** Flux and Argo CD both edit the folder's kustomization; neither lays an overlay over it. */
export const appended = (kustomization: MapNode, field: string, items: readonly Node[]): MapNode =>
  items.length === 0
    ? kustomization
    : withEntry(kustomization, field, listNode([...itemsAt(kustomization, field), ...items], items[0]));

/** Sets each field for which the deployer gives a text. */
export function replaced(kustomization: MapNode, fields: Readonly<Record<string, Node | undefined>>): MapNode {
  return Object.entries(fields).reduce(
    (edited, [field, node]) => (textAt(node) ? withEntry(edited, field, node) : edited),
    kustomization,
  );
}

/** The `components` of a spec, less those that `ignoreMissingComponents` skips. */
export function componentsOf(spec: Node | undefined, tree: Tree, folder: string): Scalar[] {
  const all = itemsAt(spec, 'components').filter((item) => item.type === 'scalar');
  const skipsMissing = booleanAt(spec, 'ignoreMissingComponents') === true;
  return all.filter(({ text }) => !skipsMissing || tree.hasFolder(joinPath(folder, text)));
}

/** The items of a list with `item` in place of the one that has its name, or else at the end. */
export function setByName(items: readonly Node[], item: Node, merge: (earlier: Node) => Node = () => item): Node[] {
  const index = items.findIndex((each) => textAt(each, 'name') === textAt(item, 'name'));
  const earlier = items[index];
  return earlier ? items.with(index, merge(earlier)) : [...items, item];
}

export const withList = (kustomization: MapNode, field: string, items: readonly Node[]): MapNode =>
  items.length === 0
    ? kustomization
    : withEntry(kustomization, field, listNode(items, at(kustomization, field) ?? items[0]));
