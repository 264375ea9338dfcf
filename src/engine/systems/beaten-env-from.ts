import { sameValue } from '../model/value.ts';
import type { Candidate, Container, Holder, Row } from '../report.ts';

export interface Beaten {
  readonly row: Row;
  /** What `envFrom` would have given. */
  readonly loser: Candidate;
  readonly holder: Holder;
}

/** The rows in which a system's `env` entry hides another value that `envFrom` brings. */
export function beatenEnvFrom({ ownEnv, counts }: Container, isOurs: (winner: Candidate) => boolean): Beaten[] {
  const beaten: Beaten[] = [];
  for (const row of counts.conflicts > 0 ? ownEnv : []) {
    if (!row.conflict || !isOurs(row.winner)) continue;
    const loser = row.shadowed.find(({ fate, holder }) => fate === 'shadowed' && holder?.kind !== 'Service');
    if (!loser?.holder || !loser.layerId.startsWith('envFrom') || sameValue(loser.value, row.value)) continue;
    beaten.push({ row, loser, holder: loser.holder });
  }
  return beaten;
}
