import { editContainers } from '../../../controllers/first-pod.ts';
import type { ApiObject, Cluster } from '../../../model/cluster.ts';
import { at, itemsAt, type MapNode, type Past, type Scalar, textAt, type Writer } from '../../../model/node.ts';
import { headOriginOf } from '../../../model/origin.ts';
import type { Pod } from '../../../model/pod.ts';
import { unknown } from '../../../model/value.ts';
import { credited, ignored, literal, nameOf, withItems } from '../../entries.ts';
import { notInjected } from '../findings.ts';
import { annotation, PREFIX } from './annotation.ts';

const TOKEN_FILE = '/var/run/secrets/eks.amazonaws.com/serviceaccount/token';

/** The webhook adds each group whole, or not at all where `env` has one of its names. */
function groupsFor(pod: Pod, account: ApiObject, role: Scalar): MapNode[][] {
  const regional = annotation(account, 'sts-regional-endpoints');
  const isWindows = ['', 'beta.'].some(
    (age) => textAt(pod.spec, 'nodeSelector', `${age}kubernetes.io/os`) === 'windows',
  );
  const region = unknown('the cluster’s AWS region');
  return [
    /^(0|f|F|false|False|FALSE)$/.test(textAt(regional) ?? '')
      ? []
      : [literal('AWS_STS_REGIONAL_ENDPOINTS', 'regional', regional)],
    [literal('AWS_DEFAULT_REGION', region), literal('AWS_REGION', region)],
    [
      literal('AWS_ROLE_ARN', role),
      literal('AWS_WEB_IDENTITY_TOKEN_FILE', isWindows ? `C:${TOKEN_FILE.replaceAll('/', '\\')}` : TOKEN_FILE),
    ],
  ];
}

function withGroups(container: MapNode, groups: readonly (readonly MapNode[])[]): MapNode {
  const items = [...itemsAt(container, 'env')];
  const lost: Past[] = [];
  for (const group of groups) {
    const own = items.find((entry) => group.some((each) => nameOf(each) === nameOf(entry)));
    if (own)
      lost.push(
        ...group.map((entry) => ignored(entry, `The webhook leaves it out, because env has ${nameOf(own)}.`, own)),
      );
    else items.push(...group);
  }
  return withItems(container, 'env', items, lost);
}

export function mutate(pod: Pod, cluster: Cluster, writer: Writer): Pod {
  const named = at(pod.spec, 'serviceAccountName') ?? at(pod.spec, 'serviceAccount');
  const name = textAt(named) || 'default';
  const account = cluster.get('ServiceAccount', pod.namespace, name);
  if (!account && named && !cluster.settings.complete) {
    const summary = `ServiceAccount ${name} is not provided, so it is unknown whether the EKS webhook adds its AWS_* variables.`;
    const remedy = `Add the output of \`kubectl get serviceaccount ${name} -n ${pod.namespace} -o yaml\`.`;
    return {
      ...pod,
      findings: [...pod.findings, notInjected({ at: headOriginOf(named), severity: 'info', summary, remedy })],
    };
  }
  const role = annotation(account, 'role-arn');
  if (!account || !role?.text || pod.labels.has(`${PREFIX}skip-pod-identity-webhook`)) return pod;
  const label = `the EKS webhook, for ServiceAccount ${name}`;
  const groups = groupsFor(pod, account, role).map((group) => group.map((entry) => credited(entry, writer, label)));
  const skipped = textAt(pod.annotations.get(`${PREFIX}skip-containers`))?.split(',') ?? [];
  return {
    ...pod,
    spec: editContainers(pod.spec, (container) =>
      skipped.includes(nameOf(container)) ? container : withGroups(container, groups),
    ),
  };
}
