import type { ValuesKey } from '../model/helm-summary.ts';
import { type Origin, placeOf } from '../model/origin.ts';
import { counted } from '../model/prose.ts';
import type { Candidate, Container, Report } from '../report.ts';
import { labelOf } from './label.ts';
import type { KeyUse } from './reach.ts';

/** What becomes of one key of a chart's values. No text in it quotes a value. */
export interface ValuesReach {
  readonly key: ValuesKey;
  readonly summary: string;
  /** Losses first. */
  readonly uses: readonly KeyUse[];
}

type Place = Partial<Pick<Origin, 'file' | 'line' | 'endLine'>>;

interface Sourced extends Place {
  readonly inputs?: readonly Place[];
  readonly conditions?: readonly Place[];
}

const overlap = (a: Place, b: Place): boolean =>
  a.file === b.file && (a.line ?? 0) <= (b.endLine ?? b.line ?? 0) && (b.line ?? 0) <= (a.endLine ?? a.line ?? 0);

/** How the key bears on a value, as a sentence. Undefined where it does not. */
function bearing(text: Sourced, key: ValuesKey): string | undefined {
  if (overlap(text, key)) return 'It is the value.';
  if (text.inputs?.some((each) => overlap(each, key))) return 'It flows into the value.';
  if (text.conditions?.some((each) => overlap(each, key)))
    return 'It decides whether this is set, or which text it gets.';
  return undefined;
}

function usesIn(container: Container, key: ValuesKey): KeyUse[] {
  const uses: KeyUse[] = [];
  const names = (): Pick<KeyUse, 'container' | 'label'> => ({ container: container.id, label: labelOf(container) });
  function add(variable: string, candidates: readonly Candidate[], winner?: Candidate): void {
    const candidate = candidates.find((each) => bearing(each, key));
    if (!candidate) return;
    const wins = candidate === winner;
    const beatenBy = winner && !wins ? { ...placeOf(winner), source: winner.source } : undefined;
    const reason = (wins && bearing(candidate, key)) || candidate.reason;
    const via = overlap(candidate, key) ? candidate.via : placeOf(candidate);
    uses.push({ ...names(), variable, fate: candidate.fate, reason, via, beatenBy });
  }
  for (const { name, winner, shadowed } of container.ownEnv) add(name, [winner, ...shadowed], winner);
  for (const { name, candidates } of container.unset) add(name, candidates);
  const word = container.words.find((each) => bearing(each, key));
  if (word) uses.push({ ...names(), fate: 'wins', reason: `It goes into ${word.field}.`, via: placeOf(word) });
  return uses;
}

function summaryOf(key: ValuesKey, uses: readonly KeyUse[], { caveats }: Report): string {
  const won = uses.filter(({ fate }) => fate === 'wins');
  const variables = new Set(won.flatMap(({ variable }) => variable ?? [])).size;
  const containers = counted(new Set(won.map(({ container }) => container)).size, 'container');
  const losses = uses.length > won.length ? `, and loses ${counted(uses.length - won.length, 'time')}` : '';
  if (won.length > 0)
    return `It reaches ${variables > 0 ? counted(variables, 'variable') : 'the command'} in ${containers}${losses}.`;
  if (key.reason !== undefined) return key.reason;
  if (uses.length > 0) return 'It loses wherever it would set a variable.';
  return `A template reads it, but it reaches no variable${caveats.length > 0 ? ' of what could be built' : ''}.`;
}

/** The variables that the values key on a line reaches, and those where it loses. */
export function valuesReachAt(report: Report, file: string, line: number): ValuesReach | undefined {
  const keys = (report.helm?.releases ?? []).flatMap((release) =>
    release.keys.filter((key) => overlap(key, { file, line })),
  );
  // Several releases may share a file.
  const key = keys.find(({ fate }) => fate === 'read') ?? keys[0];
  if (!key) return undefined;
  const uses = report.containers
    .flatMap((container) => usesIn(container, key))
    .sort((a, b) => Number(a.fate === 'wins') - Number(b.fate === 'wins'));
  return { key, summary: summaryOf(key, uses, report), uses };
}
