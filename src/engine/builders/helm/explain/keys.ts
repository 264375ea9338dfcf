import type { UnsetKey, ValuesKey } from '../../../model/helm-summary.ts';
import { isNull, type Node } from '../../../model/node.ts';
import { entryOriginOf, originOf, placeText } from '../../../model/origin.ts';
import type { Rendered } from '../render/render-release.ts';
import type { Layer } from '../values/layers.ts';
import { childAt, isLeaf, pathText, type Step, walk } from '../values/paths.ts';
import { pathOfMissing } from '../values/release-values.ts';
import { looksLikeVariable, variableOfItem } from './entries.ts';
import { eachUnreached, type Fate, type Reading } from './reading.ts';
import { meantBy } from './suggest.ts';

const UNKNOWN: Fate = { fate: 'unknown', reason: 'The chart could not be rendered, so it is not known what reads it.' };

/** The `name` of the entry that a leaf is in, or else its own key. */
function variableOf({ values, prefix }: Layer, path: readonly Step[]): string | undefined {
  const item = path.findLastIndex((step) => typeof step === 'number');
  const entry = item < 0 ? undefined : childAt(values, path.slice(prefix.length, item + 1));
  const name = variableOfItem(entry, path.slice(0, item));
  if (name !== undefined) return name;
  const keys = path.filter((step) => typeof step === 'string');
  return keys.findLast(looksLikeVariable) ?? (/env/i.test(keys.at(-2) ?? '') ? keys.at(-1) : undefined);
}

function unreachedFates(reading: Reading, layer: Layer): Map<Node, Fate> {
  const fates = new Map<Node, Fate>();
  eachUnreached(reading, layer, (node, path) => {
    const meant = meantBy(reading, layer, node, path);
    const fate = reading.unreached(path, meant !== undefined);
    const told =
      fate.fate === 'unread' && meant
        ? { ...fate, reason: `${fate.reason} ${meant.advice}`, cause: entryOriginOf(node) }
        : fate;
    walk(node, (each) => fates.set(each, told));
  });
  return fates;
}

/** Every key of every layer, with what became of it. */
export function keysOf(
  layers: readonly Layer[],
  reading: Reading | undefined,
): { leaves: ValuesKey[]; parents: ValuesKey[] } {
  const leaves: ValuesKey[] = [];
  const parents: ValuesKey[] = [];
  for (const layer of layers) {
    const fates = reading && unreachedFates(reading, layer);
    const add = (node: Node, path: readonly Step[]): void => {
      const origin = path.length > layer.prefix.length ? entryOriginOf(node) : undefined;
      // `--set list[1]=x` makes a null that nobody wrote.
      if (!origin || (layer.assignments && isNull(node) && node.start === node.end)) return;
      const fate = reading ? (reading.overridden(node, path, layer) ?? fates?.get(node) ?? { fate: 'read' }) : UNKNOWN;
      const variable = isLeaf(node) && !isNull(node) ? variableOf(layer, path) : undefined;
      (isLeaf(node) ? leaves : parents).push({
        ...origin,
        path: pathText(path),
        layer: layer.summary.id,
        ...fate,
        ...(variable && { variable }),
      });
    };
    walk(layer.values, add, layer.prefix);
  }
  return { leaves, parents };
}

export function unsetKeysOf({ release, run }: Rendered): UnsetKey[] {
  const keys = new Map<string, UnsetKey>();
  for (const key of run.usage.missing) {
    const [origin, path] = [originOf(key.at), pathText(pathOfMissing(release, key) ?? [])];
    if (origin && path) keys.set(`${placeText(origin)}:${origin.column} ${path}`, { ...origin, path });
  }
  return [...keys.values()];
}
