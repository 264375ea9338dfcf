import type { Caveat } from '../../engine/model/caveat.ts';
import type { Origin } from '../../engine/model/origin.ts';
import type { ChangeKind } from '../../engine/query/compare.ts';
import type { EditedLine } from '../../engine/query/diff/index.ts';
import type { Row, Status } from '../../engine/report.ts';
import type { Slice } from '../worker/protocol.ts';

/** One side's value, and the text that supplied it. */
export interface Cell extends Pick<Row, 'value' | 'secret' | 'masked'> {
  readonly source?: string;
  readonly at?: Origin;
}

export type Pair<Item> = readonly [left: Item | undefined, right: Item | undefined];

/** `unsure`: something unknown decides whether the sides differ. */
export type Verdict = ChangeKind | 'unsure';

export type CompareLine =
  | {
      readonly type: 'container';
      readonly labels: Pair<string>;
      readonly statuses: Pair<Status>;
      /** At the end of the heading: `12 variables the same`, `only on the left`. */
      readonly aside?: string;
      readonly statusReason?: string;
      /** What is not known of it. */
      readonly doubt?: string;
    }
  | {
      readonly type: 'change';
      readonly name: string;
      readonly verdict: Verdict;
      readonly cells: Pair<Cell>;
      readonly reason?: string;
      readonly causes?: readonly EditedLine[];
    }
  | {
      readonly type: 'note';
      readonly tone: 'error' | 'warning' | 'info';
      readonly text: string;
      readonly at?: Partial<Origin>;
    }
  | { readonly type: 'links'; readonly count: number };

export interface ListQuery {
  readonly search: string;
  readonly linksOpen: boolean;
  readonly page: number;
}

/** A comparison as the page draws it. */
export interface Compared {
  readonly labels: readonly [string, string];
  readonly boundaries: readonly string[];
  /** Errors that leave a side without containers. */
  readonly failures: readonly Caveat[];
  readonly caveats: readonly Caveat[];
  readonly counts: Readonly<Record<Verdict, number>>;
  /** A sentence on the whole, and one for a list without lines. */
  readonly summary: string;
  readonly empty: string;
  /** True where the scenario has so many variables that only the chosen container is compared. */
  readonly isNarrowed: boolean;
  readonly lines: Slice<CompareLine>;
}

/** One container's heading and all that stands under it, or notes that stand alone. */
export interface Block {
  readonly heading?: Extract<CompareLine, { type: 'container' }>;
  readonly lines: readonly CompareLine[];
  /** The Service links, which are folded. Only a reader who opens or searches them has them put together. */
  readonly links: { readonly count: number; list(): readonly CompareLine[] };
  /** True where nothing but Service links differs. */
  readonly isQuiet: boolean;
}

export type Summary = Omit<Compared, 'lines' | 'counts'> & { readonly blocks: readonly Block[] };

export function countsOf(blocks: readonly Block[]): Compared['counts'] {
  const counts = { added: 0, removed: 0, changed: 0, unsure: 0 };
  for (const line of blocks.flatMap(({ lines }) => lines)) if (line.type === 'change') counts[line.verdict] += 1;
  return counts;
}

/** The lines that a search leaves, with one fold for all Service links at the end. */
export function linesOf(blocks: readonly Block[], { search, linksOpen }: ListQuery): CompareLine[] {
  const needle = search.trim().toLowerCase();
  const has = (text: string | undefined): boolean => text?.toLowerCase().includes(needle) === true;
  const isFound = (line: CompareLine): boolean =>
    has(line.type === 'change' ? line.name : line.type === 'note' ? line.text : undefined);
  const under = ({ heading }: Block, lines: readonly CompareLine[], isKept: boolean): readonly CompareLine[] => {
    const isWhole = needle === '' || heading?.labels.some(has) === true;
    const shown = isWhole ? lines : lines.filter(isFound);
    return heading && (shown.length > 0 || (isWhole && isKept)) ? [heading, ...shown] : shown;
  };
  const own = blocks.flatMap((block) => under(block, block.lines, !block.isQuiet));
  const links = linksOpen || needle ? blocks.flatMap((block) => under(block, block.links.list(), false)) : [];
  const count = blocks.reduce((sum, block) => sum + block.links.count, 0);
  return [...own, ...(count > 0 && !needle ? [{ type: 'links', count } as const] : []), ...links];
}
