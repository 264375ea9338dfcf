import type { Candidate, ExpansionStep, Layer } from '../report.ts';
import type { ApiObject } from './cluster.ts';
import type { Holder, Node, Scalar } from './node.ts';
import type { Origin } from './origin.ts';
import type { Value } from './value.ts';

/** The kubelet's layers. Their order is in `kubelet/precedence.ts`. */
export type Tier = 'runtime' | 'image' | 'service' | 'envFrom' | 'env';

/** A layer with its place among the others. */
export interface RankedLayer {
  readonly layer: Layer;
  readonly tier: Tier;
  /** The position of an `envFrom` entry. Those that are gone come first, below zero. */
  readonly index: number;
  readonly rank: number;
  readonly wins?: string;
}

/** Why a definition does not count, whatever its precedence. */
export type Exclusion = Pick<Candidate, 'fate' | 'reason' | 'cause'>;

/** One definition of a variable. It becomes a candidate once the others are known. */
export interface Definition {
  readonly column: RankedLayer;
  readonly value: Value;
  readonly source: string;
  readonly origin?: Origin;
  readonly secret?: boolean;
  readonly holder?: Holder;
  readonly via?: Origin;
  readonly written?: Value;
  readonly steps?: readonly ExpansionStep[];
  readonly exclusion?: Exclusion;
  /** A sentence on the value itself, which goes before the rule of precedence. */
  readonly remark?: string;
  /** The text that holds the value, and the `env` entry, for findings and their fixes. */
  readonly node?: Scalar;
  readonly entry?: Node;
  /** For `inputs` and `conditions`: the `envFrom` entry, the pod's field that is read, and what `$(VAR)` read. */
  readonly envFromEntry?: Node;
  readonly downwardNode?: Node;
  readonly references?: readonly Definition[];
  readonly isEncoded?: boolean;
  /** From a `fieldRef` or a `resourceFieldRef`. */
  readonly isDownward?: boolean;
  readonly isInvalidUtf8?: boolean;
  /** For an optional reference to a key that may not exist. */
  readonly mayBeSkipped?: boolean;
  /** Objects that were not provided, and may change a variable that this value refers to. */
  readonly mayBeOverriddenBy?: readonly string[];
  readonly fingerprint?: string;
}

/** The Service links of a pod. All pods of a namespace share one set. */
export interface LinkSet {
  /** The linked Services of the files. */
  readonly services: readonly ApiObject[];
  /** The last definition of a name is the one that holds. */
  readonly byName: ReadonlyMap<string, readonly Definition[]>;
  /** The names that several Services make with different values. */
  readonly contested: readonly string[];
}
