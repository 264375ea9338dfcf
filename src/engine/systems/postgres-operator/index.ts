import type { System } from '../system.ts';
import { control, diagnose } from './control.ts';
import { postgresReleases } from './releases.ts';
import { CONFIGURATION, ID, POSTGRESQL } from './types.ts';

export const postgresOperator: System = {
  id: ID,
  title: 'postgres-operator',
  about: 'Builds a Postgres pod’s env from seven sources, and keeps the first entry of a name, ignoring case.',
  evidence: 'recorded',
  releases: postgresReleases,
  ownLayer: 'operator',
  activation: 'always',
  types: [POSTGRESQL, CONFIGURATION, 'PostgresTeam.acid.zalan.do'],
  involved: (cluster) => cluster.list(POSTGRESQL).length + cluster.list(CONFIGURATION).length > 0,
  control: (cluster) => (cluster.list(POSTGRESQL).length > 0 ? control(cluster) : {}),
  diagnose: (outcome) => (outcome.pod.workload.system === ID ? diagnose(outcome) : []),
};
