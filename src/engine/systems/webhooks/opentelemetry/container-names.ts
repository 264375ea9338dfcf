import { nearMiss } from '../../../api-server/decode.ts';
import { fixOf, replaceText } from '../../../fixes/edits.ts';
import type { Finding, Fix } from '../../../model/finding.ts';
import { itemsAt, type Scalar } from '../../../model/node.ts';
import { headOriginOf } from '../../../model/origin.ts';
import type { Pod } from '../../../model/pod.ts';
import { listed } from '../../../model/prose.ts';
import { nameOf } from '../../entries.ts';
import { notInjected } from '../findings.ts';
import { NOTHING_INJECTED, type ReadAnnotation, skipping } from './annotations.ts';
import { LANGUAGES } from './languages.ts';
import type { Request } from './requests.ts';

const WELL_FORMED = /^[-a-zA-Z0-9,]+$/;

export const listKeyOf = (language: string): string =>
  `${language === 'nginx' ? 'inject-' : ''}${language}-container-names`;

const namesIn = (lists: readonly Scalar[]): string[] => lists.flatMap(({ text }) => text.split(','));

const rewritten = (title: string, list: Scalar, text: string): Fix | undefined =>
  fixOf(title, replaceText(list, JSON.stringify(text)));

function malformed(key: string, list: Scalar | undefined): Finding[] {
  if (!list || list.parts || WELL_FORMED.test(list.text)) return [];
  const tight = list.text
    .split(',')
    .map((name) => name.trim())
    .join();
  return [
    notInjected({
      at: headOriginOf(list),
      summary: `${NOTHING_INJECTED} ${key} may have only letters, digits, dashes and commas, and one malformed list stops every language.`,
      remedy: 'Write the names with commas and no spaces.',
      fixes: [WELL_FORMED.test(tight) ? rewritten('Take out the spaces', list, tight) : undefined],
    }),
  ];
}

/** The fault that makes the webhook leave the whole pod. It checks the lists of languages that nobody asks for too. */
export function checkLists(requests: readonly Request[], read: ReadAnnotation): Finding | undefined {
  const keys = ['container-names', ...LANGUAGES.map(({ id }) => listKeyOf(id))];
  const [fault] = keys.flatMap((key) => malformed(key, read(key)));
  if (fault) return fault;
  for (const { language, annotation, lists } of requests) {
    const names = namesIn(lists);
    if (new Set(names).size < names.length) {
      const cause = `Between them, container-names and ${listKeyOf(language.id)} name a container twice.`;
      return skipping(lists.at(-1) ?? annotation, cause, 'Name each container once.');
    }
    if (names.length === 0 && requests.length > 1) {
      const cause = `With several languages each needs container names, and ${language.id} has none.`;
      return skipping(annotation, cause, `Add the annotation ${listKeyOf(language.id)}.`);
    }
  }
  return undefined;
}

/** The containers that a request reaches. A name that the pod lacks is passed over, and goes into `findings`. */
export function targetsOf({ language, lists }: Request, pod: Pod, findings: Finding[]): string[] {
  const regular = itemsAt(pod.spec, 'containers').map(nameOf);
  if (lists.length === 0) return regular.slice(0, 1);
  const eligible = [
    ...regular,
    ...(language.id === 'apache-httpd' ? [] : itemsAt(pod.spec, 'initContainers').map(nameOf)),
  ];
  const targets = namesIn(lists).filter((name) => eligible.includes(name));
  const ownLists = new Set(pod.annotations.values());
  // A Namespace's list serves many pods, each of which has only some of its names.
  for (const list of lists.filter((each) => ownLists.has(each) || targets.length === 0)) {
    const names = namesIn([list]);
    const absent = names.filter((name) => !eligible.includes(name) && (name !== '' || targets.length === 0));
    if (absent.length === 0) continue;
    const free = eligible.filter((name) => !targets.includes(name));
    const meant = absent.length === 1 ? nearMiss(absent[0] ?? '', free) : undefined;
    const cause = `The annotation names ${listed(absent.map((name) => `"${name}"`))}, and the pod has no such container to take the ${language.id} agent.`;
    const mended = names.map((name) => (absent.includes(name) ? meant : name)).join();
    findings.push(
      notInjected({
        at: headOriginOf(list),
        summary: `${targets.length > 0 ? `The OpenTelemetry webhook injects only ${listed(targets)}.` : NOTHING_INJECTED} ${cause}`,
        remedy: meant ? `Did you mean ${meant}?` : `The pod has ${listed(eligible)}.`,
        fixes: [meant && ownLists.has(list) ? rewritten(`Name ${meant}`, list, mended) : undefined],
      }),
    );
  }
  return targets;
}
