import { placeOf } from '../../model/origin.ts';
import type { Candidate, Container, DataObject, KeyPlace } from '../../report.ts';
import { dataObjectsOf } from '../reach.ts';
import { type Hint, MOST_OF_A_KIND, type Question, skeletonOf } from './hint.ts';
import { brokenReference } from './slips.ts';

const candidatesOf = ({ ownEnv, unset }: Container): Candidate[] => [
  ...ownEnv.flatMap(({ winner, shadowed }) => [winner, ...shadowed]),
  ...unset.flatMap(({ candidates }) => candidates),
];

const isHeldBy = ({ holder }: Candidate, { kind, namespace, name }: DataObject): boolean =>
  holder?.name === name && holder.kind === kind && holder.namespace === namespace;

const isVolumeOf = ({ container }: Question, { mountedBy }: DataObject): boolean =>
  mountedBy.includes(`${container.kind}/${container.workload}`);

function whyUnread(question: Question, object: DataObject, key: string, own: readonly Candidate[]): string {
  if (own.some((each) => isHeldBy(each, object))) return 'this container reads only other keys of it';
  if (isVolumeOf(question, object)) return 'the pod has it as a volume, which makes files and no variables';
  const isRead = question.report.containers.some(
    (other) =>
      other.namespace === object.namespace &&
      candidatesOf(other).some((each) => each.holder?.key === key && isHeldBy(each, object)),
  );
  return isRead ? 'this container does not refer to it' : 'nothing refers to it';
}

function keyHint(question: Question, object: DataObject, place: KeyPlace, own: readonly Candidate[]): Hint {
  const { kind, namespace, name } = object;
  const { key, loss: lost } = place;
  const has = `has ${key === question.name ? 'this key' : `the key ${key}`}`;
  const at = placeOf(place);
  if (namespace !== question.container.namespace) {
    const text = `${kind} ${name} ${has}, but it is in namespace ${namespace}, and a pod reads only from its own, ${question.container.namespace}.`;
    return { ...at, kind: 'other-namespace', text };
  }
  if (lost) return { ...at, kind: 'lost', text: `${kind} ${name} ${has} in its text only. ${lost}` };
  const broken = brokenReference(question, object);
  if (broken) return { ...at, kind: 'slip', text: `${kind} ${name} ${has}, but ${broken}` };
  const reference = kind === 'Secret' ? 'secretKeyRef' : 'configMapKeyRef';
  const text = `${kind} ${name} ${has}, but ${whyUnread(question, object, key, own)}. Add an env entry with a ${reference}${key === question.name ? `, or add the ${kind} to envFrom` : ''}.`;
  return { ...at, kind: 'unreferenced', text };
}

/** ConfigMaps and Secrets that have the name, and do not give it to the container. */
export function keyHints(question: Question): Hint[] {
  const { report, container, name } = question;
  const own = candidatesOf(container);
  const wanted = skeletonOf(name);
  const keys: { object: DataObject; place: KeyPlace; rank: number }[] = [];
  const inside: Hint[] = [];
  for (const object of dataObjectsOf(report)) {
    const isLocal = object.namespace === container.namespace;
    const seen = new Set<string>();
    for (const place of object.keys) {
      const { key, assigns } = place;
      if (isLocal && assigns?.includes(name)) {
        const text = `It is a line inside the value of key ${key} of ${object.kind} ${object.name}. Only keys become variables; in a kustomize generator, list such a file under envs and not files.`;
        inside.push({ ...placeOf(place), kind: 'inside-value', text });
      }
      if (seen.has(key) || (key !== name && (!isLocal || skeletonOf(key) !== wanted))) continue;
      seen.add(key);
      if (own.some((each) => each.holder?.key === key && isHeldBy(each, object))) continue;
      keys.push({ object, place, rank: own.some((each) => isHeldBy(each, object)) ? 0 : isLocal ? 1 : 2 });
    }
  }
  const nearest = keys.sort((a, b) => a.rank - b.rank).slice(0, 2 * MOST_OF_A_KIND);
  return [
    ...nearest.map(({ object, place }) => keyHint(question, object, place, own)),
    ...inside.slice(0, MOST_OF_A_KIND),
  ];
}
