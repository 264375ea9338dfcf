import type { Holder, MapNode, Node } from './node.ts';

/** An entry of `env`, with what the program that wrote it has to add. */
export interface EnvEntry extends MapNode {
  /** Its source in words, such as "the operator's wal_s3_bucket". */
  readonly label?: string;
  /** The key that it was copied from. */
  readonly holder?: Holder;
  /** Objects that were not provided, and would take its place if they have its name. */
  readonly mayBeOverriddenBy?: readonly string[];
  /** Set where it stands for a Service link. */
  readonly service?: { readonly namespace: string; readonly name: string };
}

/** An item of `env` as an entry, unless it is no map. */
export const asEnvEntry = (node: Node): EnvEntry | undefined => (node.type === 'map' ? node : undefined);
