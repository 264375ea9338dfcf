import { derived } from '../model/caches.ts';
import type { Candidate, Layer, Row, UnsetRow } from '../report.ts';
import type { Ledger, Offer } from './ledger.ts';
import type { LinkSet } from './link-set.ts';
import { byPrecedence, type Column, ruleBetween, SERVICE } from './precedence.ts';
import { isSecret } from './secrecy.ts';

function candidateOf(name: string, offer: Offer, fate: Candidate['fate'], rule: string): Candidate {
  const { column, value, source, origin, holder, via, written, steps, defeat, remark } = offer;
  const candidate: { -readonly [Key in keyof Candidate]: Candidate[Key] } = {
    layer: column.layer.layer,
    layerId: column.layer.id,
    value,
    source,
    fate,
    reason: remark && !defeat ? `${remark} ${rule}` : rule,
    ...origin,
  };
  if (isSecret(name, offer)) candidate.secret = true;
  if (holder) candidate.holder = holder;
  if (via) candidate.via = via;
  if (defeat?.cause) candidate.cause = defeat.cause;
  if (steps) Object.assign(candidate, { written, steps });
  return candidate;
}

function losersOf(name: string, offers: readonly Offer[], winner: Offer | undefined): Candidate[] {
  const tier = winner?.column.tier ?? 'env';
  return offers
    .filter((offer) => offer !== winner)
    .reverse()
    .sort((a, b) => byPrecedence(b.column, a.column))
    .map((offer) =>
      candidateOf(
        name,
        offer,
        offer.defeat?.fate ?? 'shadowed',
        offer.defeat?.reason ?? ruleBetween(tier, offer.column.tier),
      ),
    );
}

const isLink = (offer: Offer): boolean => offer.holder?.kind === 'Service';
const NO_CANDIDATES: readonly Candidate[] = [];

function rowOf(name: string, offers: readonly Offer[], best: Offer): Row {
  const { tier, wins } = best.column;
  const isAlone = offers.length === 1;
  const rival = isAlone ? undefined : offers.findLast((offer) => offer !== best && !offer.defeat);
  const rule = ruleBetween(tier, rival?.column.tier);
  const winner = candidateOf(name, best, 'wins', wins ? (rival ? `${wins} ${rule}` : wins) : rule);
  const shadowed = isAlone ? NO_CANDIDATES : losersOf(name, offers, best);
  const conflict =
    !isAlone &&
    !offers.every((offer) => isLink(offer) || offer.column.tier === 'runtime' || offer.column.tier === 'image');
  const row = { name, value: best.value, winner, shadowed, conflict, link: offers.every(isLink) };
  return winner.secret ? { ...row, secret: true } : row;
}

/** A link's definition is only ever of one name. */
const rowOfLink = derived((_: Offer): { row?: Row } => ({}));

/** A link with no rival has the same row in every container. */
function sharedRow(name: string, offers: readonly Offer[], best: Offer): Row {
  if (offers.length > 1 || !isLink(best)) return rowOf(name, offers, best);
  const shared = rowOfLink(best);
  shared.row ??= rowOf(name, offers, best);
  return shared.row;
}

export interface Table {
  readonly ownEnv: readonly Row[];
  readonly unset: readonly UnsetRow[];
  readonly layers: readonly Layer[];
  readonly counts: { readonly variables: number; readonly conflicts: number };
  /** `ownEnv` and then the links that are not in it. */
  allRows(): readonly Row[];
}

function withThreats(row: Row, threats: readonly string[]): Row {
  return threats.length > 0 ? { ...row, mayBeOverriddenBy: threats } : row;
}

/** A function of its own, so that the lazy list does not keep the container's offers alive. */
function laterRows(ownEnv: readonly Row[], links: LinkSet, open: Ledger | undefined): () => readonly Row[] {
  return () => {
    const own = new Set(ownEnv.map(({ name }) => name));
    const rows = [...ownEnv];
    for (const [name, offers] of links.offers) {
      const best = offers.at(-1);
      if (best && !own.has(name))
        rows.push(withThreats(sharedRow(name, offers, best), open?.threatsTo(name, best) ?? []));
    }
    return rows;
  };
}

/** Folds the offers of all tiers into rows. */
export function foldRows(ledger: Ledger, links: LinkSet, below: ReadonlyMap<string, readonly Offer[]>): Table {
  const ownEnv: Row[] = [];
  const unset: UnsetRow[] = [];
  const columns = new Set<Column>(links.offers.size > 0 ? [SERVICE] : []);
  let linked = 0;
  let conflicts = 0;
  const fold = (name: string, own: readonly Offer[]): void => {
    const [low, link] = [below.get(name), links.offers.get(name)];
    const offers = low || link ? [...(low ?? []), ...(link ?? []), ...own] : own;
    for (const offer of offers) columns.add(offer.column);
    const best = offers.findLast((offer) => !offer.defeat);
    if (!best) {
      unset.push({ name, candidates: losersOf(name, offers, undefined) });
      return;
    }
    const row = withThreats(sharedRow(name, offers, best), ledger.threatsTo(name, best));
    ownEnv.push(row);
    if (link) linked += 1;
    if (row.conflict) conflicts += 1;
  };
  for (const [name, own] of ledger.offers) fold(name, own);
  for (const name of below.keys()) if (!ledger.offers.has(name)) fold(name, []);
  const layers = new Map([...columns].sort(byPrecedence).map(({ layer }) => [layer.id, layer]));
  return {
    ownEnv,
    unset,
    layers: [...layers.values()],
    counts: { variables: ownEnv.length + links.offers.size - linked, conflicts },
    allRows: laterRows(ownEnv, links, ledger.openSources.length > 0 ? ledger : undefined),
  };
}
