import { nearMiss } from '../../../api-server/decode.ts';
import { renameKey } from '../../../fixes/edits.ts';
import type { ApiObject } from '../../../model/cluster.ts';
import type { Finding } from '../../../model/finding.ts';
import { type Scalar, scalarAt, textAt } from '../../../model/node.ts';
import { headOriginOf } from '../../../model/origin.ts';
import { hasUnknownController, type Pod } from '../../../model/pod.ts';
import { notInjected } from '../findings.ts';
import { LANGUAGES } from './languages.ts';
import { PREFIX } from './names.ts';

/** Gives the annotation that holds for a pod, by its key without the prefix. */
export type ReadAnnotation = (key: string) => Scalar | undefined;

const INJECT_KEYS = LANGUAGES.map(({ id }) => `inject-${id}`);

export const says = (node: Scalar | undefined, word: string): boolean => textAt(node)?.toLowerCase() === word;

/** The pod's annotation decides, but where it is just `true` the namespace's may name the object to use. */
export function annotationOf(pod: Pod, namespace: ApiObject | undefined, key: string): Scalar | undefined {
  const [own, shared] = [pod.annotations.get(key), scalarAt(namespace?.node, 'metadata', 'annotations', key)];
  if (!textAt(shared)) return textAt(own) ? own : undefined;
  return !textAt(own) || (says(own, 'true') && !says(shared, 'false')) ? shared : own;
}

export const NOTHING_INJECTED = 'The OpenTelemetry webhook injects nothing here.';

export const skipping = (annotation: Scalar, cause: string, remedy: string, variable?: string): Finding =>
  notInjected({ at: headOriginOf(annotation), summary: `${NOTHING_INJECTED} ${cause}`, remedy, variable });

function unknownLanguages({ annotations }: Pod): Finding[] {
  return [...annotations].flatMap(([whole, node]) => {
    const key = whole.slice(PREFIX.length);
    if (!whole.startsWith(`${PREFIX}inject-`) || INJECT_KEYS.includes(key) || key.endsWith('-container-names'))
      return [];
    const meant = nearMiss(key, INJECT_KEYS);
    return notInjected({
      at: headOriginOf(node),
      summary: `The OpenTelemetry webhook does not know ${key}, and injects nothing for it.`,
      remedy: meant ? `Did you mean ${meant}?` : `It knows ${INJECT_KEYS.join(', ')}.`,
      fixes: [meant ? renameKey(node, whole, PREFIX + meant) : undefined],
    });
  });
}

function onTheWorkload({ workload }: Pod, read: ReadAnnotation): Finding[] {
  // An operator may hand its resource's annotations down to the pods.
  if (workload.system || hasUnknownController(workload)) return [];
  const { owner } = workload;
  return INJECT_KEYS.flatMap((key) => {
    const node = scalarAt(owner.node, 'metadata', 'annotations', PREFIX + key);
    if (!node?.text || says(node, 'false') || read(key)) return [];
    const cause = `${key} is on the ${owner.kind}, and the webhook sees only pods and Namespaces.`;
    return skipping(node, cause, 'Move it to the metadata of the pod template.');
  });
}

/** The requests that the webhook never sees. */
export const strayAnnotations = (pod: Pod, read: ReadAnnotation): Finding[] => [
  ...unknownLanguages(pod),
  ...onTheWorkload(pod, read),
];
