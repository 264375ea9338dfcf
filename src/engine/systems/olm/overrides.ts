import type { ApiObject, Cluster } from '../../model/cluster.ts';
import { defineRule, type Finding } from '../../model/finding.ts';
import { at, type MapNode, mapsAt, type Past, scalarAt, textAt, type Writer } from '../../model/node.ts';
import { headOriginOf } from '../../model/origin.ts';
import { listed } from '../../model/prose.ts';
import { credited, FIRST_RANK, ignored, literal, nameOf } from '../entries.ts';
import { olmReleases } from './releases.ts';
import { PROXY } from './types.ts';

const proxyIgnored = defineRule(
  'olm-proxy-ignored',
  'warning',
  'OLM does not pass on a value of the cluster Proxy.',
  'List all of `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY` in `config.env`, or none.',
);

const hasConfig = olmReleases.change('0.11.0', 'config.env and the cluster Proxy reach the operator’s containers.');
export const appendsEmpty = olmReleases.change(
  '0.12.0',
  'An empty value in config.env is added too, and an empty field of the Proxy no longer blanks the CSV’s variable.',
);

const column = (layer: string, title: string, detail: string, rank: number, wins: string): Writer => ({
  id: layer,
  layer,
  title,
  detail,
  rank: FIRST_RANK + rank,
  wins,
});

export const FROM_CSV: Writer = { id: 'csv', title: 'CSV', detail: 'env', rank: 0 };
export const FROM_SUBSCRIPTION = column(
  'subscription',
  'Subscription',
  'config.env',
  1,
  'OLM merges the Subscription’s config into the CSV’s container.',
);
const FROM_PROXY = column('proxy', 'cluster Proxy', 'status', 2, 'OLM merges the cluster Proxy’s status into env.');
export const FROM_OLM = column('olm', 'OLM', 'env', 3, 'OLM sets it last, over the CSV and the Subscription.');

const PROXY_FIELDS = new Map([
  ['HTTP_PROXY', 'httpProxy'],
  ['HTTPS_PROXY', 'httpsProxy'],
  ['NO_PROXY', 'noProxy'],
]);

/** What OLM merges into the `env` of every regular container of an operator. */
export interface Overrides {
  readonly entries: readonly MapNode[];
  readonly lost: readonly Past[];
  readonly findings: readonly Finding[];
}

function proxyEntries(proxy: ApiObject, section: 'spec' | 'status', withEmpty = false): MapNode[] {
  return [...PROXY_FIELDS].flatMap(([name, field]) => {
    const value = scalarAt(proxy.node, section, field);
    const entry = literal(name, value ?? '', at(proxy.node, 'metadata', 'name'));
    return textAt(value) || withEmpty ? credited(entry, FROM_PROXY, `the cluster Proxy’s ${section}.${field}`) : [];
  });
}

function withProxy(own: readonly MapNode[], proxy: ApiObject, cluster: Cluster): Overrides {
  const offered = proxyEntries(proxy, 'status');
  const override = own.find((entry) => PROXY_FIELDS.has(nameOf(entry)));
  if (override) {
    const reason = `config.env lists ${nameOf(override)}, so OLM takes none of the three proxy variables from the cluster Proxy.`;
    const missed = offered.map(nameOf).filter((name) => !own.some((entry) => nameOf(entry) === name));
    const findings = missed.slice(0, 1).map((variable) =>
      proxyIgnored({
        at: headOriginOf(override),
        summary: `${listed(missed)} of the cluster Proxy will not arrive. ${reason}`,
        remedy: 'List all three in config.env, or none.',
        variable,
      }),
    );
    return { entries: own, lost: offered.map((entry) => ignored(entry, reason, override)), findings };
  }
  const wished = offered.length > 0 ? [] : proxyEntries(proxy, 'spec');
  const reason = 'OLM reads only the Proxy’s status, and this one has just a spec.';
  const findings = wished.slice(0, 1).map((entry) =>
    proxyIgnored({
      at: headOriginOf(at(proxy.node, 'spec')),
      summary: `${reason} On a cluster, the status would give ${listed(wished.map(nameOf))}.`,
      remedy: 'Add the output of `kubectl get proxy cluster -o yaml`.',
      variable: nameOf(entry),
    }),
  );
  const entries = [...own, ...proxyEntries(proxy, 'status', !appendsEmpty.in(cluster.settings))];
  return { entries, lost: wished.map((entry) => ignored(entry, reason)), findings };
}

/** `config.env`, followed by the variables of the cluster Proxy. */
export function overridesOf(subscription: ApiObject | undefined, cluster: Cluster): Overrides {
  const own = mapsAt(subscription?.node, 'spec', 'config', 'env').map((entry) =>
    credited(entry, FROM_SUBSCRIPTION, `config.env of Subscription ${subscription?.name}`),
  );
  const proxy = cluster.get(PROXY, '', 'cluster');
  const all = proxy ? withProxy(own, proxy, cluster) : { entries: own, lost: [], findings: [] };
  if (hasConfig.in(cluster.settings)) return all;
  const reason = `OLM reads neither config.env nor the Proxy before ${hasConfig.from}.`;
  const given = all.entries.filter((entry) => entry.writer !== FROM_PROXY || textAt(entry, 'value'));
  return { entries: [], lost: given.map((entry) => ignored(entry, reason)), findings: [] };
}
