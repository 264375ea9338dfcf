import type { Cluster } from '../../model/cluster.ts';
import { defineRule, type Finding } from '../../model/finding.ts';
import { at } from '../../model/node.ts';
import { placeOf } from '../../model/origin.ts';
import { beatenEnvFrom } from '../beaten-env-from.ts';
import { controllerFindings } from '../made.ts';
import type { Made, Outcome } from '../system.ts';
import { CLONE, OPERATOR, STANDBY, WAL } from './env-list.ts';
import { findOperators, operatorFor } from './operators.ts';
import { ID, POSTGRESQL } from './types.ts';
import { makeCluster } from './workloads.ts';

const beatsEnvFrom = defineRule(
  'postgres-beats-envfrom',
  'warning',
  'An entry that postgres-operator writes hides a key of `envFrom`.',
  'Name the variable in `spec.env`, or use another name where the operator reserves this one.',
);

export function control(cluster: Cluster): Made {
  const owners = cluster.list(POSTGRESQL);
  const operators = findOperators(cluster);
  const findings: Finding[] = [];
  const made = owners.map((owner) => {
    const { config, namespace = owner.namespace } = operatorFor(owner, operators, cluster, findings);
    return makeCluster({
      owner,
      spec: at(owner.node, 'spec'),
      config,
      operatorNamespace: namespace,
      cluster,
      releases: cluster.settings,
    });
  });
  return {
    objects: made.flatMap((each) => each.objects),
    overwrites: made.flatMap((each) => each.overwrites),
    workloads: made.flatMap((each) => each.workloads),
    findings: [...findings, ...made.flatMap((each) => each.findings)],
  };
}

export function diagnose(outcome: Outcome): readonly Finding[] {
  const hidden = beatenEnvFrom(outcome.container, ({ layer }) =>
    [OPERATOR, CLONE, STANDBY, WAL].some((source) => source.layer === layer),
  );
  return [
    ...controllerFindings(ID, outcome),
    ...hidden.map(({ row: { name, winner }, loser }) =>
      beatsEnvFrom({
        at: placeOf(loser),
        summary: `${name} does not come from ${loser.source}. It is in env too, from ${winner.source}, and env beats envFrom.`,
        remedy:
          winner.layer === WAL.layer ? `Name ${name} in spec.env.` : 'Change it at its source, or use another name.',
        variable: name,
      }),
    ),
  ];
}
