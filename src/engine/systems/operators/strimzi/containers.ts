import { stringNode } from '../../../model/build.ts';
import type { ApiObject, Cluster } from '../../../model/cluster.ts';
import type { Finding } from '../../../model/finding.ts';
import { at, type MapNode, mapsAt, type Node, textAt } from '../../../model/node.ts';
import { headOriginOf } from '../../../model/origin.ts';
import type { Workload } from '../../../model/pod.ts';
import { unknown } from '../../../model/value.ts';
import { fieldEntry, literal, nameOf, secretEntry } from '../../entries.ts';
import { madeSecret } from '../../made.ts';
import { author, ignoresEnv, OperatorEnv, refusesEnv } from '../operator-env.ts';
import { caveatAt, containerFrom, type PodPlan, unlessComplete, workloadOf } from '../pods.ts';
import { ID } from './names.ts';

const STRIMZI = author(ID, 'Strimzi', 'operator');
const PASSED_ON = ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY', 'FIPS_MODE'];
const JMX_KEYS = ['username', 'password'];

const countOf = (node: Node | undefined, keys: readonly string[]): number => keys.filter((key) => at(node, key)).length;

function schemaFaults(template: Node | undefined): Finding[] {
  return mapsAt(template, 'env').flatMap((entry) => {
    const source = at(entry, 'valueFrom');
    const isValid =
      countOf(entry, ['value', 'valueFrom']) === 1 &&
      (!source || countOf(source, ['secretKeyRef', 'configMapKeyRef']) === 1);
    if (isValid) return [];
    return refusesEnv({
      at: headOriginOf(source ?? entry),
      summary: `Strimzi’s schema refuses the entry ${nameOf(entry)}, and with it the whole resource.`,
      remedy: 'Give it exactly one of value, valueFrom.secretKeyRef and valueFrom.configMapKeyRef.',
      variable: nameOf(entry),
    });
  });
}

function strayEnvFrom(template: Node | undefined): Finding[] {
  const envFrom = at(template, 'envFrom');
  const summary = 'Strimzi’s container template has no envFrom, so the API server drops or refuses this field.';
  return envFrom ? [ignoresEnv({ at: headOriginOf(envFrom), summary, remedy: 'Name each key in env.' })] : [];
}

const remedyFor = (name: string): string =>
  /HEAP|JVM|JAVA|GC_LOG/.test(name)
    ? 'Set it through jvmOptions.'
    : 'Use the field of the resource that it comes from, or another name.';

/** `template` is the container's, and `section` the part of the resource that has its image and resources. */
export function envOf(
  name: string,
  template: Node | undefined,
  section: Node | undefined,
  own: readonly MapNode[],
): OperatorEnv {
  const fields = { env: at(template, 'env'), image: at(section, 'image'), resources: at(section, 'resources') };
  const container = containerFrom(name, template ?? section, [], fields);
  const findings = [...schemaFaults(template), ...strayEnvFrom(template)];
  return new OperatorEnv({ container, findings }, STRIMZI).reserve(own, remedyFor);
}

/** The init container that looks up the node, for a rack or for what `more` asks. Listed only where the user gives it entries. */
export function initContainer(
  template: Node | undefined,
  rack: Node | undefined,
  more: readonly MapNode[],
  isNeeded = false,
): OperatorEnv[] {
  const key = at(rack, 'topologyKey');
  if (!at(template, 'env') || !(key || isNeeded)) return [];
  const topology = key ? [literal('RACK_TOPOLOGY_KEY', textAt(key) ?? '', key)] : [];
  return [envOf('kafka-init', template, undefined, [fieldEntry('NODE_NAME', 'spec.nodeName'), ...topology, ...more])];
}

export function exporterSwitch(name: string, section: Node | undefined): MapNode {
  const type = at(section, 'metricsConfig', 'type');
  return literal(name, String(textAt(type) === 'jmxPrometheusExporter'), type);
}

export function jmxEntries(section: Node | undefined, secret: string): MapNode[] {
  const options = at(section, 'jmxOptions');
  const keys = at(options, 'authentication') ? JMX_KEYS : [];
  const credentials = keys.map((key) => secretEntry(`STRIMZI_JMX_${key.toUpperCase()}`, secret, `jmx-${key}`, options));
  return options ? [literal('STRIMZI_JMX_ENABLED', 'true', options), ...credentials] : [];
}

export function jmxSecret(owner: ApiObject, section: Node | undefined, name: string): ApiObject[] {
  const authentication = at(section, 'jmxOptions', 'authentication');
  const data = JMX_KEYS.map((key) => [`jmx-${key}`, stringNode(unknown(`JMX ${key}`), authentication)] as const);
  return authentication ? [madeSecret(owner, owner.namespace, name, data)] : [];
}

export interface StrimziPod extends Pick<PodPlan, 'variant' | 'controller' | 'name' | 'caveats'> {
  readonly containers: readonly OperatorEnv[];
  readonly initContainers?: readonly OperatorEnv[];
  /** The `pod` of the resource's template. */
  readonly pod: Node | undefined;
}

export function strimziWorkload(owner: ApiObject, cluster: Cluster, plan: StrimziPod): Workload {
  const { containers, initContainers = [], pod, caveats = [] } = plan;
  const passedOn = `Strimzi passes on ${PASSED_ON.join(', ')} from its own pod, where that has them, and then ignores yours.`;
  return workloadOf(STRIMZI, owner, cluster, {
    ...plan,
    containers: containers.map((env) => env.build()),
    initContainers: initContainers.map((env) => env.build()),
    metadata: [at(pod, 'metadata')],
    fields: { enableServiceLinks: at(pod, 'enableServiceLinks') },
    order: 'The operator’s entries come first, and then those of the container’s template whose names are still free.',
    caveats: [...caveats, ...unlessComplete(cluster, caveatAt(at(owner.node, 'kind'), passedOn, PASSED_ON))],
  });
}
