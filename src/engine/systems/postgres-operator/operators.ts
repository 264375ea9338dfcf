import type { ApiObject, Cluster } from '../../model/cluster.ts';
import { defineRule, type Finding } from '../../model/finding.ts';
import { at, itemsAt, type Node, type Scalar, scalarAt, textAt } from '../../model/node.ts';
import { headOriginOf } from '../../model/origin.ts';
import { nameOf } from '../entries.ts';
import { Config } from './config.ts';
import { CONFIGURATION } from './types.ts';

const configNotProvided = defineRule(
  'postgres-config-not-provided',
  'info',
  'postgres-operator’s configuration is not among the files, so its defaults are assumed.',
  'Add its OperatorConfiguration, or its ConfigMap `postgres-operator`, to the files.',
);
const notWatched = defineRule(
  'postgres-not-watched',
  'warning',
  'The operator in the files does not handle this Postgres cluster.',
  'Check the operator’s `watched_namespace`, where `*` means all, and the cluster’s controller annotation.',
);

/** One running postgres-operator. */
export interface Operator {
  readonly config: Config;
  /** Unknown where the files hold nothing of it. */
  readonly namespace?: string;
  /** Known only from its Deployment. */
  readonly controllerId?: string;
  /** The name of a configuration that its Deployment asks for and the files lack. */
  readonly wanted?: Scalar;
}

/** `namespace/name`, or `name` in the namespace given. */
export function splitName(text: string, namespace: string): [namespace: string, name: string] {
  const slash = text.indexOf('/');
  return [text.slice(0, Math.max(0, slash)) || namespace, text.slice(slash + 1)];
}

function deployedOperator(container: Node, { namespace, name: deployment }: ApiObject, cluster: Cluster): Operator[] {
  const variable = (name: string): Scalar | undefined => {
    const value = scalarAt(
      itemsAt(container, 'env').findLast((entry) => nameOf(entry) === name),
      'value',
    );
    return textAt(value) ? value : undefined;
  };
  const nested = variable('POSTGRES_OPERATOR_CONFIGURATION_OBJECT');
  // Other projects' operators have the same image name, but not this one's path or variables.
  const image = textAt(container, 'image') ?? '';
  const named = nested ?? variable('CONFIG_MAP_NAME');
  const isNamesake = /postgres-operator(?:[:@]|$)/.test(image) || deployment.endsWith('postgres-operator');
  if (!nested && !(isNamesake && (named || /zalan|acid/.test(image)))) return [];
  const object = named && cluster.get(nested ? CONFIGURATION : 'ConfigMap', ...splitName(named.text, namespace));
  const fromEnv = ['WATCHED_NAMESPACE', 'SCALYR_API_KEY'].flatMap((name) => {
    const value = variable(name);
    return value ? [[name.toLowerCase(), value] as const] : [];
  });
  const config = new Config(object, cluster.settings, fromEnv);
  return [
    { config, namespace, controllerId: textAt(variable('CONTROLLER_ID')) ?? '', wanted: object ? undefined : named },
  ];
}

/** The operators' Deployments say which configuration they read. Without one, any configuration stands for one. */
export function findOperators(cluster: Cluster): Operator[] {
  const deployed = cluster
    .list('Deployment.apps')
    .flatMap((deployment) =>
      itemsAt(deployment.node, 'spec', 'template', 'spec', 'containers').flatMap((container) =>
        deployedOperator(container, deployment, cluster),
      ),
    );
  if (deployed.length > 0) return deployed;
  const flat = cluster
    .list('ConfigMap')
    .filter(({ name, formerNames }) => [name, ...(formerNames ?? [])].includes('postgres-operator'));
  return [...cluster.list(CONFIGURATION), ...flat].map((object) => ({
    config: new Config(object, cluster.settings),
    namespace: object.namespace,
  }));
}

function whyNotHandled({ config, namespace, controllerId, wanted }: Operator, owner: ApiObject): string | undefined {
  const watched = config.text('watched_namespace') || (wanted ? '*' : namespace);
  if (watched !== '*' && watched !== owner.namespace) return `watches only namespace ${watched}`;
  const asked = textAt(owner.node, 'metadata', 'annotations', 'acid.zalan.do/controller') ?? '';
  if (controllerId === undefined || asked === controllerId) return undefined;
  return `has the CONTROLLER_ID "${controllerId}", and the cluster’s annotation acid.zalan.do/controller asks for "${asked}"`;
}

/** The operator that handles a cluster or, with a warning, the one that comes nearest. */
export function operatorFor(
  owner: ApiObject,
  operators: readonly Operator[],
  cluster: Cluster,
  findings: Finding[],
): Operator {
  const operator = operators.find((each) => !whyNotHandled(each, owner)) ?? operators[0];
  const place = headOriginOf(at(owner.node, 'metadata', 'name'));
  const obstacle = operator && whyNotHandled(operator, owner);
  if (obstacle) {
    const summary = `The operator in these files ${obstacle}, so it makes no pod for ${owner.name}. The table shows what it would make.`;
    findings.push(
      notWatched({ at: place, summary, remedy: 'Check watched_namespace, where * means all, and the annotation.' }),
    );
  }
  if (operator?.wanted || (!operator && !cluster.settings.complete)) {
    findings.push(
      configNotProvided({
        at: headOriginOf(operator?.wanted) ?? place,
        severity: operator ? 'warning' : undefined,
        summary: 'The operator’s configuration is not provided, so its defaults are assumed.',
        remedy: 'Add its OperatorConfiguration, or its ConfigMap postgres-operator.',
      }),
    );
  }
  return operator ?? { config: new Config(undefined, cluster.settings) };
}
