import type { Caveat } from '../model/caveat.ts';
import type { HelmRelease, ValuesKey } from '../model/helm-summary.ts';
import { type Origin, placeOf, placeText } from '../model/origin.ts';
import { counted } from '../model/prose.ts';
import type { Candidate, Container, Report } from '../report.ts';
import { beginsIn, keysInFile, pathsAskedAt } from './helm-keys.ts';
import { labelOf } from './label.ts';
import { caveatsOf, type KeyUse } from './reach.ts';

/** A key of a layer or, without an origin, one that no layer sets. */
type Key = Partial<ValuesKey> & Pick<ValuesKey, 'path'>;

/** What becomes of one key of a chart's values. No text in it quotes a value. */
export interface ValuesReach {
  readonly release: Pick<HelmRelease, 'name' | 'namespace'>;
  readonly key: Key;
  readonly summary: string;
  /** Losses first. A variable that the key keeps switched off is `skipped`. */
  readonly uses: readonly KeyUse[];
  readonly caveats: readonly Caveat[];
}

type Sourced = Partial<Origin> & Pick<Candidate, 'inputs' | 'conditions' | 'missing' | 'tests'>;

/** How a key bears on a value, as a sentence. Undefined where it does not. */
type Bearing = (text: Sourced) => string | undefined;

function bearingOfWritten(range: Origin, isLeaf: boolean): Bearing {
  const isIn = (place: Partial<Origin>): boolean => beginsIn(place, range);
  return (text) => {
    if (isIn(text)) return isLeaf ? 'It is the value.' : 'It holds the value.';
    if (text.inputs?.some(isIn)) return 'It flows into the value.';
    return text.conditions?.some(isIn) ? 'It decides whether this is set, or which text it gets.' : undefined;
  };
}

function bearingOfUnset(release: HelmRelease, path: string): Bearing {
  const asks = ({ missing = [] }: Pick<Sourced, 'missing'>): boolean =>
    missing.some((asked) => pathsAskedAt(release, asked).includes(path));
  return (text) => {
    if (asks(text)) return 'It would flow into the value.';
    return text.tests?.some(asks) ? 'It would decide whether this is set, or which text it gets.' : undefined;
  };
}

function usesIn(container: Container, bearing: Bearing): KeyUse[] {
  const uses: KeyUse[] = [];
  const names = (): Pick<KeyUse, 'container' | 'label'> => ({ container: container.id, label: labelOf(container) });
  function add(variable: string, candidates: readonly Candidate[], winner?: Candidate): void {
    const candidate = candidates.find(bearing);
    if (!candidate) return;
    const wins = candidate === winner;
    const beatenBy = winner && !wins ? { ...placeOf(winner), source: winner.source } : undefined;
    const reason = (wins && bearing(candidate)) || candidate.reason;
    uses.push({
      ...names(),
      variable,
      fate: candidate.fate,
      reason,
      via: candidate.template ?? candidate.via,
      beatenBy,
    });
  }
  for (const { name, winner, shadowed } of container.ownEnv) add(name, [winner, ...shadowed], winner);
  for (const { name, candidates } of container.unset) add(name, candidates);
  const word = container.words.find(bearing);
  if (word)
    uses.push({ ...names(), fate: 'wins', reason: `It bears on an item of ${word.field}.`, via: placeOf(word) });
  return uses;
}

/** The variables that stand in a branch which is not taken on a key's account. */
function keptOut({ containers }: Report, release: HelmRelease, key: Key): KeyUse[] {
  const isKey = (each: Key): boolean => each.path === key.path && each.file === key.file;
  const uses = new Map<string, KeyUse>();
  for (const skipped of release.skipped.filter(({ switches }) => switches.some(isKey))) {
    const reason = `It keeps this switched off, by ${skipped.condition.text} at ${placeText(skipped.condition)}.`;
    for (const container of containers.filter(({ id }) => skipped.containers?.includes(id))) {
      if (container.ownEnv.some(({ name }) => name === skipped.name)) continue;
      const use = { container: container.id, label: labelOf(container), variable: skipped.name };
      uses.set(`${container.id} ${skipped.name}`, { ...use, fate: 'skipped', reason, via: placeOf(skipped) });
    }
  }
  return [...uses.values()];
}

