import { entriesAt, itemsAt, type Node, textAt } from './node.ts';

/** The label that the API server gives every namespace. */
export const NAME_LABEL = 'kubernetes.io/metadata.name';

/** Whether a label selector takes a namespace. `object` is its Namespace, where the files have that. */
export function selectsNamespace(selector: Node | undefined, name: string, object: Node | undefined): boolean {
  const label = (key: string): string | undefined =>
    key === NAME_LABEL ? name : textAt(object, 'metadata', 'labels', key);
  const holds = (expression: Node): boolean => {
    const operator = textAt(expression, 'operator') ?? '';
    const value = label(textAt(expression, 'key') ?? '');
    const isListed = itemsAt(expression, 'values').some((each) => textAt(each) === value);
    const isMet = value !== undefined && (!operator.endsWith('In') || isListed);
    return isMet !== operator.includes('Not');
  };
  return (
    [...entriesAt(selector, 'matchLabels')].every(([key, value]) => label(key) === textAt(value)) &&
    itemsAt(selector, 'matchExpressions').every(holds)
  );
}
