import { type Datum, dataOf, formerDataOf } from '../../kubelet/data.ts';
import type { ApiObject } from '../../model/cluster.ts';
import { itemsAt, type Node, textAt } from '../../model/node.ts';
import { originOf } from '../../model/origin.ts';
import { objectsOf } from '../../pipeline/run-stages.ts';
import type { Candidate, Container } from '../../report.ts';
import { dataObjectsOf } from '../reach.ts';
import { type Hint, MOST_OF_A_KIND, type Question, skeletonOf } from './hint.ts';

const candidatesOf = ({ ownEnv, unset }: Container): Candidate[] => [
  ...ownEnv.flatMap(({ winner, shadowed }) => [winner, ...shadowed]),
  ...unset.flatMap(({ candidates }) => candidates),
];

const isHeldBy = ({ holder }: Candidate, { kind, namespace, name }: ApiObject): boolean =>
  holder?.name === name && holder.kind === kind && holder.namespace === namespace;

/** The volumes of an object, wherever its kind keeps its pod template. */
function volumesOf(node: Node): Node[] {
  if (node.type !== 'map') return [];
  return [...itemsAt(node, 'volumes'), ...[...node.entries.values()].flatMap(volumesOf)];
}

function isVolumeOf({ report, container }: Question, { kind, name }: ApiObject): boolean {
  const owner = objectsOf(report).find(
    (each) =>
      each.kind === container.kind && each.name === container.workload && each.namespace === container.namespace,
  );
  const field = kind === 'Secret' ? 'secret' : 'configMap';
  return (owner ? volumesOf(owner.node) : [])
    .flatMap((volume) => [volume, ...itemsAt(volume, 'projected', 'sources')])
    .some((source) => (textAt(source, field, 'name') ?? textAt(source, field, 'secretName')) === name);
}

function whyUnread(question: Question, object: ApiObject, key: string, own: readonly Candidate[]): string {
  if (own.some((each) => isHeldBy(each, object))) return 'this container reads only other keys of it';
  if (isVolumeOf(question, object)) return 'the pod has it as a volume, which makes files and no variables';
  const isRead = question.report.containers.some(
    (other) =>
      other.namespace === object.namespace &&
      candidatesOf(other).some((each) => each.holder?.key === key && isHeldBy(each, object)),
  );
  return isRead ? 'this container does not refer to it' : 'nothing refers to it';
}

function keyHint(question: Question, object: ApiObject, key: string, datum: Datum, own: readonly Candidate[]): Hint {
  const { kind, namespace, name } = object;
  const has = `has ${key === question.name ? 'this key' : `the key ${key}`}`;
  const at = originOf(datum.node);
  if (namespace !== question.container.namespace) {
    const text = `${kind} ${name} ${has}, but it is in namespace ${namespace}, and a pod reads only from its own, ${question.container.namespace}.`;
    return { ...at, kind: 'other-namespace', text };
  }
  const lost = dataOf(object).has(key) ? undefined : formerDataOf(object).get(key)?.[0]?.past.reason;
  if (lost) return { ...at, kind: 'lost', text: `${kind} ${name} ${has} in its text only. ${lost}` };
  const reference = kind === 'Secret' ? 'secretKeyRef' : 'configMapKeyRef';
  const text = `${kind} ${name} ${has}, but ${whyUnread(question, object, key, own)}. Add an env entry with a ${reference}${key === question.name ? `, or add the ${kind} to envFrom` : ''}.`;
  return { ...at, kind: 'unreferenced', text };
}

function assigns(text: string, name: string): boolean {
  return (
    text.includes(name) &&
    text.split('\n').some((line) => line.replace(/^\s*(?:export\s+)?/, '').startsWith(`${name}=`))
  );
}

/** ConfigMaps and Secrets that have the name, and do not give it to the container. */
export function keyHints(question: Question): Hint[] {
  const { report, container, name } = question;
  const own = candidatesOf(container);
  const wanted = skeletonOf(name);
  const keys: { object: ApiObject; key: string; datum: Datum; rank: number }[] = [];
  const inside: Hint[] = [];
  for (const object of dataObjectsOf(report)) {
    const isLocal = object.namespace === container.namespace;
    const consider = (key: string, datum: Datum | undefined): void => {
      if (!datum || (key !== name && (!isLocal || skeletonOf(key) !== wanted))) return;
      if (own.some((each) => each.holder?.key === key && isHeldBy(each, object))) return;
      const rank = own.some((each) => isHeldBy(each, object)) ? 0 : isLocal ? 1 : 2;
      keys.push({ object, key, datum, rank });
    };
    for (const [key, datum] of dataOf(object)) {
      consider(key, datum);
      if (!isLocal || typeof datum.value !== 'string' || !assigns(datum.value, name)) continue;
      const text = `It is a line inside the value of key ${key} of ${object.kind} ${object.name}. Only keys become variables; in a kustomize generator, list such a file under envs and not files.`;
      inside.push({ ...originOf(datum.node), kind: 'inside-value', text });
    }
    for (const [key, [datum]] of formerDataOf(object)) if (!dataOf(object).has(key)) consider(key, datum);
  }
  const nearest = keys.sort((a, b) => a.rank - b.rank).slice(0, 2 * MOST_OF_A_KIND);
  return [
    ...nearest.map(({ object, key, datum }) => keyHint(question, object, key, datum, own)),
    ...inside.slice(0, MOST_OF_A_KIND),
  ];
}
