// The Deployments that a Kafka resource asks for beside its nodes.

import type { ApiObject } from '../../../model/cluster.ts';
import { at, itemsAt, type MapNode, type Node, textAt } from '../../../model/node.ts';
import { unknown } from '../../../model/value.ts';
import { literal } from '../../entries.ts';
import type { OperatorEnv } from '../operator-env.ts';
import { envOf, type StrimziPod } from './containers.ts';
import { gcLogging, kafkaJvm, operatorJvm } from './jvm.ts';

/** Entries whose names are known, and whose values are not worked out here. */
const reserved = (prefix: string, names: string): MapNode[] =>
  names.split(' ').map((name) => literal(prefix + name, unknown(`Strimzi’s value for ${prefix}${name}`)));

function fromField(name: string, section: Node | undefined, key: string, fallback?: string): MapNode[] {
  const value = textAt(section, key) ?? fallback;
  return value === undefined ? [] : [literal(name, value, at(section, key))];
}

const bootstrap = (variable: string, { name, node }: ApiObject): MapNode =>
  literal(variable, `${name}-kafka-bootstrap:9091`, at(node, 'metadata', 'name'));

const watching = (kafka: ApiObject, section: Node): MapNode[] => [
  bootstrap('STRIMZI_KAFKA_BOOTSTRAP_SERVERS', kafka),
  ...fromField('STRIMZI_NAMESPACE', section, 'watchedNamespace', kafka.namespace),
  ...fromField('STRIMZI_FULL_RECONCILIATION_INTERVAL_MS', section, 'reconciliationIntervalMs'),
  gcLogging('STRIMZI_GC_LOG_ENABLED', at(section, 'jvmOptions')),
  ...operatorJvm(at(section, 'jvmOptions')),
];

function entityOperator(kafka: ApiObject, section: Node): OperatorEnv[] {
  const [topics, users] = [at(section, 'topicOperator'), at(section, 'userOperator')];
  const containers: OperatorEnv[] = [];
  if (topics) {
    const own = [
      ...watching(kafka, topics),
      literal('STRIMZI_CLUSTER_NAMESPACE', kafka.namespace),
      ...reserved('STRIMZI_', 'RESOURCE_LABELS SECURITY_PROTOCOL'),
      ...reserved('STRIMZI_TLS_', 'TRUSTED_CERTS_SECRET_NAME SECRET_NAME KEY_NAME CERT_NAME'),
      ...(at(kafka.node, 'spec', 'cruiseControl')
        ? reserved('STRIMZI_CRUISE_CONTROL_', 'ENABLED RACK_AWARE HOSTNAME PORT SSL_ENABLED AUTH_ENABLED')
        : []),
    ];
    containers.push(envOf('topic-operator', at(section, 'template', 'topicOperatorContainer'), topics, own));
  }
  if (users) {
    const own = [
      ...watching(kafka, users),
      ...reserved('STRIMZI_CA_', 'KEY_NAME CERT_NAME NAMESPACE VALIDITY RENEWAL'),
      ...reserved('STRIMZI_', 'LABELS CLUSTER_CA_CERT_SECRET_NAME EO_KEY_SECRET_NAME SECRET_PREFIX'),
      ...reserved('STRIMZI_', 'ACLS_ADMIN_API_SUPPORTED PKCS12_KEYSTORE_GENERATION'),
    ];
    const env = envOf('user-operator', at(section, 'template', 'userOperatorContainer'), users, own);
    const windows = at(kafka.node, 'spec', 'maintenanceTimeWindows');
    const times = itemsAt(windows).map((each) => textAt(each));
    containers.push(
      env.override(times.length > 0 ? [literal('STRIMZI_MAINTENANCE_TIME_WINDOWS', times.join(';'), windows)] : []),
    );
  }
  return containers;
}

const cruiseControl = (kafka: ApiObject, section: Node): OperatorEnv[] => [
  envOf('cruise-control', at(section, 'template', 'cruiseControlContainer'), section, [
    ...reserved('', 'CRUISE_CONTROL_JMX_EXPORTER_ENABLED'),
    bootstrap('STRIMZI_KAFKA_BOOTSTRAP_SERVERS', kafka),
    gcLogging('STRIMZI_KAFKA_GC_LOG_ENABLED', at(section, 'jvmOptions')),
    ...reserved('STRIMZI_CC_API_', 'SSL_ENABLED AUTH_ENABLED'),
    ...reserved('API_', 'HEALTHCHECK_USERNAME PORT HEALTHCHECK_PATH'),
    ...kafkaJvm(at(section, 'jvmOptions'), at(section, 'resources'), 75),
  ]),
];

const exporter = (kafka: ApiObject, section: Node): OperatorEnv[] => [
  envOf(`${kafka.name}-kafka-exporter`, at(section, 'template', 'container'), section, [
    ...reserved('KAFKA_EXPORTER_', 'LOGGING KAFKA_VERSION'),
    ...fromField('KAFKA_EXPORTER_GROUP_REGEX', section, 'groupRegex', '.*'),
    ...fromField('KAFKA_EXPORTER_TOPIC_REGEX', section, 'topicRegex', '.*'),
    ...fromField('KAFKA_EXPORTER_GROUP_EXCLUDE_REGEX', section, 'groupExcludeRegex'),
    ...fromField('KAFKA_EXPORTER_TOPIC_EXCLUDE_REGEX', section, 'topicExcludeRegex'),
    bootstrap('KAFKA_EXPORTER_KAFKA_SERVER', kafka),
    ...fromField('KAFKA_EXPORTER_ENABLE_SARAMA', section, 'enableSaramaLogging', 'false'),
    ...fromField('KAFKA_EXPORTER_OFFSET_SHOW_ALL', section, 'showAllOffsets', 'true'),
  ]),
];

const COMPONENTS = [
  ['entityOperator', 'entity-operator', entityOperator],
  ['cruiseControl', 'cruise-control', cruiseControl],
  ['kafkaExporter', 'kafka-exporter', exporter],
] as const;

export function componentsOf(kafka: ApiObject): StrimziPod[] {
  return COMPONENTS.flatMap(([field, variant, containersOf]) => {
    const section = at(kafka.node, 'spec', field);
    const containers = section ? containersOf(kafka, section) : [];
    const pod = at(section, 'template', 'pod');
    return containers.length > 0
      ? { variant, controller: 'Deployment', name: `${kafka.name}-${variant}`, containers, pod }
      : [];
  });
}
