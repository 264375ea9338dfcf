import { LIMITS } from '../../../limits.ts';
import { type MapNode, type Node, scalarAt } from '../../../model/node.ts';
import type { Span } from '../../../model/origin.ts';
import { mapChildren } from './edit.ts';
import { fail, type Run, refuse } from './run.ts';
import type { BuiltScalar } from './scalars.ts';

export interface Gvk {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
}

export interface Id extends Gvk {
  readonly name: string;
  /** `default` where the object names none, and `NO_NAMESPACE` for a cluster-wide kind. */
  readonly namespace: string;
}

export const NO_NAMESPACE = '_non_namespaceable_';

/** The kinds that kustomize knows to be cluster-wide, by a pattern for their group and version. */
const CLUSTER_WIDE = new Map(
  Object.entries({
    '/v1': 'Namespace Node PersistentVolume ComponentStatus',
    'rbac.authorization.k8s.io/v1(beta1)?': 'ClusterRole ClusterRoleBinding',
    'apiextensions.k8s.io/v1(beta1)?': 'CustomResourceDefinition',
    'apiregistration.k8s.io/v1(beta1)?': 'APIService',
    'admissionregistration.k8s.io/v1(beta1)?': 'MutatingWebhookConfiguration ValidatingWebhookConfiguration',
    'certificates.k8s.io/v1(beta1)?': 'CertificateSigningRequest',
    'networking.k8s.io/v1(beta1)?': 'IngressClass',
    'node.k8s.io/v1(beta1)?': 'RuntimeClass',
    'scheduling.k8s.io/v1(beta1)?': 'PriorityClass',
    'storage.k8s.io/v1(beta1)?': 'StorageClass CSIDriver CSINode VolumeAttachment',
    'policy/v1beta1': 'PodSecurityPolicy',
    'flowcontrol.apiserver.k8s.io/v1beta1': 'FlowSchema PriorityLevelConfiguration',
  }).flatMap(([api, kinds]) => kinds.split(' ').map((kind) => [kind, new RegExp(`^${api}$`)] as const)),
);

/** The text of a scalar as it is written, or the empty text. */
export const rawAt = (node: Node | undefined, ...path: readonly string[]): string =>
  scalarAt(node, ...path)?.text ?? '';

export function makeId({ group, version, kind }: Gvk, name: string, namespace: string): Id {
  const isClusterWide = CLUSTER_WIDE.get(kind)?.test(`${group}/${version}`);
  return { group, version, kind, name, namespace: isClusterWide ? NO_NAMESPACE : namespace || 'default' };
}

export function gvkOf(node: Node | undefined): Gvk {
  const apiVersion = rawAt(node, 'apiVersion');
  const slash = apiVersion.indexOf('/');
  const group = apiVersion.slice(0, Math.max(0, slash));
  return { group, version: apiVersion.slice(slash + 1), kind: rawAt(node, 'kind') };
}

export const idOf = (node: Node): Id =>
  makeId(gvkOf(node), rawAt(node, 'metadata', 'name'), rawAt(node, 'metadata', 'namespace'));

/** True where each part that `wanted` gives is equal. */
export const hasGvk = (id: Gvk, { group, version, kind }: Gvk): boolean =>
  (!kind || kind === id.kind) && (!group || group === id.group) && (!version || version === id.version);

export const keyOf = ({ group, version, kind, name, namespace }: Id, anyNamespace = false): string =>
  `${group}/${version}/${kind}/${name}/${anyNamespace ? '' : namespace}`;

export const titleOf = ({ kind, name }: Pick<Id, 'kind' | 'name'>): string => `${kind} ${name}`;

/** One object of the build, with all that kustomize remembers of it. Only its `Resources` changes it. */
export interface Resource {
  node: MapNode;
  id: Id;
  /** The node that it began as, which is the same from one build to the next. */
  readonly first: Node;
  readonly earlier: Id[];
  /** Innermost first. */
  readonly prefixes: string[];
  readonly suffixes: string[];
  /** The namespace that it was loaded with or that `namespace` gave it, which is all that 2.0 goes by. */
  home: string;
  readonly isFromChart?: boolean;
  needsHash?: boolean;
  moreKeys?: string;
  mayBeChangedBy?: readonly string[];
  settledKeys?: readonly string[];
  /** The text that last changed its name. */
  renamedAt?: Span;
}

