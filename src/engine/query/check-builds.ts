import type { Caveat } from '../model/caveat.ts';
import type { Finding, Severity } from '../model/finding.ts';
import { byText } from '../model/prose.ts';
import type { Build, Report } from '../report.ts';

const SEVERITIES: readonly Severity[] = ['error', 'warning', 'info'];

export interface Checked {
  /** Each stands once, however many builds have it. Errors come first. */
  readonly findings: readonly Finding[];
  readonly caveats: readonly Caveat[];
  readonly containers: number;
  readonly builds: readonly (Build & Pick<Report, 'kustomize'>)[];
}

/** Overlays share their base, and its faults with it. */
class Merged<Said extends Caveat> {
  readonly #byKey = new Map<string, { said: Said; ids: Set<string> | undefined }>();

  add(said: Said): void {
    const key = JSON.stringify([said.file, said.line, said.column, said.message]);
    const entry = this.#byKey.get(key) ?? { said, ids: said.containers && new Set<string>() };
    this.#byKey.set(key, entry);
    for (const id of said.containers ?? []) entry.ids?.add(id);
  }

  list(): Said[] {
    return Array.from(this.#byKey.values(), ({ said, ids }) => (ids ? { ...said, containers: [...ids] } : said));
  }
}

/** The findings of several builds together. Give it `engine.resolveAll(scenario)`, of which it keeps no report. */
export function checkBuilds(reports: Iterable<Report>): Checked {
  const [findings, caveats] = [new Merged<Finding>(), new Merged<Caveat>()];
  const builds: Checked['builds'][number][] = [];
  let containers = 0;
  for (const report of reports) {
    builds.push({ ...report.build, kustomize: report.kustomize });
    containers += report.containers.length;
    for (const finding of report.findings) findings.add(finding);
    for (const caveat of report.caveats) caveats.add(caveat);
  }
  return { findings: findings.list().sort(byUrgency), caveats: caveats.list(), containers, builds };
}

export const byUrgency = (a: Finding, b: Finding): number =>
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
  byText(a.file ?? '', b.file ?? '') ||
  (a.line ?? 0) - (b.line ?? 0);
