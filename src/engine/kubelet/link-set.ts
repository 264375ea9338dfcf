import { derived } from '../model/caches.ts';
import type { ApiObject, Cluster } from '../model/cluster.ts';
import { booleanAt } from '../model/node.ts';
import { originOf } from '../model/origin.ts';
import type { Pod } from '../model/pod.ts';
import { listed } from '../model/prose.ts';
import { sameValue, unknown } from '../model/value.ts';
import type { Offer } from './ledger.ts';
import { apiServerLinks, apiServerService, hasClusterIp, type Link, linksOf } from './links.ts';
import { SERVICE } from './precedence.ts';

/** The Service links of a pod. All pods of a namespace share one set. */
export interface LinkSet {
  /** The linked Services of the files. */
  readonly services: readonly ApiObject[];
  /** The last offer of a name is the one that holds. */
  readonly offers: ReadonlyMap<string, readonly Offer[]>;
  /** The names that several Services make with different values. */
  readonly contested: readonly string[];
}

const offerOf = derived(
  ({ value, service, span }: Link): Offer => ({
    column: SERVICE,
    value,
    source: `Service ${service.name}`,
    origin: originOf(span),
    holder: { kind: 'Service', ...service },
    remark: service.name === 'kubernetes' ? 'The API server’s Service is linked even with links off.' : undefined,
  }),
);

function makeSet(apiServer: readonly Link[], candidates: readonly ApiObject[]): LinkSet {
  const services = candidates.filter(hasClusterIp);
  const isReplaced = services.some(({ name }) => name === 'kubernetes');
  const offers = new Map<string, Offer[]>();
  const contested = new Set<string>();
  for (const links of [isReplaced ? [] : apiServer, ...services.map(linksOf)]) {
    for (const link of links) {
      const offer = offerOf(link);
      const others = (offers.get(link.name) ?? []).filter(({ source }) => source !== offer.source);
      if (others.some(({ value }) => !sameValue(value, offer.value))) contested.add(link.name);
      offers.set(link.name, [...others, offer]);
    }
  }
  for (const name of contested) {
    const rivals = offers.get(name) ?? [];
    const value = unknown(`link of ${listed(rivals.map(({ source }) => source)).replace(' and ', ' or ')}`);
    rivals.push({ ...(rivals.at(-1) as Offer), value, source: 'one of these Services, at random' });
  }
  return { services, offers, contested: [...contested] };
}

const NO_SERVICES: readonly ApiObject[] = [];
const UNGIVEN = apiServerLinks(unknown('clusterIP of Service kubernetes'));

export const linksEnabled = (pod: Pod): boolean => booleanAt(pod.spec, 'enableServiceLinks') !== false;

export function linkSetOf(pod: Pod, cluster: Cluster): LinkSet {
  const services = linksEnabled(pod) ? cluster.list('Service', pod.namespace) : NO_SERVICES;
  if (pod.host) return makeSet(apiServerLinks(pod.host.apiServerAddress), services);
  const given = apiServerService(cluster);
  const apiServer = given ? linksOf(given) : UNGIVEN;
  return cluster.caches.recent<{ apiServer: readonly Link[]; set: LinkSet }>(linkSetOf, services).get(
    (known) => known.apiServer === apiServer,
    () => ({ apiServer, set: makeSet(apiServer, services) }),
  ).set;
}
