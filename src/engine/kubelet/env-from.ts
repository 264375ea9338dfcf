import { strictEnvName } from '../api-server/names.ts';
import { kubernetesReleases, releaseDiffers } from '../api-server/releases.ts';
import type { ApiObject } from '../model/cluster.ts';
import { formerChildren, into, trace } from '../model/history.ts';
import { at, itemsAt, type Node, type Past, textAt, type Writer } from '../model/node.ts';
import { headOriginOf, originOf } from '../model/origin.ts';
import { type Datum, dataOf, formerDataOf } from './data.ts';
import { type Defeat, defeatOf, type Offer } from './ledger.ts';
import { type Column, envFromColumn } from './precedence.ts';
import { absenceFinding, type Lookup, lookUp, lookUpFormer } from './references.ts';
import type { Run } from './run.ts';

const anyKeyArrives = kubernetesReleases.change(
  '1.30',
  'envFrom brings in every key. Before, it skipped one whose name was no valid variable name, such as 1ST.',
);

const SKIPPED_KEY: Defeat = {
  fate: 'ignored',
  reason: `Before Kubernetes ${anyKeyArrives.from}, envFrom skips a key that is no valid variable name.`,
};

export const REFUSED: Defeat = {
  fate: 'ignored',
  reason: 'The API server refuses this object, and the reference is optional.',
};

/** The part of an offer that a key of a ConfigMap or Secret decides. */
export function offerOfKey(column: Column, object: ApiObject, key: string, datum: Datum, via: Offer['via']): Offer {
  const kind = object.kind === 'Secret' ? 'Secret' : 'ConfigMap';
  const { node, value, isEncoded } = datum;
  const { name, namespace, madeBy } = object;
  return {
    column,
    value,
    source: madeBy ? `${kind} ${name}, made by ${madeBy}` : `${kind} ${name}`,
    origin: originOf(node),
    secret: kind === 'Secret' || node.secret,
    holder: { kind, namespace, name, key },
    via,
    node,
    isEncoded,
    isInvalidUtf8: !datum.isUtf8,
  };
}

function noteOddName(run: Run, name: string, { origin }: Offer, isSkipped: boolean): void {
  const [now, other] = isSkipped ? ['skips', 'From'] : ['brings in', 'Before'];
  const summary = `envFrom ${now} ${name}. ${other} Kubernetes ${anyKeyArrives.from} it ${isSkipped ? 'arrives' : 'is skipped'}.`;
  run.findings.push(
    releaseDiffers({ at: origin, summary, remedy: 'Begin the name with a letter or _.', variable: name }),
  );
}

function addKeys(run: Run, lookup: Lookup, object: ApiObject, entry: Node, index: number, defeat?: Defeat): void {
  const prefix = textAt(entry, 'prefix') ?? '';
  const via = headOriginOf(entry);
  const columns = new Map<Writer | undefined, Column>();
  const offerOf = (key: string, datum: Datum): Offer => {
    const { writer } = datum.node;
    const column = columns.get(writer) ?? envFromColumn(index, lookup.source, writer, entry.writer);
    columns.set(writer, column);
    return offerOfKey(column, object, key, datum, via);
  };
  for (const [key, pasts] of defeat ? [] : formerDataOf(object)) {
    for (const datum of pasts.toReversed())
      run.ledger.add(prefix + key, { ...offerOf(key, datum), defeat: defeatOf(datum.past) });
  }
  for (const [key, datum] of dataOf(object)) {
    const name = prefix + key;
    const offer = offerOf(key, datum);
    const isOdd = !defeat && strictEnvName(name) !== undefined;
    const isSkipped = isOdd && !anyKeyArrives.in(run.cluster.settings);
    if (isOdd && !(prefix && strictEnvName(prefix))) noteOddName(run, name, offer, isSkipped);
    run.ledger.add(name, defeat || isSkipped ? { ...offer, defeat: defeat ?? SKIPPED_KEY } : offer);
  }
}

function referenceOf(entry: Node): ['ConfigMap' | 'Secret', Node] | undefined {
  const [configMap, secret] = [at(entry, 'configMapRef'), at(entry, 'secretRef')];
  return configMap ? ['ConfigMap', configMap] : secret && ['Secret', secret];
}

/** Lists the keys of entries that are gone, but for an object that a present entry brings in all the same. */
function addFormerEntries(run: Run, entries: readonly Node[]): void {
  const pasts: Past[] = [
    ...formerChildren(into(run.history, 'envFrom')),
    ...entries.flatMap((entry) => trace(entry).past),
  ];
  if (pasts.length === 0) return;
  const sourceOf = (entry: Node): { lookup: Lookup; id: string } | undefined => {
    const reference = referenceOf(entry);
    const lookup = reference && lookUpFormer(run, ...reference);
    return lookup && { lookup, id: `${lookup.kind}/${lookup.object?.name}/${textAt(entry, 'prefix') ?? ''}` };
  };
  const seen = new Set(entries.map((entry) => sourceOf(entry)?.id));
  for (const [age, past] of pasts.entries()) {
    const source = sourceOf(past.node);
    if (!source?.lookup.object || seen.has(source.id)) continue;
    seen.add(source.id);
    addKeys(run, source.lookup, source.lookup.object, past.node, -1 - age, defeatOf(past));
  }
}

/** Brings in every key of each `envFrom` source, in order. */
export function addEnvFrom(run: Run): void {
  const entries = itemsAt(run.spec, 'envFrom');
  addFormerEntries(run, entries);
  for (const [index, entry] of entries.entries()) {
    const reference = referenceOf(entry);
    if (!reference) continue;
    const lookup = lookUp(run, ...reference);
    const { object, state, source, isOptional } = lookup;
    const finding = absenceFinding(run, lookup, reference[1]);
    if (finding) run.findings.push(finding);
    if (object) addKeys(run, lookup, object, entry, index, state === 'refused' && isOptional ? REFUSED : undefined);
    const reason =
      object?.moreKeys ??
      (object ? undefined : finding && `${source} is ${state === 'missing' ? 'missing' : 'not provided'}.`);
    if (reason)
      run.ledger.addOpenSource(
        { ...headOriginOf(entry), source, prefix: textAt(entry, 'prefix') ?? '', reason },
        index,
      );
  }
}
