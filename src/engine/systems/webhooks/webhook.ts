import { TEMPLATE_PATHS } from '../../api-server/validate-workload.ts';
import { isLive } from '../../controllers/first-pod.ts';
import type { Cluster } from '../../model/cluster.ts';
import { flatMap } from '../../model/lists.ts';
import { at, type Node, type Writer } from '../../model/node.ts';
import type { Pod } from '../../model/pod.ts';
import { FIRST_RANK } from '../entries.ts';
import type { System } from '../system.ts';
import { overriddenKeys } from './findings.ts';

/** A mutating admission webhook that edits `env`. */
export interface Preset extends Pick<System, 'id' | 'title' | 'about' | 'types' | 'involved'> {
  /** The release whose source was read. */
  readonly readFrom: string;
  /** The heading of its column. */
  readonly column: string;
  /** True for a variable to which it adds, where `env` has a literal value for it. */
  extends?(name: string): boolean;
  /** Its entries belong to `writer`. */
  mutate(pod: Pod, cluster: Cluster, writer: Writer): Pod;
}

/** The `metadata` of each built-in pod template and each Namespace, which is where pods ask for a webhook. */
export function podMetadataIn(cluster: Cluster): { namespace: string; metadata: Node | undefined }[] {
  return flatMap([...TEMPLATE_PATHS, ['Namespace', []] as const], ([type, path]) =>
    cluster
      .list(type)
      .map(({ node, namespace, name }) => ({ namespace: namespace || name, metadata: at(node, ...path, 'metadata') })),
  );
}

/** Makes a preset a system that the `webhooks` setting switches on. */
export function webhook(preset: Preset): System {
  const { id, title, about, types, involved, readFrom, column } = preset;
  const wins = `The ${column} webhook writes it into env. This rule was read from the source of ${readFrom}, not recorded.`;
  const writer: Writer = { id, layer: id, title: column, detail: 'webhook', rank: 2 * FIRST_RANK, wins };
  return {
    id,
    title,
    about,
    types,
    involved,
    evidence: { readFrom },
    activation: 'webhook',
    // A pod that was read from a cluster has been through admission.
    admit: (pod, cluster) => (isLive(pod.workload) ? pod : preset.mutate(pod, cluster, writer)),
    diagnose: (outcome) => overriddenKeys(outcome, preset),
  };
}
