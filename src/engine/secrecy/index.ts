import type { BuildInput } from '../builders/builder.ts';
import type { Caches } from '../model/caches.ts';
import type { ApiObject } from '../model/cluster.ts';
import { HELM_ARGS, type HelmRelease } from '../model/helm-summary.ts';
import { flat, flatMap } from '../model/lists.ts';
import type { Origin } from '../model/origin.ts';
import { BUILD_ENV, isHidden, type SecretRange } from '../model/secrecy.ts';
import { isWords, judgeValue } from '../model/secret-values.ts';
import { knownText } from '../model/value.ts';
import type { Container } from '../report.ts';
import type { Files, Settings } from '../scenario.ts';
import type { Copies } from './copies.ts';
import type { ScanOptions } from './documents.ts';
import { type FileScan, type Role, ScannedFiles, scanFile } from './files.ts';
import {
  candidatesOf,
  type Flow,
  flowHits,
  flowsIntoSecret,
  flowsOfChart,
  likelyFlowsOf,
  originsOf,
  secretsOfContainer,
} from './flows.ts';
import { doubtfulHits, type Hit, type Seen } from './hit.ts';
import { byFile, byPlace, rangesAt } from './places.ts';
import { type RangeSet, rangeSetOf } from './range-set.ts';
import { settingRanges } from './settings.ts';

/** What secrecy is decided from. */
export interface Evidence {
  readonly files: Files;
  readonly settings: Settings;
  /** What all builds read, and in which role. */
  readonly inputs: readonly BuildInput[];
  readonly objects: readonly ApiObject[];
  readonly containers: readonly Container[];
  readonly releases: readonly HelmRelease[];
  readonly caches: Caches;
}

/** Says what else to hide in a value. */
export type FurtherHits = (seen: Seen, origin: Origin, role: Role | undefined) => readonly Hit[];

/** What the files show by themselves, which all builds of a scenario share. */
interface Shown {
  readonly inputs: Evidence['inputs'];
  readonly scanned: ScannedFiles;
  /** The files with a guess that a build may take back. `set` leaves those guesses out. */
  readonly withUnplaced: readonly string[];
  readonly set: RangeSet;
}

function shownBy({ files, inputs, caches }: Evidence): Shown {
  const scan = (): Shown => {
    const scanned = new ScannedFiles(files, inputs, caches);
    const all = flat([...scanned.ranges.values()]);
    const withUnplaced = [...new Set(all.filter(({ isUnplaced }) => isUnplaced).map(({ file }) => file))];
    const placed = all.filter(({ isUnplaced }) => !isUnplaced);
    return { inputs, scanned, withUnplaced, set: rangeSetOf(placed, caches) };
  };
  return caches.recent<Shown>(shownBy, files, 1).get((known) => known.inputs === inputs, scan);
}

/**
 * The one decision on what is secret in a scenario. It has three grounds: what each file shows by itself, where values
 * flow, and copies of the secrets that those two find.
 */
export class Secrecy {
  /** While it is the same object, so is the mark of each value. */
  readonly set: RangeSet;
  readonly #evidence: Evidence;
  readonly #scanned: ScannedFiles;
  readonly #flows: ReadonlyMap<string, readonly Flow[]>;
  /** For the files whose ranges this build changes. No value of a report is written in a comment or as a copy. */
  readonly #ranges = new Map<string, readonly SecretRange[]>();
  #inHelmArgs: SecretRange[] | undefined;
  #plainPlaces: ReadonlyMap<string, readonly (Origin & { text: string })[]> | undefined;

  constructor(evidence: Evidence) {
    const { settings, objects, containers, releases, caches } = evidence;
    const shown = shownBy(evidence);
    this.#evidence = evidence;
    this.#scanned = shown.scanned;
    const flows: Flow[] = [
      ...releases.flatMap((release) => [...flowsOfChart(release), ...(release.failed ? likelyFlowsOf(release) : [])]),
      ...flatMap(objects, (each) =>
        each.kind === 'Secret' && each.group === '' && !each.madeBy ? flowsIntoSecret(each) : [],
      ),
      ...flatMap(containers, (each) => secretsOfContainer(each).flows),
    ];
    const isNews = (flow: Flow): boolean =>
      this.#scanned.roles.get(flow.file) !== 'template' &&
      !rangesAt(this.#scanned.rangesIn(flow.file), flow).some(
        (range) =>
          isHidden(range) &&
          !range.isUnplaced &&
          (range.level === 'certain' || (flow.verdict.level !== 'certain' && flow.secret?.includes(range.value))),
      );
    this.#flows = byFile(flows.filter(isNews));

    const more: ScanOptions['more'] = (seen, origin) => this.#flowHits(seen, origin);
    const added: SecretRange[][] = [];
    for (const file of new Set([...this.#flows.keys(), ...shown.withUnplaced, ...this.#postponedInUse(flows)])) {
      const own = this.#scanned.rangesIn(file);
      if (!own) continue;
      const further = this.#scanned.withoutPaths(this.#flowingIn(file, own));
      const all = this.#withoutPlain(further.length > 0 ? [...own, ...further].sort(byPlace) : own);
      const shared = new Set(this.#scanned.ranges.get(file));
      this.#ranges.set(file, all);
      added.push(all.filter((range) => range.isUnplaced || !shared.has(range)));
    }
    for (const [file, ranges] of byFile(settingRanges(settings, { more }))) {
      this.#ranges.set(file, ranges);
      added.push(ranges);
    }
    this.set = rangeSetOf(added.flat(), caches, shown.set);
  }

  /** The postponed files that a value comes from. Their secrets may have copies elsewhere. */
  #postponedInUse(flows: readonly Flow[]): string[] {
    const { roles, ranges } = this.#scanned;
    if (roles.size === ranges.size) return [];
    const origins = flatMap(this.#evidence.containers, (container) =>
      flatMap([...candidatesOf(container).map(([, candidate]) => candidate), ...container.words], originsOf),
    );
    return [...flows, ...origins].map(({ file }) => file).filter((file) => roles.has(file) && !ranges.has(file));
  }

  get copies(): Copies {
    return this.set.copies;
  }

  /** A chart's default for a user name or a key is often the chart's own name, which hides nothing. */
  isChartName(text: string): boolean {
    return this.#evidence.releases.some(({ chart }) => chart?.name === text);
  }

  #scan(file: string, options: FileScan): readonly SecretRange[] {
    const role = this.#scanned.roles.get(file) ?? 'text';
    return this.#scanned.withoutPaths(scanFile(file, this.#evidence.files[file] ?? '', role, options));
  }

  /** Reads a file again for the values that flow into a secret. `own` stays the same list while its text does. */
  #flowingIn(file: string, own: readonly SecretRange[]): readonly SecretRange[] {
    const flows = this.#flows.get(file);
    if (!flows) return [];
    const { files, caches } = this.#evidence;
    const [text = '', role = 'text', signature] = [files[file], this.roleOf(file), JSON.stringify(flows)];
    const more: ScanOptions['more'] = (seen, origin) => this.#flowHits(seen, origin);
    const lines = flows.map(({ line }) => line);
    return caches.recent<{ text: string; signature: string; ranges: SecretRange[] }>(scanFile, own).get(
      (known) => known.signature === signature && known.text === text,
      () => ({ text, signature, ranges: scanFile(file, text, role, { more, lines, caches }) }),
    ).ranges;
  }

