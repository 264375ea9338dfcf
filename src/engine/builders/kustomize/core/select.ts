import { entriesAt, type Node, scalarAt } from '../../../model/node.ts';
import { isLiteral, matcher } from './regex.ts';
import { type Id, originalId, type Resource, type Resources, rawAt } from './resources.ts';
import { fail, type Run } from './run.ts';

type Test<Subject> = (subject: Subject) => boolean;

const ID_PARTS = ['kind', 'name', 'group', 'version', 'namespace'] as const;

const REQUIREMENT =
  /\s*(!?)\s*([\w./-]+)\s*(?:(==?|!=|<|>)\s*([\w.-]*)|\s(in|notin)\s*\(([\w.,\s-]*)\))?\s*(?:,(?=.)|$)/y;

/** A Kubernetes selector, such as `app=api,tier in (web)`, over the object's own labels or annotations. */
function metadataTest(selector: Node, field: 'label' | 'annotation'): Test<Resource> {
  const written = scalarAt(selector, `${field}Selector`);
  const text = written?.text.trim().replace(/\s+/g, ' ') ?? '';
  const tests: Test<ReadonlyMap<string, Node>>[] = [];
  for (REQUIREMENT.lastIndex = 0; REQUIREMENT.lastIndex < text.length; ) {
    const [, not, key = '', sign, value = '', word, list] = REQUIREMENT.exec(text) ?? [];
    if (!key || (not && (sign || word))) fail(written, `This is no valid ${field} selector.`);
    const values = list?.split(',').map((each) => each.trim()) ?? [value];
    tests.push((entries) => {
      const found = entries.get(key);
      if (!sign && !word) return !found === Boolean(not);
      const actual = found?.type === 'scalar' ? found.text : undefined;
      if (sign === '<' || sign === '>')
        return (Number(actual || Number.NaN) - Number(value)) * (sign === '<' ? -1 : 1) > 0;
      return (actual !== undefined && values.includes(actual)) !== (sign === '!=' || word === 'notin');
    });
  }
  return ({ node }) => tests.every((test) => test(entriesAt(node, 'metadata', `${field}s`)));
}

export function labelTest(selector: Node): Test<Resource> {
  const tests = [metadataTest(selector, 'label'), metadataTest(selector, 'annotation')];
  return (resource) => tests.every((test) => test(resource));
}

export const namesAnId = (selector: Node): boolean => ID_PARTS.some((part) => rawAt(selector, part));

export const namesLabels = (selector: Node): boolean =>
  Boolean(rawAt(selector, 'labelSelector') || rawAt(selector, 'annotationSelector'));

const partTest = (run: Run, selector: Node, part: keyof Id): Test<string> =>
  matcher(run, rawAt(selector, part), scalarAt(selector, part) ?? selector);

/** Tests an id by the parts that a selector gives: as regular expressions, or for equality. */
export function idTest(run: Run, selector: Node, byPattern: boolean): Test<Id> {
  const tests = ID_PARTS.filter((part) => rawAt(selector, part)).map((part): Test<Id> => {
    const wanted = rawAt(selector, part);
    const test = byPattern ? partTest(run, selector, part) : (text: string): boolean => text === wanted;
    return (id) => test(id[part]);
  });
  return (id) => tests.every((test) => test(id));
}

/** The one name that a selector can match, which saves trying every object. */
export function onlyName(selector: Node): string | undefined {
  const name = rawAt(selector, 'name');
  return isLiteral(name) ? name : undefined;
}

/** The objects that a patch's `target` selects. Name and namespace may each be the original or the current one. */
export function selectTargets(run: Run, resources: Resources, target: Node): Resource[] {
  const tests = ID_PARTS.map((part) => [part, partTest(run, target, part)] as const);
  const hasLabels = labelTest(target);
  return resources.find(
    onlyName(target),
    (resource) =>
      tests.every(
        ([part, test]) => test(resource.id[part]) || (part.startsWith('name') && test(originalId(resource)[part])),
      ) && hasLabels(resource),
  );
}
