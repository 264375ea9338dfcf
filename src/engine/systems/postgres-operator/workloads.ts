import { firstError } from '../../api-server/accept.ts';
import { listNode, mapNode, objectNode, stringNode } from '../../model/build.ts';
import type { ApiObject } from '../../model/cluster.ts';
import type { Finding } from '../../model/finding.ts';
import { at, booleanAt, type MapNode, type Node, textAt } from '../../model/node.ts';
import type { Workload } from '../../model/pod.ts';
import { nameOf } from '../entries.ts';
import { checkResources, madeService } from '../made.ts';
import type { Made } from '../system.ts';
import { stringsOf } from './config.ts';
import { clusterName, type Database } from './database.ts';
import { backupContainer } from './logical-backup.ts';
import { beatenSpecEnv, orderNotes } from './order.ts';
import { poolerContainer, poolersOf } from './pooler.ts';
import { postgresContainer } from './postgres-container.ts';
import { checkName, checkSchema, checkSwitches, checkUsers } from './refusals.ts';
import { credentialSecrets } from './roles.ts';
import { sidecarsOf } from './sidecars.ts';
import { ID } from './types.ts';

function templateOf(database: Database, containers: readonly MapNode[], initContainers?: Node): MapNode {
  const { owner, spec, config } = database;
  const inherited = (map: string): [string, Node][] =>
    [...stringsOf(at(owner.node, 'metadata', map))].filter(([key]) => config.list(`inherited_${map}`).includes(key));
  const labels = mapNode([
    ...config.map('cluster_labels'),
    [config.text('cluster_name_label'), clusterName(database)],
    ['team', stringNode(textAt(spec, 'teamId') ?? '', at(spec, 'teamId'))],
    ...inherited('labels'),
  ]);
  const role = config.text('kube_iam_role')
    ? [['iam.amazonaws.com/role', config.scalar('kube_iam_role')] as const]
    : [];
  const annotations = mapNode([
    ...config.map('custom_pod_annotations'),
    ...stringsOf(at(spec, 'podAnnotations')),
    ...inherited('annotations'),
    ...role,
  ]);
  const serviceAccountName = config.scalar('pod_service_account_name');
  return objectNode({
    metadata: objectNode({ labels, annotations }),
    spec: objectNode({ serviceAccountName, initContainers, containers: listNode(containers) }),
  });
}

function workloadOf({ owner }: Database, controller: string, name: string, template: MapNode): Workload {
  return { owner, workload: owner.name, namespace: owner.namespace, controller, name, template, system: ID };
}

function statefulSet(database: Database): Workload {
  const { owner, spec, cluster, releases } = database;
  const { container, list } = postgresContainer(database);
  const all = [{ container, findings: [...list.findings, ...beatenSpecEnv(list)] }, ...sidecarsOf(database)];
  const template = templateOf(
    database,
    all.map((each) => each.container),
    at(spec, 'initContainers') ?? at(spec, 'init_containers'),
  );
  return {
    ...workloadOf(database, 'StatefulSet', owner.name, template),
    notes: orderNotes(list, releases),
    findingsByContainer: new Map(all.map((each) => [nameOf(each.container), each.findings])),
    refusal:
      checkSwitches(database) ??
      firstError(list.findings) ??
      checkResources(at(template, 'spec'), `StatefulSet.apps "${owner.name}"`, cluster),
  };
}

function backupJob(database: Database): Workload {
  const { container, findings } = backupContainer(database);
  return {
    ...workloadOf(database, 'CronJob', `logical-backup-${database.owner.name}`, templateOf(database, [container])),
    variant: 'logical-backup',
    findingsByContainer: new Map([[nameOf(container), findings]]),
    refusal: firstError(findings),
  };
}

/** All that the operator makes for one cluster. It works in steps, and a failed step leaves out all later ones. */
export function makeCluster(database: Database): Required<Made> {
  const { owner, spec } = database;
  const findings = checkSchema(database);
  const main = statefulSet(database);
  const noServices = owner.refusal ?? firstError(findings) ?? checkName(database);
  const noSecrets = noServices ?? checkUsers(database);
  const noPods = noSecrets ?? main.refusal;
  const poolers = poolersOf(database).map((variant) => ({
    ...workloadOf(
      database,
      'Deployment',
      `${owner.name}-${variant}`,
      templateOf(database, [poolerContainer(database, variant)]),
    ),
    variant,
  }));
  const backups = booleanAt(spec, 'enableLogicalBackup') ? [backupJob(database)] : [];
  const service = (name: string, port: string, refusal: Finding | undefined): ApiObject => ({
    ...madeService(owner, owner.namespace, name, [[port, 5432]]),
    refusal,
  });
  return {
    objects: [
      ...[owner.name, `${owner.name}-repl`].map((name) => service(name, 'postgresql', noServices)),
      ...poolers.map(({ name }) => service(name, name, noPods)),
    ],
    overwrites: credentialSecrets(database, poolers.length > 0).map((secret) => ({ ...secret, refusal: noSecrets })),
    workloads: [main, ...poolers, ...backups].map((workload) => (noPods ? { ...workload, refusal: noPods } : workload)),
    findings,
  };
}
