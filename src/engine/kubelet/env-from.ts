import { strictEnvName } from '../api-server/names.ts';
import { kubernetesReleases, releaseDiffers } from '../api-server/releases.ts';
import { derived } from '../model/caches.ts';
import type { ApiObject } from '../model/cluster.ts';
import type { Definition, Exclusion, RankedLayer } from '../model/definition.ts';
import { fingerprintOf } from '../model/fingerprint.ts';
import { formerChildren, into, trace } from '../model/history.ts';
import { flatMap } from '../model/lists.ts';
import { at, itemsAt, type Node, type Past, textAt, type Writer } from '../model/node.ts';
import { headOriginOf, originOf } from '../model/origin.ts';
import { moreKeysOf, notProvidedText } from './caveats.ts';
import type { ContainerContext } from './context.ts';
import { type Datum, dataOf, formerDataOf } from './data.ts';
import { exclusionOf } from './definitions.ts';
import { envFromLayer } from './precedence.ts';
import { absenceFinding, type Lookup, lookUp, lookUpFormer } from './references.ts';

const anyKeyArrives = kubernetesReleases.change(
  '1.30',
  'envFrom brings in every key. Before, it skipped one whose name was no valid variable name, such as 1ST.',
);

const SKIPPED_KEY: Exclusion = {
  fate: 'ignored',
  reason: `Before Kubernetes ${anyKeyArrives.from}, envFrom skips a key that is no valid variable name.`,
};

export const REFUSED: Exclusion = {
  fate: 'ignored',
  reason: 'The API server refuses this object, and the reference is optional.',
};

const sourceOf = derived(({ kind, name, madeBy }: ApiObject): string =>
  madeBy ? `${kind} ${name}, made by ${madeBy}` : `${kind} ${name}`,
);

/** The part of a definition that a key of a ConfigMap or Secret decides. */
export function definitionOfKey(
  column: RankedLayer,
  object: ApiObject,
  key: string,
  datum: Datum,
  { via, entry, envFromEntry, exclusion }: Pick<Definition, 'via' | 'entry' | 'envFromEntry' | 'exclusion'>,
): Definition {
  const kind = object.kind === 'Secret' ? 'Secret' : 'ConfigMap';
  const { node, value, isEncoded } = datum;
  const { name, namespace, mayBeChangedBy, settledKeys } = object;
  const isUnknown = typeof value !== 'string' && value.every((part) => typeof part !== 'string');
  return {
    column,
    value,
    source: sourceOf(object),
    origin: originOf(node),
    secret: kind === 'Secret' || node.secret,
    holder: { kind, namespace, name, key },
    via,
    node,
    entry,
    envFromEntry,
    exclusion,
    isEncoded,
    isInvalidUtf8: !datum.isUtf8,
    mayBeOverriddenBy: settledKeys?.includes(key) ? undefined : mayBeChangedBy,
    fingerprint: isUnknown ? (object.fingerprints?.get(key) ?? fingerprintOf(node.text)) : undefined,
  };
}

function noteOddName(context: ContainerContext, name: string, { node }: Datum, isSkipped: boolean): void {
  const [now, other] = isSkipped ? ['skips', 'From'] : ['brings in', 'Before'];
  const summary = `envFrom ${now} ${name}. ${other} Kubernetes ${anyKeyArrives.from} it ${isSkipped ? 'arrives' : 'is skipped'}.`;
  context.findings.push(
    releaseDiffers({ at: originOf(node), summary, remedy: 'Begin the name with a letter or _.', variable: name }),
  );
}

