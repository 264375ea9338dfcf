import { withEntry } from '../../../model/build.ts';
import { type MapNode, mapsAt, type Node } from '../../../model/node.ts';

/** All that Flux's API has of an item. kustomize's own have more, such as a patch's `options`. */
const FIELDS = { patches: ['patch', 'target'], images: ['name', 'newName', 'newTag', 'digest'] };

/** The `patches` or `images` of a Kustomization or a post-renderer, as Flux hands them to kustomize. */
export const editsAt = (node: Node | undefined, list: keyof typeof FIELDS): MapNode[] =>
  mapsAt(node, list).map((item) =>
    [...item.entries.keys()]
      .filter((key) => !FIELDS[list].includes(key))
      .reduce((kept, key) => withEntry(kept, key, undefined), item),
  );
