import { type Origin, placeOf } from '../../engine/model/origin.ts';
import type { Value } from '../../engine/model/value.ts';
import {
  type ChangeKind,
  type ContainerComparison,
  compare,
  type VariableChange,
  type WordChange,
} from '../../engine/query/compare.ts';
import { labelOf } from '../../engine/query/label.ts';
import type { Report, Row, Status, Word } from '../../engine/report.ts';
import { type Slice, sliceAround, type TaskContext } from '../worker/protocol.ts';
import type { Sides } from './axes.ts';

/** One side's value, and the text that supplied it. */
export interface Cell {
  readonly value: Value;
  readonly secret?: boolean;
  readonly at?: Origin;
}

export type Pair<Item> = readonly [left: Item | undefined, right: Item | undefined];

export type CompareLine =
  | {
      readonly type: 'container';
      readonly labels: Pair<string>;
      readonly statuses: Pair<Status>;
      readonly unchanged: number;
      readonly statusReason?: string;
    }
  | {
      readonly type: 'change';
      readonly name: string;
      readonly change: ChangeKind;
      readonly cells: Pair<Cell>;
      readonly reason?: string;
    }
  | { readonly type: 'links'; readonly count: number };

export interface CompareQuery {
  readonly sides: Sides;
  readonly search: string;
  readonly linksOpen: boolean;
  readonly page: number;
}

export interface Compared {
  readonly labels: readonly [string, string];
  readonly boundaries: readonly string[];
  /** Errors that leave a side without containers. */
  readonly failures: readonly string[];
  readonly counts: Readonly<Record<ChangeKind, number>>;
  readonly containers: { readonly compared: number; readonly differing: number };
  /** True where the scenario has so many containers that only the chosen one is compared. */
  readonly isNarrowed: boolean;
  readonly lines: Slice<CompareLine>;
}

/** Each container costs a pass over every Service link of its namespace. */
const MOST_CONTAINERS = 200;

type Summary = Omit<Compared, 'lines'> & { readonly pairs: readonly ContainerComparison[] };

const lastByReport = new WeakMap<Report, { readonly key: string; readonly summary: Summary }>();

function summarise({ scenario, report, container }: TaskContext, { left, right }: Sides): Summary {
  const isNarrowed = report.containers.length > MOST_CONTAINERS && !left.container && !right.container;
  const first = isNarrowed ? { ...left, container: container?.id } : left;
  const key = JSON.stringify([first, right]);
  const last = lastByReport.get(report);
  if (last?.key === key) return last.summary;

  const comparison = compare(scenario, first, right);
  const sides = [comparison.left, comparison.right] as const;
  const pairs = comparison.containers.filter(({ differs }) => differs);
  const counts = { added: 0, removed: 0, changed: 0 };
  for (const { variables } of pairs) for (const { change, link } of variables) if (!link) counts[change] += 1;
  const summary = {
    labels: [sides[0].label, sides[1].label] as const,
    boundaries: comparison.boundaries,
    failures: sides.flatMap(({ label, report: { containers, findings } }) =>
      containers.length === 0 && findings[0]?.severity === 'error' ? [`${label}: ${findings[0].summary}`] : [],
    ),
    counts,
    containers: { compared: comparison.containers.length, differing: pairs.length },
    isNarrowed,
    pairs,
  };
  lastByReport.set(report, { key, summary });
  return summary;
}

const rowCell = (row: Row | undefined): Cell | undefined =>
  row && { value: row.value, secret: row.secret, at: placeOf(row.winner) };

const wordCell = (word: Word | undefined): Cell | undefined =>
  word && { value: word.value, secret: word.secret, at: placeOf(word) };

const variableLine = ({ name, change, left, right, reason }: VariableChange): CompareLine => ({
  type: 'change',
  name,
  change,
  cells: [rowCell(left), rowCell(right)],
  reason,
});

const wordLine = ({ field, index, left, right }: WordChange): CompareLine => ({
  type: 'change',
  name: `${field}[${index}]`,
  change: left && right ? 'changed' : left ? 'removed' : 'added',
  cells: [wordCell(left), wordCell(right)],
});

function linesOf(pair: ContainerComparison, { search, linksOpen }: CompareQuery): CompareLine[] {
  const { left, right, unchanged, statusReason } = pair;
  const labels = [left && labelOf(left), right && labelOf(right)] as const;
  const has = (text: string | undefined): boolean => text?.toLowerCase().includes(search.trim().toLowerCase()) === true;
  const isWhole = labels.some(has);
  const variables = pair.variables.filter(({ name }) => isWhole || has(name));
  const words = pair.words.filter(({ field }) => isWhole || has(field));
  if (!isWhole && variables.length + words.length === 0) return [];
  const links = variables.filter(({ link }) => link);
  return [
    { type: 'container', labels, statuses: [left?.status, right?.status], unchanged, statusReason },
    ...variables.filter(({ link }) => !link).map(variableLine),
    ...words.map(wordLine),
    ...(isWhole && links.length > 0 ? [{ type: 'links', count: links.length } as const] : []),
    ...(linksOpen || !isWhole ? links.map(variableLine) : []),
  ];
}

export function compared(context: TaskContext, query: CompareQuery): Compared {
  const { pairs, ...summary } = summarise(context, query.sides);
  return {
    ...summary,
    lines: sliceAround(
      pairs.flatMap((pair) => linesOf(pair, query)),
      query.page,
    ),
  };
}
