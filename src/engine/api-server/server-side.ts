import { type ApiObject, typeOf } from '../model/cluster.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import { at, itemsAt, type Node, textAt } from '../model/node.ts';
import { headOriginOf, placeText } from '../model/origin.ts';
import { listed } from '../model/prose.ts';
import { CONTAINER_LISTS } from './validate-pod.ts';
import { TEMPLATE_PATHS } from './validate-workload.ts';

const duplicate = defineRule(
  'server-side-duplicate',
  'error',
  'Server-side apply, which Helm 4 and Flux use, refuses a name twice in `env`, or a port twice.',
  'Keep one entry for each name or port.',
);

/** For each list of a container, the key by which server-side apply tells its items apart, as its errors print it. */
const KEYS: readonly (readonly [string, (item: Node) => string])[] = [
  ['env', (item) => `name="${textAt(item, 'name') ?? ''}"`],
  ['ports', (item) => `containerPort=${textAt(item, 'containerPort')},protocol="${textAt(item, 'protocol') ?? 'TCP'}"`],
];

function duplicatesIn(container: Node, path: string, kind: string): Finding[] {
  return KEYS.flatMap(([field, keyOf]) => {
    const byKey = new Map<string, Node[]>();
    for (const item of itemsAt(container, field))
      if (!byKey.get(keyOf(item))?.push(item)) byKey.set(keyOf(item), [item]);
    return [...byKey].flatMap(([key, copies]) => {
      const variable = field === 'env' ? textAt(copies[0], 'name') : undefined;
      if (copies.length < 2 || (field === 'env' && !variable)) return [];
      const places = copies.map((item) => headOriginOf((variable && at(item, 'name')) || item));
      return duplicate({
        at: places.at(-1),
        summary: `${variable ?? 'One port'} is in ${field} at ${listed(places.map(placeText))}, so server-side apply refuses the whole ${kind}. Client-side apply, as in Helm 3, takes it${variable ? ' and lets the last one win' : ''}.`,
        remedy: 'Keep one.',
        realError: `failed to create typed patch object: ${path}.${field}: duplicate entries for key [${key}]`,
        variable,
        related: places.slice(0, -1).filter((place) => place !== undefined),
      });
    });
  });
}

/** What server-side apply refuses and client-side apply takes. */
export function checkServerSide(object: ApiObject): Finding[] {
  const template = TEMPLATE_PATHS.get(typeOf(object));
  if (!template) return [];
  const path = [...template, 'spec'];
  return CONTAINER_LISTS.flatMap((list) =>
    itemsAt(object.node, ...path, list).flatMap((container) =>
      duplicatesIn(container, `.${path.join('.')}.${list}[name="${textAt(container, 'name')}"]`, object.kind),
    ),
  );
}
