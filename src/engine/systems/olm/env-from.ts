import { pinInEnv } from '../../fixes/edits.ts';
import { dataOf } from '../../kubelet/data.ts';
import type { ApiObject, Cluster } from '../../model/cluster.ts';
import type { EnvEntry } from '../../model/env-entry.ts';
import { defineRule, type Finding } from '../../model/finding.ts';
import { at, booleanAt, itemsAt, type MapNode, mapAt, mapsAt, type Node, textAt } from '../../model/node.ts';
import { headOriginOf, originOf } from '../../model/origin.ts';
import { listed } from '../../model/prose.ts';
import { sameValue } from '../../model/value.ts';
import type { Holder } from '../../report.ts';
import { credited, ignored, nameOf, withItems } from '../entries.ts';
import { type Merge, mergesWhole } from './merge-env.ts';
import { FROM_OLM, FROM_SUBSCRIPTION } from './overrides.ts';
import { olmReleases } from './releases.ts';

const envFromIgnored = defineRule(
  'olm-envfrom-ignored',
  'warning',
  'OLM ignores a Subscription’s `config.envFrom`.',
  'List each name in `config.env`, or move to a release of OLM that reads `envFrom`.',
);
const envFromLoses = defineRule(
  'olm-envfrom-loses',
  'warning',
  'A key of a Subscription’s `config.envFrom` loses to the CSV or the Proxy.',
  'Name the variable in the Subscription’s `config.env`.',
);

const readsEnvFrom = olmReleases.change(
  '0.28.0',
  'config.envFrom is added after the CSV’s envFrom, and loses to every env entry. Before, it was accepted and ignored.',
);

const MOST_FIXES = 3;

/** The object that an `envFrom` entry reads, and its keys by the names that they would have. */
function sourceOf(
  entry: Node,
  namespace: string,
  cluster: Cluster,
): { source: string; object?: ApiObject; holders: Map<string, Holder> } {
  const kind = at(entry, 'secretRef') ? 'Secret' : 'ConfigMap';
  const name = textAt(entry, kind === 'Secret' ? 'secretRef' : 'configMapRef', 'name') ?? '';
  const object = cluster.get(kind, namespace, name);
  const prefix = textAt(entry, 'prefix') ?? '';
  const keys = object ? [...dataOf(object).keys()] : [];
  return {
    source: `${kind} ${name}`,
    object,
    holders: new Map(keys.map((key) => [prefix + key, { kind, namespace, name, key }])),
  };
}

/** Go's DeepEqual: an empty prefix is none, but an absent `optional` is not `false`. */
const identityOf = (entry: Node): string =>
  JSON.stringify([
    textAt(entry, 'prefix') ?? '',
    ...['configMapRef', 'secretRef'].map((key) => [textAt(entry, key, 'name'), booleanAt(entry, key, 'optional')]),
  ]);

const configOf = ({ node }: ApiObject): MapNode => mapAt(node, 'spec', 'config') as MapNode;

/** One warning for each source that an old OLM never passes on. */
export function ignoredSources(subscription: ApiObject, cluster: Cluster): Finding[] {
  const { settings } = cluster;
  const config = configOf(subscription);
  const pinned = new Set(itemsAt(config, 'env').map(nameOf));
  const canPin = mergesWhole.in(settings);
  return (readsEnvFrom.in(settings) ? [] : itemsAt(config, 'envFrom')).flatMap((entry) => {
    const { source, holders } = sourceOf(entry, subscription.namespace, cluster);
    const missed = [...holders].filter(([name]) => !pinned.has(name));
    if (holders.size > 0 && missed.length === 0) return [];
    const names = listed(missed.map(([name]) => name)) || 'The keys';
    return envFromIgnored({
      at: headOriginOf(entry),
      summary: `${names} of ${source} never ${missed.length === 1 ? 'arrives' : 'arrive'}. OLM ${olmReleases.chosen(settings)} accepts config.envFrom and ignores it.`,
      remedy: `Move to OLM ${readsEnvFrom.from} or later, or list each name in config.env${canPin ? '' : ' with a literal value: this release discards valueFrom too'}.`,
      variable: missed[0]?.[0],
      fixes: missed.slice(0, canPin ? MOST_FIXES : 0).map(([name, holder]) => pinInEnv(config, name, holder)),
    });
  });
}

function lostKeys(subscription: ApiObject, entry: Node, env: readonly EnvEntry[], cluster: Cluster): Finding[] {
  const { source, object, holders } = sourceOf(entry, subscription.namespace, cluster);
  return [...new Map(env.map((each) => [nameOf(each), each]))].flatMap(([name, winner]) => {
    const holder = holders.get(name);
    const datum = object && dataOf(object).get(holder?.key ?? '');
    if (!holder || !datum || winner.writer === FROM_SUBSCRIPTION || winner.writer === FROM_OLM) return [];
    if (!at(winner, 'valueFrom') && sameValue(datum.value, textAt(winner, 'value') ?? '')) return [];
    return envFromLoses({
      at: originOf(datum.node),
      summary: `${name} does not come from ${source}. config.envFrom brings it, but it is also in ${winner.label ?? 'the CSV’s env'}, and env beats envFrom.`,
      remedy: `Name ${name} in the Subscription’s config.env.`,
      variable: name,
      fixes: [pinInEnv(configOf(subscription), name, holder)],
    });
  });
}

export function withConfigEnvFrom(
  container: MapNode,
  subscription: ApiObject,
  { items, findings }: Merge,
  cluster: Cluster,
): MapNode {
  const own = itemsAt(container, 'envFrom');
  const entries = mapsAt(configOf(subscription), 'envFrom').map((entry) =>
    credited(entry, FROM_SUBSCRIPTION, 'config.envFrom'),
  );
  if (entries.length === 0) return container;
  if (!readsEnvFrom.in(cluster.settings)) {
    findings.push(...ignoredSources(subscription, cluster));
    const reason = `OLM ignores a Subscription’s config.envFrom before ${readsEnvFrom.from}.`;
    return withItems(
      container,
      'envFrom',
      own,
      entries.map((entry) => ignored(entry, reason)),
    );
  }
  const known = new Set(own.map(identityOf));
  for (const entry of entries) findings.push(...lostKeys(subscription, entry, items, cluster));
  return withItems(container, 'envFrom', [...own, ...entries.filter((entry) => !known.has(identityOf(entry)))]);
}
