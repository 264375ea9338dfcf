// Kafka Connect, MirrorMaker 2 and the bridge.
import type { ApiObject } from '../../../model/cluster.ts';
import { at, itemsAt, type MapNode, mapsAt, type Node, textAt } from '../../../model/node.ts';
import { credited, literal, nameOf } from '../../entries.ts';
import { listWriter } from '../operator-env.ts';
import { envOf, exporterSwitch, initContainer, jmxEntries, type StrimziPod } from './containers.ts';
import { gcLogging, kafkaJvm, systemProperties } from './jvm.ts';

const EXTERNAL = listWriter(
  'externalConfiguration',
  1,
  'Strimzi adds it before the container template’s env, whose entry of this name it then ignores.',
);

export const connectJmxSecret = ({ name }: ApiObject): string => `${name}-kafka-connect-jmx`;

function mirrorEntries(spec: Node | undefined): MapNode[] {
  const sources = itemsAt(spec, 'mirrors').map((mirror) => at(mirror, 'source'));
  const clusters = at(spec, 'target') ? [at(spec, 'target'), ...sources] : itemsAt(spec, 'clusters');
  const aliases = clusters.map((each) => textAt(each, 'alias')).join(';');
  return [
    literal('KAFKA_MIRRORMAKER_2_CLUSTERS', aliases, at(spec, 'mirrors')),
    ...systemProperties(at(spec, 'jvmOptions')),
  ];
}

/** The first pod of a KafkaConnect or a KafkaMirrorMaker2, which is built on it. */
export function connectOf(owner: ApiObject): StrimziPod {
  const spec = at(owner.node, 'spec');
  const isMirror = owner.kind === 'KafkaMirrorMaker2';
  const name = `${owner.name}-${isMirror ? 'mirrormaker2' : 'connect'}`;
  const tracing = at(spec, 'tracing', 'type');
  const external = mapsAt(spec, 'externalConfiguration', 'env').map((entry) =>
    credited(entry, EXTERNAL, 'externalConfiguration'),
  );
  const isReserved = (entry: Node): boolean => /^(?:KAFKA|STRIMZI)_/.test(nameOf(entry));
  const env = envOf(name, at(spec, 'template', 'connectContainer'), spec, [
    exporterSwitch('KAFKA_CONNECT_JMX_EXPORTER_ENABLED', spec),
    gcLogging('STRIMZI_KAFKA_GC_LOG_ENABLED', at(spec, 'jvmOptions')),
    ...kafkaJvm(at(spec, 'jvmOptions'), at(spec, 'resources'), 75),
    ...(tracing ? [literal('STRIMZI_TRACING', textAt(tracing) ?? '', tracing)] : []),
    ...jmxEntries(spec, connectJmxSecret(owner)),
    ...external.filter((entry) => !isReserved(entry)),
  ]);
  for (const entry of external.filter(isReserved))
    env.ignore(
      entry,
      'In externalConfiguration, no name may begin with KAFKA_ or STRIMZI_.',
      'Move it to template.connectContainer.env.',
    );
  return {
    controller: 'Pod',
    name: `${name}-0`,
    containers: [isMirror ? env.override(mirrorEntries(spec)) : env],
    initContainers: initContainer(at(spec, 'template', 'initContainer'), at(spec, 'rack'), []),
    pod: at(spec, 'template', 'pod'),
  };
}

export function bridgeOf(owner: ApiObject): StrimziPod {
  const spec = at(owner.node, 'spec');
  const name = `${owner.name}-bridge`;
  const options = at(spec, 'jvmOptions');
  const own = [gcLogging('STRIMZI_GC_LOG_ENABLED', options), ...kafkaJvm(options, at(spec, 'resources'), 75)];
  const folder = literal('INIT_FOLDER', '/opt/strimzi/init');
  return {
    controller: 'Deployment',
    name,
    containers: [envOf(name, at(spec, 'template', 'bridgeContainer'), spec, own)],
    initContainers: initContainer(at(spec, 'template', 'initContainer'), at(spec, 'rack'), [folder]),
    pod: at(spec, 'template', 'pod'),
  };
}
