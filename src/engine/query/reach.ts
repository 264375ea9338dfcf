import { type Caveat, hidesContainers } from '../model/caveat.ts';
import { type Origin, placeOf, placeText } from '../model/origin.ts';
import { counted, listed } from '../model/prose.ts';
import type { Candidate, Container, DataObject, ExpansionStep, KeyPlace, Report } from '../report.ts';
import { labelOf } from './label.ts';

/** One key of a ConfigMap or Secret. For `Values`, a path in the values of the Helm release `name`. */
export interface DataKey {
  readonly kind: 'ConfigMap' | 'Secret' | 'Values';
  readonly namespace: string;
  readonly name: string;
  readonly key: string;
}

/** What becomes of a key in one container. */
export interface KeyUse {
  /** The container's id, and its names in words. */
  readonly container: string;
  readonly label: string;
  /** Absent where it ends up in `command` or `args`. */
  readonly variable?: string;
  readonly fate: Candidate['fate'];
  readonly reason: string;
  /** The entry that brings it in, or the text that refers to it. */
  readonly via?: Origin;
  readonly beatenBy?: Partial<Origin> & { readonly source: string };
}

/** Its origin is the key's value. No text in it quotes a value. */
export interface Reach extends Partial<Origin> {
  readonly key: DataKey;
  readonly summary: string;
  /** Losses first. */
  readonly uses: readonly KeyUse[];
  /** What may hide containers that it reaches, or change its fate in one. */
  readonly caveats: readonly Caveat[];
}

export const dataObjectsOf = (report: Report): readonly DataObject[] => report.objects?.data ?? [];

const keyIn = ({ kind, namespace, name }: DataObject, key: string): DataKey => ({ kind, namespace, name, key });

const isSamePlace = (a: Partial<Origin> | undefined, b: Partial<Origin> | undefined): boolean =>
  a?.file !== undefined && a.file === b?.file && a.line === b.line && a.column === b.column;

/** Whether a candidate's value is that of a key. */
export const isFrom = ({ holder }: Candidate, { kind, namespace, name, key }: DataKey): boolean =>
  holder?.key === key && holder.name === name && holder.kind === kind && holder.namespace === namespace;

function usesIn(container: Container, isWanted: (candidate: Candidate) => boolean): KeyUse[] {
  const uses = new Map<string, KeyUse>();
  const offered = new Map<string, Candidate>();
  const names = (): Pick<KeyUse, 'container' | 'label'> => ({ container: container.id, label: labelOf(container) });
  const add = (variable: string, candidate: Candidate, winner?: Candidate): void => {
    // A key's earlier values are candidates too. They come after the one that stands for it.
    const id = `${variable} ${placeText(candidate.via)}`;
    if (uses.has(id)) return;
    const { fate, via } = candidate;
    const rivals =
      fate === 'wins' ? container.ownEnv.find((row) => row.winner === candidate)?.mayBeOverriddenBy : undefined;
    const reason = rivals ? `${candidate.reason} But ${listed(rivals)} may override it.` : candidate.reason;
    const beatenBy = winner && winner !== candidate ? { ...placeOf(winner), source: winner.source } : undefined;
    uses.set(id, { ...names(), variable, fate, reason, via, beatenBy });
    if (!offered.has(variable)) offered.set(variable, candidate);
  };
  for (const { name, winner, shadowed } of container.ownEnv) {
    if (isWanted(winner)) add(name, winner);
    for (const candidate of shadowed) if (isWanted(candidate)) add(name, candidate, winner);
  }
  for (const { name, candidates } of container.unset) {
    for (const candidate of candidates) if (isWanted(candidate)) add(name, candidate);
  }
  if (uses.size === 0) return [];

  const readsIt = ({ name = '', outcome, from }: ExpansionStep): boolean =>
    outcome === 'expanded' && isSamePlace(from, offered.get(name));
  const readers = [
    ...container.ownEnv.map(({ name, winner }) => ({ variable: name, title: name, text: winner })),
    ...container.words.map((word) => ({ variable: undefined, title: `An item of ${word.field}`, text: word })),
  ];
  const references = readers.flatMap(({ variable, title, text }): KeyUse[] => {
    const step = text.steps?.find(readsIt);
    if (!step) return [];
    return [
      { ...names(), variable, fate: 'wins', reason: `${title} reads it through ${step.text}.`, via: placeOf(text) },
    ];
  });
  return [...uses.values(), ...references];
}

function summaryOf(uses: readonly KeyUse[]): string | undefined {
  const containersWhere = (wins: boolean): number =>
    new Set(uses.filter(({ fate }) => (fate === 'wins') === wins).map(({ container }) => container)).size;
  const [won, lost] = [containersWhere(true), containersWhere(false)];
  if (won + lost === 0) return undefined;
  if (won === 0)
    return `It reaches no container: it loses in ${lost === 1 ? 'the one' : `all ${lost}`} that would get it.`;
  return `It reaches ${counted(won, 'container')}${lost > 0 ? ` and loses in ${lost}` : ''}.`;
}

