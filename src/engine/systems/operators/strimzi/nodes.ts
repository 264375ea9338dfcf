import type { ApiObject } from '../../../model/cluster.ts';
import { at, itemsAt, type Node, textAt } from '../../../model/node.ts';
import { literal, nameOf } from '../../entries.ts';
import { caveatAt } from '../pods.ts';
import { envOf, exporterSwitch, initContainer, jmxEntries, type StrimziPod } from './containers.ts';
import { gcLogging, kafkaJvm } from './jvm.ts';

const LARGEST_HEAP = 5 * 1024 ** 3;

export const clusterLabelOf = (pool: ApiObject): Node | undefined =>
  at(pool.node, 'metadata', 'labels', 'strimzi.io/cluster');

/** A node of a pool. One of the two objects may be missing from the files. */
export function nodeOf(kafka: ApiObject | undefined, pool: ApiObject | undefined): StrimziPod {
  const [shared, own] = [at(kafka?.node, 'spec', 'kafka'), at(pool?.node, 'spec')];
  // What a pool has replaces the Kafka's field whole.
  const field = (...path: readonly string[]): Node | undefined => at(own, ...path) ?? at(shared, ...path);
  const named = at(kafka?.node, 'metadata', 'name') ?? (pool && clusterLabelOf(pool));
  const name = textAt(named) ?? '';
  const env = envOf('kafka', field('template', 'kafkaContainer'), own ?? shared, [
    exporterSwitch('KAFKA_JMX_EXPORTER_ENABLED', shared),
    gcLogging('STRIMZI_KAFKA_GC_LOG_ENABLED', field('jvmOptions')),
    literal('KAFKA_CLUSTER_NAME', name, named),
    ...kafkaJvm(field('jvmOptions'), at(own ?? shared, 'resources'), 50, LARGEST_HEAP),
    ...jmxEntries(shared, `${name}-kafka-jmx`),
  ]);
  const replacement = at(own, 'template', 'kafkaContainer');
  const repeated = new Set(itemsAt(replacement, 'env').map(nameOf));
  const reason = `KafkaNodePool ${pool?.name} has a kafkaContainer of its own, which replaces the Kafka’s whole.`;
  for (const entry of replacement ? itemsAt(shared, 'template', 'kafkaContainer', 'env') : []) {
    if (repeated.has(nameOf(entry))) env.remember(entry, 'shadowed', reason);
    else env.ignore(entry, reason, 'Repeat the entry in the pool.');
  }
  const isBroker = !pool || itemsAt(own, 'roles').some((role) => textAt(role) === 'broker');
  const hasNodePorts = itemsAt(shared, 'listeners').some((listener) => textAt(listener, 'type') === 'nodeport');
  const address = hasNodePorts ? [literal('EXTERNAL_ADDRESS', 'TRUE')] : [];
  const lacking = kafka
    ? `No KafkaNodePool of Kafka ${name} is provided. A pool’s template, jvmOptions and resources replace the Kafka’s.`
    : `The Kafka of KafkaNodePool ${pool?.name} is not provided. It gives the fields that the pool lacks.`;
  return {
    controller: 'StrimziPodSet',
    name: `${name}-${pool?.name ?? 'kafka'}`,
    containers: [env],
    initContainers: isBroker
      ? initContainer(field('template', 'initContainer'), at(shared, 'rack'), address, hasNodePorts)
      : [],
    pod: field('template', 'pod'),
    caveats: kafka && pool ? [] : [caveatAt(named, lacking)],
  };
}
