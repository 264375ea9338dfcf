import type { DeployedRelease } from '../../engine/gitops-report.ts';
import { placeOf } from '../../engine/model/origin.ts';
import { counted, listed } from '../../engine/model/prose.ts';
import {
  type Comparison,
  type ContainerComparison,
  compare,
  type ReleaseComparison,
  type VariableChange,
  type WordChange,
} from '../../engine/query/compare.ts';
import { CHART } from '../../engine/query/diff/types.ts';
import { labelOf } from '../../engine/query/label.ts';
import type { Row, Word } from '../../engine/report.ts';
import type { TaskContext } from '../worker/protocol.ts';
import type { Sides } from './axes.ts';
import type { Block, Cell, CompareLine, Summary } from './lines.ts';

/** A setting such as vcluster changes every Service link of every container. */
const MOST_VARIABLES = 300_000;

const rowCell = (row: Row | undefined): Cell | undefined =>
  row && {
    value: row.value,
    secret: row.secret,
    masked: row.masked,
    source: row.winner.source,
    at: placeOf(row.winner),
  };

const wordCell = (word: Word | undefined): Cell | undefined =>
  word && { value: word.value, secret: word.secret, masked: word.masked, at: placeOf(word) };

const variableLine = ({
  name,
  change,
  left,
  right,
  why,
  dependsOn,
}: Omit<VariableChange, 'reason' | 'link'>): CompareLine => ({
  type: 'change',
  name,
  verdict: dependsOn ? 'unsure' : change,
  cells: [rowCell(left), rowCell(right)],
  reason: why,
});

const wordLine = ({ field, index, left, right }: WordChange): CompareLine => ({
  type: 'change',
  name: `${field}[${index}]`,
  verdict: left && right ? 'changed' : left ? 'removed' : 'added',
  cells: [wordCell(left), wordCell(right)],
});

function doubtOf({ ownUnknowns: { left, right } }: ContainerComparison): string | undefined {
  if (left.length + right.length === 0) return undefined;
  const reads = [
    left.length > 0 && `only the left reads ${listed(left)}`,
    right.length > 0 && `only the right reads ${listed(right)}`,
  ];
  const isNamesake = listed(left) === listed(right);
  return `Any variable may differ: ${isNamesake ? `each side reads its own ${listed(left)}` : reads.filter(Boolean).join(', and ')}. Not all keys there are known.`;
}

function blockOf(pair: ContainerComparison): Block {
  const { left, right, variables, unsettled, words, unchanged, statusReason, differs } = pair;
  const [sure, unsure] = [
    variables.filter(({ link, dependsOn }) => !link && !dependsOn),
    variables.filter(({ link, dependsOn }) => !link && dependsOn),
  ];
  const links = variables.filter(({ link }) => link);
  const doubt = doubtOf(pair);
  return {
    heading: {
      type: 'container',
      labels: [left && labelOf(left), right && labelOf(right)],
      statuses: [left?.status, right?.status],
      aside:
        left && right
          ? doubt
            ? undefined
            : `${counted(unchanged, 'variable')} the same`
          : `only on the ${left ? 'left' : 'right'}`,
      statusReason,
      doubt,
    },
    lines: [...sure.map(variableLine), ...words.map(wordLine), ...[...unsure, ...unsettled].map(variableLine)],
    links: { count: links.length, list: () => links.map(variableLine) },
    isQuiet: !differs,
  };
}

function releaseBlock({ left, right, isSameChart, values }: ReleaseComparison): Block {
  const label = (release?: DeployedRelease): string | undefined =>
    release && `${release.namespace} / release ${release.name} / values`;
  const chartCell = (release?: DeployedRelease): Cell | undefined =>
    release && { value: [release.chart, release.version].filter(Boolean).join(' '), at: placeOf(release) };
  const chart: CompareLine = {
    type: 'change',
    name: CHART,
    verdict: 'changed',
    cells: [chartCell(left), chartCell(right)],
  };
  return {
    heading: {
      type: 'container',
      labels: [label(left), label(right)],
      statuses: [undefined, undefined],
      aside: left && right ? undefined : `only on the ${left ? 'left' : 'right'}`,
      doubt: 'It is not rendered, so its containers are not known.',
    },
    lines: [...(left && right && !isSameChart ? [chart] : []), ...values.map(variableLine)],
    links: { count: 0, list: () => [] },
    isQuiet: false,
  };
}

function summaryOf(comparison: Comparison): string {
  const { containers, releases } = comparison;
  if (releases.length === 0) return containers.length === 0 ? 'No container is known.' : containersSummary(comparison);
  const ofReleases = `${counted(releases.length, 'release')} ${releases.length === 1 ? 'differs' : 'differ'}.`;
  return containers.some(({ differs }) => differs) ? `${containersSummary(comparison)} ${ofReleases}` : ofReleases;
}

function containersSummary({ containers, caveats }: Comparison): string {
  const unsure = containers.filter(({ isUncertain }) => isUncertain).length;
  const sure = containers.filter(({ differs }) => differs).length - unsure;
  const but = containers.some(({ variables }) => variables.length > 0) ? ' but in Service links' : '';
  if (sure + unsure === 0)
    return caveats.length > 0
      ? `What is known does not differ${but}, but not all is known.`
      : but
        ? 'Only Service links differ.'
        : 'The two sides agree.';
  if (containers.length === 1) return sure > 0 ? 'The two sides differ.' : 'The two sides may differ.';
  const total = counted(containers.length, 'container');
  if (sure === 0) return `${unsure} of ${total} may differ.`;
  return `${sure.toLocaleString('en-US')} of ${total} ${sure === 1 ? 'differs' : 'differ'}${unsure > 0 ? `, and ${unsure} more may` : ''}.`;
}

/** The scenario under two sets of settings, or two of its containers. */
export function compareSides({ scenario, report, container }: TaskContext, { left, right }: Sides): Summary {
  const size = report.containers.reduce((sum, { counts }) => sum + counts.variables, 0);
  const isNarrowed = size > MOST_VARIABLES && !left.container && !right.container;
  const comparison = compare(scenario, isNarrowed ? { ...left, container: container?.id } : left, right);
  const sides = [comparison.left, comparison.right] as const;
  const failures = sides.flatMap(({ label, failure }) =>
    failure ? [{ ...placeOf(failure), message: `${label}: ${failure.summary}` }] : [],
  );
  const hasFailed = failures.length > 0;
  const { containers, releases, boundaries } = comparison;
  const caveats = comparison.caveats
    .filter(({ file, line }) => !failures.some((failure) => failure.file === file && failure.line === line))
    .map(({ side, ...caveat }) => ({
      ...caveat,
      message: `${side === 'both' ? 'Both sides' : `On the ${side}`}: ${caveat.message}`,
    }));
  return {
    labels: [sides[0].label, sides[1].label],
    boundaries,
    failures,
    caveats,
    summary: hasFailed ? 'The two sides cannot be compared.' : summaryOf(comparison),
    empty: hasFailed
      ? 'Mend the error to compare them.'
      : containers.length === 0
        ? 'There is no container to compare.'
        : caveats.length > 0
          ? 'No difference is known. The caveats above say what could hide one.'
          : 'Both sides give the same variables, command and args.',
    isNarrowed,
    blocks: hasFailed
      ? []
      : [
          ...containers.filter(({ differs, variables }) => differs || variables.length > 0).map(blockOf),
          ...releases.map(releaseBlock),
        ],
  };
}
