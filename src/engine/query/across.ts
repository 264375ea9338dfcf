import { type Caveat, hidesContainers, mergeCaveats } from '../model/caveat.ts';
import { placeOf } from '../model/origin.ts';
import { byText } from '../model/prose.ts';
import { valueText } from '../model/value.ts';
import type { Build, Container, Report, Row } from '../report.ts';
import { caveatsAbout } from './caveats.ts';
import { Unknowns } from './compare/unknowns.ts';
import { failureOf } from './compare.ts';

/** One container of one build. */
export interface Holding {
  readonly build: Build;
  readonly container: Container;
  /** Absent where the container does not get the variable. */
  readonly row?: Row;
}

/** The containers in which a variable is the same. */
export interface ValueGroup {
  /** `open`: it is not set as far as is known, and something unknown may set it. */
  readonly kind: 'set' | 'open' | 'unset';
  readonly holdings: readonly [Holding, ...Holding[]];
}

export interface Across {
  /** The commonest value first, and the containers without it last. */
  readonly groups: readonly ValueGroup[];
  /** What may hide containers. */
  readonly caveats: readonly Caveat[];
}

const KINDS: readonly ValueGroup['kind'][] = ['set', 'open', 'unset'];

const kindOf = ({ container, row }: Holding, name: string): ValueGroup['kind'] =>
  row ? 'set' : caveatsAbout(container, name).length > 0 ? 'open' : 'unset';

function keyOf(holding: Holding, name: string): string {
  const { container, row } = holding;
  if (!row) return kindOf(holding, name);
  return JSON.stringify([row.value, typeof row.value !== 'string' && new Unknowns(container).sourceOf(row)]);
}

function hiddenBy(report: Report): Caveat[] {
  const failure = report.failed ? failureOf(report) : undefined;
  if (!failure) return report.caveats.filter(hidesContainers);
  return [{ ...placeOf(failure), message: `The build ${report.build.id} fails, so its containers are not known.` }];
}

/** One variable in every container of several builds, with equal values together. Unknowns are equal only by their source. */
export function across(reports: readonly Report[], name: string): Across {
  const byKey = new Map<string, [Holding, ...Holding[]]>();
  const isNamed = (row: Row): boolean => row.name === name;
  const links = new Map<readonly Row[], Row | undefined>();
  for (const { build, containers } of reports) {
    for (const container of containers) {
      const shared = container.linkRows ?? container.env;
      if (!links.has(shared)) links.set(shared, shared.find(isNamed));
      const holding = { build, container, row: container.ownEnv.find(isNamed) ?? links.get(shared) };
      const key = keyOf(holding, name);
      if (!byKey.get(key)?.push(holding)) byKey.set(key, [holding]);
    }
  }
  const groups = Array.from(byKey.values(), (holdings) => ({ kind: kindOf(holdings[0], name), holdings }));
  return {
    groups: groups.sort(
      (a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || b.holdings.length - a.holdings.length,
    ),
    caveats: mergeCaveats(reports.flatMap(hiddenBy), ({ file, line, message }) => `${file}:${line}\n${message}`),
  };
}

/** The names that the files give to any container, those with the most different values first. */
export function namesAcross(reports: readonly Report[]): string[] {
  const values = new Map<string, Set<string>>();
  for (const { ownEnv } of reports.flatMap(({ containers }) => containers)) {
    for (const { name, value, link, winner } of ownEnv)
      if (!link && winner.layer !== 'runtime')
        values.set(name, (values.get(name) ?? new Set<string>()).add(valueText(value)));
  }
  return [...values].sort(([a, some], [b, others]) => others.size - some.size || byText(a, b)).map(([name]) => name);
}
