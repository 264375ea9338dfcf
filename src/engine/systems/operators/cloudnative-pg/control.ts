import { objectNode } from '../../../model/build.ts';
import type { Caveat } from '../../../model/caveat.ts';
import type { ApiObject, Cluster } from '../../../model/cluster.ts';
import type { Finding } from '../../../model/finding.ts';
import { at, booleanAt, itemsAt, mapsAt, textAt } from '../../../model/node.ts';
import { headOriginOf } from '../../../model/origin.ts';
import type { Workload } from '../../../model/pod.ts';
import { literal, nameOf } from '../../entries.ts';
import { madeService } from '../../made.ts';
import type { Made } from '../../system.ts';
import { asWritten, author, dropFix, OperatorEnv, refusesEnv } from '../operator-env.ts';
import { caveatAt, containerFrom, leftOut, workloadOf } from '../pods.ts';
import { CLUSTER, ID, POOLER } from './names.ts';
import { PORT, secretsOf } from './secrets.ts';

const CNPG = author(ID, 'CloudNativePG', 'user');
const RESERVED = /^(?:PG|CNPG_|(?:POD_NAME|NAMESPACE|CLUSTER_NAME)$)/i;
const HISTORY = literal('PSQL_HISTORY', '/controller/tmp/.psql_history');
const SOCKETS = literal('PGHOST', '/controller/run');

function reservedNames({ node, name }: ApiObject): Finding[] {
  return itemsAt(node, 'spec', 'env').flatMap((entry, index) => {
    const variable = nameOf(entry);
    if (!RESERVED.test(variable)) return [];
    return refusesEnv({
      at: headOriginOf(entry),
      summary: `CloudNativePG reserves ${variable}, so its webhook refuses Cluster ${name}. It reserves POD_NAME, NAMESPACE, CLUSTER_NAME and all names that begin with PG or CNPG_, in any case.`,
      remedy: 'Take it out. Settings of PostgreSQL go into spec.postgresql.parameters.',
      realError: `spec.postgresql.env[${index}].name: Invalid value: "${variable}": the usage of this environment variable is reserved for the operator`,
      variable,
      fixes: [dropFix(entry)],
    });
  });
}

function caveatsOf({ node, name }: ApiObject): Caveat[] {
  const patch = at(node, 'metadata', 'annotations', 'cnpg.io/podPatch');
  const text = `The podPatch annotation of Cluster ${name} is not applied here, and may change its variables.`;
  return patch ? [caveatAt(patch, text)] : [];
}

function instance(owner: ApiObject, cluster: Cluster): Workload {
  const spec = at(owner.node, 'spec');
  const named = at(owner.node, 'metadata', 'name');
  const name = `${owner.name}-1`;
  const container = containerFrom('postgres', spec, ['env', 'envFrom', 'resources'], { image: at(spec, 'imageName') });
  const env = new OperatorEnv({ container, findings: reservedNames(owner) }, CNPG).prepend([
    literal('PGDATA', '/var/lib/postgresql/data/pgdata'),
    literal('POD_NAME', name, named),
    literal('NAMESPACE', owner.namespace, at(owner.node, 'metadata', 'namespace')),
    literal('CLUSTER_NAME', owner.name, named),
    HISTORY,
    literal('PGPORT', String(PORT)),
    SOCKETS,
    literal('TMPDIR', '/controller/tmp'),
  ]);
  const labels = objectNode({ 'cnpg.io/cluster': owner.name, 'cnpg.io/instanceName': name }, named);
  return workloadOf(CNPG, owner, cluster, {
    controller: 'Pod',
    name,
    containers: [env.build()],
    metadata: [at(spec, 'inheritedMetadata'), objectNode({ labels })],
    fields: { serviceAccountName: textAt(spec, 'serviceAccountName') || owner.name },
    order: 'The operator’s entries come first, and then spec.env. The Jobs that set up an instance get both too.',
    caveats: caveatsOf(owner),
  });
}

function pooler(owner: ApiObject, cluster: Cluster): Workload {
  const template = at(owner.node, 'spec', 'template');
  const written = mapsAt(template, 'spec', 'containers');
  const own = written.find((container) => nameOf(container) === 'pgbouncer');
  const env = new OperatorEnv(asWritten(own ?? containerFrom('pgbouncer', at(owner.node, 'spec'), [])), CNPG)
    .replace(literal('NAMESPACE', owner.namespace, at(owner.node, 'metadata', 'namespace')))
    .replace(literal('POOLER_NAME', owner.name, at(owner.node, 'metadata', 'name')));
  env.appendIfFree(literal('PGUSER', 'pgbouncer'), literal('PGDATABASE', 'pgbouncer'), SOCKETS, HISTORY);
  const tls = at(owner.node, 'spec', 'monitoring', 'tls');
  env.replace(literal('METRICS_PORT_TLS', String(booleanAt(tls, 'enabled') === true), at(tls, 'enabled')));
  return workloadOf(CNPG, owner, cluster, {
    controller: 'Deployment',
    name: owner.name,
    containers: [env.build(), ...written.filter((container) => container !== own).map(asWritten)],
    initContainers: mapsAt(template, 'spec', 'initContainers').map(asWritten),
    metadata: [at(template, 'metadata')],
    fields: {
      serviceAccountName: textAt(owner.node, 'spec', 'serviceAccountName') || owner.name,
      enableServiceLinks: at(template, 'spec', 'enableServiceLinks'),
    },
    order:
      'In pgbouncer the template’s entries come first. The operator replaces NAMESPACE, POOLER_NAME and METRICS_PORT_TLS, and adds its other names where env lacks them.',
  });
}

function servicesOf(owner: ApiObject): ApiObject[] {
  const managed = at(owner.node, 'spec', 'managed', 'services');
  const disabled = itemsAt(managed, 'disabledDefaultServices').map((each) => textAt(each));
  const names = ['rw', 'ro', 'r']
    .filter((suffix) => !disabled.includes(suffix))
    .map((suffix) => `${owner.name}-${suffix}`);
  return names.map((name) => madeService(owner, owner.namespace, name, [['postgres', PORT]]));
}

const pluginsOf = ({ node, name }: ApiObject): Finding[] =>
  itemsAt(node, 'spec', 'plugins')
    .filter((plugin) => booleanAt(plugin, 'enabled') !== false)
    .map((plugin) =>
      leftOut(
        plugin,
        `Plugin ${nameOf(plugin)} of Cluster ${name} is not modelled, so the containers that it adds are left out.`,
      ),
    );

export function control(cluster: Cluster): Made {
  const instances = cluster.list(CLUSTER).map((owner) => instance(owner, cluster));
  const poolers = cluster.list(POOLER).map((owner) => pooler(owner, cluster));
  return {
    workloads: [...instances, ...poolers],
    objects: [
      ...instances.flatMap(({ owner, refusal }) =>
        [...secretsOf(owner), ...servicesOf(owner)].map((object) => ({ ...object, refusal })),
      ),
      ...poolers.map(({ owner }) => madeService(owner, owner.namespace, owner.name, [['pgbouncer', PORT]])),
    ],
    findings: cluster.list(CLUSTER).flatMap(pluginsOf),
  };
}
