import { dataOf } from '../../kubelet/data.ts';
import type { ApiObject, Cluster } from '../../model/cluster.ts';
import { defineRule, type Finding } from '../../model/finding.ts';
import { isLive } from '../../model/live.ts';
import { at, booleanAt } from '../../model/node.ts';
import { headOriginOf, placeText } from '../../model/origin.ts';
import { listed } from '../../model/prose.ts';
import type { Made, System } from '../system.ts';
import { planCertificate } from './cert-manager.ts';
import {
  CLUSTER_EXTERNAL_SECRET,
  EXTERNAL_SECRET,
  planClusterExternalSecret,
  planExternalSecret,
} from './external-secrets.ts';
import { fill } from './fill.ts';
import type { Plan, Takeover } from './plan.ts';
import { planSealedSecret } from './sealed-secrets.ts';

const overwritten = defineRule(
  'secret-overwritten',
  'warning',
  'A controller overwrites a Secret or ConfigMap of the files. Only a note where it merges its keys in.',
  'Keep one of the two, or have the controller merge its keys in.',
);
const notWritten = defineRule(
  'secret-not-written',
  'warning',
  'A controller does not write its keys, since the Secret exists and is not its to change.',
  'Take the Secret out of the files and delete it from the cluster, or mark it as the controller’s.',
);

const PLANNERS = new Map<string, (owner: ApiObject, cluster: Cluster) => Plan[]>([
  ['SealedSecret.bitnami.com', planSealedSecret],
  ['Certificate.cert-manager.io', planCertificate],
  [EXTERNAL_SECRET, planExternalSecret],
  [CLUSTER_EXTERNAL_SECRET, planClusterExternalSecret],
]);

const IMMUTABLE: Takeover = {
  action: 'leaves',
  reason: 'that is immutable',
  remedy: 'Take it out of the files, and delete it from the cluster.',
};

interface Outcome {
  readonly object?: ApiObject;
  readonly finding?: Finding;
}

/** One that was read from a cluster has what the controller wrote, and so says more than the object that asked for it. */
const isFromCluster = ({ node }: ApiObject): boolean =>
  isLive(node) || ['uid', 'resourceVersion', 'ownerReferences'].some((field) => at(node, 'metadata', field));

function overFiles(plan: Plan, given: ApiObject): Outcome {
  const { owner, kind, name } = plan;
  const subject = `${owner.kind} ${owner.name}`;
  const place = headOriginOf(at(given.node, 'metadata', 'name'));
  const isDump = isFromCluster(given);
  const lacking = new Map([...plan.keys].filter(([key]) => !dataOf(given).has(key)));
  if (isDump && lacking.size === 0) return {};
  const takeover = booleanAt(given.node, 'immutable') ? IMMUTABLE : plan.takeOver(given);
  if (takeover.action === 'leaves') {
    const { reason, remedy, realError } = takeover;
    const summary = `${subject} has no effect: ${kind} ${name} exists at ${placeText(place)}, and ${reason}.`;
    return {
      finding: notWritten({ at: headOriginOf(at(owner.node, 'metadata', 'name')), summary, remedy, realError }),
    };
  }
  if (isDump) return { object: fill({ ...plan, keys: lacking, mayOverwriteAny: false }, given, true) };
  const merges = takeover.action === 'merges';
  const object = fill(plan, given, merges);
  const lost = [...dataOf(given).keys()].filter((key) => !merges || plan.keys.has(key));
  if (lost.length === 0) return { object };
  const finding = overwritten({
    at: place,
    severity: merges ? 'info' : undefined,
    summary: `${subject} ${merges ? `overwrites ${listed(lost)} in` : 'replaces all the data of'} ${kind} ${name}, so what is written here holds only until then.`,
    remedy: merges ? undefined : 'Keep one of the two, or have the controller merge its keys in.',
  });
  return { object, finding };
}

function carryOut(plan: Plan, made: ApiObject | undefined, cluster: Cluster): Outcome {
  if (made) return plan.merges ? { object: fill(plan, made, true) } : {};
  const given = cluster.get(plan.kind, plan.namespace, plan.name);
  if (given) return plan.doubt ? {} : overFiles(plan, given);
  return plan.onlyMerges && cluster.settings.complete ? {} : { object: fill(plan, undefined, false) };
}

function control(cluster: Cluster): Made {
  const plans = [...PLANNERS].flatMap(([type, planOf]) =>
    cluster.list(type).flatMap((owner) => planOf(owner, cluster)),
  );
  const objects = new Map<string, ApiObject>();
  const findings: Finding[] = [];
  // One that merges waits for whichever makes the object.
  for (const plan of plans.filter(({ name }) => name).sort((a, b) => Number(a.merges ?? 0) - Number(b.merges ?? 0))) {
    const place = `${plan.kind}/${plan.namespace}/${plan.name}`;
    const { object, finding } = carryOut(plan, objects.get(place), cluster);
    if (object) objects.set(place, object);
    if (finding) findings.push(finding);
  }
  return { overwrites: [...objects.values()], findings };
}

export const secretControllers: System = {
  id: 'secret-controllers',
  title: 'Secret controllers',
  about: 'An ExternalSecret, a SealedSecret or a Certificate makes a Secret, whose values are unknown.',
  evidence: { readFrom: 'external-secrets 2.9.0, sealed-secrets 0.36.6 and cert-manager 1.21.1' },
  activation: 'always',
  types: [...PLANNERS.keys()].filter((type) => type !== CLUSTER_EXTERNAL_SECRET),
  clusterWideTypes: [CLUSTER_EXTERNAL_SECRET],
  involved: (cluster) => [...PLANNERS.keys()].some((type) => cluster.list(type).length > 0),
  control,
};
