import type { ApiObject } from '../../model/cluster.ts';
import type { Node } from '../../model/node.ts';

/** What a controller does with an object of that name that is there already. */
export type Takeover =
  | { readonly action: 'replaces' | 'merges' }
  | { readonly action: 'leaves'; readonly reason: string; readonly remedy: string; readonly realError?: string };

/** The Secret or ConfigMap that an object asks for. */
export interface Plan {
  readonly owner: ApiObject;
  readonly kind: 'Secret' | 'ConfigMap';
  readonly namespace: string;
  readonly name: string;
  /** Each with the text that names it. */
  readonly keys: ReadonlyMap<string, Node | undefined>;
  /** The keys whose value the object itself gives in full. */
  readonly literals?: ReadonlyMap<string, string>;
  /** The fields that decide a key's value or, for the empty key, the further keys. */
  sourceOf(key: string): readonly (Node | undefined)[];
  takeOver(given: ApiObject): Takeover;
  /** The field that may bring further keys. */
  readonly more?: string;
  /** True where those may have any name, and so overwrite the keys that are there. */
  readonly mayOverwriteAny?: boolean;
  /** True where the keys go into an object that something else may make. */
  readonly merges?: boolean;
  /** True where it makes nothing of its own. */
  readonly onlyMerges?: boolean;
  /** Why it may make nothing, as a sentence. */
  readonly doubt?: string;
}
