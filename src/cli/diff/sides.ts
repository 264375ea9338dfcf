import { resolve } from 'node:path';
import { FETCHED_CHARTS } from '../../engine/builders/releases/remote-chart.ts';
import { folderOf, isWithin } from '../../engine/model/paths.ts';
import type { Diff, DiffCaveat, Revision } from '../../engine/query/diff/index.ts';
import { unusedValuesMessage } from '../../engine/query/diff/loose-values.ts';
import { Scope } from '../../engine/query/diff/scope.ts';
import { isChartFile } from '../../intake/choose.ts';
import type { Invocation } from '../arguments.ts';
import { flagForChart } from '../input/helm-args.ts';
import type { Input } from '../input/index.ts';
import { textIn, unusedValuesIn } from '../input/unused-values.ts';
import type { PathOf } from '../output/diff/outline.ts';
import { withFetchedCharts, withFetchedChartsIn } from '../output/pieces.ts';

/** The two inputs of a diff. */
export interface Sides extends Readonly<Record<Revision, Input>> {
  /** The paths that narrow the answer, as the scenarios know them. */
  readonly paths: readonly string[];
  readonly pathOf: PathOf;
  /** The config's name for the one build that they stand for. */
  readonly name?: string;
}

const linesOf = (text = ''): string[] => text.split(/\r?\n/);
const isComment = (line: string): boolean => /^\s*(?:#|$)/.test(line);

/** The first line of `text` that departs from `other`, comments apart. */
function firstEdit(text: string | undefined, other: string | undefined): number | undefined {
  const own = [...linesOf(text).entries()].filter(([, line]) => !isComment(line));
  const others = linesOf(other).filter((line) => !isComment(line));
  const departing = own.find(([, line], at) => line !== others[at]);
  return departing || own.length < others.length ? ((departing ?? own.at(-1))?.[0] ?? 0) + 1 : undefined;
}

/** For each edited, new or deleted values file with which no build is made. */
export function unusedValuesCaveats(all: readonly Sides[], { flags, isIgnored }: Invocation): DiffCaveat[] {
  // Someone who gives helm's flags, or names a build, has chosen.
  if ((flags.build ?? flagForChart(flags)) !== undefined) return [];
  const scope = new Scope(all[0]?.paths ?? []);
  const isAboutChart = all.some(({ after }) =>
    Object.keys(after.scenario.files).some((file) => isChartFile(file) && scope.has(folderOf(file))),
  );
  const textOf = (side: Revision, name: string): string | undefined =>
    all.map((sides) => textIn(sides[side], name)).find((text) => text !== undefined);
  return (['after', 'before'] as const).flatMap((side) => {
    const lineOf = (name: string): number | undefined => {
      const [text, other] = [textOf(side, name), textOf(side === 'after' ? 'before' : 'after', name)];
      return text === other || (side === 'before' && other !== undefined) ? undefined : firstEdit(text, other);
    };
    const isWanted = (name: string, { pathOf }: Input): boolean =>
      lineOf(name) !== undefined &&
      (isAboutChart || scope.has(name)) &&
      !isWithin(name, FETCHED_CHARTS) &&
      !isIgnored?.(resolve(pathOf(name)));
    const inputs = all.map((sides) => sides[side]);
    return unusedValuesIn(inputs, isWanted).map(({ name }) => {
      const message = unusedValuesMessage(name);
      return { file: name, line: lineOf(name), side, message, containers: [], isNear: true };
    });
  });
}

/** A pulled chart is named for its archive, since its folder is only the scenario's. */
export function withChartSources(found: Diff, { before, after }: Sides): Diff {
  const holds = ({ scenario }: Input, path: string): boolean =>
    Object.keys(scenario.files).some((file) => isWithin(file, path));
  if (!holds(before, FETCHED_CHARTS) && !holds(after, FETCHED_CHARTS)) return found;
  const places = { pathOf: (path: string): string => (holds(after, path) ? after : before).pathOf(path) };
  const named = (key: string, value: unknown): unknown =>
    key === 'file' && typeof value === 'string'
      ? withFetchedCharts(places, value)
      : withFetchedChartsIn(places, key, value);
  return JSON.parse(JSON.stringify(found, named));
}
