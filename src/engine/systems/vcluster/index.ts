import { editContainers } from '../../controllers/first-pod.ts';
import { plainNode, withEntry } from '../../model/build.ts';
import type { Cluster } from '../../model/cluster.ts';
import { at, booleanAt, textAt } from '../../model/node.ts';
import type { Pod } from '../../model/pod.ts';
import { unknown } from '../../model/value.ts';
import type { System } from '../system.ts';
import { diagnose } from './findings.ts';
import { hostAnnotations, OWN_PREFIX, withHostname, withRedirectedFields } from './identity.ts';
import { vclusterReleases } from './releases.ts';
import { serviceEnvOf, withServiceEnv } from './service-env.ts';

vclusterReleases.change(
  '0.26.0',
  'With privateNodes.enabled, pods are not copied to a host. For such a cluster, leave vcluster switched off.',
);

const HOST_API_SERVER = unknown('clusterIP of the host’s API server');

/** The copy of a pod that the host's kubelet runs. */
function admit(pod: Pod, cluster: Cluster): Pod {
  const hasLinks = booleanAt(pod.spec, 'enableServiceLinks') !== false;
  const serviceEnv = serviceEnvOf(cluster, hasLinks ? pod.namespace : undefined);
  const spec = editContainers(withHostname(pod.spec, pod), (container) =>
    withServiceEnv(withRedirectedFields(container, pod), serviceEnv, cluster.settings),
  );
  return {
    ...pod,
    spec: withEntry(spec, 'enableServiceLinks', plainNode(false, at(spec, 'enableServiceLinks'))),
    annotations: hostAnnotations(pod),
    host: {
      apiServerAddress: HOST_API_SERVER,
      objectName: (name) => `${name}-x-${pod.namespace}-x-‹vcluster name›`,
    },
  };
}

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
