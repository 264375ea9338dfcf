import type { Note, OpenSource } from '../report.ts';
import type { Caveat } from './caveat.ts';
import type { ApiObject } from './cluster.ts';
import type { LinkSet } from './definition.ts';
import type { Finding } from './finding.ts';
import type { MapNode, Past, Scalar } from './node.ts';
import type { Value } from './value.ts';

/** A note about one container of a pod or, without `container`, about all of them. */
export interface PodNote extends Note {
  readonly container?: string;
}

/** A pod template, and who makes pods from it. */
export interface Workload {
  /** The object that the user wrote. Its kind is the report's `kind`. */
  readonly owner: ApiObject;
  /** The report's `workload` and `variant`. */
  readonly workload: string;
  readonly variant?: string;
  readonly namespace: string;
  /** The kind and name of the object that makes the pods: `StatefulSet`, `db`. They decide the pod's name and labels. */
  readonly controller: string;
  readonly name: string;
  /** With `metadata` and `spec`. */
  readonly template: MapNode;
  /** Earlier forms of the whole template, newest first. */
  readonly pastTemplates?: readonly Past[];
  /** Why no pod is made. */
  readonly refusal?: Finding;
  readonly notes?: readonly PodNote[];
  /** What the system that made it has to tell about each container. Its `diagnose` hands them on. */
  readonly findingsByContainer?: ReadonlyMap<string, readonly Finding[]>;
  /** An object that is not provided, and whose `env` its containers would have too. */
  readonly openSource?: OpenSource;
  /** What is not known of all its containers. */
  readonly caveats?: readonly Caveat[];
  /** The id of the system that made it. */
  readonly system?: string;
}

/** True for a custom resource that no system models. Its `controller` is then its type, which has a group. */
export const hasUnknownController = ({ controller }: Workload): boolean => controller.includes('.');

/** The first pod of a workload, on its way from the controller through admission to the kubelet. */
export interface Pod {
  readonly workload: Workload;
  readonly namespace: string;
  readonly name: Scalar;
  readonly uid: Scalar;
  readonly labels: ReadonlyMap<string, Scalar>;
  readonly annotations: ReadonlyMap<string, Scalar>;
  readonly spec: MapNode;
  /** For a pod that was read from a cluster. */
  readonly status?: MapNode;
  /** Why the pod is not created. */
  readonly refusal?: Finding;
  readonly notes: readonly PodNote[];
  /** What admission has to tell. Each is tied to all of the pod's containers. */
  readonly findings: readonly Finding[];
  /** Set where the kubelet belongs to another cluster than the pod's objects. */
  readonly host?: {
    /** The address in the kubelet's own `KUBERNETES_*` links. */
    readonly apiServerAddress: Value;
    /** The name by which the kubelet's errors know a ConfigMap or Secret. */
    objectName(name: string): string;
    /** A container's links: the kubelet's own, and those that stand in its `env` without a rival and so are shared. */
    linksFor?(container: MapNode): LinkSet;
  };
}
