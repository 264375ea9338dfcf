import { TEMPLATE_PATHS } from '../../api-server/validate-workload.ts';
import { derived } from '../../model/caches.ts';
import { typeOf } from '../../model/cluster.ts';
import type { Manifest } from '../../model/manifest.ts';
import { itemsAt, type MapNode, textAt } from '../../model/node.ts';
import { baseName } from '../../model/paths.ts';

/** Just enough of an object to tell whether another file defines it too. */
export interface Definition {
  /** Its type, namespace and name. */
  readonly key: string;
  /** For a workload: its key with the names of its images, less their registries and tags. */
  readonly program?: string;
  /** True for what `kubectl get` printed. */
  readonly isFromCluster: boolean;
}

const describe = derived((node: MapNode) => {
  const group = (textAt(node, 'apiVersion') ?? '').replace(/\/?[^/]*$/, '');
  const type = typeOf({ group, kind: textAt(node, 'kind') ?? '' });
  const template = TEMPLATE_PATHS.get(type);
  const imageOf = (image = ''): string => baseName(image).replace(/[:@].*/s, '');
  return {
    type,
    images: template && itemsAt(node, ...template, 'spec', 'containers').map((each) => imageOf(textAt(each, 'image'))),
    isFromCluster: ['uid', 'resourceVersion'].some((field) => textAt(node, 'metadata', field)),
  };
});

export function definitionsOf(manifests: readonly Manifest[], namespace: string): Definition[] {
  return manifests.flatMap(({ node, fragment, defaultNamespace = namespace }) => {
    const name = textAt(node, 'metadata', 'name');
    if (!name || fragment) return [];
    const { type, images, isFromCluster } = describe(node);
    const key = `${type}/${textAt(node, 'metadata', 'namespace') || defaultNamespace}/${name}`;
    return { key, program: images && `${key} ${images[0]}`, isFromCluster };
  });
}
