import { dataOf } from '../../kubelet/data.ts';
import { mapNode, stringNode, withLost } from '../../model/build.ts';
import type { ApiObject } from '../../model/cluster.ts';
import { fingerprintOf } from '../../model/fingerprint.ts';
import { at, type Past, type Scalar, toJson } from '../../model/node.ts';
import { unknown } from '../../model/value.ts';
import { madeObject } from '../made.ts';
import type { Plan } from './plan.ts';

function moreKeysOf(
  { owner, kind, more, merges, doubt }: Plan,
  base: ApiObject | undefined,
  keepsOthers: boolean,
): string | undefined {
  const subject = `${owner.kind} ${owner.name}`;
  if (doubt) return doubt;
  if (more) return `The ${more} of ${subject} may bring more keys.`;
  if (merges && !base) return `${subject} merges into a ${kind} that is not provided.`;
  return keepsOthers ? base?.moreKeys : undefined;
}

/** The object after the controller has written its keys over `base`. It remembers each value that this displaces. */
export function fill(plan: Plan, base: ApiObject | undefined, keepsOthers: boolean): ApiObject {
  const { owner, kind, namespace, name, keys } = plan;
  const subject = `${owner.kind} ${owner.name}`;
  const [plain, encoded] = [new Map<string, Scalar>(), new Map<string, Scalar>()];
  const displaced = new Map<string, Past>();
  for (const [key, { value, node, isEncoded }] of base ? dataOf(base) : []) {
    const past = { key, node: stringNode(value, node), cause: keys.get(key) ?? at(owner.node, 'metadata', 'name') };
    if (keys.has(key)) displaced.set(key, { ...past, loss: 'shadowed', reason: `${subject} overwrites this key.` });
    else if (keepsOthers) (isEncoded ? encoded : plain).set(key, node);
    else
      displaced.set(key, { ...past, loss: 'removed', reason: `${subject} replaces all the data of ${kind} ${name}.` });
  }
  for (const [key, from] of keys) {
    const value = plan.literals?.get(key) ?? unknown(`key ${key} of ${kind} ${name}`);
    plain.set(key, { ...stringNode(value, from), replaces: displaced.get(key) });
  }
  const own = withLost(
    mapNode(plain),
    [...displaced.values()].filter(({ loss }) => loss === 'removed'),
  );
  const fields = kind === 'Secret' ? { stringData: own, data: mapNode(encoded) } : { data: own };
  const fingerprints = new Map(keepsOthers ? base?.fingerprints : []);
  for (const key of ['', ...keys.keys()])
    fingerprints.set(key, fingerprintOf(plan.sourceOf(key).map((field) => field && toJson(field))));
  const areOthersAtRisk = base && keepsOthers && plan.mayOverwriteAny;
  return {
    ...madeObject(owner, kind, namespace, name, fields),
    moreKeys: moreKeysOf(plan, base, keepsOthers),
    fingerprints,
    ...(areOthersAtRisk && { mayBeChangedBy: [`the ${plan.more} of ${subject}`], settledKeys: [...keys.keys()] }),
  };
}
