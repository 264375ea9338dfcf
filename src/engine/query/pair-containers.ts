import type { Container, Report } from '../report.ts';
import { parseImageName } from '../runtime/names.ts';

export type Pair = readonly [left: Container | undefined, right: Container | undefined];

type Lineup = Pick<Report, 'containers' | 'build' | 'helm'>;

/** What a side's build and its one release are called. A workload's name may have such words in front or behind. */
const titleOf = ({ build, helm }: Lineup): string =>
  `${build.id} ${helm?.releases.length === 1 ? helm.releases[0]?.name : ''}`;

interface Likeness {
  keyOf(container: Container, title: string): string | undefined;
  /** What else must hold of two that share the key. */
  confirms?(left: Container, right: Container): boolean;
}

const STAGE = /^(?:prod|production|prd|staging|stage|stg|dev|development|test|qa|uat|preview|sandbox|local)$/;

const wordsOf = (text: string): string[] => text.toLowerCase().split(/[^a-z\d]+/);

/** `api` for `stg-api` and `api-prod`. */
function bareName({ workload, namespace }: Container, title: string): string {
  const ofSide = new Set(wordsOf(`${namespace} ${title}`));
  const words = wordsOf(workload).filter((word) => !STAGE.test(word));
  return words.filter((word) => !ofSide.has(word)).join('-') || words.join('-') || workload;
}

const programOf = ({ image = '' }: Container): string | undefined => parseImageName(image).repository.split('/').at(-1);

const runsSame = (left: Container, right: Container): boolean => programOf(left) === programOf(right);

const extendsName = ({ workload: a }: Container, { workload: b }: Container): boolean =>
  `-${a}-`.includes(`-${b}-`) || `-${b}-`.includes(`-${a}-`);

/** Ways to know a container again, the surest first. Overlays change namespaces and the names of workloads. */
const LIKENESSES: readonly Likeness[] = [
  { keyOf: ({ id }) => id },
  { keyOf: ({ kind, workload, variant, container }) => [kind, workload, variant, container].join('/') },
  { keyOf: ({ namespace, workload, variant, container }) => [namespace, workload, variant, container].join('/') },
  { keyOf: (each, title) => [each.kind, bareName(each, title), each.variant, each.container].join('/') },
  {
    keyOf: ({ file, line, variant, container }) => file && [file, line, variant, container].join('/'),
    confirms: (left, right) => runsSame(left, right) || extendsName(left, right),
  },
  {
    keyOf: (each) => [each.kind, each.variant, each.container, programOf(each)].join('/'),
    confirms: extendsName,
  },
  // A container that was renamed within its workload.
  { keyOf: (each, title) => [each.kind, bareName(each, title), each.variant, each.role, programOf(each)].join('/') },
];

/** A key that two containers share identifies neither. */
function byKey(containers: Iterable<Container>, title: string, like: Likeness): Map<string, Container | undefined> {
  const found = new Map<string, Container | undefined>();
  for (const container of containers) {
    const key = like.keyOf(container, title);
    if (key !== undefined) found.set(key, found.has(key) ? undefined : container);
  }
  return found;
}

function pairAll(left: Lineup, right: Lineup): Pair[] {
  const partners = new Map<Container, Container>();
  const [leftOver, rightOver] = [new Set(left.containers), new Set(right.containers)];
  for (const like of LIKENESSES) {
    if (leftOver.size === 0 || rightOver.size === 0) break;
    const others = byKey(rightOver, titleOf(right), like);
    for (const [key, container] of byKey(leftOver, titleOf(left), like)) {
      const other = others.get(key);
      if (!container || !other || like.confirms?.(container, other) === false) continue;
      partners.set(container, other);
      leftOver.delete(container);
      rightOver.delete(other);
    }
  }
  return [
    ...left.containers.map((container): Pair => [container, partners.get(container)]),
    ...Array.from(rightOver, (container): Pair => [undefined, container]),
  ];
}

/** Matches the containers of two reports. An id narrows the result to that container. */
export function pairContainers(left: Lineup, right: Lineup, leftId?: string, rightId?: string): Pair[] {
  const pairs = pairAll(left, right);
  if (leftId === undefined && rightId === undefined) return pairs;
  const pairWith = (id: string | undefined, side: 0 | 1): Pair | undefined =>
    pairs.find((pair) => id !== undefined && pair[side]?.id === id) ??
    pairs.find((pair) => id !== undefined && pair[1 - side]?.id === id);
  const [first, second] = [pairWith(leftId ?? rightId, 0)?.[0], pairWith(rightId ?? leftId, 1)?.[1]];
  return first || second ? [[first, second]] : [];
}