function summaryOf(key: Key, uses: readonly KeyUse[], isPartial: boolean): string {
  const variablesIn = (some: readonly KeyUse[]): number => new Set(some.flatMap(({ variable }) => variable ?? [])).size;
  const won = uses.filter(({ fate }) => fate === 'wins');
  const off = uses.filter(({ fate }) => fate === 'skipped');
  const lost = uses.length - won.length - off.length;
  const what = variablesIn(won) > 0 ? counted(variablesIn(won), 'variable') : 'the command';
  const containers = counted(new Set(won.map(({ container }) => container)).size, 'container');
  const isSet = key.file !== undefined;
  const sentences = [
    won.length > 0 &&
      `It ${isSet ? 'reaches' : 'would reach'} ${what} in ${containers}${lost > 0 ? `, and loses ${counted(lost, 'time')}` : ''}.`,
    off.length > 0 && `It keeps ${counted(variablesIn(off), 'variable')} switched off.`,
  ].filter((each) => each !== false);
  const otherwise =
    key.reason ??
    (lost > 0
      ? 'It loses wherever it would set a variable.'
      : `A template ${isSet ? 'reads it, but it reaches' : 'asks for it, but for'} no variable${isPartial ? ' of what could be built' : ''}.`);
  return [...(isSet ? [] : ['No layer sets it.']), ...(sentences.length > 0 ? sentences : [otherwise])].join(' ');
}

function reachOf(report: Report, release: HelmRelease, key: Key): ValuesReach {
  const range = placeOf(key);
  const isLeaf = !release.parentKeys?.some((each) => each === key);
  const bearing = range ? bearingOfWritten(range, isLeaf) : bearingOfUnset(release, key.path);
  // A line reaches whatever it reaches, in each release that shares the file. A path belongs to one.
  const containers = report.containers.filter(({ id }) => range || release.containers.includes(id));
  const uses = [...containers.flatMap((each) => usesIn(each, bearing)), ...keptOut(report, release, key)].sort(
    (a, b) => Number(a.fate === 'wins') - Number(b.fate === 'wins'),
  );
  const caveats = caveatsOf(report, uses);
  const { name, namespace } = release;
  return { release: { name, namespace }, key, summary: summaryOf(key, uses, caveats.length > 0), uses, caveats };
}

/** The leaves on a line or, where it has none, the map or list that begins there. */
function keysOnLine(release: HelmRelease, file: string, line: number): ValuesKey[] {
  const leaves = release.keys.filter((key) => key.file === file && key.line <= line && line <= key.endLine);
  return leaves.length > 0
    ? leaves
    : keysInFile(release, file)
        .filter((key) => key.line === line)
        .slice(0, 1);
}

/** For each key of the values on a line, the variables that it reaches, and those where it loses. */
export function valuesReachOn(report: Report, file: string, line: number): ValuesReach[] {
  const byColumn = new Map<number, { release: HelmRelease; key: ValuesKey }>();
  for (const release of report.helm?.releases ?? []) {
    // Several releases, or two aliases of a subchart, may share a file.
    for (const key of keysOnLine(release, file, line)) {
      const known = byColumn.get(key.column);
      if (!known || (known.key.fate !== 'read' && key.fate === 'read')) byColumn.set(key.column, { release, key });
    }
  }
  return Array.from(byColumn.values(), ({ release, key }) => reachOf(report, release, key));
}

/** The same for the key at a position, or else the first on its line. */
export function valuesReachAt(report: Report, file: string, line: number, column?: number): ValuesReach | undefined {
  const all = valuesReachOn(report, file, line);
  return all.findLast(({ key }) => column !== undefined && (key.column ?? 1) <= column) ?? all[0];
}

/** The same for a path, as `--set` spells it: one answer for each layer that writes it, strongest first. */
export function valuesReach(report: Report, subject: string, only?: ValuesReach['release']): ValuesReach[] {
  const path = subject.replace(/^\$?\.Values\.|^\./, '');
  const releases = (report.helm?.releases ?? []).filter(
    ({ name, namespace }) => !only || (name === only.name && namespace === only.namespace),
  );
  return releases.flatMap((release) => {
    const rankOf = (key: ValuesKey): number => release.layers.findIndex(({ id }) => id === key.layer);
    const written = [...release.keys, ...(release.parentKeys ?? [])]
      .filter((key) => key.path === path || key.path.replaceAll('\\', '') === path)
      .sort((a, b) => rankOf(b) - rankOf(a));
    const keys = written.length === 0 && release.unsetKeys?.some((key) => key.path === path) ? [{ path }] : written;
    return keys.map((key) => reachOf(report, release, key));
  });
}
