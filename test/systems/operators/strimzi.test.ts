import { describe, expect, test } from 'vitest';
import { configMap, run } from '../../support/manifests.ts';
import { env, fates, field, fromConfigMap, lineOf, object, valuesOf } from '../objects.ts';

const resource = (kind, spec, metadata = 'bus', version = 'v1') =>
  object(`kafka.strimzi.io/${version}`, kind, metadata, { spec });
const key = (name) => ({ configMapKeyRef: { name: 'c', key: name } });

describe('Kafka Connect', () => {
  const connect = (values, spec = {}, version = 'v1') =>
    run([
      resource('KafkaConnect', { template: { connectContainer: { env: env(values) } }, ...spec }, 'bus', version),
      configMap('c', 'A: outer'),
    ]);

  test('has the operator’s entries, and then the template’s', () => {
    const { container, value, row, files, warnings } = connect({ A: key('A'), B: '$(KAFKA_HEAP_OPTS) $(A)' });
    expect(container).toMatchObject({ kind: 'KafkaConnect', container: 'bus-connect', status: 'starts' });
    expect([value('B'), value('HOSTNAME'), warnings]).toEqual(['-Xms128M outer', 'bus-connect-0', []]);
    expect(lineOf(files, row('A').winner)).toBe('A: outer');
  });

  const memory = { resources: { limits: { memory: '2Gi' } } };
  test.each([
    [{}, '-Xms128M'],
    [{ jvmOptions: { '-Xms': '1g', '-Xmx': '2g' }, ...memory }, '-Xms1g -Xmx2g'],
    [{ jvmOptions: { '-XX': { MaxRAMPercentage: '60' } } }, '-XX:MaxRAMPercentage=60'],
  ])('ignores KAFKA_HEAP_OPTS with %j', (spec, heap) => {
    const { container, value, finding, files } = connect({ KAFKA_HEAP_OPTS: '-Xmx9g' }, spec);
    expect(value('KAFKA_HEAP_OPTS')).toBe(heap);
    expect(fates(container, 'KAFKA_HEAP_OPTS')).toEqual(['operator wins', 'env ignored']);
    expect(finding('operator-ignores-env').remedy).toContain('jvmOptions');
    expect(lineOf(files, finding('operator-ignores-env'))).toBe('- name: KAFKA_HEAP_OPTS');
  });

  test('keeps KAFKA_HEAP_OPTS where the heap follows the memory', () => {
    const { value, warnings } = connect({ KAFKA_HEAP_OPTS: '-Xmx9g' }, memory);
    expect([value('KAFKA_HEAP_OPTS'), value('STRIMZI_DYNAMIC_HEAP_PERCENTAGE'), warnings]).toEqual([
      '-Xmx9g',
      '75',
      [],
    ]);
  });

  test('writes the JVM’s options, and reads the JMX Secret that it makes', () => {
    const jvmOptions = {
      '-XX': { UseG1GC: 'true', Aa: '2', UnlockDiagnosticVMOptions: 'false' },
      javaSystemProperties: [{ name: 'a', value: 'b' }],
    };
    const { container, warnings } = connect({}, { jvmOptions, jmxOptions: { authentication: { type: 'password' } } });
    expect(valuesOf(container)).toMatchObject({
      KAFKA_JVM_PERFORMANCE_OPTS: '-XX:-UnlockDiagnosticVMOptions -XX:Aa=2 -XX:+UseG1GC',
      STRIMZI_JAVA_SYSTEM_PROPERTIES: '-Da=b',
      STRIMZI_JMX_PASSWORD: [{ unknown: 'JMX password' }],
    });
    expect(warnings).toEqual([]);
  });

  test('is refused with a fieldRef, and has no envFrom', () => {
    expect(connect({ POD: field('metadata.name') }).container.status).toBe('rejected');
    const { value, warnings } = connect({}, { template: { connectContainer: { envFrom: fromConfigMap('c') } } });
    expect([value('A'), warnings]).toEqual([undefined, ['operator-ignores-env']]);
  });

  test('lets externalConfiguration beat the template, but for names of Kafka’s', () => {
    const externalConfiguration = { env: env({ A: key('A'), KAFKA_A: key('A') }) };
    const { container, report } = connect({ A: 'inner' }, { externalConfiguration }, 'v1beta2');
    expect(fates(container, 'A')).toEqual(['externalConfiguration wins', 'env ignored']);
    expect(fates(container, 'KAFKA_A')).toEqual(['externalConfiguration ignored']);
    expect(report.caveats[0].message).toContain('v1beta2');
  });

  test('leaves only the proxy variables in doubt', () => {
    expect(connect({}).report.caveats.map(({ variables }) => variables)).toEqual([
      ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY', 'FIPS_MODE'],
    ]);
  });
});

