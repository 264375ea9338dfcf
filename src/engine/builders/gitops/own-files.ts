import { type Node, type Scalar, textAt } from '../../model/node.ts';
import { shownUrl } from '../releases/remote-chart.ts';
import { isAtHand, normalizedUrl, sourceType } from './repository.ts';
import type { Step } from './step.ts';
import { Tree } from './tree.ts';

/** True for the repository of the scenario's files. The source that stands for it may itself be made along the chain. */
export function isOwnUrl(step: Step, other: string): boolean {
  const { url, source } = step.repository;
  const [kind = '', namespace, name = ''] = source?.split('/') ?? [];
  const own = url ?? (source && textAt(step.object(sourceType(kind), name, namespace)?.manifest.node, 'spec', 'url'));
  return own !== undefined && normalizedUrl(own) === normalizedUrl(other);
}

export function leaveOutRepository(step: Step, place: Node | undefined, url: string): undefined {
  const what = `${step.who} reads ${shownUrl(url)}, which is taken to be another repository, so what it deploys from there is not shown.`;
  return step.leaveOut(place, `${what} If these files are that repository, give its URL as the setting repository.`);
}

/** The scenario's files, for a source that asks for them at a revision. */
export function ownTree(step: Step, revision: Scalar | undefined): Tree {
  if (revision && !isAtHand(step.repository, revision.text))
    step.doubt(
      revision,
      `${step.who} reads the revision ${revision.text}. The files are taken as they are, and may differ from it. If they are that revision, end the setting repository with #${revision.text}.`,
    );
  return new Tree(step);
}
