import type { ScenarioFile } from '../../../model/file-set.ts';
import { at, type MapNode, type Node } from '../../../model/node.ts';
import { headOriginOf, placeText } from '../../../model/origin.ts';
import { kubectlDialect } from '../../../read/dialect.ts';
import { kustomizeDialect } from '../core/dialect.ts';
import { mapChildren } from '../core/edit.ts';
import { kustomizeReleases } from '../core/releases.ts';
import { fail, type Run } from '../core/run.ts';
import { documentsOf, firstDocument, sourceOf, startOf } from '../load/load.ts';

const mergesAsManifests = kustomizeReleases.change(
  '5.4.0',
  'A values file that valuesInline is merged with is read as manifests are, so plain yes and off are strings. A key has to be a map, a list or a single value in both.',
);

const KINDS = { scalar: 'a single value', list: 'a list', map: 'a map' } as const;

function checkKinds(inline: Node, own: Node, path: readonly string[]): void {
  if (inline.type !== own.type) {
    const cause = `${path.join('.') || 'valuesInline'} is ${KINDS[inline.type]} here and ${KINDS[own.type]} at ${placeText(headOriginOf(own))}, and kustomize cannot merge those.`;
    const remedy = 'Set it in one of additionalValuesFiles, which Helm merges itself.';
    fail(inline, cause, { remedy, realError: 'could not merge values: wrong node kind' });
  }
  for (const key of inline.type === 'map' ? inline.entries.keys() : []) {
    const [first, second] = [at(inline, key), at(own, key)];
    if (first && second) checkKinds(first, second, [...path, key]);
  }
}

/** The same node where both programs read all of it alike. */
function retyped<N extends Node>(node: N): N {
  if (node.type !== 'scalar') return mapChildren(node, retyped);
  const value = node.style === 'plain' ? kustomizeDialect.plain(node.text) : undefined;
  return typeof value === 'string' && value !== node.value ? { ...node, value, text: value } : node;
}

/** The values of a file that `valuesInline` is merged with, where kustomize reads them otherwise than Helm would. */
export function rereadValues(run: Run, file: ScenarioFile | undefined, inline: MapNode): MapNode | undefined {
  if (!file || !mergesAsManifests.in(run.settings)) return undefined;
  const root = firstDocument(run, file)?.root;
  if (!root) {
    const more = { remedy: 'Write {} in it.', realError: 'could not parse values file into rnode: EOF' };
    fail(startOf(file), 'This values file is empty, and kustomize cannot merge valuesInline with that.', more);
  }
  if (root.type !== 'map') return undefined;
  checkKinds(inline, root, []);
  const values = retyped(root);
  const dropsDocuments = documentsOf(sourceOf(file), kubectlDialect, run.caches).length > 1;
  return values !== root || dropsDocuments ? values : undefined;
}

/** The entries of an edited copy that are not those of its original. */
export function changedIn(edited: MapNode, original: Node | undefined): MapNode {
  const entries = [...edited.entries].flatMap(([key, child]): [string, Node][] => {
    const before = original?.type === 'map' ? original.entries.get(key) : undefined;
    return child === before ? [] : [[key, child.type === 'map' ? changedIn(child, before) : child]];
  });
  return { ...edited, entries: new Map(entries) };
}
