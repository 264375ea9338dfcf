import { firstError } from '../../api-server/accept.ts';
import { CONTAINER_LISTS } from '../../api-server/validate-pod.ts';
import { deleteItem, fixOf } from '../../fixes/edits.ts';
import { listNode, objectNode, stringNode } from '../../model/build.ts';
import type { ApiObject, Cluster } from '../../model/cluster.ts';
import type { Finding } from '../../model/finding.ts';
import { at, itemsAt, type MapNode, mapAt, mapsAt, numberAt, textAt } from '../../model/node.ts';
import { headOriginOf } from '../../model/origin.ts';
import type { Workload } from '../../model/pod.ts';
import { unknown } from '../../model/value.ts';
import { nameOf } from '../entries.ts';
import { checkResources, madeSecret, madeService } from '../made.ts';
import type { Made } from '../system.ts';
import { ignoredSources } from './env-from.ts';
import { findInstallations } from './installations.ts';
import { badMerge, firstRepeat } from './merge-env.ts';
import { membershipOf } from './operator-group.ts';
import { overridesOf } from './overrides.ts';
import { olmReleases } from './releases.ts';
import { editTemplate, type Installer } from './template.ts';
import { ID } from './types.ts';

const schemaRefusesRepeats = olmReleases.change(
  '0.29.0',
  'The CSV’s schema refuses a name that is twice in one env list.',
);

const deploymentsOf = ({ node }: ApiObject): MapNode[] => mapsAt(node, 'spec', 'install', 'spec', 'deployments');

function checkSchema(csv: ApiObject, { settings }: Cluster): Finding | undefined {
  if (!schemaRefusesRepeats.in(settings)) return undefined;
  const found = deploymentsOf(csv)
    .flatMap((deployment) => CONTAINER_LISTS.flatMap((list) => itemsAt(deployment, 'spec', 'template', 'spec', list)))
    .flatMap((container) => firstRepeat(mapsAt(container, 'env')) ?? [])[0];
  if (!found) return undefined;
  return badMerge({
    at: headOriginOf(found.repeat),
    summary: `${nameOf(found.repeat)} is listed twice, and from OLM ${schemaRefusesRepeats.from} the API server refuses such a CSV whole.`,
    remedy: 'Keep one of the two.',
    variable: nameOf(found.repeat),
    fixes: [fixOf('Drop the earlier entry', deleteItem(found.first))],
  });
}

/** The Service and the certificate of a deployment that serves a webhook or an API. */
function serverObjects(csv: ApiObject, namespace: string, deployment: string): ApiObject[] {
  const ports = [
    ...itemsAt(csv.node, 'spec', 'apiservicedefinitions', 'owned'),
    ...itemsAt(csv.node, 'spec', 'webhookdefinitions'),
  ]
    .filter((each) => textAt(each, 'deploymentName') === deployment)
    .map((each) => numberAt(each, 'containerPort') || 443);
  if (ports.length === 0) return [];
  const name = `${deployment}-service`;
  const keys = ['tls.crt', 'tls.key', 'olmCAKey'].map((key) => [key, stringNode(unknown(`${key} from OLM`))] as const);
  return [
    madeService(csv, namespace, name, new Map(ports.map((port) => [String(port), port]))),
    madeSecret(csv, namespace, `${name}-cert`, keys),
  ];
}

function deploy(owner: ApiObject, name: string, written: MapNode, isServer: boolean, installer: Installer): Workload {
  const subject = `Deployment.apps "${name}"`;
  const { template, findingsByContainer } = editTemplate(written, subject, isServer, installer);
  const mergeError = firstError([...findingsByContainer.values()].flat());
  const { namespace } = installer;
  const refusal = mergeError ?? checkResources(at(template, 'spec'), subject, installer.cluster);
  return {
    owner,
    workload: name,
    name,
    namespace,
    controller: 'Deployment',
    template,
    findingsByContainer,
    refusal,
    system: ID,
  };
}

/** Stands in for the containers of a CSV that is not provided. */
function standIn(subscription: ApiObject, installer: Installer): Workload {
  const container = objectNode({ name: 'operator' }, at(subscription.node, 'spec', 'config'));
  const template = objectNode({ spec: objectNode({ containers: listNode([container]) }) });
  const text =
    'This is what the Subscription adds to each regular container of its operator. The CSV brings variables of its own, and its env beats every key of config.envFrom.';
  return {
    ...deploy(subscription, subscription.name, template, false, installer),
    openSource: {
      ...headOriginOf(at(subscription.node, 'metadata', 'name')),
      source: 'the CSV',
      prefix: '',
      reason: 'The CSV is not provided.',
    },
    notes: [{ title: 'Without the CSV', text }],
  };
}

export function control(cluster: Cluster): Made {
  const objects: ApiObject[] = [];
  const workloads: Workload[] = [];
  const findings: Finding[] = [];
  for (const installation of findInstallations(cluster, findings)) {
    const { csv, subscription, namespace } = installation;
    const membership = membershipOf(csv, namespace, cluster);
    const installer = {
      ...installation,
      cluster,
      overrides: overridesOf(subscription, cluster),
      groupAnnotations: membership.annotations,
    };
    if (subscription && !csv) {
      // A whole cluster without the CSV runs no container.
      if (cluster.settings.complete) findings.push(...ignoredSources(subscription, cluster));
      else if (at(subscription.node, 'spec', 'config')) workloads.push(standIn(subscription, installer));
    }
    if (!csv) continue;
    const refusal = checkSchema(csv, cluster) ?? membership.refusal;
    if (refusal) findings.push(refusal);
    for (const deployment of deploymentsOf(csv)) {
      const name = nameOf(deployment);
      const served = serverObjects(csv, namespace, name);
      const template = mapAt(deployment, 'spec', 'template') ?? objectNode({});
      const workload = deploy(csv, name, template, served.length > 0, installer);
      objects.push(...served.map((object) => ({ ...object, refusal })));
      workloads.push(refusal ? { ...workload, refusal, findingsByContainer: undefined } : workload);
    }
  }
  return { objects, workloads, findings };
}