  #flowHits(seen: Seen, origin: Origin, flows = this.#flows.get(origin.file)): readonly Hit[] {
    // One value may flow many ways, so more ranges overlap here than `rangesAt` allows for.
    const near = flows?.filter(({ line, endLine }) => line <= origin.endLine && endLine >= origin.line) ?? [];
    // A string may hold a document of values, whose own values are seen one by one.
    const isInner = (flow: Flow): boolean =>
      flow.secret === undefined && flow.line > origin.line && /^[\w."'-]+:\s/m.test(seen.text);
    return flowHits(
      seen,
      near.filter((flow) => rangesAt([flow], origin).length > 0 && !isInner(flow)),
    );
  }

  /** Takes back the ranges that their place does not settle, where their text is seen in a plain variable. */
  #withoutPlain(ranges: readonly SecretRange[]): readonly SecretRange[] {
    if (!ranges.some(({ isUnplaced }) => isUnplaced)) return ranges;
    this.#plainPlaces ??= byFile(
      this.#evidence.containers.flatMap(candidatesOf).flatMap(([, candidate]) =>
        candidate.secret
          ? []
          : originsOf(candidate).map((origin) => ({
              ...origin,
              text: knownText(candidate.written ?? candidate.value),
            })),
      ),
    );
    const isPlain = (range: SecretRange): boolean =>
      rangesAt(this.#plainPlaces?.get(range.file), range).some(
        ({ text }) => range.form === 'base64' || text.includes(range.value),
      );
    return ranges.filter((range) => !range.isUnplaced || !isPlain(range));
  }

  /** The hidden ranges that overlap a place. */
  at(place: Origin): readonly SecretRange[] {
    const ranges = rangesAt(this.#ranges.get(place.file) ?? this.#scanned.rangesIn(place.file), place);
    return ranges.length === 0 ? ranges : ranges.filter(isHidden);
  }

  /** Copies too, since a report repeats the arguments as they are. */
  get inHelmArgs(): SecretRange[] {
    const more: ScanOptions['more'] = (seen, origin) => [...this.#flowHits(seen, origin), ...this.copies.in(seen.text)];
    this.#inHelmArgs ??= settingRanges(this.#evidence.settings, { more }).filter(
      (range) => range.file === HELM_ARGS && isHidden(range),
    );
    return this.#inHelmArgs;
  }

  /** A link holds nothing of a person's shell. In their own table, a plain word under a plain name is shown. */
  get shellValues(): string[] {
    const isPlain = ({ name = '', value }: SecretRange): boolean => isWords(value) && !judgeValue(name, value);
    return this.#ranges.get(BUILD_ENV)?.flatMap((range) => (isPlain(range) ? [] : range.value)) ?? [];
  }

  roleOf(file: string): Role | undefined {
    return this.#scanned.roles.get(file);
  }

  /** Every range that is secret or may be, comments and copies too. This reads all files again. */
  listRanges(further?: FurtherHits): SecretRange[] {
    const { settings, releases, caches } = this.#evidence;
    const likely = byFile(releases.flatMap(likelyFlowsOf));
    const more: ScanOptions['more'] = (seen, origin) => {
      const flowing = [...this.#flowHits(seen, origin), ...this.#flowHits(seen, origin, likely.get(origin.file) ?? [])];
      if (seen.isFile) return flowing.length > 0 ? flowing : (further?.(seen, origin, this.roleOf(origin.file)) ?? []);
      const doubts = seen.isValue ? doubtfulHits(seen.name, seen.text) : [];
      return [
        ...flowing,
        ...this.copies.in(seen.text),
        ...doubts,
        ...(further?.(seen, origin, this.roleOf(origin.file)) ?? []),
      ];
    };
    const inFiles = [...this.#scanned.roles.keys()].flatMap((file) =>
      this.#withoutPlain(this.#scan(file, { more, withComments: true, caches })),
    );
    return [...inFiles, ...this.#withoutPlain(settingRanges(settings, { more }))];
  }
}
