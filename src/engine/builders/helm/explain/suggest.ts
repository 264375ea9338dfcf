import { nearMiss } from '../../../api-server/decode.ts';
import { derived } from '../../../model/caches.ts';
import type { Node } from '../../../model/node.ts';
import { listed } from '../../../model/prose.ts';
import { placedCharts } from '../chart/dependencies.ts';
import { isUsers, type Layer } from '../values/layers.ts';
import { childAt, pathText, type Step, walk } from '../values/paths.ts';
import type { Reading } from './reading.ts';

/** Where the chart would read what the user wrote. */
export interface Meant {
  /** `unwrap`: the key is one level too many, and its children belong where it stands. */
  readonly change: 'rename' | 'move' | 'unwrap';
  readonly path: readonly Step[];
  readonly advice: string;
  /** False where another key fits as well, or the value has another form there. */
  readonly isSure: boolean;
}

interface Known {
  readonly path: readonly Step[];
  /** Its default. */
  readonly node?: Node;
  readonly isAsked: boolean;
}

interface KnownKeys {
  readonly byParent: ReadonlyMap<string, ReadonlyMap<string, Known>>;
  readonly byName: ReadonlyMap<string, readonly Known[]>;
}

/** The keys that templates ask for, and those that the charts' defaults show. */
const knownKeys = derived(({ reached: { asked }, release }: Reading): KnownKeys => {
  const byParent = new Map<string, Map<string, Known>>();
  const add = (path: readonly Step[], node?: Node): void => {
    const [parent, name] = [pathText(path.slice(0, -1)), path.at(-1)];
    if (typeof name !== 'string') return;
    const siblings = byParent.get(parent) ?? new Map<string, Known>();
    byParent.set(parent, siblings.set(name, { path, node, isAsked: asked.has(pathText(path)) }));
  };
  for (const path of asked.values()) add(path);
  for (const layer of release.layers.filter((each) => !isUsers(each))) {
    walk(layer.values, (node, path) => add(path, node) ?? node.type === 'map', layer.prefix);
  }
  const byName = new Map<string, Known[]>();
  for (const siblings of byParent.values()) {
    for (const [name, known] of siblings) if (!byName.get(name)?.push(known)) byName.set(name, [known]);
  }
  return { byParent, byName };
});

const hasForm = ({ node: fallback }: Known, node: Node): boolean =>
  !fallback || fallback.type === node.type || (fallback.type === 'scalar' && fallback.value === null);

const ENV_KEY = /^(?:extra|additional|custom)?_?env(?:ironment)?_?(?:var(?:iable)?s?|s)?$/i;

/** True for the names under which charts take further variables: `env`, `extraEnvVars`. */
export const isEnvKey = (name: Step | undefined): boolean => typeof name === 'string' && ENV_KEY.test(name);

const OPPOSITES = [
  ['include', 'exclude'],
  ['internal', 'external'],
  ['ingress', 'egress'],
  ['import', 'export'],
  ['min', 'max'],
] as const;

/** `includeNamespaces` is two letters from `excludeNamespaces`, and no slip for it. */
function areOpposites(a: string, b: string): boolean {
  const [first, second] = [a.toLowerCase(), b.toLowerCase()];
  return OPPOSITES.some(
    ([one, other]) =>
      first !== second && (first.replace(one, other) === second || second.replace(one, other) === first),
  );
}

function choose(change: Meant['change'], all: readonly Known[], node: Node): Meant | undefined {
  const asked = all.filter(({ isAsked }) => isAsked);
  const likely = (asked.length > 0 ? asked : all).toSorted(
    (a, b) => Number(hasForm(b, node)) - Number(hasForm(a, node)) || a.path.length - b.path.length,
  );
  const [best, next] = likely;
  if (!best) return undefined;
  const form = hasForm(best, node)
    ? ''
    : `, which takes ${best.node?.type === 'scalar' ? 'one value' : `a ${best.node?.type}`}`;
  const advice = next
    ? `The chart has ${listed(likely.map(({ path }) => pathText(path)))}.`
    : `Did you mean ${pathText(best.path)}${form}?`;
  return { change, path: best.path, advice, isSure: !next && hasForm(best, node) };
}

function unwrapped(node: Node, path: readonly Step[], siblings: ReadonlyMap<string, Known>): Meant | undefined {
  const keys = node.type === 'map' ? [...node.entries.keys()] : [];
  const fitting = keys.filter((key) => siblings.has(key) && key !== 'enabled');
  if (fitting.length * 2 < keys.length || fitting.length === 0) return undefined;
  const parent = path.slice(0, -1);
  const advice = `The chart reads ${listed(fitting.map((key) => pathText([...parent, key])))}, without ${path.at(-1)} above ${fitting.length > 1 ? 'them' : 'it'}.`;
  return { change: 'unwrap', path: parent, advice, isSure: true };
}

/** The nearest key to one of the user's that no template reaches: a typo, a wrong indent, a missing prefix. */
export function meantBy(reading: Reading, layer: Layer, node: Node, path: readonly Step[]): Meant | undefined {
  const [parent, name] = [path.slice(0, -1), path.at(-1)];
  if (!isUsers(layer) || typeof name !== 'string') return undefined;
  const { byParent, byName } = knownKeys(reading);
  const siblings = byParent.get(pathText(parent)) ?? new Map<string, Known>();
  if (siblings.has(name)) return undefined;
  const squeezed = (text: string): string => text.replace(/[-_]/g, '').toLowerCase();
  const near =
    [...siblings.keys()].find((each) => squeezed(each) === squeezed(name)) ??
    nearMiss(
      name,
      [...siblings.keys()].filter((each) => !areOpposites(each, name)),
    );
  const dotted = [...parent, ...name.split('.')];
  const asNested = byParent.get(pathText(dotted.slice(0, -1)))?.get(String(dotted.at(-1)));
  const elsewhere = (byName.get(name) ?? []).filter((each) => hasForm(each, node));
  const isAbove = (known: Known): boolean => known.path.slice(0, -1).every((step, index) => parent[index] === step);
  const isBelow = (known: Known): boolean => parent.every((step, index) => known.path[index] === step);
  const isPrefixed = (known: Known): boolean =>
    path.every((step, index) => known.path.at(index - path.length) === step);
  const fits = (known: Known): boolean =>
    node.type !== 'map' ||
    known.node?.type !== 'map' ||
    known.node.entries.size === 0 ||
    [...node.entries.keys()].some((key) => childAt(known.node, [key]));
  const aliases = placedCharts(reading.release.installed).flatMap(({ installed, prefix }) =>
    installed.chart.metadata.name === name
      ? siblings.get(installed.name)?.path.length === prefix.length
        ? [siblings.get(installed.name) as Known]
        : []
      : [],
  );
  return (
    choose('rename', aliases, node) ??
    choose('move', asNested ? [asNested] : [], node) ??
    choose('rename', near ? [siblings.get(near) as Known] : [], node) ??
    unwrapped(node, path, siblings) ??
    choose(
      'rename',
      isEnvKey(name) ? [...siblings].flatMap(([key, known]) => (isEnvKey(key) ? [known] : [])) : [],
      node,
    ) ??
    choose('move', elsewhere.filter(isPrefixed).filter(fits), node) ??
    // Nearly every map has an `enabled` or a `name`.
    choose(
      'move',
      /^(?:enabled|name|create)$/.test(name)
        ? []
        : elsewhere.filter((each) => isAbove(each) || isBelow(each)).filter(fits),
      node,
    )
  );
}
