import type { ApiObject } from '../model/cluster.ts';
import { at, type Node, textAt, type Writer } from '../model/node.ts';
import { headOriginOf, originOf } from '../model/origin.ts';
import { unknown } from '../model/value.ts';
import { dataOf, formerDataOf } from './data.ts';
import { offerOfKey, REFUSED } from './env-from.ts';
import { type Reading, readField } from './field-ref.ts';
import { defeatOf, type Offer } from './ledger.ts';
import { envColumn } from './precedence.ts';
import { absenceFinding, type DataKind, lookUp, lookUpFormer, missingKeyFinding } from './references.ts';
import { readResource } from './resource-ref.ts';
import type { Run } from './run.ts';
import { unmountedFileFault } from './volumes.ts';

export interface ValueFrom {
  readonly variable: string;
  readonly entry: Node;
  readonly valueFrom: Node;
  readonly writer: Writer | undefined;
  /** True for one that is no longer in the container. */
  readonly isFormer: boolean;
}

function formerValues(object: ApiObject, key: string, via: Offer['via']): Offer[] {
  return (formerDataOf(object).get(key) ?? []).toReversed().map((datum) => ({
    ...offerOfKey(envColumn(datum.node.writer), object, key, datum, via),
    defeat: defeatOf(datum.past),
  }));
}

function keyOffers(
  run: Run,
  kind: DataKind,
  reference: Node,
  { variable, entry, writer, isFormer }: ValueFrom,
): Offer[] {
  const lookup = isFormer ? lookUpFormer(run, kind, reference) : lookUp(run, kind, reference);
  const { object, source, state, isOptional, name } = lookup;
  const key = textAt(reference, 'key') ?? '';
  const via = headOriginOf(entry);
  const absence = absenceFinding(run, lookup, reference);
  if (absence) run.findings.push(absence);
  const offers = object && !isFormer ? formerValues(object, key, via) : [];
  const datum = object && dataOf(object).get(key);
  if (object && datum) {
    const column = envColumn(writer ?? datum.node.writer);
    const defeat = state === 'refused' && isOptional ? REFUSED : undefined;
    return [...offers, { ...offerOfKey(column, object, key, datum, via), entry, defeat }];
  }
  const holder = { kind, namespace: run.pod.namespace, name, key };
  const common = {
    column: envColumn(writer),
    source,
    origin: headOriginOf(at(reference, 'key') ?? reference),
    holder,
    via,
    entry,
  };
  const doubt = state === 'not-provided' ? `${source} is not provided.` : object?.moreKeys;
  if (isOptional && !doubt) {
    const reason = `${object ? `${source} has no key ${key}` : `${source} does not exist`}, and the reference is optional, so the entry is skipped.`;
    return [...offers, { ...common, value: '', defeat: { fate: 'skipped', reason } }];
  }
  if (object && state === 'found' && !doubt) run.findings.push(missingKeyFinding(run, object, reference, variable));
  const remark = isOptional
    ? `${doubt} If it lacks the key, this optional entry is skipped.`
    : (doubt ?? 'The key does not exist.');
  return [...offers, { ...common, value: unknown(`key ${key} of ${source}`), secret: kind === 'Secret', remark }];
}

function downwardOffer(
  { value, node, remark }: Reading,
  source: string,
  pointer: Node,
  { entry, writer }: ValueFrom,
): Offer {
  const origin = originOf(node) ?? headOriginOf(pointer);
  return {
    column: envColumn(writer),
    value,
    source,
    origin,
    via: headOriginOf(entry),
    remark,
    entry,
    isDownward: true,
  };
}

/** What a `valueFrom` gives, after the earlier values of the key that it reads. */
export function offersOfValueFrom(run: Run, from: ValueFrom): Offer[] {
  const { valueFrom, variable } = from;
  const [configMap, secret] = [at(valueFrom, 'configMapKeyRef'), at(valueFrom, 'secretKeyRef')];
  if (configMap) return keyOffers(run, 'ConfigMap', configMap, from);
  if (secret) return keyOffers(run, 'Secret', secret, from);
  const fieldPath = at(valueFrom, 'fieldRef', 'fieldPath');
  if (fieldPath) {
    const path = textAt(fieldPath) ?? '';
    return [downwardOffer(readField(run.pod, path, run.cluster.settings), `the pod’s ${path}`, fieldPath, from)];
  }
  const resource = at(valueFrom, 'resourceFieldRef');
  if (resource) {
    const source = `the container’s ${textAt(resource, 'resource')}`;
    return [downwardOffer(readResource(run, resource, variable), source, at(resource, 'resource') ?? resource, from)];
  }
  const file = at(valueFrom, 'fileKeyRef');
  const fault = file && unmountedFileFault(run.pod, file, variable);
  if (fault) run.findings.push(fault);
  const source = file ? `file ${textAt(file, 'path')}` : 'valueFrom';
  const value = unknown(file ? `key ${textAt(file, 'key')} of ${source}` : 'a valueFrom without a known source');
  return [downwardOffer({ value }, source, file ?? valueFrom, from)];
}
