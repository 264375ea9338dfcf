import { isDeployerType } from '../../model/deployer-types.ts';
import type { Chain } from './chain.ts';
import { keyOf, typeOfNode } from './objects.ts';

/** What the setting `destination` calls the cluster that runs the controllers. */
export const OWN_CLUSTER = 'in-cluster';

/** Every cluster has these alike, so they say nothing about which of them is meant. */
export const isCommonType = (type: string): boolean =>
  type === 'Namespace' || type.startsWith('CustomResourceDefinition.');

/** The clusters that a chain deploys to, where two of them have a namespace of the same name. Otherwise none. */
export function rivalClusters({ links }: Chain): string[] {
  const deploying = links
    .slice(1)
    .map(({ outcome }) => outcome)
    .filter(
      ({ releases, manifests }) =>
        releases.length > 0 || manifests.some(({ node }) => !isDeployerType(typeOfNode(node))),
    );
  const clusters = [...new Set(deploying.map(({ cluster }) => cluster))];
  const places = new Set(deploying.map(({ cluster, targetNamespace }) => `${cluster}\n${targetNamespace}`));
  return places.size > new Set(deploying.map(({ targetNamespace }) => targetNamespace)).size ? clusters : [];
}

/** True where two clusters get an object of the same name, so that one table cannot hold both. */
export function doClustersClash({ objects }: Chain): boolean {
  const all = objects.all().filter(({ name, type }) => name && !isCommonType(type));
  return (
    all.some(({ cluster }) => cluster) &&
    new Set(all.map((object) => keyOf({ ...object, cluster: '' }))).size < all.length
  );
}
