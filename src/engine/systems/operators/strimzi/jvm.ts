import { at, entriesAt, itemsAt, type MapNode, type Node, textAt } from '../../../model/node.ts';
import { byText } from '../../../model/prose.ts';
import { literal, nameOf } from '../../entries.ts';

const [INITIAL_SHARE, MAX_SHARE] = ['InitialRAMPercentage', 'MaxRAMPercentage'];
const UNLOCKING = ['UnlockDiagnosticVMOptions', 'UnlockExperimentalVMOptions'];

const ifAny = (name: string, flags: readonly string[], from: Node | undefined): MapNode[] =>
  flags.length > 0 ? [literal(name, flags.join(' '), from)] : [];

function heapFlags(options: Node | undefined): string[] {
  const sizes = ['-Xms', '-Xmx'].flatMap((flag) => (textAt(options, flag) ? `${flag}${textAt(options, flag)}` : []));
  const shares = [INITIAL_SHARE, MAX_SHARE].flatMap((key) =>
    textAt(options, '-XX', key) ? `-XX:${key}=${textAt(options, '-XX', key)}` : [],
  );
  return [...sizes, ...shares];
}

function performanceFlags(options: Node | undefined): string[] {
  const keys = [...entriesAt(options, '-XX').keys()].filter((key) => key !== INITIAL_SHARE && key !== MAX_SHARE);
  const others = keys.filter((key) => !UNLOCKING.includes(key)).sort(byText);
  return [...keys.filter((key) => UNLOCKING.includes(key)), ...others].map((key) => {
    const value = textAt(options, '-XX', key) ?? '';
    if (value.toLowerCase() === 'true') return `-XX:+${key}`;
    return value.toLowerCase() === 'false' ? `-XX:-${key}` : `-XX:${key}=${value}`;
  });
}

export function systemProperties(options: Node | undefined): MapNode[] {
  const flags = itemsAt(options, 'javaSystemProperties').map(
    (each) => `-D${nameOf(each)}=${textAt(each, 'value') ?? ''}`,
  );
  return ifAny('STRIMZI_JAVA_SYSTEM_PROPERTIES', flags, at(options, 'javaSystemProperties'));
}

export function gcLogging(name: string, options: Node | undefined): MapNode {
  const enabled = at(options, 'gcLoggingEnabled');
  return literal(name, textAt(enabled) ?? 'false', enabled);
}

/** For the programs of Kafka. Without a maximum, the heap is `percent` of the memory, and at most `most` bytes. */
export function kafkaJvm(
  options: Node | undefined,
  resources: Node | undefined,
  percent: number,
  most?: number,
): MapNode[] {
  const memory = at(resources, 'requests', 'memory') ?? at(resources, 'limits', 'memory');
  const hasMaximum = at(options, '-Xmx') ?? at(options, '-XX', MAX_SHARE);
  const flags = heapFlags(options);
  const dynamic = [
    literal('STRIMZI_DYNAMIC_HEAP_PERCENTAGE', String(percent), memory),
    ...(most ? [literal('STRIMZI_DYNAMIC_HEAP_MAX', String(most), memory)] : []),
  ];
  return [
    ...(memory && !hasMaximum ? dynamic : []),
    ...ifAny('KAFKA_HEAP_OPTS', flags.length > 0 || memory ? flags : ['-Xms128M'], options),
    ...ifAny('KAFKA_JVM_PERFORMANCE_OPTS', performanceFlags(options), at(options, '-XX')),
    ...systemProperties(options),
  ];
}

/** For Strimzi's own programs. */
export const operatorJvm = (options: Node | undefined): MapNode[] => [
  ...ifAny('STRIMZI_JAVA_OPTS', [...heapFlags(options), ...performanceFlags(options)], options),
  ...systemProperties(options),
];
