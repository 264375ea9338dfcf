import { derived } from '../model/caches.ts';
import type { Definition, LinkSet, RankedLayer } from '../model/definition.ts';
import { withheldAsUnknown, withheldSteps } from '../model/withheld.ts';
import type { Candidate, Layer, Row, UnsetRow } from '../report.ts';
import { afterRuntime } from './below.ts';
import { type ContainerDefinitions, lastCounting } from './definitions.ts';
import { byPrecedence, ruleBetween, SERVICE } from './precedence.ts';
import { provenanceOf } from './provenance.ts';
import { isSecret } from './secrecy.ts';

type Draft<Fields> = { -readonly [Key in keyof Fields]: Fields[Key] };

/** Field by field, since a spread in the middle of an object is slow, and a large input has many candidates. */
function candidateOf(name: string, definition: Definition, fate: Candidate['fate'], rule: string): Candidate {
  const { source, origin, holder, via, written, steps, exclusion, remark } = definition;
  const { layer, id: layerId } = definition.column.layer;
  const value = withheldAsUnknown(definition.value);
  const reason = remark && !exclusion ? `${remark} ${rule}` : rule;
  let candidate: Draft<Candidate>;
  if (origin) {
    const { file, line, column, endLine, endColumn, helmSource } = origin;
    candidate = { layer, layerId, value, source, fate, reason, file, line, column, endLine, endColumn };
    if (helmSource) candidate.helmSource = helmSource;
  } else candidate = { layer, layerId, value, source, fate, reason };
  const provenance = provenanceOf(definition);
  if (provenance) Object.assign(candidate, provenance);
  if (isSecret(name, definition)) candidate.secret = true;
  if (holder) candidate.holder = holder;
  if (via) candidate.via = via;
  if (exclusion?.cause) candidate.cause = exclusion.cause;
  if (steps) {
    candidate.written = written && withheldAsUnknown(written);
    candidate.steps = withheldSteps(steps);
  }
  if (definition.fingerprint) candidate.fingerprint = definition.fingerprint;
  return candidate;
}

function losersOf(name: string, definitions: readonly Definition[], winner: Definition | undefined): Candidate[] {
  const tier = winner?.column.tier ?? 'env';
  const fallback = winner?.mayBeSkipped && definitions.findLast((each) => each !== winner && !each.exclusion);
  const reasonOf = (definition: Definition): string =>
    definition === fallback
      ? `This value may win: it stays if ${winner?.source} lacks the key, as that reference is optional.`
      : (definition.exclusion?.reason ?? ruleBetween(tier, definition.column.tier));
  const losers = definitions.filter((definition) => definition !== winner);
  if (losers.length > 1) losers.reverse().sort((a, b) => byPrecedence(b.column, a.column));
  return losers.map((each) => candidateOf(name, each, each.exclusion?.fate ?? 'shadowed', reasonOf(each)));
}

const isLink = (definition: Definition): boolean => definition.holder?.kind === 'Service';
const NO_CANDIDATES: readonly Candidate[] = [];

function rowOf(name: string, definitions: readonly Definition[], best: Definition): Row {
  const { tier, wins } = best.column;
  const isAlone = definitions.length === 1;
  const rival = isAlone
    ? undefined
    : definitions.findLast((definition) => definition !== best && !definition.exclusion);
  const rule = ruleBetween(tier, rival?.column.tier);
  const winner = candidateOf(name, best, 'wins', wins ? (rival ? `${wins} ${rule}` : wins) : rule);
  const shadowed = isAlone ? NO_CANDIDATES : losersOf(name, definitions, best);
  const conflict =
    !isAlone &&
    !definitions.every(
      (definition) => isLink(definition) || definition.column.tier === 'runtime' || definition.column.tier === 'image',
    );
  const { value, secret } = winner;
  const link = isLink(best) && definitions.every(isLink);
  return secret
    ? { name, value, winner, shadowed, conflict, link, secret }
    : { name, value, winner, shadowed, conflict, link };
}

/** A link's definition is only ever of one name. */
const rowOfLink = derived((_: Definition): { row?: Row } => ({}));

/** A link with no rival has the same row in every container. */
function sharedRow(name: string, definitions: readonly Definition[], best: Definition): Row {
  if (definitions.length > 1 || !isLink(best)) return rowOf(name, definitions, best);
  const shared = rowOfLink(best);
  shared.row ??= rowOf(name, definitions, best);
  return shared.row;
}

/** The rows that a set of links gives where nothing competes with them. */
export const linkRowsOf = derived(({ byName }: LinkSet): readonly Row[] =>
  [...byName].flatMap(([name, definitions]) => definitions.slice(-1).map((best) => sharedRow(name, definitions, best))),
);

export interface Table {
  readonly ownEnv: readonly Row[];
  readonly unset: readonly UnsetRow[];
  readonly layers: readonly Layer[];
  readonly counts: { readonly variables: number; readonly conflicts: number };
  /** `ownEnv` and then the links that are not in it. */
  allRows(): readonly Row[];
}

function withOverriders(row: Row, overriders: readonly string[]): Row {
  const { unsettledBy } = row.winner;
  const all = unsettledBy ? [...new Set([...overriders, ...unsettledBy])] : overriders;
  return all.length > 0 ? { ...row, mayBeOverriddenBy: all } : row;
}

/** A function of its own, so that the lazy list does not keep the container's definitions alive. */
function laterRows(
  ownEnv: readonly Row[],
  links: LinkSet,
  open: ContainerDefinitions | undefined,
): () => readonly Row[] {
  return () => {
    const own = new Set(ownEnv.map(({ name }) => name));
    const rows = [...ownEnv];
    for (const [name, definitions] of links.byName) {
      const best = definitions.at(-1);
      if (best && !own.has(name))
        rows.push(withOverriders(sharedRow(name, definitions, best), open?.possibleOverriders(name, best) ?? []));
    }
    return rows;
  };
}

/** Folds the definitions of all tiers into rows. */
export function foldRows(
  defined: ContainerDefinitions,
  links: LinkSet,
  below: ReadonlyMap<string, readonly Definition[]>,
): Table {
  const ownEnv: Row[] = [];
  const unset: UnsetRow[] = [];
  const columns = new Set<RankedLayer>(links.byName.size > 0 ? [SERVICE] : []);
  let linked = 0;
  let conflicts = 0;
  const noteColumn = ({ column }: Definition): void => void columns.add(column);
  const fold = (own: readonly Definition[], name: string): void => {
    const low = below.get(name);
    const link = links.byName.get(name);
    const definitions = low || link ? afterRuntime([...(low ?? []), ...(link ?? []), ...own]) : own;
    definitions.forEach(noteColumn);
    const best = lastCounting(definitions);
    if (!best) {
      unset.push({ name, candidates: losersOf(name, definitions, undefined) });
      return;
    }
    const row = withOverriders(sharedRow(name, definitions, best), defined.possibleOverriders(name, best));
    ownEnv.push(row);
    if (link) linked += 1;
    if (row.conflict) conflicts += 1;
  };
  defined.byName.forEach(fold);
  for (const name of below.keys()) if (!defined.byName.has(name)) fold([], name);
  const layers = new Map<string, Layer>();
  for (const { layer } of [...columns].sort(byPrecedence)) layers.set(layer.id, layer);
  return {
    ownEnv,
    unset,
    layers: [...layers.values()],
    counts: { variables: ownEnv.length + links.byName.size - linked, conflicts },
    allRows: laterRows(ownEnv, links, defined.openSources.length > 0 ? defined : undefined),
  };
}
