import { type ApiObject, typeOf } from '../model/cluster.ts';
import { isDeployerType } from '../model/deployer-types.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import { at, type MapNode, type Node } from '../model/node.ts';
import { headOriginOf } from '../model/origin.ts';

export const kindNotModelled = defineRule(
  'kind-not-modelled',
  'info',
  'A custom resource looks as if it makes pods, and whyenv cannot tell their containers.',
  'To see its containers, give whyenv `kubectl get pod -o yaml` of one of its pods.',
);

/** Groups whose objects a builder follows, or that only speak of other objects' pods. */
const PASSED_OVER_GROUP = /\.toolkit\.fluxcd\.io$|\.gatekeeper\.sh$|^apiextensions\.|kyverno\.io$/;
/** Such kinds have replicas, images or containers in their fields, and run nothing. */
const PODLESS_KIND =
  /(?:Policy|Rule|Class|Topic|Stream|Queue|Index|Bucket|Volume|Autoscaler|Monitor|Route|Secret|Issuer|Image|Dashboard)$/;
const RUNNING_KIND = /(?:Cluster|Server|Job|Run|Workflow|Deployment|Runner|RunnerSet|Agent|Broker|Chart)$/;

const VARIABLES = /^(?:extra|additional|custom)?env(?:ironment)?(?:s|from|vars?|variables)?$/i;
const POD_PARTS = /^(?:\w*containers?|sidecars|steps|pod(?:Template|Spec)\w*|tolerations|nodeSets|chart)$/i;
const IMAGE = /^(?:\w*image(?:Name)?|serviceAccountName)$/i;
const COUNT = /^(?:replicas|instances)$/;
/** Their keys are the user's own words, among which `env` is common. */
const FREE_KEYS = /labels$|annotations$|selector$/i;
const DEEPEST = 8;

function isSign(key: string, node: Node): boolean {
  if (node.type !== 'scalar') {
    const isSized = key === 'resources' && ['requests', 'limits'].some((each) => at(node, each, 'memory'));
    return isSized || VARIABLES.test(key) || POD_PARTS.test(key) || IMAGE.test(key);
  }
  return typeof node.value === 'number' ? COUNT.test(key) : IMAGE.test(key) || key === 'chart';
}

function hasSign(node: Node, depth: number): boolean {
  if (node.type === 'scalar' || depth > DEEPEST) return false;
  if (node.type === 'list') return node.items.some((item) => hasSign(item, depth + 1));
  return [...node.entries].some(
    ([key, child]) => !FREE_KEYS.test(key) && (isSign(key, child) || hasSign(child, depth + 1)),
  );
}

function looksLikeWorkload(kind: string, node: MapNode): boolean {
  const spec = at(node, 'spec');
  return spec !== undefined && !PODLESS_KIND.test(kind) && (RUNNING_KIND.test(kind) || hasSign(spec, 0));
}

/** Names a custom resource without a pod template whose kind or fields say that it runs pods all the same. */
export function unmodelledFinding(object: ApiObject): Finding | undefined {
  const { kind, name, group, node } = object;
  if (PASSED_OVER_GROUP.test(group) || !looksLikeWorkload(kind, node)) return undefined;
  return kindNotModelled({
    at: headOriginOf(at(node, 'kind')),
    summary: `${kind} ${name} of ${group} looks as if it makes pods. Its controller is not modelled, so their containers are left out.`,
    remedy: 'To see them, add the output of `kubectl get pod -o yaml` for one of its pods.',
  });
}

/** Names the objects that ask Flux or Argo CD for a further build, in a build that follows none, such as a chart's. */
export const unfollowedFindings = (objects: readonly ApiObject[]): Finding[] =>
  objects
    .filter((object) => object.group !== '' && isDeployerType(typeOf(object)))
    .map(({ kind, name, node }) =>
      kindNotModelled({
        at: headOriginOf(at(node, 'kind')),
        summary: `${kind} ${name} deploys further objects, which this build does not follow, so their containers are left out.`,
      }),
    );