test('MirrorMaker sets its clusters after the template', () => {
  const template = { connectContainer: { env: env({ KAFKA_MIRRORMAKER_2_CLUSTERS: 'x' }) } };
  const spec = { target: { alias: 'b' }, mirrors: [{ source: { alias: 'a' } }], template };
  const { value, warnings } = run([resource('KafkaMirrorMaker2', spec)]);
  expect([value('KAFKA_MIRRORMAKER_2_CLUSTERS'), warnings]).toEqual(['b;a', ['operator-overrides-env']]);
});

describe('Kafka', () => {
  const template = (values) => ({ template: { kafkaContainer: { env: env(values) } } });
  const pool = (name, spec = {}) => resource('KafkaNodePool', spec, { name, labels: { 'strimzi.io/cluster': 'bus' } });

  test('gives its template to a pool that has none, and nothing of it to one that has', () => {
    const { report } = run([
      resource('Kafka', { kafka: template({ A: 'kafka', B: 'kafka' }) }),
      pool('plain'),
      pool('own', template({ A: 'pool' })),
    ]);
    expect(report.containers.map((each) => [each.workload, valuesOf(each).A, valuesOf(each).B])).toEqual([
      ['plain', 'kafka', 'kafka'],
      ['own', 'pool', undefined],
    ]);
    expect(report.findings).toMatchObject([
      { rule: 'operator-ignores-env', variable: 'B', containers: [report.containers[1].id] },
    ]);
  });

  test.each([
    ['No KafkaNodePool', resource('Kafka', { kafka: template({ A: 'b' }) })],
    ['The Kafka of', pool('own', template({ A: 'b' }))],
  ])('says "%s" where half is missing', (words, text) => {
    const { value, container } = run([text]);
    expect([value('A'), value('KAFKA_CLUSTER_NAME')]).toEqual(['b', 'bus']);
    expect(container.caveats[0].message).toContain(words);
  });

  test('lists its other components, and names ZooKeeper as left out', () => {
    const entityOperator = {
      topicOperator: { watchedNamespace: 'topics' },
      userOperator: {},
      template: { topicOperatorContainer: { env: env({ STRIMZI_NAMESPACE: 'x' }) } },
    };
    const { report, finding } = run([
      resource('Kafka', { kafka: {}, zookeeper: {}, entityOperator, cruiseControl: {}, kafkaExporter: {} }),
      resource('KafkaBridge', {}),
    ]);
    expect(report.containers.map(({ container }) => container).join(' ')).toBe(
      'kafka topic-operator user-operator cruise-control bus-kafka-exporter bus-bridge',
    );
    expect(valuesOf(report.containers[1]).STRIMZI_NAMESPACE).toBe('topics');
    expect(finding('kind-not-modelled').message).toContain('zookeeper');
  });
});

test('a kind of Strimzi that is not modelled stays a caveat', () => {
  const { report } = run([resource('KafkaMirrorMaker', { replicas: 1 }, 'old', 'v1beta2')]);
  expect(report.caveats).toMatchObject([{ message: expect.stringContaining('not modelled'), containers: [] }]);
});
