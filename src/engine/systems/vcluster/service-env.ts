import { apiServerLinks, apiServerService, type Link, linksOf } from '../../kubelet/links.ts';
import type { ApiObject, Cluster } from '../../model/cluster.ts';
import { itemsAt, type MapNode, type Past, type Writer } from '../../model/node.ts';
import { byText } from '../../model/prose.ts';
import type { Releases } from '../../model/release.ts';
import { sameValue, unknown } from '../../model/value.ts';
import { credited, ignored, literal, nameOf, withItems } from '../entries.ts';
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
  wins: 'vcluster writes the Service links into env, where they beat envFrom.',
};

/** The variables that vcluster has for the pods of one namespace. */
export interface ServiceEnv {
  /** By name, in order. */
  readonly entries: ReadonlyMap<string, MapNode>;
  /** Links whose name another Service takes. */
  readonly lost: readonly Past[];
}

const entryByLink = new WeakMap<Link, MapNode>();

function entryOf(link: Link): MapNode {
  const { name, value, span, service } = link;
  const entry = entryByLink.get(link) ?? {
    ...credited(literal(name, value, span), VCLUSTER, `vcluster, for Service ${service.name}`),
    service,
  };
  entryByLink.set(link, entry);
  return entry;
}

const UNKNOWN_API_SERVER = apiServerLinks(unknown('clusterIP of vcluster’s own Service'));
const fixedByService = new WeakMap<ApiObject, readonly Link[]>();

/** The eight `KUBERNETES_*` variables: the virtual Service gives the address, and the port is always 443. */
function fixedLinks(cluster: Cluster): readonly Link[] {
  const service = apiServerService(cluster);
  const host = service && linksOf(service)[0];
  if (!service || typeof host?.value !== 'string') return UNKNOWN_API_SERVER;
  const links = fixedByService.get(service) ?? apiServerLinks(host.value, host.span);
  fixedByService.set(service, links);
  return links;
}

export const isFixedName = (name: string): boolean => UNKNOWN_API_SERVER.some((link) => link.name === name);

function makeServiceEnv(services: readonly ApiObject[], fixed: readonly Link[]): ServiceEnv {
  const rivals = new Map<string, Link[]>();
  for (const link of services.flatMap(linksOf)) {
    const others = rivals.get(link.name)?.filter(({ service }) => service.name !== link.service.name) ?? [];
    rivals.set(link.name, [...others, link]);
  }
  const lost: Past[] = [];
  const chosen = new Map(fixed.map((link) => [link.name, link]));
  for (const [name, links] of rivals) {
    const [first] = links as [Link];
    const isTaken = chosen.has(name);
    if (!isTaken && links.every(({ value }) => sameValue(value, first.value))) {
      chosen.set(name, first);
      continue;
    }
    const names = links.map(({ service }) => `Service ${service.name}`).join(' or ');
    if (!isTaken) chosen.set(name, { ...first, value: unknown(`link of ${names}`) });
    const reason = isTaken
      ? 'vcluster’s eight KUBERNETES_* variables overwrite links of the same name.'
      : 'Another Service makes the same name, and vcluster picks one at random for each pod.';
    for (const link of links) {
      if (!isTaken || link.service.namespace !== 'default')
        lost.push({ node: entryOf(link), loss: 'shadowed', reason });
    }
  }
  const sorted = [...chosen].sort(([a], [b]) => byText(a, b));
  return { entries: new Map(sorted.map(([name, link]) => [name, entryOf(link)])), lost };
}

const NO_SERVICES: readonly ApiObject[] = [];
const envs = new WeakMap<readonly ApiObject[], WeakMap<readonly Link[], ServiceEnv>>();

/** All pods of a namespace share the result. Without a namespace, only the eight fixed variables. */
export function serviceEnvOf(cluster: Cluster, namespace: string | undefined): ServiceEnv {
  const services = namespace === undefined ? NO_SERVICES : cluster.list('Service', namespace);
  const fixed = fixedLinks(cluster);
  const byFixed = envs.get(services) ?? new WeakMap<readonly Link[], ServiceEnv>();
  const env = byFixed.get(fixed) ?? makeServiceEnv(services, fixed);
  envs.set(services, byFixed.set(fixed, env));
  return env;
}

/** Adds the variables whose names the container's `env` leaves free. `envFrom` is not consulted. */
export function withServiceEnv(container: MapNode, { entries, lost }: ServiceEnv, releases: Releases): MapNode {
  const own = itemsAt(container, 'env');
  const dropped = new Map<MapNode, Past>();
  for (const entry of own) {
    const link = entries.get(nameOf(entry));
    if (link) dropped.set(link, ignored(link, 'vcluster leaves out a link whose name is in env.', entry));
  }
  const added = [...entries.values()].filter((entry) => !dropped.has(entry));
  const items = linksComeFirst.in(releases) ? [...added, ...own] : [...own, ...added];
  return withItems(container, 'env', items, [...lost, ...dropped.values()]);
}
