import type { Caveat } from '../model/caveat.ts';
import type { Finding, Severity } from '../model/finding.ts';
import { byText } from '../model/prose.ts';
import type { Build, BuildFindings, Report } from '../report.ts';
// The rules that only a check has.
import './emptiness.ts';
import './silence.ts';

const SEVERITIES: readonly Severity[] = ['error', 'warning', 'info'];

export interface BuildFinding extends Finding {
  /** The ids of the builds that have it. */
  readonly builds?: readonly string[];
}

export interface Checked {
  /** Each stands once, however many builds have it. Errors come first. */
  readonly findings: readonly BuildFinding[];
  readonly caveats: readonly Caveat[];
  readonly containers: number;
  readonly builds: readonly (Build & Pick<Report, 'kustomize'>)[];
}

/** Overlays share their base, and its faults with it. */
class Merged<Said extends Caveat> {
  readonly #byKey = new Map<string, { said: Said; ids: Set<string> | undefined; builds: Set<string> }>();

  add(said: Said, build: string): void {
    const key = JSON.stringify([said.file, said.line, said.column, said.message]);
    const entry = this.#byKey.get(key) ?? { said, ids: said.containers && new Set<string>(), builds: new Set() };
    this.#byKey.set(key, entry);
    entry.builds.add(build);
    for (const id of said.containers ?? []) entry.ids?.add(id);
  }

  list(): (Said & { builds: string[] })[] {
    return Array.from(this.#byKey.values(), ({ said, ids, builds }) => ({
      ...said,
      ...(ids && { containers: [...ids] }),
      builds: [...builds],
    }));
  }
}

/** The findings of several builds together. Give it `engine.checkAll(scenario)`, or whole reports. */
export function checkBuilds(reports: Iterable<BuildFindings>): Checked {
  const [findings, caveats] = [new Merged<Finding>(), new Merged<Caveat>()];
  const builds: Checked['builds'][number][] = [];
  let containers = 0;
  for (const report of reports) {
    builds.push({ ...report.build, kustomize: report.kustomize });
    containers += report.containers.length;
    for (const finding of report.findings) findings.add(finding, report.build.id);
    for (const caveat of report.caveats) caveats.add(caveat, report.build.id);
  }
  const all = findings.list();
  // A Dockerfile that one build has no image for may be another's.
  const paired = new Set(all.flatMap(({ rule, file }) => (rule === 'image-file-assumed' ? [file] : [])));
  const kept = all.filter(({ rule, file }) => rule !== 'image-file-unused' || !paired.has(file));
  return { findings: kept.sort(byUrgency), caveats: caveats.list(), containers, builds };
}

export const byUrgency = (a: Finding, b: Finding): number =>
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
  byText(a.file ?? '', b.file ?? '') ||
  (a.line ?? 0) - (b.line ?? 0);
