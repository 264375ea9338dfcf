import type { ApiObject } from '../model/cluster.ts';
import type { Definition } from '../model/definition.ts';
import { at, booleanAt, type Node, textAt, type Writer } from '../model/node.ts';
import { headOriginOf, originOf } from '../model/origin.ts';
import { unknown } from '../model/value.ts';
import { moreKeysOf, notProvidedText } from './caveats.ts';
import type { ContainerContext } from './context.ts';
import { dataOf, formerDataOf } from './data.ts';
import { exclusionOf } from './definitions.ts';
import { definitionOfKey, REFUSED } from './env-from.ts';
import { type Reading, readField } from './field-ref.ts';
import { envLayer } from './precedence.ts';
import { absenceFinding, type DataKind, lookUp, lookUpFormer, missingKeyFinding } from './references.ts';
import { readResource } from './resource-ref.ts';
import { unmountedFileFault } from './volumes.ts';

export interface ValueFrom {
  readonly variable: string;
  readonly entry: Node;
  readonly valueFrom: Node;
  readonly writer: Writer | undefined;
  /** True for one that is no longer in the container. */
  readonly isFormer: boolean;
}

function formerValues(object: ApiObject, key: string, via: Definition['via']): Definition[] {
  return (formerDataOf(object).get(key) ?? [])
    .toReversed()
    .map((datum) =>
      definitionOfKey(envLayer(datum.node.writer), object, key, datum, { via, exclusion: exclusionOf(datum.past) }),
    );
}

function keyDefinitions(
  context: ContainerContext,
  kind: DataKind,
  reference: Node,
  { variable, entry, writer, isFormer }: ValueFrom,
): Definition[] {
  const lookup = isFormer ? lookUpFormer(context, kind, reference) : lookUp(context, kind, reference);
  const { object, source, state, isOptional, name } = lookup;
  const key = textAt(reference, 'key') ?? '';
  const via = headOriginOf(entry);
  const absence = absenceFinding(context, lookup, reference);
  if (absence) context.findings.push(absence);
  const definitions = object && !isFormer ? formerValues(object, key, via) : [];
  const datum = object && dataOf(object).get(key);
  if (object && datum) {
    const column = envLayer(writer ?? datum.node.writer);
    const exclusion = state === 'refused' && isOptional ? REFUSED : undefined;
    return [...definitions, definitionOfKey(column, object, key, datum, { via, entry, exclusion })];
  }
  const holder = { kind, namespace: context.pod.namespace, name, key };
  const common = {
    column: envLayer(writer),
    source,
    origin: headOriginOf(at(reference, 'key') ?? reference),
    holder,
    via,
    entry,
  };
  // YAML reads a template's {{ … }} as a map.
  const isTemplate = ['data', 'stringData'].some((field) => at(object?.node, field, key)?.type === 'map');
  const doubt = isTemplate ? `The value of ${key} is not text.` : object && moreKeysOf(object);
  const caveat = state === 'not-provided' ? `${source} is not provided.` : doubt;
  if (state === 'not-provided' && !isFormer) {
    const message = notProvidedText(source, holder.namespace);
    context.defined.caveats.push({
      ...headOriginOf(at(reference, 'name') ?? reference),
      message,
      variables: [variable],
    });
  }
  if (isOptional && !caveat) {
    const reason = `${object ? `${source} has no key ${key}` : `${source} does not exist`}, and the reference is optional, so the entry is skipped.`;
    return [...definitions, { ...common, value: '', exclusion: { fate: 'skipped', reason } }];
  }
  if (object && state === 'found' && !caveat)
    context.findings.push(missingKeyFinding(context, object, reference, variable));
  const remark = isOptional
    ? `${caveat} If it lacks the key, this optional entry is skipped.`
    : (caveat ?? 'The key does not exist.');
  return [
    ...definitions,
    {
      ...common,
      value: unknown(`key ${key} of ${source}`),
      secret: kind === 'Secret',
      remark,
      mayBeSkipped: isOptional,
      fingerprint: object?.fingerprints?.get(''),
    },
  ];
}

function downwardDefinition(
  { value, node, remark }: Reading,
  source: string,
  pointer: Node,
  { entry, writer }: ValueFrom,
): Definition {
  const origin = originOf(node) ?? headOriginOf(pointer);
  return {
    column: envLayer(writer),
    value,
    source,
    origin,
    via: headOriginOf(entry),
    remark,
    entry,
    isDownward: true,
    downwardNode: node,
  };
}

function fileDefinition(context: ContainerContext, reference: Node, from: ValueFrom): Definition {
  const { variable, isFormer } = from;
  const fault = unmountedFileFault(context.pod, reference, variable);
  if (fault) context.findings.push(fault);
  const source = `file ${textAt(reference, 'path') ?? '""'}`;
  const label = `key ${textAt(reference, 'key') ?? '""'} of ${source}`;
  if (!booleanAt(reference, 'optional')) return downwardDefinition({ value: unknown(label) }, source, reference, from);
  const hasEarlier = context.defined.current(variable) !== undefined || context.links.byName.has(variable);
  const otherwise = hasEarlier ? 'keeps its earlier value' : 'is not set';
  const remark = `If ${source} lacks the key, this optional entry is skipped, and ${variable} ${otherwise}.`;
  if (!isFormer) context.defined.caveats.push({ ...headOriginOf(reference), message: remark, variables: [variable] });
  const value = unknown(`${label}, or else ${hasEarlier ? 'the earlier value' : 'not set'}`);
  return { ...downwardDefinition({ value, remark }, source, reference, from), mayBeSkipped: true };
}

/** What a `valueFrom` gives, after the earlier values of the key that it reads. */
export function definitionsOfValueFrom(context: ContainerContext, from: ValueFrom): Definition[] {
  const { valueFrom, variable } = from;
  const configMap = at(valueFrom, 'configMapKeyRef');
  if (configMap) return keyDefinitions(context, 'ConfigMap', configMap, from);
  const secret = at(valueFrom, 'secretKeyRef');
  if (secret) return keyDefinitions(context, 'Secret', secret, from);
  const fieldPath = at(valueFrom, 'fieldRef', 'fieldPath');
  if (fieldPath) {
    const path = textAt(fieldPath) ?? '';
    return [
      downwardDefinition(readField(context.pod, path, context.cluster.settings), `the pod’s ${path}`, fieldPath, from),
    ];
  }
  const resource = at(valueFrom, 'resourceFieldRef');
  if (resource) {
    const source = `the container’s ${textAt(resource, 'resource') ?? 'resources'}`;
    return [
      downwardDefinition(readResource(context, resource, variable), source, at(resource, 'resource') ?? resource, from),
    ];
  }
  const file = at(valueFrom, 'fileKeyRef');
  if (file) return [fileDefinition(context, file, from)];
  return [downwardDefinition({ value: unknown('a valueFrom without a known source') }, 'valueFrom', valueFrom, from)];
}
