import { derived } from '../../model/caches.ts';
import { type Body, type Lookup, operandsOf, type Pipeline } from './tree.ts';

/** A call of `set` or `unset` with a constant key, on a map that can be named from outside the body that holds it. */
export interface KeySet {
  readonly map: Lookup;
  readonly key: string;
}

function setIn(pipeline: Pipeline): KeySet[] {
  const inner = [...operandsOf(pipeline)].flatMap((each) => (each.type === 'pipeline' ? each.commands : []));
  return [...pipeline.commands, ...inner].flatMap(({ head, args: [map, key] }) => {
    const isSet = head.type === 'identifier' && (head.name === 'set' || head.name === 'unset');
    const isPlain = map?.type === 'lookup' && (!map.base || map.base.type === 'variable');
    return isSet && isPlain && key?.type === 'constant' && key.value.kind === 'string'
      ? [{ map, key: key.value.value }]
      : [];
  });
}

function findSets(whole: Body, text: string): KeySet[] {
  const sets: KeySet[] = [];
  const declared = new Set<number>();
  const visit = (body: Body | undefined, hasDot: boolean): void => {
    for (const statement of body?.statements ?? []) {
      if (statement.type !== 'action' && !('body' in statement)) continue;
      const { pipeline } = statement;
      // Most actions are not parsed until they run.
      const found = text.slice(pipeline.start, pipeline.end).includes('set ') ? setIn(pipeline) : [];
      for (const each of found) {
        const { base } = each.map;
        if (base?.type === 'variable' ? !declared.has(base.slot) : hasDot) sets.push(each);
      }
      for (const { slot } of pipeline.variables) declared.add(slot);
      if (statement.type === 'action') continue;
      visit(statement.body, hasDot && statement.type === 'if');
      visit(statement.otherwise, hasDot);
    }
  };
  if (text.slice(whole.start, whole.end).includes('set ')) visit(whole, true);
  return sets;
}

const kept = derived((_: Body): { sets?: readonly KeySet[] } => ({}));

/** The keys that a body would set if it ran. `text` is the template that it is a part of. */
export function setsOf(body: Body, text: string): readonly KeySet[] {
  const own = kept(body);
  own.sets ??= findSets(body, text);
  return own.sets;
}
