import { quantityOf } from '../../api-server/quantity.ts';
import { mapNode, objectNode } from '../../model/build.ts';
import { at, type MapNode, type Node, textAt } from '../../model/node.ts';
import type { Database } from './database.ts';
import { noDefaultResources } from './defaults.ts';
import { postgresReleases } from './releases.ts';

const capsRequests = postgresReleases.change(
  '1.9.0',
  'max_cpu_request and max_memory_request cap the requests of postgres.',
);
const mayIgnoreBounds = postgresReleases.change(
  '2.0.0',
  'The annotation that ignore_resources_limits_annotation_key names exempts a cluster from minimum limits and maximum requests.',
);

const amountOf = (node: Node | undefined): bigint => quantityOf(node)?.nanos ?? 0n;
const larger = (own: Node | undefined, other: Node | undefined): Node | undefined =>
  amountOf(other) > amountOf(own) ? other : own;

function isBounded({ owner, config, releases }: Database): boolean {
  const key = config.text('ignore_resources_limits_annotation_key');
  return !mayIgnoreBounds.in(releases) || textAt(owner.node, 'metadata', 'annotations', key) !== 'true';
}

/** The resources of `postgres` or a sidecar, as `resourceFieldRef` sees them. */
export function resourcesOf(given: Node | undefined, database: Database, isPostgres: boolean): MapNode {
  const { config, releases } = database;
  const isNewer = noDefaultResources.in(releases);
  const unlessBlank = (node: Node | undefined): Node | undefined =>
    (isNewer ? ['', '0', 'null'] : ['']).includes(textAt(node) ?? '') ? undefined : node;
  const setting = (key: string): Node | undefined => unlessBlank(config.scalar(key));
  const hasBounds = isPostgres && isBounded(database);
  const [requests, limits] = [new Map<string, Node>(), new Map<string, Node>()];
  for (const resource of ['cpu', 'memory']) {
    const followsLimit = resource === 'memory' && config.isOn('set_memory_request_to_limit');
    const usualLimit = setting(`default_${resource}_limit`);
    // Only an operator that reads a ConfigMap raises its own default when it starts.
    const usualRequest = larger(
      setting(`default_${resource}_request`),
      followsLimit && config.isFlat ? usualLimit : undefined,
    );
    let request = unlessBlank(at(given, 'requests', resource)) ?? usualRequest;
    let limit = unlessBlank(at(given, 'limits', resource)) ?? usualLimit;
    if (hasBounds) limit = larger(limit, setting(`min_${resource}_limit`));
    if (isNewer && limit) limit = larger(limit, request);
    if (followsLimit) request = larger(request, limit);
    const most = hasBounds && capsRequests.in(releases) ? setting(`max_${resource}_request`) : undefined;
    if (most && amountOf(most) < amountOf(request)) request = most;
    if (request) requests.set(resource, request);
    if (limit) limits.set(resource, limit);
  }
  for (const resource of isNewer ? ['hugepages-2Mi', 'hugepages-1Gi'] : []) {
    const [request, limit] = [at(given, 'requests', resource), at(given, 'limits', resource)];
    if (request) requests.set(resource, request);
    if (limit) limits.set(resource, limit);
  }
  return objectNode({ requests: mapNode(requests), limits: mapNode(limits) }, given);
}
