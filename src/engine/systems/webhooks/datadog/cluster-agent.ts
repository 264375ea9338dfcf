import { derived } from '../../../model/caches.ts';
import type { ApiObject, Cluster } from '../../../model/cluster.ts';
import { flatMap } from '../../../model/lists.ts';
import { at, itemsAt, type Node, type Scalar, scalarAt } from '../../../model/node.ts';
import { nameOf } from '../../entries.ts';
import { AGENT } from './names.ts';

/** The settings of the Cluster Agent, which serves the webhook. */
export interface ClusterAgent {
  readonly namespace: string;
  readonly enabled?: Scalar;
  readonly mutateUnlabelled?: Scalar;
  readonly mode?: Scalar;
  readonly localService?: Scalar;
  /** Single Step Instrumentation. */
  readonly instruments?: Scalar;
}

const SETTING = 'DD_ADMISSION_CONTROLLER_';

const envOf = ({ node }: ApiObject): Node[] =>
  flatMap(itemsAt(node, 'spec', 'template', 'spec', 'containers'), (container) => itemsAt(container, 'env'));

const ENABLING = `${SETTING}ENABLED`;
const serves = derived((object: ApiObject) => envOf(object).some((entry) => nameOf(entry) === ENABLING));

/** Every pod asks, and the list of Deployments stays the same array until one of them changes. */
const servingIn = derived((deployments: readonly ApiObject[]): readonly ApiObject[] => deployments.filter(serves));

/** Its Deployment, as the Helm chart makes it, or else the Datadog Operator's resource. */
export const findClusterAgent = (cluster: Cluster): ApiObject | undefined =>
  servingIn(cluster.list('Deployment.apps'))[0] ?? cluster.list(AGENT)[0];

export function settingsOf(object: ApiObject): ClusterAgent {
  const features = at(object.node, 'spec', 'features');
  const values = new Map(envOf(object).map((entry) => [nameOf(entry), scalarAt(entry, 'value')]));
  const setting = (name: string, field: string): Scalar | undefined =>
    values.get(SETTING + name) ?? scalarAt(features, 'admissionController', field);
  return {
    namespace: object.namespace,
    enabled: setting('ENABLED', 'enabled'),
    mutateUnlabelled: setting('MUTATE_UNLABELLED', 'mutateUnlabelled'),
    mode: setting('INJECT_CONFIG_MODE', 'agentCommunicationMode'),
    localService: values.get(`${SETTING}INJECT_CONFIG_LOCAL_SERVICE_NAME`),
    instruments:
      values.get('DD_APM_INSTRUMENTATION_ENABLED') ?? scalarAt(features, 'apm', 'instrumentation', 'enabled'),
  };
}
