import { typeOf } from '../../model/cluster.ts';
import type { Manifest } from '../../model/manifest.ts';
import { type Node, textAt } from '../../model/node.ts';

export function typeOfNode(node: Node): string {
  const apiVersion = textAt(node, 'apiVersion') ?? '';
  return typeOf({ kind: textAt(node, 'kind') ?? '', group: apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/'))) });
}

/** An object that some link of the chain has applied. */
export interface Placed {
  readonly manifest: Manifest;
  /** Empty for the cluster that runs the controllers. */
  readonly cluster: string;
  readonly type: string;
  readonly namespace: string;
  readonly name: string;
  /** The id of the deployer that applies it. Absent for an object that the cluster already holds. */
  readonly by: string | undefined;
  /** The copy that this one replaces. */
  readonly earlier?: Placed;
}

export function place(manifest: Manifest, cluster: string, by: string | undefined, fallbackNamespace: string): Placed {
  const { node, defaultNamespace } = manifest;
  const namespace = textAt(node, 'metadata', 'namespace') || defaultNamespace || fallbackNamespace;
  return { manifest, cluster, type: typeOfNode(node), namespace, name: textAt(node, 'metadata', 'name') ?? '', by };
}

export type Address = Pick<Placed, 'cluster' | 'type' | 'namespace' | 'name'>;

export const keyOf = ({ cluster, type, namespace, name }: Address): string =>
  `${cluster}\n${type}/${namespace}/${name}`;

/** What the clusters hold so far. */
export class ObjectIndex {
  readonly #byKey = new Map<string | Placed, Placed>();
  readonly #byFormerKey = new Map<string, Placed>();
  readonly #keysByType = new Map<string, (string | Placed)[]>();

  /** A later copy replaces an earlier one, unless it is never sent. */
  add(object: Placed): void {
    const key = object.name && !object.manifest.fragment ? keyOf(object) : object;
    const earlier = this.#byKey.get(key);
    if (earlier && object.manifest.unsent) return;
    this.#byKey.set(key, earlier ? { ...object, earlier } : object);
    if (!earlier && !this.#keysByType.get(object.type)?.push(key)) this.#keysByType.set(object.type, [key]);
    for (const name of object.manifest.formerNames ?? []) this.#byFormerKey.set(keyOf({ ...object, name }), object);
  }

  get(address: Address): Placed | undefined {
    return this.#byKey.get(keyOf(address));
  }

  /** The object that had this name before kustomize added a hash or a prefix. */
  formerlyNamed(address: Address): Placed | undefined {
    return this.#byFormerKey.get(keyOf(address));
  }

  list(type: string): Placed[] {
    return (this.#keysByType.get(type) ?? []).flatMap((key) => this.#byKey.get(key) ?? []);
  }

  all(): Placed[] {
    return [...this.#byKey.values()];
  }
}
