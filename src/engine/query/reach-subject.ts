import { placeOf } from '../model/origin.ts';
import type { Report } from '../report.ts';
import { type DataKey, reach as dataReach, reachAt as dataReachAt, type Reach } from './reach.ts';
import { type ValuesReach, valuesReach, valuesReachAt, valuesReachOn } from './values-reach.ts';

function asReach({ release, key, ...answer }: ValuesReach): Reach {
  return { ...placeOf(key), key: { kind: 'Values', ...release, key: key.path }, ...answer };
}

/** What the very text at a position reaches: a key of a chart's values, or else of a ConfigMap or Secret. */
export function reachAt(report: Report, file: string, line: number, column?: number): Reach | undefined {
  const values = valuesReachAt(report, file, line, column);
  return values ? asReach(values) : dataReachAt(report, file, line, column);
}

/** Which containers a key reaches, and where it loses. For a values path, that is its strongest layer's. */
export function reach(report: Report, key: DataKey): Reach;
/** The same for `FILE:LINE`, for each ConfigMap and Secret that has a key of this name, or for each layer of values that has this path. */
export function reach(report: Report, subject: string): Reach[];
export function reach(report: Report, subject: DataKey | string): Reach | Reach[] {
  if (typeof subject !== 'string') {
    if (subject.kind !== 'Values') return dataReach(report, subject);
    const [strongest] = valuesReach(report, subject.key, subject);
    const summary = `No layer of release ${subject.name} sets it, and no template that ran asks for it.`;
    return strongest ? asReach(strongest) : { key: subject, summary, uses: [], caveats: report.caveats };
  }
  const [, file, line] = /^(.+):(\d+)$/.exec(subject) ?? [];
  if (file === undefined) return [...dataReach(report, subject), ...valuesReach(report, subject).map(asReach)];
  const values = valuesReachOn(report, file, Number(line)).map(asReach);
  return values.length > 0 ? values : [dataReachAt(report, file, Number(line)) ?? []].flat();
}
