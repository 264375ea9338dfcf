import type { Caveat } from '../../model/caveat.ts';
import type { Finding } from '../../model/finding.ts';
import type { Value } from '../../model/value.ts';
import type { Status } from '../../report.ts';
import type { ChangeKind } from '../compare/types.ts';

export type Revision = 'before' | 'after';

/** A line that was written (`after`) or taken out (`before`). */
export interface EditedLine {
  readonly side: Revision;
  readonly file: string;
  readonly line: number;
}

export interface Change {
  /** The ids of the build and the container, as they are after the edit, where they still exist. */
  readonly build: string;
  readonly container: string;
  /** A variable, or an item such as `args[2]`. */
  readonly name: string;
  readonly change: ChangeKind;
  /** Masked where either side's is secret. */
  readonly before?: Value;
  readonly after?: Value;
  readonly secret?: boolean;
  /** The edited lines that made this change. */
  readonly causes: readonly EditedLine[];
  /** False where applying it leaves running pods with the old value. Absent where the files do not tell. */
  readonly restarts?: boolean;
  /** Only Services offer it. */
  readonly link?: boolean;
  /** The unknowns that decide whether it really changes. */
  readonly dependsOn?: readonly string[];
}

/** What happens to a container as a whole. */
export interface ContainerChange extends Pick<Change, 'build' | 'container' | 'causes' | 'restarts'> {
  /** `unknown-sources`: it reads other sources whose keys are not known, so any variable may change. */
  readonly change: 'added' | 'removed' | 'status' | 'unknown-sources';
  readonly before?: Status;
  readonly after?: Status;
  /** A sentence or two, which follow the container's name. */
  readonly message: string;
}

/** The `name` of the change that tells a release's chart and version. It is added and removed with the release. */
export const CHART = '(chart)';

/** A change to the values of a release whose chart is not at hand, so that its containers cannot be told. */
export interface ValuesChange extends Omit<Change, 'container' | 'restarts' | 'link'> {
  /** The id of the HelmRelease or Application, or `helmCharts/NAME` for one of kustomize. */
  readonly release: string;
}

/** An edited line that a container does not get. */
export interface IdleEdit extends EditedLine {
  readonly kind: 'shadowed' | 'unread';
  /** The variable, key or values path. Absent for a whole file. */
  readonly name?: string;
  readonly reason: string;
  /** The text that wins over it. */
  readonly winner?: { readonly file: string; readonly line: number };
  /** Where it loses. */
  readonly misses: readonly Pick<Change, 'build' | 'container'>[];
  /** False where it does nothing at all. */
  readonly reachesOthers: boolean;
}

export interface DiffCaveat extends Caveat {
  /** The revision in which `file` and `line` count. */
  readonly side: Revision;
  /** Whether it is about an edited file or a changed container. Any other may only hide a further effect. */
  readonly isNear: boolean;
}

export interface Diff {
  readonly changes: readonly Change[];
  /** Changes to `command` and `args`. */
  readonly arguments: readonly Change[];
  readonly containers: readonly ContainerChange[];
  readonly values: readonly ValuesChange[];
  readonly idleEdits: readonly IdleEdit[];
  /** They come without their fixes, whose text may be a secret's. */
  readonly findings: { readonly new: readonly Finding[]; readonly mended: readonly Finding[] };
  readonly caveats: readonly DiffCaveat[];
  /** The ids of the builds that were made, of those that read no edited file, and of those that fail on a side. */
  readonly builds: Readonly<Record<'compared' | 'skipped' | 'failed', readonly string[]>>;
}
