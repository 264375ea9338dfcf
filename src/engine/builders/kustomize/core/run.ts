import type { RE2JS } from 're2js';
import type { DeployedRelease } from '../../../gitops-report.ts';
import { LIMITS } from '../../../limits.ts';
import type { Caches } from '../../../model/caches.ts';
import type { Caveat } from '../../../model/caveat.ts';
import type { ScenarioFile } from '../../../model/file-set.ts';
import { defineRule, type Finding, type FindingDetails, inputLimit } from '../../../model/finding.ts';
import type { Scalar, Writer } from '../../../model/node.ts';
import { headOriginOf, placeOf, type Span } from '../../../model/origin.ts';
import { folderOf, isWithin, joinPath, shownFolder } from '../../../model/paths.ts';
import type { CheckedSettings } from '../../../scenario.ts';
import type { BuildContext } from '../../builder.ts';
import type { RenderedChart } from '../../chart-renderer.ts';
import type { AskedChart } from '../../releases/remote-chart.ts';
import { KUSTOMIZATION_NAMES } from '../detect.ts';
import type { KustomizeOptions } from './options.ts';

const buildFailed = defineRule(
  'kustomize-build-failed',
  'error',
  '`kustomize build` would fail and print nothing.',
  'Mend the line that the message names. No container of the build is checked until then.',
);
const needsFile = defineRule(
  'kustomize-needs-file',
  'warning',
  'A kustomization names a file that was not provided.',
  'Add the file, or correct its path, which starts from the kustomization’s folder.',
);
const partialBuild = defineRule(
  'kustomize-partial',
  'warning',
  'A remote resource, Helm chart or plugin was left out of the build.',
  'Add a local copy of the resource, or let `--pull` fetch the chart. For a plugin, give whyenv the build’s output.',
);
const stepSkipped = defineRule(
  'kustomize-step-skipped',
  'info',
  'A step of a partial build needs an object that may be in the missing part.',
  'Add the missing part, and the step is run.',
);

/** True for what kustomize would download or clone. */
export const isRemote = (path: string): boolean =>
  /^([a-z][a-z\d+]*:(\/\/|:)|gh:|[\w.-]+@[\w.-]+[:/]|(github|gitlab)\.com[:/]|bitbucket\.org[:/])/i.test(path);

/** Thrown to end the build. */
export class Failure extends Error {
  readonly finding: Finding;

  constructor(finding: Finding, options?: ErrorOptions) {
    super(finding.message, options);
    this.finding = finding;
  }
}

/** Thrown where a step lacks an object or a field, which a partial build survives. */
class Absence extends Failure {}

const failure = (at: Span | undefined, cause: string, more?: Partial<FindingDetails>): Finding =>
  buildFailed({ at: headOriginOf(at), summary: `kustomize build fails. ${cause}`, ...more });

export function fail(at: Span | undefined, cause: string, more?: Partial<FindingDetails>): never {
  throw new Failure(failure(at, cause, more));
}

export function failAsAbsent(at: Span | undefined, cause: string, more?: Partial<FindingDetails>): never {
  throw new Absence(failure(at, cause, more), { cause });
}

export function refuse(at: Span | undefined, limit: keyof typeof LIMITS, what: string): never {
  const summary = `The kustomize build is refused: it is past the limit of ${LIMITS[limit].toLocaleString('en-US')} ${what}.`;
  throw new Failure(inputLimit({ at: headOriginOf(at), summary }));
}

/** A finding about one line of an env file, to be tied to the containers that the line reaches. */
export interface EnvNote {
  readonly finding: Finding;
  /** True where it is only a note unless a container gets the value. */
  readonly isAboutValue: boolean;
}

/** What a strategic merge knows of a field. A list and its items share one. */
export interface Schema {
  /** For a list that is merged: the fields that identify an item, or none where items are plain values. */
  readonly keys?: readonly string[];
  field(name: string): Schema | undefined;
}

/** One generator, patch, replacement or var at work. */
export interface Step {
  readonly run: Run;
  readonly writer: Writer;
  /** For the start of a sentence: `A patch in overlays/prod`. */
  readonly who: string;
}

/** What one build gathers on its way. */
export class Run {
  readonly context: BuildContext;
  readonly options: KustomizeOptions;
  readonly caches: Caches;
  readonly settings: CheckedSettings;
  readonly findings: Finding[] = [];
  readonly missing = new Set<string>();
  /** The same in their order, once for each step that lacks one. */
  readonly lacked: string[] = [];
  readonly caveats: Caveat[] = [];
  /** Every path that was looked for, as a file or as a folder, whether or not it is there. */
  readonly pathsTried = new Set<string>();
  readonly filesRead = new Set<string>();
  /** By `file:line` and rule. */
  readonly envNotes = new Map<string, EnvNote>();
  readonly patterns = new Map<string, RE2JS>();
  readonly charts: RenderedChart[] = [];
  readonly releases: DeployedRelease[] = [];
  /** The charts for which a stand-in was looked for. */
  readonly remoteCharts: AskedChart[] = [];
  readonly bareKeys = new Set<string>();
  /** Scalars that stand in several fields and have just been overwritten in one, by their `share`. */
  readonly overwritten = new Map<string, Scalar>();
  /** The types that an `openapi` file describes, by `apiVersion/kind`. */
  customSchemas: Map<string, Schema> | undefined;
  /** An `openapi` file that comes before the first use of the built-in schema takes its place. */
  hasBuiltInSchema: boolean | undefined;
  /** The text that is being worked on, for a refusal to point at. */
  at: Span | undefined;
  /** True once a text was written that does not fit its field's type. */
  mayClash = false;

