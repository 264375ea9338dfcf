import type { Caveat } from '../../../model/caveat.ts';
import type { Manifest } from '../../../model/manifest.ts';
import { textAt } from '../../../model/node.ts';
import { originOf, type Span } from '../../../model/origin.ts';

/**
 * Without a cluster, `.Capabilities.APIVersions` has old group versions and no kinds. This gives a caveat for each kind
 * that a chart has asked about, and then printed in a version that `served` lacks.
 */
export function apiCaveats(
  asked: ReadonlyMap<string, Span | undefined>,
  served: readonly string[],
  made: readonly Manifest[],
): Caveat[] {
  const caveats = new Map<string, Caveat>();
  for (const { node } of made) {
    const [version = '', kind] = [textAt(node, 'apiVersion'), textAt(node, 'kind')];
    const current = served.find((each) => each.endsWith(`/${kind}`));
    if (!current || served.includes(`${version}/${kind}`) || !/v\d+(?:alpha|beta)/.test(version)) continue;
    const question = asked.has(current) ? current : version;
    if (!asked.has(question) || caveats.has(current)) continue;
    const remedy = question === current ? ` --api-versions ${current} gives the answer of a cluster.` : '';
    const message = `The chart asks whether the cluster has ${question}. It is rendered as by helm template, which asks no cluster, and helm install may give ${kind} another apiVersion than ${version}.${remedy}`;
    caveats.set(current, { ...originOf(asked.get(question)), message });
  }
  return [...caveats.values()];
}
