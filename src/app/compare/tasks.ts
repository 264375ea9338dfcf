import type { Report } from '../../engine/report.ts';
import { defaultEngine } from '../../engine/resolve.ts';
import { sliceAround, type TaskContext } from '../worker/protocol.ts';
import type { Sides } from './axes.ts';
import { type Grid, gridOf } from './grid.ts';
import { type Compared, countsOf, type ListQuery, linesOf, type Summary } from './lines.ts';
import type { Earlier } from './opened.ts';
import { compareSinceOpened } from './since-opened.ts';
import { compareSides } from './two-sides.ts';

export interface CompareQuery extends ListQuery {
  readonly sides: Sides;
  /** Given for "as opened, against now", where it takes the place of `sides`. */
  readonly earlier?: Earlier;
}

export async function compared(context: TaskContext, { sides, earlier, ...query }: CompareQuery): Promise<Compared> {
  const key = JSON.stringify([earlier ?? sides, context.container?.id]);
  const known = defaultEngine.caches.weak<Report, { key: string; summary: Summary }>(compared);
  const last = known.get(context.report);
  const summary =
    last?.key === key
      ? last.summary
      : earlier
        ? await compareSinceOpened(context, earlier)
        : compareSides(context, sides);
  known.set(context.report, { key, summary });
  const { blocks, ...rest } = summary;
  return { ...rest, counts: countsOf(blocks), lines: sliceAround(linesOf(blocks, query), query.page) };
}

export function grid({ scenario, report }: TaskContext, name: string): Grid {
  const known = defaultEngine.caches.weak<Report, Report[]>(grid);
  const others = report.builds.filter(({ id }) => id !== report.build.id);
  const order = ({ build }: Report): number => report.builds.findIndex(({ id }) => id === build.id);
  const reports =
    known.get(report) ?? [report, ...defaultEngine.resolveAll(scenario, others)].sort((a, b) => order(a) - order(b));
  known.set(report, reports);
  return gridOf(reports, name);
}
