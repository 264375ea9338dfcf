import type { ApiObject, Cluster } from '../../../model/cluster.ts';
import type { Finding } from '../../../model/finding.ts';
import { type Scalar, textAt } from '../../../model/node.ts';
import type { Pod } from '../../../model/pod.ts';
import { annotationOf, says, skipping, strayAnnotations } from './annotations.ts';
import { checkLists, listKeyOf } from './container-names.ts';
import { LANGUAGES, type Language } from './languages.ts';
import { INSTRUMENTATION, PREFIX } from './names.ts';

/** One language that a pod's annotations ask for. */
export interface Request {
  readonly language: Language;
  readonly annotation: Scalar;
  readonly instrumentation: ApiObject;
  /** The annotations that name its containers. Without any, it goes into the pod's first. */
  readonly lists: readonly Scalar[];
  readonly platform: string;
}

function instrumentationsFor(annotation: Scalar, pod: Pod, cluster: Cluster): readonly ApiObject[] {
  if (says(annotation, 'true')) return cluster.list(INSTRUMENTATION, pod.namespace);
  const [name = '', namespace = pod.namespace] = annotation.text.split('/').reverse();
  const named = cluster.get(INSTRUMENTATION, namespace, name);
  return named ? [named] : [];
}

/** What to inject. One fault leaves the whole pod as it is. */
export function requestsOf(pod: Pod, cluster: Cluster): { requests: Request[]; findings: Finding[] } {
  const namespace = cluster.get('Namespace', '', pod.namespace);
  const read = (key: string): Scalar | undefined => annotationOf(pod, namespace, PREFIX + key);
  const requests: Request[] = [];
  const findings = strayAnnotations(pod, read);
  for (const language of LANGUAGES) {
    const { id, platform, needsFlag } = language;
    const annotation = read(`inject-${id}`);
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
    const lists = [read('container-names'), read(listKeyOf(id))].filter((list) => list !== undefined);
    if (needsFlag)
      findings.push(
        skipping(
          annotation,
          `The operator injects ${id} only with a flag, which is taken to be off.`,
          'Check a real pod.',
        ),
      );
    else
      requests.push({
        language,
        annotation,
        instrumentation,
        lists,
        platform: textAt(platform && read(platform[0])) ?? '',
      });
  }
  const fault = requests.length > 0 ? checkLists(requests, read) : undefined;
  return fault ? { requests: [], findings: [fault] } : { requests, findings };
}
