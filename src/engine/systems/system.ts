import type { ApiObject, Cluster } from '../model/cluster.ts';
import type { Finding } from '../model/finding.ts';
import type { MapNode } from '../model/node.ts';
import type { Pod, Workload } from '../model/pod.ts';
import type { ReleaseLine } from '../model/release.ts';
import type { Container } from '../report.ts';

/** What a controller adds to the cluster. */
export interface Made {
  /** Services, Secrets and the like. An object of that name in the files is kept instead, unless `overwrites` has it. */
  readonly objects?: readonly ApiObject[];
  readonly overwrites?: readonly ApiObject[];
  readonly workloads?: readonly Workload[];
  readonly findings?: readonly Finding[];
}

/** A container after the kubelet, with what it was made from. */
export interface Outcome {
  readonly container: Container;
  /** The container as the kubelet received it. */
  readonly spec: MapNode;
  readonly pod: Pod;
  readonly cluster: Cluster;
}

/**
 * A program that writes env behind the user's back. Each hook is pure, and reads the cluster only through the
 * `cluster` that it is given: the engine notes those reads, and calls the hook again only when one of them changes.
 */
export interface System {
  readonly id: string;
  readonly title: string;
  /** One sentence on what it does to env. */
  readonly about: string;
  /** `recorded` from the real program, or the release whose source was read. */
  readonly evidence: 'recorded' | { readonly readFrom: string };
  readonly releases?: ReleaseLine;
  /** `always`: whenever its objects are in the files. `release`: when its release is set. `webhook`: when listed. */
  readonly activation: 'always' | 'release' | 'webhook';
  /** The custom resources that it brings, as cluster types, and those of them that have no namespace. */
  readonly types?: readonly string[];
  readonly clusterWideTypes?: readonly string[];
  /** The layer of what it writes unasked. A difference between releases that stays within it is only a note. */
  readonly ownLayer?: string;
  /** Differences from releases before this one go unmentioned, as they would be true of nearly every object. */
  readonly oldestCompared?: string;
  /** Whether the files hold anything that concerns it. It is asked even when the system is switched off. */
  involved(cluster: Cluster): boolean;
  /** The controller stage: makes objects and workloads from custom resources. */
  control?(cluster: Cluster): Made;
  /** The admission stage: edits a pod on its way to the kubelet, or returns it as it is. */
  admit?(pod: Pod, cluster: Cluster): Pod;
  /** Reads a finished container. The findings are tied to it. */
  diagnose?(outcome: Outcome): readonly Finding[];
}
