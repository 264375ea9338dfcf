import type { Container } from '../report.ts';

export type Pair = readonly [left: Container | undefined, right: Container | undefined];

/** Ways to know a container again, the surest first. Overlays change namespaces and the names of workloads. */
const KEYS: readonly ((container: Container) => string | undefined)[] = [
  ({ id }) => id,
  ({ kind, workload, variant, container }) => [kind, workload, variant, container].join('/'),
  ({ file, line, variant, container }) => file && [file, line, variant, container].join('/'),
  ({ kind, variant, container }) => [kind, variant, container].join('/'),
];

/** A key that two containers share identifies neither. */
function byKey(containers: Iterable<Container>, keyOf: (typeof KEYS)[number]): Map<string, Container | undefined> {
  const found = new Map<string, Container | undefined>();
  for (const container of containers) {
    const key = keyOf(container);
    if (key !== undefined) found.set(key, found.has(key) ? undefined : container);
  }
  return found;
}

function pairAll(left: readonly Container[], right: readonly Container[]): Pair[] {
  const partners = new Map<Container, Container>();
  const [leftOver, rightOver] = [new Set(left), new Set(right)];
  for (const keyOf of KEYS) {
    const others = byKey(rightOver, keyOf);
    for (const [key, container] of byKey(leftOver, keyOf)) {
      const other = others.get(key);
      if (!container || !other) continue;
      partners.set(container, other);
      leftOver.delete(container);
      rightOver.delete(other);
    }
  }
  return [
    ...left.map((container): Pair => [container, partners.get(container)]),
    ...Array.from(rightOver, (container): Pair => [undefined, container]),
  ];
}

/** Matches the containers of two reports. An id narrows the result to that container. */
export function pairContainers(
  left: readonly Container[],
  right: readonly Container[],
  leftId?: string,
  rightId?: string,
): Pair[] {
  const pairs = pairAll(left, right);
  if (leftId === undefined && rightId === undefined) return pairs;
  const pairWith = (id: string | undefined, side: 0 | 1): Pair | undefined =>
    pairs.find((pair) => id !== undefined && pair[side]?.id === id) ??
    pairs.find((pair) => id !== undefined && pair[1 - side]?.id === id);
  const [first, second] = [pairWith(leftId ?? rightId, 0)?.[0], pairWith(rightId ?? leftId, 1)?.[1]];
  return first || second ? [[first, second]] : [];
}
