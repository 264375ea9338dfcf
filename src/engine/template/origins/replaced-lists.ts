import { at, type Node, type Past } from '../../model/node.ts';
import type { Decision } from '../trace.ts';
import type { Piece } from '../traced-text.ts';

/** The field of a container that a list's items are made for. */
function fieldFor(list: Node): string | undefined {
  const items = list.type === 'list' ? list.items : [];
  if (items.some((item) => at(item, 'name') && (at(item, 'value') ?? at(item, 'valueFrom')))) return 'env';
  return items.some((item) => at(item, 'configMapRef') ?? at(item, 'secretRef')) ? 'envFrom' : undefined;
}

/** The values that some pieces print whole, loop over, or test. */
function valuesBehind(pieces: readonly Piece[]): Set<Node | undefined> {
  const nodes = new Set<Node | undefined>();
  const decisions = new Set<Decision | undefined>();
  for (const { of, when } of pieces) {
    if (of) nodes.add(of.entry ?? of.node);
    decisions.add(when);
  }
  for (const decision of decisions) {
    nodes.add(decision?.test?.by.node);
    decisions.add(decision?.outer).add(decision?.also);
  }
  return nodes;
}

/** For the pieces of a container: the lists of variables that it would have had, had later values not replaced them. */
export function replacedEnvLists(pieces: readonly Piece[]): Past[] | undefined {
  const lost: Past[] = [];
  for (const node of valuesBehind(pieces)) {
    const key = node?.replaces && fieldFor(node.replaces.node);
    if (key) lost.push({ ...node.replaces, key });
  }
  return lost.length > 0 ? lost : undefined;
}
