import { CONTAINER_LISTS } from '../api-server/validate-pod.ts';
import { disableServiceLinks } from '../fixes/edits.ts';
import type { Fix } from '../model/finding.ts';
import { flatMap } from '../model/lists.ts';
import { at, itemsAt, mapAt, mapsAt, textAt } from '../model/node.ts';
import type { ContainerContext } from './context.ts';
import { linkSetOf } from './link-set.ts';

/** True where some container of the pod has a `$(NAME)` of a link that it would lose with links off. */
function refersToLinks({ pod, cluster }: Pick<ContainerContext, 'pod' | 'cluster'>, spared?: string): boolean {
  const spec = mapAt(pod.workload.template, 'spec');
  const { byName } = linkSetOf({ ...pod, host: undefined }, cluster);
  return flatMap(CONTAINER_LISTS, (list) => mapsAt(spec, list)).some((container) => {
    const env = itemsAt(container, 'env');
    const own = new Set(env.map((entry) => textAt(entry, 'name')));
    const isLost = (name: string): boolean =>
      byName.has(name) && !own.has(name) && !name.startsWith('KUBERNETES_') && name !== spared;
    const nodes = [
      ...env.map((entry) => at(entry, 'value')),
      ...itemsAt(container, 'command'),
      ...itemsAt(container, 'args'),
    ];
    const references = nodes
      .map((node) => textAt(node))
      .join('\n')
      .match(/(?<=\$\()\w+(?=\))/g);
    return references?.some(isLost);
  });
}

/** `spared` is a name that has another source to fall back on. An operator's pod has no text of its own to edit. */
export function linksOffFix(context: Pick<ContainerContext, 'pod' | 'cluster'>, spared?: string): Fix | undefined {
  const { system, owner, template } = context.pod.workload;
  const spec = system || owner.fragment || refersToLinks(context, spared) ? undefined : mapAt(template, 'spec');
  return spec && disableServiceLinks(spec);
}
