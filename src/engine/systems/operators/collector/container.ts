import { listNode, objectNode, stringNode } from '../../../model/build.ts';
import type { Caveat } from '../../../model/caveat.ts';
import type { ApiObject, Cluster } from '../../../model/cluster.ts';
import { at, contentOf, entriesAt, itemsAt, type MapNode, type Node, textAt } from '../../../model/node.ts';
import { byText } from '../../../model/prose.ts';
import { concat } from '../../../model/value.ts';
import { fieldEntry } from '../../entries.ts';
import { embedded } from '../embedded.ts';
import { asWritten, author, OperatorEnv } from '../operator-env.ts';
import { caveatAt, containerFrom, unlessComplete } from '../pods.ts';
import { ID } from './names.ts';

export const OPERATOR = author(ID, 'OpenTelemetry operator', 'user');
export const CONTAINER = 'otc-container';
const PROXY_NAMES = ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY', 'http_proxy', 'https_proxy', 'no_proxy'];

const limitEntry = (name: string, resource: string): MapNode =>
  objectNode({ name, valueFrom: objectNode({ resourceFieldRef: objectNode({ resource }) }) });

function readsKubelet(config: Node | undefined): boolean {
  const pipelines = [...entriesAt(config, 'service', 'pipelines').values()];
  return pipelines
    .flatMap((each) => itemsAt(each, 'receivers'))
    .some((name) => /^kubelet_?stats(?:\/|$)/.test(textAt(name) ?? ''));
}

function flagsOf(spec: Node | undefined): Node[] {
  return [...entriesAt(spec, 'args')]
    .flatMap(([key, node]) =>
      key !== 'config' && node.type === 'scalar' ? stringNode(concat(`--${key}=`, contentOf(node)), node) : [],
    )
    .sort((a, b) => byText(a.text, b.text));
}

/** The collector's container: `spec.env`, and then what the operator infers where the name is free. */
export function collectorEnv({ node }: ApiObject, cluster: Cluster, isSidecar: boolean): OperatorEnv {
  const spec = at(node, 'spec');
  const args = isSidecar
    ? [...flagsOf(spec), stringNode('--config=env:OTEL_CONFIG')]
    : [stringNode('--config=/conf/collector.yaml'), ...flagsOf(spec)];
  const keys = ['image', 'env', 'envFrom', 'command', 'resources', 'volumeMounts'];
  const env = new OperatorEnv(asWritten(containerFrom(CONTAINER, spec, keys, { args: listNode(args) })), OPERATOR);
  env.appendIfFree(
    fieldEntry('POD_NAME', 'metadata.name'),
    limitEntry('GOMEMLIMIT', 'limits.memory'),
    limitEntry('GOMAXPROCS', 'limits.cpu'),
    ...(readsKubelet(embedded(at(spec, 'config'), cluster)) ? [fieldEntry('K8S_NODE_NAME', 'spec.nodeName')] : []),
  );
  return env;
}

export function proxyCaveat({ node }: ApiObject, cluster: Cluster): Caveat[] {
  const text = 'The OpenTelemetry operator passes on the proxy variables of its own pod, where spec.env lacks them.';
  return unlessComplete(cluster, caveatAt(at(node, 'kind'), text, PROXY_NAMES));
}
