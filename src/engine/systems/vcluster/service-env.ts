import { dataOf } from '../../kubelet/data.ts';
import { linkSetOf } from '../../kubelet/link-set.ts';
import { apiServerLinks, apiServerService, linksOf } from '../../kubelet/links.ts';
import { envLayer } from '../../kubelet/precedence.ts';
import { objectNode } from '../../model/build.ts';
import type { Cluster } from '../../model/cluster.ts';
import type { Definition, LinkSet } from '../../model/definition.ts';
import type { EnvEntry } from '../../model/env-entry.ts';
import { at, itemsAt, type MapNode, type Past, textAt, type Writer } from '../../model/node.ts';
import type { Span } from '../../model/origin.ts';
import type { Pod } from '../../model/pod.ts';
import { byText } from '../../model/prose.ts';
import { unknown, type Value } from '../../model/value.ts';
import { credited, ignored, literal, nameOf, withItems } from '../entries.ts';
import { MapWithout } from './map-without.ts';
import { vclusterReleases } from './releases.ts';

export const linksComeFirst = vclusterReleases.change(
  '0.4.4',
  'The Service variables stand in front of env, so that env can refer to them. Before, they came after it.',
);
vclusterReleases.change('0.5.0', 'The Service variables are no longer repeated after env. No value changes.');

export const VCLUSTER: Writer = {
  id: 'vcluster',
  layer: 'vcluster',
  title: 'vcluster',
  detail: 'Service links in env',
  rank: -1,
  wins: 'vcluster writes the Service links into env.',
};

const UNKNOWN_ADDRESS = unknown('clusterIP of vcluster’s own Service');
const FIXED_NAMES = new Set(apiServerLinks(UNKNOWN_ADDRESS).map(({ name }) => name));

/** True for the eight `KUBERNETES_*` variables, which vcluster adds with links on or off. */
export const isFixedName = (name: string): boolean => FIXED_NAMES.has(name);

/**
 * The variables that vcluster has for the pods of one namespace. It writes them all into every `env`, but one with no
 * rival there acts just like a link of the kubelet's. So only the others become entries, and the rest stay shared.
 */
export interface ServiceEnv {
  /** The host kubelet's eight links, and vcluster's under all other names. */
  readonly shared: LinkSet;
  readonly hostOnly: LinkSet;
  readonly fixed: ReadonlyMap<string, EnvEntry>;
  /** The links of a Service called `kubernetes` that the eight overwrite. */
  readonly lost: readonly Past[];
}

function entryOf(
  name: string,
  value: Value,
  { namespace, name: service }: { namespace: string; name: string },
  from?: Span,
): EnvEntry {
  const entry = credited(literal(name, value, from), VCLUSTER, `vcluster, for Service ${service}`);
  return { ...entry, service: { namespace, name: service } };
}

function entryOfDefinition(
  name: string,
  { value, holder = { kind: 'Service', namespace: '', name: '' } }: Definition,
  cluster: Cluster,
): EnvEntry {
  return entryOf(
    name,
    value,
    holder,
    at(cluster.get('Service', holder.namespace, holder.name)?.node, 'metadata', 'name'),
  );
}

/** The virtual Service `default/kubernetes` has the address, and the port is always 443. */
function fixedEntries(cluster: Cluster): Map<string, EnvEntry> {
  const service = apiServerService(cluster);
  const [given] = service ? linksOf(service) : [];
  const links =
    typeof given?.value === 'string' ? apiServerLinks(given.value, given.span) : apiServerLinks(UNKNOWN_ADDRESS);
  return new Map(links.map(({ name, value, service, span }) => [name, entryOf(name, value, service, span)]));
}

