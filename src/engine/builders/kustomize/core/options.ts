import type { Manifest } from '../../../model/manifest.ts';
import type { MapNode } from '../../../model/node.ts';

/** How a caller departs from a plain `kustomize build --enable-helm`. */
export interface KustomizeOptions {
  /** Changes the top kustomization, or makes one for a folder that has none. */
  edit?(kustomization: MapNode | undefined): MapNode;
  /** Objects that the top kustomization has in front of its `resources`. */
  readonly objects?: readonly MapNode[];
  /** As `--load-restrictor LoadRestrictionsNone`. */
  readonly readsAnyPath?: boolean;
  /** As Flux reads the kustomization that it edits: it drops unknown fields, and takes a number where text belongs. */
  readonly isLenient?: boolean;
  /** Makes `helmCharts` fail, as without `--enable-helm`. It is the remedy to give. */
  readonly withoutHelm?: string;
  /** The objects that a chart's `lookup` may find. */
  readonly present?: readonly Manifest[];
  /** The path of a kustomization that has another name, as after a paste. */
  readonly pasted?: string;
}