  objects = 0;
  #steps = 0;
  #rank = 0;

  constructor(context: BuildContext, options: KustomizeOptions) {
    this.context = context;
    this.options = options;
    this.settings = context.settings;
    this.caches = context.caches;
  }

  fileAt(path: string): ScenarioFile | undefined {
    this.pathsTried.add(path);
    return this.context.files.files.get(path);
  }

  noteRead(path: string): void {
    const file = this.fileAt(path);
    if (file) this.filesRead.add(file.name);
  }

  isFolder(path: string): boolean {
    this.pathsTried.add(path);
    return this.context.files.folders.has(path);
  }

  kustomizationsIn(folder: string): ScenarioFile[] {
    const { pasted } = this.options;
    const paths =
      pasted !== undefined && folderOf(pasted) === folder
        ? [pasted]
        : KUSTOMIZATION_NAMES.map((name) => joinPath(folder, name));
    return paths.flatMap((path) => this.fileAt(path) ?? []);
  }

  #leavePartial(finding: Finding, what: string): undefined {
    this.missing.add(what);
    this.lacked.push(what);
    this.findings.push(finding);
    this.caveats.push({ ...placeOf(finding), message: finding.summary });
  }

  get isPartial(): boolean {
    return this.missing.size > 0;
  }

  spend(steps: number): void {
    this.#steps += steps;
    if (this.#steps > LIMITS.kustomizeSteps) refuse(this.at, 'kustomizeSteps', 'steps');
  }

  /** A number above all earlier ones. */
  nextRank(): number {
    this.#rank += 1;
    return this.#rank;
  }

  /** Begins a step that is a column of the table. */
  step(folder: string, at: Span, kind: string, name: string | undefined, wins?: string): Step {
    this.at = at;
    const place = headOriginOf(at);
    const writer = {
      id: `${place?.file}:${place?.line}:${place?.column}`,
      title: folder || 'kustomization',
      detail: name ? `${kind} ${name}` : kind,
      rank: this.nextRank(),
      wins,
    };
    return { run: this, writer, who: `A ${kind} in ${folder || 'the kustomization'}` };
  }

  /** Begins a step that no variable's history shows, such as a prefix. */
  quietStep(at: Span): Step {
    this.at = at;
    return { run: this, writer: { id: '', title: '', rank: this.nextRank() }, who: 'kustomize' };
  }

  /** Runs a step. In a partial build, one that lacks an object or a field gives a note in place of a failure. */
  attempt<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Absence && this.isPartial)) throw error;
      this.overwritten.clear();
      const summary = `This step is left out of the partial build. ${error.cause} The missing part may supply it.`;
      this.findings.push(stepSkipped({ at: placeOf(error.finding), summary }));
      return undefined;
    }
  }

  /** Notes what is never fetched or run: `Helm chart redis`. */
  leaveOut(at: Span, what: string, remedy: string): undefined {
    const summary = `The build is partial: whyenv fetches and runs nothing, so it leaves out the ${what}.`;
    this.#leavePartial(partialBuild({ at: headOriginOf(at), summary, remedy }), what);
  }

  /** Deals with a path that the scenario does not hold. */
  lack(at: Scalar, written: string, path: string): undefined {
    if (isRemote(written)) {
      // An address may carry a token.
      const address = written.replace(/\/\/[^/]*@/, '//').replace(/([?&](?!ref=|version=)[^=&]*=)[^&]*/g, '$1…');
      return this.leaveOut(at, `remote resource ${address}`, 'Add a copy to the files and name that here.');
    }
    if (this.settings.complete) fail(at, `${path} does not exist.`, { realError: 'no such file or directory' });
    const summary = `This kustomization needs ${path}, which was not provided, so the build is partial.`;
    const remedy = path.startsWith('..')
      ? 'Add the folder above this one, with all that it holds.'
      : 'Add it to the files. If it does not exist, kustomize build fails.';
    this.#leavePartial(needsFile({ at: headOriginOf(at), summary, remedy }), path);
  }

  /** The file that `at` names, relative to a kustomization's folder. It is undefined in a partial build. */
  file(folder: string, at: Scalar, written = at.text): ScenarioFile | undefined {
    const path = joinPath(folder, written);
    if (this.isFolder(path)) fail(at, `${shownFolder(path)} is a folder, and a file is needed here.`);
    if (!this.options.readsAnyPath && !isRemote(written) && (written.startsWith('/') || !isWithin(path, folder))) {
      fail(at, `${written} is outside the folder of this kustomization.`, {
        remedy: 'Move the file here, or give its folder a kustomization and list that under resources.',
        realError: `security; file '${path}' is not in or below '${shownFolder(folder)}'`,
      });
    }
    const file = this.fileAt(path);
    if (!file) return this.lack(at, written, path);
    this.filesRead.add(file.name);
    this.spend(file.text.length >> 5);
    return file;
  }
}
