import { editContainers } from '../../controllers/first-pod.ts';
import type { Cluster } from '../../model/cluster.ts';
import type { Pod } from '../../model/pod.ts';
import { unknown } from '../../model/value.ts';
import { hostAnnotations, withHostname, withRedirectedFields } from './identity.ts';
import { vclusterReleases } from './releases.ts';
import { serviceEnvOf, sharedLinks, withServiceEnv } from './service-env.ts';

vclusterReleases.change(
  '0.26.0',
  'With privateNodes.enabled, pods are not copied to a host. For such a cluster, leave vcluster switched off.',
);

const HOST_API_SERVER = unknown('clusterIP of the host’s API server');

/** The copy of a pod that the host's kubelet runs. */
export function admit(pod: Pod, cluster: Cluster): Pod {
  const host = {
    apiServerAddress: HOST_API_SERVER,
    objectName: (name: string): string => `${name}-x-${pod.namespace}-x-‹vcluster name›`,
  };
  const serviceEnv = serviceEnvOf(pod, host, cluster);
  return {
    ...pod,
    spec: editContainers(withHostname(pod.spec, pod), (container) =>
      withServiceEnv(withRedirectedFields(container, pod), serviceEnv, pod.namespace, cluster),
    ),
    annotations: hostAnnotations(pod),
    host: { ...host, linksFor: (container) => sharedLinks(container, serviceEnv, cluster) },
  };
}
