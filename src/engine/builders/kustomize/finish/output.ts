import { stringNode, withEntry } from '../../../model/build.ts';
import { entriesAt, type MapNode, mapAt } from '../../../model/node.ts';
import { joinPath, relativePath } from '../../../model/paths.ts';
import type { Level } from '../core/level.ts';
import { kustomizeReleases } from '../core/releases.ts';
import { type Resource, type Resources, rawAt } from '../core/resources.ts';
import { withStringMetadata } from '../core/scalars.ts';
import { isKustomizationName } from '../detect.ts';
import { scalarsAt } from '../load/kustomization.ts';

export const localLoads = kustomizeReleases.change(
  '4.4.0',
  'A local-config object is loaded, and can be a source in its own kustomization.',
);
export const localStays = kustomizeReleases.change(
  '5.0.0',
  'A local-config object stays until the end, so vars and overlays can read it.',
);

const dropsEmpty = kustomizeReleases.change('4.5.0', 'An empty map of annotations is always removed.');

export function isLocal(node: MapNode): boolean {
  const mark = mapAt(node, 'metadata', 'annotations')?.entries.get('config.kubernetes.io/local-config');
  return mark !== undefined && rawAt(mark) !== 'false';
}

export function dropLocal(resources: Resources): void {
  for (const resource of resources.find(undefined, ({ node }) => isLocal(node))) resources.remove(resource);
}

const BOOKKEEPING = /^((internal\.)?config\.kubernetes\.io\/(path|index|origin)|config\.k8s\.io\/id)$/;

function originText({ folder }: Level, { first, id }: Resource): string {
  const file = relativePath(folder, joinPath('', first.source?.file ?? ''));
  if (!isKustomizationName(file)) return `path: ${file}\n`;
  return `configuredIn: ${file}\nconfiguredBy:\n  apiVersion: builtin\n  kind: ${id.kind}Generator\n`;
}

/** An object as it is printed: its annotations are strings, without kustomize's own, and with its `buildMetadata`. */
export function printedForm(level: Level, resource: Resource): MapNode {
  const { run, kustomization } = level;
  let { node } = resource;
  const isUntouched = entriesAt(node, 'metadata', 'annotations').size + resource.earlier.length === 0;
  if (isUntouched && !dropsEmpty.in(run.settings)) return node;
  for (const key of entriesAt(node, 'metadata', 'annotations').keys()) {
    if (BOOKKEEPING.test(key)) node = withEntry(node, ['metadata', 'annotations', key], undefined);
  }
  for (const option of scalarsAt(kustomization, 'buildMetadata')) {
    const add = (field: string, key: string, text: string): MapNode =>
      withEntry(node, ['metadata', field, key], stringNode(text, option));
    if (option.text === 'originAnnotations')
      node = add('annotations', 'config.kubernetes.io/origin', originText(level, resource));
    if (option.text === 'managedByLabel')
      node = add('labels', 'app.kubernetes.io/managed-by', `kustomize-v${kustomizeReleases.chosen(run.settings)}`);
  }
  return withStringMetadata(run, node, 'annotations');
}
