import type { Deployer } from '../../engine/gitops-report.ts';
import { byText } from '../../engine/model/prose.ts';
import type { ContainerSummary, ReleaseSummary } from '../worker/protocol.ts';

/** What Flux or Argo CD deploys, for the picker. */
export interface Deployments {
  readonly deployers: readonly Deployer[];
  /** Those that are not rendered. */
  readonly releases: readonly ReleaseSummary[];
}

export type PickerEntry = {
  readonly id: string;
  readonly deployer?: Deployer;
  /** What a search looks in, in lower case. */
  readonly text: string;
} & ({ readonly container: ContainerSummary } | { readonly release: ReleaseSummary });

/** Entries of one group stand under one heading. */
export const groupOf = (entry: PickerEntry): string =>
  'release' in entry ? 'not rendered' : (entry.deployer?.id ?? '');

const wordsOf = (deployer: Deployer | undefined): string => (deployer ? `${deployer.id} ${deployer.detail ?? ''}` : '');

/** Containers by their deployer's namespace and name, and then the releases that have none to show. */
export function pickerEntries(
  containers: readonly ContainerSummary[],
  deployments: Deployments | undefined,
): PickerEntry[] {
  const { deployers = [], releases = [] } = deployments ?? {};
  const byId = new Map(deployers.map((deployer) => [deployer.id, deployer]));
  const byContainer = new Map(
    deployers.flatMap((deployer) => deployer.containers.map((id) => [id, deployer] as const)),
  );
  const searched = (deployer: Deployer | undefined, own: string): string =>
    `${own} ${wordsOf(deployer)} ${byId.get(deployer?.parent ?? '')?.name ?? ''}`.toLowerCase();
  const rendered: PickerEntry[] = containers.map((container) => {
    const { id, status, role } = container;
    const deployer = byContainer.get(id);
    return { id, container, deployer, text: searched(deployer, `${id} ${status} ${role}`) };
  });
  if (!deployments) return rendered;
  const order = ({ deployer }: PickerEntry): string =>
    deployer ? `${deployer.namespace} ${deployer.name} ${deployer.id}` : '';
  const unrendered = releases
    .toSorted((a, b) => byText(`${a.namespace} ${a.name}`, `${b.namespace} ${b.name}`))
    .map((release) => {
      const { id, name, namespace, chart } = release;
      const deployer = byId.get(release.deployer);
      return { id, release, deployer, text: searched(deployer, `${namespace}/${name} ${chart} not rendered`) };
    });
  return [...rendered.sort((a, b) => byText(order(a), order(b))), ...unrendered];
}