export function makeResource(run: Run, node: MapNode, first: Node = node): Resource {
  run.objects += 1;
  if (run.objects > LIMITS.kustomizeObjects) refuse(node, 'kustomizeObjects', 'objects');
  return {
    node,
    id: idOf(node),
    first,
    home: rawAt(node, 'metadata', 'namespace'),
    earlier: [],
    prefixes: [],
    suffixes: [],
  };
}

export const originalId = ({ earlier, id }: Resource): Id => earlier[0] ?? id;

export const allIds = ({ earlier, id }: Resource): Id[] => [id, ...earlier];

export function addTo<Key, Item>(groups: Map<Key, Set<Item>>, key: Key, item: Item): void {
  groups.set(key, (groups.get(key) ?? new Set<Item>()).add(item));
}

function withShared<N extends Node>(node: N, overwritten: ReadonlyMap<string, BuiltScalar>): N {
  return mapChildren(node, (child) => {
    if (child.type !== 'scalar') return withShared(child, overwritten);
    const { share }: BuiltScalar = child;
    return (share !== undefined && overwritten.get(share)) || child;
  });
}

/** An edit copies the maps above it, which costs about as much as this many comparisons. */
const EDIT_STEPS = 20;

/** The objects of one level, in load order. */
export class Resources {
  readonly all = new Set<Resource>();
  readonly #run: Run;
  /** How many objects have each id now. More than one is an error only at certain moments. */
  readonly #counts = new Map<string, number>();
  /** Under every name that an object ever had. Most levels never look one up, so it is made on first use. */
  #byName: Map<string, Set<Resource>> | undefined;

  constructor(run: Run) {
    this.#run = run;
  }

  #count({ id }: Resource, change: number): number {
    const key = keyOf(id);
    const count = (this.#counts.get(key) ?? 0) + change;
    if (count > 0) this.#counts.set(key, count);
    else this.#counts.delete(key);
    return count;
  }

  #index(resource: Resource): void {
    if (!this.#byName) return;
    this.#run.spend(resource.earlier.length);
    for (const { name } of allIds(resource)) addTo(this.#byName, name, resource);
  }

  add(resource: Resource, at: Span): void {
    this.#run.spend(EDIT_STEPS / 2);
    this.all.add(resource);
    this.#index(resource);
    if (this.#count(resource, 1) > 1) this.checkUnique(resource, at);
  }

  checkUnique(resource: Resource, at: Span | undefined): void {
    if (this.#count(resource, 0) < 2) return;
    fail(at, `${titleOf(resource.id)} is in the build twice.`, {
      remedy: 'Load it once, and change it with a patch.',
      realError: 'may not add resource with an already registered id',
    });
  }

  remove(resource: Resource): void {
    if (this.all.delete(resource)) this.#count(resource, -1);
  }

  update(resource: Resource, changed: MapNode): void {
    const { overwritten } = this.#run;
    this.#run.spend(changed === resource.node ? 1 : EDIT_STEPS);
    if (changed === resource.node) return;
    resource.node = overwritten.size > 0 ? withShared(changed, overwritten) : changed;
    if (overwritten.size > 0) overwritten.clear();
    const [old, id] = [resource.id, idOf(resource.node)];
    if (id.name === old.name && id.namespace === old.namespace && hasGvk(id, old) && hasGvk(old, id)) return;
    this.#count(resource, -1);
    resource.id = id;
    this.#count(resource, 1);
    if (this.#byName) addTo(this.#byName, id.name, resource);
    if (id.name !== old.name) resource.renamedAt = this.#run.at;
  }

  /** The objects that pass `test`. With a name, only those that have or had it are tried. */
  find(name: string | undefined, test: (resource: Resource) => boolean): Resource[] {
    if (name && !this.#byName) {
      this.#byName = new Map();
      for (const resource of this.all) this.#index(resource);
    }
    const tried = [...(name ? (this.#byName?.get(name) ?? []) : this.all)];
    this.#run.spend(tried.reduce((steps, { earlier }) => steps + 1 + (earlier.length >> 2), 0));
    return tried.filter((resource) => this.all.has(resource) && test(resource));
  }

  /** The objects that have or had an id. */
  withId(id: Id, anyNamespace = false): Resource[] {
    const key = keyOf(id, anyNamespace);
    return this.find(id.name, (resource) => allIds(resource).some((each) => keyOf(each, anyNamespace) === key));
  }
}
