import { at, itemsAt, type Node, textAt } from '../../../model/node.ts';
import { isOwnUrl, leaveOutRepository, ownTree } from '../own-files.ts';
import { revisionOf, sourceType } from '../repository.ts';
import type { Step } from '../step.ts';
import type { Tree } from '../tree.ts';

export interface Source {
  readonly kind: string;
  readonly name: string;
  readonly namespace: string;
  /** The `sourceRef` or `chartRef`. */
  readonly reference: Node;
  /** Absent where it is not among the files. */
  readonly node: Node | undefined;
  readonly url: string | undefined;
}

export function sourceOf(step: Step, reference: Node, ownNamespace = step.subject.namespace): Source {
  const [kind = '', name = ''] = [textAt(reference, 'kind'), textAt(reference, 'name')];
  const namespace = textAt(reference, 'namespace') ?? ownNamespace;
  const node = step.object(sourceType(kind), name, namespace)?.manifest.node;
  return { kind, name, namespace, reference, node, url: textAt(node, 'spec', 'url') };
}

/** The scenario's files where the source stands for them. Otherwise it notes that what the source holds is left out. */
export function gitTree(step: Step, { kind, name, namespace, reference, node, url }: Source): Tree | undefined {
  const isOwn = step.repository.source === `${kind}/${namespace}/${name}`;
  if (!isOwn && (kind !== 'GitRepository' || !url))
    return step.leaveOut(
      reference,
      `${step.who} reads ${kind} ${name}, whose content is not among the files, so what it deploys is not shown.`,
    );
  if (!isOwn && !isOwnUrl(step, url ?? '')) return leaveOutRepository(step, reference, url ?? '');
  if (itemsAt(node, 'spec', 'include').length > 0)
    step.doubt(
      at(node, 'spec', 'include'),
      `${kind} ${name} includes other repositories, which are not among the files.`,
    );
  return ownTree(step, revisionOf(node));
}
