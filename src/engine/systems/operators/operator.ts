import type { System } from '../system.ts';
import { diagnose } from './diagnose.ts';

/** An operator that makes pods from custom resources, and whose rules were read from its source. */
export interface Operator extends Pick<System, 'id' | 'title' | 'about' | 'clusterWideTypes' | 'admit'> {
  /** The release whose source was read. */
  readonly readFrom: string;
  readonly types: readonly string[];
  readonly control: NonNullable<System['control']>;
}

/** Makes an operator a system that acts whenever one of its resources is among the files. */
export function operator({ readFrom, control, admit, ...declared }: Operator): System {
  const { id, types, clusterWideTypes = [] } = declared;
  const allTypes = [...types, ...clusterWideTypes];
  const involved: System['involved'] = (cluster) => allTypes.some((type) => cluster.list(type).length > 0);
  return {
    ...declared,
    evidence: { readFrom },
    activation: 'always',
    involved,
    control: (cluster) => (involved(cluster) ? control(cluster) : {}),
    admit: admit && ((pod, cluster) => (involved(cluster) ? admit(pod, cluster) : pod)),
    diagnose: (outcome) =>
      outcome.pod.workload.system === id || (admit && involved(outcome.cluster)) ? diagnose(id, outcome) : [],
  };
}
