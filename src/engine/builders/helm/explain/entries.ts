import { at, type Node, textAt } from '../../../model/node.ts';
import type { Step } from '../values/paths.ts';

export const looksLikeVariable = (name: string): boolean => /^[A-Z][A-Z\d_]+$/.test(name);

const NAME_KEY = /^(?:env(?:Var(?:iable)?)?(?:Name)?|name|var(?:iable)?)$/i;

/** The variable that an item of a list names: as in `env`, or in a chart's own form such as `{envName, secretKey}`. */
export function variableOfItem(item: Node | undefined, path: readonly Step[]): string | undefined {
  if (item?.type !== 'map') return undefined;
  const name = textAt(item, 'name');
  if (name !== undefined && (at(item, 'value') ?? at(item, 'valueFrom'))) return name;
  const isOfEnv = path.some((step) => typeof step === 'string' && /env/i.test(step));
  return [...item.entries]
    .filter(([key]) => NAME_KEY.test(key) && (isOfEnv || /^env/i.test(key)))
    .map(([, value]) => textAt(value) ?? '')
    .find(looksLikeVariable);
}