function addKeys(
  context: ContainerContext,
  lookup: Lookup,
  object: ApiObject,
  entry: Node,
  index: number,
  exclusion?: Exclusion,
): void {
  const prefix = textAt(entry, 'prefix') ?? '';
  const via = headOriginOf(entry);
  const columns = new Map<Writer | undefined, RankedLayer>();
  const envFromEntry = entry.derivation && entry;
  const add = (key: string, datum: Datum, exclusion: Exclusion | undefined): void => {
    const { writer } = datum.node;
    let column = columns.get(writer);
    if (!column) {
      column = envFromLayer(index, lookup.source, writer, entry.writer);
      columns.set(writer, column);
    }
    context.defined.add(prefix + key, definitionOfKey(column, object, key, datum, { via, envFromEntry, exclusion }));
  };
  for (const [key, pasts] of exclusion ? [] : formerDataOf(object)) {
    for (const datum of pasts.toReversed()) add(key, datum, exclusionOf(datum.past));
  }
  dataOf(object).forEach((datum, key) => {
    const isOdd = !exclusion && strictEnvName(prefix + key) !== undefined;
    const isSkipped = isOdd && !anyKeyArrives.in(context.cluster.settings);
    if (isOdd && !(prefix && strictEnvName(prefix))) noteOddName(context, prefix + key, datum, isSkipped);
    add(key, datum, isSkipped ? SKIPPED_KEY : exclusion);
  });
}

function referenceOf(entry: Node): ['ConfigMap' | 'Secret', Node] | undefined {
  const configMap = at(entry, 'configMapRef');
  const secret = at(entry, 'secretRef');
  return configMap ? ['ConfigMap', configMap] : secret && ['Secret', secret];
}

/** Lists the keys of entries that are gone, but for an object that a present entry brings in all the same. */
function addFormerEntries(context: ContainerContext, entries: readonly Node[]): void {
  const pasts: Past[] = [
    ...formerChildren(into(context.history, 'envFrom')),
    ...flatMap(entries, (entry) => trace(entry).past),
  ];
  if (pasts.length === 0) return;
  const find = (entry: Node): { lookup: Lookup; id: string } | undefined => {
    const reference = referenceOf(entry);
    const lookup = reference && lookUpFormer(context, ...reference);
    return lookup && { lookup, id: `${lookup.kind}/${lookup.object?.name}/${textAt(entry, 'prefix') ?? ''}` };
  };
  const seen = new Set(entries.map((entry) => find(entry)?.id));
  for (const [age, past] of pasts.entries()) {
    const source = find(past.node);
    if (!source?.lookup.object || seen.has(source.id)) continue;
    seen.add(source.id);
    addKeys(context, source.lookup, source.lookup.object, past.node, -1 - age, exclusionOf(past));
  }
}

/** Brings in every key of each `envFrom` source, in order. */
export function addEnvFrom(context: ContainerContext): void {
  const entries = itemsAt(context.spec, 'envFrom');
  addFormerEntries(context, entries);
  for (const [index, entry] of entries.entries()) {
    const reference = referenceOf(entry);
    if (!reference) continue;
    const lookup = lookUp(context, ...reference);
    const { object, state, source, isOptional } = lookup;
    const finding = absenceFinding(context, lookup, reference[1]);
    if (finding) context.findings.push(finding);
    if (object) addKeys(context, lookup, object, entry, index, state === 'refused' && isOptional ? REFUSED : undefined);
    const reason = object
      ? moreKeysOf(object)
      : finding && `${source} is ${state === 'missing' ? 'missing' : 'not provided'}.`;
    if (!reason) continue;
    const place = headOriginOf(entry);
    const fingerprint = object?.fingerprints?.get('');
    const prefix = textAt(entry, 'prefix') ?? '';
    context.defined.addOpenSource({ ...place, source, prefix, reason, ...(fingerprint && { fingerprint }) }, index);
    const message = object
      ? `Not all keys of ${source} are known. ${reason}`
      : notProvidedText(source, context.pod.namespace);
    // A builder tells what it lacks itself, and an object that surely does not exist is an error.
    if ((object?.madeBy || !object?.mayBeChangedBy) && state !== 'missing')
      context.defined.caveats.push({ ...place, message });
  }
}
