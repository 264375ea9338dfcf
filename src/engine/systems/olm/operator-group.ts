import { stringNode } from '../../model/build.ts';
import type { ApiObject, Cluster } from '../../model/cluster.ts';
import { defineRule, type Finding } from '../../model/finding.ts';
import { at, booleanAt, entriesAt, itemsAt, type Node, type Scalar, scalarAt, textAt } from '../../model/node.ts';
import { headOriginOf } from '../../model/origin.ts';
import { byText, listed } from '../../model/prose.ts';
import { selectsNamespace } from '../../model/selector.ts';
import { unknown } from '../../model/value.ts';
import { OPERATOR_GROUP } from './types.ts';

const notInstalled = defineRule(
  'olm-operator-group',
  'error',
  'The namespace’s OperatorGroup keeps OLM from installing a CSV.',
  'Keep one OperatorGroup in the namespace, with `targetNamespaces` that the CSV supports.',
);

const textsAt = (node: Node | undefined, ...path: string[]): string[] =>
  itemsAt(node, ...path).map((item) => textAt(item) ?? '');

/** `['']` is all namespaces. An empty list means that only the cluster knows. */
function targetsOf({ node }: ApiObject, cluster: Cluster): string[] {
  const named = textsAt(node, 'spec', 'targetNamespaces');
  if (named.length > 0) return named;
  const selector = at(node, 'spec', 'selector');
  if (entriesAt(selector, 'matchLabels').size + itemsAt(selector, 'matchExpressions').length === 0) return [''];
  const matched = cluster.list('Namespace').filter(({ name, node }) => selectsNamespace(selector, name, node));
  return matched.length > 0 ? matched.map(({ name }) => name) : textsAt(node, 'status', 'namespaces');
}

function checkInstallModes(csv: ApiObject, group: ApiObject, targets: readonly string[]): Finding | undefined {
  const [only] = targets.length === 1 ? targets : [];
  const needs = [
    [targets.length > 1, 'MultiNamespace', `${targets.length} namespaces`],
    [targets.includes(group.namespace), 'OwnNamespace', 'own namespace'],
    [only === '', 'AllNamespaces', 'all namespaces'],
    [Boolean(only) && only !== group.namespace, 'SingleNamespace', 'one namespace'],
  ] as const;
  const modes = itemsAt(csv.node, 'spec', 'installModes');
  const supports = (type: string): boolean =>
    modes.some((mode) => textAt(mode, 'type') === type && booleanAt(mode, 'supported'));
  const [, mode, watched] = needs.find(([isNeeded, type]) => isNeeded && !supports(type)) ?? [];
  if (!mode) return undefined;
  return notInstalled({
    at: headOriginOf(at(csv.node, 'spec', 'installModes') ?? at(csv.node, 'spec')),
    summary: `OperatorGroup ${group.name} needs the install mode ${mode}, which ${csv.name} does not support, so nothing is deployed.`,
    remedy: 'Give the OperatorGroup targetNamespaces that the CSV supports.',
    realError: `${mode} InstallModeType not supported, cannot configure to watch ${watched}`,
  });
}

export interface Membership {
  /** What OLM writes on the CSV. */
  readonly annotations: Readonly<Record<string, Scalar>>;
  readonly refusal?: Finding;
}

export function membershipOf(csv: ApiObject | undefined, namespace: string, cluster: Cluster): Membership {
  const groups = cluster.list(OPERATOR_GROUP, namespace);
  const group = groups.length === 1 ? groups[0] : undefined;
  const targets = [...new Set(group ? targetsOf(group, cluster) : [])].sort(byText);
  const carried = (key: string, label: string): Scalar =>
    scalarAt(csv?.node, 'metadata', 'annotations', key) ?? stringNode(unknown(label));
  const name = at(group?.node, 'metadata', 'name');
  const written = at(group?.node, 'spec', 'targetNamespaces') ?? at(group?.node, 'spec', 'selector') ?? name;
  const annotations = {
    'olm.operatorGroup': group
      ? stringNode(group.name, name)
      : carried('olm.operatorGroup', 'name of the OperatorGroup'),
    'olm.operatorNamespace': stringNode(namespace, name),
    'olm.targetNamespaces':
      targets.length > 0
        ? stringNode(targets.join(), written)
        : carried('olm.targetNamespaces', 'target namespaces of the OperatorGroup'),
  };
  if (groups.length < 2) return { annotations, refusal: csv && group && checkInstallModes(csv, group, targets) };
  const refusal = notInstalled({
    at: headOriginOf(at(groups[1]?.node, 'metadata', 'name')),
    summary: `Namespace ${namespace} has the OperatorGroups ${listed(groups.map((each) => each.name))}, so OLM deploys no operator there.`,
    remedy: 'Keep one.',
  });
  return { annotations, refusal };
}