export function caveatsOf({ caveats }: Report, uses: readonly KeyUse[]): Caveat[] {
  const names = new Map<string, (string | undefined)[]>();
  for (const { container, variable } of uses) names.set(container, [...(names.get(container) ?? []), variable]);
  const isOn = ({ containers = [], variables }: Caveat): boolean =>
    containers.some((id) => names.get(id)?.some((name = '') => variables?.includes(name) ?? true));
  return caveats.filter((caveat) => hidesContainers(caveat) || isOn(caveat));
}

function reachOf(
  report: Report,
  key: DataKey,
  origin: Origin | undefined,
  isWanted: (candidate: Candidate) => boolean,
  otherwise: string,
): Reach {
  const uses = report.containers
    .flatMap((container) => usesIn(container, isWanted))
    .sort((a, b) => Number(a.fate === 'wins') - Number(b.fate === 'wins'));
  const refusal =
    uses.length > 0 ? dataObjectsOf(report).find((object) => isObjectOf(object, key))?.refusal : undefined;
  const mended = refusal ? ` That is once the error at ${placeText(refusal)} is mended.` : '';
  const caveats = caveatsOf(report, uses);
  const more = caveats.some(hidesContainers)
    ? ' That counts only the containers that are known, and there may be more.'
    : '';
  return { ...origin, key, summary: (summaryOf(uses) ?? otherwise) + mended + more, uses, caveats };
}

const isObjectOf = (object: DataObject, { kind, namespace, name }: DataKey): boolean =>
  object.name === name && object.kind === kind && object.namespace === namespace;

const unreferenced = ({ kind, namespace, name }: DataKey): string =>
  `It reaches no container: none in namespace ${namespace} has ${kind} ${name} in envFrom, or this key in env.`;

function reachOfKey(report: Report, key: DataKey): Reach {
  const object = dataObjectsOf(report).findLast((each) => isObjectOf(each, key));
  const place = object?.keys.find((each) => each.key === key.key);
  const absence = object
    ? `${key.kind} ${key.name} has no such key.`
    : `${key.kind} ${key.name} is not among the files.`;
  return reachOf(
    report,
    key,
    place && placeOf(place),
    (each) => isFrom(each, key),
    place ? unreferenced(key) : absence,
  );
}

/** Which containers a key reaches, and where it loses. */
export function reach(report: Report, key: DataKey): Reach;
/** The same, for each ConfigMap and Secret that has a key of this name. */
export function reach(report: Report, key: string): Reach[];
export function reach(report: Report, key: DataKey | string): Reach | Reach[] {
  if (typeof key !== 'string') return reachOfKey(report, key);
  return keysNamed(report, key).map((each) => reachOfKey(report, each));
}

/** Every ConfigMap and Secret key of this name. */
export function keysNamed(report: Report, key: string): DataKey[] {
  return dataObjectsOf(report).flatMap((object) =>
    object.keys.some((each) => each.key === key) ? [keyIn(object, key)] : [],
  );
}

function covers({ entry: at }: KeyPlace, file: string, line: number, column: number | undefined): boolean {
  if (at?.file !== file || line < at.line || line > at.endLine) return false;
  return (
    column === undefined || ((line > at.line || column >= at.column) && (line < at.endLine || column <= at.endColumn))
  );
}

function valueAt(
  report: Report,
  file: string,
  line: number,
  column?: number,
): { key: DataKey; place: KeyPlace } | undefined {
  for (const object of dataObjectsOf(report)) {
    const place = object.keys.find((each) => covers(each, file, line, column));
    if (place) return { key: keyIn(object, place.key), place };
  }
  return column === undefined ? undefined : valueAt(report, file, line);
}

/** The key that is written at a position, in a manifest, a kustomization or an env file. */
export const keyAt = (report: Report, file: string, line: number, column?: number): DataKey | undefined =>
  valueAt(report, file, line, column)?.key;

/** As `reach`, for the very value at a position: one that an overlay replaces loses everywhere. */
export function reachAt(report: Report, file: string, line: number, column?: number): Reach | undefined {
  const found = valueAt(report, file, line, column);
  if (!found) return undefined;
  const { key, place } = found;
  const isWanted = (each: Candidate): boolean => each.holder?.key === key.key && isSamePlace(each, place);
  const otherwise = place.loss ? `It reaches no container. ${place.loss}` : unreferenced(key);
  return reachOf(report, key, placeOf(place), isWanted, otherwise);
}
