import { isDeepStrictEqual } from 'node:util';
import type { Gap } from '../../engine/model/live.ts';
import { listed } from '../../engine/model/prose.ts';
import { type ContainerSpec, containersOf, keyOf, type LiveObject } from './objects.ts';
import { ownerOf } from './owners.ts';

/** A ConfigMap or Secret that a container reads: one key as `variable`, or else all. */
interface DataReference {
  readonly kind: string;
  readonly name: string;
  readonly variable?: string;
  readonly prefix?: string;
}

export function sourcesOf({ env = [], envFrom = [] }: ContainerSpec): DataReference[] {
  const named = (configMap?: { name: string }, secret?: { name: string }): DataReference[] => [
    ...(configMap ? [{ kind: 'ConfigMap', name: configMap.name }] : []),
    ...(secret ? [{ kind: 'Secret', name: secret.name }] : []),
  ];
  return [
    ...envFrom.flatMap(({ configMapRef, secretRef, prefix }) =>
      named(configMapRef, secretRef).map((source) => ({ ...source, prefix })),
    ),
    ...env.flatMap(({ name, valueFrom }) =>
      named(valueFrom?.configMapKeyRef, valueFrom?.secretKeyRef).map((source) => ({ ...source, variable: name })),
    ),
  ];
}

function differences(workload: LiveObject, pod: LiveObject): Gap[] {
  const subject = `${workload.kind} ${workload.metadata.name}`;
  const cause = `a webhook changed the pod, or it is of an older revision. Ask for pod/${pod.metadata.name} to see what it has.`;
  return containersOf(pod).flatMap((running): Gap[] => {
    const written = containersOf(workload).find(({ name }) => name === running.name);
    if (!written)
      return [{ message: `A pod of ${subject} has a container ${running.name} that its template lacks: ${cause}` }];
    const entryOf = ({ env = [] }: ContainerSpec, name: string): unknown => env.findLast((each) => each.name === name);
    const names = new Set([...(running.env ?? []), ...(written.env ?? [])].map(({ name }) => name));
    const variables = [...names].filter((name) => !isDeepStrictEqual(entryOf(running, name), entryOf(written, name)));
    const within = `${keyOf(workload.kind, workload.metadata)}/${running.name}`;
    if (!isDeepStrictEqual(running.envFrom, written.envFrom))
      return [{ message: `A pod of ${subject} differs from its template in envFrom: ${cause}`, within }];
    const message = `A pod of ${subject} differs from its template in ${listed(variables)}: ${cause}`;
    return variables.length > 0 ? [{ message, within, variables }] : [];
  });
}

/** When a program that writes the object's data last changed anything in it. */
const changedAt = ({ metadata }: LiveObject): string | undefined =>
  (metadata.managedFields ?? [])
    .flatMap(({ time, fieldsV1 = {} }) => (time && 'f:data' in fieldsV1 ? time : []))
    .sort()
    .at(-1);

function laterEdits(workload: LiveObject, pod: LiveObject, byKey: ReadonlyMap<string, LiveObject>): Gap[] {
  return containersOf(pod).flatMap((container) => {
    const started = pod.status?.containerStatuses?.find(({ name }) => name === container.name)?.state?.running
      ?.startedAt;
    const within = `${keyOf(workload.kind, workload.metadata)}/${container.name}`;
    return sourcesOf(container).flatMap(({ kind, name, variable, prefix = '' }): Gap[] => {
      const source = byKey.get(keyOf(kind, { ...pod.metadata, name }));
      const changed = source && changedAt(source);
      if (!changed || !started || changed <= started) return [];
      const message = `${kind} ${name} was changed at ${changed}, after a pod of ${workload.kind} ${workload.metadata.name} started, so that pod may have older values.`;
      const variables = variable ? [variable] : Object.keys(source.data ?? {}).map((key) => prefix + key);
      return [{ message, within, variables }];
    });
  });
}

/** Where the pods that run now may not have what a new pod of their workload would, by namespace. */
export function runningGaps(workloads: readonly LiveObject[], all: readonly LiveObject[]): [string, Gap][] {
  const byKey = new Map(all.map((object) => [keyOf(object.kind, object.metadata), object]));
  const shown = new Set(workloads.map(({ kind, metadata }) => keyOf(kind, metadata)));
  const gaps = new Map<string, [string, Gap]>();
  for (const pod of all) {
    if (pod.kind !== 'Pod' || ['Succeeded', 'Failed'].includes(pod.status?.phase ?? '')) continue;
    const key = [keyOf(pod.kind, pod.metadata), ownerOf(pod) ?? ''].find((each) => shown.has(each));
    const workload = byKey.get(key ?? '');
    if (!workload || containersOf(workload).length === 0) continue;
    for (const gap of [...differences(workload, pod), ...laterEdits(workload, pod, byKey)]) {
      // Replicas differ from their template in the same way, and one of them is enough to name.
      const same = JSON.stringify({ ...gap, message: gap.message.replace(/ Ask for .*/, '') });
      if (!gaps.has(same)) gaps.set(same, [pod.metadata.namespace ?? '', gap]);
    }
  }
  return [...gaps.values()];
}
