import { derived } from '../../../model/caches.ts';
import type { MapNode, Node } from '../../../model/node.ts';
import type { Container } from '../../../report.ts';
import type { Trail } from '../core/field-path.ts';
import { type FieldSpec, specsFor } from '../core/field-specs.ts';
import { addTo, type Resource, rawAt } from '../core/resources.ts';
import type { BuiltScalar } from '../core/scalars.ts';
import type { Lifted } from '../patch/patch-traps.ts';
import type { Outcome } from './outcome.ts';

interface Spot {
  readonly node: Node;
  readonly trail: Trail;
  /** The nodes that hold it, outermost first, one for each step of the trail. */
  readonly above: readonly Node[];
}

/** A place in the finished build that a finding may be about. */
export interface Occurrence extends Spot {
  readonly object: Resource;
  /** The container that it stands in, as the kubelet stage saw it. */
  readonly container: Container | undefined;
  /** The trail from that container's own map on. Empty outside a container. */
  readonly inContainer: Trail;
}

const NAMING_FIELD = /^(?:(configMap|secret)(?:Key)?(?:Ref)?\/name|\w*\/(secret)Name)$/;

/** The kind that the field at the end of a trail names, where that is a ConfigMap or a Secret. */
export function namedKind(trail: Trail): string | undefined {
  const key = trail.at(-1);
  const match = key === 'name' || key === 'secretName' ? NAMING_FIELD.exec(trail.slice(-2).join('/')) : null;
  return match ? (match[1] === 'configMap' ? 'ConfigMap' : 'Secret') : undefined;
}

function isOfInterest(node: Lifted, trail: Trail): boolean {
  if (node.type !== 'scalar') return node.type === 'list' ? node.replaces !== undefined : node.lift !== undefined;
  const { text, vars }: BuiltScalar = node;
  return vars !== undefined || text.includes('$(') || namedKind(trail) !== undefined;
}

const spotsOf = derived((object: MapNode): readonly Spot[] => {
  const spots: Spot[] = [];
  const trail: (string | number)[] = [];
  const above: Node[] = [];
  const walk = (node: Node): void => {
    if (isOfInterest(node, trail)) spots.push({ node, trail: [...trail], above: [...above] });
    if (node.type === 'scalar') return;
    above.push(node);
    for (const [key, child] of node.type === 'map' ? node.entries : node.items.entries()) {
      trail.push(key);
      // The descriptions in a schema quote `$(VAR_NAME)` as documentation.
      if (key !== 'openAPIV3Schema') walk(child);
      trail.pop();
    }
    above.pop();
  };
  walk(object);
  return spots;
});

/** Finds the texts with `$(`, the names of ConfigMaps and Secrets, and the marks that patches left. */
export function survey({ objects, manifests, settings }: Outcome, containers: readonly Container[]): Occurrence[] {
  const byName = new Map<string, Set<Container>>();
  for (const each of containers)
    addTo(byName, [each.namespace, each.kind, each.workload, each.container].join('/'), each);
  return objects.flatMap((object, index) => {
    const root = manifests[index]?.node ?? object.node;
    const owner = [rawAt(root, 'metadata', 'namespace') || settings.namespace, object.id.kind, object.id.name].join(
      '/',
    );
    return spotsOf(root).map((spot) => {
      const list = spot.trail.findLastIndex((key) => key === 'containers' || key === 'initContainers');
      const [container] = (list >= 0 && byName.get(`${owner}/${rawAt(spot.above[list + 2], 'name')}`)) || [];
      return { ...spot, object, container, inContainer: list < 0 ? [] : spot.trail.slice(list + 2) };
    });
  });
}

/** The path by which a configuration names the field. */
export const specPathOf = (trail: Trail): string =>
  trail.flatMap((key) => (typeof key === 'string' ? key.replaceAll('/', '\\/') : [])).join('/');

/** True where a spec reaches the field itself or the map that holds it. */
export function isCovered(specs: readonly FieldSpec[], { object, trail }: Occurrence): boolean {
  const paths = [specPathOf(trail), specPathOf(trail.slice(0, -1))];
  return specsFor(specs, object.id).some(({ path }) => paths.includes(path.replaceAll('[]', '')));
}

/** The variable whose `env` entry holds the place. */
export const variableAt = ({ inContainer, above, node }: Occurrence): string | undefined =>
  inContainer[0] === 'env' && inContainer.length > 1
    ? rawAt([...above, node][above.length - inContainer.length + 2], 'name')
    : undefined;
