import { mapNode, withEntry } from '../../../model/build.ts';
import { defineRule } from '../../../model/finding.ts';
import { at, isNull, itemsAt, type MapNode, type Node, toJson } from '../../../model/node.ts';
import { headOriginOf, placeText } from '../../../model/origin.ts';
import { baseName, joinPath } from '../../../model/paths.ts';
import { kubectlDialect } from '../../../read/dialect.ts';
import { readDocuments } from '../../../read/documents.ts';
import { withPast } from '../composed.ts';
import type { Step } from '../step.ts';
import type { Tree } from '../tree.ts';

const listReplaced = defineRule(
  'argo-source-file-replaces-list',
  'warning',
  'An `.argocd-source.yaml` replaces a list of the Application whole, such as its `parameters`.',
  'Move the Application’s entries into that file, or take the list out of it.',
);

const FIXED_FIELDS = ['chart', 'path', 'repoURL', 'targetRevision'];
const LISTS = [
  'helm.parameters',
  'helm.valueFiles',
  'helm.fileParameters',
  'kustomize.patches',
  'kustomize.components',
  'kustomize.images',
];

/** A JSON merge patch: maps merge, a null deletes, and all else is replaced. */
export function mergePatch(base: Node | undefined, patch: MapNode, reason: string): MapNode {
  const entries = new Map(base?.type === 'map' ? base.entries : []);
  for (const [key, child] of patch.entries) {
    const earlier = entries.get(key);
    const past =
      earlier &&
      ({ node: earlier, loss: earlier.type === 'scalar' ? 'shadowed' : 'removed', reason, cause: child } as const);
    if (isNull(child)) entries.delete(key);
    else entries.set(key, child.type === 'map' ? mergePatch(earlier, child, reason) : withPast(child, past));
  }
  return { ...(base?.type === 'map' ? base : patch), entries };
}

function noteReplacedLists(step: Step, source: MapNode, patch: MapNode, name: string): void {
  for (const field of LISTS) {
    const [own, other] = [source, patch].map((node) => at(node, ...field.split('.')));
    const kept = new Set(itemsAt(other).map((item) => JSON.stringify(toJson(item))));
    if (!other || itemsAt(own).every((item) => kept.has(JSON.stringify(toJson(item))))) continue;
    const summary = `This list does nothing: ${name} replaces ${field} whole, at ${placeText(headOriginOf(other))}.`;
    step.say(listReplaced({ at: headOriginOf(own), summary, remedy: `Move these entries into ${name}.` }));
  }
}

/** A source after the `.argocd-source` files of its folder. */
export function withOverrides(step: Step, source: MapNode, tree: Tree, folder: string): MapNode {
  return ['.argocd-source.yaml', `.argocd-source-${step.subject.name}.yaml`].reduce((merged, name) => {
    const file = tree.file(joinPath(folder, name), 'values');
    if (!file) return merged;
    const { root = mapNode([]), problem } =
      readDocuments(file.name, file.text, kubectlDialect, step.context.caches)[0] ?? {};
    if (problem || root.type !== 'map')
      return step.fail(problem ?? root, `${name} cannot be read. ${problem?.text ?? 'It has to be a map.'}`);
    const patch = FIXED_FIELDS.reduce((node, field) => withEntry(node, field, undefined), root);
    noteReplacedLists(step, merged, patch, baseName(name));
    return mergePatch(merged, patch, `${name} is laid over the Application’s source, and replaces it.`);
  }, source);
}
