import type { Cluster } from '../../model/cluster.ts';
import { controllerFindings } from '../made.ts';
import type { System } from '../system.ts';
import { control } from './control.ts';
import { olmReleases } from './releases.ts';
import { CSV, ID, OPERATOR_GROUP, PROXY, SUBSCRIPTION } from './types.ts';

const involved = (cluster: Cluster): boolean => cluster.list(CSV).length + cluster.list(SUBSCRIPTION).length > 0;

export const olm: System = {
  id: ID,
  title: 'OLM',
  about: 'Merges a Subscription’s config and the cluster Proxy into an operator’s containers.',
  evidence: 'recorded',
  releases: olmReleases,
  ownLayer: 'olm',
  oldestCompared: '0.11.0',
  activation: 'always',
  types: [
    CSV,
    SUBSCRIPTION,
    OPERATOR_GROUP,
    PROXY,
    'CatalogSource.operators.coreos.com',
    'InstallPlan.operators.coreos.com',
  ],
  clusterWideTypes: [PROXY],
  involved,
  control: (cluster) => (involved(cluster) ? control(cluster) : {}),
  diagnose: (outcome) => controllerFindings(ID, outcome),
};
