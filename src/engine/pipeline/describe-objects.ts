import { slipsIn } from '../findings/slips.ts';
import { placesOfName, strayNames } from '../findings/stray-names.ts';
import { type Datum, dataOf, formerDataOf } from '../kubelet/data.ts';
import { hasClusterIp, linksOf } from '../kubelet/links.ts';
import { derived } from '../model/caches.ts';
import { type ApiObject, typeOf } from '../model/cluster.ts';
import { at, itemsAt, type Node, textAt } from '../model/node.ts';
import { entryOriginOf, type Origin, originOf, placeOf } from '../model/origin.ts';
import type { ClusterObjects, DataObject, KeyPlace, Mention, Report, ServiceObject } from '../report.ts';
import type { Files } from '../scenario.ts';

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

function mentionsOf(
  slips: readonly Mention[],
  data: readonly DataObject[],
  { containers, findings }: Pick<Report, 'containers' | 'findings'>,
  files: Files,
): Mention[] {
  const linesByFile = new Map<string | undefined, Set<number>>();
  const note = ({ file, line = 1, endLine = line }: Partial<Origin> = {}): void => {
    const lines = linesByFile.get(file) ?? new Set();
    for (let each = line; each <= endLine; each += 1) lines.add(each);
    linesByFile.set(file, lines);
  };
  for (const slip of slips) note(slip);
  for (const { keys } of data) for (const key of keys) note(key.entry);
  for (const { ownEnv, unset } of containers) {
    const candidates = [
      ...ownEnv.flatMap(({ winner, shadowed }) => [winner, ...shadowed]),
      ...unset.flatMap((row) => row.candidates),
    ];
    for (const candidate of candidates) for (const place of [candidate, candidate.via]) note(place);
  }
  return [...slips, ...strayNames(files, findings, (file, line) => linesByFile.get(file)?.has(line) === true)];
}

/** The ConfigMaps, Secrets and Services of a cluster as plain data, from which queries are answered. */
export function describeObjects(
  objects: readonly ApiObject[],
  { containers, findings }: Pick<Report, 'containers' | 'findings'>,
  files: Files,
): ClusterObjects {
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
  let mentions: readonly Mention[] | undefined;
  const described = {
    data,
    services: objects.filter((object) => typeOf(object) === 'Service').map(describeService),
    get mentions(): readonly Mention[] {
      mentions ??= mentionsOf(objects.flatMap(slipsIn), data, { containers, findings }, files);
      return mentions;
    },
  };
  return Object.defineProperty(described, 'placesOf', { value: (name: string) => placesOfName(name, files, findings) });
}
