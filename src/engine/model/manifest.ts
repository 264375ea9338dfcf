import type { Finding } from './finding.ts';
import { at, type MapNode, textAt } from './node.ts';

/** One object on its way to the API server, from a plain file or from a kustomize build. */
export interface Manifest {
  readonly node: MapNode;
  /** The names that it had earlier in a build, such as a generated ConfigMap's name without its hash. */
  readonly formerNames?: readonly string[];
  /** For a generated ConfigMap or Secret: why it may have keys beyond those listed, as a sentence. */
  readonly moreKeys?: string;
  /** What its build lacks that could change it: `overlays/prod/patch.yaml`. Its rows are marked; the caveat is the builder's to give. */
  readonly mayBeChangedBy?: readonly string[];
  /** The keys of a ConfigMap or Secret that `mayBeChangedBy` cannot change, since a later step sets them. */
  readonly settledKeys?: readonly string[];
  /** For an object that names no namespace, where its build has one of its own. Default: the `namespace` setting. */
  readonly defaultNamespace?: string;
  /** True where its builder uses server-side apply. The `serverSideApply` setting overrides it. */
  readonly serverSide?: boolean;
  /** True where Helm itself sends it, and not `kubectl apply`. */
  readonly isSentByHelm?: boolean;
  /** The Flux Kustomization that applies it, as `namespace/name`. One refusal holds back the whole batch. */
  readonly batch?: string;
  /** The batches that create the HelmRelease, or the Kustomization, that it comes from. */
  readonly needs?: readonly string[];
  /** Set where kubectl never sends it. */
  readonly unsent?: Finding;
  /** True for what only a controller makes, and what leads to no other manifest. */
  readonly isByproduct?: boolean;
  /** Set where the user pasted only a part of a pod, such as `container`, and the reader supplied the rest. */
  readonly fragment?: string;
}

/** Whether the build's real program puts this object out. The others are only there to be explained. */
export const isOutput = ({ unsent, fragment, isByproduct }: Manifest): boolean => !(unsent || fragment || isByproduct);

/** True for an object that was read from a cluster, whose name and status are then facts. */
export const isDumped = (node: MapNode): boolean =>
  textAt(node, 'metadata', 'uid') !== undefined && at(node, 'status') !== undefined;
