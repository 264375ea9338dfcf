import type { Caveat } from '../../engine/model/caveat.ts';
import { type Origin, placeOf, placeText } from '../../engine/model/origin.ts';
import { across, type Holding, namesAcross, type ValueGroup } from '../../engine/query/across.ts';
import { labelOf } from '../../engine/query/label.ts';
import type { Build, Report } from '../../engine/report.ts';
import type { Cell } from './lines.ts';

/** How much the grid draws. The rest is counted. */
const SHOWN = { names: 500, groups: 100, places: 3, containers: 60 } as const;

export interface GridContainer {
  readonly id: string;
  readonly title: string;
  /** Its workload and, where that has several, its own name. */
  readonly label: string;
  /** What may override the value there. */
  readonly overriders?: readonly string[];
}

export interface GridRow {
  readonly kind: ValueGroup['kind'];
  readonly cell?: Cell;
  /** The lines that give this value. */
  readonly places: readonly Origin[];
  readonly count: number;
  /** By the id of the build. */
  readonly containers: ReadonlyMap<string, readonly GridContainer[]>;
  readonly hidden: number;
}

export interface Grid {
  readonly name: string;
  readonly names: readonly string[];
  readonly builds: readonly Build[];
  readonly rows: readonly GridRow[];
  readonly values: number;
  readonly containers: number;
  readonly caveats: readonly Caveat[];
}

function rowOf({ kind, holdings }: ValueGroup, isAlone: (holding: Holding) => boolean): GridRow {
  const containers = new Map<string, GridContainer[]>();
  for (const holding of holdings.slice(0, SHOWN.containers)) {
    const { build, container, row } = holding;
    const label = isAlone(holding) ? container.workload : `${container.workload}/${container.container}`;
    const shown = { id: container.id, title: labelOf(container), label, overriders: row?.mayBeOverriddenBy };
    if (!containers.get(build.id)?.push(shown)) containers.set(build.id, [shown]);
  }
  const places = new Map(
    holdings.flatMap(({ row }) => (row?.winner.file ? [[placeText(row.winner), placeOf(row.winner) as Origin]] : [])),
  );
  const row = holdings.find((each) => each.row?.secret)?.row ?? holdings[0].row;
  return {
    kind,
    cell: row && { value: row.value, secret: row.secret, masked: row.masked },
    places: [...places.values()].slice(0, SHOWN.places),
    count: holdings.length,
    containers,
    hidden: Math.max(0, holdings.length - SHOWN.containers),
  };
}

/** One variable in all builds. Without a name, the one with the most different values. */
export function gridOf(reports: readonly Report[], asked: string): Grid {
  const names = namesAcross(reports);
  const name = asked || (names[0] ?? '');
  const { groups, caveats } = across(reports, name);
  const podOf = ({ build, container: { namespace, kind, workload } }: Holding): string =>
    [build.id, namespace, kind, workload].join('\n');
  const sizes = new Map<string, number>();
  for (const holding of groups.flatMap(({ holdings }) => holdings))
    sizes.set(podOf(holding), (sizes.get(podOf(holding)) ?? 0) + 1);
  const [set, others] = [groups.filter(({ kind }) => kind === 'set'), groups.filter(({ kind }) => kind !== 'set')];
  return {
    name,
    names: names.slice(0, SHOWN.names),
    builds: reports.map(({ build }) => build),
    rows: [...set.slice(0, SHOWN.groups), ...others].map((group) =>
      rowOf(group, (holding) => sizes.get(podOf(holding)) === 1),
    ),
    values: set.length,
    containers: set.reduce((sum, { holdings }) => sum + holdings.length, 0),
    caveats,
  };
}
