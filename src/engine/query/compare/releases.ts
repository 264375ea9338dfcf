import type { DeployedRelease } from '../../gitops-report.ts';
import { sameValue } from '../../model/value.ts';
import type { Report } from '../../report.ts';
import type { ReleaseComparison } from './types.ts';

type Pair = Pick<ReleaseComparison, 'left' | 'right'>;

/** What makes two releases one, the surest first. Two clusters often differ in the namespace and in a name's suffix. */
const KEYS: readonly ((release: DeployedRelease) => string)[] = [
  ({ namespace, name, chart }) => `${namespace} ${name} ${chart}`,
  ({ namespace, name }) => `${namespace} ${name}`,
  ({ name, chart }) => `${name} ${chart}`,
  ({ chart }) => chart,
];

function pairUp(left: readonly DeployedRelease[], right: readonly DeployedRelease[]): Pair[] {
  const partners = new Map<DeployedRelease, DeployedRelease>();
  const unpaired = new Set(right);
  for (const keyOf of KEYS) {
    const open = left.filter((each) => !partners.has(each));
    for (const release of open) {
      const isAlike = (other: DeployedRelease): boolean => keyOf(other) === keyOf(release);
      const [partner, another] = [...unpaired].filter(isAlike);
      if (!partner || (keyOf !== KEYS[0] && (another || open.filter(isAlike).length > 1))) continue;
      partners.set(release, partner);
      unpaired.delete(partner);
    }
  }
  return [
    ...left.map((each) => ({ left: each, right: partners.get(each) })),
    ...Array.from(unpaired, (each) => ({ right: each })),
  ];
}

function valuesBetween(left: DeployedRelease, right: DeployedRelease): ReleaseComparison['values'] {
  const [was, is] = [left, right].map(({ values }) => new Map(values.map((row) => [row.name, row])));
  return [...new Set([...left.values, ...right.values].map(({ name }) => name))].flatMap((name) => {
    const [before, after] = [was?.get(name), is?.get(name)];
    if (before && after && sameValue(before.value, after.value)) return [];
    return [{ name, change: before && after ? 'changed' : after ? 'added' : 'removed', left: before, right: after }];
  });
}

/** Of the releases that neither side renders, those whose chart or values differ. A rendered one has containers to compare. */
export function compareReleases(leftReport: Report, rightReport: Report): ReleaseComparison[] {
  const pairs = pairUp(leftReport.gitops?.releases ?? [], rightReport.gitops?.releases ?? []);
  return pairs.flatMap(({ left, right }): ReleaseComparison[] => {
    if (left?.rendered || right?.rendered) return [];
    if (!left || !right) return [{ left, right, isSameChart: false, values: [] }];
    const isSameChart = left.chart === right.chart && left.version === right.version;
    const values = valuesBetween(left, right);
    return isSameChart && values.length === 0 ? [] : [{ left, right, isSameChart, values }];
  });
}
