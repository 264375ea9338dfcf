import type { Cluster } from '../model/cluster.ts';
import type { LinkSet } from '../model/definition.ts';
import type { Finding } from '../model/finding.ts';
import type { Traced } from '../model/history.ts';
import type { MapNode } from '../model/node.ts';
import type { Pod } from '../model/pod.ts';
import type { ContainerDefinitions } from './definitions.ts';

/** The kubelet's work on one container. */
export interface ContainerContext {
  readonly pod: Pod;
  readonly cluster: Cluster;
  readonly spec: MapNode;
  /** The container with its earlier forms. */
  readonly history: Traced;
  readonly isWindows: boolean;
  readonly links: LinkSet;
  readonly defined: ContainerDefinitions;
  /** Each error among them blocks the container. */
  readonly findings: Finding[];
}

/** For looking up an entry that is gone: what it would have given is of interest, and its faults are not. */
export const withoutFindings = (context: ContainerContext): ContainerContext => ({ ...context, findings: [] });
