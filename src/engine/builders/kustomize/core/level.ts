import type { MapNode, Node } from '../../../model/node.ts';
import type { FieldLists } from './default-fields.ts';
import type { Resource, Resources } from './resources.ts';
import type { Run } from './run.ts';

export interface Var {
  readonly name: string;
  /** The item of `vars`. */
  readonly item: Node;
  readonly folder: string;
  readonly object: Resource | undefined;
}

/** What a kustomization hands to the one that includes it. A component works on its parent's. */
export interface Gathered {
  resources: Resources;
  vars: Map<string, Var>;
  fields: FieldLists;
  /** False until the first lists are merged in. */
  hasFields?: boolean;
}

/** One kustomization being built. */
export interface Level {
  readonly run: Run;
  readonly folder: string;
  readonly kustomization: MapNode;
  readonly gathered: Gathered;
  readonly parent: Level | undefined;
}
