import type { BuildInput } from '../builders/builder.ts';
import { type Caches, derived } from '../model/caches.ts';
import type { ApiObject } from '../model/cluster.ts';
import type { Origin } from '../model/origin.ts';
import { BUILD_ENV, isHidden, type SecretRange } from '../model/secrecy.ts';
import { knownText } from '../model/value.ts';
import type { Container } from '../report.ts';
import type { Files, Settings } from '../scenario.ts';
import { Copies, copyForms } from './copies.ts';
import type { ScanOptions } from './documents.ts';
import { type FileScan, type Role, ScannedFiles, scanFile } from './files.ts';
import { candidatesOf, type Flow, flowHits, flowsIntoSecret, originsOf, secretsOfContainer } from './flows.ts';
import { doubtfulHits, type Hit, type Seen } from './hit.ts';
import { byFile, byPlace, rangesAt } from './places.ts';
import { settingRanges } from './settings.ts';

/** What secrecy is decided from. */
export interface Evidence {
  readonly files: Files;
  readonly settings: Settings;
  /** What all builds read, and in which role. */
  readonly inputs: readonly BuildInput[];
  readonly objects: readonly ApiObject[];
  readonly containers: readonly Container[];
  /** The values of charts that flow into a Secret. */
  readonly secretValues: readonly Origin[];
  readonly caches: Caches;
}

/** Says what else to hide in a value. */
export type FurtherHits = (seen: Seen, origin: Origin, role: Role | undefined) => readonly Hit[];

const formsOf = derived((range: SecretRange): readonly string[] => (isHidden(range) ? copyForms(range) : []));

/**
 * The one decision on what is secret in a scenario. It has three grounds: what each file shows by itself, where values
 * flow, and copies of the secrets that those two find.
 */
export class Secrecy {
  readonly copies: Copies;
  /** The texts that `copies` looks for, and those of all ranges. While it is the same, so is the mark of each value. */
  readonly signature: string;
  readonly #evidence: Evidence;
  readonly #scanned: ScannedFiles;
  readonly #flows: ReadonlyMap<string, readonly Flow[]>;
  /** By file. Comments and copies are not among them, since no value of a report is written there. */
  readonly #ranges = new Map<string, readonly SecretRange[]>();
  #plainPlaces: ReadonlyMap<string, readonly (Origin & { text: string })[]> | undefined;

  constructor(evidence: Evidence) {
    const { files, settings, inputs, objects, containers, secretValues, caches } = evidence;
    this.#evidence = evidence;
    this.#scanned = new ScannedFiles(files, inputs, caches);
    const verdict = { level: 'certain', reason: 'put into a Secret by a chart' } as const;
    const flows: Flow[] = [
      ...secretValues.map((origin) => ({ ...origin, verdict })),
      ...objects.flatMap((each) =>
        each.kind === 'Secret' && each.group === '' && !each.madeBy ? flowsIntoSecret(each) : [],
      ),
      ...containers.flatMap((each) => secretsOfContainer(each).flows),
    ];
    const isNews = (flow: Flow): boolean =>
      this.#scanned.roles.get(flow.file) !== 'template' &&
      !rangesAt(this.#scanned.ranges.get(flow.file), flow).some(
        (range) =>
          isHidden(range) &&
          !range.isUnplaced &&
          (range.level === 'certain' || (flow.verdict.level !== 'certain' && flow.secret?.includes(range.value))),
      );
    this.#flows = byFile(flows.filter(isNews));

    const more: ScanOptions['more'] = (seen, origin) => this.#flowHits(seen, origin);
    for (const [file, own] of this.#scanned.ranges) {
      const lines = this.#flows.get(file)?.map(({ line }) => line);
      const further = lines ? this.#scan(file, { more, lines, caches }) : [];
      const all = further.length > 0 ? [...own, ...further].sort(byPlace) : own;
      if (all.length > 0) this.#ranges.set(file, this.#withoutPlain(all));
    }
    for (const [file, ranges] of byFile(settingRanges(settings, { more }))) this.#ranges.set(file, ranges);

    const ranges = [...this.#ranges.values()].flat();
    const texts = ranges.flatMap(formsOf);
    this.signature = ranges.map(({ file, level, name, value }) => file + level + name + value).join('\n');
    this.copies = caches.recent<[string, Copies]>(Copies, Copies).get(
      ([signature]) => signature === this.signature,
      () => [this.signature, new Copies(texts)],
    )[1];
  }

  #scan(file: string, options: FileScan): readonly SecretRange[] {
    const role = this.#scanned.roles.get(file) ?? 'text';
    return this.#scanned.withoutPaths(scanFile(file, this.#evidence.files[file] ?? '', role, options));
  }

  #flowHits(seen: Seen, origin: Origin): readonly Hit[] {
    const flows = this.#flows.get(origin.file);
    // One value may flow many ways, so more ranges overlap here than `rangesAt` allows for.
    const near = flows?.filter(({ line, endLine }) => line <= origin.endLine && endLine >= origin.line) ?? [];
    return flowHits(
      seen,
      near.filter((flow) => rangesAt([flow], origin).length > 0),
    );
  }

  /** Takes back the guess at a patch's value where that value is seen in a plain variable or a ConfigMap. */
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
    const ranges = rangesAt(this.#ranges.get(place.file), place);
    return ranges.length === 0 ? ranges : ranges.filter(isHidden);
  }

  /** The hidden ranges that `at` knows. */
  get hidden(): SecretRange[] {
    return [...this.#ranges.values()].flat().filter(isHidden);
  }

  get shellValues(): string[] {
    return this.#ranges.get(BUILD_ENV)?.map(({ value }) => value) ?? [];
  }

  roleOf(file: string): Role | undefined {
    return this.#scanned.roles.get(file);
  }

  /** Every range that is secret or may be, comments and copies too. This reads all files again. */
  listRanges(further?: FurtherHits): SecretRange[] {
    const { settings, caches } = this.#evidence;
    const more: ScanOptions['more'] = (seen, origin) => {
      const flowing = this.#flowHits(seen, origin);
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
    return [...inFiles, ...settingRanges(settings, { more })];
  }
}
