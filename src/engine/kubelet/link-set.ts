import { derived } from '../model/caches.ts';
import type { ApiObject, Cluster } from '../model/cluster.ts';
import type { Definition, LinkSet } from '../model/definition.ts';
import { booleanAt } from '../model/node.ts';
import { originOf } from '../model/origin.ts';
import type { Pod } from '../model/pod.ts';
import { listed } from '../model/prose.ts';
import { sameValue, unknown } from '../model/value.ts';
import { apiServerLinks, apiServerService, hasClusterIp, type Link, linksOf } from './links.ts';
import { SERVICE } from './precedence.ts';

/** A Service's definitions stay the same objects while it does, and so do their rows. */
const definitionsOf = derived((links: readonly Link[]): readonly Definition[] => {
  const { service, span } = links[0] ?? {};
  if (!service) return [];
  const source = `Service ${service.name}`;
  const origin = originOf(span);
  const holder = { kind: 'Service', ...service } as const;
  const remark = service.name === 'kubernetes' ? 'The API server’s Service is linked even with links off.' : undefined;
  return links.map(({ value }) => ({ column: SERVICE, value, source, origin, holder, remark }));
});

function makeSet(apiServer: readonly Link[], candidates: readonly ApiObject[]): LinkSet {
  const services = candidates.filter(hasClusterIp);
  const isReplaced = services.some(({ name }) => name === 'kubernetes');
  const definitions = new Map<string, Definition[]>();
  const contested = new Set<string>();
  for (const links of [isReplaced ? [] : apiServer, ...services.map(linksOf)]) {
    definitionsOf(links).forEach((definition, index) => {
      const { name } = links[index] as Link;
      const others = definitions.get(name)?.filter(({ source }) => source !== definition.source);
      if (others?.some(({ value }) => !sameValue(value, definition.value))) contested.add(name);
      definitions.set(name, others ? [...others, definition] : [definition]);
    });
  }
  for (const name of contested) {
    const rivals = definitions.get(name) ?? [];
    const value = unknown(`link of ${listed(rivals.map(({ source }) => source)).replace(' and ', ' or ')}`);
    rivals.push({ ...(rivals.at(-1) as Definition), value, source: 'one of these Services, at random' });
  }
  return { services, byName: definitions, contested: [...contested] };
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
