import { nearMiss } from '../../api-server/decode.ts';
import { placeOf, placeText } from '../../model/origin.ts';
import type { DataObject, Mention } from '../../report.ts';
import { dataObjectsOf } from '../reach.ts';
import { type Hint, MOST_OF_A_KIND, type Question, skeletonOf } from './hint.ts';

const mentionsOf = ({ report }: Question): readonly Mention[] => report.objects?.mentions ?? [];

const isOwn = ({ container }: Question, { owner }: Mention): boolean =>
  owner === `${container.namespace}/${container.kind}/${container.workload}`;

/** Why the workload's reference to an object does not bring in its keys, where it has one that was meant to. */
export function brokenReference(question: Question, object: DataObject): string | undefined {
  const references = mentionsOf(question).filter((each) => each.refersTo && isOwn(question, each));
  const exists = ({ name, refersTo }: Mention): boolean =>
    dataObjectsOf(question.report).some(
      (each) => each.name === name && each.kind === refersTo && each.namespace === object.namespace,
    );
  for (const reference of references) {
    const { name, refersTo, reason } = reference;
    const where = `the reference at ${placeText(reference)}`;
    if (name === object.name && reason) return `${where} does not count. ${reason}`;
    if (exists(reference)) continue;
    if (name === object.name) return `${where} asks for a ${refersTo} of that name.`;
    if (nearMiss(name, [object.name])) return `${where} names ${name}. Is one of the two misspelt?`;
  }
  return undefined;
}

/** Lines that have the name and do not set it. `slips` are those of this workload and of ConfigMaps and Secrets. */
export function mentionHints(question: Question, wanted: 'slips' | 'others'): Hint[] {
  const { name } = question;
  const skeleton = skeletonOf(name);
  const isSlip = (mention: Mention): boolean =>
    mention.isSlip === true && (mention.owner === undefined || isOwn(question, mention));
  return mentionsOf(question)
    .filter((each) => !each.refersTo && skeletonOf(each.name) === skeleton && isSlip(each) === (wanted === 'slips'))
    .slice(0, MOST_OF_A_KIND)
    .map((mention) => {
      const spelling =
        mention.name === name ? '' : ` It is also spelt ${mention.name}, and names have to match exactly.`;
      return {
        ...placeOf(mention),
        kind: wanted === 'slips' ? 'slip' : 'mention',
        text: `${mention.reason}${spelling}`,
      };
    });
}

/** The last resort: any line that has the name. */
export const textHints = ({ report, name }: Question): Hint[] =>
  (report.objects?.placesOf?.(name) ?? []).map((place) => ({
    ...placeOf(place),
    kind: 'mention',
    text: place.reason ?? '',
  }));
