import { decodeBase64 } from '../../model/base64.ts';
import { stringNode } from '../../model/build.ts';
import { derived } from '../../model/caches.ts';
import { entriesAt, type MapNode, type Scalar, textAt, textOf } from '../../model/node.ts';
import { SECRET_PLANNERS } from '../../model/secret-plans.ts';
import { unknown } from '../../model/value.ts';
import { decrypted } from '../../read/sops.ts';
import type { Placed } from './objects.ts';
import type { Step } from './step.ts';

/** What a controller reads in a ConfigMap or Secret. */
export interface ClusterData {
  /** Each with its decoded text. Those of a Secret are marked. */
  readonly keys: ReadonlyMap<string, Scalar>;
  /** True where it may have keys beyond those. */
  readonly isOpen: boolean;
  /** The object itself, or the one from which a controller makes it. */
  readonly from: Placed;
}

function decoded(scalar: Scalar): Scalar {
  const { text, badByte } = decodeBase64(textOf(scalar));
  if (badByte !== undefined) return scalar;
  const known = scalar.derivation?.decoded;
  return { ...scalar, value: text, text, style: 'double', ...(typeof known === 'object' && { parts: known }) };
}

const keysOf = derived((object: MapNode): ReadonlyMap<string, Scalar> => {
  const keys = new Map<string, Scalar>();
  const isSecret = textAt(object, 'kind') === 'Secret';
  for (const field of isSecret ? ['data', 'stringData'] : ['data']) {
    for (const [key, node] of entriesAt(decrypted(object), field)) {
      if (node.type !== 'scalar') continue;
      keys.set(key, isSecret ? { ...(field === 'data' ? decoded(node) : node), secret: true } : node);
    }
  }
  return keys;
});

/** A Secret that an ExternalSecret or its like asks for. */
function plannedSecret(step: Step, name: string): ClusterData | undefined {
  for (const [type, planOf] of SECRET_PLANNERS) {
    for (const from of step.objects(type).filter(({ namespace }) => namespace === step.subject.namespace)) {
      const plan = planOf({ node: from.manifest.node, name: from.name });
      if (plan.name !== name) continue;
      const keys = Array.from(plan.keys, ([key, place]): [string, Scalar] => [
        key,
        { ...stringNode(unknown(`key ${key} of Secret ${name}`), place), secret: true },
      ]);
      return { keys: new Map(keys.filter(([key]) => key)), isOpen: Boolean(plan.more || plan.merges), from };
    }
  }
  return undefined;
}

/** A ConfigMap or Secret in the deployer's own namespace. */
export function clusterData(step: Step, kind: string, name: string): ClusterData | undefined {
  const from = step.object(kind, name);
  if (from) return { keys: keysOf(from.manifest.node), isOpen: from.manifest.moreKeys !== undefined, from };
  return kind === 'Secret' ? plannedSecret(step, name) : undefined;
}

/** What the build of a ConfigMap or Secret lacks that could change one of its keys. */
export function lacksOf(data: ClusterData | undefined, key: string): readonly string[] {
  const { mayBeChangedBy = [], settledKeys } = data?.from.manifest ?? {};
  return settledKeys?.includes(key) ? [] : mayBeChangedBy;
}
