import type { ApiObject, Cluster } from '../../../model/cluster.ts';
import type { Finding } from '../../../model/finding.ts';
import { type Scalar, scalarAt, textAt } from '../../../model/node.ts';
import { headOriginOf } from '../../../model/origin.ts';
import type { Pod } from '../../../model/pod.ts';
import { notInjected } from '../webhook.ts';
import { LANGUAGES, type Language } from './languages.ts';
import { INSTRUMENTATION, PREFIX } from './names.ts';

/** One language that a pod's annotations ask for. */
export interface Request {
  readonly language: Language;
  readonly annotation: Scalar;
  readonly instrumentation: ApiObject;
  /** Empty for the pod's first container. */
  readonly containers: readonly string[];
  readonly platform: string;
}

const says = (node: Scalar | undefined, word: string): boolean => textAt(node)?.toLowerCase() === word;

/** The pod's annotation decides, but where it is just `true` the namespace's may name the Instrumentation. */
function annotationOf(pod: Pod, namespace: ApiObject | undefined, key: string): Scalar | undefined {
  const [own, shared] = [
    pod.annotations.get(PREFIX + key),
    scalarAt(namespace?.node, 'metadata', 'annotations', PREFIX + key),
  ];
  if (!textAt(shared)) return textAt(own) ? own : undefined;
  return !textAt(own) || (says(own, 'true') && !says(shared, 'false')) ? shared : own;
}

function instrumentationsFor(annotation: Scalar, pod: Pod, cluster: Cluster): readonly ApiObject[] {
  if (says(annotation, 'true')) return cluster.list(INSTRUMENTATION, pod.namespace);
  const [name = '', namespace = pod.namespace] = annotation.text.split('/').reverse();
  const named = cluster.get(INSTRUMENTATION, namespace, name);
  return named ? [named] : [];
}

export const skipping = (annotation: Scalar, cause: string, remedy: string, variable?: string): Finding =>
  notInjected({
    at: headOriginOf(annotation),
    summary: `The OpenTelemetry webhook injects nothing here. ${cause}`,
    remedy,
    variable,
  });

function checkContainers(requests: readonly Request[]): Finding | undefined {
  const faulty = requests.find(
    ({ containers }) =>
      (requests.length > 1 && containers.length === 0) ||
      new Set(containers).size < containers.length ||
      containers.some((name) => /[^-a-zA-Z0-9]/.test(name)),
  );
  const remedy = 'Give each language its container-names, without spaces or repeats.';
  return faulty && skipping(faulty.annotation, 'Its container names are missing or malformed.', remedy);
}

/** What to inject. One fault leaves the whole pod as it is. */
export function requestsOf(pod: Pod, cluster: Cluster): { requests: Request[]; findings: Finding[] } {
  const namespace = cluster.get('Namespace', '', pod.namespace);
  const text = (key: string): string => textAt(annotationOf(pod, namespace, key)) ?? '';
  const requests: Request[] = [];
  const findings: Finding[] = [];
  for (const language of LANGUAGES) {
    const { id, platform, needsFlag } = language;
    const annotation = annotationOf(pod, namespace, `inject-${id}`);
    if (!annotation || says(annotation, 'false')) continue;
    const [instrumentation, second] = instrumentationsFor(annotation, pod, cluster);
    if (second)
      return {
        requests: [],
        findings: [skipping(annotation, 'The namespace has several Instrumentations.', 'Name one in the annotation.')],
      };
    if (!instrumentation) {
      const cause = `The Instrumentation that inject-${id} asks for ${cluster.settings.complete ? 'does not exist' : 'is not provided'}.`;
      return { requests: [], findings: [skipping(annotation, cause, 'Add it to the files.')] };
    }
    const containers = [text('container-names'), text(`${id}-container-names`)].flatMap((names) =>
      names ? names.split(',') : [],
    );
    if (needsFlag)
      findings.push(
        skipping(
          annotation,
          `The operator injects ${id} only with a flag, which is taken to be off.`,
          'Check a real pod.',
        ),
      );
    else
      requests.push({ language, annotation, instrumentation, containers, platform: platform ? text(platform[0]) : '' });
  }
  const fault = checkContainers(requests);
  return fault ? { requests: [], findings: [fault] } : { requests, findings };
}
