import type { Cluster } from '../../model/cluster.ts';
import type { Node } from '../../model/node.ts';
import { kubectlDialect } from '../../read/dialect.ts';
import { readEmbedded } from '../../read/documents.ts';

/** A field that holds YAML or JSON as text, read with its lines. Undefined where that text is faulty. */
export function embedded(node: Node | undefined, { caches }: Cluster): Node | undefined {
  if (node?.type !== 'scalar') return node;
  const [document] = readEmbedded(node, kubectlDialect, caches);
  return document?.problem ? undefined : document?.root;
}