function makeServiceEnv(virtual: LinkSet, hostOnly: LinkSet, cluster: Cluster): ServiceEnv {
  const definitions = new Map(hostOnly.byName);
  const lost: Past[] = [];
  const listsApiServer = virtual.services.some(({ name }) => name === 'kubernetes');
  for (const [name, rivals] of virtual.byName) {
    const last = rivals.at(-1) as Definition;
    const isApiServer = last.holder?.name === 'kubernetes' && last.holder.namespace === 'default';
    if (isFixedName(name) && !isApiServer) {
      const reason = 'vcluster’s eight KUBERNETES_* variables overwrite links of the same name.';
      lost.push({ node: entryOfDefinition(name, last, cluster), loss: 'shadowed', reason });
    } else if (!isFixedName(name) && (listsApiServer || !isApiServer)) {
      const remark =
        rivals.length > 1 ? 'Several Services make this name, and vcluster picks one at random.' : undefined;
      definitions.set(
        name,
        rivals.map((definition) => ({ ...definition, column: envLayer(VCLUSTER), remark })),
      );
    }
  }
  return { shared: { ...virtual, byName: definitions }, hostOnly, fixed: fixedEntries(cluster), lost };
}

/** vcluster makes the same links as a kubelet of the virtual cluster would. `host` is that of the pod's copy. */
export function serviceEnvOf(pod: Pod, host: Pod['host'], cluster: Cluster): ServiceEnv {
  const virtual = linkSetOf(pod, cluster);
  const envs = cluster.caches.weak<LinkSet, ServiceEnv>(serviceEnvOf);
  const env =
    envs.get(virtual) ??
    makeServiceEnv(
      virtual,
      linkSetOf({ ...pod, host, spec: objectNode({ enableServiceLinks: false }) }, cluster),
      cluster,
    );
  envs.set(virtual, env);
  return env;
}

function envFromNames(container: MapNode, namespace: string, cluster: Cluster): string[] {
  return itemsAt(container, 'envFrom').flatMap((entry) => {
    const kind = at(entry, 'secretRef') ? 'Secret' : 'ConfigMap';
    const name = textAt(entry, kind === 'Secret' ? 'secretRef' : 'configMapRef', 'name') ?? '';
    const object = cluster.get(kind, namespace, name) ?? cluster.refused(kind, namespace, name);
    return Array.from(object ? dataOf(object).keys() : [], (key) => (textAt(entry, 'prefix') ?? '') + key);
  });
}

/** Adds the variables whose names the container's `env` leaves free. vcluster does not consult `envFrom`. */
export function withServiceEnv(
  container: MapNode,
  { shared, fixed, lost }: ServiceEnv,
  namespace: string,
  cluster: Cluster,
): MapNode {
  const own = itemsAt(container, 'env');
  const ownByName = new Map(own.map((entry) => [nameOf(entry), entry]));
  const comeFirst = linksComeFirst.in(cluster.settings);
  const names = comeFirst
    ? [...fixed.keys(), ...ownByName.keys(), ...envFromNames(container, namespace, cluster)]
    : shared.byName.keys();
  const added: EnvEntry[] = [];
  const dropped = [...lost];
  for (const name of [...new Set(names)].filter((each) => shared.byName.has(each)).sort(byText)) {
    const link = fixed.get(name) ?? entryOfDefinition(name, shared.byName.get(name)?.at(-1) as Definition, cluster);
    const rival = ownByName.get(name);
    if (rival) dropped.push(ignored(link, 'vcluster leaves out a link whose name is in env.', rival));
    else added.push(link);
  }
  return withItems(container, 'env', comeFirst ? [...added, ...own] : [...own, ...added], dropped);
}

/** The shared links of a container that `withServiceEnv` has edited. */
export function sharedLinks(container: MapNode, { shared, hostOnly }: ServiceEnv, cluster: Cluster): LinkSet {
  if (!linksComeFirst.in(cluster.settings)) return hostOnly;
  const taken = new Set(
    itemsAt(container, 'env')
      .map(nameOf)
      .filter((name) => shared.byName.has(name) && !isFixedName(name)),
  );
  return taken.size > 0 ? { ...shared, byName: new MapWithout(shared.byName, taken) } : shared;
}
