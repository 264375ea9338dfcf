import type { Cluster } from '../../model/cluster.ts';
import { at, textAt } from '../../model/node.ts';
import type { System } from '../system.ts';
import { admit } from './admit.ts';
import { diagnose } from './findings.ts';
import { OWN_PREFIX } from './prefix.ts';
import { vclusterReleases } from './releases.ts';

const involved = (cluster: Cluster): boolean =>
  ['StatefulSet.apps', 'Deployment.apps', 'Service', 'Pod'].some((type) =>
    cluster.list(type).some(({ node }) => {
      const labels = at(node, 'metadata', 'labels');
      return textAt(labels, 'app') === 'vcluster' || at(labels, `${OWN_PREFIX}managed-by`) !== undefined;
    }),
  );

export const vcluster: System = {
  id: 'vcluster',
  title: 'vcluster',
  about: 'Writes the Service links into env, where they beat envFrom.',
  evidence: 'recorded',
  releases: vclusterReleases,
  activation: 'release',
  involved,
  admit,
  diagnose,
};
