import { derived } from '../model/caches.ts';
import type { ApiObject, Cluster } from '../model/cluster.ts';
import { linkPrefix } from '../model/link-prefix.ts';
import { at, itemsAt, mapsAt, numberAt, textAt } from '../model/node.ts';
import type { Span } from '../model/origin.ts';
import { concat, unknown, type Value } from '../model/value.ts';

/** One variable that a Service gives. */
export interface Link {
  readonly name: string;
  readonly value: Value;
  readonly service: { readonly namespace: string; readonly name: string };
  /** The Service's name in its file, which is what decides the variable's name. */
  readonly span?: Span;
}

interface Port {
  readonly name: string;
  readonly port: string;
  readonly protocol: string;
}

function makeLinks(service: Link['service'], ip: Value, isIpv6: boolean, ports: readonly Port[], span?: Span): Link[] {
  const [first] = ports;
  if (!first) return [];
  const links: Link[] = [];
  const prefix = linkPrefix(service.name);
  const add = (suffix: string, value: Value): void => {
    links.push({ name: `${prefix}_${suffix}`, value, service, span });
  };
  const host = isIpv6 ? concat('[', ip, ']') : ip;
  const url = ({ port, protocol }: Port): Value => concat(`${protocol.toLowerCase()}://`, host, `:${port}`);
  add('SERVICE_HOST', ip);
  add('SERVICE_PORT', first.port);
  for (const { name, port } of ports) if (name) add(`SERVICE_PORT_${linkPrefix(name)}`, port);
  add('PORT', url(first));
  for (const port of ports) {
    const stem = `PORT_${port.port}_${port.protocol.toUpperCase()}`;
    add(stem, url(port));
    add(`${stem}_PROTO`, port.protocol.toLowerCase());
    add(`${stem}_PORT`, port.port);
    add(`${stem}_ADDR`, ip);
  }
  return links;
}

function givenAddress({ node }: ApiObject): string {
  return textAt(node, 'spec', 'clusterIP') || textAt(itemsAt(node, 'spec', 'clusterIPs')[0]) || '';
}

/** False for headless and ExternalName Services. */
export const hasClusterIp = (service: ApiObject): boolean =>
  givenAddress(service) !== 'None' && textAt(service.node, 'spec', 'type') !== 'ExternalName';

export const linksOf = derived((service: ApiObject): readonly Link[] => {
  const { node, namespace, name } = service;
  const given = givenAddress(service);
  const isIpv6 = given ? given.includes(':') : textAt(itemsAt(node, 'spec', 'ipFamilies')[0]) === 'IPv6';
  const ports = mapsAt(node, 'spec', 'ports').map((port) => ({
    name: textAt(port, 'name') ?? '',
    port: String(numberAt(port, 'port')),
    protocol: textAt(port, 'protocol') || 'TCP',
  }));
  const ip = given || unknown(`clusterIP of Service ${name}`);
  return hasClusterIp(service) ? makeLinks({ namespace, name }, ip, isIpv6, ports, at(node, 'metadata', 'name')) : [];
});

/** The eight `KUBERNETES_*` variables of an API server at this address. */
export function apiServerLinks(address: Value, span?: Span): Link[] {
  const isIpv6 = typeof address === 'string' && address.includes(':');
  const https = { name: 'https', port: '443', protocol: 'TCP' };
  return makeLinks({ namespace: 'default', name: 'kubernetes' }, address, isIpv6, [https], span);
}

export const apiServerService = (cluster: Cluster): ApiObject | undefined =>
  cluster.get('Service', 'default', 'kubernetes');
