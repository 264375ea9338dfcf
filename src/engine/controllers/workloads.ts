import { checkEnvOnly, firstError } from '../api-server/accept.ts';
import { isBuiltInGroup } from '../api-server/kinds.ts';
import { TEMPLATE_PATHS } from '../api-server/validate-workload.ts';
import { objectNode } from '../model/build.ts';
import { type ApiObject, type Cluster, typeOf } from '../model/cluster.ts';
import { isDeployerType } from '../model/deployer-types.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import { into, trace } from '../model/history.ts';
import { at, itemsAt, type MapNode, mapAt, type Node, textAt } from '../model/node.ts';
import { headOriginOf } from '../model/origin.ts';
import type { Workload } from '../model/pod.ts';
import type { CheckedSettings } from '../scenario.ts';
import { unmodelledFinding } from './unmodelled.ts';

const fragmentRule = defineRule(
  'fragment',
  'info',
  'A bare container, pod spec or `env` list was resolved as a Pod.',
  'Give the whole workload, so that its name, namespace and labels are known too.',
);
const notModelled = defineRule(
  'controller-not-modelled',
  'info',
  'A custom resource was resolved from its pod template; its controller may add more.',
  'To see all that the controller adds, give whyenv `kubectl get pod -o yaml` of one of its pods.',
);

export interface Found {
  readonly workloads: readonly Workload[];
  readonly findings: readonly Finding[];
}

const NOTHING: Found = { workloads: [], findings: [] };
const DEEPEST_TEMPLATE = 6;

function workloadAt(owner: ApiObject, path: readonly string[], template: MapNode): Workload {
  const name = owner.name || (textAt(owner.node, 'metadata', 'generateName') ?? '');
  const { past } = into(trace(owner.node), ...path);
  const { namespace, kind, refusal } = owner;
  return { owner, workload: name, name, namespace, controller: kind, template, pastTemplates: past, refusal };
}

const holdsPod = (node: Node): boolean =>
  itemsAt(node, 'spec', 'containers').some((each) => at(each, 'image') ?? at(each, 'env') ?? at(each, 'envFrom'));

/** The pod templates of a custom resource: the object itself, or maps under a key that ends in `template`. */
function* templatesIn(node: Node, path: readonly string[]): Generator<[readonly string[], MapNode]> {
  if (node.type === 'scalar' || path.length > DEEPEST_TEMPLATE || (path.length > 0 && path[0] !== 'spec')) return;
  if (node.type === 'map' && /^$|template(spec)?$/i.test(path.at(-1) ?? '') && holdsPod(node)) yield [path, node];
  else if (node.type === 'map') for (const [key, child] of node.entries) yield* templatesIn(child, [...path, key]);
  else for (const [index, item] of node.items.entries()) yield* templatesIn(item, [...path, String(index)]);
}

function customWorkloads(owner: ApiObject, settings: CheckedSettings): Found {
  const templates = [...templatesIn(owner.node, [])];
  if (templates.length === 0) {
    const finding = unmodelledFinding(owner);
    return finding ? { workloads: [], findings: [finding] } : NOTHING;
  }
  const subject = `${owner.kind} ${owner.name}`;
  const text = `${subject} is resolved from its pod template. Its controller is not modelled, and may add or change variables.`;
  const findings = [notModelled({ at: headOriginOf(at(owner.node, 'kind')), summary: text })];
  const workloads = templates.map(([path, template]) => {
    const faults = checkEnvOnly(
      mapAt(template, 'spec') as MapNode,
      [...path, 'spec'],
      `the pod of ${subject}`,
      settings,
    );
    for (const fault of faults) findings.push(fault);
    return {
      ...workloadAt(owner, path, template),
      // A custom kind may share its name with a built-in one, whose pods' names and labels it would not get.
      controller: typeOf(owner),
      variant: templates.length > 1 ? path.slice(1, -1).join('.') : undefined,
      refusal: owner.refusal ?? firstError(faults),
      notes: [{ title: 'Controller not modelled', text }],
      caveats: [{ ...headOriginOf(at(owner.node, 'kind')), message: text }],
    };
  });
  return { workloads, findings };
}

function findAnew(owner: ApiObject, settings: CheckedSettings): Found {
  const path = TEMPLATE_PATHS.get(typeOf(owner));
  if (!path)
    return isBuiltInGroup(owner.group) || isDeployerType(typeOf(owner)) ? NOTHING : customWorkloads(owner, settings);
  const workload = workloadAt(owner, path, mapAt(owner.node, ...path) ?? objectNode({}));
  if (!owner.fragment) return { workloads: [workload], findings: [] };
  const text = `This is a bare ${owner.fragment}, so it is resolved as part of a Pod in namespace ${owner.namespace}.`;
  const remedy = 'Paste the whole workload to see its name and labels too.';
  return {
    workloads: [{ ...workload, notes: [{ title: 'Part of a manifest', text }] }],
    findings: [fragmentRule({ at: headOriginOf(owner.node), summary: text, remedy })],
  };
}

/** A dump holds every old ReplicaSet of a Deployment, and they would only repeat it. */
function belongsToDeployment({ node, kind, namespace }: ApiObject, cluster: Cluster): boolean {
  if (kind !== 'ReplicaSet') return false;
  return itemsAt(node, 'metadata', 'ownerReferences').some(
    (owner) =>
      textAt(owner, 'kind') === 'Deployment' && cluster.get('Deployment.apps', namespace, textAt(owner, 'name') ?? ''),
  );
}

/** The pod templates of an object that no modelled system controls. */
export function workloadsOf(owner: ApiObject, cluster: Cluster): Found {
  if (belongsToDeployment(owner, cluster)) return NOTHING;
  const foundByOwner = cluster.caches.weak<ApiObject, Found>(workloadsOf);
  const found = foundByOwner.get(owner) ?? findAnew(owner, cluster.settings);
  foundByOwner.set(owner, found);
  return found;
}
