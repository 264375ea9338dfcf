import type { DeployedRelease } from '../../gitops-report.ts';
import type { Caveat } from '../../model/caveat.ts';
import type { Finding } from '../../model/finding.ts';
import type { Container, Report, Row, Word } from '../../report.ts';
import type { Settings } from '../../scenario.ts';

/** Going from left to right. */
export type ChangeKind = 'added' | 'removed' | 'changed';

export type Hand = 'left' | 'right';

export interface VariableChange {
  readonly name: string;
  readonly change: ChangeKind;
  readonly left?: Row;
  readonly right?: Row;
  /** Each side's source, and then `why`. It quotes no value. */
  readonly reason: string;
  /** What the two sources alone do not tell. Absent where they tell all. */
  readonly why?: string;
  /** Only Services offer it, on both sides. */
  readonly link: boolean;
  /** The unknowns that decide whether the two sides really differ: `Secret db`. Absent where they surely do. */
  readonly dependsOn?: readonly string[];
}

/** An item of `command` or `args` that one side lacks, or has with another text. */
export interface WordChange {
  readonly field: Word['field'];
  /** Its position on the right or, for one that only the left has, on the left. */
  readonly index: number;
  readonly left?: Word;
  readonly right?: Word;
}

/** Two containers that stand for each other, or one that the other side lacks. */
export interface ContainerComparison {
  readonly left?: Container;
  readonly right?: Container;
  /** By name, with Service links last. Empty where one side has no such container. */
  readonly variables: readonly VariableChange[];
  /** Variables that the files give one value on both sides, and that an unknown of one side may override. */
  readonly unsettled: readonly VariableChange[];
  /** For each side, the sources with unknown keys that the other does not read: `Secret prod-db`. */
  readonly ownUnknowns: Readonly<Record<Hand, readonly string[]>>;
  readonly words: readonly WordChange[];
  /** How many variables have the same value on both sides. */
  readonly unchanged: number;
  /** Why the status differs, where it does. */
  readonly statusReason?: string;
  /** Whether anything above differs or may differ, or a side has no such container. Service links do not count. */
  readonly differs: boolean;
  /** True where it `differs` only if the unknowns do. */
  readonly isUncertain: boolean;
}

/** Two Helm releases without a chart at hand that stand for each other, or one that the other side lacks. */
export interface ReleaseComparison {
  readonly left?: DeployedRelease;
  readonly right?: DeployedRelease;
  /** Whether both ask for one chart in one version. */
  readonly isSameChart: boolean;
  /** The leaves of their values that differ. Empty where one side has no such release. */
  readonly values: readonly Pick<VariableChange, 'name' | 'change' | 'left' | 'right'>[];
}

export interface ComparedSide {
  /** What sets it apart from the other: `vcluster 0.15.0`, `without vcluster`, `overlays/prod`, `api/app`. */
  readonly label: string;
  readonly settings: Settings;
  readonly report: Report;
  /** The error that leaves this side without containers. */
  readonly failure?: Finding;
}

export interface SideCaveat extends Caveat {
  readonly side: Hand | 'both';
}

export interface Comparison {
  readonly left: ComparedSide;
  readonly right: ComparedSide;
  /** What the releases between the two sides change, each as a sentence that names its release. */
  readonly boundaries: readonly string[];
  /** Those that differ come first. */
  readonly containers: readonly ContainerComparison[];
  /** The releases that are not rendered and that differ. Empty where a side names a container. */
  readonly releases: readonly ReleaseComparison[];
  /** What either side lacks, so that the comparison cannot be sure. */
  readonly caveats: readonly SideCaveat[];
}
