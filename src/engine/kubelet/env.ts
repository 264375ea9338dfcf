import { LIMITS } from '../limits.ts';
import { withEntry } from '../model/build.ts';
import { inputLimit } from '../model/finding.ts';
import { formerChildren, into, trace } from '../model/history.ts';
import {
  at,
  contentOf,
  itemsAt,
  type Node,
  type Past,
  type Scalar,
  scalarAt,
  textAt,
  type Writer,
} from '../model/node.ts';
import { headOriginOf, originOf } from '../model/origin.ts';
import { unknown } from '../model/value.ts';
import { Expander, type Expansion } from './expand.ts';
import { defeatOf, type Offer } from './ledger.ts';
import { meaningOf } from './meaning.ts';
import { envColumn } from './precedence.ts';
import { type Run, withoutFindings } from './run.ts';
import { offersOfValueFrom } from './value-from.ts';

/** The last to edit any part of a `valueFrom` is its writer. */
function lastWriter(node: Node): Writer | undefined {
  const children = node.type === 'map' ? [...node.entries.values()] : [];
  return children
    .map(lastWriter)
    .reduce((last, each) => (each && (!last || each.rank > last.rank) ? each : last), node.writer);
}

const labelOf = (entry: Node): string | undefined => (entry.type === 'map' ? entry.label : undefined);

function doubtsOf(entry: Node, others: readonly string[] | undefined): readonly string[] | undefined {
  return entry.type === 'map' && entry.doubts ? [...new Set([...entry.doubts, ...(others ?? [])])] : others;
}

/** Expands one value, and refuses one that grows past the limits. */
export function expandWithin(run: Run, expander: Expander, node: Scalar): Expansion {
  const expansion = expander.expand(contentOf(node));
  if (expansion.isPastLimit) {
    const [value, container] = [LIMITS.expandedValue, LIMITS.expandedContainer].map((size) => size / 1024 / 1024);
    const summary = `$(VAR) references grow this value past the limit of ${value} MiB, or ${container} MiB for a container. Linux takes 128 KiB.`;
    run.findings.push(inputLimit({ at: headOriginOf(node), summary }));
  }
  return expansion;
}

function literalOffer(entry: Node, node: Scalar | undefined, expansion?: Expansion): Offer {
  const { service, holder } = entry.type === 'map' ? entry : { service: undefined, holder: undefined };
  const written = node ? contentOf(node) : at(entry, 'value') ? unknown('a value that is not text') : '';
  return {
    column: envColumn(node?.writer ?? entry.writer),
    value: expansion?.value ?? written,
    source: labelOf(entry) ?? (service ? `Service ${service.name}` : 'env'),
    origin: originOf(node) ?? headOriginOf(entry),
    secret: expansion?.secret ?? node?.secret,
    holder: service ? { kind: 'Service', ...service } : holder,
    via: headOriginOf(entry),
    written: expansion?.steps && written,
    steps: expansion?.steps,
    node,
    entry,
    isInvalidUtf8: expansion?.isInvalidUtf8,
    doubts: doubtsOf(entry, expansion?.doubts),
  };
}

function referenceOffers(run: Run, variable: string, entry: Node, valueFrom: Node, isFormer: boolean): Offer[] {
  const writer = lastWriter(valueFrom) ?? entry.writer;
  const offers = offersOfValueFrom(isFormer ? withoutFindings(run) : run, {
    variable,
    entry,
    valueFrom,
    writer,
    isFormer,
  });
  const label = labelOf(entry);
  if (!label) return offers;
  return offers.map((offer) => ({
    ...offer,
    source: `${label}, from ${offer.source}`,
    doubts: doubtsOf(entry, undefined),
  }));
}

function addFormer(run: Run, name: string, entry: Node, field: Node | undefined, past: Past): void {
  const offer =
    field?.type === 'map'
      ? referenceOffers(run, name, entry, field, true).at(-1)
      : literalOffer(entry, scalarAt(field));
  if (offer && name && !offer.defeat) run.ledger.add(name, { ...offer, defeat: defeatOf(past) });
}

/** A `valueFrom` as it was before a patch changed its key or its path. */
function* earlierReferences(valueFrom: Node | undefined): Generator<Past> {
  if (valueFrom?.type !== 'map') return;
  for (const source of valueFrom.entries.keys()) {
    for (const field of ['key', 'fieldPath', 'resource']) {
      for (const past of trace(at(valueFrom, source, field)).past)
        yield { ...past, node: withEntry(valueFrom, [source, field], past.node) };
    }
  }
}

/** Lists what an entry held before: a value that a patch replaced, or one that a missing dash swallowed. */
function addHistory(run: Run, name: string, entry: Node): void {
  const place = trace(entry);
  const renamed = trace(at(entry, 'name')).past.find((past) => textAt(past.node) !== name);
  const pasts = [
    ...into(place, 'value').past,
    ...into(place, 'valueFrom').past,
    ...earlierReferences(at(entry, 'valueFrom')),
  ];
  const owner = place.past.find((past) => textAt(past.node, 'name') !== name);
  const formerName = textAt(renamed?.node) ?? textAt(owner?.node, 'name');
  for (const past of pasts.toReversed()) {
    const loss = formerName === undefined ? past : { ...(renamed ?? past), loss: 'removed' as const };
    addFormer(run, formerName ?? name, { ...entry, writer: undefined }, past.node, loss);
  }
  if (renamed && pasts.length === 0)
    addFormer(run, formerName ?? '', entry, fieldOf(entry), { ...renamed, loss: 'removed' });
}

const fieldOf = (entry: Node): Node | undefined => at(entry, 'valueFrom') ?? at(entry, 'value');

function hasHistory(node: Node): boolean {
  if (node.replaces || node.type !== 'map') return node.replaces !== undefined;
  if (node.lost) return true;
  for (const child of node.entries.values()) if (hasHistory(child)) return true;
  return false;
}

/** Sets each entry of `env` in order, expanding its value against what is set by then. */
export function addEnv(run: Run): void {
  for (const past of formerChildren(into(run.history, 'env')).toReversed()) {
    addFormer(run, textAt(past.node, 'name') ?? '', past.node, fieldOf(past.node), past);
  }
  // A system that writes Service links into `env` gives each pod of a namespace the same entries.
  const offerByLinkEntry = run.cluster.caches.weak<Node, Offer>(addEnv);
  let current: Node | undefined;
  const expander = new Expander((name) => meaningOf(run, name, current));
  for (const entry of itemsAt(run.spec, 'env')) {
    const name = textAt(entry, 'name');
    if (!name) continue;
    const shared = offerByLinkEntry.get(entry);
    if (shared) {
      run.ledger.add(name, shared);
      continue;
    }
    if (hasHistory(entry)) addHistory(run, name, entry);
    const [node, valueFrom] = [scalarAt(entry, 'value'), at(entry, 'valueFrom')];
    if (valueFrom && !(node && contentOf(node))) {
      for (const offer of referenceOffers(run, name, entry, valueFrom, false)) run.ledger.add(name, offer);
      continue;
    }
    current = entry;
    const offer = literalOffer(entry, node, node && expandWithin(run, expander, node));
    if (offer.holder?.kind === 'Service' && !offer.steps) offerByLinkEntry.set(entry, offer);
    run.ledger.add(name, offer);
  }
}
