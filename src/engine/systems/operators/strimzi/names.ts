export const ID = 'strimzi';
export const KAFKA = 'Kafka.kafka.strimzi.io';
export const NODE_POOL = 'KafkaNodePool.kafka.strimzi.io';
export const CONNECT = 'KafkaConnect.kafka.strimzi.io';
export const MIRROR_MAKER = 'KafkaMirrorMaker2.kafka.strimzi.io';
export const BRIDGE = 'KafkaBridge.kafka.strimzi.io';
