import { type Datum, dataOf, formerDataOf } from '../kubelet/data.ts';
import { hasClusterIp, linksOf } from '../kubelet/links.ts';
import { derived } from '../model/caches.ts';
import { type ApiObject, typeOf } from '../model/cluster.ts';
import { at, itemsAt, type Node, textAt } from '../model/node.ts';
import { entryOriginOf, originOf, placeOf } from '../model/origin.ts';
import type { ClusterObjects, DataObject, KeyPlace, ServiceObject } from '../report.ts';

const ASSIGNED_NAME = /^[ \t]*(?:export[ \t]+)?([A-Za-z_][\w.-]*)=(?!=*$)/gm;

/** A Secret's value of one line may be a password with `=` in it, whose front part is no name. */
function assignedNames({ value }: Datum, isSecret: boolean): string[] {
  if (typeof value !== 'string' || (isSecret && !/^[A-Z]+(?:_[A-Z\d]+)+=|\n./.test(value))) return [];
  return Array.from(value.matchAll(ASSIGNED_NAME), ([, name = '']) => name);
}

const keysOf = derived((object: ApiObject): readonly KeyPlace[] => {
  const placeOfKey = (key: string, { node }: Datum): KeyPlace => ({
    ...originOf(node),
    key,
    entry: entryOriginOf(node),
  });
  return [
    ...Array.from(dataOf(object), ([key, datum]) => {
      const assigns = assignedNames(datum, object.kind === 'Secret' || datum.node.secret === true);
      return { ...placeOfKey(key, datum), ...(assigns.length > 0 && { assigns }) };
    }),
    ...[...formerDataOf(object)].flatMap(([key, pasts]) =>
      pasts.map((datum) => ({ ...placeOfKey(key, datum), loss: datum.past.reason })),
    ),
  ];
});

/** The volumes of an object, wherever its kind keeps its pod template. */
function volumesOf(node: Node): Node[] {
  if (node.type !== 'map') return [];
  return [...itemsAt(node, 'volumes'), ...[...node.entries.values()].flatMap(volumesOf)];
}

/** As `kind/namespace/name`. */
const mountsOf = derived(({ node, namespace }: ApiObject): readonly string[] =>
  volumesOf(node)
    .flatMap((volume) => [volume, ...itemsAt(volume, 'projected', 'sources')])
    .flatMap((source) => {
      const configMap = textAt(source, 'configMap', 'name');
      const secret = textAt(source, 'secret', 'name') ?? textAt(source, 'secret', 'secretName');
      return configMap ? [`ConfigMap/${namespace}/${configMap}`] : secret ? [`Secret/${namespace}/${secret}`] : [];
    }),
);

const refusalOf = ({ refusal }: ApiObject): Pick<DataObject, 'refusal'> =>
  refusal ? { refusal: placeOf(refusal) ?? {} } : {};

const describeService = derived((service: ApiObject): ServiceObject => {
  const { node, namespace, name } = service;
  const isExternal = textAt(node, 'spec', 'type') === 'ExternalName';
  return {
    ...originOf(at(node, 'metadata', 'name')),
    namespace,
    name,
    ...refusalOf(service),
    address: hasClusterIp(service) ? 'clusterIP' : isExternal ? 'ExternalName' : 'headless',
    links: linksOf(service).map((link) => link.name),
  };
});

/** The ConfigMaps, Secrets and Services of a cluster as plain data, from which queries are answered. */
export function describeObjects(objects: readonly ApiObject[]): ClusterObjects {
  const mounters = new Map<string, string[]>();
  for (const object of objects) {
    const title = `${object.kind}/${object.name}`;
    for (const mount of mountsOf(object)) if (!mounters.get(mount)?.push(title)) mounters.set(mount, [title]);
  }
  const data = objects.flatMap((object): DataObject[] => {
    const [kind, { namespace, name }] = [typeOf(object), object];
    if (kind !== 'ConfigMap' && kind !== 'Secret') return [];
    const mountedBy = mounters.get(`${kind}/${namespace}/${name}`) ?? [];
    return [{ kind, namespace, name, ...refusalOf(object), keys: keysOf(object), mountedBy }];
  });
  return { data, services: objects.filter((object) => typeOf(object) === 'Service').map(describeService) };
}
